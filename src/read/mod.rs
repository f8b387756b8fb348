//! Bytes to the model: a saved plan, a state, a configuration, or what `show -json` printed.

mod checks;
pub mod config;
mod context;
pub mod describe;
pub mod extension;
pub mod input;
pub mod json;
pub mod plan;
pub mod state;
mod tree;

pub use context::Context;
