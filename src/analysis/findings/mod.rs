//! What in a plan needs a decision. `docs/findings.md` lists the rules.
//!
//! Each change is judged alone, and by what differs: an exposure or a grant is a finding only
//! if the old object did not have it.

mod attributes;
mod finding;
mod grants;
mod ingress;
mod judgement;
mod loss;
mod openings;
mod policy;
mod ports;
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

pub use judgement::Judgement;
pub(crate) use sentence::sentence;
pub use sentence::{Origin, Quote, Sentence};
pub use waivers::Waiver;

use crate::address::Mode;
use crate::model::{Action, Change};
use crate::value::Value;
use judgement::Judgements;

/// What the built-in rules say of one change, which is in clear.
pub fn judge(change: &Change) -> Vec<Judgement> {
    judge_with(change, &|| true)
}

/// `has_sources` says whether inference could read them.
pub fn judge_with(change: &Change, has_sources: &dyn Fn() -> bool) -> Vec<Judgement> {
    if change.mode() != Mode::Managed || types::LOCAL.contains(&change.type_name()) {
        return Vec::new();
    }
    let mut out = Judgements::default();
    if change.action().deletes() {
        loss::judge(change, &mut out);
    }
    if matches!(change.after(), Value::Object(_)) && change.action() != Action::NoOp {
        settings::judge(change, &mut out);
        ingress::judge(change, &mut out);
        grants::judge(change, &mut out);
        unreadable::judge(change, has_sources, &mut out);
    }
    out.into_distinct()
}
