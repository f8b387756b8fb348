//! The objects, outputs and variables of a plan or a state, seen alike for both.

use foldhash::HashSet;

use crate::address::ResourceAddress;
use crate::error::Result;
use crate::model::{Change, Items, Model, Module, Resource};
use crate::parallel;
use crate::value::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    /// What a plan starts from.
    Before,
    /// What a plan leads to, or what a state holds.
    After,
}

/// One object, not yet decoded. It is found at the same place in the redacted model.
#[derive(Clone, Copy)]
pub struct Entry<'m> {
    /// In clear.
    pub address: &'m str,
    pub deposed: &'m str,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub enum Place {
    Change(usize),
    Deferred(usize),
    /// In a plan, an object of the prior state that has no change.
    Stored {
        module: usize,
        index: usize,
    },
    /// An object that is gone, and that the plan doesn't make again.
    Drift(usize),
}

pub enum Object<'a> {
    Changing(Box<Change<'a>>),
    Stored(Box<Resource<'a>>),
}

impl<'a> Object<'a> {
    pub fn values(&self, side: Side) -> &Value<'a> {
        match (self, side) {
            (Self::Changing(change), Side::Before) => change.before(),
            (Self::Changing(change), Side::After) => change.after(),
            (Self::Stored(resource), _) => resource.values(),
        }
    }
}

/// An output or a variable.
pub struct Named<'m, 'a> {
    /// `output.NAME` or `var.NAME`.
    pub address: String,
    /// A plan doesn't store a variable's old value.
    pub before: Option<&'m Value<'a>>,
    pub after: &'m Value<'a>,
}

pub struct Inventory<'m, 'a> {
    pub model: &'m Model<'a>,
    modules: Vec<&'m Module<'a>>,
}

impl<'m, 'a> Inventory<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        let modules = model.state().map_or(Vec::new(), |state| state.modules());
        Self { model, modules }
    }

    /// Every object once, in no particular order.
    pub fn entries(&self) -> Vec<Entry<'m>> {
        let modules = self.modules.iter().enumerate();
        let stored = modules.flat_map(|(module, inside)| {
            entries_of(&inside.resources, move |index| Place::Stored {
                module,
                index,
            })
        });
        let Some(plan) = self.model.as_plan() else {
            return stored.collect();
        };
        let deferred = plan.deferred.iter().enumerate().map(|(index, each)| Entry {
            address: &each.change.address,
            deposed: &each.change.deposed,
            place: Place::Deferred(index),
        });
        let mut seen = HashSet::default();
        entries_of(&plan.changes, Place::Change)
            .chain(deferred)
            .chain(stored)
            .chain(entries_of(&plan.drift, Place::Drift))
            .filter(|entry| seen.insert((entry.address, entry.deposed)))
            .collect()
    }

    /// In the order of `state list`, each current object before its deposed ones.
    pub fn sorted_entries(&self) -> Vec<Entry<'m>> {
        let mut entries = self.entries();
        parallel::sort_by_key(&mut entries, |entry| {
            let parts = ResourceAddress::parse(entry.address).ok();
            (parts, entry.address, entry.deposed)
        });
        entries
    }

    pub fn object(&self, entry: &Entry) -> Result<Object<'a>> {
        let plan = || self.model.as_plan().expect("only a plan has changes");
        let change = match entry.place {
            Place::Change(index) => plan().changes.get(index)?,
            Place::Deferred(index) => plan().deferred[index].change.clone(),
            Place::Drift(index) => plan().drift.get(index)?,
            Place::Stored { module, index } => {
                return Ok(Object::Stored(
                    self.modules[module].resources.get(index)?.into(),
                ));
            }
        };
        Ok(Object::Changing(change.into()))
    }

    /// The root module's outputs, then its variables.
    pub fn named(&self) -> Vec<Named<'m, 'a>> {
        let named = |kind: &str, name: &str, before, after| Named {
            address: format!("{kind}.{name}"),
            before,
            after,
        };
        let plan = self.model.as_plan();
        let changes = plan.iter().flat_map(|plan| plan.outputs());
        let mut all: Vec<_> = changes
            .map(|(name, delta)| named("output", name, Some(delta.before()), delta.after()))
            .collect();
        // A targeted plan leaves some outputs as they are.
        for (name, output) in self.model.state().iter().flat_map(|state| state.outputs()) {
            if plan.is_none_or(|plan| !plan.outputs.contains_key(name)) {
                all.push(named("output", name, Some(output.value()), output.value()));
            }
        }
        let variables = plan.iter().flat_map(|plan| plan.variables());
        all.extend(variables.map(|(name, value)| named("var", name, None, value)));
        all
    }
}

fn entries_of<'m, T>(
    items: &'m Items<T>,
    place: impl Fn(usize) -> Place,
) -> impl Iterator<Item = Entry<'m>> {
    let headings = items.headings.iter().enumerate();
    headings.map(move |(index, heading)| Entry {
        address: &heading.address,
        deposed: &heading.deposed,
        place: place(index),
    })
}
