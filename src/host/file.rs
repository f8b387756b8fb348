//! Reads files and streams, up to a limit, and tidies paths.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::Result;
use crate::limits::check_size;

/// An error names the file.
pub fn read(path: &Path, max_size: u64) -> Result<Vec<u8>> {
    let attempt = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        check_size(size, max_size)?;
        read_stream(file, size, max_size)
    };
    attempt().map_err(|error| error.in_file(path.display()))
}

/// Reads no more of a stream than shows that it is past the limit.
pub fn read_stream(reader: impl Read, expected_size: u64, max_size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(expected_size as usize)
        .map_err(io::Error::from)?;
    reader
        .take(max_size.saturating_add(1))
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, max_size)?;
    Ok(bytes)
}

/// Takes out `.` and `..` without asking the file system, as the engines do.
pub fn cleaned(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => _ = clean.pop(),
            other => clean.push(other),
        }
    }
    if clean.as_os_str().is_empty() {
        ".".into()
    } else {
        clean
    }
}
