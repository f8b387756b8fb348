//! The values of the language. Unlike [`Value`] they keep their types, which decide what
//! conversions and comparisons give, and they are cheap to copy.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::value::{Number, Type, Value};

/// The type of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// The type of a bare `null`, and of what is not known at all.
    Any,
    Bool,
    Number,
    String,
    Collection(Collection, Arc<Shape>),
    Tuple(Arc<[Shape]>),
    Object(Arc<BTreeMap<Arc<str>, Shape>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Collection {
    List,
    Set,
    Map,
}

/// The kind of collection and the type of its elements; `None` for a tuple or an object.
type Uniform = Option<(Collection, Arc<Shape>)>;

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    /// What is left where evaluation failed.
    Unknown(Shape),
    Null(Shape),
    Bool(bool),
    Number(Number),
    /// In normal form C.
    String(Arc<str>),
    Sequence(Uniform, Arc<[Constant]>),
    Mapping(Uniform, Arc<BTreeMap<Arc<str>, Constant>>),
}

/// Text in normal form C, as all strings and keys are.
pub(super) fn normalized(text: &str) -> Arc<str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

impl Constant {
    pub(crate) const NULL: Constant = Constant::Null(Shape::Any);
    pub(crate) const UNKNOWN: Constant = Constant::Unknown(Shape::Any);

    pub(crate) fn string(text: &str) -> Constant {
        Constant::String(normalized(text))
    }

    pub(crate) fn tuple(items: Vec<Constant>) -> Constant {
        Constant::Sequence(None, items.into())
    }

    pub(crate) fn object(members: BTreeMap<Arc<str>, Constant>) -> Constant {
        Constant::Mapping(None, Arc::new(members))
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match self {
            Constant::String(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_unknown(&self) -> bool {
        matches!(self, Constant::Unknown(_))
    }

    /// The elements, or the members in the order of their names.
    pub(super) fn children(&self) -> impl Iterator<Item = &Constant> {
        let (items, members) = match self {
            Constant::Sequence(_, items) => (&**items, None),
            Constant::Mapping(_, members) => (&[][..], Some(members.values())),
            _ => (&[][..], None),
        };
        items.iter().chain(members.into_iter().flatten())
    }

    /// A tuple of these, or an object of them under this value's keys.
    pub(super) fn with_children(&self, children: Vec<Constant>) -> Constant {
        match self {
            Constant::Mapping(_, members) => {
                Constant::object(members.keys().cloned().zip(children).collect())
            }
            _ => Constant::tuple(children),
        }
    }

    pub(super) fn shape(&self) -> Shape {
        match self {
            Constant::Unknown(shape) | Constant::Null(shape) => shape.clone(),
            Constant::Bool(_) => Shape::Bool,
            Constant::Number(_) => Shape::Number,
            Constant::String(_) => Shape::String,
            Constant::Sequence(Some((collection, element)), _)
            | Constant::Mapping(Some((collection, element)), _) => {
                Shape::Collection(*collection, element.clone())
            }
            Constant::Sequence(None, items) => {
                Shape::Tuple(items.iter().map(Constant::shape).collect())
            }
            Constant::Mapping(None, members) => {
                let shapes = members
                    .iter()
                    .map(|(name, member)| (name.clone(), member.shape()));
                Shape::Object(Arc::new(shapes.collect()))
            }
        }
    }

    /// The language's `==`, which converts nothing. `None` if it depends on something unknown.
    pub(super) fn equals(&self, other: &Constant) -> Option<bool> {
        match (self, other) {
            (Constant::Null(_), Constant::Null(_)) => Some(true),
            _ if !self.is_wholly_known() || !other.is_wholly_known() => None,
            _ => Some(self.shape() == other.shape() && self.has_same_content(other)),
        }
    }

    fn has_same_content(&self, other: &Constant) -> bool {
        let is_alike = match (self, other) {
            (Constant::Null(_), Constant::Null(_)) => true,
            (Constant::Bool(left), Constant::Bool(right)) => left == right,
            (Constant::Number(left), Constant::Number(right)) => left.equals(right),
            (Constant::String(left), Constant::String(right)) => left == right,
            (Constant::Sequence(_, left), Constant::Sequence(_, right)) => {
                left.len() == right.len()
            }
            (Constant::Mapping(_, left), Constant::Mapping(_, right)) => {
                left.keys().eq(right.keys())
            }
            _ => false,
        };
        is_alike
            && self
                .children()
                .zip(other.children())
                .all(|(left, right)| left.has_same_content(right))
    }

    pub(super) fn is_wholly_known(&self) -> bool {
        !self.is_unknown() && self.children().all(Constant::is_wholly_known)
    }

    /// `None` if JSON cannot hold it: some part is unknown or infinite.
    pub(crate) fn to_value(&self) -> Option<Value<'static>> {
        Some(match self {
            Constant::Null(_) => Value::Null,
            Constant::Bool(flag) => Value::Bool(*flag),
            Constant::Number(number) if number.is_finite() => Value::from_number(number),
            Constant::Unknown(_) | Constant::Number(_) => return None,
            Constant::String(text) => Value::String(text.to_string().into()),
            Constant::Sequence(_, items) => {
                Value::Array(items.iter().map(Self::to_value).collect::<Option<_>>()?)
            }
            Constant::Mapping(_, members) => {
                let members = members
                    .iter()
                    .map(|(name, member)| Some((name.to_string().into(), member.to_value()?)));
                Value::Object(members.collect::<Option<_>>()?)
            }
        })
    }
}

/// Arrays become tuples, and objects stay objects.
impl From<&Value<'_>> for Constant {
    fn from(value: &Value<'_>) -> Constant {
        let number =
            |digits: &str| Number::parse(digits).map_or(Constant::UNKNOWN, Constant::Number);
        match value {
            Value::Null => Constant::NULL,
            Value::Unknown(_) | Value::Hidden(_) => Constant::UNKNOWN,
            Value::Bool(flag) => Constant::Bool(*flag),
            Value::Int(whole) => number(&whole.to_string()),
            Value::Decimal(digits) => number(digits),
            Value::String(text) => Constant::string(text),
            Value::Array(elements) => {
                Constant::tuple(elements.iter().map(Constant::from).collect())
            }
            Value::Object(members) => Constant::object(
                members
                    .iter()
                    .map(|(name, member)| (normalized(name), member.into()))
                    .collect(),
            ),
        }
    }
}

impl From<&Type> for Shape {
    fn from(declared: &Type) -> Shape {
        let collection =
            |collection, element: &Type| Shape::Collection(collection, Arc::new(element.into()));
        match declared {
            Type::Dynamic => Shape::Any,
            Type::Bool => Shape::Bool,
            Type::Number => Shape::Number,
            Type::String => Shape::String,
            Type::List(element) => collection(Collection::List, element),
            Type::Set(element) => collection(Collection::Set, element),
            Type::Map(element) => collection(Collection::Map, element),
            Type::Tuple(elements) => Shape::Tuple(elements.iter().map(Shape::from).collect()),
            Type::Object(members) => {
                let shapes = members
                    .iter()
                    .map(|(name, member)| (name.as_str().into(), member.into()));
                Shape::Object(Arc::new(shapes.collect()))
            }
        }
    }
}
