//! The variants of `show -json`. Each is a stage from one JSON text to the next.

use std::borrow::Cow;
use std::io::Write;

use super::{Content, Document, JsonOptions};
use crate::engine::json::{self, Extent, Outline};
use crate::error::{Error, Result};
use crate::schema::Schemas;

/// A document as `show -json` text, whatever kind of file it came from.
pub(crate) struct Printed<'a> {
    pub text: Cow<'a, str>,
    pub schemas: Schemas,
}

impl Document {
    /// JSON input needs no schemas to be printed, and gets none unless it is to be redacted.
    pub(super) fn printed(&self, is_for_redaction: bool, extent: Extent) -> Result<Printed<'_>> {
        let (mut bytes, setting) = (Vec::new(), &self.setting);
        let schemas = match &self.content {
            Content::Plan(plan) => plan.write_json(&mut bytes, setting, extent)?,
            Content::State(state) => state.write_json(&mut bytes, setting)?,
            Content::Config(config) => config.write_json(&mut bytes, setting)?,
            Content::Json(json) => {
                let schemas = if is_for_redaction {
                    json.all_schemas(setting)?.1
                } else {
                    Schemas::default()
                };
                return Ok(Printed {
                    text: json.text.as_str().into(),
                    schemas,
                });
            }
        };
        Ok(Printed {
            text: json::write::into_text(bytes).into(),
            schemas,
        })
    }

    pub(super) fn write_variant(&self, mut out: impl Write, options: &JsonOptions) -> Result<()> {
        let dialect = self.setting.dialect;
        let mut printed = self.printed(options.redact, Extent::Whole)?;
        if options.redact && !(options.extended || options.stable || options.pretty) {
            return self.write_redacted(out, &printed);
        }
        if options.extended {
            printed.text = self.extended(&printed.text, &printed.schemas)?.into();
        }
        let mut text = if options.redact {
            self.redact(&printed)?.into()
        } else {
            printed.text
        };
        // JSON input that no stage has written yet may be laid out in any way.
        if let (Cow::Borrowed(input), false) = (&text, options.stable) {
            text = Outline::parse(input)?.to_text(dialect, |_, _| {})?.into();
        }
        if options.extended {
            text = json::extended::with_documents(&text, dialect)?.into();
        }
        if options.stable {
            text = json::stable::stabilize(&text, dialect)?.into();
        }
        if options.pretty {
            json::indent(&text, out)
        } else {
            out.write_all(text.as_bytes())
        }
        .map_err(Error::in_output)
    }
}
