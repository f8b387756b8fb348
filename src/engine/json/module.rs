//! The tree of modules in a state or among the planned values.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Rendered, StateResource};
use crate::address::ModulePath;

/// A module instance.
#[derive(Serialize, JsonSchema)]
pub struct Module<'a> {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    resources: Vec<Rendered<StateResource<'static>>>,
    /// Absent for the root module.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    address: &'a str,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    child_modules: Vec<Module<'a>>,
}

impl<'a> Module<'a> {
    pub fn new(
        address: &'a str,
        resources: Vec<Rendered<StateResource<'static>>>,
        child_modules: Vec<Self>,
    ) -> Self {
        Self {
            resources,
            address,
            child_modules,
        }
    }
}

/// Resources by module. Modules and resources are in the order that they were first added.
pub struct Tree<'a, R> {
    /// The root is first.
    nodes: Vec<Node<'a, R>>,
    by_address: HashMap<&'a str, usize>,
}

struct Node<'a, R> {
    address: &'a str,
    resources: Vec<R>,
    children: Vec<usize>,
}

impl<'a, R> Tree<'a, R> {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node {
                address: "",
                resources: vec![],
                children: vec![],
            }],
            by_address: HashMap::default(),
        }
    }

    /// A module's resources. The module and its ancestors are added if they are new.
    pub fn resources(&mut self, module: &ModulePath<'a>) -> &mut Vec<R> {
        let index = module.calls.iter().fold(0, |parent, call| {
            *self.by_address.entry(call.path).or_insert_with(|| {
                let index = self.nodes.len();
                self.nodes.push(Node {
                    address: call.path,
                    resources: vec![],
                    children: vec![],
                });
                self.nodes[parent].children.push(index);
                index
            })
        });
        &mut self.nodes[index].resources
    }

    /// Builds the root with `make`, sorting by address the children on the first `sorted_levels` levels.
    pub fn build<M>(
        mut self,
        sorted_levels: usize,
        make: impl Fn(&'a str, Vec<R>, Vec<M>) -> M,
    ) -> M {
        self.build_node(0, sorted_levels, &make)
    }

    fn build_node<M>(
        &mut self,
        index: usize,
        sorted_levels: usize,
        make: &impl Fn(&'a str, Vec<R>, Vec<M>) -> M,
    ) -> M {
        let mut children = std::mem::take(&mut self.nodes[index].children);
        if sorted_levels > 0 {
            children.sort_by_key(|&child| self.nodes[child].address);
        }
        let children = children
            .into_iter()
            .map(|child| self.build_node(child, sorted_levels.saturating_sub(1), make))
            .collect();
        let node = &mut self.nodes[index];
        make(node.address, std::mem::take(&mut node.resources), children)
    }
}
