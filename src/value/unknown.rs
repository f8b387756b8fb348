//! Values that are not known until apply, and the masks by which JSON tells of them.

use std::hash::{Hash, Hasher};
use std::mem::take;

use super::Value;

/// A value that is not known until apply. All are equal, since nothing tells them apart.
///
/// ```
/// use tfjson::{Document, Options, Value};
///
/// let document = Document::open("golden/terraform-1.15.5/every-action/plan.bin", &Options::default())?;
/// let plan = document.plan()?;
/// let change = plan.change("null_resource.created")?.unwrap();
/// assert!(matches!(change.after().at("id"), Value::Unknown(_)));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Unknown {
    pub(crate) shape: Shape,
    /// JSON leaves out an unknown member, and prints an unknown element as null. This one is the other
    /// way round, as the elements of sets and tuples are before Terraform 1.3.
    pub(crate) is_printed_otherwise: bool,
}

/// What an unknown value will be, as far as the masks tell kinds apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Array,
    Object,
}

impl PartialEq for Unknown {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Unknown {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<'a> Value<'a> {
    pub(crate) const fn unknown(shape: Shape) -> Self {
        Self::Unknown(Unknown {
            shape,
            is_printed_otherwise: false,
        })
    }

    /// Whether the whole value is not known until apply.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }

    /// Whether no part of the value is unknown.
    pub fn is_wholly_known(&self) -> bool {
        match self {
            Self::Unknown(_) => false,
            Self::Array(elements) => elements.iter().all(Self::is_wholly_known),
            Self::Object(members) => members.iter().all(|(_, member)| member.is_wholly_known()),
            _ => true,
        }
    }

    pub(crate) fn is_left_out_of_array(&self) -> bool {
        matches!(self, Self::Unknown(unknown) if unknown.is_printed_otherwise)
    }

    #[inline]
    pub(crate) fn is_left_out_of_object(&self) -> bool {
        matches!(self, Self::Unknown(unknown) if !unknown.is_printed_otherwise)
    }

    /// Whether JSON has a member in it.
    pub(crate) fn has_known_member(&self) -> bool {
        self.members()
            .iter()
            .any(|(_, member)| !member.is_unknown())
    }

    /// Makes the value what the engines' printers take. Unknown members go, unknown elements
    /// become null, and hidden values become their labels.
    pub(crate) fn make_plain(&mut self) {
        match self {
            Self::Unknown(_) => *self = Self::Null,
            Self::Hidden(hidden) => *self = hidden.to_labels(),
            Self::Array(elements) => elements.iter_mut().for_each(Self::make_plain),
            Self::Object(members) => {
                members.retain(|(_, member)| !member.is_unknown());
                members
                    .iter_mut()
                    .for_each(|(_, member)| member.make_plain());
            }
            _ => {}
        }
    }

    /// Puts the unknown parts back into a value from JSON. Writing it gives the same JSON again.
    pub(crate) fn restore_unknowns(&mut self, mask: &Self) {
        let unknown = |is_printed_otherwise| {
            Self::Unknown(Unknown {
                shape: Shape::Scalar,
                is_printed_otherwise,
            })
        };
        match (&mut *self, mask) {
            (Self::Array(elements), Self::Array(masks)) => {
                let (mut missing, mut stored) = (
                    masks.len().saturating_sub(elements.len()),
                    take(elements).into_iter(),
                );
                for mask in masks {
                    if missing > 0 && mask.is_true() {
                        missing -= 1;
                        elements.push(unknown(true));
                    } else if let Some(mut element) = stored.next() {
                        element.restore_unknowns(mask);
                        elements.push(if mask.is_true() && element.is_null() {
                            unknown(false)
                        } else {
                            element
                        });
                    }
                }
                elements.extend(stored);
            }
            (Self::Object(_), Self::Object(masks)) => {
                let mut absent = Vec::new();
                for (name, mask) in masks {
                    match self.get_mut(name) {
                        Some(member @ Self::Null) if mask.is_true() => *member = unknown(true),
                        Some(member) => member.restore_unknowns(mask),
                        None => {
                            absent.extend(mask.is_true().then(|| (name.clone(), unknown(false))))
                        }
                    }
                }
                if let (Self::Object(members), false) = (&mut *self, absent.is_empty()) {
                    absent.append(members);
                    *self = Self::object(absent);
                }
            }
            _ => {}
        }
    }
}
