//! OPA's built-in functions that regorus lacks, or has another result for.

use crate::error::Result;

pub fn add(_engine: &mut regorus::Engine) -> Result<()> {
    Ok(())
}

/// Whether [`add`] gives an engine this function.
pub fn has(_name: &str) -> bool {
    false
}
