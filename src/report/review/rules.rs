//! Which rules a review applies, beside or in place of the built-in ones.

use super::entries::{Entry, Source};
use super::{Facet, Order};
use crate::analysis::edits::Globs;
use crate::analysis::findings::{Finding, Judgement, Origin, Sentence, Severity, Waiver, sentence};
use crate::error::Result;
use crate::model::Change;
use crate::parallel;
use crate::redact::Redactor;
use crate::text::visible;

#[derive(Default)]
pub struct Rules {
    pub omits_builtin: bool,
    pub denials: Vec<Denial>,
    pub waivers: Vec<Waiver>,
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
}

/// A redacted finding, with what filters need to know of it.
pub struct Raised<'p> {
    /// The true address.
    pub address: &'p str,
    pub finding: Finding,
    pub has_withheld: bool,
    /// Indexes into the waivers.
    pub waivers: Vec<usize>,
}

impl Rules {
    /// The built-in rules' findings, then the policies', then the denials, with the weightiest first.
    pub(super) fn findings<'p>(
        &self,
        entries: &'p [Entry],
        sources: &[Source],
        of_policies: &'p [(String, Judgement)],
        redactor: &Redactor,
    ) -> Result<Vec<Raised<'p>>> {
        let denied = self.denied(entries);
        let builtin = entries.iter().zip(sources).flat_map(|(entry, source)| {
            (entry.judgements.iter()).map(|judgement| (&*entry.address, source.change(), judgement))
        });
        let all: Vec<(&'p str, Option<&Change>, &Judgement)> = builtin
            .chain(
                of_policies
                    .iter()
                    .map(|(address, it)| (&**address, None, it)),
            )
            .chain(denied.iter().map(|(address, it)| (*address, None, it)))
            .collect();
        let for_messages = (!of_policies.is_empty())
            .then(|| redactor.for_messages())
            .transpose()?;
        let redact = |text: &str| {
            for_messages
                .as_ref()
                .map_or_else(|| redactor.redacted_text(text), |it| it(text))
        };
        let waived = Globs::new(self.waivers.iter().map(|waiver| &waiver.glob));
        let mut raised = parallel::map(all.len(), |index| {
            let (address, change, judgement) = all[index];
            let attribute = judgement.attribute.as_deref();
            let (message, has_withheld) =
                redactor.sentence(&judgement.sentence, change, attribute, &redact);
            let message = if change.is_some() {
                visible(&message).into()
            } else {
                message
            };
            let covers = |&index: &usize| self.waivers[index].covers(judgement, &message);
            let waivers = Vec::from_iter(waived.matching(address).filter(covers));
            let finding = Finding {
                rule: judgement.rule.to_string(),
                severity: judgement.severity,
                address: redactor.address(address).into(),
                message,
                attribute: attribute.map(|name| {
                    if change.is_some() {
                        name.into()
                    } else {
                        redact(name)
                    }
                }),
                location: None,
                waived: waivers
                    .first()
                    .map(|&index| self.waivers[index].reason.clone()),
            };
            Ok(Raised {
                address,
                finding,
                has_withheld,
                waivers,
            })
        })?;
        raised.sort_by_key(|it| std::cmp::Reverse(it.finding.weight()));
        Ok(raised)
    }

    /// In the order of the denials.
    fn denied<'p>(&self, entries: &'p [Entry]) -> Vec<(&'p str, Judgement)> {
        let globs = Globs::new(self.denials.iter().map(|denial| &denial.glob));
        let mut matches = Vec::new();
        for (place, entry) in entries.iter().enumerate().filter(|_| !globs.is_empty()) {
            let denials = entry
                .addresses()
                .flat_map(|address| globs.matching(address));
            matches.extend(denials.map(|denial| (denial, place)));
        }
        matches.sort_unstable();
        matches.dedup();
        let judged = matches.into_iter().filter_map(|(denial, place)| {
            let entry = &entries[place];
            Some((&*entry.address, self.denials[denial].judge(entry)?))
        });
        judged.collect()
    }
}

impl Denial {
    fn judge(&self, entry: &Entry) -> Option<Judgement> {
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
        let flag = Sentence::from_outside(Origin::User, format!("{word}:{}", self.glob));
        Some(Judgement {
            rule: format!("deny-{word}").into(),
            severity: Severity::High,
            attribute: None,
            sentence: sentence!("{}This is denied by --deny {}.", how, flag),
        })
    }
}
