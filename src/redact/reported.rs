//! The way from clear values into a report.

use std::ops::Deref;

use super::Redactor;
use super::walk::Scrubber;
use crate::embedded::{self, Layer};
use crate::model::{Change, Delta, Invocation};
use crate::value::{Hidden, Reason, Text, Value};

/// Something that redaction has been through. Only this module can make one.
pub struct Redacted<T>(T);

impl<T> Deref for Redacted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl Redactor {
    pub fn redacted_change<'a>(&self, mut change: Change<'a>) -> Redacted<Change<'a>> {
        Scrubber::new(self).change(&mut change);
        Redacted(change)
    }

    /// For a change that is made up of two objects. Their texts were not lined up when the secrets
    /// were learnt, so an old text is hidden whole if the new one has a secret.
    pub fn redacted_pair<'a>(&self, change: Change<'a>) -> Redacted<Change<'a>> {
        let mut change = self.redacted_change(change);
        hide_like(&mut change.0.delta.before, &change.0.delta.after);
        change
    }

    pub fn redacted_output<'a>(&self, name: &str, mut delta: Delta<'a>) -> Redacted<Delta<'a>> {
        Scrubber::new(self).output(name, &mut delta);
        Redacted(delta)
    }

    pub fn redacted_invocation<'a>(&self, mut it: Invocation<'a>) -> Redacted<Invocation<'a>> {
        Scrubber::new(self).invocation(&mut it);
        Redacted(it)
    }

    /// For the engine's messages, which may quote a secret.
    pub fn redacted_text(&self, text: &str) -> String {
        let mut text = Text::from(text);
        Scrubber::new(self).text("message", &mut text);
        text.into()
    }
}

/// Whether redaction took out any part of a value.
pub fn has_hidden(value: &Value, layer: Layer) -> bool {
    match value {
        Value::Hidden(_) => true,
        Value::String(text) => {
            Hidden::is_in(text)
                || layer.has_room()
                    && embedded::packed_text(text, layer).is_some_and(|(inner, encoding)| {
                        has_hidden(&Value::String(inner.into()), encoding.inside(layer))
                    })
        }
        Value::Array(elements) => elements.iter().any(|element| has_hidden(element, layer)),
        _ => (value.members().iter())
            .any(|(name, member)| Hidden::is_in(name) || has_hidden(member, layer)),
    }
}

fn hide_like(old: &mut Value, new: &Value) {
    let is_secret = |value: &Value| has_hidden(value, Layer::default());
    if old.is_blank() || !is_secret(new) {
        return;
    }
    match (&mut *old, new) {
        (Value::Object(members), Value::Object(_)) => {
            (members.iter_mut()).for_each(|(name, member)| hide_like(member, new.at(name)));
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            (ours.iter_mut().zip(theirs)).for_each(|(ours, theirs)| hide_like(ours, theirs));
        }
        (clear, _) if !is_secret(clear) => {
            *clear = Value::Hidden(Hidden {
                number: match new {
                    Value::Hidden(hidden) => hidden.number + 1,
                    _ => 1,
                },
                ..Hidden::new(Reason::Sensitive)
            });
        }
        _ => {}
    }
}
