//! Before, after and a schema become a diff tree. Nothing here knows how a tree is printed.
//!
//! A [`Cursor`] walks the two values and their masks together, `pairing` matches the elements of
//! collections, and a [`Differ`] builds the [`Diff`], which borrows from the values.

mod blocks;
mod collections;
mod cursor;
pub(crate) mod pairing;
mod paths;
mod rounding;
pub(crate) mod strings;
mod tree;
mod values;

pub(crate) use blocks::rules_out_legacy_sdk;
pub(crate) use cursor::Cursor;
pub(crate) use paths::{PathTree, Relevance};
pub(crate) use rounding::as_drawn;
pub(crate) use tree::{Action, BlockGroup, Diff, Member, Node, Origin, Sensitive};
pub(crate) use values::Differ;
