//! The `moved` blocks that a plan lacks.

use super::Document;
use super::models::into_plan;
use super::redaction::Shown;
use crate::analysis::moves::{self, blocks::Advice};
use crate::error::Result;

impl Document {
    pub(crate) fn moves(&self) -> Result<Advice> {
        self.require_plan()?;
        let advice = || {
            let plan = into_plan(self.redacted(Shown::Report)?);
            let mut advice = moves::find(&plan)?.advice(&plan);
            advice.warnings.extend(
                plan.is_errored
                    .then(|| "planning failed, so the plan may lack some of the moves".into()),
            );
            Ok(advice)
        };
        self.named(advice())
    }
}
