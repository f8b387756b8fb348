//! The schemas of every provider that a working directory uses, asked of its plugins.

use std::collections::BTreeSet;
use std::io::Write;

use super::{Options, configuration};
use crate::address::ProviderAddress;
use crate::dialect::{Dialect, Product};
use crate::engine::json;
use crate::error::{Error, ErrorKind, Result};
use crate::host::cache::Cache;
use crate::host::file;
use crate::host::lock;
use crate::host::plugin::{self, Listing, Plugin, Plugins, Reply};
use crate::read::config::Directory;
use crate::read::state::StateFile;
use crate::schema::Needs;
use crate::schema::lock::LockFile;
use crate::text;
use crate::warnings::Warnings;

impl Options {
    /// Writes what `providers schema -json` prints in [`Options::directory`], and fills the cache on
    /// the way. It gives the warnings.
    ///
    /// # Errors
    ///
    /// Fails if a provider is not installed, may not be started, or doesn't answer.
    pub fn write_provider_schemas(&self, out: impl Write) -> Result<Vec<String>> {
        let warnings = Warnings::default();
        write(out, self, &warnings).map(|()| warnings.to_vec())
    }
}

fn write(mut out: impl Write, options: &Options, warnings: &Warnings) -> Result<()> {
    let path = &options.directory;
    let lock = LockFile::in_directory(path, options.max_size)?;
    let writer = lock::writer(path, options.max_size)?.unwrap_or(Product::Terraform);
    let dialect = options.dialect.unwrap_or(Dialect::newest_of(writer));
    let directory = Directory {
        dialect,
        registry: dialect.product().registry(),
        ..configuration::directory(path, options)
    };
    let plugins = Plugins::discover(path, options.allow_tracked_plugins)?;

    let mut providers = match in_use(directory)? {
        Some(providers) => providers,
        None => plugins.all_in_development(dialect.product()).collect(),
    };
    providers.extend(lock.0.keys().cloned());
    let mut listing = Listing::new(dialect);
    if providers.remove(ProviderAddress::BUILTIN) {
        listing.add(&Reply::builtin(dialect))?;
    }

    let (mut found, mut names, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for provider in &providers {
        match find(provider, &plugins, &lock) {
            Ok(plugin) => {
                found.push(plugin);
                names.push(provider);
            }
            Err(cause) => {
                let command = dialect.product().command();
                failures.push(format!(
                    "provider {provider}: {cause}; run `{command} init`"
                ));
            }
        }
    }
    for (provider, reply) in names.into_iter().zip(plugin::fetch(&found, &|step| {
        options.progress().report(step)
    })) {
        let locked = lock
            .get(provider)
            .filter(|_| plugins.in_development(provider).is_none());
        match (
            reply.and_then(|reply| listing.add(&reply).map(|()| reply)),
            locked,
        ) {
            (Err(error), _) => failures.push(error.to_string()),
            (Ok(reply), Some(locked)) => {
                let schemas = reply.schemas()?;
                if let Err(error) =
                    Cache::locate().and_then(|cache| cache.put(provider, locked, &schemas))
                {
                    warnings.add(format!("the schemas could not be cached: {error}"));
                }
            }
            (Ok(_), None) => {}
        }
    }
    if !failures.is_empty() {
        return Err(Error::new(ErrorKind::Schema, failures.join("\n")));
    }
    json::write::to_writer(&mut out, &listing, dialect)?;
    Ok(out.write_all(b"\n")?)
}

fn find(provider: &str, plugins: &Plugins, lock: &LockFile) -> Result<Plugin, String> {
    if let Some(plugin) = plugins.in_development(provider) {
        return Ok(plugin);
    }
    let locked = lock.get(provider).ok_or("it is not in the lock file")?;
    let installed = plugins.installed(provider, locked);
    installed.ok_or_else(|| format!("version {} is not installed", locked.version))
}

/// The providers that the configuration and the local state name, if there is a configuration.
fn in_use(directory: Directory) -> Result<Option<BTreeSet<String>>> {
    if !directory.has_configuration()? {
        return Ok(None);
    }
    let mut providers: BTreeSet<_> = directory
        .load()?
        .providers()
        .map(ToString::to_string)
        .collect();
    let state = directory.path.join("terraform.tfstate");
    let bytes = if file::exists(&state) {
        file::read(&state, directory.max_size)?
    } else {
        Vec::new()
    };
    let mut needs = Needs::default();
    // The state may be encrypted or a leftover, and the lock file covers its plugins anyway.
    if StateFile::parse(&text::decode(&bytes)).is_ok_and(|it| it.schema_needs(&mut needs).is_ok()) {
        let builtin = needs.providers().find(|it| *it == ProviderAddress::BUILTIN);
        providers.extend(builtin.map(String::from));
    }
    Ok(Some(providers))
}
