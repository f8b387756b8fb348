//! The edits between two strings, by what is in them.

use wildmatch::WildMatch;

use super::edits::Place;
use super::notation::unpacked;
use super::{Edit, EditKind, policy, prose};
use crate::embedded;
use crate::schema::guide::Guide;
use crate::value::Value;

impl Place<'_> {
    pub fn strings(&self, before: &str, after: &str) -> Vec<Edit> {
        if let Some(edits) = self
            .layer
            .has_room()
            .then(|| self.decoded(before, after))
            .flatten()
        {
            return edits;
        }
        let (old, new) = (Value::String(before.into()), Value::String(after.into()));
        let is_whitespace = before.split_whitespace().eq(after.split_whitespace());
        if is_whitespace && self.folds() {
            return vec![Edit::new(EditKind::Fold, "").noted("whitespace only")];
        }
        let is_long = [before, after]
            .iter()
            .any(|text| text.trim_end().contains('\n') || text.len() > prose::LONG_LINE);
        let edit = if is_long && !before.is_empty() && !after.is_empty() {
            self.text(before, after)
        } else {
            self.changed(&old, &new)
        };
        let is_wider = self.is_policy
            && after.contains('*')
            && after.len() < 512
            && WildMatch::new(after).matches(before);
        vec![if is_whitespace {
            edit.noted("whitespace only")
        } else if is_wider {
            edit.noted("widened")
        } else {
            edit
        }]
    }

    fn folds(&self) -> bool {
        self.forcing.is_empty() && self.context.is_some()
    }

    fn text(&self, before: &str, after: &str) -> Edit {
        Edit {
            text: prose::diff(before, after, self.context),
            ..Edit::new(EditKind::Change, "")
        }
    }

    /// `None` unless both are of one form that can be looked into.
    fn decoded(&self, before: &str, after: &str) -> Option<Vec<Edit>> {
        let inside = Self {
            guide: Guide::Free,
            forcing: self.forcing.inside_string(),
            layer: self.layer.inside(),
            is_policy: false,
            ..*self
        };
        let same = |sort: &str| {
            vec![
                Edit::new(
                    if self.folds() {
                        EditKind::Fold
                    } else {
                        EditKind::Change
                    },
                    "",
                )
                .noted(sort),
            ]
        };
        let differs = |edits: &Vec<Edit>| edits.iter().any(|edit| edit.kind != EditKind::Context);
        let is_shallow = |document: &Value| self.layer.admits(document);

        let json = |text| embedded::json(text).filter(is_shallow);
        if let Some((mut old, mut new)) = json(before).and_then(|old| Some((old, json(after)?))) {
            let is_policy = old != new && policy::is_policy(&old) && policy::is_policy(&new);
            if is_policy {
                policy::normalize(&mut old);
                policy::normalize(&mut new);
            }
            let edits = Some(
                Self {
                    is_policy,
                    ..inside
                }
                .diff(&old, &new),
            )
            .filter(differs);
            return Some(edits.unwrap_or_else(|| {
                same(if is_policy {
                    "equivalent policy"
                } else {
                    "whitespace or key order only"
                })
            }));
        }
        if let Some((old, _, old_layer)) = unpacked(before, self.layer)
            && let Some((new, function, new_layer)) = unpacked(after, self.layer)
        {
            let layer = old_layer.max(new_layer);
            let mut edits = if old == new {
                same("the same text, packed anew")
            } else {
                Self { layer, ..inside }.strings(&old, &new)
            };
            edits
                .iter_mut()
                .filter(|edit| edit.note.is_none())
                .for_each(|edit| edit.note = Some(format!("decoded from {function}")));
            return Some(edits);
        }
        // A line such as `Note: read this` is YAML too, but is meant as text.
        let yaml =
            |text| embedded::yaml(text).filter(|found| text.contains('\n') && is_shallow(found));
        let (old, new) = yaml(before).and_then(|old| Some((old, yaml(after)?)))?;
        let mut edits = inside.diff(&old, &new);
        // Some readers act on comments, such as `#cloud-config`.
        let (old_comments, new_comments) = (comments(before, &old), comments(after, &new));
        if old_comments != new_comments {
            edits.push(self.text(&old_comments, &new_comments).noted("comments"));
        }
        Some(
            Some(edits)
                .filter(differs)
                .unwrap_or_else(|| same("YAML layout only")),
        )
    }
}

/// The comments of a YAML text, one to a line. A `#` inside one of its strings is not one.
fn comments(text: &str, document: &Value) -> String {
    fn tails(text: &str) -> impl Iterator<Item = &str> {
        text.lines().map(str::trim).filter_map(|line| {
            if line.starts_with('#') {
                Some(line)
            } else {
                line.find(" #").map(|at| &line[at + 1..])
            }
        })
    }
    let (mut in_strings, mut pending) = (foldhash::HashSet::default(), vec![document]);
    while let Some(value) = pending.pop() {
        in_strings.extend(value.as_str().into_iter().flat_map(tails));
        pending.extend(
            value
                .elements()
                .iter()
                .chain(value.members().iter().map(|(_, member)| member)),
        );
    }
    tails(text)
        .filter(|tail| {
            !in_strings.contains(tail.trim_end_matches(['"', '\''])) && !in_strings.contains(tail)
        })
        .collect::<Vec<_>>()
        .join("\n")
}
