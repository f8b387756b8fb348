//! Writes a user's file so that a reader sees all of the old one or all of the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Follows a link, keeps the file's permissions, and makes missing directories.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let directory = path.parent().unwrap_or(&path);
    fs::create_dir_all(directory)?;
    // A temporary file of the usual kind would be private to its owner.
    let mut draft =
        tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
