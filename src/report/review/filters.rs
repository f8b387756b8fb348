//! What `--only`, `--address` and `--ignore` leave out. They see true addresses and values.

use foldhash::HashSet;

use super::draft::{Draft, DraftEdit};
use super::entries::{Entry, Source};
use super::resource::Reviewer;
use super::rules::Raised;
use super::{Facet, ReviewOptions};
use crate::analysis::edits::{Edit, Globs};
use crate::analysis::findings::outranks_ignore;
use crate::value::Path;

/// What the filters take out of a report.
#[derive(Default)]
pub struct LeftOut {
    /// For each entry.
    pub is_out: Vec<bool>,
    pub findings: usize,
    pub ignored_edits: usize,
    /// The `--address` globs that match no change.
    pub idle_globs: Vec<String>,
}

impl LeftOut {
    /// Applies `--only` and `--address`.
    pub fn select(entries: &[Entry], findings: &mut Vec<Raised>, options: &ReviewOptions) -> Self {
        let globs = Globs::new(&options.addresses);
        let mut is_idle = vec![true; options.addresses.len()];
        let is_out = Vec::from_iter(entries.iter().map(|entry| {
            let naming = entry
                .addresses()
                .flat_map(|address| globs.matching(address));
            let is_named = naming.inspect(|&glob| is_idle[glob] = false).count() > 0;
            let has_action =
                options.only.is_empty() || entry.facets.iter().any(|it| options.only.contains(it));
            entry.facet() != Facet::Error && !(has_action && (globs.is_empty() || is_named))
        }));
        let mut dropped = 0;
        if is_out.contains(&true) {
            let [kept, gone] = [false, true].map(|wanted| {
                let chosen = entries
                    .iter()
                    .zip(&is_out)
                    .filter(|(entry, is_out)| **is_out == wanted && entry.facet() != Facet::Drift);
                HashSet::from_iter(chosen.map(|(entry, _)| &*entry.address))
            });
            let is_dropped =
                |it: &mut Raised| gone.contains(&*it.address) && !kept.contains(&*it.address);
            dropped = findings.extract_if(.., is_dropped).count();
        }
        let idle = options.addresses.iter().zip(is_idle).filter(|it| it.1);
        Self {
            is_out,
            findings: dropped,
            ignored_edits: 0,
            idle_globs: idle.map(|(glob, _)| glob.clone()).collect(),
        }
    }

    /// An edit stays if it forces a replacement, or if a finding is about its attribute. An item
    /// goes only if it is an update with nothing else to tell.
    pub fn ignore(
        &mut self,
        (entries, sources, drafts): (&[Entry], &[Source], &mut [Draft]),
        findings: &[Raised],
        globs: &Globs,
        reviewer: Reviewer,
    ) {
        let judged = findings
            .iter()
            .filter(|it| outranks_ignore(&it.finding.rule, it.finding.severity))
            .map(|it| (&*it.address, it.finding.attribute.as_deref()));
        let judged = HashSet::from_iter(judged);
        let flagged = HashSet::from_iter(findings.iter().map(|it| (&*it.address, it.is_drift)));
        for (((entry, source), draft), is_out) in entries
            .iter()
            .zip(sources)
            .zip(drafts)
            .zip(&mut self.is_out)
        {
            if *is_out {
                continue;
            }
            let address = &*entry.address;
            let covers = |edit: &Edit| globs.cover_edit(address, &edit.path);
            let clear = std::cell::LazyCell::new(|| reviewer.clear_edits(source));
            let shown = HashSet::from_iter(draft.edits.iter().map(|it| it.edit.path.to_path()));
            let is_ignored = |draft: &mut DraftEdit| {
                let edit = &draft.edit;
                let is_judged = |name| judged.contains(&(address, Some(name)));
                edit.is_change()
                    && !edit.forces_replacement
                    && !edit.path.attribute().is_some_and(is_judged)
                    && (covers(edit)
                        || draft.may_stand_for_others()
                            && stands_only_for(edit, &clear, &shown, covers))
            };
            let ignored = draft.edits.extract_if(.., is_ignored).count();
            self.ignored_edits += ignored;
            *is_out = ignored > 0
                && !draft.edits.iter().any(DraftEdit::is_shown_change)
                && matches!(
                    entry.facets[..],
                    [Facet::Update | Facet::Drift | Facet::Output]
                )
                && draft.notes.is_empty()
                && !flagged.contains(&(address, entry.facet() == Facet::Drift));
        }
    }
}

/// Whether the true edits behind a redacted one are all covered. Where redaction has renamed or
/// moved a part, they are all those of its attribute that are not `shown` as they are.
fn stands_only_for(
    edit: &Edit,
    clear: &[Edit],
    shown: &HashSet<Path>,
    covers: impl Fn(&Edit) -> bool,
) -> bool {
    let path = edit.path.to_path();
    let of_attribute = (clear.iter()).filter(|it| it.path.attribute() == edit.path.attribute());
    let is_below = |it: &&Edit| it.path.to_path().steps().starts_with(path.steps());
    let mut behind = Vec::from_iter(of_attribute.clone().filter(is_below));
    if behind.is_empty() {
        behind.extend(of_attribute.filter(|it| !shown.contains(&it.path.to_path())));
    }
    !behind.is_empty() && behind.into_iter().all(covers)
}
