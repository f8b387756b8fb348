//! The `show -json` documents: their types, how models become them, and how they are read back.

mod change;
mod config;
mod resource;
mod view;
pub mod write;

pub use change::{
    ActionInvocation, Change, Importing, InvokeTrigger, LifecycleTrigger, RelevantAttribute,
    ResourceChange,
};
pub use config::Configuration;
pub use resource::{StateOutput, StateResource};
pub use view::{Changes, PlanMode, PlanView, StateModule, StateView};

fn is_false(flag: &bool) -> bool {
    !flag
}
