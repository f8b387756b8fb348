//! The objects, outputs and variables of a plan or a state, seen alike for both.

use std::ops::Deref;

use foldhash::HashSet;

use crate::error::Result;
use crate::model::{Change, Model, Object};
use crate::parallel;
use crate::value::Value;

/// An object of the clear model, and its number, which is the same in the redacted model.
#[derive(Clone, Copy)]
pub struct Entry<'m, 'a> {
    object: Object<'m, 'a>,
    number: usize,
}

impl<'m, 'a> Deref for Entry<'m, 'a> {
    type Target = Object<'m, 'a>;

    fn deref(&self) -> &Self::Target {
        &self.object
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
    mentions: Vec<Object<'m, 'a>>,
}

impl<'m, 'a> Inventory<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        let mentions = match model {
            Model::Plan(plan) => plan.mentions().collect(),
            Model::State(state) => state.objects().collect(),
            Model::Configuration(_) => Vec::new(),
        };
        Self { model, mentions }
    }

    /// Every object once, in no particular order.
    pub fn entries(&self) -> Vec<Entry<'m, 'a>> {
        let (is_plan, mut seen) = (self.model.as_plan().is_some(), HashSet::default());
        (self.mentions.iter().enumerate())
            .map(|(number, &object)| Entry { object, number })
            .filter(|entry| !is_plan || seen.insert((entry.address(), entry.deposed())))
            .collect()
    }

    /// In the order of `state list`.
    pub fn sorted_entries(&self) -> Vec<Entry<'m, 'a>> {
        let mut entries = self.entries();
        parallel::sort_by_key(&mut entries, |entry| entry.order());
        entries
    }

    pub fn object(&self, entry: &Entry) -> Object<'m, 'a> {
        self.mentions[entry.number]
    }

    pub fn change(&self, entry: &Entry) -> Result<Change<'a>> {
        self.object(entry).change()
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
