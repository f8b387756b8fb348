//! What `--extended` adds, for each kind of file.

use super::{Content, Document};
use crate::engine::json::Outline;
use crate::engine::json::extended::{self, Extension};
use crate::error::Result;
use crate::read::state::State;
use crate::schema::Schemas;
use crate::schema::lock::LockFile;
use crate::value::Value;

impl Document {
    /// The `tfjson` member without its decoded documents. `None` for JSON that already has one.
    pub(crate) fn extension(&self, schemas: &Schemas) -> Result<Option<Value<'static>>> {
        let (dialect, options) = (self.setting.dialect, &self.setting.options);
        let extension = match &self.content {
            Content::Plan(saved) => {
                Extension::of_plan(&saved.plan, saved.config(&self.setting)?, schemas, dialect)?
            }
            Content::State(file) => {
                let state = file.0.as_deref().map(State::parse).transpose()?;
                Extension::of_state(&state.unwrap_or_default(), dialect)?
            }
            Content::Config(loaded) if loaded.is_alone => {
                Extension::of_one_module(&loaded.config, dialect)?
            }
            Content::Config(loaded) => {
                let lock_file = LockFile::in_directory(&options.directory, options.max_size)?;
                Extension::of_config(&loaded.config, lock_file, schemas, dialect)?
            }
            Content::Json(json) => match Extension::of_json(&json.text, json.is_plan)? {
                Some(extension) => extension,
                None => return Ok(None),
            },
        };
        extension.to_value(dialect).map(Some)
    }

    /// The first stage of `--extended`: the printed text, compact, with the `tfjson` member last.
    pub(super) fn extended(&self, text: &str, schemas: &Schemas) -> Result<String> {
        let (dialect, extension) = (self.setting.dialect, self.extension(schemas)?);
        let Content::Json(json) = &self.content else {
            return extended::with_extension(text, &extension.unwrap_or_default(), dialect);
        };
        let mut outline = Outline::parse(text)?;
        if let Some(extension) = extension {
            self.setting.warnings.add(if json.is_plan {
                "source facts (locations, locals, dynamic blocks and lifecycle), the mode, targets and provider versions need the saved plan; --extended leaves them out for JSON"
            } else {
                "provider aliases need the state file, and source facts need the saved plan; --extended leaves them out for JSON"
            });
            outline.root.insert(extended::KEY, extension);
        }
        outline.to_text(dialect, |_, _| {})
    }
}
