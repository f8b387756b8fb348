//! Reads Terraform and OpenTofu plans, state and configuration without the engine.

mod address;
mod config;
mod dialect;
mod diff;
mod error;
mod hcl;
mod json;
mod limits;
mod parallel;
mod provider;
mod render;
mod value;

pub use error::{Error, ErrorKind, Result};
