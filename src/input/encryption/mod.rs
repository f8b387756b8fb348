//! OpenTofu's encrypted plans and states.

use crate::error::{Error, Result};

pub fn decrypt(_envelope: &str) -> Result<Vec<u8>> {
    Err(Error::unsupported("the file is encrypted by OpenTofu"))
}
