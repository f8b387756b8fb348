//! Says the same change once.

use std::mem::take;

use foldhash::{HashMap, HashSet};

use super::{Edit, EditKind, Facet, Item, edits};

/// Sorts by danger, and merges the items that differ only in their subjects and in what is folded.
pub fn group(items: Vec<Item>) -> Vec<Item> {
    let mut groups: Vec<Item> = Vec::new();
    let mut places: HashMap<Item, usize> = HashMap::default();
    for mut item in items {
        // With nothing to share, each is one line as it is.
        if item.edits.is_empty() && item.notes.is_empty()
            || matches!(item.facet, Facet::Output | Facet::FailedCheck)
        {
            groups.push(item);
            continue;
        }
        let folds: Vec<Edit> = item
            .edits
            .extract_if(.., |edit| edit.kind == EditKind::Fold)
            .collect();
        // Where the folds are all there is, their sort is the change.
        if item.edits.is_empty() {
            item.edits.extend(folds.iter().map(|fold| Edit {
                paths: Vec::new(),
                ..fold.clone()
            }));
        }
        let subjects = take(&mut item.subjects);
        let index = *places.entry(item).or_insert_with_key(|item| {
            groups.push(item.clone());
            groups.len() - 1
        });
        groups[index].subjects.extend(subjects);
        groups[index].add_folds(folds);
    }
    absorb_near_misses(&mut groups);
    for fold in groups
        .iter_mut()
        .flat_map(|item| &mut item.edits)
        .filter(|edit| edit.kind == EditKind::Fold)
    {
        fold.paths.sort();
        fold.paths.dedup();
        edits::shorten(fold);
    }
    // Within a facet, a cascade's root comes before what follows from it, and mere folds come last.
    let is_trivial = |item: &Item| {
        !item.edits.is_empty() && item.edits.iter().all(|edit| edit.kind == EditKind::Fold)
    };
    groups.sort_by_cached_key(|item| {
        (
            item.facet,
            item.subjects[0].root_cause.is_some(),
            is_trivial(item),
        )
    });
    groups
}

/// More resources than this that lack a part of a change are a group of their own.
const MOST_EXCEPTIONS: usize = 3;

/// A few updates that are a large group's change, less a small part, join that group as exceptions.
fn absorb_near_misses(groups: &mut Vec<Item>) {
    let real = |item: &Item| {
        item.edits
            .iter()
            .take_while(|edit| edit.kind != EditKind::Fold)
            .count()
    };
    // For each edit, the largest group that has it.
    let mut hosts: HashMap<Edit, usize> = HashMap::default();
    for (index, item) in groups
        .iter()
        .enumerate()
        .filter(|(_, item)| item.facet == Facet::Update && item.subjects.len() > MOST_EXCEPTIONS)
    {
        for edit in &item.edits[..real(item)] {
            let host = hosts.entry(edit.clone()).or_insert(index);
            if groups[*host].subjects.len() < item.subjects.len() {
                *host = index;
            }
        }
    }
    let mut taken = HashSet::default();
    for index in 0..groups.len() {
        let guest = &groups[index];
        let own = &guest.edits[..real(guest)];
        let Some(&host) = own.first().and_then(|edit| hosts.get(edit)) else {
            continue;
        };
        let fits = guest.facet == Facet::Update
            && guest.subjects.len() <= MOST_EXCEPTIONS
            && guest.notes == groups[host].notes
            && 3 * own.len() >= 2 * real(&groups[host])
            && own.iter().all(|edit| hosts.get(edit) == Some(&host));
        if fits && taken.insert(host) {
            let (subjects, mut edits) = (
                take(&mut groups[index].subjects),
                take(&mut groups[index].edits),
            );
            let addresses: Vec<_> = subjects.iter().map(|subject| &*subject.address).collect();
            let own: HashSet<_> = edits.iter().collect();
            for edit in groups[host]
                .edits
                .iter_mut()
                .filter(|edit| edit.kind != EditKind::Fold && !own.contains(&**edit))
            {
                let note = edit.note.take().map_or(String::new(), |note| note + "; ");
                edit.note = Some(format!("{note}not on {}", addresses.join(", ")));
            }
            edits.retain(|edit| edit.kind == EditKind::Fold);
            groups[host].add_folds(edits);
            groups[host].subjects.extend(subjects);
        }
    }
    groups.retain(|item| !item.subjects.is_empty());
}

impl Item {
    fn add_folds(&mut self, folds: Vec<Edit>) {
        for fold in folds {
            let mut known = self
                .edits
                .iter_mut()
                .rev()
                .take_while(|edit| edit.kind == EditKind::Fold);
            match known.find(|edit| edit.note == fold.note) {
                Some(known) => known.paths.extend(fold.paths),
                None => self.edits.push(fold),
            }
        }
    }
}
