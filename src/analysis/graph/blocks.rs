//! What depends on what among the blocks of a configuration. Like the engines, it ignores instance keys.

use foldhash::{HashMap, HashSet};

use super::Declaration;
use super::declaration::expressions;
use crate::address::reference::{Target, without_keys};
use crate::address::{ModulePath, Reference, child_module, in_module};
use crate::error::Result;
use crate::model::{ConfigModule, Expression, Model, Plan, SourceModule};
use crate::parallel;

/// Something in a module that others can depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Item {
    /// Its address without instance keys.
    module: String,
    pub kind: Kind,
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Resource,
    Variable,
    Local,
    Output,
    /// The `each.value` of a block, which gives it its name.
    EachValue,
    /// What a whole module waits for: its call's `count`, `for_each` and `depends_on`.
    Call,
    /// All of a module's outputs.
    Outputs,
    /// All that a module declares, which is what `depends_on` means by it.
    Contents,
    /// Named by its key in the configuration.
    Provider,
}

impl Item {
    pub fn new(module: &str, kind: Kind, name: &str) -> Self {
        let (module, name) = (module.into(), name.into());
        Self { module, kind, name }
    }

    /// What a reference names. It is written in `module`, in the block `owner`.
    pub fn named_by(reference: &Reference, module: &str, owner: &str) -> Option<Self> {
        Some(match reference.target() {
            Target::Variable { name, .. } => Self::new(module, Kind::Variable, name),
            Target::Local { name, .. } => Self::new(module, Kind::Local, name),
            Target::EachValue { .. } => Self::new(module, Kind::EachValue, owner),
            Target::Resource { name, .. } => Self::new(module, Kind::Resource, &name.text()),
            Target::Module { call, path, .. } => match (child_module(module, call), path.first()) {
                (inner, Some(name)) if !name.starts_with('[') => {
                    Self::new(&inner, Kind::Output, name)
                }
                (inner, _) => Self::new(&inner, Kind::Outputs, ""),
            },
            Target::InstanceKey | Target::Other => return None,
        })
    }

    /// The block of a resource instance.
    fn of_instance(address: &str) -> Self {
        let block = without_keys(address);
        let split = ModulePath::split(&block).map(|(module, name)| (module.text(), name));
        let (module, name) = split.unwrap_or(("", &block));
        Self::new(module, Kind::Resource, name)
    }

    /// How a user would name it, if at all.
    fn address(&self) -> Option<String> {
        let prefix = match self.kind {
            Kind::Resource => "",
            Kind::Variable => "var.",
            Kind::Local => "local.",
            Kind::Output => "output.",
            Kind::Outputs | Kind::Contents => return Some(self.module.clone()),
            Kind::EachValue | Kind::Call | Kind::Provider => return None,
        };
        Some(in_module(&self.module, &[prefix, &self.name].concat()))
    }
}

