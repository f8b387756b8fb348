//! All that touches the machine: files, the environment, the cache and plugins.

pub mod cache;
pub mod confined;
pub mod environment;
pub mod file;
pub mod lock;
#[cfg(feature = "plugin")]
pub mod plugin;
mod progress;
pub mod replace;
pub mod repository;
mod resolve;
pub mod roots;
pub mod terragrunt;

pub use progress::{Progress, ProgressListener};
pub use resolve::{Resolver, SchemaSource, SchemaText, SharedSchemas};
