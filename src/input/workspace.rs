//! Where the current workspace keeps its local state.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::{file, text};

/// What `init` wrote down about the backend.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    backend: Option<Backend>,
    state_store: Option<Backend>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Backend {
    #[serde(rename = "type")]
    kind: String,
    config: serde_json::Value,
}

/// The file may not exist yet.
pub fn state_path(directory: &Path, max_size: u64) -> Result<PathBuf> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let data = directory.join(variable("TF_DATA_DIR").unwrap_or(".terraform".into()));
    let read = |path: &Path| {
        path.exists()
            .then(|| file::read(path, max_size).map(|bytes| text::decode(&bytes).into_owned()))
            .transpose()
    };

    let path = data.join("terraform.tfstate");
    let settings = read(&path)?
        .map(|text| serde_json::from_str::<Settings>(&text))
        .transpose();
    let settings = settings
        .map_err(|error| Error::from(error).in_file(path.display()))?
        .unwrap_or_default();
    let backend = settings
        .backend
        .or(settings.state_store)
        .unwrap_or_default();
    if !matches!(&*backend.kind, "" | "local") {
        let kind = backend.kind.escape_debug();
        return Err(Error::unsupported(format!(
            "the state is in the {kind} backend, which tfjson doesn't contact; run `terraform state pull | tfjson show -`"
        )));
    }
    let setting = |name: &str, default| {
        backend.config[name]
            .as_str()
            .filter(|path| !path.is_empty())
            .unwrap_or(default)
    };

    let workspace = variable("TF_WORKSPACE")
        .or(read(&data.join("environment"))?)
        .unwrap_or_default();
    Ok(directory.join(match workspace.trim() {
        "" | "default" => PathBuf::from(setting("path", "terraform.tfstate")),
        name => [
            setting("workspace_dir", "terraform.tfstate.d"),
            name,
            "terraform.tfstate",
        ]
        .iter()
        .collect(),
    }))
}
