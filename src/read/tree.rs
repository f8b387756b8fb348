//! Builds the tree of modules in a state or among the planned values.

use foldhash::HashMap;

use crate::address::ModulePath;
use crate::model::{Heading, Items, Module, Resource};

/// Modules and resources are in the order that they were first added.
pub struct Tree<'a> {
    /// The root is first.
    branches: Vec<Branch<'a>>,
    by_address: HashMap<String, usize>,
}

#[derive(Default)]
struct Branch<'a> {
    address: String,
    resources: Vec<Heading<'a>>,
    children: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new() -> Self {
        Self {
            branches: vec![Branch::default()],
            by_address: HashMap::default(),
        }
    }

    /// A module's resources. The module and its ancestors are added if they are new.
    pub fn resources(&mut self, module: &ModulePath) -> &mut Vec<Heading<'a>> {
        let index = module.calls.iter().fold(0, |parent, call| {
            self.by_address.get(call.path).copied().unwrap_or_else(|| {
                let index = self.branches.len();
                self.branches.push(Branch {
                    address: call.path.into(),
                    ..Branch::default()
                });
                self.branches[parent].children.push(index);
                self.by_address.insert(call.path.into(), index);
                index
            })
        });
        &mut self.branches[index].resources
    }

    /// The root, with the children on the first `sorted_levels` levels sorted by address. `file` decodes the resources.
    pub fn build(mut self, sorted_levels: usize, file: &Items<'a, Resource<'a>>) -> Module<'a> {
        self.module(0, sorted_levels, file)
    }

    fn module(
        &mut self,
        index: usize,
        sorted_levels: usize,
        file: &Items<'a, Resource<'a>>,
    ) -> Module<'a> {
        let Branch {
            address,
            resources,
            mut children,
        } = std::mem::take(&mut self.branches[index]);
        if sorted_levels > 0 {
            children.sort_by_key(|&child| &self.branches[child].address);
        }
        let children = children
            .into_iter()
            .map(|child| self.module(child, sorted_levels.saturating_sub(1), file));
        Module {
            children: children.collect(),
            resources: file.with_headings(resources),
            address: address.into(),
            ..Module::default()
        }
    }
}
