//! What is known of an unknown value: the attribute that will supply it, or the text around its
//! unknown parts.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::constant::{Collection, Constant};
use crate::value::{Path, Step, Type, Value, hole, json};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Clue {
    #[default]
    None,
    /// The value is that of one attribute.
    Named(Hole),
    /// A string, which is not null.
    Text(Arc<[Piece]>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hole {
    /// Such as `aws_sqs_queue.jobs.arn`. `None` if it is no single attribute.
    pub name: Option<Arc<str>>,
    /// An ID or an ARN: text that is not null or empty, and has nothing to escape or trim.
    pub is_identifier: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Known(Arc<str>),
    Hole(Hole),
    /// Inside a string of JSON, which may escape it.
    Escaped(Hole),
    /// A whole value of JSON, with its quotes if it turns out to be a string.
    Encoded(Hole),
    Base64(Arc<[Piece]>),
    /// Text that tells people what is meant, though the apply may make other bytes of it.
    Sketch(Arc<str>),
}

/// How to write holes into text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    /// Every name is kept, and base64 has the holes inside it.
    ForPeople,
    /// Putting each attribute in the place of its hole gives the text that the apply makes, or an
    /// equal JSON document.
    Exact,
}

impl Piece {
    /// Its share of the evaluator's budget.
    pub(super) fn weight(&self) -> usize {
        match self {
            Self::Known(text) | Self::Sketch(text) => 1 + text.len() / 16,
            // Each level of base64 adds a third.
            Self::Base64(inner) => 2 * inner.iter().map(Self::weight).sum::<usize>(),
            Self::Hole(hole) | Self::Escaped(hole) | Self::Encoded(hole) => {
                1 + hole.name.as_ref().map_or(0, |it| it.len() / 16)
            }
        }
    }
}

impl Hole {
    fn spelt(&self) -> String {
        hole::spell(self.name.as_deref())
    }
}

impl Constant {
    /// A string of which we know only that it is not null.
    pub(super) fn some_text() -> Constant {
        Constant::from_pieces([Piece::Hole(Hole::default())])
    }

    /// Joins pieces into a string, which is known if they all are.
    pub(crate) fn from_pieces(pieces: impl IntoIterator<Item = Piece>) -> Constant {
        let (mut joined, mut known) = (Vec::new(), String::new());
        for piece in pieces {
            match piece {
                Piece::Known(text) => known += &text,
                hole => {
                    let text = std::mem::take(&mut known);
                    joined.extend((!text.is_empty()).then(|| Piece::Known(text.into())));
                    joined.push(hole);
                }
            }
        }
        if joined.is_empty() {
            return Constant::string(&known);
        }
        joined.extend((!known.is_empty()).then(|| Piece::Known(known.into())));
        Constant::Unknown(Type::String, Clue::Text(joined.into()))
    }

    /// Names an unknown value by the hole that it is a part of, as in `aws_eks_cluster.a.identity[0]`.
    pub(super) fn inside_of(self, whole: &Constant, step: Step) -> Constant {
        let (Constant::Unknown(ty, _), Constant::Unknown(_, Clue::Named(outer))) = (&self, whole)
        else {
            return self;
        };
        let step = hole::name(&Path(vec![Step::Name("x".into()), step]).to_string()[1..]);
        let name = outer
            .name
            .as_ref()
            .zip(step)
            .map(|(outer, step)| format!("{outer}{step}").into());
        Constant::Unknown(
            ty.clone(),
            Clue::Named(Hole {
                name,
                is_identifier: false,
            }),
        )
    }

    /// What it adds to a template. `None` if it is no string, number or flag.
    pub(crate) fn pieces(&self) -> Option<Vec<Piece>> {
        Some(match self.convert(&Type::String)? {
            Constant::String(text) => vec![Piece::Known(text)],
            Constant::Unknown(_, Clue::Text(pieces)) => pieces.to_vec(),
            Constant::Unknown(_, Clue::Named(hole)) => vec![Piece::Hole(hole)],
            Constant::Unknown(_, Clue::None) => vec![Piece::Hole(Hole::default())],
            _ => return None,
        })
    }

    pub(crate) fn is_never_null(&self) -> bool {
        match self {
            Constant::Null(_) | Constant::Unknown(_, Clue::None) => false,
            Constant::Unknown(_, Clue::Named(hole)) => hole.is_identifier,
            _ => true,
        }
    }

    /// Whether it is a string with at least one character.
    pub(crate) fn is_never_empty(&self) -> bool {
        let has_text = |piece: &Piece| match piece {
            Piece::Known(_) | Piece::Encoded(_) => true,
            Piece::Hole(hole) | Piece::Escaped(hole) => hole.is_identifier,
            Piece::Base64(_) | Piece::Sketch(_) => false,
        };
        match self {
            Constant::String(text) => !text.is_empty(),
            Constant::Unknown(_, Clue::Named(hole)) => hole.is_identifier,
            Constant::Unknown(_, Clue::Text(pieces)) => pieces.iter().any(has_text),
            _ => false,
        }
    }

    /// Whether it is a set whose unknown elements decide its order, and may turn out to be equal.
    pub(crate) fn is_unsettled_set(&self) -> bool {
        matches!(self, Constant::Sequence(Some((Collection::Set, _)), items) if items.len() > 1)
            && !self.is_wholly_known()
    }

    /// Whether it has a text with no hole that is still unknown, as a policy in an unsure order is.
    pub(super) fn has_unsure_text(&self) -> bool {
        matches!(self, Constant::Unknown(_, Clue::Text(pieces)) if matches!(&pieces[..], [Piece::Known(_)]))
            || self.children().any(Self::has_unsure_text)
    }

    pub(super) fn has_untyped_part(&self) -> bool {
        matches!(self, Constant::Unknown(ty, _) if ty.contains_dynamic())
            || self.children().any(Self::has_untyped_part)
    }

    pub(super) fn has_number_or_flag(&self) -> bool {
        matches!(self, Constant::Number(_) | Constant::Bool(_))
            || self.children().any(Self::has_number_or_flag)
    }

    /// Whether its content may change when it shares a type with `other`, whose holes decide that
    /// type. Beside a string, a number becomes text. Beside a set, a tuple is sorted.
    pub(super) fn may_be_converted_by(&self, other: &Constant) -> bool {
        fn untyped_depth(value: &Constant) -> Option<usize> {
            match value {
                Constant::Unknown(Type::Dynamic, _) => Some(0),
                Constant::Unknown(ty, _) => ty.contains_dynamic().then_some(1),
                _ => Some(1 + value.children().filter_map(untyped_depth).min()?),
            }
        }
        fn is_pliable(value: &Constant, depth: usize) -> bool {
            match value {
                Constant::Number(_) | Constant::Bool(_) => depth == 0,
                Constant::Sequence(None, items) if depth == 0 && items.len() > 1 => true,
                _ => value
                    .children()
                    .any(|it| is_pliable(it, depth.saturating_sub(1))),
            }
        }
        untyped_depth(other).is_some_and(|depth| is_pliable(self, depth))
    }

    /// The same for the elements of a tuple or an object that becomes a collection.
    pub(super) fn has_pliable_elements(&self) -> bool {
        let untyped = Vec::from_iter(self.children().filter(|it| it.has_untyped_part()).cloned());
        // One element alone has nothing to agree with.
        !untyped.is_empty()
            && self.children().nth(1).is_some()
            && self.may_be_converted_by(&Constant::tuple(untyped))
    }

    /// Whether making this value may fail during the apply, as a template does for a null.
    pub(super) fn is_doubtful(&self) -> bool {
        let may_be_null = |it: &Piece| match it {
            Piece::Hole(hole) => !hole.is_identifier,
            Piece::Base64(_) | Piece::Sketch(_) => true,
            _ => false,
        };
        match self {
            Constant::Unknown(_, Clue::Text(pieces)) => pieces.iter().any(may_be_null),
            other => matches!(other, Constant::Unknown(_, Clue::None)),
        }
    }

    /// Whether it is unknown, and there is nothing to say of it.
    pub(crate) fn is_opaque(&self) -> bool {
        match self {
            Constant::Unknown(_, Clue::None) => true,
            Constant::Unknown(_, Clue::Named(hole)) => hole.name.is_none(),
            Constant::Unknown(_, Clue::Text(pieces)) => matches!(
                &pieces[..],
                [Piece::Hole(hole) | Piece::Encoded(hole)] if hole.name.is_none()
            ),
            _ => false,
        }
    }

    /// With each hole written as `${ADDRESS.ATTRIBUTE}`. An opaque value stays unknown.
    pub(crate) fn with_holes(&self, spelling: Spelling) -> Value<'static> {
        let children = self.children().map(|child| child.with_holes(spelling));
        match self {
            _ if self.is_opaque() => self.to_partial_value(),
            Constant::Unknown(_, Clue::Named(hole)) => Value::String(hole.spelt().into()),
            Constant::Unknown(_, Clue::Text(pieces)) => Value::String(match spelling {
                Spelling::ForPeople => spell(pieces).into(),
                Spelling::Exact => spell(&exact(pieces)).into(),
            }),
            Constant::Number(number) if !number.is_finite() => Constant::UNKNOWN.to_partial_value(),
            Constant::Sequence(..) => Value::Array(children.collect()),
            Constant::Mapping(_, members) => {
                let names = members.keys().map(|name| name.to_string().into());
                Value::Object(names.zip(children).collect())
            }
            _ => self.to_partial_value(),
        }
    }
}

pub(super) fn spell(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Known(known) | Piece::Sketch(known) => text += known,
            Piece::Hole(hole) | Piece::Escaped(hole) => text += &hole.spelt(),
            Piece::Encoded(hole) => text.extend(["\"", &hole.spelt(), "\""]),
            Piece::Base64(inner) => BASE64_STANDARD.encode_string(spell(inner), &mut text),
        }
    }
    text
}

/// Without the names that don't stand for their attribute's own text.
pub(super) fn exact(pieces: &[Piece]) -> Vec<Piece> {
    let is_document = std::cell::LazyCell::new(|| {
        let text = spell(pieces);
        text.trim_start().starts_with(['{', '[']) && json::parse(&text).is_ok()
    });
    let exact = pieces.iter().map(|piece| match piece {
        Piece::Escaped(_) | Piece::Encoded(_) if *is_document => piece.clone(),
        Piece::Known(_) | Piece::Hole(_) => piece.clone(),
        _ => Piece::Hole(Hole::default()),
    });
    exact.collect()
}
