//! Modules on disk: local ones where their caller says, and the rest where `init` put them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;

use super::early::Inputs;
use super::model::Module;
use super::sources::{self, File, ModuleSource};
use super::tree::{Finder, Found, Request};
use super::variables::{self, VariableSource};
use super::{Config, decode, evaluator, tree};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::hcl::Evaluator;
use crate::host::file::cleaned;
use crate::host::{environment, file};
use crate::limits::check_size;
use crate::text;
use crate::value::Value;

/// A root module's directory, and what it is read with.
#[derive(Clone, Copy)]
pub(crate) struct Directory<'a> {
    pub(crate) path: &'a Path,
    pub(crate) variables: &'a [VariableSource],
    pub(crate) dialect: Dialect,
    /// The host of a provider whose source names none.
    pub(crate) registry: &'static str,
    pub(crate) max_size: u64,
}

impl Directory<'_> {
    pub(crate) fn has_configuration(&self) -> Result<bool> {
        Ok(!self.names(self.path)?.is_empty())
    }

    /// Where `init` keeps its files.
    pub(crate) fn data(&self) -> PathBuf {
        let data = environment::variable("TF_DATA_DIR").filter(|data| !data.is_empty());
        self.path.join(data.unwrap_or(".terraform".into()))
    }

    /// The name of the selected workspace.
    pub(crate) fn workspace(&self) -> Result<String> {
        let (mut name, path) = (
            environment::variable("TF_WORKSPACE")
                .and_then(|name| name.into_string().ok())
                .unwrap_or_default(),
            self.data().join("environment"),
        );
        if name.is_empty() && file::exists(&path) {
            name = text::decode(&file::read(&path, self.max_size)?).into();
        }
        Ok(match name.trim() {
            "" => "default".into(),
            name => name.into(),
        })
    }

    /// `path.cwd`. Like the engines, it keeps the links by which the shell got here.
    pub(super) fn absolute(&self) -> Result<String> {
        let real = file::real_path(self.path)?;
        let is_here =
            |path: &PathBuf| path.is_absolute() && file::real_path(path).is_ok_and(|it| it == real);
        let shells = environment::variable("PWD")
            .map(PathBuf::from)
            .filter(is_here);
        let path = cleaned(&shells.map_or_else(|| environment::absolute(self.path), Ok)?);
        Ok(path
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The root module and all that it calls.
    pub(crate) fn load(&self) -> Result<Config> {
        self.load_tree(true)
    }

    /// The root module, with an empty module behind each of its calls.
    pub(crate) fn load_alone(&self) -> Result<Config> {
        self.load_tree(false)
    }

    fn load_tree(&self, follows_calls: bool) -> Result<Config> {
        if !self.has_configuration()? {
            let error = Error::invalid("the directory has no configuration files");
            return Err(error.in_file(self.path.display()));
        }
        let mut evaluator = evaluator(self.dialect);
        let (module, variables) = self.root(&mut evaluator)?;
        let root = Found {
            directory: ".".into(),
            module: Arc::new(module),
            ..Found::default()
        };
        let mut disk = Disk {
            root: self,
            follows_calls,
            manifest: None,
            decoded: HashMap::default(),
            size: 0,
        };
        tree::grow(
            root,
            Inputs::Root(&variables, Some(self)),
            &mut disk,
            &mut evaluator,
        )
    }

    /// The root module, which may be empty, and the values given for its variables.
    pub(crate) fn root(
        &self,
        evaluator: &mut Evaluator,
    ) -> Result<(Module, BTreeMap<String, Value<'static>>)> {
        let (module, _) = self.module(".", evaluator)?;
        let variables = variables::gather(self, &module, evaluator)?;
        Ok((module, variables))
    }

    /// The module in a directory given from the root's, and the bytes in its files.
    fn module(&self, directory: &str, evaluator: &mut Evaluator) -> Result<(Module, u64)> {
        let path = cleaned(&self.path.join(directory));
        let path = if directory == "." { self.path } else { &path };
        let (mut files, mut size) = (self.names(path)?, 0);
        for (name, bytes) in &mut files {
            *bytes = self.read(&path.join(name))?;
            size += bytes.len() as u64;
            check_size(size, self.max_size)?;
        }
        let module = decode::module(&files, self.dialect, self.registry, evaluator)
            .map_err(|error| error.in_directory(&path.to_string_lossy()))?;
        Ok((module, size))
    }

    /// HCL takes a bare carriage return for part of the line, so one comment would hide the rest.
    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let bytes = file::read(path, self.max_size)?;
        let text = text::decode(&bytes);
        let is_json = path
            .extension()
            .is_some_and(|extension| extension == "json");
        if !is_json && !text.contains('\n') && text.contains('\r') {
            let error = Error::invalid("its lines end in CR alone; save it with LF or CRLF");
            return Err(error.in_file(path.display()));
        }
        Ok(bytes)
    }

    /// The files that the engine would load, still empty.
    pub(super) fn names(&self, path: &Path) -> Result<Vec<File>> {
        let names = file::names_in(path)?.into_iter();
        let all: Vec<File> = names.map(|name| (name, Vec::new())).collect();
        let (ordinary, overrides) = sources::select(&all, self.dialect.reads_tofu_files());
        Ok(ordinary.into_iter().chain(overrides).cloned().collect())
    }

    fn manifest(&self) -> Result<BTreeMap<String, ModuleSource>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Manifest {
            modules: Option<Vec<ModuleSource>>,
        }
        let path = self.data().join("modules/modules.json");
        if !file::exists(&path) {
            return Ok(BTreeMap::new());
        }
        let bytes = file::read(&path, self.max_size)?;
        let manifest: Manifest = serde_json::from_str(&text::decode(&bytes))
            .map_err(|error| Error::from(error).in_file(path.display()))?;
        let modules = manifest.modules.into_iter().flatten();
        Ok(modules.map(|module| (module.key.clone(), module)).collect())
    }
}

