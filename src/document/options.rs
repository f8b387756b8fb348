//! The choices that a caller makes when opening and printing a file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::dialect::Dialect;
use crate::host::terragrunt::Modules;
use crate::host::{Progress, ProgressListener, SchemaSource, SchemaText, SharedSchemas};
use crate::limits;
use crate::read::config::VariableSource;

/// How to read a file. Start from `Options::default()` and set fields.
///
/// ```
/// use tfjson::{Document, Options, SchemaSource};
///
/// # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
/// let mut options = Options::default();
/// options.schema_files.push("schemas.json".into());
/// options.schema_sources = vec![SchemaSource::Bundle];
/// options.max_size = 100 << 20;
/// assert!(Document::open("plan.bin", &options)?.has_changes()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// Start a provider even if the repository tracks its package, a link to it, or the CLI
    /// configuration that names it. A pull request can then run a program of its own.
    pub allow_tracked_plugins: bool,
    /// Fail unless every schema is that of the provider version in use.
    pub exact: bool,
    /// Print values that no schema describes, masked by the file's own marks alone.
    pub trust_marks: bool,
    /// For redaction: more names whose values are secrets, as globs that ignore case.
    pub secret_names: Vec<String>,
    /// For redaction: names that only look like a secret's. Marks and schemas still count.
    pub plain_names: Vec<String>,
    /// Globs over `address.path`, such as `*.tags.Release`, for what reviews and comparisons leave
    /// out and count. They never hide a finding, a destroy or a replacement.
    pub ignore: Vec<String>,
    /// The working directory, with its lock file and installed providers.
    /// [`Document::search`](crate::Document::search) prefers the root module that a plan lies in.
    pub directory: PathBuf,
    /// The caller's `directory`, where a search has put a plan's own root in its place.
    pub(crate) outer_directory: Option<PathBuf>,
    pub(crate) shared: Option<Arc<Shared>>,
    /// Values for the root module's variables, which module sources and encryption may use. A
    /// later one wins, and all win over `TF_VAR_` variables and the directory's own `.tfvars`.
    pub variables: Vec<VariableSource>,
    /// The most bytes that a file may have, and that its contents may inflate to. Above the
    /// default of 1 GiB, it also raises the memory that a small saved plan may take.
    pub max_size: u64,
    /// Is told what a slow step is doing, and `""` when that is over. For a closure, use
    /// [`Options::on_progress`].
    pub progress: fn(&str),
    pub(crate) progress_listener: Option<ProgressListener>,
    pub(crate) schema_texts: Vec<SchemaText>,
    /// A hint that a plan's prior state will be read, so that it can be inflated meanwhile.
    pub wants_state: bool,
}

/// What the plans of one search look up only once.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    pub schemas: SharedSchemas,
    pub modules: Modules,
}

impl Default for Options {
    fn default() -> Self {
        use SchemaSource::{Bundle, Cache, Plan, Plugin};
        Self {
            dialect: None,
            schema_files: Vec::new(),
            schema_sources: vec![Plan, Cache, Bundle, Plugin],
            allow_tracked_plugins: false,
            exact: false,
            trust_marks: false,
            secret_names: Vec::new(),
            plain_names: Vec::new(),
            ignore: Vec::new(),
            directory: ".".into(),
            outer_directory: None,
            shared: None,
            variables: Vec::new(),
            max_size: limits::DEFAULT_SIZE,
            progress: |_| {},
            progress_listener: None,
            schema_texts: Vec::new(),
            wants_state: false,
        }
    }
}

impl Options {
    /// Adds the output of `providers schema -json` from memory. `name` stands for it in messages.
    ///
    /// An earlier one wins, and [`Options::schema_files`] win over all. The text is parsed when a
    /// document needs schemas, so that is when a fault in it is reported.
    ///
    /// ```
    /// use tfjson::{Document, JsonOptions, Options};
    ///
    /// # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
    /// let mut options = Options::default();
    /// options.add_schemas("our providers", std::fs::read("schemas.json")?);
    /// options.schema_sources.clear();
    /// options.exact = true;
    ///
    /// let mut json = Vec::new();
    /// Document::open("plan.bin", &options)?.write_json(&mut json, &JsonOptions::default())?;
    /// assert_eq!(json, std::fs::read("plan.json")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_schemas(&mut self, name: impl Into<String>, json: impl Into<Vec<u8>>) -> &mut Self {
        self.schema_texts.push(SchemaText {
            name: name.into(),
            bytes: Arc::new(json.into()),
        });
        self
    }

    /// Calls `listener` with what a slow step is doing, such as waiting for a provider, and with
    /// `""` when that is over. The calls may come from another thread.
    ///
    /// It replaces an earlier listener. [`Options::progress`](field@Options::progress) is still called too.
    ///
    /// ```
    /// let job = String::from("deploy-prod");
    /// let mut options = tfjson::Options::default();
    /// options.on_progress(move |step| eprintln!("{job}: {step}"));
    /// ```
    pub fn on_progress(&mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> &mut Self {
        self.progress_listener = Some(ProgressListener::new(listener));
        self
    }

    pub(crate) fn progress(&self) -> Progress<'_> {
        Progress(self.progress, self.progress_listener.as_ref())
    }
}

/// The variants of `show -json`, which combine. `JsonOptions::default()` is the engine's own bytes.
///
/// ```
/// use tfjson::{Document, JsonOptions, Options};
///
/// # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
/// let mut golden = JsonOptions::default();
/// golden.stable = true;
/// golden.pretty = true;
///
/// let mut json = Vec::new();
/// Document::open("plan.json", &Options::default())?.write_json(&mut json, &golden)?;
/// assert!(!String::from_utf8(json)?.contains("\"timestamp\""));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct JsonOptions {
    /// Replace every secret, and every copy of one.
    pub redact: bool,
    /// Leave out what differs between runs: the time, the engine's version and shuffled orders.
    pub stable: bool,
    /// Add what the plan knows and the engine doesn't print, under the key `tfjson`.
    pub extended: bool,
    /// Put the values that the source gives in the place of unknown ones. `after_unknown` stays.
    pub infer: bool,
    /// Indent.
    pub pretty: bool,
}

/// How to draw the human diff. Start from `TextOptions::default()` and set fields.
///
/// ```
/// use tfjson::{Document, Options, TextOptions};
///
/// # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
/// # let mut options = Options::default();
/// # options.schema_files.push("schemas.json".into());
/// let mut colored = TextOptions::default();
/// colored.color = true;
///
/// let mut text = Vec::new();
/// Document::open("plan.bin", &options)?.write_text(&mut text, &colored)?;
/// assert_eq!(text, std::fs::read("plan.ansi")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
