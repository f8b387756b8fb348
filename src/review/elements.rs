//! The edits between two lists or sets.

use foldhash::HashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::edits::{Place, prefixed};
use super::identity::{Naming, Pairs};
use super::{Edit, EditKind};
use crate::schema::guide::Guide;
use crate::text::count;
use crate::value::Value;

/// Past this, the elements that share an edit are counted and not named.
const MOST_NAMES: usize = 4;

impl Place<'_> {
    pub fn elements(&self, before: &[Value], after: &[Value]) -> Vec<Edit> {
        let is_scalar = |value: &Value| !matches!(value, Value::Array(_) | Value::Object(_));
        let is_block = matches!(self.guide, Guide::Blocks(..));
        match (before, after) {
            _ if before.iter().chain(after).all(is_scalar) => self.scalars(before, after),
            // Most often a block of which there can be only one.
            ([old], [new]) if is_block => self.element(0, 0).diff(old, new),
            ([], [new]) if is_block => vec![self.added(new)],
            ([old], []) if is_block => vec![self.removed(old)],
            _ => self.collections(before, after),
        }
    }

    fn is_set(&self) -> bool {
        self.is_policy || self.guide.is_set()
    }

    fn element(&self, old: usize, new: usize) -> Self {
        Self {
            guide: self.guide.element(new),
            forcing: self.forcing.element(old, new),
            layer: self.layer.deeper(),
            ..*self
        }
    }

    fn scalars(&self, before: &[Value], after: &[Value]) -> Vec<Edit> {
        let pairs = Pairs::equal(before, after);
        let (removed, added): (Vec<_>, Vec<_>) = (
            pairs.removed().map(|old| &before[old]).collect(),
            pairs.added().map(|new| &after[new]).collect(),
        );
        if self.is_set() {
            return prefixed("[]", self.run(&removed, &added, 0)).collect();
        }
        if removed.is_empty() && added.is_empty() {
            return vec![
                self.changed(&Value::Array(before.into()), &Value::Array(after.into()))
                    .noted("the order changes"),
            ];
        }
        let (before, after): (Vec<_>, Vec<_>) = (before.iter().collect(), after.iter().collect());
        let mut edits = Vec::new();
        for (tag, old, new) in capture_diff_slices(Algorithm::Myers, &before, &after)
            .iter()
            .map(|operation| operation.as_tag_tuple())
        {
            // Documents that face each other are more likely edited than exchanged.
            let is_long = |value: &&Value| {
                value
                    .as_str()
                    .is_some_and(|text| text.contains('\n') || text.starts_with('{'))
            };
            let faced = if tag == DiffTag::Replace
                && (old.len() == new.len() || after[new.clone()].iter().any(is_long))
            {
                old.len().min(new.len())
            } else {
                0
            };
            for (old, new) in old.clone().zip(new.clone()).take(faced) {
                edits.extend(prefixed(
                    &format!("[{new}]"),
                    self.element(old, new).diff(before[old], after[new]),
                ));
            }
            if tag != DiffTag::Equal {
                let position = if new.len() > faced {
                    new.start
                } else {
                    old.start
                } + faced;
                edits.extend(prefixed(
                    &format!("[{position}]"),
                    self.run(&before[old][faced..], &after[new][faced..], position),
                ));
            }
        }
        edits
    }

    /// Scalars that go, and those that come in their place.
    fn run(&self, removed: &[&Value], added: &[&Value], position: usize) -> Vec<Edit> {
        if let ([old], [new]) = (removed, added) {
            return self.element(position, position).diff(old, new);
        }
        let show = |values: &[&Value]| {
            (!values.is_empty()).then(|| self.notation().show_all(values.iter().copied()))
        };
        let removal = show(removed).map(|values| Edit {
            before: Some(values),
            ..Edit::new(EditKind::Remove, "")
        });
        removal
            .into_iter()
            .chain(show(added).map(|values| Edit {
                after: Some(values),
                ..Edit::new(EditKind::Add, "")
            }))
            .collect()
    }

    fn collections(&self, before: &[Value], after: &[Value]) -> Vec<Edit> {
        let naming = Naming::choose(before, after);
        let pairs = Pairs::new(before, after, &naming);
        let name = |element: &Value, position: usize| {
            naming.of(element).unwrap_or_else(|| position.to_string())
        };

        // The same edit in several elements is one edit.
        let mut shared: Vec<(Edit, Vec<String>)> = Vec::new();
        let mut places: HashMap<Edit, usize> = HashMap::default();
        for (old, new) in pairs
            .old_of
            .iter()
            .enumerate()
            .filter_map(|(new, old)| Some(((*old)?, new)))
        {
            for edit in self.element(old, new).diff(&before[old], &after[new]) {
                let index = *places.entry(edit).or_insert_with_key(|edit| {
                    shared.push((edit.clone(), Vec::new()));
                    shared.len() - 1
                });
                shared[index].1.push(name(&after[new], new));
            }
        }
        let mut edits = Vec::new();
        for old in pairs.removed() {
            edits.extend(prefixed(
                &format!("[{}]", name(&before[old], old)),
                vec![self.removed(&before[old])],
            ));
        }
        for new in pairs.added() {
            edits.extend(prefixed(
                &format!("[{}]", name(&after[new], new)),
                vec![self.added(&after[new])],
            ));
        }
        for (edit, names) in shared {
            let names = if names.len() > MOST_NAMES && self.context.is_some() {
                count(names.len(), "element")
            } else {
                names.join(", ")
            };
            edits.extend(prefixed(&format!("[{names}]"), vec![edit]));
        }
        if pairs.is_reordered() && !self.is_set() {
            let order = |side: &[Value], position: &dyn Fn(usize) -> String| {
                let names = side.iter().enumerate().map(|(index, element)| {
                    Value::Decimal(naming.of(element).unwrap_or_else(|| position(index)).into())
                });
                Value::Array(names.collect())
            };
            let old_position =
                |new: usize| pairs.old_of[new].map_or("new".into(), |old| old.to_string());
            edits.push(
                self.changed(
                    &order(before, &|old| old.to_string()),
                    &order(after, &old_position),
                )
                .noted("the order changes"),
            );
        }
        edits
    }
}
