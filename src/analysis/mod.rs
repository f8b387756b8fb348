//! The model to facts, on clear values. Nothing here is printed until `redact/` has seen it.

pub mod causes;
pub mod edits;
pub mod findings;
pub mod graph;
pub mod incidental;
pub mod infer;
pub mod moves;
#[cfg(feature = "rego")]
pub mod rego;
