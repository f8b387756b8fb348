//! Module, resource and provider addresses: parse, print, order.

mod provider;
mod resource;

pub use provider::ProviderAddress;
pub use resource::{Key, Mode, ModulePath, ResourceAddress};
