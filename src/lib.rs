//! Reads Terraform and OpenTofu plans, state and configuration without the engine.

mod address;
mod dialect;
mod error;
mod json;
mod limits;
mod parallel;
mod provider;
mod value;

pub use error::{Error, ErrorKind, Result};
