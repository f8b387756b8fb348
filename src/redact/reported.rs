//! The way from clear values into a report.

use std::cell::OnceCell;
use std::ops::Deref;

use super::Redactor;
use super::labels::Labels;
use super::walk::Scrubber;
use crate::analysis::findings::{Origin, Quote, Sentence};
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

    /// The words of a finding, and whether they lack a value that is only withheld.
    ///
    /// `about` is the change that it quotes, and `attribute` the part of it, if it is only one.
    /// `redact_message` is [`Self::for_messages`], which takes time to build.
    pub fn sentence(
        &self,
        sentence: &Sentence,
        about: Option<&Change>,
        attribute: Option<&str>,
        redact_message: &dyn Fn(&str) -> String,
    ) -> (String, bool) {
        let (sources, mut has_withheld) = (OnceCell::new(), false);
        let text = sentence.spell(|quote| match (quote.origin, about) {
            (Origin::User, _) => quote.text.clone(),
            (Origin::Policy, _) | (Origin::Value, None) => redact_message(&quote.text),
            (Origin::Value, Some(change)) => {
                let source = sources.get_or_init(|| QuotedChange::new(self, change));
                source.show(quote, attribute).unwrap_or_else(|hidden| {
                    has_withheld |= !hidden.is_sensitive();
                    quote.kind.map_or_else(|| hidden.to_string(), String::from)
                })
            }
        });
        (text, has_withheld)
    }
}

/// A change after redaction, and what was taken out of it.
struct QuotedChange<'a> {
    change: Change<'a>,
    labels: Labels,
}

impl<'a> QuotedChange<'a> {
    fn new(redactor: &Redactor, change: &Change<'a>) -> Self {
        let (mut scrubber, mut change) = (Scrubber::new(redactor), change.clone());
        scrubber.change(&mut change);
        Self {
            change,
            labels: scrubber.labels,
        }
    }

    /// A quote is shown only if the redacted change shows it too, and no hidden text has it.
    fn show(&self, quote: &Quote, attribute: Option<&str>) -> Result<String, Hidden> {
        let sides = [self.change.before(), self.change.after()];
        let mut text = quote.text.clone();
        let is_visible = |text: &str| sides.iter().any(|side| shows(side, text));
        let mut hidden = Vec::from_iter(self.labels.hidden());
        hidden.sort_by_key(|(name, secret, _)| {
            (Some(*name) != attribute, usize::MAX - secret.len(), *secret)
        });
        for (_, secret, label) in &hidden {
            if has_word(secret, &text) && !(is_name(&sides, &text) && is_visible(&text)) {
                return Err(label.unnumbered());
            }
            if !is_visible(&text) && text.contains(secret) {
                text = text.replace(secret, &label.to_string());
            }
        }
        // Keys are hidden without a label of the change's own.
        match is_visible(&text) {
            true => Ok(text),
            false => Err(hidden
                .first()
                .map_or(Hidden::new(Reason::Sensitive), |it| it.2.unnumbered())),
        }
    }
}

/// Whether the text is in a scalar or a key, as it is or as JSON in a string spells it.
fn shows(value: &Value, text: &str) -> bool {
    match value {
        Value::String(whole) => {
            whole.contains(text)
                || whole.contains('\\') && embedded::json(whole).is_some_and(|it| shows(&it, text))
        }
        Value::Array(elements) => elements.iter().any(|element| shows(element, text)),
        Value::Object(members) => {
            (members.iter()).any(|(name, it)| name.contains(text) || shows(it, text))
        }
        Value::Hidden(hidden) => hidden.to_string() == text,
        Value::Null | Value::Unknown(_) => false,
        scalar => scalar.to_string() == text,
    }
}

fn is_name(sides: &[&Value; 2], text: &str) -> bool {
    sides.iter().any(|side| side.get(text).is_some())
}

/// `22` is a word of `10.0.0.0/22`, and not of `sg-122a`.
fn has_word(text: &str, word: &str) -> bool {
    let is_inside = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
    text.match_indices(word).any(|(at, _)| {
        !(is_inside(word.chars().next()) && is_inside(text[..at].chars().next_back())
            || is_inside(word.chars().next_back())
                && is_inside(text[at + word.len()..].chars().next()))
    })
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
