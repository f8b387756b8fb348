//! An item before it is grouped and put into words.

use super::{Facet, Order, Subject};
use crate::analysis::edits::spelling;
use crate::analysis::edits::{Edit, Kind, Segment};

/// In place of the index of an element that a group's subjects have at different indexes.
pub const INDEX_VARIES: usize = usize::MAX;

/// An [`Item`](super::Item) of one subject, whose edits are still typed.
pub struct Draft {
    pub facet: Facet,
    pub order: Option<Order>,
    pub subjects: Vec<Subject>,
    pub notes: Vec<String>,
    pub edits: Vec<DraftEdit>,
}

/// An edit, and what the review has decided about it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DraftEdit {
    pub edit: Edit,
    /// Only its path and its note are shown, and it has no values.
    pub is_folded: bool,
    pub undoes_drift: bool,
    pub inference: Inference,
    /// Stands for what redaction took out of its attribute. Hidden values are numbered apart in each
    /// change, so without this two different secrets would look like one change.
    pub fingerprint: Option<u64>,
}

/// How an edit depends on a value that the plan calls unknown.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Inference {
    None,
    Inferred,
    /// The source gives the attribute the value that it has.
    Same,
    /// The same, but for its holes.
    OnlyHoles,
}

impl Draft {
    pub fn new(facet: Facet, subject: Subject) -> Self {
        Self {
            facet,
            order: None,
            subjects: vec![subject],
            notes: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// Takes the subjects of a draft with the same change.
    pub fn absorb(&mut self, other: &mut Self) {
        self.subjects.append(&mut other.subjects);
        for (ours, theirs) in self.edits.iter_mut().zip(&other.edits) {
            for segments in ours.edit.path.0.iter_mut().zip(&theirs.edit.path.0) {
                if let (Segment::Element(ours), Segment::Element(theirs)) = segments
                    && ours.index != theirs.index
                {
                    ours.index = INDEX_VARIES;
                }
            }
        }
    }

    /// Up to `most` of the paths that force its replacement, or that an update changes.
    pub fn leading_paths(&self, most: usize) -> Vec<String> {
        let leading = self.edits.iter().filter(|draft| {
            draft.edit.forces_replacement || self.facet == Facet::Update && draft.is_shown_change()
        });
        let mut paths = Vec::new();
        for path in leading.map(|draft| spelling::spell(&draft.edit.path, false)) {
            if paths.len() == most {
                break;
            }
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }
}

impl DraftEdit {
    pub fn new(edit: Edit) -> Self {
        Self {
            edit,
            is_folded: false,
            undoes_drift: false,
            inference: Inference::None,
            fingerprint: None,
        }
    }

    /// Whether redaction may have changed its path, or made one edit of several.
    pub fn may_stand_for_others(&self) -> bool {
        let is_label =
            |segment: &Segment| matches!(segment, Segment::Name(name) if name.contains('('));
        self.fingerprint.is_some() || self.edit.path.0.iter().any(is_label) || {
            let mut values = self.edit.before.iter().chain(&self.edit.after);
            values.any(|value| crate::redact::has_hidden(value, self.edit.path.layer()))
        }
    }

    pub fn is_shown_change(&self) -> bool {
        !self.is_folded && self.edit.is_change()
    }

    /// Whether the two add, or remove, scalars that stand side by side in one list or set.
    pub fn is_followed_by(&self, next: &Self) -> bool {
        let (ours, theirs) = (&self.edit, &next.edit);
        let (Some((Segment::Element(a), list)), Some((Segment::Element(b), other_list))) =
            (ours.path.0.split_last(), theirs.path.0.split_last())
        else {
            return false;
        };
        let is_plain = |edit: &Edit| {
            let value = edit.before.as_ref().or(edit.after.as_ref());
            value.is_some_and(|value| value.members().is_empty() && value.elements().is_empty())
        };
        matches!(ours.kind, Kind::Add | Kind::Remove)
            && (
                ours.kind,
                ours.forces_replacement,
                self.undoes_drift,
                self.inference,
            ) == (
                theirs.kind,
                theirs.forces_replacement,
                next.undoes_drift,
                next.inference,
            )
            && a.label == b.label
            && (!a.is_positional || a.index + 1 == b.index)
            && is_plain(ours)
            && is_plain(theirs)
            && list == other_list
    }
}
