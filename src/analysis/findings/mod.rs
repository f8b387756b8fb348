//! What in a plan needs a decision. `docs/findings.md` lists the rules.
//!
//! Each change is judged alone, and by what differs: an exposure or a grant is a finding only
//! if the old object did not have it.

mod attributes;
mod finding;
mod grants;
mod ingress;
mod loss;
mod openings;
mod policy;
mod ports;
mod rule;
mod settings;
#[cfg(test)]
mod tests;
mod types;
mod verdicts;
mod waivers;

pub use finding::{Finding, Location, Severity};

pub use waivers::Waiver;

use crate::address::Mode;
use crate::model::{Action, Change};
use crate::value::Value;
use verdicts::Verdicts;

/// The findings of one redacted change, without their locations.
pub fn judge(change: &Change) -> Vec<Finding> {
    if change.mode() != Mode::Managed || types::LOCAL.contains(&change.type_name()) {
        return Vec::new();
    }
    let mut verdicts = Verdicts::default();
    if change.action().deletes() {
        loss::judge(change, &mut verdicts);
    }
    if matches!(change.after(), Value::Object(_)) && change.action() != Action::NoOp {
        settings::judge(change, &mut verdicts);
        ingress::judge(change, &mut verdicts);
        grants::judge(change, &mut verdicts);
    }
    verdicts.into_findings(change.address())
}
