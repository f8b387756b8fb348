//! The last step of the search for schemas: other releases of a provider, by their fit to the file.

use std::sync::Arc;

use super::{Resolver, SchemaSource, Search};
use crate::dialect::Version;
use crate::error::Result;
use crate::host::cache::Cache;
use crate::schema::bundle::History;
use crate::schema::guess::{Release, guess};
use crate::schema::lock::LockFile;
use crate::schema::pack::Pack;
use crate::schema::{Kind, Samples};

impl Resolver<'_> {
    pub(super) fn guess(
        &self,
        search: &mut Search,
        lock: &LockFile,
        cache: Option<&Cache>,
    ) -> Result<()> {
        let (mut samples, mut candidates) = (Samples::default(), Vec::new());
        for provider in search.open() {
            let types = search.missing(provider);
            let history = History::like(provider).filter(|_| self.uses(SchemaSource::Bundle));
            let packs = cache.map_or(Vec::new(), |cache| cache.versions(provider));
            if history.is_some() || !packs.is_empty() {
                types
                    .iter()
                    .for_each(|(_, name)| samples.want(provider, name));
                candidates.push((provider, types, history, packs));
            }
        }
        if candidates.is_empty() {
            return Ok(());
        }
        (self.sample)(&mut samples)?;

        let warning = &self.warnings.schemas;
        for (provider, types, history, packs) in candidates {
            let mut releases = history.map_or(Vec::new(), |history| match self.shared {
                Some(shared) => shared.releases(&history, provider, &types),
                None => history.releases(&types),
            });
            releases.extend(packs.iter().filter_map(|pack| release(pack, &types)));
            let locked = lock
                .get(provider)
                .and_then(|locked| Version::parse(&locked.version));
            let guesses = guess(provider, &types, &samples, releases, locked);
            for ((kind, name), guess) in types.into_iter().zip(guesses) {
                let Some(guess) = guess else { continue };
                for attribute in &guess.misfits {
                    warning.misfit(provider, name, attribute);
                }
                if !guess.is_version_certain {
                    warning.uncertain_version(provider, name);
                }
                search
                    .schemas
                    .provider_mut(provider)
                    .insert(kind, name, guess.schema);
            }
        }
        Ok(())
    }
}

fn release(pack: &Pack, types: &[(Kind, &str)]) -> Option<Release> {
    let mut found = pack.unpack(types)?;
    let schemas = types
        .iter()
        .map(|&(kind, name)| found.remove(kind, name).map(Arc::new));
    Some(Release {
        version: Version::parse(pack.version())?,
        schemas: schemas.collect(),
    })
}
