//! Which rules a review applies, beside or in place of the built-in ones.

use super::draft::Draft;
use super::{Facet, Order};
use crate::analysis::edits::Globs;
use crate::analysis::findings::{Finding, Severity, Waiver};

#[derive(Default)]
pub struct Rules {
    pub omits_builtin: bool,
    pub denials: Vec<Denial>,
    pub waivers: Vec<Waiver>,
    #[cfg(feature = "rego")]
    pub policies: Option<crate::analysis::rego::Policies>,
    /// Whether the policies read the JSON of `--extended`.
    pub is_extended: bool,
}

/// `--deny ACTIONS:GLOB`.
pub struct Denial {
    /// Each with the word that the user would write for it.
    pub actions: Vec<(Facet, String)>,
    pub glob: String,
    pub addresses: Globs,
}

impl Rules {
    /// Adds what is denied, waives what is waived, and puts the weightiest first.
    pub(super) fn complete(&self, findings: &mut Vec<Finding>, drafts: &[Draft]) {
        for denial in &self.denials {
            findings.extend(drafts.iter().filter_map(|draft| denial.judge(draft)));
        }
        for finding in findings.iter_mut() {
            let waiver = self.waivers.iter().find(|waiver| waiver.covers(finding));
            finding.waived = waiver.map(|waiver| waiver.reason.clone());
        }
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.weight()));
    }
}

impl Denial {
    fn judge(&self, draft: &Draft) -> Option<Finding> {
        let subject = &draft.subjects[0];
        let destroys_old = matches!(
            draft.order,
            Some(Order::DestroyThenCreate | Order::CreateThenDestroy)
        ) && draft.facet == Facet::Replace;
        let (facet, word) = self.actions.iter().find(|(facet, _)| {
            subject.facets.contains(facet) || *facet == Facet::Destroy && destroys_old
        })?;
        let mut addresses = [&subject.address].into_iter().chain(&subject.moved_from);
        let how = if subject.facets.contains(facet) {
            ""
        } else {
            "The replacement destroys the old object. "
        };
        addresses
            .any(|address| self.addresses.cover(address))
            .then(|| {
                let message = format!("{how}This is denied by --deny {word}:{}.", self.glob);
                Finding::new(
                    format!("deny-{word}"),
                    Severity::High,
                    subject.address.clone(),
                    message,
                )
            })
    }
}
