//! Says the same change once.

use std::mem::take;

use foldhash::HashMap;

use super::describe::Describer;
use super::draft::Draft;
use super::{Facet, Item, ReviewOptions};
use crate::error::Result;
use crate::parallel;

/// Merges the drafts that differ only in their subjects, sorts them by danger, and puts each
/// group's edits into words. So every line under a group is true of each member.
pub fn group(
    mut drafts: Vec<Draft>,
    options: &ReviewOptions,
) -> Result<(Vec<Item>, Option<Vec<Item>>)> {
    let context = options.context;
    for (index, first) in first_of_same_change(&drafts).into_iter().enumerate() {
        if first != index {
            let subjects = take(&mut drafts[index].subjects);
            drafts[first].subjects.extend(subjects);
        }
    }
    drafts.retain(|draft| !draft.subjects.is_empty());
    // Within a facet, a cascade's root comes before what follows from it, and mere folds come last.
    drafts.sort_by_cached_key(|draft| {
        let is_trivial = !draft.edits.is_empty() && draft.edits.iter().all(|edit| edit.is_folded);
        (
            draft.facet,
            draft.subjects[0].root_cause.is_some(),
            is_trivial,
        )
    });
    let edits = parallel::map(drafts.len(), |index| {
        Ok(Describer { context }.edits(&drafts[index]))
    })?;
    let items = drafts.into_iter().zip(edits).map(|(draft, edits)| Item {
        facet: draft.facet,
        order: draft.order,
        subjects: draft.subjects,
        notes: draft.notes,
        edits,
        is_common: false,
    });
    Ok((items.collect(), None))
}

/// For each draft, the index of the first one with the same change.
fn first_of_same_change(drafts: &[Draft]) -> Vec<usize> {
    let mut firsts = HashMap::default();
    let first = |(index, draft): (usize, _)| {
        let Draft {
            facet,
            order,
            notes,
            edits,
            ..
        }: &Draft = draft;
        // With nothing to share, each is one line as it is.
        let stays_alone = edits.is_empty() && notes.is_empty()
            || matches!(facet, Facet::Output | Facet::FailedCheck);
        if stays_alone {
            index
        } else {
            *firsts.entry((facet, order, notes, edits)).or_insert(index)
        }
    };
    drafts.iter().enumerate().map(first).collect()
}
