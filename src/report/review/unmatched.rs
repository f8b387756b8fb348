//! The user's globs that match nothing in a plan, such as one with a typo.

use std::collections::BTreeSet;

use super::PlanReport;
use super::entries::Entry;
use crate::address::reference::without_keys;
use crate::analysis::edits::Globs;
use crate::model::Plan;
use crate::report::answers::nearest;

/// Each such glob, with the address that is nearest to it.
pub type Unmatched = Vec<(String, Option<String>)>;

pub(super) fn find(plan: &Plan, entries: &[Entry], globs: &[&String]) -> Unmatched {
    if globs.is_empty() {
        return Vec::new();
    }
    let objects = plan.mentions().map(|it| it.address());
    let addresses = Vec::from_iter(entries.iter().flat_map(Entry::addresses).chain(objects));
    let compiled = Globs::new(globs.iter().copied());
    let mut idle = BTreeSet::from_iter(0..globs.len());
    for address in &addresses {
        for glob in compiled.matching(address) {
            idle.remove(&glob);
        }
        if idle.is_empty() {
            return Vec::new();
        }
    }
    // A key may be a secret.
    let blocks = BTreeSet::from_iter(addresses.into_iter().map(without_keys));
    let names = BTreeSet::from_iter(blocks.iter().flat_map(|it| {
        let ends = it.match_indices('.').map(|(end, _)| end).chain([it.len()]);
        ends.skip(1).step_by(2).map(|end| &it[..end]).chain([&**it])
    }));
    let near = |glob: &str| nearest::find(glob.trim_end_matches(['.', '*']), names.iter().copied());
    (idle.into_iter())
        .map(|at| (globs[at].clone(), near(globs[at]).map(String::from)))
        .collect()
}

/// The end of a warning, if the glob matches nothing in any of the plans.
pub fn hint(reports: &[PlanReport], glob: &str) -> Option<String> {
    let each = reports.iter().map(|report| {
        let found = report.unmatched.iter().find(|it| it.0 == glob);
        found.map(|it| it.1.as_deref())
    });
    let near: Vec<_> = each.collect::<Option<_>>()?;
    Some(nearest::hint(
        glob.trim_end_matches(['.', '*']),
        near.into_iter().flatten(),
    ))
}
