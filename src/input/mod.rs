//! What kind of file the user gave, and how much of it is read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};
use crate::limits::check_size;
use crate::plan::Archive;

pub enum Input {
    Plan(Archive),
}

pub fn read_file(path: &Path, max_size: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size, max_size)?;
    read(file, size, max_size)
}

/// Reads a stream, but no more of it than shows that it is past the limit.
pub fn read(reader: impl Read, expected_size: u64, max_size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size as usize);
    reader
        .take(max_size.saturating_add(1))
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, max_size)?;
    Ok(bytes)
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
