//! Says the same change once.

use std::mem::take;

use foldhash::HashMap;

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
        for fold in folds {
            let edits = &mut groups[index].edits;
            match edits
                .iter_mut()
                .rev()
                .take_while(|edit| edit.kind == EditKind::Fold)
                .find(|edit| edit.note == fold.note)
            {
                Some(known) => known.paths.extend(fold.paths),
                None => edits.push(fold),
            }
        }
    }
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
