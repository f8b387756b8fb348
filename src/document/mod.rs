//! An opened file, and the ways to print it. This is where the stages are put together.

mod batches;
mod changes;
mod comparison;
mod configuration;
mod content;
mod directory_comparison;
mod inference;
mod json_file;
mod models;
mod moves;
mod options;
#[cfg(feature = "rego")]
mod policies;
mod printing;
#[cfg(feature = "plugin")]
mod provider_listing;
mod questions;
mod redaction;
mod review;
mod saved_plan;
mod search;
mod setting;
mod snapshot;
mod state_file;

use std::path::Path;

pub use changes::{Edit, PlanStatus, ReviewedChange};
use content::Content;
use json_file::JsonFile;
pub use options::{JsonOptions, Options, TextOptions};
use saved_plan::SavedPlan;
use setting::Setting;
use state_file::StoredState;

use crate::dialect::{Dialect, Evidence};
use crate::error::Result;
use crate::host::{SchemaSource, file, lock};
use crate::read::input::{self, Input, Json, TestRun};
use crate::warnings::Warnings;

/// A saved plan, a state, what `show -json` printed for either, or a configuration.
///
/// ```
/// use tfjson::{Document, Options};
///
/// let document = Document::open("golden/terraform-1.15.5/every-action/plan.bin", &Options::default())?;
/// assert!(document.is_plan() && document.has_changes()?);
/// assert_eq!(document.dialect().to_string(), "terraform-1.15.5");
/// # Ok::<(), tfjson::Error>(())
/// ```
pub struct Document {
    name: String,
    content: Content,
    setting: Setting,
    /// For a plan or a state from `test -json -verbose`: its test file and run, such as `tests/a.tftest.hcl/first`.
    pub(crate) test_run: Option<String>,
}

impl Document {
    /// Opens a file of any kind.
    ///
    /// # Errors
    ///
    /// Fails if the file can't be read, is past a limit, or is not a plan or a state.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(
            &path.display().to_string(),
            file::read(path, options.max_size)?,
            options,
        )
    }

    /// Opens a file's contents. `name` stands for the file in messages.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::open`] does.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self> {
        let input = input::identify(
            bytes,
            &configuration::directory(&options.directory, options),
        );
        input
            .and_then(|input| Self::from_input(name, input, options))
            .map_err(|error| error.in_file(name))
    }

    /// Opens the configuration in a directory, with every module that it calls. That directory
    /// takes the place of [`Options::directory`]. A configuration has only a JSON form.
    ///
    /// # Errors
    ///
    /// Fails if a file is not valid, or if a module is not installed.
    pub fn open_configuration(directory: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::from_directory(directory.as_ref(), false, options)
    }

    /// Opens one module's declarations, as `show -json -module` prints them. It needs no schema.
    ///
    /// # Errors
    ///
    /// Fails if a file is not valid.
    pub fn open_module(directory: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::from_directory(directory.as_ref(), true, options)
    }

    fn from_directory(directory: &Path, is_one_module: bool, options: &Options) -> Result<Self> {
        let (loaded, dialect) = configuration::Loaded::open(directory, is_one_module, options)?;
        Ok(Self {
            name: directory.display().to_string(),
            test_run: None,
            content: Content::Config(loaded),
            setting: Setting::new(
                dialect,
                Options {
                    directory: directory.into(),
                    ..options.clone()
                },
            ),
        })
    }

    /// Opens the current workspace's local state, which may not exist yet.
    ///
    /// # Errors
    ///
    /// Fails if the state is kept in a remote backend, or as [`Self::open`] does.
    pub fn open_workspace(options: &Options) -> Result<Self> {
        let directory = configuration::directory(&options.directory, options);
        let warnings = Warnings::default();
        let path = input::workspace::state_path(&directory, &warnings)?;
        if file::has_contents(&path) {
            let document = Self::open(path, options)?;
            for warning in warnings.to_vec() {
                document.setting.warnings.add(warning);
            }
            return Ok(document);
        }
        let dialect = options
            .dialect
            .unwrap_or(writer(Evidence::default(), options));
        let setting = Setting {
            warnings,
            ..Setting::new(dialect, options.clone())
        };
        Ok(Self {
            name: path.display().to_string(),
            test_run: None,
            content: Content::State(StoredState(None)),
            setting,
        })
    }

    fn from_input(name: &str, input: Input, options: &Options) -> Result<Self> {
        let warnings = Warnings::default();
        let is_plan = matches!(input, Input::PlanJson(_));
        let has_engine_version = match &input {
            Input::Plan(_) | Input::TestRun(_) => false,
            Input::State(json) | Input::PlanJson(json) | Input::StateJson(json) => {
                json.evidence.version.is_some()
            }
        };
        let (writer, content) = match input {
            Input::TestRun(run) => return Self::from_test_run(name, *run, options),
            Input::Plan(archive) => {
                let saved = SavedPlan::open(archive, options.wants_state, &warnings)?;
                (saved.file.writer, Content::Plan(Box::new(saved)))
            }
            Input::State(Json { text, evidence }) => {
                let writer = writer(evidence, options);
                (
                    writer,
                    Content::State(StoredState::new(
                        text,
                        writer,
                        options.dialect.unwrap_or(writer),
                    )),
                )
            }
            Input::PlanJson(Json { text, evidence })
            | Input::StateJson(Json { text, evidence }) => (
                writer(evidence, options),
                Content::Json(JsonFile {
                    text,
                    is_plan,
                    has_engine_version,
                }),
            ),
        };
        if let Some(warning) = writer.newer_than_known().filter(|_| has_engine_version) {
            warnings.add(warning);
        }
        let mut setting = Setting {
            warnings,
            ..Setting::new(options.dialect.unwrap_or(writer), options.clone())
        };
        match &content {
            Content::Plan(saved) => setting.known_plain = saved.known_plain().into(),
            Content::Json(json) => setting.has_whole_masks = json.has_whole_masks(setting.dialect),
            Content::State(_) | Content::Config(_) => {}
        }
        Ok(Self {
            name: name.into(),
            test_run: None,
            content,
            setting,
        })
    }

    fn from_test_run(stream: &str, run: TestRun, options: &Options) -> Result<Self> {
        let (name, mut options) = (format!("{stream} ({})", run.name), options.clone());
        if let Some(schemas) = run.schemas
            && options.schema_sources.contains(&SchemaSource::Plan)
        {
            options.add_schemas("the stream's schemas", schemas);
        }
        let input = if run.is_plan {
            Input::PlanJson(run.json)
        } else {
            Input::StateJson(run.json)
        };
        let document = Self::from_input(&name, input, &options)?;
        for warning in run.warnings {
            document.setting.warnings.add(warning);
        }
        Ok(Self {
            test_run: Some(run.name),
            ..document
        })
    }

    /// Whether this is a plan, saved or as JSON.
    pub fn is_plan(&self) -> bool {
        matches!(
            self.content,
            Content::Plan(_) | Content::Json(JsonFile { is_plan: true, .. })
        )
    }

    /// The release whose rules it is read by: [`Options::dialect`], or the one that wrote the file.
    pub fn dialect(&self) -> Dialect {
        self.setting.dialect
    }

    /// What the user should know about the results so far.
    pub fn warnings(&self) -> Vec<String> {
        self.setting.warnings.to_vec()
    }

    fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_file(&self.name))
    }
}

impl std::fmt::Debug for Document {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Document")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}

fn writer(evidence: Evidence, options: &Options) -> Dialect {
    evidence.writer(|| lock::writer(&options.directory, options.max_size).ok()?)
}
