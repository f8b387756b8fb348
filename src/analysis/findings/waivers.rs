//! A team's decisions to accept a finding.

use super::Finding;
use crate::analysis::edits::Globs;
use wildmatch::WildMatch;

pub struct Waiver {
    pub rule: WildMatch,
    pub address: Globs,
    /// Tells apart the results of policies, whose rules often share the name `deny`.
    pub message: Option<WildMatch>,
    pub reason: String,
}

impl Waiver {
    pub fn covers(&self, finding: &Finding) -> bool {
        self.rule.matches(&finding.rule)
            && self.address.cover(&finding.address)
            && self
                .message
                .as_ref()
                .is_none_or(|glob| glob.matches(&finding.message))
    }
}
