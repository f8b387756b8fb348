//! A plan's review.

use super::Document;
use crate::error::{Error, Result};
use crate::json::Outline;
use crate::review::{self, PlanReport};

impl Document {
    pub(crate) fn review(&self, options: &review::Options) -> Result<PlanReport> {
        let report = || {
            if !self.is_plan() {
                return Err(Error::unsupported(
                    "this is a state, and only a plan can be reviewed",
                ));
            }
            let redacted = self.redacted_for_reading()?;
            let (view, outline) = (self.plan_view(&redacted)?, Outline::parse(&redacted.text)?);
            review::plan(&self.name, &view, &outline.root, &redacted.schemas, options)
        };
        self.named(report())
    }
}
