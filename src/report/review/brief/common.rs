//! Gives an item of its own to the edits that many resources share.

use crate::analysis::edits::spelling;
use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::template::has_placeholder;
use super::{Entry, Part};
use crate::redact::has_hidden;
use crate::report::review::describe::{SHORT, shorten};
use crate::report::review::typed::Changes;
use crate::report::review::{Edit, EditKind, Facet};

/// The lines of a common item's title and first addresses.
const HEAD_LINES: usize = 2;
/// About how many addresses a further line holds, since many resources are mostly instances.
const ADDRESSES_PER_LINE: usize = 16;

/// Where a part stands: the index of its entry, and its own there.
type Place = (usize, usize);

/// Adds the common entries, and returns whether there are any. An entry that is left with nothing
/// to say loses its subjects.
pub(super) fn pull_out(entries: &mut Vec<Entry>) -> bool {
    let sets = shared_sets(entries);
    let mut taken: Vec<Vec<usize>> = vec![Vec::new(); entries.len()];
    for set in &sets {
        let (first, _) = set[0][0];
        let subjects = (set[0].iter()).flat_map(|&(entry, _)| &entries[entry].subjects);
        let part = |places: &Vec<Place>| entries[first].parts[places[0].1].clone();
        let common = Entry {
            subjects: subjects.copied().collect(),
            notes: Vec::new(),
            parts: set.iter().map(part).collect(),
            reminder: None,
            is_common: true,
            ..entries[first]
        };
        entries.push(common);
        for &(entry, part) in set.iter().flatten() {
            taken[entry].push(part);
        }
    }
    for (entry, mut taken) in entries.iter_mut().zip(taken) {
        if taken.is_empty() {
            continue;
        }
        if taken.len() == entry.parts.len() && !keeps_its_item(entry) {
            entry.subjects.clear();
            continue;
        }
        taken.sort_unstable();
        entry.reminder = Some(reminder(taken.iter().map(|&part| &entry.parts[part])));
        let mut indexes = 0..;
        (entry.parts).retain(|_| {
            indexes
                .next()
                .is_some_and(|at| taken.binary_search(&at).is_err())
        });
    }
    !sets.is_empty()
}

fn keeps_its_item(entry: &Entry) -> bool {
    entry.facet == Facet::Replace || !entry.notes.is_empty()
}

/// Sets of parts that the same entries have, each part as its places in those entries.
fn shared_sets(entries: &[Entry]) -> Vec<Vec<Vec<Place>>> {
    let (mut numbers, mut places) = (HashMap::default(), Vec::<Vec<Place>>::new());
    for (index, entry) in entries.iter().enumerate() {
        // What is left to a probable move is its evidence.
        let mut subjects = entry.subjects.iter();
        if !entry.is_of_resources() || subjects.any(|(_, each)| each.probably_moved_from.is_some())
        {
            continue;
        }
        let parts = entry.parts.iter().enumerate();
        for (at, part) in parts.filter(|(_, part)| can_stand_apart(part, entry.facet)) {
            let key = (entry.facet, entry.order, part);
            let number = *numbers.entry(key).or_insert(places.len());
            if number == places.len() {
                places.push(Vec::new());
            }
            if places[number].last().is_none_or(|last| last.0 != index) {
                places[number].push((index, at));
            }
        }
    }
    let (mut numbers, mut sets) = (HashMap::default(), Vec::<Vec<Vec<Place>>>::new());
    for places in places.into_iter().filter(|places| places.len() > 1) {
        let (entry, part) = places[0];
        if is_one_edit(&entries[entry].parts[part]) {
            let holders = Vec::from_iter(places.iter().map(|&(entry, _)| entry));
            let number = *numbers.entry(holders).or_insert(sets.len());
            if number == sets.len() {
                sets.push(Vec::new());
            }
            sets[number].push(places);
        }
    }
    sets.retain(|set| is_worth_it(set, entries));
    sets
}

fn can_stand_apart(part: &Part, facet: Facet) -> bool {
    // A new object's short values share lines, so they would save none.
    let is_long = |edit: &Edit| edit.after.as_ref().is_some_and(|value| value.len() > SHORT);
    !part.first().edit.forces_replacement
        && (!matches!(facet, Facet::Create | Facet::Read) || part.described.is_some_and(is_long))
}

/// Whether parts that are equal to this one surely mean the same.
fn is_one_edit(part: &Part) -> bool {
    let is_template = part.runs.iter().any(|run| matches!(run, Cow::Owned(_)))
        && part.edits().any(has_placeholder);
    let has_unidentified_secret = part.edits().any(|draft| {
        let mut values = draft.edit.before.iter().chain(&draft.edit.after);
        draft.fingerprint.is_none()
            && values.any(|value| has_hidden(value, draft.edit.path.layer()))
    });
    !is_template && !has_unidentified_secret
}

/// Whether the lines of edits that it saves are more than its title and the addresses that it repeats.
fn is_worth_it(set: &[Vec<Place>], entries: &[Entry]) -> bool {
    let parts = set
        .iter()
        .map(|places| &entries[places[0].0].parts[places[0].1]);
    let shown = parts.filter(|part| !part.first().is_folded);
    let lines: usize = shown.map(|part| part.described.map_or(1, lines)).sum();
    let holders = set[0].iter().map(|&(entry, _)| &entries[entry]);
    let staying = holders.filter(|entry| entry.parts.len() > set.len() || keeps_its_item(entry));
    let repeated: usize = staying.map(|entry| entry.subjects.len()).sum();
    lines * (set[0].len() - 1) > HEAD_LINES + repeated / ADDRESSES_PER_LINE
}

fn lines(edit: &Edit) -> usize {
    let values = edit.before.iter().chain(&edit.after);
    1 + edit.text.len()
        + values
            .map(|value| value.matches('\n').count())
            .sum::<usize>()
}

/// A fold that names what was taken out of an entry.
fn reminder<'p>(taken: impl Iterator<Item = &'p Part<'p>>) -> Edit {
    let mut seen = HashSet::default();
    let runs = taken
        .flat_map(|part| &part.runs)
        .filter(|run| !run[0].is_folded);
    let spelt = runs.map(|run| spelling::spell(&run[0].edit.path, false));
    let mut paths = Vec::from_iter(spelt.filter(|path| seen.insert(path.clone())));
    let plural = if paths.len() == 1 { "" } else { "s" };
    shorten(&mut paths);
    Edit {
        kind: EditKind::Fold,
        paths,
        before: None,
        after: None,
        note: Some(format!("and the common edit{plural} below")),
        text: Vec::new(),
        forces_replacement: false,
        undoes_drift: false,
        is_reminder: true,
        changes: Changes::default(),
    }
}
