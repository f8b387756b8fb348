//! What in a plan needs a decision. `docs/findings.md` lists the rules.
//!
//! Every rule judges what differs: an exposure or a grant is a finding only if it is new.

pub mod access;
mod breakage;
mod drift;
mod expiry;
mod exposure;
mod fates;
mod finding;
mod infrastructure;
mod judged;
mod judgement;
mod lapses;
mod lock_out;
mod loss;
mod manifests;
mod rule;
mod sentence;
mod settings;
#[cfg(test)]
mod tests;
mod types;
mod unreadable;
mod values;
mod waivers;

pub use finding::{Finding, Location, Severity};

pub use judged::{Judged, outranks_ignore};
pub use judgement::Judgement;
pub use rule::Rule;
pub(crate) use sentence::sentence;
pub use sentence::{Origin, Sentence};
pub use waivers::Waiver;

use crate::address::Mode;
use crate::error::Result;
use crate::model::{Action, Change, Plan};
use crate::parallel;
use crate::value::Value;
use infrastructure::{Infrastructure, Span};
use judgement::Judgements;

type Together = fn(&Infrastructure) -> Result<Vec<Judgement>>;

/// The rules that put several resources together.
const TOGETHER: &[Together] = &[
    access::aws::judge,
    lapses::judge,
    expiry::judge,
    lock_out::judge,
    exposure::judge,
    breakage::judge,
    breakage::judge_updates,
    access::roles::judge,
];

/// What the rules say of a plan in clear, beyond what [`judge_change`] says of each change.
pub fn judge_plan(plan: &Plan) -> Result<Vec<Judgement>> {
    let mut found = judge_together(&Infrastructure::new(plan, Span::Plan))?;
    found.extend(drift::judge(plan)?);
    Ok(found)
}

fn judge_together(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let is_large = parallel::is_worth_it(infrastructure.plan.changes.len());
    let found = parallel::each(is_large, TOGETHER, |rule| rule(infrastructure));
    let found: Result<Vec<_>> = found.into_iter().collect();
    Ok(found?.into_iter().flatten().collect())
}

/// The rules that need only one change. `has_sources` says whether inference could read them.
pub fn judge_change(change: &Change, has_sources: &dyn Fn() -> bool) -> Vec<Judgement> {
    if change.mode() != Mode::Managed || types::LOCAL.contains(&change.type_name()) {
        return Vec::new();
    }
    let mut out = Judgements::default();
    if change.action().deletes() {
        loss::judge(change, &mut out);
    }
    if matches!(change.after(), Value::Object(_)) && change.action() != Action::NoOp {
        settings::judge(change, &mut out);
        unreadable::judge(change, has_sources, &mut out);
    }
    out.into_distinct(change.address())
}
