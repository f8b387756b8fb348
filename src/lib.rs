//! Reads Terraform and OpenTofu plans, state and configuration without the engine.

mod address;
#[doc(hidden)]
pub mod cli;
mod config;
mod dialect;
mod diff;
mod document;
mod embedded;
mod error;
mod file;
mod hcl;
mod input;
mod json;
mod limits;
mod parallel;
mod plan;
mod provider;
mod redact;
mod render;
mod state;
mod text;
mod value;
mod warnings;

pub use config::VariableSource;
pub use dialect::Dialect;
pub use document::{Document, JsonOptions, Options, TextOptions};
pub use error::{Error, ErrorKind, Result};
pub use provider::SchemaSource;
