//! Compares a clear file with the output of `--redact`.
//!
//! Only the places where the redacted file has a placeholder are skipped. So a file whose text
//! happens to contain `(sensitive value)` still has its other secrets compared.

use std::borrow::Cow;
use std::sync::Arc;

use crate::redact::Redactor;
use crate::value::{Hidden, Value};

const KEY_LABEL: &str = "(sensitive key ";

/// What `--redact` would do to one side. A side has one if the other looks redacted.
pub struct AgainstRedacted {
    pub redactor: Arc<Redactor>,
    /// Whether the other side has a placeholder in a key.
    pub hides_keys: bool,
}

impl AgainstRedacted {
    pub fn new(redactor: Arc<Redactor>, other_text: &str) -> Self {
        Self {
            redactor,
            hides_keys: other_text.contains(KEY_LABEL),
        }
    }

    /// An address as the other side would have it.
    pub fn address<'t>(against_redacted: Option<&Self>, address: &'t str) -> Cow<'t, str> {
        match against_redacted {
            Some(against_redacted) if against_redacted.hides_keys => {
                against_redacted.redactor.address(address)
            }
            _ => address.into(),
        }
    }
}

/// Makes `clear` equal to `other` wherever they differ only because `other` is redacted.
/// `redacted` is `clear`, redacted.
pub fn cover<'a>(clear: &mut Value<'a>, redacted: &Value<'a>, other: &Value<'a>) {
    if clear == other {
        return;
    }
    if redacted == other {
        return other.clone_into(clear);
    }
    if !has_label(other) {
        return;
    }
    // Redaction leaves an empty or unknown value as it is, so that much can be compared.
    let is_covered = is_label(other) && !clear.is_blank() && !clear.is_unknown();
    if is_covered || unnumbered(redacted) == unnumbered(other) {
        return other.clone_into(clear);
    }
    let lines_up = match (&*clear, other) {
        (Value::Array(ours), Value::Array(theirs)) => ours.len() == theirs.len(),
        (Value::Object(_), Value::Object(theirs)) => {
            !theirs.iter().any(|(name, _)| name.contains(KEY_LABEL))
        }
        _ => false,
    };
    if !lines_up && !redacted.is_null() {
        redacted.clone_into(clear);
    }
    match clear {
        Value::Array(elements) if lines_up => {
            for (index, (element, other)) in elements.iter_mut().zip(other.elements()).enumerate() {
                let redacted = redacted.elements().get(index).unwrap_or(&Value::Null);
                cover_part(element, redacted, other);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                cover_part(member, redacted.at(name), other.at(name));
            }
        }
        _ => {}
    }
}

/// If our redaction hid the whole parent, `redacted` is a null that must not match a real null in `other`.
fn cover_part<'a>(clear: &mut Value<'a>, redacted: &Value<'a>, other: &Value<'a>) {
    if !other.is_null() {
        cover(clear, redacted, other);
    }
}

fn is_label(value: &Value) -> bool {
    match value {
        Value::Hidden(_) => true,
        Value::String(text) => Hidden::parse(text).is_some(),
        Value::Object(members) => {
            matches!(&members[..], [(key, value)] if Hidden::parse(key).is_some() && is_label(value))
        }
        _ => false,
    }
}

fn has_label(value: &Value) -> bool {
    match value {
        Value::Hidden(_) => true,
        Value::String(text) => Hidden::is_in(text),
        Value::Array(elements) => elements.iter().any(has_label),
        Value::Object(members) => members
            .iter()
            .any(|(name, member)| name.contains(KEY_LABEL) || has_label(member)),
        _ => false,
    }
}

/// With placeholders as JSON spells them, less their numbers, which depend on the other secrets.
pub fn unnumbered<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Hidden(hidden) => hidden.unnumbered().to_labels(),
        Value::String(text) if Hidden::is_in(text) => {
            let pieces = text.split_inclusive(')').map(|piece| {
                let label = piece
                    .rfind('(')
                    .and_then(|at| Some((&piece[..at], Hidden::parse(&piece[at..])?)));
                label.map_or(piece.into(), |(start, hidden)| {
                    format!("{start}{}", hidden.unnumbered())
                })
            });
            Value::String(pieces.collect::<String>().into())
        }
        Value::Array(elements) => Value::Array(elements.iter().map(unnumbered).collect()),
        Value::Object(members) => Value::Object(
            members
                .iter()
                .map(|(name, member)| (name.clone(), unnumbered(member)))
                .collect(),
        ),
        other => other.clone(),
    }
}
