//! What a report of several plans says about them together.

use std::collections::HashMap;

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::{PlanReport, Subject};
use crate::host::{repository, terragrunt};

/// Names each Terragrunt unit by its folder, from the root of the repository, unless that would
/// give two plans one name.
pub fn name_units(plans: &mut [PlanReport]) {
    let unit = |plan: &PlanReport| {
        let folder = terragrunt::unit_above(std::path::Path::new(&plan.name))?;
        let folder = repository::relative(folder).unwrap_or(folder.into());
        let folder = folder
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Some(if folder.is_empty() {
            ".".into()
        } else {
            folder
        })
    };
    let mut counts = HashMap::<_, usize>::new();
    plans
        .iter()
        .filter_map(unit)
        .for_each(|unit| *counts.entry(unit).or_default() += 1);
    for plan in plans {
        if let Some(unit) = unit(plan).filter(|unit| counts[unit] == 1) {
            plan.name = unit;
        }
    }
}

/// Points each plan to the first one that has the same changes and the same findings.
pub fn mark_repeats(plans: &mut [PlanReport]) {
    if plans.len() < 2 {
        return;
    }
    let mut firsts = HashMap::new();
    let same_as: Vec<_> = plans
        .iter()
        .map(|plan| {
            let digest = plan
                .digest
                .filter(|_| !plan.items.is_empty() || !plan.findings.is_empty())?;
            let findings: Vec<_> = plan
                .findings
                .iter()
                .map(|each| (&each.rule, each.severity, &each.address, &each.message))
                .collect();
            let first: &PlanReport = firsts
                .entry((digest, changes(plan), plan.mode, findings))
                .or_insert(plan);
            (!std::ptr::eq(first, plan)).then(|| first.name.clone())
        })
        .collect();
    for (plan, same_as) in plans.iter_mut().zip(same_as) {
        plan.same_as = same_as;
    }
}

/// Stands for the items, hidden values included, wherever they are written.
fn changes(plan: &PlanReport) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for item in &plan.items {
        (item.facet, item.order, &item.notes, &item.edits).hash(&mut hasher);
        for subject in &item.subjects {
            let unplaced = Subject {
                location: None,
                is_block_removed: false,
                ..subject.clone()
            };
            unplaced.hash(&mut hasher);
        }
    }
    hasher.finish()
}
