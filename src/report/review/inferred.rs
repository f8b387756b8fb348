//! Which edits rest on inferred values, and one line for an attribute whose only news is a hole.

use super::draft::{DraftEdit, Inference};
use crate::analysis::edits::{Edit, EditPath, Kind, Segment};
use crate::embedded::{self, Layer};
use crate::model::Delta;
use crate::model::mask::any_true;
use crate::value::{Value, hole};

/// `edits` are those of the change. With `is_brief`, the edits that only put holes in the place of
/// old values become one.
pub fn mark(change: &Delta, edits: &mut Vec<DraftEdit>, is_brief: bool) {
    // A policy document that is read during the apply has its statements three times.
    if is_brief
        && change.inferred.iter().any(|it| it == "minified_json")
        && change.after.at("json").as_str().is_some()
    {
        edits.retain(|it| {
            !matches!(
                it.edit.path.attribute(),
                Some(
                    "minified_json"
                        | "statement"
                        | "source_policy_documents"
                        | "override_policy_documents"
                )
            )
        });
    }
    for name in &change.inferred {
        let attribute = Some(&**name).filter(|name| !name.is_empty());
        let is_own =
            |draft: &DraftEdit| attribute.is_none_or(|it| draft.edit.path.attribute() == Some(it));
        let [before, after, mask] = [&change.before, &change.after, &change.after_unknown]
            .map(|side| attribute.map_or(side, |name| side.at(name)));
        for draft in edits.iter_mut().filter(|draft| is_own(draft)) {
            if is_unknown_at(&change.after_unknown, &draft.edit.path) {
                draft.inference = Inference::Inferred;
            }
        }
        if before.is_null() || !mask.is_true() {
            continue;
        }
        let own = Vec::from_iter(edits.iter().filter(|it| is_own(it) && it.is_shown_change()));
        let inference = match &own[..] {
            // Two labels are equal if the secrets are.
            [] => Inference::Same,
            [one] if one.edit.after.as_ref().is_some_and(is_one_line) => continue,
            _ if is_brief && is_only_holes(before, after, Layer::default()) => Inference::OnlyHoles,
            _ => continue,
        };
        let place = edits.iter().position(is_own).unwrap_or(edits.len());
        let replaced =
            Vec::from_iter(edits.extract_if(.., |it| is_own(it) && (is_brief || it.is_folded)));
        let edit = Edit {
            path: attribute.map(EditPath::of_attribute).unwrap_or_default(),
            forces_replacement: replaced.iter().any(|it| it.edit.forces_replacement),
            ..Edit::new(Kind::Change, Some(before), Some(after))
        };
        let fingerprint = replaced.iter().find_map(|it| it.fingerprint);
        edits.insert(
            place,
            DraftEdit {
                inference,
                fingerprint,
                ..DraftEdit::new(edit)
            },
        );
    }
}

fn is_unknown_at(mut mask: &Value, path: &EditPath) -> bool {
    for segment in &path.0 {
        mask = match segment {
            _ if mask.is_true() => break,
            Segment::Name(name) => mask.at(name),
            Segment::Element(element) => mask.elements().get(element.index).unwrap_or(&Value::Null),
            Segment::Decode(_) => break,
        };
    }
    any_true(mask)
}

fn is_one_line(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| !text.trim_end().contains('\n'))
}

/// Whether some text for each hole would make the new value the old one. A nameless hole may be
/// anything, so it is news.
fn is_only_holes(old: &Value, new: &Value, layer: Layer) -> bool {
    match (old, new) {
        _ if old == new => true,
        (Value::String(old), Value::String(new)) => {
            match [old, new].map(|it| embedded::open(it, layer)) {
                [Some((old, _)), Some((new, encoding))] => {
                    is_only_holes(&old, &new, encoding.inside(layer))
                }
                _ => hole::could_be(new, old) && hole::find(new).all(|(_, name)| name.is_some()),
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(old, new)| is_only_holes(old, new, layer))
        }
        (Value::Object(_), Value::Object(_)) => (old.pairs(new)).all(|(_, old, new)| {
            old.zip(new)
                .is_some_and(|(old, new)| is_only_holes(old, new, layer))
        }),
        _ => false,
    }
}

/// The holes of a value, each once, in the order in which they appear.
pub fn holes(value: &Value, layer: Layer, out: &mut Vec<String>) {
    if let Some(text) = value.as_str() {
        if let Some((inner, encoding)) = embedded::open(text, layer) {
            return holes(&inner, encoding.inside(layer), out);
        }
        for (place, _) in hole::find(text) {
            if !out.iter().any(|known| *known == text[place.clone()]) {
                out.push(text[place].into());
            }
        }
    }
    let members = value.members().iter().map(|(_, member)| member);
    value
        .elements()
        .iter()
        .chain(members)
        .for_each(|it| holes(it, layer, out));
}
