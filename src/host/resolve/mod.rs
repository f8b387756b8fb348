//! Finds the needed schemas, from the best source that has each.

mod guesses;
#[cfg(feature = "plugin")]
mod plugins;
mod shared;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use shared::SharedSchemas;

use super::cache::Cache;
use crate::dialect::Dialect;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{Progress, file};
use crate::schema::bundle::History;
use crate::schema::lock::LockFile;
use crate::schema::pack::Pack;
use crate::schema::{Kind, Needs, ProviderSchemas, Samples, Schemas};
use crate::text;
use crate::warnings::Warnings;

/// A place that provider schemas may come from.
///
/// ```
/// use tfjson::{Options, SchemaSource};
///
/// // Never start a provider.
/// let mut options = Options::default();
/// options.schema_sources.retain(|&source| source != SchemaSource::Plugin);
/// assert!(options.schema_sources.contains(&SchemaSource::Bundle));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum SchemaSource {
    /// The saved plan itself, as OpenTofu 1.13 writes it.
    Plan,
    /// What plugins gave earlier runs.
    Cache,
    /// The public providers that are inside tfjson.
    Bundle,
    /// The provider itself: installed, overridden or reattached.
    Plugin,
}

/// The output of `providers schema -json`, in memory.
#[derive(Clone)]
pub struct SchemaText {
    pub name: String,
    /// Shared, since every document keeps a copy of its options.
    pub bytes: Arc<Vec<u8>>,
}

/// Leaves out the text, which runs to megabytes.
impl fmt::Debug for SchemaText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SchemaText")
            .field(&self.name)
            .finish_non_exhaustive()
    }
}

pub struct Resolver<'a> {
    pub files: &'a [PathBuf],
    pub texts: &'a [SchemaText],
    pub sources: &'a [SchemaSource],
    /// The plan's `tfschemas` entry.
    pub embedded: Option<Vec<u8>>,
    /// The plan's own lock file. Without one, the working directory's says which versions are in use.
    pub lock_file: Option<&'a [u8]>,
    pub directory: &'a Path,
    /// The plan's own root module, which comes before the working directory.
    pub root: Option<&'a Path>,
    pub shared: Option<&'a SharedSchemas>,
    pub allows_tracked_plugins: bool,
    /// Fail rather than guess, or go without a schema.
    pub exact: bool,
    /// Adds what the file's own values show of their schemas. Only a guess needs that.
    pub sample: &'a dyn Fn(&mut Samples) -> Result<()>,
    pub max_size: u64,
    pub progress: Progress<'a>,
    pub dialect: Dialect,
    pub warnings: &'a Warnings,
}

/// The schemas found so far.
struct Search<'a> {
    needs: &'a Needs,
    schemas: Schemas,
    /// Providers whose own schemas were seen whole: what those lack, no other source should supply.
    settled: BTreeSet<&'a str>,
    /// Why providers or sources that should have served did not.
    failures: Vec<String>,
}

impl<'a> Search<'a> {
    fn missing(&self, provider: &str) -> Vec<(Kind, &'a str)> {
        self.schemas.missing(self.needs, provider)
    }

    /// The providers that still lack a schema.
    fn open(&self) -> Vec<&'a str> {
        self.needs
            .providers()
            .filter(|provider| {
                !self.settled.contains(provider) && !self.missing(provider).is_empty()
            })
            .collect()
    }

    fn settle(&mut self, provider: &'a str, mut found: ProviderSchemas) {
        for (kind, name) in self.missing(provider) {
            if let Some(schema) = found.remove(kind, name) {
                self.schemas
                    .provider_mut(provider)
                    .insert(kind, name, schema);
            }
        }
        self.settled.insert(provider);
    }

    fn take_from(&mut self, all: &Schemas) {
        let needs = self.needs;
        for provider in needs.providers() {
            for (kind, name) in self.missing(provider) {
                if let Some(schema) = all.get(provider, kind, name) {
                    (self.schemas.provider_mut(provider)).insert(kind, name, schema.clone());
                }
            }
        }
    }

    /// Returns false if the pack is damaged.
    fn settle_from(&mut self, provider: &'a str, pack: &Pack) -> bool {
        pack.unpack(&self.missing(provider))
            .map(|found| self.settle(provider, found))
            .is_some()
    }
}

