//! Says the same change once.

use std::mem::take;
use std::sync::Arc;

use super::describe::Describer;
use super::draft::Draft;
use super::{Facet, Item, ReviewOptions, brief, natural};
use crate::error::Result;
use crate::parallel;

/// Merges the drafts that differ only in their subjects, sorts them by danger, and puts each
/// group's edits into words. So every line under a group is true of each member.
///
/// Returns the complete items, and their [brief form](super::PlanReport::brief).
pub fn group(
    mut drafts: Vec<Draft>,
    options: &ReviewOptions,
) -> Result<(Vec<Item>, Option<Vec<Item>>)> {
    natural::sort_drafts(&mut drafts);
    // Where each draft's subjects stand in that order.
    let mut places = vec![Vec::new(); drafts.len()];
    for (index, first) in first_of_same_change(&drafts)?.into_iter().enumerate() {
        places[first].extend(std::iter::repeat_n(index, drafts[index].subjects.len()));
        if let Ok([first, later]) = drafts.get_disjoint_mut([first, index]) {
            first.absorb(later);
        }
    }
    let mut groups = Vec::from_iter(drafts.into_iter().zip(places));
    let absorbed = groups.extract_if(.., |(draft, _)| draft.subjects.is_empty());
    parallel::map_owned(absorbed.collect(), |_, draft| drop(draft));
    // Within a facet, a cascade's root comes before what follows from it, and mere folds come last.
    groups.sort_by_cached_key(|(draft, _)| {
        let is_trivial = !draft.edits.is_empty() && draft.edits.iter().all(|edit| edit.is_folded);
        (
            draft.facet,
            draft.subjects[0].root_cause.is_some(),
            is_trivial,
        )
    });
    let (mut drafts, places): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
    let typed = Vec::from_iter(drafts.iter_mut().map(|draft| {
        natural::sort_edits(&mut draft.edits, 0);
        Arc::from(take(&mut draft.edits))
    }));
    let describer = Describer {
        context: options.context,
    };
    let edits = parallel::map(drafts.len(), |index| {
        Ok(describer.edits(drafts[index].facet, &typed[index]))
    })?;
    let items = drafts.into_iter().zip(edits).map(|(draft, edits)| Item {
        facet: draft.facet,
        order: draft.order,
        subjects: draft.subjects,
        notes: draft.notes,
        edits,
        is_common: false,
    });
    let items = Vec::from_iter(items);
    let brief = match options.context {
        Some(_) => brief::of(&items, &places, describer)?,
        None => None,
    };
    Ok((items, brief))
}

/// For each draft, the index of the first one with the same change.
fn first_of_same_change(drafts: &[Draft]) -> Result<Vec<usize>> {
    parallel::first_equals(drafts.len(), |index| {
        let Draft {
            facet,
            order,
            notes,
            edits,
            ..
        } = &drafts[index];
        // With nothing to share, each is one line as it is.
        let stays_alone = edits.is_empty() && notes.is_empty()
            || matches!(facet, Facet::Output | Facet::FailedCheck);
        (!stays_alone).then_some((facet, order, notes, edits))
    })
}
