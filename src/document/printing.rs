//! What `show` prints.

use std::io::Write;

use super::content::{Content, Wanted};
use super::redaction::Shown;
use super::state_file::StoredState;
use super::{Document, JsonOptions, TextOptions};
use crate::engine::{extended, stable};
use crate::engine::{json, text};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::read::extension;
use crate::warnings::Effect;

impl Document {
    /// Writes what `show -json` prints. Nothing is written unless all of the input could be read.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, if [`Options::exact`](crate::Options::exact) can't be met, or if `out` fails.
    pub fn write_json(&self, out: impl Write, json: &JsonOptions) -> Result<()> {
        let output = json::Output {
            out,
            dialect: self.setting.dialect,
            is_pretty: json.pretty,
        };
        self.named(self.json_model(json).and_then(|model| output.write(model)))
    }

    pub(super) fn json_model(&self, json: &JsonOptions) -> Result<Model<'_>> {
        let (warning, is_json) = (
            &self.setting.warnings.schemas,
            matches!(self.content, Content::Json(_)),
        );
        match self.content {
            Content::Plan(_) | Content::State(_) => warning.has_effect(Effect::Masks),
            Content::Config(_) => warning.has_effect(Effect::Expressions),
            Content::Json(_) => {}
        }
        let mut model = self.read(Wanted {
            schemas: json.redact || json.infer || !is_json,
            context: true,
            planned_values: true,
            extension: json.redact || json.extended,
        })?;
        if json.extended && model.extension_mut().is_none() {
            self.setting.warnings.add(if self.is_plan() {
                "source facts (locations, locals, dynamic blocks and lifecycle), the mode, targets and provider versions need the saved plan; --extended leaves them out for JSON"
            } else {
                "provider aliases need the state file, and source facts need the saved plan; --extended leaves them out for JSON"
            });
            *model.extension_mut() = Some(extension::of_json(&model)?);
        }
        if json.infer {
            self.infer(&mut model, crate::analysis::infer::Spelling::Exact)?;
        }
        if json.redact {
            self.redact(&mut model, Shown::All)?;
        }
        if json.extended {
            extended::add_documents(&mut model)?;
        } else if !is_json {
            *model.extension_mut() = None;
        }
        if json.stable {
            stable::stabilize(&mut model);
        }
        Ok(model)
    }

    /// Writes what `show` prints. Nothing is written unless all of the input could be read.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::write_json`] does, and for a configuration, which has only a JSON form.
    pub fn write_text(&self, mut out: impl Write, text: &TextOptions) -> Result<()> {
        let chunks = self.named(self.text_chunks(text))?;
        chunks
            .iter()
            .try_for_each(|chunk| out.write_all(chunk))
            .map_err(Error::in_output)
    }

    fn text_chunks(&self, options: &TextOptions) -> Result<Vec<Vec<u8>>> {
        let only_json = || Error::unsupported("a configuration can be shown only as JSON");
        match self.content {
            Content::State(StoredState(None)) => return Ok(vec![b"No state.\n".to_vec()]),
            Content::Config(_) => return Err(only_json()),
            _ => {}
        }
        let model = if options.redact {
            self.redacted(Shown::Report)?
        } else {
            self.read_for_people(Wanted::VALUES)?
        };
        match model {
            Model::Plan(plan) => text::plan(
                self.with_settled_mode(*plan),
                &self.setting.drawing(options),
            ),
            Model::State(state) => text::state(*state, &self.setting.drawing(options)),
            Model::Configuration(_) => Err(only_json()),
        }
    }

    /// The schemas that this file needs, as `--schemas` takes them.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, or if one of them can't be found.
    pub fn export_schemas(&self) -> Result<String> {
        let read = self.content.read(&self.setting, Wanted::CONTEXT);
        self.named(
            read.and_then(|(model, needs)| self.setting.export(&needs, &model.origin().schemas)),
        )
    }
}
