//! What users put inside strings: JSON and YAML documents, and base64 with or without gzip.

pub mod packed;
mod yaml;

use crate::limits::{EMBEDDING_DEPTH, VALUE_DEPTH};
use crate::value::{Value, json};

/// An object or an array, if all of the text is one.
pub fn json(text: &str) -> Option<Value<'_>> {
    text.trim_start()
        .starts_with(['{', '['])
        .then(|| json::parse(text).ok())?
}

/// How far inside strings something is. The default is outside any.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    strings: usize,
    gzips: usize,
    /// The arrays and objects around it, in all layers together.
    levels: usize,
}

impl Layer {
    pub fn is_inner(self) -> bool {
        self.strings > 0
    }

    /// Whether a string here may be looked into.
    pub fn has_room(self) -> bool {
        self.strings < EMBEDDING_DEPTH
    }

    pub fn inside(self) -> Self {
        Self {
            strings: self.strings + 1,
            ..self
        }
    }

    /// For an element or a member.
    pub fn deeper(mut self) -> Self {
        self.levels += 1;
        self
    }

    /// Whether to descend into a document in a string here. All layers share one limit on depth,
    /// since they share the stack.
    pub fn admits(self, document: &Value) -> bool {
        fn fits(value: &Value, levels: usize) -> bool {
            let members = value.members().iter().map(|(_, member)| member);
            let mut children = members.chain(value.elements());
            children.all(|child| levels > 0 && fits(child, levels - 1))
        }
        fits(document, VALUE_DEPTH.saturating_sub(self.levels))
    }
}

pub use yaml::parse as yaml;
