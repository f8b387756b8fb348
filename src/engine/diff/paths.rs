//! Sets of attribute paths, followed one step at a time: those that force replacement, and those
//! whose drift matters to the plan.

use std::collections::BTreeMap;

use crate::limits::VALUE_DEPTH;
use crate::value::Value;

/// Paths, merged where they begin alike.
#[derive(Debug, Default)]
pub(crate) struct PathTree {
    ends_here: bool,
    /// Whether some path spells the step to here as a string. Configuration can index a list with
    /// `"0"`, but the number 0 never selects a key.
    named: bool,
    children: BTreeMap<String, PathTree>,
}

/// One step into a value.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl PathTree {
    /// Adds a path of names, keys and indexes.
    pub(crate) fn insert(&mut self, path: &[Value]) {
        let mut tree = self;
        // No value is deeper than the limit, so further steps could match nothing.
        for step in path.iter().take(VALUE_DEPTH + 1) {
            let (text, named) = match step {
                Value::String(key) => (key.to_string(), true),
                Value::Int(index) => (index.to_string(), false),
                _ => return,
            };
            tree = tree.children.entry(text).or_default();
            tree.named |= named;
        }
        tree.ends_here = true;
    }

    pub(super) fn ends_here(&self) -> bool {
        self.ends_here
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.ends_here && self.children.is_empty()
    }

    pub(super) fn child(&self, step: Step) -> Option<&Self> {
        match step {
            Step::Key(key) => self.children.get(key).filter(|child| child.named),
            Step::Index(index) => self.children.get(itoa::Buffer::new().format(index)),
        }
    }
}

/// Which parts of a value may count as changed.
#[derive(Clone, Copy)]
pub(crate) enum Relevance<'a> {
    All,
    /// Whatever lies on or below these paths.
    Along(&'a PathTree),
    Nothing,
}

impl Relevance<'_> {
    pub(super) fn child(self, step: Step) -> Self {
        match self {
            Self::Along(tree) if tree.ends_here => Self::All,
            Self::Along(tree) => tree.child(step).map_or(Self::Nothing, Self::Along),
            whole => whole,
        }
    }
}
