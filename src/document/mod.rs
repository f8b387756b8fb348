//! An opened file, and the ways to print it. This is where the stages are put together.

mod comparison;
mod configuration;
mod extension;
mod json_file;
mod options;
#[cfg(feature = "plugin")]
pub(crate) mod provider_listing;
mod redaction;
#[cfg(feature = "cli")]
mod review;
mod saved_plan;
#[cfg(feature = "cli")]
mod search;
mod setting;
mod state_file;
mod variants;

use std::io::Write;
use std::path::Path;

use json_file::JsonFile;
pub use options::{JsonOptions, Options, TextOptions};
use saved_plan::SavedPlan;
use setting::Setting;
use state_file::StateFile;

use crate::dialect::{Dialect, Evidence};
use crate::engine::json::Extent;
use crate::error::{Error, Result};
use crate::host::file;
use crate::read::input::{self, Input, Json};
use crate::schema;
use crate::warnings::{Effect, Warnings};

/// A saved plan, a state, what `show -json` printed for either, or a configuration.
pub struct Document {
    name: String,
    content: Content,
    setting: Setting,
}

enum Content {
    Plan(Box<SavedPlan>),
    State(StateFile),
    Json(JsonFile),
    Config(configuration::Loaded),
}

impl Document {
    /// Opens a file of any kind.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(
            &path.display().to_string(),
            file::read(path, options.max_size)?,
            options,
        )
    }

    /// Opens a file's contents. `name` stands for the file in messages.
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
    pub fn open_configuration(directory: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::from_directory(directory.as_ref(), false, options)
    }

    /// Opens one module's declarations, as `show -json -module` prints them. It needs no schema.
    pub fn open_module(directory: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::from_directory(directory.as_ref(), true, options)
    }

    fn from_directory(directory: &Path, is_alone: bool, options: &Options) -> Result<Self> {
        let (loaded, dialect) = configuration::Loaded::read(directory, is_alone, options)?;
        Ok(Self {
            name: directory.display().to_string(),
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
    pub(crate) fn open_workspace(options: &Options) -> Result<Self> {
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
            content: Content::State(StateFile(None)),
            setting,
        })
    }

    fn from_input(name: &str, input: Input, options: &Options) -> Result<Self> {
        let warnings = Warnings::default();
        let is_plan = matches!(input, Input::PlanJson(_));
        let is_dated = match &input {
            Input::Plan(_) => false,
            Input::State(json) | Input::PlanJson(json) | Input::StateJson(json) => {
                json.evidence.version.is_some()
            }
        };
        let (writer, content) = match input {
            Input::Plan(archive) => {
                let saved = SavedPlan::read(archive, options.wants_state, &warnings)?;
                (saved.plan.writer, Content::Plan(Box::new(saved)))
            }
            Input::State(Json { text, evidence }) => {
                let writer = writer(evidence, options);
                (
                    writer,
                    Content::State(StateFile::new(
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
                    is_dated,
                }),
            ),
        };
        if let Some(warning) = writer.newer_than_known().filter(|_| is_dated) {
            warnings.add(warning);
        }
        let mut setting = Setting {
            warnings,
            ..Setting::new(options.dialect.unwrap_or(writer), options.clone())
        };
        match &content {
            Content::Plan(saved) => setting.clearance = saved.clearance().into(),
            Content::Json(json) => setting.has_whole_masks = json.has_whole_masks(setting.dialect),
            Content::State(_) | Content::Config(_) => {}
        }
        Ok(Self {
            name: name.into(),
            content,
            setting,
        })
    }

    /// Whether this is a plan, saved or as JSON.
    pub fn is_plan(&self) -> bool {
        matches!(
            self.content,
            Content::Plan(_) | Content::Json(JsonFile { is_plan: true, .. })
        )
    }

    /// Writes what `show -json` prints. Nothing is written unless all of the input could be read.
    pub fn write_json(&self, mut out: impl Write, json: &JsonOptions) -> Result<()> {
        let warning = &self.setting.warnings.schemas;
        match self.content {
            Content::Plan(_) | Content::State(_) => warning.has_effect(Effect::Masks),
            Content::Config(_) => warning.has_effect(Effect::Expressions),
            Content::Json(_) => {}
        }
        self.named(match &self.content {
            _ if *json != JsonOptions::default() => self.write_variant(&mut out, json),
            Content::Plan(plan) => plan
                .write_json(&mut out, &self.setting, Extent::Whole)
                .map(drop),
            Content::State(state) => state.write_json(&mut out, &self.setting).map(drop),
            Content::Json(json) => json.write_json(&mut out, &self.setting),
            Content::Config(config) => config.write_json(&mut out, &self.setting).map(drop),
        })?;
        out.write_all(b"\n").map_err(Error::in_output)
    }

    /// Writes what `show` prints. Nothing is written unless all of the input could be read.
    pub fn write_text(&self, mut out: impl Write, text: &TextOptions) -> Result<()> {
        let chunks = self.named(match &self.content {
            Content::Plan(_) | Content::State(StateFile(Some(_))) | Content::Json(_)
                if text.redact =>
            {
                self.redacted_text(text)
            }
            Content::Plan(plan) => plan.text(&self.setting, text),
            Content::State(state) => state.text(&self.setting, text),
            Content::Json(json) => json.text(&self.setting, text),
            Content::Config(_) => Err(Error::unsupported(
                "a configuration can be shown only as JSON",
            )),
        })?;
        chunks
            .iter()
            .try_for_each(|chunk| out.write_all(chunk))
            .map_err(Error::in_output)
    }

    /// What the user should know about the results so far.
    pub fn warnings(&self) -> Vec<String> {
        self.setting.warnings.to_vec()
    }

    /// The schemas that this file needs, as `--schemas` takes them.
    pub(crate) fn export_schemas(&self) -> Result<String> {
        self.named(match &self.content {
            Content::Plan(plan) => plan.export_schemas(&self.setting),
            Content::State(state) => state.export_schemas(&self.setting),
            Content::Json(json) => json.export_schemas(&self.setting),
            Content::Config(config) => config.export_schemas(&self.setting),
        })
    }

    fn named<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_file(&self.name))
    }
}

fn writer(evidence: Evidence, options: &Options) -> Dialect {
    evidence.writer(|| schema::lock::writer(&options.directory, options.max_size).ok()?)
}
