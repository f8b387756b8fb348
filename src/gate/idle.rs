//! Warnings of the rules that can't fire, or are switched off.

use std::collections::BTreeMap;

use super::Gate;
use crate::report::review::{PlanReport, unmatched};
use crate::text::count;

impl Gate {
    pub(super) fn idle_rules(&self, reports: &[PlanReport]) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.rules.denials.iter().filter_map(|denial| {
            let (glob, hint) = (&denial.glob, unmatched::hint(reports, &denial.glob)?);
            Some(format!(
                "the denial for {glob} matches nothing in any plan or its state{hint}"
            ))
        }));
        warnings.dedup();
        let mut counts = BTreeMap::<_, usize>::new();
        for (rule, found) in reports.iter().flat_map(|it| &it.switched_off) {
            *counts.entry(rule).or_default() += found;
        }
        warnings.extend(counts.into_iter().map(|(rule, found)| {
            format!(
                "the settings switch {rule} off, which leaves out {}",
                count(found, "finding")
            )
        }));
        warnings
    }
}
