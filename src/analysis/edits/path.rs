//! Where an edit is: a [`Path`] that also labels elements and goes on into strings.

use std::hash::{Hash, Hasher};

use crate::embedded::{Encoding, Layer};
use crate::schema::value_schema::ValueSchema;
use crate::value::{Path, Step};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EditPath(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// An attribute, or a map's key.
    Name(String),
    Element(Element),
    /// From a string into what it holds.
    Decode(Encoding),
}

/// An element of a list or a set. Two are equal if a reader would call them by one name, so the
/// index counts only where `is_positional` says so.
#[derive(Clone, Debug, Eq)]
pub struct Element {
    /// Its position after the change, or before it if it is removed.
    pub index: usize,
    pub label: Option<Label>,
    /// Whether the index is part of what identifies it.
    pub is_positional: bool,
}

/// What identifies an element, other than its position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// The text of a member that tells the elements apart, such as `https`.
    Name(String),
    /// Such a member and its number, such as `rule_no` and 130.
    Number(String, i64),
    /// A scalar in a set, which only its value identifies.
    Value,
    /// The only block of its type.
    Only,
}

impl Element {
    fn identity(&self) -> (Option<usize>, &Option<Label>) {
        (self.is_positional.then_some(self.index), &self.label)
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl EditPath {
    pub fn of_attribute(name: &str) -> Self {
        Self(vec![Segment::Name(name.into())])
    }

    /// The top-level attribute that it starts with.
    pub fn attribute(&self) -> Option<&str> {
        match self.0.first()? {
            Segment::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Its names and indexes, those inside decoded documents included.
    pub fn to_path(&self) -> Path {
        let steps = self.0.iter().filter_map(|segment| match segment {
            Segment::Name(name) => Some(Step::Name(name.clone())),
            Segment::Element(element) => Some(Step::Index(element.index)),
            Segment::Decode(_) => None,
        });
        steps.collect()
    }

    /// The encodings that it goes through, from the outside in.
    pub fn encodings(&self) -> impl Iterator<Item = Encoding> {
        self.0.iter().filter_map(|segment| match segment {
            Segment::Decode(encoding) => Some(*encoding),
            _ => None,
        })
    }

    /// How far inside strings it ends.
    pub fn layer(&self) -> Layer {
        let step = |layer: Layer, segment: &Segment| match segment {
            Segment::Decode(encoding) => encoding.inside(layer),
            _ => layer.deeper(),
        };
        self.0.iter().fold(Layer::default(), step)
    }

    /// What the schema says where it ends, given what it says where it starts.
    pub fn value_schema<'s>(&self, start: ValueSchema<'s>) -> ValueSchema<'s> {
        self.0
            .iter()
            .fold(start, |value_schema, segment| match segment {
                Segment::Name(name) => value_schema.member(name).0,
                Segment::Element(element) => value_schema.element(element.index),
                Segment::Decode(_) => ValueSchema::Untyped,
            })
    }
}
