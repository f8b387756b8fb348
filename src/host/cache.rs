//! The schemas that plugins gave us earlier: one pack for each provider version.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use etcetera::BaseStrategy;

use crate::error::{Error, ErrorKind, Result};
use crate::schema::ProviderSchemas;
use crate::schema::lock::Locked;
use crate::schema::pack::Pack;

const SUFFIX: &str = ".schemas";

/// The provider schemas that plugins gave earlier runs.
#[derive(Debug)]
pub struct Cache {
    directory: PathBuf,
}

/// A provider version in the cache.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CachedSchemas {
    /// Its source address.
    pub provider: String,
    /// Its version.
    pub version: String,
    /// In bytes.
    pub size: u64,
}

/// Addresses and versions come from plans, so nothing in them may mean anything to a file system.
fn file_stem(provider: &str, version: &str) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || "-.@".contains(c) {
            c
        } else {
            '_'
        }
    };
    format!("{provider}@{version}").chars().map(plain).collect()
}

fn read(path: &Path) -> Option<Pack> {
    Pack::take(&mut fs::read(path).ok()?.into())
}

impl Cache {
    /// `TFJSON_CACHE_DIR`, or `tfjson` in the user's cache directory.
    pub fn locate() -> Result<Self> {
        let directory = match std::env::var_os("TFJSON_CACHE_DIR").filter(|set| !set.is_empty()) {
            Some(directory) => directory.into(),
            None => {
                let homeless = |_| {
                    Error::new(
                        ErrorKind::Io,
                        "there is no home directory for the cache; set TFJSON_CACHE_DIR",
                    )
                };
                etcetera::choose_base_strategy()
                    .map_err(homeless)?
                    .cache_dir()
                    .join("tfjson")
            }
        };
        Ok(Self { directory })
    }

    /// Anything but the locked package's own, undamaged pack is a miss.
    pub(crate) fn get(&self, provider: &str, locked: &Locked) -> Option<Pack> {
        let pack = read(&self.path(provider, &locked.version))?;
        (pack.provider() == provider
            && pack.version() == locked.version
            && pack.has_a_hash_of(locked))
        .then_some(pack)
    }

    pub(crate) fn versions(&self, provider: &str) -> Vec<Pack> {
        let files = self.files(&file_stem(provider, "")).unwrap_or_default();
        files
            .iter()
            .filter_map(|path| read(path))
            .filter(|pack| pack.provider() == provider)
            .collect()
    }

    /// Writes by rename, so that a parallel run sees the whole file or none.
    #[cfg_attr(not(feature = "plugin"), allow(dead_code))]
    pub(crate) fn put(
        &self,
        provider: &str,
        locked: &Locked,
        schemas: &ProviderSchemas,
    ) -> Result<()> {
        let attempt = || -> io::Result<()> {
            fs::create_dir_all(&self.directory)?;
            let bytes = Pack::encode(provider, locked, schemas);
            let mut builder = tempfile::Builder::new();
            // One user often fills a cache for another to read, as in a container image.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.suffix(SUFFIX).tempfile_in(&self.directory)?;
            file.write_all(&bytes)?;
            file.persist(self.path(provider, &locked.version))?;
            Ok(())
        };
        attempt().map_err(|error| self.named(error))
    }

    /// What it holds, in order.
    pub fn list(&self) -> Result<Vec<CachedSchemas>> {
        let entry = |path: &PathBuf| {
            let pack = read(path)?;
            Some(CachedSchemas {
                provider: pack.provider().into(),
                version: pack.version().into(),
                size: path.metadata().ok()?.len(),
            })
        };
        Ok(self.files("")?.iter().filter_map(entry).collect())
    }

    /// Removes only our own files, since the directory is the user's choice. Returns their number.
    pub fn clear(&self) -> Result<usize> {
        let files = self.files("")?;
        files
            .iter()
            .try_for_each(fs::remove_file)
            .map_err(|error| self.named(error))?;
        Ok(files.len())
    }

    fn path(&self, provider: &str, version: &str) -> PathBuf {
        self.directory.join(file_stem(provider, version) + SUFFIX)
    }

    fn files(&self, prefix: &str) -> Result<Vec<PathBuf>> {
        let entries = match fs::read_dir(&self.directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| self.named(error))?,
        };
        let is_ours = |name: &str| {
            name.starts_with(prefix)
                && name.ends_with(SUFFIX)
                && (name.contains('@') || name.starts_with(".tmp"))
        };
        let ours = entries
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
        let mut files: Vec<_> = ours.map(|entry| entry.path()).collect();
        files.sort();
        Ok(files)
    }

    fn named(&self, error: io::Error) -> Error {
        Error::from(error).within(self.directory.display())
    }
}
