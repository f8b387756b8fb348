//! Goes down two values side by side.

use super::forcing::{self, Forcing};
use super::{Edit, Mode, Note, Same, Segment, policy, same};
use crate::embedded::Layer;
use crate::schema::value_schema::ValueSchema;
use crate::value::{Type, Value};

/// Compares two values at one place, with what the schema and the plan say of that place. Its methods
/// add edits to `out`. Paths are built on the way back up, so they are reversed until the end.
#[derive(Clone)]
pub struct Comparer<'w> {
    pub mode: Mode,
    pub value_schema: ValueSchema<'w>,
    pub forcing: Forcing<'w>,
    pub layer: Layer,
    pub is_legacy_sdk: bool,
    /// The schema declares this value: it is not an element, a map's value or part of a document.
    pub is_attribute: bool,
    /// The provider computes this anew, so it is no news that it becomes unknown.
    pub is_recomputed: bool,
    /// Inside an IAM policy, where every list is a set.
    pub is_policy: bool,
}

/// Puts edits under one more segment.
pub fn nest(edits: &mut [Edit], segment: impl Fn() -> Segment) {
    edits
        .iter_mut()
        .for_each(|edit| edit.path.0.push(segment()));
}

impl Comparer<'_> {
    pub fn lists_unchanged(&self) -> bool {
        self.mode == Mode::WithUnchanged
    }

    pub fn compare(&self, before: &Value, after: &Value, out: &mut Vec<Edit>) {
        let start = out.len();
        if before == after {
            out.extend(self.lists_unchanged().then(|| Edit::unchanged(after)));
        } else if self.forcing.is_whole {
            let inside = Self {
                forcing: Forcing::default(),
                ..*self
            };
            inside.unequal(before, after, out);
        } else {
            self.unequal(before, after, out);
        }
        if !self.forcing.is_empty() {
            forcing::mark(&mut out[start..]);
        }
    }

    fn unequal(&self, before: &Value, after: &Value, out: &mut Vec<Edit>) {
        let changed = || Edit::changed(before, after);
        let is_exact = self.mode == Mode::Exact;
        match (before, after) {
            (_, Value::Unknown(_)) => {
                let is_computed = self.is_recomputed || self.is_attribute && before.is_blank();
                out.push(changed().noted(is_computed.then_some(Note::Computed)));
            }
            (Value::Null, other) | (other, Value::Null)
                if self.is_attribute && same::is_unset(other, self.is_legacy_sdk) =>
            {
                out.push(changed().noted(Note::Same(Same::NullAndEmpty)));
            }
            // Key by key, as if the map had been empty, so that it reads like the same change elsewhere.
            (Value::Null, Value::Object(_)) | (Value::Object(_), Value::Null)
                if (self.is_attribute || is_exact && !(before.is_blank() && after.is_blank()))
                    && matches!(self.value_schema, ValueSchema::Typed(Type::Map(_))) =>
            {
                self.members(before, after, out);
            }
            (Value::Null, _) if self.is_attribute && !is_exact => out.push(Edit::added(after)),
            (_, Value::Null) if self.is_attribute && !is_exact => out.push(Edit::removed(before)),
            (Value::Object(_), Value::Object(_)) => self.members(before, after, out),
            (Value::Array(old), Value::Array(new)) => {
                let start = out.len();
                self.elements(old, new, out);
                if is_exact && out.len() == start {
                    out.push(changed().noted(Note::Same(Same::SetOrder)));
                }
            }
            (Value::Array(_), Value::String(_)) | (Value::String(_), Value::Array(_))
                if self.is_policy =>
            {
                let (old, new) = (policy::one_or_many(before), policy::one_or_many(after));
                self.elements(old, new, out);
            }
            (Value::String(old), Value::String(new)) => self.strings(old, new, out),
            _ => out.push(changed()),
        }
    }

    pub fn members(&self, before: &Value, after: &Value, out: &mut Vec<Edit>) {
        for (name, old, new) in before.pairs(after) {
            if old != new || self.lists_unchanged() || self.forcing.names_member(name) {
                self.member(name, old, new, out);
            }
        }
        // A write-only attribute can force replacement and be in neither.
        for name in self.forcing.names() {
            if before.get(name).or(after.get(name)).is_none() {
                self.member(name, None, None, out);
            }
        }
    }

    fn member(&self, name: &str, old: Option<&Value>, new: Option<&Value>, out: &mut Vec<Edit>) {
        let inside = Self {
            value_schema: self.value_schema.member(name).0,
            forcing: self.forcing.member(name),
            layer: self.layer.deeper(),
            is_attribute: self.value_schema.declares_names(),
            is_recomputed: self.is_recomputed || self.value_schema.computes(name),
            ..*self
        };
        let start = out.len();
        let (before, after) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
        // A map's key counts even if its value is empty.
        let presence_counts = !inside.is_attribute || self.mode == Mode::Exact;
        match (old, new) {
            (None, Some(_)) if presence_counts => out.push(Edit::added(after)),
            (Some(_), None) if presence_counts => out.push(Edit::removed(before)),
            _ if before == after && inside.is_vacant(after) => {}
            _ => inside.compare(before, after, out),
        }
        // An attribute that forces replacement is listed even if it doesn't change.
        if !inside.forcing.is_empty() && !forcing::mark(&mut out[start..]) {
            out.truncate(start);
            out.push(Edit {
                forces_replacement: true,
                ..Edit::unchanged(after)
            });
        }
        nest(&mut out[start..], || Segment::Name(name.into()));
    }

    /// Whether it is an attribute that would say nothing if it were listed as unchanged.
    fn is_vacant(&self, value: &Value) -> bool {
        let has_one_type = !matches!(
            self.value_schema,
            ValueSchema::Typed(Type::Dynamic) | ValueSchema::Undescribed
        );
        self.is_attribute
            && (value.is_null() || has_one_type && same::is_unset(value, self.is_legacy_sdk))
    }
}
