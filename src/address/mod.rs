//! Module, resource and provider addresses: parse, print, order.

mod provider;
mod resource;

pub use provider::{ProviderAddress, split_provider_config};
pub use resource::{Key, Mode, ModulePath, ResourceAddress, is_name, join};
