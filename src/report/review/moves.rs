//! What a review says about probable moves.

use foldhash::HashMap;

use super::draft::Draft;
use super::entries::Entry;
use super::resource::{Reviewer, fingerprint};
use crate::analysis::edits::Kind;
use crate::analysis::moves::{self, pairing::Pair};
use crate::error::Result;
use crate::model::{Change, Plan};
use crate::report::moves::{doubt, replacement, summary};

/// Says which objects have probably moved. Each entry has the draft at its index.
pub fn annotate(
    plan: &Plan,
    reviewer: Reviewer,
    entries: &[Entry],
    drafts: &mut [Draft],
) -> Result<()> {
    let moves = moves::find(plan)?;
    if moves.changes.is_empty() && moves.shifts.is_empty() {
        return Ok(());
    }
    let places: HashMap<_, _> = (entries.iter().enumerate())
        .filter(|(_, entry)| !entry.is_deposed)
        .map(|(place, entry)| (&*entry.address, place))
        .collect();
    let place = |change: &Change| places.get(change.address()).copied();
    for pair in &moves.pairs {
        let (old, new) = (&moves.changes[pair.from], &moves.changes[pair.to]);
        if let (Some(from), Some(to)) = (place(old), place(new)) {
            drafts[from].subjects[0].probably_moved_to =
                Some(drafts[to].subjects[0].address.clone());
            drafts[to].subjects[0].probably_moved_from =
                Some(drafts[from].subjects[0].address.clone());
            describe(reviewer, old, new, pair, &mut drafts[to]);
        }
    }
    for pair in &moves.doubtful {
        // The create says it, so that the destroy reads as the loss that it may be.
        if let (Some(from), Some(to), Some(why)) = (
            place(&moves.changes[pair.from]),
            place(&moves.changes[pair.to]),
            pair.doubt,
        ) {
            let old = &drafts[from].subjects[0].address;
            let note = format!("it is like {old}, but {}", doubt(why));
            drafts[to].notes.push(note);
        }
    }
    for shift in &moves.shifts {
        let summary = summary(shift, reviewer.redactor);
        for &place in shift.affected.iter().filter_map(|it| places.get(&**it)) {
            let note = format!("{summary} (`tfjson moves` prints the remedy)");
            drafts[place].notes.push(note);
        }
    }
    for place in (moves.ambiguous.iter()).filter_map(|&at| place(&moves.changes[at])) {
        let note = "it may have moved, but the pairing is ambiguous, so it is not paired";
        drafts[place].notes.push(note.into());
    }
    Ok(())
}

/// Gives a create the edits that an update of the old object would have.
fn describe<'a>(
    reviewer: Reviewer,
    old: &Change<'a>,
    new: &Change<'a>,
    pair: &Pair,
    draft: &mut Draft,
) {
    let mut update = old.clone();
    let delta = &mut update.delta;
    (delta.after, delta.after_sensitive) = (delta.before.clone(), delta.before_sensitive.clone());
    if new.delta.after_sensitive.is_true() || delta.after_sensitive.members().is_empty() {
        delta.after_sensitive = new.delta.after_sensitive.clone();
    }
    for name in &pair.differing {
        delta
            .after
            .insert(name.to_string(), new.after().at(name).clone());
        if let Some(mask) = new.delta.after_sensitive.get(name) {
            delta.after_sensitive.insert(name.to_string(), mask.clone());
        }
    }
    update.fits_schema &= new.fits_schema;
    let update = reviewer.redactor.redacted_pair(update);
    let mut edits = reviewer.between(&update, update.before(), update.after());
    edits.retain(|draft| draft.edit.kind != Kind::Unchanged);
    for draft in &mut edits {
        draft.fingerprint = draft
            .edit
            .path
            .attribute()
            .and_then(|it| fingerprint(&update, it));
    }
    let note = match (reviewer.context, edits.is_empty()) {
        (_, true) => "no known value differs from the old object",
        (Some(_), _) => "the lines are the differences from the old object",
        (None, _) => "after its attributes, the lines are the differences from the old object",
    };
    draft.notes.push(note.into());
    draft.notes.extend(replacement(pair));
    if !pair.assumed.is_empty() {
        let names = pair.assumed.join(", ");
        draft.notes.push(format!(
            "not known until apply, and taken to stay the same: {names}"
        ));
    }
    if reviewer.context.is_some() {
        draft.edits.clear();
    }
    draft.edits.append(&mut edits);
}
