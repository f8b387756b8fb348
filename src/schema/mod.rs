//! Provider schemas: the model, the stored forms, and the choice of a release by fit.

mod block;
pub mod builtin;
pub mod bundle;
mod document;
mod export;
pub mod guess;
pub mod lock;
pub mod pack;
mod record;
mod set;
pub mod value_schema;

pub use block::{Attribute, AttributeKind, Block, Identity, Member, NestedBlock, Nesting, Schema};
pub use builtin::provisioner;
pub use guess::Samples;
pub use set::{Kind, Needs, ProviderSchemas, Schemas, TypeOf};
