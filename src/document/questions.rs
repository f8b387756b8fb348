//! What `list` and `get` ask of a document. Each reads no more than its answer needs.

use super::Document;
use super::content::{Content, Wanted};
use super::redaction::Shown;
use super::state_file::StoredState;
use crate::error::Result;
use crate::model::Model;
use crate::report::answers::lookup::Question;
use crate::report::answers::{
    GetOptions, Inventory, ListOptions, ListedObject, Redacted, Secret, SecretKind, Views, listing,
    secrets,
};
use crate::value::Value;

const ADDRESSES: Wanted = Wanted {
    context: true,
    ..Wanted::ACTIONS
};

impl Document {
    /// The addresses that `tfjson list` prints, in the order of the engines' `state list`.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, if [`ListOptions::only`] is set for a state, or if
    /// [`ListOptions::depends_on`] names nothing.
    pub fn list(&self, options: &ListOptions) -> Result<Vec<String>> {
        let list = || {
            // Only a string key can hold a secret, and only then are schemas and values needed.
            let may_hide = |model: &Model| {
                let entries = Inventory::new(model).entries();
                !options.show_sensitive
                    && entries.iter().any(|entry| entry.address().contains("[\""))
            };
            let is_whole = options.depends_on.is_some()
                || !options.only.is_empty() && self.is_plan()
                || !options.show_sensitive && self.seems_to_have_string_keys();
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
            listing::addresses(&views, options, &self.setting.warnings)
        };
        self.named(list())
    }

    /// The same objects with their values, deposed ones included.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::list`] does.
    pub fn list_objects(&self, options: &ListOptions) -> Result<Vec<ListedObject<'_>>> {
        let list = || {
            let model = self.whole()?;
            let redacted = (!options.show_sensitive)
                .then(|| self.redacted_copy(&model))
                .transpose()?;
            let views = self.views(&model, redacted.as_ref());
            let objects = listing::objects(&views, options, &self.setting.warnings)?;
            let mut changes = objects.iter().map(ListedObject::change);
            if changes.any(|it| it.before().has_withheld() || it.after().has_withheld()) {
                self.warn_of_withheld_values();
            }
            Ok(objects)
        };
        self.named(list())
    }

    /// Where the secrets are in those objects, and in outputs and variables.
    /// [`ListOptions::show_sensitive`] has no effect here.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::list`] does.
    pub fn list_secrets(&self, options: &ListOptions) -> Result<Vec<Secret>> {
        let list = || {
            let model = self.whole()?;
            let redacted = self.redacted_copy(&model)?;
            let views = self.views(&model, Some(&redacted));
            let secrets = secrets::list(&views, options, &self.setting.warnings)?;
            if secrets
                .iter()
                .any(|secret| secret.kind == SecretKind::Withheld)
            {
                self.warn_of_withheld_values();
            }
            Ok(secrets)
        };
        self.named(list())
    }

    /// The value at `ADDRESS` or `ADDRESS.PATH`, as `tfjson get` prints it. An address may also be
    /// `output.NAME` or `var.NAME`.
    ///
    /// ```
    /// use tfjson::{Document, GetOptions, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
    /// let options = GetOptions::default();
    /// assert_eq!(document.get("aws_db_instance.reporting.engine", &options)?.as_str(), Some("mysql"));
    /// assert!(document.get("aws_db_instance.reporting.password", &options).is_err());
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if there is no such value, if a part of it is not known until apply, or if it holds a
    /// secret and [`GetOptions::show_sensitive`] is not set. No message holds a secret.
    pub fn get(&self, path: &str, options: &GetOptions) -> Result<Value<'static>> {
        let question = Question {
            text: path,
            options,
        };
        let answer = || {
            let model = self.whole()?;
            // An error must hold no secret even so, and is made again below.
            if options.show_sensitive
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
