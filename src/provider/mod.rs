//! Provider schemas: the model, and where they come from.

mod builtin;
mod bundle;
pub mod cache;
mod document;
mod export;
mod guess;
pub mod guide;
pub mod lock;
pub mod pack;
#[cfg(feature = "plugin")]
pub mod plugin;
mod record;
mod resolve;
mod schema;
mod set;

pub use builtin::provisioner;
pub use guess::Samples;
pub use resolve::{Resolver, SchemaSource};
pub use schema::{Attribute, AttributeKind, Block, Identity, Member, NestedBlock, Nesting, Schema};
pub use set::{Kind, Needs, ProviderSchemas, Schemas};
