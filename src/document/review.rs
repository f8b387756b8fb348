//! A plan's review.

use super::Document;
use super::models::into_plan;
use super::redaction::Shown;
use crate::error::{Error, Result};
use crate::review::{self, PlanReport, Review, ReviewOptions};

impl Document {
    /// Builds the report that `tfjson review` prints.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn review(&self, options: &ReviewOptions) -> Result<Review> {
        Ok(Review::new(vec![self.plan_report(options)?]))
    }

    pub(crate) fn plan_report(&self, options: &ReviewOptions) -> Result<PlanReport> {
        let report = || {
            if !self.is_plan() {
                return Err(Error::unsupported(
                    "this is a state, and only a plan can be reviewed",
                ));
            }
            let plan = self.with_settled_mode(into_plan(self.redacted(Shown::Report)?));
            let report = review::plan(&self.name, &plan, options)?;
            if report.has_withheld {
                self.warn_of_withheld_values();
            }
            Ok(PlanReport {
                warnings: self.warnings(),
                ..report
            })
        };
        self.named(report())
    }
}
