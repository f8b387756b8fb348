//! What the process was started with: its variables, its directory and its user's home.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name)
}

/// The variables whose names start with `prefix`: the rest of each name, and the value.
pub fn variables_with_prefix(prefix: &str) -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(move |(name, value)| {
        let name = name.to_str()?.strip_prefix(prefix)?;
        Some((name.into(), value.to_string_lossy().into()))
    })
}

pub fn home_directory() -> Option<PathBuf> {
    std::env::home_dir()
}

/// Puts the process's directory in front of a relative path.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    std::path::absolute(path)
}
