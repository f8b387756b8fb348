//! How much input is accepted. Each limit is far above real use.

use crate::error::{Error, Result};

/// Levels of nesting in a value or a type, whether msgpack, JSON or YAML.
pub const VALUE_DEPTH: usize = 200;

/// Refuses a value or a type that nests deeper than [`VALUE_DEPTH`].
#[inline]
pub fn check_depth(depth: usize) -> Result<()> {
    if depth > VALUE_DEPTH {
        return Err(too_deep());
    }
    Ok(())
}

#[cold]
fn too_deep() -> Error {
    Error::limit(format!(
        "a value nests deeper than the limit of {VALUE_DEPTH} levels"
    ))
}

/// Levels of module calls.
pub const MODULE_DEPTH: usize = 50;
