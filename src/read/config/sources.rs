//! The files of a module tree as a saved plan stores them, and which of a module's files count.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;

use super::decode;
use super::model::Module;
use super::tree::{Finder, Found, Request};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::hcl::Evaluator;

/// A file's name within its module, and its bytes.
pub(crate) type File = (String, Vec<u8>);

/// Every module of a configuration, by key: the names of the calls that lead to it, joined by
/// dots. The root's key is empty.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    pub(crate) modules: BTreeMap<String, ModuleSource>,
}

/// One entry of the module manifest, with the files found for it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct ModuleSource {
    pub(crate) key: String,
    /// The address that it was installed from, normalized.
    pub(crate) source: String,
    /// The installed version of a registry module.
    pub(crate) version: Option<String>,
    pub(crate) dir: String,
    #[serde(skip)]
    pub(crate) files: Vec<File>,
}

impl Sources {
    /// Gathers the `tfconfig/` entries of a saved plan.
    pub(crate) fn from_archive(
        entries: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<Sources> {
        let (manifests, files): (Vec<File>, Vec<File>) = entries
            .into_iter()
            .partition(|(name, _)| name == "tfconfig/modules.json");
        let (_, manifest) = manifests
            .first()
            .ok_or_else(|| Error::invalid("the plan has no module manifest"))?;
        let manifest: Vec<ModuleSource> = serde_json::from_slice(manifest)
            .map_err(|_| Error::invalid("the plan's module manifest is damaged"))?;
        let mut modules: BTreeMap<_, _> = manifest
            .into_iter()
            .map(|module| (module.key.clone(), module))
            .collect();
        for (path, bytes) in files {
            let Some((key, name)) = path
                .strip_prefix("tfconfig/m-")
                .and_then(|rest| rest.split_once('/'))
            else {
                continue;
            };
            let unlisted =
                || Error::invalid(format!("the plan's module manifest does not list {key:?}"));
            modules
                .get_mut(key)
                .ok_or_else(unlisted)?
                .files
                .push((name.into(), bytes));
        }
        for module in modules.values_mut() {
            module.files.sort();
        }
        Ok(Sources { modules })
    }
}

impl ModuleSource {
    pub(super) fn found(&self, module: Arc<Module>) -> Found {
        Found {
            directory: self.dir.clone(),
            source: self.source.clone(),
            version: self.version.clone().unwrap_or_default(),
            module,
        }
    }
}

/// Finds modules among a plan's sources.
pub(super) struct Snapshot<'a> {
    sources: &'a Sources,
    dialect: Dialect,
    /// A plan stores a directory once for every call of it.
    decoded: HashMap<&'a [File], Arc<Module>>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(sources: &'a Sources, dialect: Dialect) -> Self {
        Self {
            sources,
            dialect,
            decoded: HashMap::default(),
        }
    }

    pub(super) fn module(&mut self, key: &str, evaluator: &mut Evaluator) -> Result<Found> {
        let missing = || Error::invalid(format!("the sources of module {key:?} are missing"));
        let source = self.sources.modules.get(key).ok_or_else(missing)?;
        if let Some(module) = self.decoded.get(source.files.as_slice()) {
            return Ok(source.found(Arc::clone(module)));
        }
        let registry = self.dialect.product().registry();
        let module = decode::module(&source.files, self.dialect, registry, evaluator);
        let module = Arc::new(module.map_err(|error| error.in_directory(&source.dir))?);
        self.decoded.insert(&source.files, Arc::clone(&module));
        Ok(source.found(module))
    }
}

impl Finder for Snapshot<'_> {
    fn find(&mut self, request: &Request, evaluator: &mut Evaluator) -> Result<Found> {
        self.module(request.key, evaluator)
    }
}

/// The files that the engine would load, in name order: the ordinary ones, then the overrides.
pub(super) fn select(files: &[File], reads_tofu_files: bool) -> (Vec<&File>, Vec<&File>) {
    let mut chosen = BTreeMap::new();
    for file in files.iter().filter(|(name, _)| !name.starts_with('.')) {
        let unsuffixed = file.0.strip_suffix(".json");
        let syntax = unsuffixed.is_some();
        match unsuffixed.unwrap_or(&file.0).rsplit_once('.') {
            Some((stem, "tf")) => drop(chosen.entry((stem, syntax)).or_insert(file)),
            Some((stem, "tofu")) if reads_tofu_files => drop(chosen.insert((stem, syntax), file)),
            _ => {}
        }
    }
    let mut chosen: Vec<_> = chosen.into_iter().collect();
    chosen.sort_by_key(|(_, (name, _))| name);
    let (mut ordinary, mut overrides) = (Vec::new(), Vec::new());
    for ((stem, _), file) in chosen {
        let is_override = stem == "override" || stem.ends_with("_override");
        if is_override {
            &mut overrides
        } else {
            &mut ordinary
        }
        .push(file);
    }
    (ordinary, overrides)
}
