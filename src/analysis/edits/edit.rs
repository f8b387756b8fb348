//! One difference between two values.

use super::{EditPath, Label, Same};
use crate::embedded::{Encoding, LineEnding};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub path: EditPath,
    pub kind: Kind,
    /// All of the old value at the path, if there was one.
    pub before: Option<Value<'static>>,
    /// All of the new value at the path, if there is one.
    pub after: Option<Value<'static>>,
    pub note: Option<Note>,
    pub forces_replacement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Add,
    Remove,
    Change,
    /// An element changes its order among the others in a list. It has only `after`, and any
    /// change to what it holds is an edit of its own.
    Move {
        from: usize,
        to: usize,
    },
    /// It has only `after`. In any mode, a value that forces replacement without changing is listed.
    Unchanged,
}

/// What the two values alone don't make plain.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    /// The two values count as the same.
    Same(Same),
    /// It becomes unknown because it was not set, or because the provider computes it anew.
    Computed,
    /// Where a labelled element enters an ordered list, and the element that then precedes it.
    Inserted {
        index: usize,
        previous: Option<Box<Label>>,
    },
    /// In a policy, the new pattern matches the old value.
    Widened,
    /// Every line of a text now ends this way. Any other change to the text is an edit of its own.
    LineEndings(LineEnding),
    /// A text is packed in another way. Any change to the text is an edit of its own.
    Repacked {
        from: Encoding,
        to: Encoding,
    },
    BecomesSensitive,
    NoLongerSensitive,
    OtherPartsSensitive,
}

impl Edit {
    /// An edit of a whole value, with copies of the two sides.
    pub fn new(kind: Kind, before: Option<&Value>, after: Option<&Value>) -> Self {
        Self {
            path: EditPath::default(),
            kind,
            before: before.map(copy),
            after: after.map(copy),
            note: None,
            forces_replacement: false,
        }
    }

    pub fn added(value: &Value) -> Self {
        Self::new(Kind::Add, None, Some(value))
    }

    pub fn removed(value: &Value) -> Self {
        Self::new(Kind::Remove, Some(value), None)
    }

    pub fn changed(before: &Value, after: &Value) -> Self {
        Self::new(Kind::Change, Some(before), Some(after))
    }

    pub fn unchanged(value: &Value) -> Self {
        Self::new(Kind::Unchanged, None, Some(value))
    }

    pub fn noted(self, note: impl Into<Option<Note>>) -> Self {
        Self {
            note: note.into(),
            ..self
        }
    }

    pub fn is_change(&self) -> bool {
        self.kind != Kind::Unchanged
    }

    /// Whether the values count as the same, or the provider is only to compute the new one.
    pub fn is_minor(&self) -> bool {
        matches!(self.note, Some(Note::Same(_) | Note::Computed))
    }
}

/// `clone().into_owned()` would build each collection twice.
fn copy(value: &Value) -> Value<'static> {
    match value {
        Value::Array(elements) => Value::Array(elements.iter().map(copy).collect()),
        Value::Object(members) => {
            let members = members.iter();
            let members = members.map(|(name, member)| (name.to_string().into(), copy(member)));
            Value::Object(members.collect())
        }
        scalar => scalar.clone().into_owned(),
    }
}
