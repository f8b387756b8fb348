//! What `--ignore` leaves out of a comparison.

use super::{ComparedItem, ComparedKind};
use crate::analysis::edits::Globs;
use crate::value::Step;

/// Only values can be ignored, never an action, and never a `vital` attribute.
pub fn apply(item: &mut ComparedItem, globs: &Globs, vital: &[String]) {
    let address = match item.kind {
        ComparedKind::Output => format!("output.{}", item.address),
        _ => item.address.clone(),
    };
    let roots = match item.status {
        Some(_) => ["values", "value"],
        None => ["before", "after"],
    };
    item.differences
        .retain(|difference| match difference.path.steps() {
            [Step::Name(side), steps @ ..] if roots.contains(&&**side) => {
                let is_vital = match steps.first() {
                    Some(Step::Name(name)) => vital.contains(name),
                    _ => !vital.is_empty(),
                };
                is_vital || !globs.cover_path(&address, steps)
            }
            _ => true,
        });
}
