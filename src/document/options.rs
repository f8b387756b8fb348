//! The choices that a caller makes when opening and printing a file.

use std::path::PathBuf;

use crate::dialect::Dialect;
use crate::limits;

/// How to read a file. Start from `Options::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whose rules to follow. By default, those of the release that wrote the file.
    pub dialect: Option<Dialect>,
    /// Files that hold the output of `providers schema -json`. An earlier one wins.
    pub schema_files: Vec<PathBuf>,
    /// The most bytes that a file may have, and that its contents may inflate to.
    pub max_size: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: None,
            schema_files: Vec::new(),
            max_size: limits::DEFAULT_SIZE,
        }
    }
}

/// How to draw the human diff. Start from `TextOptions::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextOptions {
    /// Use the engines' colours.
    pub color: bool,
    /// The columns that prose wraps to.
    pub width: usize,
}

impl Default for TextOptions {
    fn default() -> Self {
        // What the engines take where there is no terminal.
        Self {
            color: false,
            width: 78,
        }
    }
}
