//! What `list` and `get` ask of a document. Each reads no more than its answer needs.

use super::Document;
use super::content::{Content, Wanted};
use super::redaction::Shown;
use super::state_file::StoredState;
use crate::error::Result;
use crate::model::Model;
use crate::report::answers::lookup::Question;
use crate::report::answers::secrets::{self, Kind, Secret};
use crate::report::answers::{Inventory, Redacted, Selection, Views, listing};
use crate::value::Value;

const ADDRESSES: Wanted = Wanted {
    context: true,
    ..Wanted::ACTIONS
};

impl Document {
    pub(crate) fn addresses(
        &self,
        selection: &Selection,
        shows_sensitive: bool,
    ) -> Result<Vec<String>> {
        let list = || {
            // Only a string key can hold a secret, and only then are schemas and values needed.
            let may_hide = |model: &Model| {
                let entries = Inventory::new(model).entries();
                !shows_sensitive && entries.iter().any(|entry| entry.address.contains("[\""))
            };
            let is_whole = selection.depends_on.is_some()
                || !selection.only.is_empty() && self.is_plan()
                || !shows_sensitive && self.seems_to_have_string_keys();
            let mut model = match is_whole {
                true => self.whole()?,
                false => self.read(ADDRESSES)?,
            };
            let hides = may_hide(&model);
            if hides && !is_whole {
                model = self.whole()?;
            }
            let redacted = hides.then(|| self.redacted_copy(&model)).transpose()?;
            let views = self.views(&model, redacted.as_ref());
            listing::addresses(&views, selection, &self.setting.warnings)
        };
        self.named(list())
    }

    pub(crate) fn records(
        &self,
        selection: &Selection,
        shows_sensitive: bool,
    ) -> Result<Vec<Value<'_>>> {
        let list = || {
            let model = self.whole()?;
            let redacted = (!shows_sensitive)
                .then(|| self.redacted_copy(&model))
                .transpose()?;
            let views = self.views(&model, redacted.as_ref());
            let records = listing::records(&views, selection, &self.setting.warnings)?;
            if records.iter().any(Value::has_withheld) {
                self.warn_of_withheld_values();
            }
            Ok(records)
        };
        self.named(list())
    }

    pub(crate) fn secrets(&self, selection: &Selection) -> Result<Vec<Secret>> {
        let list = || {
            let model = self.whole()?;
            let redacted = self.redacted_copy(&model)?;
            let views = self.views(&model, Some(&redacted));
            let secrets = secrets::list(&views, selection, &self.setting.warnings)?;
            if secrets.iter().any(|secret| secret.kind == Kind::Withheld) {
                self.warn_of_withheld_values();
            }
            Ok(secrets)
        };
        self.named(list())
    }

    pub(crate) fn answer(&self, question: &Question) -> Result<Value<'static>> {
        let answer = || {
            let model = self.whole()?;
            // An error must hold no secret even so, and is made again below.
            if question.shows_sensitive
                && let Ok(value) = question.answer(&self.views(&model, None))
            {
                return Ok(value);
            }
            question.answer(&self.views(&model, Some(&self.redacted_copy(&model)?)))
        };
        self.named(answer())
    }

    fn whole(&self) -> Result<Model<'_>> {
        self.read_for_people(Wanted {
            // A state's extension holds no value and no reference.
            extension: self.is_plan(),
            ..Wanted::SECRETS
        })
    }

    fn redacted_copy<'a>(&self, clear: &Model<'a>) -> Result<Redacted<'a>> {
        let (redactor, mut model) = (
            Self::redactor(&[(self, clear)], Shown::Report)?,
            clear.clone(),
        );
        redactor.redact(&mut model);
        Ok(Redacted { model, redactor })
    }

    fn views<'m, 'a>(
        &self,
        clear: &'m Model<'a>,
        redacted: Option<&'m Redacted<'a>>,
    ) -> Views<'m, 'a> {
        if clear.as_plan().is_some_and(|plan| plan.errored()) {
            self.setting
                .warnings
                .add("planning failed, so this plan is incomplete");
        }
        Views::new(clear, redacted)
    }

    /// A guess that spares reading the text twice. A wrong one costs only time.
    fn seems_to_have_string_keys(&self) -> bool {
        let text = match &self.content {
            Content::State(StoredState(Some(text))) => text,
            Content::Json(json) => &json.text,
            _ => return false,
        };
        // A provider's address and a JSON document have brackets too, but only a module's ends so.
        let signs = [
            r#"\"]","#,
            r#""index_key": ""#,
            r#""index_key":""#,
            r#""index":""#,
        ];
        let is_key = |at: usize| {
            let line = text[..at]
                .rsplit(['\n', ',', '{'])
                .next()
                .unwrap_or_default();
            !line.contains("provider[")
        };
        signs
            .iter()
            .any(|sign| memchr::memmem::find_iter(text.as_bytes(), sign).any(is_key))
    }
}