impl Resolver<'_> {
    pub fn resolve(mut self, needs: &Needs) -> Result<Schemas> {
        let mut search = Search {
            needs,
            schemas: Schemas::default(),
            settled: BTreeSet::new(),
            failures: vec![],
        };
        for path in self.files {
            // What Terraform 0.12's bare provider names mean depends on the plan.
            if let Some(all) = self.shared.and_then(|it| it.file(path, self.max_size))
                && all.providers().all(|it| it.contains('/'))
            {
                search.take_from(&all);
                continue;
            }
            let bytes = file::read(path, self.max_size)?;
            search
                .schemas
                .add_json(&text::decode(&bytes), Some(needs))
                .map_err(|error| error.in_file(path.display()))?;
        }
        for SchemaText { name, bytes } in self.texts {
            search
                .schemas
                .add_json(&text::decode(bytes), Some(needs))
                .map_err(|error| error.in_file(name))?;
        }
        if let Some(bytes) = self
            .embedded
            .take()
            .filter(|_| self.uses(SchemaSource::Plan))
            && search.schemas.add_embedded(bytes, needs).is_err()
        {
            self.warnings
                .add("the plan's own schemas are damaged, and are not used");
        }
        search.schemas.add_builtin(self.dialect);
        if !search.open().is_empty() {
            self.search_by_version(&mut search)?;
        }

        let gap = search.schemas.describe_gap(needs);
        if self.exact && !(gap.is_none() && search.failures.is_empty()) {
            let reasons: Vec<_> = gap.into_iter().chain(search.failures).collect();
            return Err(Error::new(ErrorKind::Schema, reasons.join("\n")));
        }
        if !search.failures.is_empty() {
            self.warnings.add(search.failures.join("\n"));
        }
        for provider in needs.providers() {
            for (_, type_name) in search.missing(provider) {
                self.warnings.schemas.missing(provider, type_name);
            }
        }
        Ok(search.schemas)
    }

    fn uses(&self, source: SchemaSource) -> bool {
        self.sources.contains(&source)
    }

    fn lock_on_disk(&self) -> Result<LockFile> {
        let root = (self.root).filter(|it| file::exists(&it.join(crate::schema::lock::FILE_NAME)));
        LockFile::in_directory(root.unwrap_or(self.directory), self.max_size)
    }

    fn bundled(
        &self,
        provider: &str,
        version: &str,
        types: &[(Kind, &str)],
    ) -> Option<ProviderSchemas> {
        let history = History::of(provider)?;
        match self.shared {
            Some(shared) => shared.release(&history, provider, version, types),
            None => history.release(version, types),
        }
    }

    fn search_by_version(&self, search: &mut Search) -> Result<()> {
        let lock = match self.lock_file {
            Some(bytes) => LockFile::parse(bytes)?,
            None => self.lock_on_disk()?,
        };
        let cache = self
            .uses(SchemaSource::Cache)
            .then(Cache::locate)
            .and_then(Result::ok);

        #[cfg(feature = "plugin")]
        let plugins = self.ask_providers_in_development(search);
        for provider in search.open() {
            let Some(locked) = lock.get(provider) else {
                continue;
            };
            let cached = cache.as_ref().and_then(|cache| cache.get(provider, locked));
            if !cached.is_some_and(|pack| search.settle_from(provider, &pack))
                && self.uses(SchemaSource::Bundle)
                && let Some(found) =
                    self.bundled(provider, &locked.version, &search.missing(provider))
            {
                search.settle(provider, found);
            }
        }
        #[cfg(feature = "plugin")]
        if let Some(plugins) = plugins {
            self.ask_installed_providers(search, &plugins, &lock, cache.as_ref())?;
        }

        if !self.exact {
            self.guess(search, &lock, cache.as_ref())?;
        }
        Ok(())
    }
}
