//! The engines' types, and their JSON form.

use super::{Shape, Value, json};
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// Any type: the value says which.
    #[default]
    Dynamic,
    String,
    Number,
    Bool,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    /// Sorted by name.
    Object(Vec<(String, Type)>),
}

impl Type {
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_value(&json::parse(text)?)
    }

    pub fn from_value(value: &Value) -> Result<Self> {
        let malformed = || Error::invalid("a type is malformed");
        if let Value::String(name) = value {
            return match name.as_ref() {
                "dynamic" => Ok(Self::Dynamic),
                "string" => Ok(Self::String),
                "number" => Ok(Self::Number),
                "bool" => Ok(Self::Bool),
                _ => Err(malformed()),
            };
        }
        // A third element lists optional attributes, which matter only to constraints.
        let [Value::String(kind), inner, ..] = value.elements() else {
            return Err(malformed());
        };
        Ok(match (kind.as_ref(), inner) {
            ("list", _) => Self::List(Box::new(Self::from_value(inner)?)),
            ("set", _) => Self::Set(Box::new(Self::from_value(inner)?)),
            ("map", _) => Self::Map(Box::new(Self::from_value(inner)?)),
            ("tuple", Value::Array(elements)) => Self::Tuple(
                elements
                    .iter()
                    .map(Self::from_value)
                    .collect::<Result<_>>()?,
            ),
            ("object", Value::Object(members)) => Self::Object(
                members
                    .iter()
                    .map(|(name, member)| Ok((name.to_string(), Self::from_value(member)?)))
                    .collect::<Result<_>>()?,
            ),
            _ => return Err(malformed()),
        })
    }

    pub fn to_json(&self) -> Vec<u8> {
        let mut json = Vec::new();
        super::write::append(&mut json, &self.to_value());
        json
    }

    pub fn to_value(&self) -> Value<'static> {
        let word = |word: &'static str| Value::String(word.into());
        let pair = |kind, inner| Value::Array(vec![word(kind), inner]);
        match self {
            Self::Dynamic => word("dynamic"),
            Self::String => word("string"),
            Self::Number => word("number"),
            Self::Bool => word("bool"),
            Self::List(element) => pair("list", element.to_value()),
            Self::Set(element) => pair("set", element.to_value()),
            Self::Map(element) => pair("map", element.to_value()),
            Self::Tuple(elements) => pair(
                "tuple",
                Value::Array(elements.iter().map(Self::to_value).collect()),
            ),
            Self::Object(members) => {
                let members = members
                    .iter()
                    .map(|(name, ty)| (name.clone().into(), ty.to_value()));
                pair("object", Value::Object(members.collect()))
            }
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::List(_) | Self::Set(_) | Self::Tuple(_) => Shape::Array,
            Self::Map(_) | Self::Object(_) => Shape::Object,
            _ => Shape::Scalar,
        }
    }

    /// The type of an array's element, if this type describes it.
    pub fn element(&self, index: usize) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) => Some(element),
            Self::Tuple(elements) => elements.get(index),
            _ => None,
        }
    }

    /// The type of an object's member, if this type describes it.
    pub fn member(&self, name: &str) -> Option<&Type> {
        match self {
            Self::Map(element) => Some(element),
            Self::Object(members) => {
                let found = members.binary_search_by(|(key, _)| super::order(key, name));
                found.ok().map(|index| &members[index].1)
            }
            _ => None,
        }
    }

    /// The types of its elements or members.
    pub fn children(&self) -> impl Iterator<Item = &Type> {
        let (elements, members): (&[Type], &[(String, Type)]) = match self {
            Self::List(it) | Self::Set(it) | Self::Map(it) => (std::slice::from_ref(it), &[]),
            Self::Tuple(elements) => (elements, &[]),
            Self::Object(members) => (&[], members),
            _ => (&[], &[]),
        };
        elements.iter().chain(members.iter().map(|(_, ty)| ty))
    }

    pub fn contains_dynamic(&self) -> bool {
        matches!(self, Self::Dynamic) || self.children().any(Self::contains_dynamic)
    }
}