struct Disk<'a> {
    root: &'a Directory<'a>,
    follows_calls: bool,
    /// Read when a module first needs it.
    manifest: Option<BTreeMap<String, ModuleSource>>,
    /// With their sizes, by real path.
    decoded: HashMap<PathBuf, (Arc<Module>, u64)>,
    /// A module counts once for each call, since it is printed that often.
    size: u64,
}

impl Finder for Disk<'_> {
    fn find(&mut self, request: &Request, evaluator: &mut Evaluator) -> Result<Found> {
        let root = self.root.path;
        let fault = |message: &str| {
            let message = format!("module {:?} {message}", request.key);
            let directory = cleaned(&root.join(request.caller));
            let place = &request.call.source.place;
            place
                .error(message)
                .in_directory(&directory.to_string_lossy())
        };
        let mut found = match request.source {
            Ok(_) if !self.follows_calls => Found::default(),
            Ok(source) if is_local(source) => {
                let caller = self.behind_links(request.caller);
                let directory = cleaned(&caller.join(source.replace('\\', "/")));
                Found {
                    directory: directory.to_string_lossy().into(),
                    ..Found::default()
                }
            }
            source => match (self.installed(request.key)?, source) {
                (Some(found), Ok(source)) if !may_be(source, &found.source) => {
                    return Err(fault("was installed from another source; run `init` again"));
                }
                (Some(found), _) => found,
                (None, Ok(_)) => return Err(fault(NOT_INSTALLED)),
                (None, Err(cause)) => {
                    return Err(fault(&format!(
                        "is not installed, and its source has no value: {cause}"
                    )));
                }
            },
        };
        if !self.follows_calls {
            return Ok(found);
        }
        let Ok(path) = file::real_path(&cleaned(&root.join(&found.directory))) else {
            return Err(fault(match request.source {
                Ok(source) if is_local(source) => "has a source directory that does not exist",
                _ => NOT_INSTALLED,
            }));
        };
        if !self.decoded.contains_key(&path) {
            let (module, size) = self.root.module(&found.directory, evaluator)?;
            self.decoded.insert(path.clone(), (Arc::new(module), size));
        }
        let (module, size) = &self.decoded[&path];
        self.size += size;
        check_size(self.size, self.root.max_size)?;
        found.module = Arc::clone(module);
        Ok(found)
    }
}

const NOT_INSTALLED: &str = "is not installed; run `tofu init` or `terraform init`";

impl Disk<'_> {
    fn installed(&mut self, key: &str) -> Result<Option<Found>> {
        let manifest = match &mut self.manifest {
            Some(manifest) => manifest,
            unread => unread.insert(self.root.manifest()?),
        };
        Ok(manifest.get(key).map(|entry| entry.found(Arc::default())))
    }

    /// A linked module's own calls start from where it really is.
    fn behind_links(&self, directory: &str) -> PathBuf {
        let real = || {
            let root = file::real_path(self.root.path).ok()?;
            let written = cleaned(&root.join(directory));
            file::real_path(&written)
                .ok()
                .filter(|real| *real != written)
        };
        real().unwrap_or_else(|| directory.into())
    }
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"]
        .iter()
        .any(|start| source.starts_with(start))
}

/// Whether `init` can have recorded this source as that one. It adds hosts and schemes and moves
/// parts about, and drops no word but in the host of an S3 bucket.
fn may_be(written: &str, installed: &str) -> bool {
    let (written, installed) = (written.to_lowercase(), installed.to_lowercase());
    let mut words = written.split(|next: char| !next.is_ascii_alphanumeric() && next != '.');
    !is_local(&installed)
        && (written.contains(".amazonaws.com") || words.all(|word| installed.contains(word)))
}
