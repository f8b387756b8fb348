//! Spells a finding's sentence without the secrets of the resources that it quotes.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::Redactor;
use super::labels::Labels;
use super::walk::Scrubber;
use crate::analysis::findings::{Judgement, Origin};
use crate::embedded;
use crate::error::Result;
use crate::model::{Change, Object, Plan};
use crate::value::{Hidden, Reason, Value};

pub struct Quoter<'p, 'a> {
    redactor: &'p Redactor,
    plan: &'p Plan<'a>,
    /// By address: its change, its drift and its stored object.
    mentions: OnceLock<HashMap<&'p str, Vec<Object<'p, 'a>>>>,
}

/// A change after redaction, and what was taken out of it.
struct Quoted<'a> {
    change: Change<'a>,
    labels: Labels,
    is_untouched: bool,
}

impl<'p, 'a> Quoter<'p, 'a> {
    pub fn new(redactor: &'p Redactor, plan: &'p Plan<'a>) -> Self {
        let mentions = OnceLock::new();
        Self {
            redactor,
            plan,
            mentions,
        }
    }

    /// The words, and whether they lack a value that is only withheld. `redact_message` is
    /// [`Redactor::for_messages`], which takes time to build.
    pub fn sentence(
        &self,
        judgement: &Judgement,
        redact_message: &dyn Fn(&str) -> String,
    ) -> Result<(String, bool)> {
        let (mut sources, mut has_withheld) = (None, false);
        let text = judgement.sentence.spell(|quote| match quote.origin {
            Origin::Public => quote.text.clone(),
            Origin::Policy => redact_message(&quote.text),
            Origin::Value => {
                let Ok(sources) = sources.get_or_insert_with(|| self.sources(judgement)) else {
                    return String::new();
                };
                let shown =
                    show(&quote.text, sources).map(|text| self.redactor.redacted_text(&text));
                shown.unwrap_or_else(|hidden| {
                    has_withheld |= !hidden.is_sensitive();
                    quote.kind.map_or_else(|| hidden.to_string(), String::from)
                })
            }
        });
        sources.transpose()?;
        Ok((text, has_withheld))
    }

    /// A request is made of pieces of the policies, so it is given only if they have no secret.
    pub fn example(&self, judgement: &Judgement) -> Result<BTreeMap<String, Vec<String>>> {
        let is_safe = !judgement.example.is_empty()
            && self.sources(judgement)?.iter().all(|it| it.is_untouched);
        let redact = |text: &String| self.redactor.redacted_text(text);
        let parts = judgement.example.iter().filter(|_| is_safe);
        Ok(parts
            .map(|(name, values)| (redact(name), values.iter().map(redact).collect()))
            .collect())
    }

    fn sources(&self, judgement: &Judgement) -> Result<Vec<Quoted<'a>>> {
        let mentions = self.mentions.get_or_init(|| {
            let mut mentions = HashMap::<_, Vec<Object>>::default();
            for object in self.plan.mentions() {
                let known = mentions.entry(object.address()).or_default();
                // A change has the stored object as its old side.
                if known.is_empty() || !matches!(object.0, crate::model::Listed::State(..)) {
                    known.push(object);
                }
            }
            mentions
        });
        let addresses = [&judgement.address].into_iter().chain(&judgement.quoted);
        let objects = addresses.filter_map(|it| mentions.get(&**it)).flatten();
        let quoted = objects.map(|object| {
            let (mut scrubber, mut change) = (Scrubber::new(self.redactor), object.change()?);
            scrubber.change(&mut change);
            let is_untouched = scrubber.labels.is_empty() && !scrubber.has_renamed;
            Ok(Quoted {
                change,
                labels: scrubber.labels,
                is_untouched,
            })
        });
        quoted.collect()
    }
}

/// Where its sources have secrets, a quote is shown only if they still show it after redaction, and
/// no hidden text has it.
fn show(quote: &str, sources: &[Quoted]) -> Result<String, Hidden> {
    let mut text = quote.to_owned();
    if sources.iter().all(|it| it.is_untouched) {
        return Ok(text);
    }
    let sides = || {
        sources
            .iter()
            .flat_map(|it| [it.change.before(), it.change.after()])
    };
    let is_visible = |text: &str| {
        sides().any(|side| shows(side, text))
            || sources.iter().any(|it| it.change.address.contains(text))
    };
    let mut hidden = Vec::from_iter(sources.iter().flat_map(|it| it.labels.hidden()));
    hidden.sort_by_key(|(secret, _)| (std::cmp::Reverse(secret.len()), *secret));
    for (secret, label) in &hidden {
        // An attribute's name is the provider's own word.
        if has_word(secret, &text) && sides().all(|side| side.get(&text).is_none()) {
            return Err(label.unnumbered());
        }
        if !is_visible(&text) && text.contains(secret) {
            text = text.replace(secret, &label.to_string());
        }
    }
    let any = hidden
        .first()
        .map_or(Hidden::new(Reason::Sensitive), |it| it.1.unnumbered());
    if is_visible(&text) {
        Ok(text)
    } else {
        Err(any)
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

/// `22` is a word of `10.0.0.0/22`, and not of `sg-122a`.
fn has_word(text: &str, word: &str) -> bool {
    let is_inside = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
    text.match_indices(word).any(|(at, _)| {
        !(is_inside(word.chars().next()) && is_inside(text[..at].chars().next_back())
            || is_inside(word.chars().next_back())
                && is_inside(text[at + word.len()..].chars().next()))
    })
}
