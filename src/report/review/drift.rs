//! Which drift a review shows, and which planned edits undo it.

use crate::analysis::edits::spelling;
use foldhash::{HashMap, HashSet};

use super::Facet;
use super::draft::Draft;
use super::entries::{Entry, Source};
use super::resource::Reviewer;
use crate::analysis::findings::Judgement;
use crate::analysis::incidental::{self, Causes};
use crate::error::Result;
use crate::model::{Change, Plan};
use crate::redact::{Redacted, has_hidden};

/// Marks the drift that nobody caused, and drops the findings that only an echo raised. Returns the
/// causes of the drift that has no finding: one that has is shown whole.
pub fn mark_incidental<'p>(
    plan: &'p Plan,
    drift: &mut [(Entry, Source)],
    builtin: &mut Vec<Judgement>,
    (of_policies, changes): (&[Judgement], &[(Entry, Source)]),
) -> Result<HashMap<&'p str, Causes>> {
    let mut causes = incidental::causes(plan)?;
    if causes.is_empty() {
        return Ok(causes);
    }
    builtin.retain(|it| {
        let causes = causes.get(&*it.address).filter(|_| it.is_drift);
        !causes.is_some_and(|causes| causes.is_echo(it.attribute.as_deref()))
    });
    // A policy's finding on a resource that the plan leaves alone may be about its drift.
    let changed = HashSet::from_iter(changes.iter().map(|(entry, _)| &*entry.address));
    let of_policies = of_policies
        .iter()
        .filter(|it| !changed.contains(&*it.address));
    for judgement in builtin.iter().filter(|it| it.is_drift).chain(of_policies) {
        causes.remove(&*judgement.address);
    }
    for (entry, _) in drift {
        entry.is_incidental = entry.facet() == Facet::Drift
            && !entry.is_deposed
            && causes
                .get(&*entry.address)
                .is_some_and(Causes::is_incidental);
    }
    Ok(causes)
}

/// Leaves only the names of the attributes that nobody changed. Such a fold has no note.
pub fn fold_incidental(draft: &mut Draft, causes: &Causes) {
    for draft in draft.edits.iter_mut().filter(|it| it.is_shown_change()) {
        let edit = &mut draft.edit;
        if edit.path.attribute().is_some_and(|it| causes.explains(it)) {
            (edit.before, edit.after, edit.note) = (None, None, None);
            draft.is_folded = true;
        }
    }
}

impl Reviewer<'_> {
    /// Marks the planned edits that put back what drifted, or that overwrite it.
    pub fn relate(self, item: &mut Draft, planned: &Redacted<Change>, drift: &Redacted<Change>) {
        if drift.delta.after.is_null() {
            return item.notes.extend(
                (item.facet == Facet::Create)
                    .then(|| "this undoes drift: it was deleted outside the engine".into()),
            );
        }
        if !matches!(item.facet, Facet::Update | Facet::Replace) {
            return;
        }
        // The edits that would undo the drift, and where they are.
        let undoing = self.between(planned, &drift.delta.after, &drift.delta.before);
        let undoing = undoing.iter().filter(|draft| draft.is_shown_change());
        let undoing: HashSet<_> = undoing
            .map(|draft| &draft.edit)
            .map(|edit| (&edit.path, edit.kind, &edit.before, &edit.after))
            .collect();
        let drifted: HashSet<_> = undoing.iter().map(|(path, ..)| *path).collect();
        let mut overwritten = Vec::new();
        for draft in item
            .edits
            .iter_mut()
            .filter(|draft| draft.is_shown_change())
        {
            let edit = &draft.edit;
            // Hidden values are numbered apart in each change, so theirs can't be matched.
            let mut values = edit.before.iter().chain(&edit.after);
            draft.undoes_drift =
                undoing.contains(&(&edit.path, edit.kind, &edit.before, &edit.after))
                    && !values.any(|value| has_hidden(value, edit.path.layer()));
            let attribute = planned
                .delta
                .after
                .at(edit.path.attribute().unwrap_or_default());
            if !draft.undoes_drift && !attribute.is_unknown() && drifted.contains(&edit.path) {
                overwritten.push(spelling::spell(&edit.path, false));
            }
        }
        overwritten.sort();
        overwritten.dedup();
        if !overwritten.is_empty() {
            item.notes.push(format!(
                "{} also changed outside the engine",
                overwritten.join(", ")
            ));
        }
    }
}
