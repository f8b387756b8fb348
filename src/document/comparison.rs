//! Whether a plan would do anything, and how two plans or two states differ.

use super::Document;
use super::content::{Content, Wanted};
use super::models::into_plan;
use super::redaction::Shown;
use crate::analysis::edits::Globs;
use crate::analysis::findings::Judged;
use crate::analysis::infer::{self, Spelling};
use crate::error::{Error, Result};
use crate::model::{Action, Model};
use crate::read;
use crate::redact::known_plain::is_plain;
use crate::report::comparison::{self, AgainstRedacted, Comparison, Side, StateSide};
use crate::value::Value;

/// What `--detailed-exitcode` tells of a plan.
pub(crate) struct Outcome {
    pub has_changes: bool,
    pub errored: bool,
}

impl Document {
    /// Whether a plan changes, moves, imports or forgets a resource, changes an output, invokes an
    /// action, or is refresh-only and has drift. An errored plan answers for the part that was
    /// planned.
    ///
    /// # Errors
    ///
    /// Fails if this is not a plan, or if the file is damaged.
    pub fn has_changes(&self) -> Result<bool> {
        Ok(self.outcome()?.has_changes)
    }

    /// Finds whether two plans would do the same thing, or how two states differ, apart from what
    /// this one's [`Options::ignore`](crate::Options::ignore) covers. Secrets that either has
    /// redacted are not compared, and this one's [`Self::warnings`] then says so.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] or [`Self::state`] does, and unless both are plans or both are states.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        self.require_same_kind(other)?;
        // One after the other, so that the second finds in the cache what a plugin told the first.
        let models = [self.to_compare()?, other.to_compare()?];
        let documents = [(self, &models[0]), (other, &models[1])];
        let against_redacted = [
            self.against_redacted(&models[0], other)?,
            other.against_redacted(&models[1], self)?,
        ];
        self.warn_of_redaction(other);
        let ignored = Globs::new(&self.setting.options.ignore);
        let mut comparison = if self.is_plan() {
            let judge = |model: &Model| match model.as_plan().filter(|_| !ignored.is_empty()) {
                Some(plan) => Judged::of(plan),
                None => Ok(Judged::default()),
            };
            let judged = [judge(&models[0])?, judge(&models[1])?];
            let sides = [0, 1].map(|at| Side {
                judged: &judged[at],
                name: &documents[at].0.name,
                plan: models[at].as_plan().expect("both are plans"),
                against_redacted: against_redacted[at].as_ref(),
            });
            comparison::compare(sides, &ignored, || {
                Self::redactor(&documents, Shown::Report)
            })?
        } else {
            let sides = [0, 1].map(|at| StateSide {
                name: &documents[at].0.name,
                state: models[at].state().expect("both are states"),
                against_redacted: against_redacted[at].as_ref(),
            });
            comparison::states::compare(sides, &ignored, |edits| {
                Self::redactor(&[documents[0], documents[1], (self, edits)], Shown::Report)
            })?
        };
        let differences = comparison
            .items()
            .iter()
            .flat_map(|item| item.differences());
        if differences
            .flat_map(|each| each.a().into_iter().chain(each.b()))
            .any(Value::has_withheld)
            || (comparison.0.excerpts.iter()).any(|it| it.review.has_withheld)
        {
            self.warn_of_withheld_values();
            other.warn_of_withheld_values();
        }
        comparison.warn(self.warnings());
        comparison.warn(other.warnings());
        Ok(comparison)
    }

    pub(crate) fn outcome(&self) -> Result<Outcome> {
        self.require_plan()?;
        let plan = into_plan(self.named(self.read_for_people(Wanted::ACTIONS))?);
        // A heading has this for a damaged action too, which only decoding tells apart.
        for (index, _) in plan
            .changes
            .headings
            .iter()
            .enumerate()
            .filter(|(_, change)| change.action == Action::Unrecognized)
        {
            self.named(plan.changes.get(index))?;
        }
        Ok(Outcome {
            has_changes: plan.has_changes(),
            errored: plan.is_errored,
        })
    }

    fn require_same_kind(&self, other: &Self) -> Result<()> {
        for (one, another) in [(self, other), (other, self)] {
            if matches!(one.content, Content::Config(_)) {
                return one.require_plan();
            }
            if !one.is_plan() && another.is_plan() {
                return one.named(Err(Error::invalid(format!(
                    "this is a state, and {} is a plan; give two plans or two states",
                    another.name
                ))));
            }
        }
        Ok(())
    }

    fn to_compare(&self) -> Result<Model<'_>> {
        if !self.is_plan() {
            return self.named(self.read_for_people(Wanted::SECRETS));
        }
        let mut plan = into_plan(self.named(self.read(Wanted::SECRETS))?);
        // The masks tell which inferred values derive from a secret.
        plan.complete_masks();
        // The sources on disk may have been edited since JSON was made, which is what a comparison
        // is there to find.
        let is_json = matches!(self.content, Content::Json(_));
        if is_json {
            infer::add_to(&mut plan, None, Spelling::ForPeople, is_plain);
        }
        let mut model = Model::Plan(plan.into());
        if !is_json {
            self.named(self.infer(&mut model, Spelling::ForPeople))?;
        }
        Ok(model)
    }

    /// The JSON, if it looks like the output of `--redact`.
    fn redacted_text(&self) -> Option<&str> {
        match &self.content {
            Content::Json(json) if read::json::is_redacted(&json.text) => Some(&json.text),
            _ => None,
        }
    }

    fn against_redacted(&self, model: &Model, other: &Self) -> Result<Option<AgainstRedacted>> {
        let Some(text) = other.redacted_text() else {
            return Ok(None);
        };
        let redactor = self.named(Self::redactor(&[(self, model)], Shown::Report))?;
        Ok(Some(AgainstRedacted::new(redactor, text)))
    }

    fn warn_of_redaction(&self, other: &Self) {
        let names = [self, other].map(|each| each.redacted_text().map(|_| &each.name));
        let subject = match names {
            [Some(a), Some(b)] if a != b => format!("{a} and {b} look"),
            [Some(name), _] | [_, Some(name)] => format!("{name} looks"),
            [None, None] => return,
        };
        self.setting.warnings.add(format!(
            "{subject} redacted, so secrets were not compared; to compare them, give the files as they were before --redact"
        ));
    }
}
