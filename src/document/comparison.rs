//! What a plan would do: anything at all, and the same as another?

use super::Document;
use super::content::{Content, Wanted};
use super::models::into_plan;
use super::redaction::Shown;
use crate::compare::{self, Comparison, Side};
use crate::edits::Globs;
use crate::error::Result;
use crate::model::{Action, Model};
use crate::read;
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

    /// Finds whether two plans would do the same thing, apart from what this one's
    /// [`Options::ignore`](crate::Options::ignore) covers.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does, for either plan.
    pub fn compare(&self, other: &Self) -> Result<Comparison> {
        self.require_plan()?;
        other.require_plan()?;
        // One after the other, so that the second finds in the cache what a plugin told the first.
        let models = [self.to_compare()?, other.to_compare()?];
        let documents = [(self, &models[0]), (other, &models[1])];
        let sides = documents.map(|(document, model)| Side {
            name: &document.name,
            plan: model.as_plan().expect("it is required"),
        });
        let comparison =
            compare::compare(sides, &Globs::new(&self.setting.options.ignore), || {
                Self::redactor(&documents, Shown::Report)
            })?;
        let differences = comparison
            .items()
            .iter()
            .flat_map(|item| item.differences());
        if differences
            .flat_map(|each| each.a().into_iter().chain(each.b()))
            .any(Value::has_withheld)
        {
            self.warn_of_withheld_values();
            other.warn_of_withheld_values();
        }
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

    fn to_compare(&self) -> Result<Model<'_>> {
        if matches!(&self.content, Content::Json(json) if read::json::is_redacted(&json.text)) {
            self.setting.warnings.add(format!(
                "{} looks redacted, so a changed secret can go unnoticed; compare the plans as they were before --redact",
                self.name
            ));
        }
        self.named(self.read(Wanted::SECRETS))
    }
}
