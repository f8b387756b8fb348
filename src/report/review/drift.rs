//! Which planned edits undo what changed outside the engine.

use crate::analysis::edits::spelling;
use foldhash::HashSet;

use super::Facet;
use super::draft::Draft;
use super::resource::Reviewer;
use crate::model::Change;
use crate::redact::{Redacted, has_hidden};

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
