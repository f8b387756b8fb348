//! Bytes to the model: a saved plan, a state, a configuration, or what `show -json` printed.

pub mod config;
pub mod input;
pub mod plan;
pub mod state;
