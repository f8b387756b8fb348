//! A report's items as people are shown them, with each repetition said once.
//!
//! Every step decides on the typed edits, and the words of the complete items are used again.

mod common;
pub mod copies;
mod instances;
mod template;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::describe::{Describer, spell_paths};
use super::draft::DraftEdit;
use super::typed::Changes;
use super::{Edit, Facet, Item, Order, Subject};
use crate::error::Result;
use crate::parallel;

/// An [`Item`] on its way.
#[derive(Clone)]
struct Entry<'i> {
    facet: Facet,
    order: Option<Order>,
    /// Each after its place in the plan's order.
    subjects: Vec<(usize, &'i Subject)>,
    notes: Vec<String>,
    parts: Vec<Part<'i>>,
    /// What is printed after the parts, to say that some were taken out.
    reminder: Option<Edit>,
    is_common: bool,
}

/// An [`Edit`] on its way.
#[derive(Clone)]
struct Part<'i> {
    /// One for each place where it happens.
    runs: Vec<Cow<'i, [DraftEdit]>>,
    /// Its words in the complete item, as long as its values are those.
    described: Option<&'i Edit>,
}

/// `None` if there is nothing to say more briefly. `places` has those of each item's subjects.
pub fn of(
    items: &[Item],
    places: &[Vec<usize>],
    describer: Describer,
) -> Result<Option<Vec<Item>>> {
    let mut entries = Vec::with_capacity(items.len());
    let mut is_briefer = false;
    for (item, places) in items.iter().zip(places) {
        is_briefer |= copies::leave_out(Entry::new(item, places), &mut entries);
    }
    if is_briefer {
        merge_equal(&mut entries)?;
    }
    is_briefer |= instances::merge(&mut entries);
    is_briefer |= common::pull_out(&mut entries);
    if !is_briefer {
        return Ok(None);
    }
    entries.retain(|entry| !entry.subjects.is_empty());
    for entry in &mut entries {
        entry.subjects.sort_by_key(|(place, _)| *place);
    }
    entries.sort_by_key(|entry| (entry.facet, entry.is_common));
    parallel::map(entries.len(), |index| Ok(entries[index].to_item(describer))).map(Some)
}

/// Gives the subjects of equal entries to the first of them.
fn merge_equal(entries: &mut Vec<Entry>) -> Result<()> {
    let firsts = parallel::first_equals(entries.len(), |index| {
        let entry = &entries[index];
        let change = (entry.facet, entry.order, &entry.notes, &entry.parts);
        (entry.is_of_resources() && !entry.parts.is_empty()).then_some(change)
    })?;
    for (index, first) in firsts.into_iter().enumerate() {
        if first != index {
            let subjects = std::mem::take(&mut entries[index].subjects);
            entries[first].subjects.extend(subjects);
        }
    }
    entries.retain(|entry| !entry.subjects.is_empty());
    Ok(())
}

impl<'i> Entry<'i> {
    fn new(item: &'i Item, places: &[usize]) -> Self {
        let part = |edit: &'i Edit| Part {
            runs: edit.changes.runs().map(Cow::Borrowed).collect(),
            described: Some(edit),
        };
        Self {
            facet: item.facet,
            order: item.order,
            subjects: places.iter().copied().zip(&item.subjects).collect(),
            notes: item.notes.clone(),
            parts: item.edits.iter().map(part).collect(),
            reminder: None,
            is_common: false,
        }
    }

    /// Whether it has subjects, and lists what happens to their attributes.
    fn is_of_resources(&self) -> bool {
        use Facet::{Create, Drift, Read, Replace, Update};
        !self.subjects.is_empty() && matches!(self.facet, Replace | Update | Create | Read | Drift)
    }

    fn to_item(&self, describer: Describer) -> Item {
        let subjects = self.subjects.iter().map(|&(_, subject)| subject.clone());
        let edits = self.parts.iter().map(|part| part.to_edit(describer));
        Item {
            facet: self.facet,
            order: self.order,
            subjects: subjects.collect(),
            notes: self.notes.clone(),
            edits: edits.chain(self.reminder.clone()).collect(),
            is_common: self.is_common,
        }
    }
}

impl Part<'_> {
    fn first(&self) -> &DraftEdit {
        &self.runs[0][0]
    }

    fn edits(&self) -> impl Iterator<Item = &DraftEdit> {
        self.runs.iter().flat_map(|run| run.iter())
    }

    fn to_edit(&self, describer: Describer) -> Edit {
        let paths = || Vec::from_iter(self.runs.iter().map(|run| &run[0].edit.path));
        let Some(edit) = self.described else {
            return describer.edit(&self.runs[0], &paths());
        };
        Edit {
            paths: match edit.changes.runs.len() == self.runs.len() {
                true => edit.paths.clone(),
                false => spell_paths(self.first(), &paths(), false),
            },
            before: edit.before.clone(),
            after: edit.after.clone(),
            note: edit.note.clone(),
            text: edit.text.clone(),
            changes: Changes::default(),
            ..*edit
        }
    }
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.runs == other.runs
    }
}

impl Eq for Part<'_> {}

impl Hash for Part<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.runs.hash(state);
    }
}
