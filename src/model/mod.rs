//! A plan, a state and a configuration, whatever kind of file they came from.
//!
//! The types mirror the records of `show -json`, and [`record!`] gives each its JSON form. The lists
//! of resources are [`Items`], which decode one element at a time.

mod action;
mod change;
mod checks;
mod completion;
mod configuration;
mod extension;
mod invocation;
mod items;
pub mod json;
pub mod mask;
mod objects;
mod plan;
mod record;
mod state;

pub use action::Action;
pub use change::{Change, Deferred, Delta, Importing, Planned, UnknownArgument};
pub use checks::{Check, CheckAddress, CheckInstance, ConditionResult, InstanceAddress, Problem};
pub use configuration::{
    Argument, ConfigModule, ConfigOutput, ConfigResource, ConfigVariable, Configuration,
    Expression, Expressions, ModuleCall, ProviderConfig, Provisioner,
};
pub use extension::{
    ActionTrigger, Condition, Documents, DynamicBlock, Extension, Lifecycle, Location, SourceCall,
    SourceModule, SourceResource,
};
pub use invocation::{DeferredInvocation, Invocation, InvokeTrigger, LifecycleTrigger};
pub use items::{Detail, Heading, Items};
pub use objects::{Listed, Object, unchanged};
pub use plan::{Origin, Plan, PlanMode, PlannedOutput, RelevantAttribute, Variable};
pub use record::Extra;
use record::record;
pub use state::{Module, Output, Resource, State, StateValues};

pub type ByName<T> = std::collections::BTreeMap<String, T>;

/// What a file holds.
#[derive(Clone)]
pub enum Model<'a> {
    Plan(Box<Plan<'a>>),
    State(Box<State<'a>>),
    Configuration(Box<Directory<'a>>),
}

/// A configuration that is read from its directory, with no plan.
#[derive(Clone)]
pub struct Directory<'a> {
    pub configuration: Configuration<'a>,
    pub origin: Origin,
    pub extension: Option<Extension<'a>>,
}

impl<'a> Model<'a> {
    pub fn origin(&self) -> &Origin {
        match self {
            Self::Plan(plan) => &plan.origin,
            Self::State(state) => &state.origin,
            Self::Configuration(directory) => &directory.origin,
        }
    }

    pub fn as_plan(&self) -> Option<&Plan<'a>> {
        match self {
            Self::Plan(plan) => Some(plan),
            Self::State(_) | Self::Configuration(_) => None,
        }
    }

    pub fn extension_mut(&mut self) -> &mut Option<Extension<'a>> {
        match self {
            Self::Plan(plan) => &mut plan.extension,
            Self::State(state) => &mut state.extension,
            Self::Configuration(directory) => &mut directory.extension,
        }
    }

    /// The changes and the drift.
    pub fn change_lists(&self) -> Vec<&Items<'a, Change<'a>>> {
        match self {
            Self::Plan(plan) => vec![&plan.drift, &plan.changes],
            Self::State(_) | Self::Configuration(_) => Vec::new(),
        }
    }

    /// The state, or a plan's prior state.
    pub fn state(&self) -> Option<&State<'a>> {
        match self {
            Self::Plan(plan) => plan.prior_state.as_ref(),
            Self::State(state) => Some(state),
            Self::Configuration(_) => None,
        }
    }

    /// The objects of the state and of the planned values, but for those that are sides of changes.
    pub fn resource_lists(&self) -> Vec<&Items<'a, Resource<'a>>> {
        let mut modules = self.state().map_or(Vec::new(), State::modules);
        if let Self::Plan(plan) = self {
            modules.extend(plan.planned_values.root.with_descendants());
        }
        let lists = modules.into_iter().map(|module| &module.resources);
        lists.filter(|list| !list.are_sides_of_changes()).collect()
    }
}
