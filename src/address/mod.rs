//! Module, resource and provider addresses, and references to them: parse, print, order.

mod provider;
pub mod reference;
mod resource;

pub use provider::{ProviderAddress, split_provider_config};
pub use reference::Reference;
pub use resource::{
    Key, Mode, ModulePath, ResourceAddress, child_module, in_module, is_name, join,
};
