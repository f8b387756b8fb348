//! `tfjson providers schema -json`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Deserialize;

use super::terminal::{self, Terminal};
use crate::address::ProviderAddress;
use crate::config::{Config, ModuleSource, Sources};
use crate::dialect::{Dialect, Product};
use crate::limits::DEFAULT_SIZE;
use crate::provider::Needs;
use crate::provider::cache::Cache;
use crate::provider::lock::{self, LockFile};
use crate::provider::plugin::{self, Listing, Plugin, Plugins, Reply};
use crate::state::State;
use crate::{Error, ErrorKind, Result, file, json, text};

#[derive(Subcommand)]
pub enum ProvidersCommand {
    /// Print their schemas as the engine does
    Schema {
        /// Print JSON, which is the only format
        #[arg(long, required = true)]
        json: bool,
        /// Follow this release's rules [default: the newest of the product that wrote the lock file]
        #[arg(long = "as", value_name = "PRODUCT-VERSION")]
        dialect: Option<Dialect>,
    },
}

pub fn run(command: &ProvidersCommand, terminal: &mut Terminal) -> Result<()> {
    let ProvidersCommand::Schema { dialect, .. } = command;
    let lock_text = read_if_there(Path::new(lock::FILE_NAME))?.unwrap_or_default();
    let lock = LockFile::parse(&lock_text)?;
    let dialect = dialect.unwrap_or_else(|| Dialect::newest_of(writer(&lock_text)));
    let plugins = Plugins::discover(Path::new("."))?;

    let mut providers = match in_use(dialect)? {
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
    for (provider, reply) in names
        .into_iter()
        .zip(plugin::fetch(&found, &terminal::progress))
    {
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
                    terminal.warn(&format!("the schemas could not be cached: {error}"));
                }
            }
            (Ok(_), None) => {}
        }
    }
    if !failures.is_empty() {
        return Err(Error::new(ErrorKind::Schema, failures.join("\n")));
    }
    json::write::to_writer(&mut *terminal, &listing, dialect)?;
    Ok(terminal.write_all(b"\n")?)
}

fn find(provider: &str, plugins: &Plugins, lock: &LockFile) -> Result<Plugin, String> {
    if let Some(plugin) = plugins.in_development(provider) {
        return Ok(plugin);
    }
    let locked = lock.get(provider).ok_or("it is not in the lock file")?;
    let installed = plugins.installed(provider, locked);
    installed.ok_or_else(|| format!("version {} is not installed", locked.version))
}

/// The first line names the command that maintains the file.
fn writer(lock: &[u8]) -> Product {
    match text::decode(lock).lines().next() {
        Some(line) if line.contains("tofu init") => Product::Tofu,
        _ => Product::Terraform,
    }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    let read = || file::read(path, DEFAULT_SIZE);
    path.exists().then(read).transpose()
}

/// The providers that the configuration and the local state name, if there is a configuration.
fn in_use(dialect: Dialect) -> Result<Option<BTreeSet<String>>> {
    let sources = sources()?;
    if sources.modules.values().all(|it| it.files.is_empty()) {
        return Ok(None);
    }
    let mut providers = BTreeSet::new();
    for node in Config::load(&sources, dialect, &BTreeMap::new())?.nodes() {
        let module = &node.module;
        let addresses = (module.required_providers.values().map(|it| &it.address))
            .chain(module.providers.values().map(|it| &it.address))
            .chain(module.resources.iter().map(|it| &it.provider));
        providers.extend(addresses.map(ToString::to_string));
    }
    let bytes = read_if_there(Path::new("terraform.tfstate"))?.unwrap_or_default();
    let mut needs = Needs::default();
    // The state may be encrypted or a leftover, and the lock file covers its plugins anyway.
    if State::parse(&text::decode(&bytes)).is_ok_and(|it| it.schema_needs(&mut needs).is_ok()) {
        let builtin = needs.providers().find(|it| *it == ProviderAddress::BUILTIN);
        providers.extend(builtin.map(String::from));
    }
    Ok(Some(providers))
}

/// The working directory's module, and those that `init` installed.
fn sources() -> Result<Sources> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Manifest {
        modules: Vec<ModuleSource>,
    }
    let data = std::env::var_os("TF_DATA_DIR").filter(|data| !data.is_empty());
    let path = PathBuf::from(data.unwrap_or(".terraform".into())).join("modules/modules.json");
    let mut modules = match read_if_there(&path)? {
        Some(bytes) => serde_json::from_slice(&bytes)
            .map(|manifest: Manifest| manifest.modules)
            .map_err(|error| Error::from(error).within(path.display()))?,
        None => Vec::new(),
    };
    modules.push(ModuleSource::default());
    let mut sources = Sources::default();
    for mut module in modules {
        // The manifest may list a module that is no longer called, or there.
        for entry in Path::new(".")
            .join(&module.dir)
            .read_dir()
            .into_iter()
            .flatten()
        {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let stem = name.strip_suffix(".json").unwrap_or(&name);
            if (stem.ends_with(".tf") || stem.ends_with(".tofu")) && entry.path().is_file() {
                module
                    .files
                    .push((name, file::read(&entry.path(), DEFAULT_SIZE)?));
            }
        }
        module.files.sort();
        sources.modules.insert(module.key.clone(), module);
    }
    Ok(sources)
}
