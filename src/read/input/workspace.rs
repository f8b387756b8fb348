//! Where the current workspace keeps its local state.

use std::path::PathBuf;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::host::file;
use crate::read::config::{Backend, Directory};
use crate::text;
use crate::warnings::Warnings;

const STATE: &str = "terraform.tfstate";

/// What `init` wrote down about the backend.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    backend: Option<Recorded>,
    state_store: Option<Recorded>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Recorded {
    #[serde(rename = "type")]
    kind: String,
    config: serde_json::Value,
}

/// The file may not exist yet.
pub fn state_path(directory: &Directory, warnings: &Warnings) -> Result<PathBuf> {
    // The record comes first: it has `-backend-config`, and until the next `init` it is where the
    // state still is.
    if let Some(Recorded { kind, config }) = recorded(directory)? {
        if kind != "local" {
            return Err(elsewhere(&kind, ""));
        }
        return local(directory, |name| {
            Ok(config[name].as_str().unwrap_or("").into())
        });
    }
    match Backend::find(directory) {
        Ok(Some(backend)) if backend.kind() == "local" => {
            local(directory, |name| backend.setting(name))
        }
        Ok(Some(backend)) => {
            Err(elsewhere(backend.kind(), "`terraform init`, then ").in_file(backend.place()))
        }
        Ok(None) => local(directory, |_| Ok(String::new())),
        Err(error) => {
            let path = local(directory, |_| Ok(String::new()))?;
            if !file::exists(&path) {
                return Err(error.within("where the state is can't be told"));
            }
            warnings.add(format!(
                "this is the local state, and the configuration may name another: {error}"
            ));
            Ok(path)
        }
    }
}

fn recorded(directory: &Directory) -> Result<Option<Recorded>> {
    let path = directory.data().join(STATE);
    if !file::exists(&path) {
        return Ok(None);
    }
    let bytes = file::read(&path, directory.max_size)?;
    let settings: Settings = serde_json::from_str(&text::decode(&bytes))
        .map_err(|error| Error::from(error).in_file(path.display()))?;
    let backend = settings.backend.or(settings.state_store);
    Ok(backend.filter(|backend| !backend.kind.is_empty()))
}

/// `setting` gives an argument of the local backend, empty if it is not set.
fn local(directory: &Directory, setting: impl Fn(&str) -> Result<String>) -> Result<PathBuf> {
    let path = |name, default: &str| {
        let path = Some(setting(name)?).filter(|path| !path.is_empty());
        Ok(directory.path.join(path.as_deref().unwrap_or(default)))
    };
    match &*directory.workspace()? {
        "default" => path("path", STATE),
        name => Ok(path("workspace_dir", "terraform.tfstate.d")?
            .join(name)
            .join(STATE)),
    }
}

fn elsewhere(kind: &str, first: &str) -> Error {
    let place = match kind {
        "cloud" => "HCP Terraform, or the service that the `cloud` block names".into(),
        _ => format!("the {} backend", kind.escape_debug()),
    };
    Error::unsupported(format!(
        "the state is in {place}, which tfjson doesn't contact; run {first}`terraform state pull | tfjson show -`"
    ))
}
