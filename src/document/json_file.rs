//! Prints what an engine's `show -json` printed.

use std::io::Write;

use super::TextOptions;
use super::setting::Setting;
use crate::dialect::Dialect;
use crate::engine::json::{Outline, PlanMode, PlanView, StateView};
use crate::engine::text as engine;
use crate::error::Result;
use crate::schema::{Needs, Schemas};

pub struct JsonFile {
    pub text: String,
    pub is_plan: bool,
    pub is_dated: bool,
}

impl JsonFile {
    pub fn write_json(&self, out: impl Write, setting: &Setting) -> Result<()> {
        Outline::parse(&self.text)?.write(out, setting.dialect, |_, _| {})
    }

    /// Whether the masks cover what the schemas call sensitive.
    pub fn has_whole_masks(&self, dialect: Dialect) -> bool {
        if self.is_plan {
            dialect.plan_masks_use_schema()
        } else {
            // With no version, as after `--stable`, it may be from any release.
            self.is_dated && dialect.state_masks_use_schema()
        }
    }

    pub fn text(&self, setting: &Setting, text: &TextOptions) -> Result<Vec<Vec<u8>>> {
        let dialect = setting.dialect;
        let has_whole_masks = setting.has_whole_masks;
        let outline = Outline::parse(&self.text)?;
        let schemas = schemas(&outline, setting, &outline.schema_needs()?)?;
        let drawing = setting.drawing(text);
        if !self.is_plan {
            let mut view = StateView::from_json(&self.text, dialect)?;
            if !has_whole_masks {
                view.mask_by(&schemas);
            }
            return engine::state(&view, &schemas, &drawing);
        }
        let mut view = PlanView::from_outline(&outline, dialect)?;
        view.complete_masks(&schemas);
        settle_mode(&mut view, setting)?;
        engine::plan(&view, &schemas, &drawing)
    }

    pub fn export_schemas(&self, setting: &Setting) -> Result<String> {
        let (needs, schemas) = self.all_schemas(setting)?;
        setting.export(&needs, &schemas)
    }

    /// The schemas of the values and of the configuration.
    pub fn all_schemas(&self, setting: &Setting) -> Result<(Needs, Schemas)> {
        let outline = Outline::parse(&self.text)?;
        let mut needs = outline.schema_needs()?;
        outline.configuration_needs(&mut needs);
        let schemas = schemas(&outline, setting, &needs)?;
        Ok((needs, schemas))
    }
}

fn schemas(outline: &Outline, setting: &Setting, needs: &Needs) -> Result<Schemas> {
    setting
        .resolver(&|samples| outline.sample(samples))
        .resolve(needs)
}

/// Drift must not pass for "no changes" because the mode is not known.
pub fn settle_mode(view: &mut PlanView, setting: &Setting) -> Result<()> {
    if engine::may_hide_drift(view)? {
        let objects = crate::text::count(view.drift.len(), "object");
        setting.warnings.add(format!(
            "the JSON doesn't say whether this plan is refresh-only; it is drawn as one, since it lists {objects} changed outside the engine and no action"
        ));
        view.mode = Some(PlanMode::RefreshOnly);
    }
    Ok(())
}
