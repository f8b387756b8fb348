//! Diff trees become text.

pub(crate) mod engine;
#[cfg(feature = "cli")]
pub(crate) mod review;
