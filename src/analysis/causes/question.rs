//! The questions that the tracing asks, and how the answers to several make one.

use crate::address::reference::split_key;
use crate::analysis::graph::{Instance, Referent};

/// "Which change is behind this?"
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question<'a> {
    /// Why a change happens at all.
    Reason(Instance),
    /// The expressions of one attribute of a change.
    Attribute(Instance, &'a str, Sort),
    /// The value of something that an expression refers to.
    Value(Referent<'a>, Usage<'a>),
}

/// The sort of change that can explain a value. An unknown one comes from an unknown one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sort {
    Unknown,
    Known,
    /// For `replace_triggered_by` and `depends_on`.
    Any,
}

/// What is known of how a value is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Usage<'a> {
    pub sort: Sort,
    /// The attribute that it ends up in.
    pub target: &'a str,
    /// The instance key that probably selects from it.
    pub key: Option<&'a str>,
    /// The member that is taken from it; empty if a part without a name is.
    pub part: Option<&'a str>,
    /// Whether to take an instance with another key.
    pub is_loose: bool,
}

impl<'a> Usage<'a> {
    pub fn new(sort: Sort, target: &'a str) -> Self {
        Self {
            sort,
            target,
            key: None,
            part: None,
            is_loose: false,
        }
    }

    /// The usage of `local.a`, if this is that of `local.a.b` and `path` is `b`.
    pub fn under(self, path: &[&'a str]) -> Self {
        let (key, rest) = split_key(path);
        let name = rest.iter().rfind(|step| !step.starts_with('[')).copied();
        let unnamed = (!path.is_empty()).then_some("");
        Self {
            key: key.or(self.key),
            part: name.or(self.part).or(unnamed),
            ..self
        }
    }

    /// An expression's references all count, unless only a part of its value is used.
    pub fn combine(self) -> Combine {
        if self.key.is_some() || self.part.is_some() {
            Combine::SameRoot
        } else {
            Combine::FirstFound
        }
    }
}

/// How the answers of several questions make one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combine {
    /// Each is a cause, so the first will do.
    FirstFound,
    /// Only one is the cause, so they must have the same root.
    SameRoot,
    /// This change passes on its input's cause. If the input has none, it is the root itself.
    RelayOrRoot(usize),
    /// This change passes on its input's cause, and is never a root.
    RelayOnly(usize),
}

/// The questions that answer another one, and how their answers make its own.
pub struct Breakdown<'a>(pub Combine, pub Vec<Question<'a>>);
