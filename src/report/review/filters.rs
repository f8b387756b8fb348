//! What `--only`, `--address` and `--ignore` leave out.

use foldhash::HashSet;

use super::draft::{Draft, DraftEdit};
use super::{Facet, ReviewOptions, Subject, paths};
use crate::analysis::edits::Globs;
use crate::analysis::findings::Finding;

/// What the filters took out of a report.
#[derive(Default)]
pub struct LeftOut {
    pub drafts: Vec<Draft>,
    pub findings: usize,
    pub ignored_edits: usize,
    /// The `--address` globs that match no change.
    pub idle_globs: Vec<String>,
}

pub fn apply(
    drafts: &mut Vec<Draft>,
    findings: &mut Vec<Finding>,
    options: &ReviewOptions,
    ignored: &Globs,
) -> LeftOut {
    let mut left_out = LeftOut::default();
    let is_idle = |glob: &&String| {
        let glob = Globs::new([*glob]);
        !drafts
            .iter()
            .any(|draft| is_named(&draft.subjects[0], &glob))
    };
    left_out.idle_globs = options.addresses.iter().filter(is_idle).cloned().collect();

    let globs = Globs::new(&options.addresses);
    left_out.drafts.extend(drafts.extract_if(.., |draft| {
        let subject = &draft.subjects[0];
        let has_action = options.only.is_empty()
            || subject
                .facets
                .iter()
                .any(|facet| options.only.contains(facet));
        draft.facet != Facet::Error
            && !(has_action && (globs.is_empty() || is_named(subject, &globs)))
    }));
    if !left_out.drafts.is_empty() {
        let (kept, dropped) = (
            changed_addresses(drafts),
            changed_addresses(&left_out.drafts),
        );
        let is_dropped = |finding: &mut Finding| {
            dropped.contains(&*finding.address) && !kept.contains(&*finding.address)
        };
        left_out.findings = findings.extract_if(.., is_dropped).count();
    }
    if !ignored.is_empty() {
        ignore(drafts, findings, ignored, &mut left_out);
    }
    left_out
}

fn is_named(subject: &Subject, globs: &Globs) -> bool {
    let mut addresses = [&subject.address].into_iter().chain(&subject.moved_from);
    addresses.any(|address| globs.cover(address))
}

fn changed_addresses(drafts: &[Draft]) -> HashSet<&str> {
    let planned = drafts.iter().filter(|draft| draft.facet != Facet::Drift);
    planned.map(|draft| &*draft.subjects[0].address).collect()
}

/// An edit stays if it forces a replacement, or if a finding is about its attribute. An item goes only
/// if it is an update with nothing else to tell.
fn ignore(drafts: &mut Vec<Draft>, findings: &[Finding], globs: &Globs, left_out: &mut LeftOut) {
    let judged: HashSet<_> = findings
        .iter()
        .map(|finding| (&*finding.address, finding.attribute.as_deref()))
        .collect();
    let flagged: HashSet<_> = findings.iter().map(|finding| &*finding.address).collect();
    let emptied = drafts.extract_if(.., |draft| {
        let address = &*draft.subjects[0].address;
        let is_ignored = |DraftEdit { edit, .. }: &mut DraftEdit| {
            edit.is_change()
                && !edit.forces_replacement
                && edit
                    .path
                    .attribute()
                    .is_none_or(|name| !judged.contains(&(address, Some(name))))
                && (globs.cover_path(address, edit.path.to_path().steps())
                    || globs.cover_spelt(address, &paths::spell(&edit.path, false)))
        };
        let ignored: Vec<_> = draft.edits.extract_if(.., is_ignored).collect();
        // An attribute's fingerprint must outlast the edit that carried it.
        for gone in ignored.iter().filter(|gone| gone.fingerprint.is_some()) {
            let attribute = gone.edit.path.attribute();
            if let Some(heir) = draft
                .edits
                .iter_mut()
                .find(|kept| kept.edit.path.attribute() == attribute)
            {
                heir.fingerprint = gone.fingerprint;
            }
        }
        left_out.ignored_edits += ignored.len();
        if ignored.is_empty() || draft.edits.iter().any(DraftEdit::is_shown_change) {
            return false;
        }
        let is_mere_update = matches!(
            draft.subjects[0].facets[..],
            [Facet::Update | Facet::Drift | Facet::Output]
        );
        is_mere_update
            && draft.notes.is_empty()
            && (draft.facet == Facet::Drift || !flagged.contains(address))
    });
    let emptied: Vec<_> = emptied.collect();
    left_out.drafts.extend(emptied);
}
