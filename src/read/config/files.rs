//! Lets HCL's functions read this machine's files.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::hcl::Files;
use crate::host::{environment, file};

/// Relative paths start from this directory.
pub(crate) struct LocalFiles<'a>(pub &'a Path);

impl Files for LocalFiles<'_> {
    fn directory(&self) -> &Path {
        self.0
    }

    fn home(&self) -> Option<PathBuf> {
        environment::home_directory()
    }

    fn absolute(&self, path: &Path) -> Option<PathBuf> {
        environment::absolute(path).ok()
    }

    fn is_regular(&self, path: &Path) -> std::io::Result<bool> {
        file::is_regular(path)
    }

    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
        file::exists(path)
            .then(|| file::read(path, limit))
            .transpose()
    }
}
