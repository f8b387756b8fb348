//! Widens a change with placeholders, so that it also stands for one more instance.
//!
//! A template starts as the first instance's change. A placeholder goes in only where all the
//! instances so far have one key and the new one has its own. So putting an instance's keys back
//! always gives exactly its change, and text that merely resembles a key stays as it is.

use std::borrow::Cow;

use super::Entry;
use crate::analysis::edits::{Edit, EditPath, Element, Label, Segment};
use crate::embedded::{self, Layer};
use crate::report::review::draft::DraftEdit;
use crate::value::Value;

/// One of the keys in the instances' addresses.
pub struct Slot {
    pub placeholder: String,
    /// The key, while all the instances have the same.
    constant: Option<String>,
    is_index: bool,
    pub is_used: bool,
}

impl Slot {
    pub fn new(placeholder: String, key: &str, is_index: bool) -> Self {
        Self {
            placeholder,
            constant: is_plain(key).then(|| key.into()),
            is_index,
            is_used: false,
        }
    }
}

/// Whether a key reads the same in quotes and in JSON as it does alone.
fn is_plain(key: &str) -> bool {
    !key.is_empty() && !key.contains(|c: char| c.is_control() || "\"\\<".contains(c))
}

pub fn is_like_placeholder(text: &str) -> bool {
    text.contains('<')
        && ["<key>", "<key:", "<index>", "<index:"]
            .iter()
            .any(|start| text.contains(start))
}

pub fn has_placeholder(draft: &DraftEdit) -> bool {
    fn is_in(value: &Value) -> bool {
        match value {
            Value::String(text) | Value::Decimal(text) => is_like_placeholder(text),
            Value::Array(elements) => elements.iter().any(is_in),
            _ => (value.members().iter())
                .any(|(name, member)| is_like_placeholder(name) || is_in(member)),
        }
    }
    let edit = &draft.edit;
    let mut names = edit.path.0.iter().filter_map(name_of);
    names.any(is_like_placeholder) || edit.before.iter().chain(&edit.after).any(is_in)
}

fn name_of(segment: &Segment) -> Option<&str> {
    match segment {
        Segment::Name(name)
        | Segment::Element(Element {
            label: Some(Label::Name(name)),
            ..
        }) => Some(name),
        _ => None,
    }
}

/// Its methods take a piece of the template and the new instance's, and return the piece that
/// stands for both, or `None` if there is none.
pub struct Widener<'w> {
    slots: &'w [Slot],
    keys: &'w [&'w str],
    /// The slots that got a new placeholder.
    filled: Vec<usize>,
}

