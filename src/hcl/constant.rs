//! The values of the language. Unlike [`Value`] they keep their types, which decide what
//! conversions and comparisons give, and they are cheap to copy.

use std::collections::BTreeMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::holes::Clue;
use crate::value::{Number, Type, Value};

/// The types whose elements all have one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Collection {
    List,
    Set,
    Map,
}

impl Collection {
    pub(super) fn of(self, element: Type) -> Type {
        match self {
            Self::List => Type::List(element.into()),
            Self::Set => Type::Set(element.into()),
            Self::Map => Type::Map(element.into()),
        }
    }
}

impl Type {
    pub(super) fn as_collection(&self) -> Option<(Collection, &Type)> {
        match self {
            Self::List(element) => Some((Collection::List, element)),
            Self::Set(element) => Some((Collection::Set, element)),
            Self::Map(element) => Some((Collection::Map, element)),
            _ => None,
        }
    }
}

/// The kind of collection and the type of its elements; `None` for a tuple or an object.
type Uniform = Option<(Collection, Arc<Type>)>;

#[derive(Clone, Debug)]
pub(crate) enum Constant {
    /// What is not known until apply, or is left where evaluation failed.
    Unknown(Type, Clue),
    Null(Type),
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
    pub(crate) const NULL: Constant = Constant::Null(Type::Dynamic);
    pub(crate) const UNKNOWN: Constant = Constant::unknown(Type::Dynamic);

    pub(crate) const fn unknown(ty: Type) -> Constant {
        Constant::Unknown(ty, Clue::None)
    }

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

    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self, Constant::Unknown(_, _))
    }

    /// The elements, or the members in the order of their names.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Constant> {
        let (items, members) = match self {
            Constant::Sequence(_, items) => (&**items, None),
            Constant::Mapping(_, members) => (&[][..], Some(members.values())),
            _ => (&[][..], None),
        };
        items.iter().chain(members.into_iter().flatten())
    }

    /// What a loop goes through: each key and value. `None` if that is unknown, or this is no collection.
    pub(crate) fn entries(&self) -> Option<Vec<(Constant, Constant)>> {
        let keys: Vec<Constant> = match self {
            _ if self.is_unsettled_set() => return None,
            Constant::Sequence(Some((Collection::Set, _)), items) => items.to_vec(),
            Constant::Sequence(_, items) => (0..items.len())
                .map(|index| Constant::Number(Number::from_u64(index as u64)))
                .collect(),
            Constant::Mapping(_, members) => {
                members.keys().cloned().map(Constant::String).collect()
            }
            _ => return None,
        };
        Some(keys.into_iter().zip(self.children().cloned()).collect())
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

    pub(super) fn ty(&self) -> Type {
        match self {
            Constant::Unknown(ty, _) | Constant::Null(ty) => ty.clone(),
            Constant::Bool(_) => Type::Bool,
            Constant::Number(_) => Type::Number,
            Constant::String(_) => Type::String,
            Constant::Sequence(Some((collection, element)), _)
            | Constant::Mapping(Some((collection, element)), _) => {
                collection.of(Type::clone(element))
            }
            Constant::Sequence(None, items) => {
                Type::Tuple(items.iter().map(Constant::ty).collect())
            }
            Constant::Mapping(None, members) => {
                let types = members
                    .iter()
                    .map(|(name, member)| (name.to_string(), member.ty()));
                Type::Object(types.collect())
            }
        }
    }

    /// The language's `==`, which converts nothing. `None` if it depends on something unknown.
    pub(super) fn equals(&self, other: &Constant) -> Option<bool> {
        match (self, other) {
            (Constant::Null(_), Constant::Null(_)) => Some(true),
            (Constant::Null(_), set) | (set, Constant::Null(_)) if set.is_never_null() => {
                Some(false)
            }
            (empty, text) | (text, empty)
                if empty.as_str() == Some("") && text.is_never_empty() =>
            {
                Some(false)
            }
            _ if !self.is_wholly_known() || !other.is_wholly_known() => None,
            _ => Some(self.ty() == other.ty() && self.has_same_content(other)),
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

    pub(crate) fn is_wholly_known(&self) -> bool {
        !self.is_unknown() && self.children().all(Constant::is_wholly_known)
    }

    /// `None` if JSON cannot hold it: some part is unknown or infinite.
    pub(crate) fn to_value(&self) -> Option<Value<'static>> {
        self.fits_json().then(|| self.to_partial_value())
    }

    fn fits_json(&self) -> bool {
        match self {
            Constant::Number(number) => number.is_finite(),
            _ => !self.is_unknown() && self.children().all(Self::fits_json),
        }
    }

    /// With its unknown parts.
    pub(super) fn to_partial_value(&self) -> Value<'static> {
        match self {
            Constant::Null(_) => Value::Null,
            Constant::Unknown(ty, _) => Value::unknown(ty.shape()),
            Constant::Bool(flag) => Value::Bool(*flag),
            Constant::Number(number) => Value::from_number(number),
            Constant::String(text) => Value::String(text.to_string().into()),
            Constant::Sequence(_, items) => {
                Value::Array(items.iter().map(Self::to_partial_value).collect())
            }
            Constant::Mapping(_, members) => {
                let members = (members.iter())
                    .map(|(name, member)| (name.to_string().into(), member.to_partial_value()));
                Value::Object(members.collect())
            }
        }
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
