//! The files that a plan's expressions may read.

use std::io;
use std::path::{Path, PathBuf};

use super::{file, repository};
use crate::error::Result;
use crate::hcl::Files;

/// Those in the root module's repository, or outside one those below the root module. What they hold
/// goes into a report, so a plan must not name the machine's own files.
pub struct ConfinedFiles {
    directory: PathBuf,
    boundary: PathBuf,
}

impl ConfinedFiles {
    pub fn new(directory: &Path) -> Option<Self> {
        let directory = file::real_path(&Path::new(".").join(directory)).ok()?;
        let boundary = repository::root(&directory).unwrap_or(&directory).into();
        Some(Self {
            directory,
            boundary,
        })
    }

    fn allowed(&self, path: &Path) -> io::Result<PathBuf> {
        let real = file::real_path(path).map_err(io::Error::other)?;
        let inside = real
            .strip_prefix(&self.boundary)
            .map_err(io::Error::other)?;
        // CI keeps its token in git's settings.
        match inside.iter().any(|name| name == ".git") {
            true => Err(io::ErrorKind::PermissionDenied.into()),
            false => Ok(real),
        }
    }
}

impl Files for ConfinedFiles {
    fn directory(&self) -> &Path {
        &self.directory
    }

    fn home(&self) -> Option<PathBuf> {
        None
    }

    fn absolute(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn is_regular(&self, path: &Path) -> io::Result<bool> {
        file::is_regular(&self.allowed(path)?)
    }

    fn read(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
        let path = self.allowed(path)?;
        (file::is_regular(&path)?)
            .then(|| file::read(&path, limit))
            .transpose()
    }

    fn are_the_engines(&self) -> bool {
        false
    }
}
