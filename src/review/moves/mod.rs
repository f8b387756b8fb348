//! Destroys and creates that are one object under a new address.

use super::draft::Draft;
use super::resource::Reviewer;
use crate::error::Result;
use crate::model::Plan;

/// Says in the drafts of a redacted plan's changes which objects have probably moved.
pub fn annotate(_plan: &Plan, _reviewer: Reviewer, _drafts: &mut [Draft]) -> Result<()> {
    Ok(())
}
