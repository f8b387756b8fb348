//! What stays the same in a block that changes, such as the port of a rule whose sources change, and
//! what an object held that goes away.

use crate::analysis::edits::spelling;
use std::hash::{Hash, Hasher};

use foldhash::HashSet;

use super::draft::DraftEdit;
use super::notation::Notation;
use crate::analysis::edits::{Differ, Edit, Mode, Segment, same};
use crate::embedded::Layer;
use crate::model::Delta;
use crate::value::Value;

/// Lines such as `ingress[ssh].from_port = 22`, which the HTML page folds away and searches.
///
/// They are no part of the change, so they never tell two subjects apart.
#[derive(Clone, Debug, Default)]
pub struct Unchanged(pub Vec<String>);

impl PartialEq for Unchanged {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Unchanged {}

impl Hash for Unchanged {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// The paths of the blocks that an edit is inside.
fn blocks(edit: &Edit) -> impl Iterator<Item = &[Segment]> {
    let path = &edit.path.0;
    (1..path.len())
        .filter(|&end| matches!(path[end - 1..], [Segment::Element(_), Segment::Name(_), ..]))
        .map(|end| &path[..end])
}

/// The change has been redacted, and `shown` is its edits.
pub fn in_blocks(mut differ: Differ, change: &Delta, shown: &[DraftEdit]) -> Unchanged {
    if change.after.is_null() && shown.is_empty() {
        let attributes = change.before.members().iter();
        let set = attributes.filter(|(_, value)| !same::is_unset(value, differ.is_legacy_sdk));
        let lines = set.map(|(name, value)| line(name, value, Layer::default()));
        return Unchanged(lines.collect());
    }
    let is_in_block =
        |draft: &DraftEdit| draft.is_shown_change() && blocks(&draft.edit).next().is_some();
    if differ.mode == Mode::WithUnchanged || !shown.iter().any(is_in_block) {
        return Unchanged::default();
    }
    differ.mode = Mode::WithUnchanged;
    let edits = differ.edits(&change.before, &change.after);
    let changed: HashSet<_> = (edits.iter())
        .filter(|edit| edit.is_change() && !edit.is_minor())
        .flat_map(blocks)
        .collect();
    let lines = edits.iter().filter_map(|edit| {
        if edit.is_change() || !changed.contains(blocks(edit).last()?) {
            return None;
        }
        let path = spelling::spell(&edit.path, false);
        Some(line(&path, edit.after.as_ref()?, edit.path.layer()))
    });
    Unchanged(lines.collect())
}

fn line(path: &str, value: &Value, layer: Layer) -> String {
    let notation = Notation {
        is_whole: false,
        layer,
    };
    let value = notation.show(value);
    let value: Vec<_> = value.lines().map(str::trim).collect();
    format!("{path} = {}", value.join(" "))
}
