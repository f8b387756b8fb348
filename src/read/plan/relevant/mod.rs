//! `relevant_attributes`, in each product's order.

mod terraform;
mod tofu;

use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::RelevantAttribute;
use crate::read::plan::{self, PlanFile};

pub fn attributes(plan: &PlanFile, dialect: Dialect) -> Result<Vec<RelevantAttribute<'_>>> {
    let stored = &plan.relevant_attributes;
    let attributes = stored.iter().map(|stored| {
        Ok(RelevantAttribute {
            resource: stored.resource.as_str().into(),
            attribute: plan::path(&stored.path)?,
            ..RelevantAttribute::default()
        })
    });
    let mut attributes = attributes.collect::<Result<Vec<_>>>()?;
    if dialect.shuffles_relevant_attributes() {
        terraform::shuffle(&mut attributes, stored)?;
    } else if dialect.sorts_relevant_attributes() {
        tofu::sort(&mut attributes, dialect);
    }
    Ok(attributes)
}
