//! How much it matters that somebody gains a resource, or may assume a role.

use super::accounts::Accounts;
use super::comparison::{Comparison, Gain};
use super::holders::Kind;
use super::strangers::Strangers;
use super::verdict::{Grade, Graded, held_back};
use crate::analysis::findings::Severity::{High, Low, Medium};
use crate::analysis::findings::access::policy::{
    Dimension, Obstacle, Request, Statement, TooComplex, is_open, readable,
};
use crate::analysis::findings::rule::Rule;

pub fn grade<'s>(
    comparison: &Comparison<'s>,
    gains: &[Gain<'s>],
    kind: Kind,
    accounts: &Accounts,
) -> Result<Vec<Graded<'s>>, TooComplex> {
    let strangers = Strangers::new(&comparison.new.statements);
    let grader = Grader {
        comparison,
        kind,
        accounts,
        strangers,
    };
    gains.iter().map(|gain| grader.grade(gain)).collect()
}

struct Grader<'g, 's> {
    comparison: &'g Comparison<'s>,
    kind: Kind,
    accounts: &'g Accounts,
    strangers: Strangers,
}

type Found = Result<Option<(Grade, Request)>, TooComplex>;

impl<'s> Grader<'_, 's> {
    fn grade(&self, gain: &Gain<'s>) -> Result<Graded<'s>, TooComplex> {
        let mut worst = held_back(self.comparison, gain);
        for test in [
            Self::wildcard,
            Self::outside_account,
            Self::subjects,
            Self::anyone,
        ] {
            if let Some((grade, request)) = test(self, gain)?
                && grade.severity >= worst.grade.severity
            {
                worst = Graded::new(grade, gain, request);
            }
        }
        Ok(worst)
    }

    /// A gained request by a principal whose kind and account `is_wanted` accepts.
    fn by(
        &self,
        gain: &Gain,
        is_wanted: impl Fn(&str, &str) -> bool,
    ) -> Result<Option<Request>, TooComplex> {
        let among = |dimension: &Dimension, value: &str| {
            *dimension != Dimension::Principal || {
                let (kind, account) = kind_and_account(value);
                is_wanted(&kind, &account)
            }
        };
        self.comparison
            .gained(&gain.pattern, Some(gain.statement), &among)
    }

    fn anyone(&self, gain: &Gain) -> Found {
        let among = |dimension: &Dimension, value: &str| {
            self.strangers.can_have(gain.statement, dimension, value)
        };
        let request = self
            .comparison
            .gained(&gain.pattern, Some(gain.statement), &among)?;
        let severity = if self.kind == Kind::PrivateResource {
            Medium
        } else {
            High
        };
        Ok(request.map(|it| (Grade::new(severity, Rule::PublicAccess, ""), it)))
    }

    fn outside_account(&self, gain: &Gain) -> Found {
        // Every key needs such a statement for its own account, for IAM to apply at all.
        if !self.accounts.are_known() && gain.action.starts_with("kms:") {
            return Ok(None);
        }
        let is_outside = |kind: &str, account: &str| {
            kind == "AWS" && self.accounts.is_outside(account) && !is_home(gain.statement, account)
        };
        let old = &self.comparison.old.statements;
        let is_new = |account: &str| !old.iter().any(|it| trusts(it, account));
        // Where a new plan doesn't show its own account, this may well be it.
        let is_sure = self.accounts.are_known() || !old.is_empty();
        let note = if self.accounts.are_known() {
            "is an outside account"
        } else {
            "may be an outside account"
        };
        if self.kind == Kind::Trust
            && is_sure
            && let Some(request) = self.by(gain, |kind, it| is_outside(kind, it) && is_new(it))?
        {
            return Ok(Some((Grade::new(High, Rule::NewAccess, note), request)));
        }
        Ok(self
            .by(gain, is_outside)?
            .map(|it| (Grade::new(Medium, Rule::NewAccess, note), it)))
    }

    /// More of an identity provider's subjects may assume the role.
    fn subjects(&self, gain: &Gain) -> Found {
        let Some(request) = self.by(gain, |kind, _| kind == "Federated")? else {
            return Ok(None);
        };
        let is_subject = |key: &str| key.to_ascii_lowercase().ends_with(":sub");
        let subjects = request
            .0
            .iter()
            .filter(|it| matches!(&it.0, Dimension::Key(key) if is_subject(key)));
        let subjects = Vec::from_iter(subjects.flat_map(|it| &it.1));
        let severity = match self.comparison.obstacle(&request) {
            Obstacle::Conditions(_, keys) if keys.iter().any(|it| is_subject(it)) => {
                // One subject in place of another is no wider set.
                let is_swap = !subjects.is_empty() && self.comparison.loses(&gain.pattern)?;
                let is_named = subjects.iter().all(|it| !is_open(it));
                if is_swap && is_named { Medium } else { High }
            }
            _ => Low,
        };
        Ok((severity != Low).then(|| (Grade::new(severity, Rule::NewAccess, ""), request)))
    }

    /// All of a service's actions include those that change the policy. A key's administrators need them.
    fn wildcard(&self, gain: &Gain) -> Found {
        let is_whole = gain.action == "*" || gain.action.ends_with(":*");
        if !is_whole || self.kind == Kind::Trust || gain.action.starts_with("kms:") {
            return Ok(None);
        }
        let request = self.by(gain, |kind, _| kind != "Service")?;
        Ok(request.map(|it| (Grade::new(Medium, Rule::WildcardAction, ""), it)))
    }
}

pub fn kind_and_account(principal: &str) -> (String, String) {
    let principal = readable(principal);
    let mut parts = principal.split(':').map(String::from);
    (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    )
}

fn names(statement: &Statement, dimension: Dimension, account: &str) -> bool {
    let element = statement.element(&dimension).filter(|it| !it.is_negated);
    element.is_some_and(|it| it.written.iter().any(|it| it.contains(account)))
}

fn trusts(statement: &Statement, account: &str) -> bool {
    statement.effect == crate::analysis::findings::access::policy::Effect::Allow
        && names(statement, Dimension::Principal, account)
}

/// A resource's policy can only be about that resource, so its ARN has the resource's account.
fn is_home(statement: &Statement, account: &str) -> bool {
    let resources = statement
        .element(&Dimension::Resource)
        .into_iter()
        .flat_map(|it| &it.written);
    resources
        .filter_map(|it| it.split(':').nth(4))
        .any(|it| it == account)
}
