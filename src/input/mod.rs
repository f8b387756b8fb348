//! What kind of file the user gave.

use crate::error::{Error, Result};
use crate::plan::Archive;

pub enum Input {
    Plan(Archive),
}

pub fn identify(bytes: Vec<u8>, max_size: u64) -> Result<Input> {
    if bytes.is_empty() {
        return Err(Error::invalid("the file is empty"));
    }
    if !bytes.starts_with(b"PK") {
        return Err(Error::unsupported("this is not a saved plan"));
    }
    Archive::new(bytes, max_size).map(Input::Plan)
}
