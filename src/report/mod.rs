//! Facts to reports: plain data, with no secret in it.

#[cfg(feature = "cli")]
pub mod answers;
pub mod comparison;
pub mod review;
pub mod snapshot;
