//! The choices that a caller makes when opening and printing a file.

use std::path::PathBuf;

use crate::dialect::Dialect;
use crate::host::SchemaSource;
use crate::limits;
use crate::read::config::VariableSource;

/// How to read a file. Start from `Options::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Whose rules to follow. By default, those of the release that wrote the file.
    pub dialect: Option<Dialect>,
    /// Files that hold the output of `providers schema -json`. An earlier one wins.
    pub schema_files: Vec<PathBuf>,
    /// Where else schemas may come from. By default, everywhere: leave out
    /// [`SchemaSource::Plugin`] and no program is ever started.
    pub schema_sources: Vec<SchemaSource>,
    /// Fail unless every schema is that of the provider version in use.
    pub exact: bool,
    /// Print values that no schema describes, masked by the file's own marks alone.
    pub trust_marks: bool,
    /// For redaction: more names whose values are secrets, as globs that ignore case.
    pub secret_names: Vec<String>,
    /// For redaction: names that only look like a secret's. Marks and schemas still count.
    pub plain_names: Vec<String>,
    /// The working directory, with its lock file and installed providers.
    pub directory: PathBuf,
    /// Values for the root module's variables, which module sources and encryption may use. A
    /// later one wins, and all win over `TF_VAR_` variables and the directory's own `.tfvars`.
    pub variables: Vec<VariableSource>,
    /// The most bytes that a file may have, and that its contents may inflate to.
    pub max_size: u64,
    /// Is told what a slow step is doing, and `""` when that is over.
    pub progress: fn(&str),
    /// A hint that a plan's prior state will be read, so that it can be inflated meanwhile.
    pub(crate) wants_state: bool,
}

impl Default for Options {
    fn default() -> Self {
        use SchemaSource::{Bundle, Cache, Plan, Plugin};
        Self {
            dialect: None,
            schema_files: Vec::new(),
            schema_sources: vec![Plan, Cache, Bundle, Plugin],
            exact: false,
            trust_marks: false,
            secret_names: Vec::new(),
            plain_names: Vec::new(),
            directory: ".".into(),
            variables: Vec::new(),
            max_size: limits::DEFAULT_SIZE,
            progress: |_| {},
            wants_state: false,
        }
    }
}

/// The variants of `show -json`, which combine. `JsonOptions::default()` is the engine's own bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JsonOptions {
    /// Replace every secret, and every copy of one.
    pub redact: bool,
    /// Leave out what differs between runs: the time, the engine's version and shuffled orders.
    pub stable: bool,
    /// Add what the plan knows and the engine doesn't print, under the key `tfjson`.
    pub extended: bool,
    /// Indent.
    pub pretty: bool,
}

/// How to draw the human diff. Start from `TextOptions::default()` and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextOptions {
    /// Use the engines' colours.
    pub color: bool,
    /// The columns that prose wraps to.
    pub width: usize,
    /// Print sensitive values in clear.
    pub show_sensitive: bool,
    /// Hide copies of secrets too, and secrets that only their name reveals. It overrules `show_sensitive`.
    pub redact: bool,
}

impl Default for TextOptions {
    fn default() -> Self {
        // What the engines take where there is no terminal.
        Self {
            color: false,
            width: 78,
            show_sensitive: false,
            redact: false,
        }
    }
}
