//! Finds the needed schemas, from the best source that has each.

#[cfg(feature = "plugin")]
mod plugins;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::lock::{LockFile, Locked};
use super::pack::Pack;
use super::{Kind, Needs, ProviderSchemas, Schemas, bundle};
use crate::dialect::{Dialect, Version};
use crate::error::{Error, ErrorKind, Result};
use crate::warnings::Warnings;
use crate::{file, text};

/// A place that provider schemas may come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

pub struct Resolver<'a> {
    pub files: &'a [PathBuf],
    pub sources: &'a [SchemaSource],
    /// The plan's `tfschemas` entry.
    pub embedded: Option<Vec<u8>>,
    /// The plan's own lock file. Without one, the working directory's says which versions are in use.
    pub lock_file: Option<&'a [u8]>,
    pub directory: &'a Path,
    pub exact: bool,
    pub max_size: u64,
    pub progress: fn(&str),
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
        self.needs
            .types(provider)
            .filter(|&(kind, name)| self.schemas.get(provider, kind, name).is_none())
            .collect()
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

    /// Returns false if the pack is damaged.
    fn settle_from(&mut self, provider: &'a str, pack: &Pack) -> bool {
        pack.unpack(&self.missing(provider))
            .map(|found| self.settle(provider, found))
            .is_some()
    }
}

impl Resolver<'_> {
    /// The schemas, and a sentence about those that no source has.
    pub fn resolve(mut self, needs: &Needs) -> Result<(Schemas, Option<String>)> {
        let mut search = Search {
            needs,
            schemas: Schemas::default(),
            settled: BTreeSet::new(),
            failures: vec![],
        };
        for path in self.files {
            let bytes = file::read(path, self.max_size)?;
            search
                .schemas
                .add_json(&text::decode(&bytes), Some(needs))
                .map_err(|error| error.in_file(path.display()))?;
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

        let gap = describe_gap(&search);
        if self.exact && !(gap.is_none() && search.failures.is_empty()) {
            let reasons: Vec<_> = gap.into_iter().chain(search.failures).collect();
            return Err(Error::new(ErrorKind::Schema, reasons.join("\n")));
        }
        if !search.failures.is_empty() {
            self.warnings.add(search.failures.join("\n"));
        }
        Ok((search.schemas, gap))
    }

    fn uses(&self, source: SchemaSource) -> bool {
        self.sources.contains(&source)
    }

    fn search_by_version(&self, search: &mut Search) -> Result<()> {
        let lock = match self.lock_file {
            Some(bytes) => LockFile::parse(bytes)?,
            None => LockFile::in_directory(self.directory, self.max_size)?,
        };
        let cache = self
            .uses(SchemaSource::Cache)
            .then(Cache::locate)
            .and_then(Result::ok);
        let bundled = |provider| {
            self.uses(SchemaSource::Bundle)
                .then(|| bundle::find(provider))
                .flatten()
        };

        #[cfg(feature = "plugin")]
        let plugins = self.ask_providers_in_development(search);
        for provider in search.open() {
            let Some(locked) = lock.get(provider) else {
                continue;
            };
            let cached = cache.as_ref().and_then(|cache| cache.get(provider, locked));
            if !cached.is_some_and(|pack| search.settle_from(provider, &pack))
                && let Some(pack) =
                    bundled(provider).filter(|pack| pack.version() == locked.version)
            {
                search.settle_from(provider, &pack);
            }
        }
        #[cfg(feature = "plugin")]
        if let Some(plugins) = plugins {
            self.ask_installed_providers(search, &plugins, &lock, cache.as_ref())?;
        }

        for provider in search.open().into_iter().filter(|_| !self.exact) {
            let mut packs: Vec<_> = cache
                .iter()
                .flat_map(|cache| cache.versions(provider))
                .chain(bundled(provider))
                .collect();
            let locked = lock.get(provider);
            packs.sort_by_key(|pack| distance(pack.version(), locked));
            if let Some(pack) = packs.iter().find(|pack| search.settle_from(provider, pack)) {
                self.warnings
                    .add(describe_stand_in(provider, locked, pack.version()));
            }
        }
        Ok(())
    }
}

/// Orders versions from the nearest to the wanted one. Of two as near the newer wins, since it
/// knows more of what is sensitive; so does the newest where none is wanted.
fn distance(version: &str, wanted: Option<&Locked>) -> impl Ord + use<> {
    let found = Version::parse(version).unwrap_or(Version(0, 0, 0));
    let wanted = wanted
        .and_then(|locked| Version::parse(&locked.version))
        .unwrap_or(Version(u32::MAX, 0, 0));
    let number = |Version(major, minor, patch)| {
        u128::from(major) << 64 | u128::from(minor) << 32 | u128::from(patch)
    };
    (
        found.0.abs_diff(wanted.0),
        found.1.abs_diff(wanted.1) * u32::from(found.0 == wanted.0),
        number(found).abs_diff(number(wanted)),
        std::cmp::Reverse(found),
    )
}

fn describe_stand_in(provider: &str, locked: Option<&Locked>, used: &str) -> String {
    match locked.map(|locked| &locked.version) {
        Some(wanted) if wanted == used => {
            format!("{provider} {wanted} is shown with the schemas of another build of {used}")
        }
        Some(wanted) => format!(
            "{provider} {wanted} is shown with the schemas of {used}, the nearest version at hand"
        ),
        None => format!(
            "the version of {provider} is not known, so it is shown with the schemas of {used}"
        ),
    }
}

fn describe_gap(search: &Search) -> Option<String> {
    let gaps = search.needs.providers().filter_map(|provider| {
        let mut names: Vec<_> = search
            .missing(provider)
            .into_iter()
            .map(|(_, name)| {
                if name.is_empty() {
                    "its own block"
                } else {
                    name
                }
            })
            .collect();
        if names.len() > 3 {
            names.splice(3.., ["..."]);
        }
        (!names.is_empty()).then(|| format!("{provider} ({})", names.join(", ")))
    });
    let gaps = gaps.collect::<Vec<_>>().join(", ");
    (!gaps.is_empty()).then(|| format!("no schema of the version in use was found for {gaps}; run tfjson in the initialised directory, or pass the output of `providers schema -json` as --schemas"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_version_shares_the_major_and_then_the_minor() {
        let nearest = |wanted: Option<&str>| {
            let locked = wanted.map(|version| Locked {
                version: version.into(),
                hashes: vec![],
            });
            ["4.1.0", "5.2.0", "5.6.0", "5.100.0", "6.0.0"]
                .into_iter()
                .min_by_key(|found| distance(found, locked.as_ref()))
                .unwrap()
        };
        assert_eq!(nearest(Some("5.0.0")), "5.2.0");
        assert_eq!(nearest(Some("5.4.0")), "5.6.0");
        assert_eq!(nearest(Some("4.67.0")), "4.1.0");
        assert_eq!(nearest(Some("7.1.0")), "6.0.0");
        assert_eq!(nearest(None), "6.0.0");
    }
}
