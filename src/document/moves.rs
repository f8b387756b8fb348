//! The `moved` blocks that a plan lacks.

use std::borrow::Borrow;

use super::Document;
use super::content::Wanted;
use super::models::into_plan;
use super::redaction::Shown;
use crate::analysis::moves::{self, blocks::Written};
use crate::error::Result;
use crate::read::config::Config;
use crate::report::moves::{MoveAdvice, advice};

impl Document {
    /// Finds the destroys and creates that are one object under a new address, as `tfjson moves` does.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn moves(&self) -> Result<MoveAdvice> {
        self.require_plan()?;
        let advise = || {
            let model = self.read_inferred(Wanted::SECRETS)?;
            let redactor = Self::redactor(&[(self, &model)], Shown::Report)?;
            let plan = into_plan(model);
            let written = (self.sources(&plan)?)
                .map(|it| Borrow::<Config>::borrow(&*it.config).moved_blocks(plan.dialect()));
            let written = Written::new(written.unwrap_or_default());
            Ok(advice(&plan, &moves::find(&plan)?, &written, &redactor))
        };
        self.named(advise())
    }
}
