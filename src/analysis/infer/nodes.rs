//! The values that expressions refer to. Each is worked out once, when it is first needed.

use std::sync::{PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use crate::hcl::Constant;

/// A module instance's address; empty for the root.
pub type Module = String;

/// Some attributes or outputs, sorted. `None` is all of them.
pub type Parts = Option<Vec<String>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Variable(Module, String),
    Local(Module, String),
    Output(Module, String),
    /// The `count` or `for_each` of a resource block or a module call.
    Repetition(Module, Owner),
    /// All instances of a resource block or a module call, as a reference sees them.
    Block(Module, Owner, Parts),
    /// Of the instance with this address.
    Attribute(String, String),
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Owner {
    /// By its address within the module.
    Resource(String),
    Call(String),
}

#[derive(Clone)]
pub struct Known {
    pub value: Constant,
    /// It derives from a sensitive or an ephemeral value.
    pub is_secret: bool,
    /// It derives from a value that the engine didn't know. Otherwise an argument that the plan calls
    /// unknown is one that the provider will rewrite.
    pub uses_unknown: bool,
}

impl Known {
    pub const UNKNOWN: Self = Self {
        value: Constant::UNKNOWN,
        is_secret: false,
        uses_unknown: true,
    };
}

/// Shared by all threads. Two may work out one node at the same time, with the same result.
#[derive(Default)]
pub struct Memo(RwLock<HashMap<Node, Known>>);

/// What one computation has asked for.
pub struct Needs<'m> {
    memo: &'m Memo,
    missing: Vec<Node>,
    pub is_secret: bool,
    pub uses_unknown: bool,
    /// An argument that it evaluated has an unknown part, besides those that a provider computes.
    pub has_unknown_argument: bool,
}

impl<'m> Needs<'m> {
    pub fn new(memo: &'m Memo) -> Self {
        Self {
            memo,
            missing: Vec::new(),
            is_secret: false,
            uses_unknown: false,
            has_unknown_argument: false,
        }
    }

    /// If the node has not been worked out yet, this is unknown, and the computation is run again.
    pub fn get(&mut self, node: Node) -> Constant {
        let Some(known) = self.memo.get(&node) else {
            self.missing.push(node);
            return Constant::UNKNOWN;
        };
        self.is_secret |= known.is_secret;
        self.uses_unknown |= known.uses_unknown;
        known.value
    }

    pub fn is_met(&self) -> bool {
        self.missing.is_empty()
    }

    /// A value that was made from all that was asked for.
    pub fn derived(&self, value: Constant) -> Known {
        Known {
            is_secret: self.is_secret,
            uses_unknown: self.uses_unknown || !value.is_wholly_known(),
            value,
        }
    }
}

impl Memo {
    fn get(&self, node: &Node) -> Option<Known> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        known.get(node).cloned()
    }

    fn set(&self, node: Node, value: Known) {
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.entry(node).or_insert(value);
    }

    /// Works out what was missing, on a stack of its own, since a chain of locals can be of any length.
    pub fn work_out(&self, needs: Needs, compute: impl Fn(&Node, &mut Needs) -> Known) {
        let (mut stack, mut waiting) = (needs.missing, HashSet::default());
        while let Some(node) = stack.pop() {
            if self.get(&node).is_some() {
                continue;
            }
            let mut needs = Needs::new(self);
            let known = compute(&node, &mut needs);
            waiting.insert(node.clone());
            // The engines refuse a cycle, so only a damaged plan has one.
            if needs.missing.iter().any(|it| waiting.contains(it)) {
                self.set(
                    node,
                    Known {
                        is_secret: true,
                        ..Known::UNKNOWN
                    },
                );
            } else if needs.is_met() {
                waiting.remove(&node);
                self.set(node, known);
            } else {
                stack.push(node);
                stack.append(&mut needs.missing);
            }
        }
    }
}
