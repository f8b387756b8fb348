//! The steps of the search for schemas that ask the providers themselves.

use super::{Resolver, SchemaSource, Search};
use crate::error::Result;
use crate::host::cache::Cache;
use crate::host::plugin::{self, Plugin, Plugins};
use crate::schema::ProviderSchemas;
use crate::schema::lock::LockFile;

impl Resolver<'_> {
    /// Their schemas change from build to build, so they come before the cache and never enter it.
    pub(super) fn ask_providers_in_development(&self, search: &mut Search) -> Option<Plugins> {
        let plugins = self
            .uses(SchemaSource::Plugin)
            .then(|| Plugins::discover(self.directory, self.allows_tracked_plugins))?;
        let mut plugins = plugins
            .map_err(|error| self.warnings.add(format!("no plugin is started: {error}")))
            .ok()?;
        if let Some(root) = self.root {
            plugins.add_root(root, self.allows_tracked_plugins);
        }
        let is_any = search
            .open()
            .iter()
            .any(|it| plugins.in_development(it).is_some());
        let _turn = self
            .shared
            .filter(|_| is_any)
            .map(|it| it.turn_for_plugins());
        self.ask(
            search,
            |provider| plugins.in_development(provider),
            |_, _| {},
        );
        Some(plugins)
    }

    pub(super) fn ask_installed_providers(
        &self,
        search: &mut Search,
        plugins: &Plugins,
        lock: &LockFile,
        cache: Option<&Cache>,
    ) -> Result<()> {
        if search.open().is_empty() {
            return Ok(());
        }
        let turn = self.shared.map(|it| it.turn_for_plugins());
        for provider in search.open().into_iter().filter(|_| turn.is_some()) {
            if let Some(pack) = cache.and_then(|it| it.get(provider, lock.get(provider)?)) {
                search.settle_from(provider, &pack);
            }
        }
        // A plan can vouch for any package, so the directory's own lock file has the last word.
        let trusted = self.lock_on_disk()?;
        let locked = |provider: &str| {
            let locked = lock.get(provider)?;
            Some(
                trusted
                    .get(provider)
                    .filter(|trusted| trusted.version == locked.version)
                    .unwrap_or(locked),
            )
        };
        self.ask(
            search,
            |provider| plugins.installed(provider, locked(provider)?),
            |provider, schemas| {
                if let Some((cache, locked)) = cache.zip(locked(provider))
                    && let Err(error) = cache.put(provider, locked, schemas)
                {
                    self.warnings
                        .add(format!("the schemas could not be cached: {error}"));
                }
            },
        );
        Ok(())
    }

    fn ask(
        &self,
        search: &mut Search,
        find: impl Fn(&str) -> Option<Plugin>,
        keep: impl Fn(&str, &ProviderSchemas),
    ) {
        let found = search
            .open()
            .into_iter()
            .filter_map(|provider| Some((provider, find(provider)?)));
        let (providers, plugins): (Vec<_>, Vec<_>) = found.unzip();
        if plugins.is_empty() {
            return;
        }
        let progress = self.progress;
        for (provider, reply) in providers
            .into_iter()
            .zip(plugin::fetch(&plugins, &|step| progress.report(step)))
        {
            match reply.and_then(|reply| reply.schemas()) {
                Ok(schemas) => {
                    keep(provider, &schemas);
                    search.settle(provider, schemas);
                }
                Err(error) => search.failures.push(error.to_string()),
            }
        }
    }
}
