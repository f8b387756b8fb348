//! The engines' human output, byte for byte.
//!
//! `plan` and `state` lay out the page, `resource` and `heading` draw one resource, and a
//! `Printer` appends diff trees to a buffer.

mod collections;
mod heading;
mod mode;
mod operation;
mod plan;
mod printer;
mod resource;
mod state;
mod strings;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use mode::{may_hide_drift, mode};
pub(crate) use plan::plan;
pub(crate) use state::state;

/// How to draw a plan or a state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub(crate) color: bool,
    /// The terminal's columns; the engines take 78 where there is no terminal. Only prose wraps.
    pub(crate) width: usize,
    pub(crate) show_sensitive: bool,
    /// Whether values that no schema describes are printed as `(value withheld)`.
    pub(crate) withhold: bool,
}
