//! An opened file, and the ways to print it. This is where the stages are put together.

mod options;
mod saved_plan;
mod setting;

use std::io::Write;
use std::path::Path;

pub use options::{Options, TextOptions};
use saved_plan::SavedPlan;
use setting::Setting;

use crate::error::{Error, Result};
use crate::file;
use crate::input::{self, Input};
use crate::warnings::Warnings;

/// A saved plan.
pub struct Document {
    name: String,
    plan: SavedPlan,
    setting: Setting,
}

impl Document {
    /// Opens a file.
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
        let named = |error: Error| error.in_file(name);
        let warnings = Warnings::default();
        let Input::Plan(archive) = input::identify(bytes, options.max_size).map_err(named)?;
        let plan = SavedPlan::read(archive, &warnings).map_err(named)?;
        let dialect = options.dialect.unwrap_or(plan.plan.writer);
        Ok(Self {
            name: name.into(),
            plan,
            setting: Setting {
                dialect,
                options: options.clone(),
                warnings,
            },
        })
    }

    /// Writes what `show -json` prints. Nothing is written unless all of the input could be read.
    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        self.plan
            .write_json(&mut out, &self.setting)
            .map_err(|error| self.named(error))?;
        out.write_all(b"\n").map_err(Error::in_output)
    }

    /// Writes what `show` prints. Nothing is written unless all of the input could be read.
    pub fn write_text(&self, mut out: impl Write, text: &TextOptions) -> Result<()> {
        let chunks = self
            .plan
            .text(&self.setting, text)
            .map_err(|error| self.named(error))?;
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
        self.plan
            .export_schemas(&self.setting)
            .map_err(|error| self.named(error))
    }

    fn named(&self, error: Error) -> Error {
        error.in_file(&self.name)
    }
}
