//! Says once what happens at several paths of one resource: in `tags` and `tags_all`, say, or in
//! several elements of a list.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;

use super::draft::DraftEdit;
use crate::analysis::edits::Segment;

/// The runs that each shared edit stands for, in the order of the first. A run is one edit, or
/// several that add or remove neighbouring scalars.
pub fn share(edits: &[DraftEdit]) -> Vec<Vec<Range<usize>>> {
    let mut shared: Vec<Vec<_>> = Vec::new();
    let (mut indexes, mut start) = (HashMap::default(), 0);
    for run in edits.chunk_by(DraftEdit::is_followed_by) {
        let index = *indexes
            .entry(SameEditElsewhere(run))
            .or_insert(shared.len());
        let range = start..start + run.len();
        start = range.end;
        match shared.get_mut(index) {
            Some(runs) => runs.push(range),
            None => shared.push(vec![range]),
        }
    }
    shared
}

/// Equal for runs that differ only in their top-level attribute and in the elements on the way.
/// Folds of one sort are equal wherever they are.
struct SameEditElsewhere<'e>(&'e [DraftEdit]);

impl<'e> SameEditElsewhere<'e> {
    fn shape(&self) -> impl Iterator<Item = Option<&'e Segment>> {
        let first = &self.0[0];
        let segments = match &first.edit.path.0[..] {
            _ if first.is_folded => &[],
            [_, below @ ..] if !below.is_empty() => below,
            whole => whole,
        };
        let unless_element =
            |segment: &'e Segment| (!matches!(segment, Segment::Element(_))).then_some(segment);
        segments.iter().map(unless_element)
    }

    fn contents(&self) -> impl Iterator<Item = impl Eq + Hash + use<'e>> {
        self.0.iter().map(|draft| {
            let edit = &draft.edit;
            let flags = (
                edit.forces_replacement,
                draft.undoes_drift,
                draft.is_folded,
                draft.inference,
            );
            (edit.kind, &edit.before, &edit.after, &edit.note, flags)
        })
    }
}

impl PartialEq for SameEditElsewhere<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.shape().eq(other.shape()) && self.contents().eq(other.contents())
    }
}

impl Eq for SameEditElsewhere<'_> {}

impl Hash for SameEditElsewhere<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape().for_each(|segment| segment.hash(state));
        self.contents().for_each(|content| content.hash(state));
    }
}
