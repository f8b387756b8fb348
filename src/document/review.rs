//! A plan's review.

use super::Document;
use crate::error::{Error, Result};
use crate::review::{self, PlanReport};

impl Document {
    pub(crate) fn review(&self, options: &review::Options) -> Result<PlanReport> {
        let report = || {
            if !self.is_plan() {
                return Err(Error::unsupported(
                    "this is a state, and only a plan can be reviewed",
                ));
            }
            self.read_redacted(|view, root, schemas| {
                review::plan(&self.name, view, root, schemas, options)
            })
        };
        self.named(report())
    }
}
