//! Leaves out `tags_all` and its like where they repeat what the user wrote.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::{Entry, Part};
use crate::analysis::edits::{Edit, Kind, PROVIDER_COPIES as COPIES, Segment};
use crate::report::review::draft::DraftEdit;
use crate::value::Value;

/// Which of the copies an object has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Copies([bool; COPIES.len()]);

impl Copies {
    pub fn of(object: &Value) -> Self {
        Self(COPIES.map(|(copy, _)| object.get(copy).is_some()))
    }
}

/// Adds the entry to `out` without its repetitions, and returns whether that changed it.
pub(super) fn leave_out<'i>(mut entry: Entry<'i>, out: &mut Vec<Entry<'i>>) -> bool {
    let mut is_changed = false;
    let mut is_unfollowed = [false; COPIES.len()];
    for (index, (copy, original)) in COPIES.into_iter().enumerate() {
        let mut subjects = entry.subjects.iter();
        if entry.is_of_resources() && subjects.any(|(_, subject)| subject.copies.0[index]) {
            is_unfollowed[index] = !follows(&entry.parts, copy, original);
            is_changed |= drop_repeats(&mut entry.parts, copy, original);
        }
    }
    if !is_unfollowed.contains(&true) {
        out.push(entry);
        return is_changed;
    }
    // Silence would now read as a repetition. Only the subjects that have the copy are told of it.
    let mut by_notes = BTreeMap::<_, Vec<_>>::new();
    for (place, subject) in std::mem::take(&mut entry.subjects) {
        let notes = (0..COPIES.len())
            .filter(|&index| is_unfollowed[index] && subject.copies.0[index])
            .map(|index| COPIES[index]);
        let subjects = by_notes.entry(Vec::from_iter(notes)).or_default();
        subjects.push((place, subject));
    }
    out.extend(by_notes.into_iter().map(|(pairs, subjects)| {
        let note = |(copy, original)| format!("{copy} doesn't follow every change to {original}");
        let mut entry = entry.clone();
        entry.subjects = subjects;
        entry.notes.extend(pairs.into_iter().map(note));
        entry
    }));
    true
}

fn edits_of<'p>(parts: &'p [Part], attribute: &str) -> impl Iterator<Item = &'p DraftEdit> {
    let edits = parts.iter().flat_map(Part::edits);
    edits.filter(move |draft| draft.edit.path.attribute() == Some(attribute))
}

fn below(draft: &DraftEdit) -> &[Segment] {
    &draft.edit.path.0[1..]
}

/// Whether the copy has some edit at, above or below each key that changes in the original.
fn follows(parts: &[Part], copy: &str, original: &str) -> bool {
    let keys = HashSet::from_iter(edits_of(parts, copy).map(|draft| below(draft).first()));
    let mut changes = edits_of(parts, original).filter(|draft| draft.is_shown_change());
    keys.contains(&None)
        || changes.all(|draft| match below(draft).first() {
            None => !keys.is_empty(),
            key => keys.contains(&key),
        })
}

/// All of an edit but its attribute, and whether it undoes drift.
fn content(draft: &DraftEdit) -> impl Eq + Hash {
    let edit = &draft.edit;
    let flags = (draft.is_folded, draft.fingerprint);
    let values = (&edit.before, &edit.after, &edit.note);
    (below(draft), edit.kind, values, flags)
}

fn drop_repeats(parts: &mut Vec<Part>, copy: &str, original: &str) -> bool {
    let is_copy = |draft: &DraftEdit| {
        draft.edit.path.attribute() == Some(copy) && !draft.edit.forces_replacement
    };
    let originals = edits_of(parts, original).map(|draft| (content(draft), draft.undoes_drift));
    let originals = HashMap::from_iter(originals);
    let runs = parts.iter().flat_map(|part| &part.runs);
    let repeats = Vec::from_iter(runs.map(|run| {
        (run.iter()).all(|draft| {
            is_copy(draft)
                && (originals.get(&content(draft)))
                    .is_some_and(|&undoes| undoes || !draft.undoes_drift)
        })
    }));
    drop(originals);

    let mut is_repeat = repeats.iter();
    parts.retain_mut(|part| {
        part.runs.retain(|_| is_repeat.next() != Some(&true));
        !part.runs.is_empty()
    });
    let whole = |attribute| {
        parts.iter().position(|part| {
            let edit = &part.first().edit;
            (part.runs.len(), edit.path.0.len(), edit.kind) == (1, 1, Kind::Add)
                && edit.path.attribute() == Some(attribute)
        })
    };
    if let (Some(at), Some(source)) = (whole(copy), whole(original))
        && is_copy(parts[at].first())
        && let Some(extras) = extras(parts[at].first(), parts[source].first())
    {
        parts.splice(at..=at, extras);
        return true;
    }
    repeats.contains(&true)
}

/// For a new map that has all of the original's keys, an edit for each key that isn't a repetition.
fn extras<'i>(copy: &DraftEdit, original: &DraftEdit) -> Option<Vec<Part<'i>>> {
    let (ours, theirs) = (copy.edit.after.as_ref()?, original.edit.after.as_ref()?);
    let pairs = ours.pairs(theirs);
    let is_extension = copy.fingerprint == original.fingerprint
        && pairs.clone().all(|(_, ours, _)| ours.is_some())
        && pairs.clone().any(|(_, ours, theirs)| ours == theirs);
    let extra = |(name, ours, theirs): (&str, Option<&Value>, Option<&Value>)| {
        let mut edit = Edit::added(ours.filter(|_| ours != theirs)?);
        edit.path = copy.edit.path.clone();
        edit.path.0.push(Segment::Name(name.into()));
        Some(Part {
            runs: vec![Cow::Owned(vec![DraftEdit { edit, ..*copy }])],
            described: None,
        })
    };
    is_extension.then(|| pairs.filter_map(extra).collect())
}
