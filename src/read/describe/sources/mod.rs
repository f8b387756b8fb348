//! What a configuration's files say beyond `configuration`: where things are, locals, dynamic blocks
//! and `lifecycle`.

mod bodies;
mod lifecycle;
mod modules;

pub use modules::{clear_expressions, describe};
