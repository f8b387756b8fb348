//! For a program that owns its process, as the command does.

use std::path::Path;

use crate::host::file;
use crate::{Error, Options, Result};

/// What stands for standard input in messages.
pub const STDIN: &str = "standard input";

/// Reads all of standard input.
///
/// # Errors
///
/// Fails if it can't be read, or is past [`Options::max_size`].
pub fn read_stdin(options: &Options) -> Result<Vec<u8>> {
    file::read_stream(std::io::stdin().lock(), 0, options.max_size)
        .map_err(|error| error.in_file(STDIN))
}

/// The engines' `-chdir`: the CLI configuration is still looked for from the first directory.
///
/// # Errors
///
/// Fails if the directory can't be entered.
pub fn change_directory(directory: &Path) -> Result<()> {
    #[cfg(feature = "plugin")]
    crate::host::plugin::remember_first_directory();
    std::env::set_current_dir(directory)
        .map_err(|error| Error::from(error).within(directory.display()))
}

/// Ends every plugin that was started and removes its files. This is for a process that is about
/// to die of a signal: from here on, a call that needs a plugin never returns.
#[cfg(feature = "plugin")]
pub fn abandon_plugins() {
    crate::host::plugin::abandon();
}
