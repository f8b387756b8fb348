//! What a finding says, before it is redacted: our own words, and quotes from the plan.
//!
//! It has no `Display`, so the only way from here to a report leads through `redact/`.

use foldhash::HashSet;

use crate::value::Value;

/// A list names this many values, and counts the rest.
const MOST_LISTED: usize = 3;
const LONGEST_QUOTE: usize = 80;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sentence(Vec<Part>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Words(&'static str),
    Count(usize),
    Quote(Quote),
}

/// Text from outside our source code, which may be a secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Quote {
    pub text: String,
    pub origin: Origin,
    /// What to say in its place if it is a secret, such as "the whole internet".
    pub kind: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A value or a key of the finding's resource, or of another that it names as quoted.
    Value,
    /// A Rego policy's message, which may quote any value of the plan.
    Policy,
    /// The user's own flags and settings, or the bundle's facts about a cloud.
    Public,
}

/// Like `format!`, for arguments that are sentences, our own words or counts.
macro_rules! sentence {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::analysis::findings::Sentence::fill($template, [$($argument.into()),*])
    };
}
pub(crate) use sentence;

impl From<&'static str> for Sentence {
    fn from(words: &'static str) -> Self {
        Self(vec![Part::Words(words)])
    }
}

impl From<usize> for Sentence {
    fn from(count: usize) -> Self {
        Self(vec![Part::Count(count)])
    }
}

impl Sentence {
    pub fn fill<const N: usize>(template: &'static str, arguments: [Self; N]) -> Self {
        let (mut parts, mut arguments) = (Vec::new(), arguments.into_iter());
        for words in template.split("{}") {
            parts.push(Part::Words(words));
            parts.extend(arguments.next().into_iter().flat_map(|it| it.0));
        }
        Self(parts)
    }

    pub fn from_outside(origin: Origin, text: impl Into<String>) -> Self {
        Self(vec![Part::Quote(Quote {
            text: text.into(),
            origin,
            kind: None,
        })])
    }

    /// Says what its quotes are, for where they can't be shown.
    pub fn of_kind(mut self, kind: &'static str) -> Self {
        for part in &mut self.0 {
            if let Part::Quote(quote) = part {
                quote.kind = Some(kind);
            }
        }
        self
    }

    /// The text, with what `show` makes of each quote. A long value is cut only after that, since
    /// the start of a secret is a secret too.
    pub fn spell(&self, mut show: impl FnMut(&Quote) -> String) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Words(words) => text += words,
                Part::Count(count) => text += &count.to_string(),
                Part::Quote(quote) => {
                    let shown = show(quote);
                    match shown.char_indices().nth(LONGEST_QUOTE) {
                        Some((end, _)) if quote.origin == Origin::Value => {
                            text.extend([&shown[..end], "…"]);
                        }
                        _ => text += &shown,
                    }
                }
            }
        }
        text
    }
}

pub fn quote(text: impl ToString) -> Sentence {
    Sentence::from_outside(Origin::Value, text.to_string())
}

/// `a`, `a and b`, `a, b, c and 2 more`.
pub fn list(items: impl IntoIterator<Item = Sentence>) -> Sentence {
    let items: Vec<_> = items.into_iter().collect();
    let mut seen = HashSet::default();
    let mut distinct = items.iter().filter(|item| seen.insert(*item));
    let mut named: Vec<_> = distinct.by_ref().take(MOST_LISTED).cloned().collect();
    match distinct.count() {
        0 => {}
        rest => named.push(sentence!("{} more", rest)),
    }
    let last = named.pop();
    let others = named.into_iter().reduce(|a, b| sentence!("{}, {}", a, b));
    match (others, last) {
        (Some(others), Some(last)) => sentence!("{} and {}", others, last),
        (_, last) => last.unwrap_or("nothing".into()),
    }
}

pub fn quotes<T: ToString>(texts: impl IntoIterator<Item = T>) -> Sentence {
    list(texts.into_iter().map(quote))
}

pub fn shown(value: &Value) -> Sentence {
    match value {
        _ if value.is_blank() => "unset".into(),
        Value::Unknown(_) => "(known after apply)".into(),
        Value::Hidden(hidden) => quote(hidden),
        Value::String(text) => quote(text),
        Value::Array(elements) => list(elements.iter().map(shown)),
        Value::Object(_) => "set".into(),
        _ => quote(value),
    }
}
