//! What stands in for a value that redaction took out.

use std::fmt::{self, Display, Formatter};

use super::Value;

/// A value that is not to be shown. `Display` gives its label, such as `(sensitive value 2)`.
///
/// Within one attribute of one change, equal values have equal labels and different ones are
/// numbered apart. So it still tells whether a secret changes, and nothing in it helps to guess one.
///
/// ```
/// use tfjson::{Document, Options, Value};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
/// let plan = document.redacted_plan()?;
/// let change = plan.change("aws_db_instance.reporting")?.unwrap();
/// let Value::Hidden(password) = change.after().at("password") else { panic!() };
/// assert!(password.is_sensitive());
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hidden {
    pub(crate) reason: Reason,
    /// From one.
    pub(crate) number: usize,
    /// It was a map. JSON then has an object with one member, since the keys may be secrets too.
    pub(crate) is_map: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    Sensitive,
    /// No schema says that it isn't a secret.
    Withheld,
}

const LONGEST_LABEL: usize = 32;

impl Reason {
    const ALL: [Self; 2] = [Self::Sensitive, Self::Withheld];

    fn words(self) -> &'static str {
        match self {
            Self::Sensitive => "sensitive value",
            Self::Withheld => "value withheld",
        }
    }
}

impl Hidden {
    pub(crate) fn new(reason: Reason) -> Self {
        Self {
            reason,
            number: 1,
            is_map: false,
        }
    }

    /// Whether it is known to be a secret. If not, it is withheld because no schema describes it.
    pub fn is_sensitive(self) -> bool {
        self.reason == Reason::Sensitive
    }

    /// The label without its number, for where it stands alone.
    pub(crate) fn unnumbered(self) -> Self {
        Self { number: 1, ..self }
    }

    /// Reads a label, which is how JSON and the inside of a longer string hold a hidden value.
    pub(crate) fn parse(label: &str) -> Option<Self> {
        let inside = label.strip_prefix('(')?.strip_suffix(')')?;
        Reason::ALL.into_iter().find_map(|reason| {
            let number = match inside.strip_prefix(reason.words())? {
                "" => 1,
                rest => rest
                    .strip_prefix(' ')
                    .filter(|digits| !digits.starts_with(['0', '+']))?
                    .parse()
                    .ok()
                    .filter(|&number| number > 1)?,
            };
            Some(Self {
                reason,
                number,
                is_map: false,
            })
        })
    }

    /// The label that a text starts with, and its length.
    pub(crate) fn at_start_of(text: &str) -> Option<(Self, usize)> {
        let length = text.bytes().take(LONGEST_LABEL).position(|it| it == b')')? + 1;
        Some((Self::parse(&text[..length])?, length))
    }

    /// Whether a text has a label somewhere.
    pub(crate) fn is_in(text: &str) -> bool {
        memchr::memchr_iter(b'(', text.as_bytes())
            .any(|at| Self::at_start_of(&text[at..]).is_some())
    }

    /// What JSON has in its place.
    pub(crate) fn to_labels(self) -> Value<'static> {
        let label = Value::String(self.to_string().into());
        if self.is_map {
            Value::Object(vec![(self.unnumbered().to_string().into(), label)])
        } else {
            label
        }
    }
}

impl Display for Hidden {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.number {
            1 => write!(out, "({})", self.reason.words()),
            number => write!(out, "({} {number})", self.reason.words()),
        }
    }
}

impl Value<'_> {
    pub(crate) fn has_withheld(&self) -> bool {
        matches!(self, Self::Hidden(hidden) if !hidden.is_sensitive())
            || self.elements().iter().any(Self::has_withheld)
            || self
                .members()
                .iter()
                .any(|(_, member)| member.has_withheld())
    }

    /// Turns the labels of redacted JSON back into hidden values.
    pub(crate) fn read_labels(&mut self) {
        let hidden = match &*self {
            Self::String(text) => Hidden::parse(text),
            Self::Object(members) => match members.as_slice() {
                [(key, Self::String(text))] => Hidden::parse(text)
                    .filter(|hidden| Hidden::parse(key) == Some(hidden.unnumbered()))
                    .map(|hidden| Hidden {
                        is_map: true,
                        ..hidden
                    }),
                _ => None,
            },
            _ => None,
        };
        match hidden {
            Some(hidden) => *self = Self::Hidden(hidden),
            None => self
                .children_mut()
                .for_each(|(_, child)| child.read_labels()),
        }
    }
}