/// Whether an address is `outer`, or lies in it. Neither has instance keys.
pub fn is_within(address: &str, outer: &str) -> bool {
    let rest = address.strip_prefix(outer);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// For each item, those that use it.
#[derive(Default)]
pub struct Blocks(HashMap<Item, HashSet<Item>>);

impl Blocks {
    /// From the dependencies that the state recorded, and from a plan's configuration.
    pub fn new(model: &Model) -> Result<Self> {
        let mut blocks = Self::default();
        let objects = (model.state().iter().flat_map(|state| &state.values))
            .flat_map(|values| values.root.objects())
            .collect::<Vec<_>>();
        for (user, used) in parallel::map(objects.len(), |at| {
            let resource = objects[at].0.get(objects[at].1)?;
            Ok((Item::of_instance(&resource.address), resource.depends_on))
        })? {
            blocks.add(&user, used.iter().map(|used| Item::of_instance(used)));
        }
        if let Some(plan) = model.as_plan() {
            blocks.add_configuration(plan);
        }
        Ok(blocks)
    }

    /// The resources outside a resource or module that depend on it, directly or not. `None` if
    /// nothing refers to it.
    pub fn dependents(&self, target: &str) -> Option<HashSet<String>> {
        let mut pending: Vec<_> = self.0.keys().collect();
        pending.retain(|item| item.address().is_some_and(|it| is_within(&it, target)));
        pending.first()?;
        let mut reached = HashSet::default();
        while let Some(item) = pending.pop() {
            let users = self.0.get(item).into_iter().flatten();
            pending.extend(users.filter(|user| reached.insert(*user)));
        }
        let resources = reached.into_iter().filter(|it| it.kind == Kind::Resource);
        let addresses = resources.filter_map(Item::address);
        Some(addresses.filter(|it| !is_within(it, target)).collect())
    }

    fn add(&mut self, user: &Item, used: impl IntoIterator<Item = Item>) {
        for item in used {
            self.0.entry(item).or_default().insert(user.clone());
        }
    }

    fn add_configuration(&mut self, plan: &Plan) {
        for (key, provider) in &plan.configuration.providers {
            let used = used(&provider.module_address, expressions(&provider.expressions));
            self.add(&Item::new("", Kind::Provider, key), used);
        }
        for (address, module) in plan.configuration.modules() {
            let source = plan.extension.as_ref().and_then(|it| it.module(&address));
            self.add_module(&address, module, source);
        }
    }

    fn add_module(&mut self, at: &str, module: &ConfigModule, source: Option<&SourceModule>) {
        let [call, outputs, contents] =
            [Kind::Call, Kind::Outputs, Kind::Contents].map(|kind| Item::new(at, kind, ""));
        for config in &module.resources {
            let item = Item::new(at, Kind::Resource, &config.address);
            let source = source.and_then(|source| source.resources.get(&config.address));
            let block = Declaration {
                scope: 0,
                key: None,
                config,
                source,
            };
            let repetition = config.count.iter().chain(&config.for_each);
            self.add(&item, used(at, block.expressions().chain(repetition)));
            self.add(&item, awaited(at, &config.depends_on));
            self.add(&item, awaited(at, block.triggers()));
            let provider = Item::new("", Kind::Provider, &config.provider_key);
            self.add(&item, [call.clone(), provider]);
            self.add(&contents, [item]);
        }
        for (name, local) in source.iter().flat_map(|source| &source.locals) {
            self.add(&Item::new(at, Kind::Local, name), used(at, [local]));
        }
        for (name, output) in &module.outputs {
            let item = Item::new(at, Kind::Output, name);
            self.add(&item, used(at, &output.expression));
            self.add(&item, awaited(at, &output.depends_on));
            self.add(&item, [call.clone()]);
            self.add(&outputs, [item.clone()]);
            self.add(&contents, [item]);
        }
        for (name, block) in &module.calls {
            let inner = child_module(at, name);
            for (name, argument) in &block.expressions {
                let variable = Item::new(&inner, Kind::Variable, name);
                self.add(&variable, used(at, argument.expressions()));
            }
            let item = Item::new(&inner, Kind::Call, "");
            let written = source.and_then(|source| source.calls.get(name));
            let lifecycle = written.iter().flat_map(|call| call.lifecycle.values());
            let repetition = block.count.iter().chain(&block.for_each);
            self.add(&item, used(at, repetition.chain(lifecycle)));
            self.add(&item, awaited(at, &block.depends_on));
            self.add(&item, [call.clone()]);
            self.add(&contents, [Item::new(&inner, Kind::Contents, "")]);
        }
    }
}

fn used<'e, 'a: 'e>(module: &str, all: impl IntoIterator<Item = &'e Expression<'a>>) -> Vec<Item> {
    let references = all.into_iter().flat_map(Expression::uses);
    references
        .filter_map(|it| Item::named_by(it, module, ""))
        .collect()
}

/// To wait for a module is to wait for all that is in it.
fn awaited(module: &str, references: &[Reference]) -> impl Iterator<Item = Item> {
    let items = references
        .iter()
        .filter_map(|it| Item::named_by(it, module, ""));
    items.map(|item| match item.kind {
        Kind::Outputs => Item {
            kind: Kind::Contents,
            ..item
        },
        _ => item,
    })
}
