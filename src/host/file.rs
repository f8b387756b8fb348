//! Reads files and streams, up to a limit, and lists directories.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
pub(crate) use crate::hcl::cleaned;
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

/// An open file, of which only parts are read.
pub struct Excerpts {
    file: File,
    pub size: u64,
}

impl Excerpts {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok(Self { file, size })
    }

    /// Up to `length` bytes, from where the last excerpt ended.
    pub fn next(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn last(&mut self, length: u64) -> io::Result<Vec<u8>> {
        self.file
            .seek(SeekFrom::Start(self.size.saturating_sub(length)))?;
        self.next(length)
    }
}

/// The file that a document's name stands for. One of several in a file is named like `plans.json (1 of 2)`.
pub fn of_document(name: &str) -> Option<&Path> {
    let starts = name.rmatch_indices(" (").map(|(end, _)| &name[..end]);
    let mut files = std::iter::once(name).chain(starts).map(Path::new);
    files.find(|file| file.is_file())
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// Whether it is an ordinary file, and not a directory, a pipe or a device.
pub fn is_regular(path: &Path) -> io::Result<bool> {
    Ok(path.metadata()?.is_file())
}

/// Whether it exists and is not empty.
pub fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

/// The absolute path, with every link followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// The names of a directory's files, in order.
pub fn names_in(path: &Path) -> Result<Vec<String>> {
    let named = |error| Error::from(error).in_file(path.display());
    let mut names = Vec::new();
    for entry in path.read_dir().map_err(named)? {
        let entry = entry.map_err(named)?;
        if !entry.path().is_dir() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// A directory's own directories, but not links to them, and its files; both in order.
pub fn children(directory: &Path) -> io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut directories, mut files) = (Vec::new(), Vec::new());
    for entry in directory.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            directories.push(path);
        } else if path.is_file() || !path.exists() {
            // Opening a pipe would wait for ever. A broken link may have been a plan.
            files.push(path);
        }
    }
    directories.sort();
    files.sort();
    Ok((directories, files))
}

/// The links to directories that [`children`] leaves out, in order.
#[cfg(feature = "rego")]
pub fn linked_directories(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = directory.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_symlink() && path.is_dir());
    paths.sort();
    Ok(paths)
}
