//! What the CLI configuration says about plugins. Both products' files are read, since a plan of
//! either may be shown.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::hcl1;
use crate::error::{Error, Result};
use crate::text;

#[derive(Default)]
pub struct Settings {
    /// The file that says this. The implied mirrors have none.
    pub file: Option<PathBuf>,
    /// `dev_overrides`: source addresses as written, and their directories.
    pub overrides: Vec<(String, PathBuf)>,
    /// The plugin cache and the filesystem mirrors.
    pub stores: Vec<PathBuf>,
}

/// An environment variable that is set and not empty.
pub fn variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name)?;
    (!value.is_empty()).then(|| value.into())
}

/// Where the process was before `-chdir`. The engines read their configuration from there.
static FIRST_DIRECTORY: OnceLock<PathBuf> = OnceLock::new();

/// To be called before the process changes its directory.
pub fn remember_first_directory() {
    if let Ok(directory) = std::env::current_dir() {
        FIRST_DIRECTORY.get_or_init(|| directory);
    }
}

pub fn first_directory() -> Result<PathBuf> {
    Ok(FIRST_DIRECTORY
        .get()
        .cloned()
        .map_or_else(std::env::current_dir, Ok)?)
}

impl Settings {
    /// Those of each file, and then the implied ones.
    pub fn read() -> Result<Vec<Self>> {
        let (first, mut all) = (first_directory()?, Vec::new());
        for path in files() {
            let file = first.join(&path);
            let mut settings = Self::default();
            let added = match std::fs::read(&file) {
                Ok(bytes) => settings.add(&text::decode(&bytes)),
                // A container's user often has a home that it cannot enter.
                Err(error) if is_absent(error.kind()) => continue,
                Err(error) => Err(Error::from(error)),
            };
            added.map_err(|error| error.within(path.display()))?;
            all.push(Self {
                file: Some(file),
                ..settings
            });
        }
        all.push(Self {
            stores: implied_mirrors(),
            ..Self::default()
        });
        Ok(all)
    }

    fn add(&mut self, text: &str) -> Result<()> {
        hcl1::visit(text, &mut |keys, value| match *keys
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>()
        {
            ["plugin_cache_dir"] => self.stores.push(expand(value).into()),
            ["provider_installation", "filesystem_mirror", "path"] => {
                self.stores.push(value.into());
            }
            ["provider_installation", "dev_overrides", source] => {
                self.overrides.push((source.into(), value.into()));
            }
            _ => {}
        })
    }
}

fn is_absent(kind: ErrorKind) -> bool {
    use ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    matches!(kind, NotFound | NotADirectory | PermissionDenied)
}

/// `~/.NAME`, or `%APPDATA%\NAME` on Windows.
fn in_home(name: &str) -> Option<PathBuf> {
    if cfg!(windows) {
        Some(variable("APPDATA")?.join(name))
    } else {
        Some(variable("HOME")?.join(format!(".{name}")))
    }
}

fn files() -> Vec<PathBuf> {
    if let Some(file) = variable("TF_CLI_CONFIG_FILE").or_else(|| variable("TERRAFORM_CONFIG")) {
        return vec![file];
    }
    let names = if cfg!(windows) {
        ["terraform.rc", "tofu.rc"]
    } else {
        ["terraformrc", "tofurc"]
    };
    let tofu = variable("XDG_CONFIG_HOME").map(|base| base.join("opentofu"));
    let mut files: Vec<_> = names.into_iter().filter_map(in_home).collect();
    files.extend(tofu.iter().map(|folder| folder.join("tofurc")));
    for folder in in_home("terraform.d").into_iter().chain(tofu) {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut parts: Vec<_> = entries.map(|entry| entry.path()).collect();
        parts.retain(|path| {
            let name = path.to_string_lossy();
            name.ends_with(".tfrc") || name.ends_with(".tfrc.json")
        });
        parts.sort();
        files.extend(parts);
    }
    files
}

fn implied_mirrors() -> Vec<PathBuf> {
    let mut bases = vec![PathBuf::from("terraform.d")];
    bases.extend(FIRST_DIRECTORY.get().map(|first| first.join("terraform.d")));
    bases.extend(in_home("terraform.d"));
    let home = |below: &str| variable("HOME").map(|home| home.join(below));
    if cfg!(windows) {
        bases.extend(in_home("HashiCorp/Terraform"));
    } else if cfg!(target_os = "macos") {
        bases.extend(home("Library/Application Support/io.terraform"));
        bases.push("/Library/Application Support/io.terraform".into());
    } else {
        let own = variable("XDG_DATA_HOME").or_else(|| home(".local/share"));
        let shared = variable("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
        for data in own.into_iter().chain(std::env::split_paths(&shared)) {
            bases.extend([data.join("terraform"), data.join("opentofu")]);
        }
    }
    bases.iter().map(|base| base.join("plugins")).collect()
}

/// Fills in `$NAME` and `${NAME}`, as the engines do for the cache's path alone.
fn expand(text: &str) -> String {
    let mut pieces = text.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let braced = piece.strip_prefix('{').and_then(|it| it.split_once('}'));
        let (name, rest) = braced.unwrap_or_else(|| {
            let end = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            piece.split_at(end.unwrap_or(piece.len()))
        });
        expanded += &std::env::var(name).unwrap_or_default();
        expanded += rest;
    }
    expanded
}
