//! Documents with their secrets taken out.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use super::variants::Printed;
use super::{Content, Document, TextOptions};
use crate::engine::json::extended::KEY as EXTENSION_KEY;
use crate::engine::json::{self, Extent, Outline, PlanView, StateView};
use crate::engine::text as engine;
use crate::error::Result;
use crate::redact::{Names, Redactor};
use crate::schema::Schemas;
use crate::value::Value;
use crate::warnings::Effect;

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
            redactor.withholds_values |= document.setting.withholds();
            redactor.clearances.push(document.setting.clearance.clone());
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

    pub(super) fn warn_if(&self, has_withheld: &AtomicBool) {
        if has_withheld.load(Ordering::Relaxed) {
            self.setting.warnings.schemas.has_effect(Effect::Withheld);
        }
    }

    pub(super) fn write_redacted(&self, out: impl Write, printed: &Printed) -> Result<()> {
        let (mut outline, was_extended) = self.outline_to_trace(printed)?;
        let redactor = self.redact_root(printed, &mut outline)?;
        if was_extended {
            outline.root.remove(EXTENSION_KEY);
        }
        outline.write(out, self.setting.dialect, |section, resource| {
            redactor.resource(section, resource)
        })?;
        self.warn_if(&redactor.withheld_a_value);
        self.warn_if(&redactor.withheld_a_constant);
        Ok(())
    }

    pub(super) fn redact(&self, printed: &Printed) -> Result<String> {
        let mut bytes = Vec::with_capacity(printed.text.len());
        self.write_redacted(&mut bytes, printed)?;
        Ok(json::write::into_text(bytes))
    }

    /// The redactor is still to be applied to each resource.
    fn redact_root(&self, printed: &Printed, outline: &mut Outline) -> Result<Redactor> {
        let redactor = Self::learn(&[(self, printed)], &[outline])?;
        redactor.root(&mut outline.root);
        Ok(redactor)
    }

    /// Lends `read` a plan without its secrets: the view, the JSON outside the lists of resources
    /// with the extension, and the schemas.
    pub(super) fn read_redacted<T>(
        &self,
        read: impl FnOnce(&PlanView, &Value, &Schemas) -> Result<T>,
    ) -> Result<T> {
        let printed = self.printed(true, Extent::EachOnce)?;
        let (mut outline, _) = self.outline_to_trace(&printed)?;
        let redactor = &self.redact_root(&printed, &mut outline)?;
        let mut view = PlanView::edited(&outline, self.setting.dialect, |section, resource| {
            redactor.resource(section, resource)
        })?;
        view.complete_masks(&printed.schemas);
        match &self.content {
            Content::Plan(saved) => view.take_facts(&saved.plan)?,
            _ => super::json_file::settle_mode(&mut view, &self.setting)?,
        }
        let result = read(&view, &outline.root, &printed.schemas);
        self.warn_if(&redactor.withheld_a_value);
        result
    }

    pub(super) fn redacted_text(&self, text: &TextOptions) -> Result<Vec<Vec<u8>>> {
        let drawing = self.setting.drawing(text);
        if self.is_plan() {
            return self.read_redacted(|view, _, schemas| engine::plan(view, schemas, &drawing));
        }
        let printed = self.printed(true, Extent::Whole)?;
        let redacted = self.redact(&printed)?;
        let mut view = StateView::from_json(&redacted, self.setting.dialect)?;
        view.complete_masks(&printed.schemas);
        engine::state(&view, &printed.schemas, &drawing)
    }
}
