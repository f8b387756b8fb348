//! All that touches the machine: files, the environment, the cache and plugins.

pub mod cache;
pub mod file;
#[cfg(feature = "plugin")]
pub mod plugin;
mod resolve;

pub use resolve::{Resolver, SchemaSource};
