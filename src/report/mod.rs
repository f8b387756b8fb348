//! Facts to reports: plain data, with no secret in it.

pub mod answers;
pub mod comparison;
pub mod moves;
pub mod review;
pub mod snapshot;
