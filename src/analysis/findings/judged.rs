//! The attributes that have a finding. No `--ignore` leaves one of them out.

use foldhash::HashMap;

use super::infrastructure::{Infrastructure, Span};
use super::{Rule, Severity, judge_change, judge_together};
use crate::error::Result;
use crate::model::Plan;
use crate::parallel;

/// Any edit to some attributes restarts a machine or shifts a little traffic, and who ignores one knows that.
pub fn outranks_ignore(rule: &str, severity: Severity) -> bool {
    let is_routine = [Rule::Outage, Rule::Restart]
        .iter()
        .any(|it| it.name() == rule)
        && severity < Severity::High
        || rule == Rule::NewAccess.name() && severity == Severity::Low;
    !is_routine
}

/// By true address.
#[derive(Default)]
pub struct Judged(HashMap<String, Vec<String>>);

impl Judged {
    pub fn of(plan: &Plan) -> Result<Self> {
        let judge = |change: &_| judge_change(change, &|| true);
        let alone = parallel::map(plan.changes.len(), |at| Ok(judge(&plan.changes.get(at)?)))?;
        let deferred = plan.deferred.iter().map(|it| judge(&it.change));
        let together = judge_together(&Infrastructure::new(plan, Span::Plan))?;
        let mut names = HashMap::<_, Vec<_>>::default();
        for found in alone
            .into_iter()
            .chain(deferred)
            .flatten()
            .chain(together)
            .filter(|it| outranks_ignore(&it.rule, it.severity))
        {
            names
                .entry(found.address)
                .or_default()
                .extend(found.attribute);
        }
        Ok(Self(names))
    }

    pub fn attributes(&self, address: &str) -> &[String] {
        self.0.get(address).map_or(&[], Vec::as_slice)
    }
}
