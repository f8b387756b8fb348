//! A plan's review.

use super::Document;
use crate::error::{Error, Result};
use crate::review::{self, PlanReport};

impl Document {
    pub(crate) fn review(&self, _options: &review::Options) -> Result<PlanReport> {
        self.named(Err(Error::unsupported("plans can't be reviewed yet")))
    }
}
