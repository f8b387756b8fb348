//! Documents with their secrets taken out.

use super::setting::Gap;
use super::variants::Printed;
use super::{Content, Document, TextOptions};
use crate::error::Result;
use crate::json::extended::KEY as EXTENSION_KEY;
use crate::json::{Extent, Outline, PlanMode, PlanView, StateView};
use crate::redact::{Names, Redactor};
use crate::render::engine;

impl Document {
    /// Knows the secrets of all of the documents, which were printed for withholding.
    pub(super) fn redactor(documents: &[(&Self, &Printed)]) -> Result<Redactor> {
        let outlines = documents
            .iter()
            .map(|(document, printed)| Ok(document.outline_to_trace(printed)?.0))
            .collect::<Result<Vec<_>>>()?;
        Self::learn(documents, &outlines.iter().collect::<Vec<_>>())
    }

    fn learn(documents: &[(&Self, &Printed)], outlines: &[&Outline]) -> Result<Redactor> {
        let mut redactor = Redactor::default();
        for (document, printed) in documents {
            let options = &document.setting.options;
            redactor.schemas.extend(&printed.schemas);
            redactor.names = Names::new(&options.secret_names, &options.plain_names);
            redactor.withholds_constants |= !options.trust_marks;
            redactor.withholds_values |= document.withholds();
        }
        redactor.learn(outlines)?;
        Ok(redactor)
    }

    /// With the extension, whose locals and dynamic blocks lead from a secret to its source.
    /// Also returns whether that had to be added.
    fn outline_to_trace<'p>(&self, printed: &'p Printed) -> Result<(Outline<'p>, bool)> {
        let mut outline = Outline::parse(&printed.text)?;
        let lacks_it =
            outline.root.get(EXTENSION_KEY).is_none() && !matches!(self.content, Content::Json(_));
        if lacks_it && let Some(extension) = self.extension(&printed.schemas)? {
            outline.root.insert(EXTENSION_KEY, extension);
        }
        Ok((outline, lacks_it))
    }

    /// Whether a value that no schema describes may be an unmarked secret.
    fn withholds(&self) -> bool {
        let has_whole_masks = matches!(&self.content, Content::Json(json) if json.has_whole_masks(self.setting.dialect));
        !self.setting.options.trust_marks && !has_whole_masks
    }

    /// A copy `for_reading` has the extension, and of a plan's resources only the changes.
    pub(super) fn redact(&self, printed: &Printed, for_reading: bool) -> Result<String> {
        let (mut outline, was_extended) = self.outline_to_trace(printed)?;
        let redactor = Self::learn(&[(self, printed)], &[&outline])?;
        redactor.root(&mut outline.root);
        if for_reading && self.is_plan() {
            outline.drop_stored_values();
        } else if was_extended {
            outline.root.remove(EXTENSION_KEY);
        }
        outline.to_text(self.setting.dialect, |section, resource| {
            redactor.resource(section, resource)
        })
    }

    /// The redacted JSON of what the printers read, extension included.
    pub(super) fn redacted_for_reading(&self) -> Result<Printed<'_>> {
        let printed = self.printed(Gap::Withholds, Extent::EachOnce)?;
        let text = self.redact(&printed, true)?;
        Ok(Printed {
            text: text.into(),
            schemas: printed.schemas,
        })
    }

    /// A view of redacted JSON, with what only a saved plan says.
    pub(super) fn plan_view<'p>(&self, redacted: &'p Printed) -> Result<PlanView<'p>> {
        let mut view = PlanView::from_json(&redacted.text, self.setting.dialect)?;
        view.complete_masks(&redacted.schemas);
        match &self.content {
            Content::Plan(saved) => {
                view.mode = Some(PlanMode::of(&saved.plan));
                view.errored = saved.plan.wire.errored;
                view.applyable =
                    PlanView::new(&saved.plan, self.setting.context(&redacted.schemas))?.applyable;
            }
            _ => super::json_file::settle_mode(&mut view, &self.setting)?,
        }
        Ok(view)
    }

    pub(super) fn redacted_text(&self, text: &TextOptions) -> Result<Vec<Vec<u8>>> {
        let redacted = self.redacted_for_reading()?;
        let drawing = engine::Options {
            show_sensitive: false,
            withhold: self.withholds(),
            ..self.setting.drawing(text)
        };
        if self.is_plan() {
            return engine::plan(&self.plan_view(&redacted)?, &redacted.schemas, &drawing);
        }
        let mut view = StateView::from_json(&redacted.text, self.setting.dialect)?;
        view.complete_masks(&redacted.schemas);
        engine::state(&view, &redacted.schemas, &drawing)
    }
}
