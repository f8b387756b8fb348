//! What a configuration's files say beyond `configuration`: where things are, locals, dynamic blocks
//! and `lifecycle`.

mod bodies;
mod lifecycle;
mod modules;

pub(crate) use bodies::{blocks_named, json_labels};
pub(crate) use lifecycle::ignored;
pub use modules::{clear_expressions, describe};
