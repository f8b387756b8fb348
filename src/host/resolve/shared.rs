//! The schemas that the plans of one search find once, and share.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::host::file;
use crate::schema::bundle::History;
use crate::schema::guess::Release;
use crate::schema::{Kind, ProviderSchemas, Schema, Schemas};

/// How often a file was asked for, and then its schemas.
type Shared = (usize, Option<Arc<Schemas>>);

/// Parsing all of a `--schemas` file costs about as much as this many searches of it.
const SEARCHES: usize = 6;

/// A provider, its version if one is meant, and a type.
type Key = (String, String, Kind, String);

#[derive(Default)]
pub struct SharedSchemas {
    of_one_release: Mutex<BTreeMap<Key, Option<Schema>>>,
    of_all_releases: Mutex<BTreeMap<Key, Vec<Option<Arc<Schema>>>>>,
    files: Mutex<BTreeMap<PathBuf, Shared>>,
    #[cfg(feature = "plugin")]
    plugins: Mutex<()>,
}

impl SharedSchemas {
    /// [`History::release`].
    pub(super) fn release(
        &self,
        history: &History,
        provider: &str,
        version: &str,
        types: &[(Kind, &str)],
    ) -> Option<ProviderSchemas> {
        let key = |(kind, name): (Kind, &str)| {
            (
                provider.to_owned(),
                version.to_owned(),
                kind,
                name.to_owned(),
            )
        };
        let mut found = history.release(version, &unknown(&self.of_one_release, types, key))?;
        let mut known = lock(&self.of_one_release);
        for &(kind, name) in types {
            let schema = known.entry(key((kind, name)));
            if let Some(schema) = schema.or_insert_with(|| found.get(kind, name).cloned()) {
                found.insert(kind, name, schema.clone());
            }
        }
        Some(found)
    }

    /// [`History::releases`].
    pub(super) fn releases(
        &self,
        history: &History,
        provider: &str,
        types: &[(Kind, &str)],
    ) -> Vec<Release> {
        let key = |(kind, name): (Kind, &str)| {
            (provider.to_owned(), String::new(), kind, name.to_owned())
        };
        let new = unknown(&self.of_all_releases, types, key);
        let mut releases = history.releases(&new);
        let mut known = lock(&self.of_all_releases);
        for (at, &of) in new.iter().enumerate() {
            known.insert(
                key(of),
                releases
                    .iter_mut()
                    .map(|it| it.schemas[at].take())
                    .collect(),
            );
        }
        let columns = Vec::from_iter(types.iter().map(|&of| &known[&key(of)]));
        for (at, release) in releases.iter_mut().enumerate() {
            release.schemas = columns.iter().map(|column| column[at].clone()).collect();
        }
        releases
    }

    /// All of a file's schemas, once enough plans have asked for some.
    pub(super) fn file(&self, path: &Path, max_size: u64) -> Option<Arc<Schemas>> {
        let mut files = lock(&self.files);
        let (count, all) = files.entry(path.into()).or_default();
        *count += 1;
        if *count == SEARCHES {
            let (bytes, mut schemas) = (file::read(path, max_size).ok()?, Schemas::default());
            schemas.add_json(&crate::text::decode(&bytes), None).ok()?;
            *all = Some(schemas.into());
        }
        all.clone()
    }

    /// One plan at a time starts plugins, since the next may find their schemas in the cache.
    #[cfg(feature = "plugin")]
    pub(super) fn turn_for_plugins(&self) -> MutexGuard<'_, ()> {
        lock(&self.plugins)
    }
}

fn unknown<'t, V>(
    known: &Mutex<BTreeMap<Key, V>>,
    types: &[(Kind, &'t str)],
    key: impl Fn((Kind, &str)) -> Key,
) -> Vec<(Kind, &'t str)> {
    let known = lock(known);
    types
        .iter()
        .copied()
        .filter(|&of| !known.contains_key(&key(of)))
        .collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for SharedSchemas {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("SharedSchemas").finish_non_exhaustive()
    }
}