impl Widener<'_> {
    /// Returns false, and changes nothing, if the two differ in more than their keys.
    pub(super) fn widen(
        template: &mut Entry,
        slots: &mut [Slot],
        member: &Entry,
        keys: &[&str],
    ) -> bool {
        let mut widener = Widener {
            slots,
            keys,
            filled: Vec::new(),
        };
        let notes = each(&template.notes, &member.notes, |a, b| widener.text(a, b));
        let parts = each(&template.parts, &member.parts, |ours, theirs| {
            if ours == theirs {
                return Some(None);
            }
            let run = |a: &Cow<[DraftEdit]>, b: &Cow<[DraftEdit]>| {
                each(a, b, |a, b| widener.edit(a, b)).map(Cow::Owned)
            };
            each(&ours.runs, &theirs.runs, run).map(Some)
        });
        let (Some(notes), Some(parts)) = (notes, parts) else {
            return false;
        };
        template.notes = notes;
        for (part, runs) in template.parts.iter_mut().zip(parts) {
            if let Some(runs) = runs {
                (part.runs, part.described) = (runs, None);
            }
        }
        for slot in widener.filled {
            slots[slot].is_used = true;
        }
        for (slot, key) in slots.iter_mut().zip(keys) {
            slot.constant.take_if(|constant| constant != key);
        }
        true
    }

    fn edit(&mut self, ours: &DraftEdit, theirs: &DraftEdit) -> Option<DraftEdit> {
        let flags = |draft: &DraftEdit| {
            let edit = &draft.edit;
            let review = (draft.is_folded, draft.undoes_drift, draft.fingerprint);
            (edit.kind, edit.forces_replacement, review)
        };
        let (a, b) = (&ours.edit, &theirs.edit);
        if flags(ours) != flags(theirs) || a.note != b.note {
            return None;
        }
        let mut side = |a: &Option<Value<'static>>, b: &Option<Value<'static>>| match (a, b) {
            (Some(a), Some(b)) => self.value(a, b).map(Some),
            (None, None) => Some(None),
            _ => None,
        };
        let edit = Edit {
            before: side(&a.before, &b.before)?,
            after: side(&a.after, &b.after)?,
            path: EditPath(each(&a.path.0, &b.path.0, |a, b| self.segment(a, b))?),
            note: a.note.clone(),
            ..*a
        };
        Some(DraftEdit { edit, ..*ours })
    }

    fn segment(&mut self, ours: &Segment, theirs: &Segment) -> Option<Segment> {
        match (ours, theirs) {
            _ if ours == theirs => Some(ours.clone()),
            (Segment::Name(a), Segment::Name(b)) => self.text(a, b).map(Segment::Name),
            (Segment::Element(a), Segment::Element(b)) if !a.is_positional && !b.is_positional => {
                let label = Some(Label::Name(self.text(name_of(ours)?, name_of(theirs)?)?));
                Some(Segment::Element(Element { label, ..*a }))
            }
            _ => None,
        }
    }

    fn value(&mut self, ours: &Value<'static>, theirs: &Value<'static>) -> Option<Value<'static>> {
        Some(match (ours, theirs) {
            (Value::Array(a), Value::Array(b)) => {
                Value::Array(each(a, b, |a, b| self.value(a, b))?)
            }
            (Value::Object(a), Value::Object(b)) => Value::Object(each(a, b, |a, b| {
                Some((self.text(&a.0, &b.0)?.into(), self.value(&a.1, &b.1)?))
            })?),
            _ if ours == theirs => ours.clone(),
            (Value::String(a), Value::String(b)) => {
                let text = self.text(a, b)?;
                // A placeholder would keep packed text from being decoded.
                if embedded::packed_text(b, Layer::default()).is_some() {
                    return None;
                }
                Value::String(text.into())
            }
            // A number that is the index becomes a placeholder, which is printed without quotes.
            (Value::Int(_) | Value::Decimal(_), Value::Int(number)) => {
                let ours = match ours {
                    Value::Decimal(placeholder) => placeholder.to_string(),
                    int => int.to_string(),
                };
                let text = self.text(&ours, &number.to_string())?;
                let mut slots = self.slots.iter();
                slots.find(|slot| slot.is_index && slot.placeholder == text)?;
                Value::Decimal(text.into())
            }
            _ => return None,
        })
    }

    fn text(&mut self, mut ours: &str, mut theirs: &str) -> Option<String> {
        if ours == theirs {
            return Some(ours.into());
        }
        let (mut out, slots) = (String::new(), self.slots.iter().zip(self.keys).enumerate());
        while let Some(next) = ours.chars().next() {
            let mut old = slots.clone();
            let old = old.find(|(_, (slot, _))| ours.starts_with(&slot.placeholder));
            let new = || {
                let fitting = slots.clone().filter_map(|(at, (slot, key))| {
                    let constant = slot
                        .constant
                        .as_deref()
                        .filter(|constant| constant != key)?;
                    let fits = ours.starts_with(constant) && theirs.starts_with(key);
                    fits.then_some((at, constant.len()))
                });
                fitting.max_by_key(|&(_, length)| length)
            };
            let old = old.map(|(at, (slot, _))| (at, slot.placeholder.len()));
            if let Some((at, length)) = old.or_else(new) {
                let key = Some(self.keys[at]).filter(|key| is_plain(key))?;
                (ours, theirs) = (&ours[length..], theirs.strip_prefix(key)?);
                out += &self.slots[at].placeholder;
                self.filled.extend(old.is_none().then_some(at));
            } else {
                (ours, theirs) = (&ours[next.len_utf8()..], theirs.strip_prefix(next)?);
                out.push(next);
            }
        }
        theirs.is_empty().then_some(out)
    }
}

/// Pairs two lists of one length.
fn each<T, U>(
    ours: &[T],
    theirs: &[T],
    mut pair: impl FnMut(&T, &T) -> Option<U>,
) -> Option<Vec<U>> {
    if ours.len() != theirs.len() {
        return None;
    }
    ours.iter().zip(theirs).map(|(a, b)| pair(a, b)).collect()
}
