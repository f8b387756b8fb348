//! The `show -json` documents: their types, how models become them, and how they are read back.

mod change;
mod checks;
mod config;
mod context;
mod decode;
mod drift;
pub mod extended;
mod layout;
pub mod mask;
mod module;
mod needs;
mod outline;
mod plan;
mod plan_view;
mod pretty;
mod read;
mod relevant;
mod rendered;
mod resource;
pub mod schema;
pub mod stable;
mod state;
mod view;
pub mod write;

pub use change::{
    ActionInvocation, Change, Importing, InvokeTrigger, LifecycleTrigger, RelevantAttribute,
    ResourceChange,
};
pub use config::Configuration;
pub use context::Context;
pub use needs::{TypeOf, provider_of};
pub use outline::{Outline, Section};
pub use plan::{Extent, PlanDocument};
pub use pretty::indent;
use rendered::Rendered;
pub use resource::{StateOutput, StateResource};
pub use state::StateDocument;
pub use view::{Changes, PlanMode, PlanView, StateModule, StateView};

fn is_false(flag: &bool) -> bool {
    !flag
}
