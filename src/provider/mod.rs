//! Provider schemas: the model, and where they come from.

mod builtin;
mod document;
pub mod lock;
mod schema;
mod set;

pub use builtin::provisioner;
pub use schema::{Attribute, AttributeKind, Block, Identity, NestedBlock, Nesting, Schema};
pub use set::{Kind, Needs, ProviderSchemas, Schemas};
