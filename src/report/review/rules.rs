//! Which rules a review applies, beside or in place of the built-in ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::entries::Entry;
use super::scope::PlanPaths;
use super::{Facet, Order};
use crate::analysis::edits::Globs;
use crate::analysis::findings::{Finding, Judgement, Origin, Sentence, Severity, Waiver, sentence};
use crate::error::Result;
use crate::model::Plan;
use crate::parallel;
use crate::redact::{Quoter, Redactor};
use crate::text::visible;

#[derive(Default)]
pub struct Rules {
    pub omits_builtin: bool,
    pub denials: Vec<Denial>,
    pub waivers: Vec<Waiver>,
    /// In place of a rule's own. `None` switches it off.
    pub severities: BTreeMap<String, Option<Severity>>,
    /// That of the team's settings.
    pub directory: PathBuf,
    #[cfg(feature = "rego")]
    pub policies: Option<crate::analysis::rego::Policies>,
    /// Whether the policies read the JSON of `--extended`.
    pub is_extended: bool,
    /// The same for `--infer`.
    pub is_inferred: bool,
}

/// `--deny ACTIONS:GLOB`.
pub struct Denial {
    /// Each with the word that the user would write for it.
    pub actions: Vec<(Facet, String)>,
    pub glob: String,
    pub plan: Option<String>,
}

/// A redacted finding, with what filters need to know of it.
pub struct Raised {
    /// The true address.
    pub address: String,
    pub is_drift: bool,
    pub finding: Finding,
    pub has_withheld: bool,
    /// Indexes into the waivers.
    pub waivers: Vec<usize>,
}

impl Rules {
    /// The built-in rules' findings, then the policies', then the denials, with the weightiest first.
    pub(super) fn findings(
        &self,
        (plan, paths): (&Plan, &PlanPaths),
        entries: &[Entry],
        (of_plan, of_policies): (&[Judgement], &[Judgement]),
        redactor: &Redactor,
    ) -> Result<Vec<Raised>> {
        let denied = self.denied(entries, paths);
        let is_for_plan = Vec::from_iter(
            self.waivers
                .iter()
                .map(|it| paths.are_covered_by(it.plan.as_deref()) == Some(true)),
        );
        let builtin = entries
            .iter()
            .flat_map(|entry| &entry.judgements)
            .chain(of_plan);
        let builtins = builtin.clone().count();
        let all = Vec::from_iter(builtin.chain(of_policies).chain(&denied));
        let for_messages = (!of_policies.is_empty())
            .then(|| redactor.for_messages())
            .transpose()?;
        let redact = |text: &str| {
            for_messages
                .as_ref()
                .map_or_else(|| redactor.redacted_text(text), |it| it(text))
        };
        let quoter = Quoter::new(redactor, plan);
        let waived = Globs::new(self.waivers.iter().map(|waiver| &waiver.glob));
        let mut raised = parallel::map(all.len(), |index| {
            let (judgement, is_builtin) = (all[index], index < builtins);
            let (address, attribute) = (&*judgement.address, judgement.attribute.as_deref());
            let (message, has_withheld) = quoter.sentence(judgement, &redact)?;
            let message = if is_builtin {
                visible(&message).into()
            } else {
                message
            };
            let covers = |&index: &usize| {
                is_for_plan[index] && self.waivers[index].covers(judgement, &message)
            };
            let mut waivers = Vec::from_iter(waived.matching(address).filter(covers));
            let mut reason = waivers.first().map(|&index| &self.waivers[index].reason);
            for other in &judgement.others {
                let count = waivers.len();
                waivers.extend(waived.matching(other).filter(covers));
                reason = reason.filter(|_| waivers.len() > count);
            }
            let finding = Finding {
                rule: judgement.rule.to_string(),
                severity: self
                    .severities
                    .get(&*judgement.rule)
                    .and_then(|it| *it)
                    .unwrap_or(judgement.severity),
                address: redactor.address(address).into(),
                message,
                attribute: attribute.map(|name| {
                    if is_builtin {
                        name.into()
                    } else {
                        redact(name)
                    }
                }),
                example: quoter.example(judgement)?,
                location: None,
                waived: reason.cloned(),
            };
            Ok(Raised {
                address: address.into(),
                is_drift: judgement.is_drift,
                finding,
                has_withheld,
                waivers,
            })
        })?;
        raised.sort_by_key(|it| std::cmp::Reverse(it.finding.weight()));
        Ok(raised)
    }

    /// Takes out the findings of the rules that are off, and counts them.
    pub(super) fn switch_off(&self, findings: &mut Vec<Raised>) -> BTreeMap<String, usize> {
        let mut counts = BTreeMap::new();
        let is_off = |it: &mut Raised| self.severities.get(&it.finding.rule) == Some(&None);
        for raised in findings.extract_if(.., is_off) {
            *counts.entry(raised.finding.rule).or_default() += 1;
        }
        counts
    }

    /// The globs over addresses of the denials and the waivers for one plan.
    pub(super) fn globs(&self, paths: &PlanPaths) -> impl Iterator<Item = &String> {
        let denials = self.denials.iter().filter(|it| it.is_for(paths));
        denials
            .map(|it| &it.glob)
            .chain(self.waivers.iter().map(|it| &it.glob))
            .filter(|it| *it != "*")
    }

    /// About the policies themselves, whatever the plans.
    pub fn policy_warnings(&self) -> Vec<String> {
        #[cfg(feature = "rego")]
        if let Some(policies) = &self.policies {
            return policies.warnings.clone();
        }
        Vec::new()
    }

    /// In the order of the denials.
    fn denied(&self, entries: &[Entry], paths: &PlanPaths) -> Vec<Judgement> {
        let is_for_plan = Vec::from_iter(self.denials.iter().map(|it| it.is_for(paths)));
        let globs = Globs::new(self.denials.iter().map(|denial| &denial.glob));
        let mut matches = Vec::new();
        for (place, entry) in entries.iter().enumerate().filter(|_| !globs.is_empty()) {
            let denials = entry
                .addresses()
                .flat_map(|address| globs.matching(address));
            matches.extend(denials.map(|denial| (denial, place)));
        }
        matches.retain(|(denial, _)| is_for_plan[*denial]);
        matches.sort_unstable();
        matches.dedup();
        let judged = matches
            .into_iter()
            .filter_map(|(denial, place)| self.denials[denial].judge(&entries[place]));
        judged.collect()
    }
}

impl Denial {
    /// A plan whose path we don't know may be any.
    fn is_for(&self, paths: &PlanPaths) -> bool {
        paths.are_covered_by(self.plan.as_deref()) != Some(false)
    }

    fn judge(&self, entry: &Entry) -> Option<Judgement> {
        if entry.is_incidental {
            return None;
        }
        let destroys_old = matches!(
            entry.order,
            Some(Order::DestroyThenCreate | Order::CreateThenDestroy)
        ) && entry.facet() == Facet::Replace;
        let (facet, word) = self.actions.iter().find(|(facet, _)| {
            entry.facets.contains(facet) || *facet == Facet::Destroy && destroys_old
        })?;
        let how = match entry.facets.contains(facet) {
            true => "",
            false => "The replacement destroys the old object. ",
        };
        let flag = Sentence::from_outside(Origin::Public, format!("{word}:{}", self.glob));
        let sentence = sentence!("{}This is denied by --deny {}.", how, flag);
        Some(Judgement::new(
            &entry.address,
            format!("deny-{word}"),
            Severity::High,
            "",
            sentence,
        ))
    }
}
