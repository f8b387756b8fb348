//! Diff trees become text.

pub(crate) mod engine;
