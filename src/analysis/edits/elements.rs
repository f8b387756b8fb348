//! The edits between two lists or sets.

use super::comparer::{Comparer, nest};
use super::labels::Labeller;
use super::pairing::Pairs;
use super::{Edit, Element, Kind, Label, Note, Segment};
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

impl Comparer<'_> {
    pub fn elements(&self, before: &[Value], after: &[Value], out: &mut Vec<Edit>) {
        if matches!(self.value_schema, ValueSchema::Blocks(..))
            && before.len() <= 1
            && after.len() <= 1
        {
            return self.only_block(before.first(), after.first(), out);
        }
        let is_ordered = !self.is_policy && !self.value_schema.is_set();
        let is_scalar = |value: &Value| !matches!(value, Value::Array(_) | Value::Object(_));
        let are_scalars = before.iter().chain(after).all(is_scalar);
        let labeller = Labeller::choose(before, after);
        let pairs = if are_scalars {
            Pairs::of_scalars(before, after, is_ordered)
        } else {
            Pairs::of_collections(before, after, &labeller, is_ordered)
        };
        let segment = |element: &Value, index: usize| {
            let is_own_label = are_scalars && !is_ordered;
            let label = labeller
                .of(element)
                .or(is_own_label.then_some(Label::Value));
            Segment::Element(Element {
                index,
                // With unchanged elements listed, the index shows their order.
                is_positional: label.is_none() || is_ordered && self.lists_unchanged(),
                label,
            })
        };

        for old in pairs.removed() {
            let mut edit = Edit::removed(&before[old]);
            edit.path.0.push(segment(&before[old], old));
            out.push(edit);
        }
        let in_order = is_ordered.then(|| pairs.in_order());
        for (new, element) in after.iter().enumerate() {
            let start = out.len();
            if let Some(old) = pairs.old_of[new] {
                if in_order.as_ref().is_some_and(|in_order| !in_order[new]) {
                    let kind = Kind::Move { from: old, to: new };
                    out.push(Edit::new(kind, None, Some(element)));
                }
                self.element(old, new).compare(&before[old], element, out);
            } else {
                let needs_position = is_ordered && !before.is_empty() && labeller.has_labels();
                let position = needs_position.then(|| Note::Inserted {
                    index: new,
                    previous: (after[..new].last())
                        .and_then(|previous| labeller.of(previous))
                        .map(Box::new),
                });
                out.push(Edit::added(element).noted(position));
            }
            nest(&mut out[start..], || segment(element, new));
        }
    }

    /// Most often a block of which there can be only one.
    fn only_block(&self, before: Option<&Value>, after: Option<&Value>, out: &mut Vec<Edit>) {
        let start = out.len();
        match (before, after) {
            (Some(old), Some(new)) => self.element(0, 0).compare(old, new, out),
            _ => out.extend(before.map(Edit::removed).or(after.map(Edit::added))),
        }
        nest(&mut out[start..], || {
            Segment::Element(Element {
                index: 0,
                label: Some(Label::Only),
                is_positional: false,
            })
        });
    }

    fn element(&self, old: usize, new: usize) -> Self {
        Self {
            value_schema: self.value_schema.element(new),
            forcing: self.forcing.element(old, new),
            layer: self.layer.deeper(),
            is_attribute: false,
            ..*self
        }
    }
}
