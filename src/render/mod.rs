//! Diff trees become text.

pub(crate) mod engine;
pub(crate) mod review;
