//! A working directory's lock file.

use std::path::Path;

use super::file;
use crate::dialect::Product;
use crate::error::Result;
use crate::schema::lock::{FILE_NAME, LockFile};

impl LockFile {
    /// The working directory's, which is empty if there is none.
    pub fn in_directory(directory: &Path, max_size: u64) -> Result<Self> {
        let path = directory.join(FILE_NAME);
        if file::exists(&path) {
            Self::parse(&file::read(&path, max_size)?)
        } else {
            Ok(Self::default())
        }
    }
}

/// The product that maintains a directory's lock file, if there is one.
pub fn writer(directory: &Path, max_size: u64) -> Result<Option<Product>> {
    let path = directory.join(FILE_NAME);
    if !file::exists(&path) {
        return Ok(None);
    }
    let bytes = file::read(&path, max_size)?;
    let text = crate::text::decode(&bytes);
    Ok(Some(if text.contains(Product::Tofu.registry()) {
        Product::Tofu
    } else {
        Product::of_lock_file(&text)
    }))
}
