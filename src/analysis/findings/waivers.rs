//! A team's decisions to accept a finding.

use wildmatch::WildMatch;

use super::Judgement;

pub struct Waiver {
    pub rule: WildMatch,
    /// Over true addresses.
    pub glob: String,
    /// Tells apart the results of policies, whose rules often share the name `deny`.
    pub message: Option<WildMatch>,
    pub reason: String,
    /// Over the plan's path.
    pub plan: Option<String>,
}

impl Waiver {
    /// For a finding at an address that it covers. `shown` is the message as the user sees it, and
    /// may have copied it.
    pub fn covers(&self, judgement: &Judgement, shown: &str) -> bool {
        self.rule.matches(&judgement.rule)
            && self.message.as_ref().is_none_or(|glob| {
                glob.matches(shown) || glob.matches(&judgement.sentence.spell(|it| it.text.clone()))
            })
    }
}
