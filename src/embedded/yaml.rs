//! YAML to [`Value`], where nothing but comments and layout is lost on the way.

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Encoding;
use crate::limits::{VALUE_DEPTH, VALUES};
use crate::value::{Text, Value, json};

/// A mapping or a sequence; several documents make an array. `None` for any other text, and for
/// YAML with aliases, tags, repeated keys or keys that are collections.
pub fn parse(text: &str) -> Option<Value<'_>> {
    parse_with(text, None).map(|(value, _)| value)
}

/// How a document's keys are written.
#[derive(Default)]
pub struct Spelling {
    /// Keys such as `on` or `80`, which are strings only when they are quoted.
    pub bare_keys: Vec<String>,
    pub quoted_keys: Vec<String>,
    /// An unquoted key has a space in it, as in a sentence or a command.
    pub has_phrase_key: bool,
}

/// With `spelling`, scalars are read as [`WrittenYaml`](super::WrittenYaml) describes.
pub fn parse_with<'a>(
    text: &'a str,
    mut spelling: Option<&mut Spelling>,
) -> Option<(Value<'a>, Encoding)> {
    let events = Parser::new_from_str(text).take(VALUES.most);
    let mut events = events.map(|event| event.ok().map(|(event, _)| event));
    let mut documents = Vec::new();
    loop {
        match events.next()?? {
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            first => match node(first, &mut events, 0, &mut spelling)? {
                Value::Null => {}
                collection @ (Value::Array(_) | Value::Object(_)) => documents.push(collection),
                _ => return None,
            },
        }
    }
    if documents.len() > 1 {
        Some((Value::Array(documents), Encoding::YamlStream))
    } else {
        Some((documents.pop()?, Encoding::Yaml))
    }
}

fn node<'a>(
    first: Event<'a>,
    events: &mut impl Iterator<Item = Option<Event<'a>>>,
    depth: usize,
    spelling: &mut Option<&mut Spelling>,
) -> Option<Value<'a>> {
    match first {
        _ if depth > VALUE_DEPTH => None,
        Event::Scalar(text, ScalarStyle::Plain, _, None) => Some(match plain(text) {
            Value::String(word) if spelling.is_some() && needs_quotes(&word) => {
                Value::Decimal(word)
            }
            value => value,
        }),
        Event::Scalar(text, _, _, None) => Some(Value::String(text)),
        Event::SequenceStart(_, None) => {
            let mut elements = Vec::new();
            loop {
                match events.next()?? {
                    Event::SequenceEnd => return Some(Value::Array(elements)),
                    first => elements.push(node(first, events, depth + 1, spelling)?),
                }
            }
        }
        Event::MappingStart(_, None) => {
            let mut members = Vec::new();
            loop {
                match events.next()?? {
                    Event::MappingEnd => break,
                    Event::Scalar(key, style, _, None) => {
                        if let Some(spelling) = spelling {
                            spelling.record(&key, style == ScalarStyle::Plain);
                        }
                        members.push((key, node(events.next()??, events, depth + 1, spelling)?))
                    }
                    _ => return None,
                }
            }
            let count = members.len();
            Some(Value::object(members)).filter(|object| object.members().len() == count)
        }
        _ => None,
    }
}

/// Only what JSON would read the same way becomes more than a string, so `1.10` keeps its digits.
fn plain(text: Text<'_>) -> Value<'_> {
    match &*text {
        "" | "~" => Value::Null,
        word => json::parse(word)
            .map(Value::into_owned)
            .unwrap_or_else(|_| Value::String(word.to_owned().into())),
    }
}

impl Spelling {
    fn record(&mut self, key: &str, is_bare: bool) {
        match (needs_quotes(key), is_bare) {
            (true, true) => self.bare_keys.push(key.into()),
            (true, false) => self.quoted_keys.push(key.into()),
            (false, _) => self.has_phrase_key |= is_bare && key.contains(' '),
        }
    }
}

/// Whether a reader of YAML 1.1 or 1.2 may take the bare word for a boolean, a null, a number, a
/// date or a merge.
fn needs_quotes(word: &str) -> bool {
    const WORDS: [&str; 17] = [
        "", "~", "null", "y", "n", "yes", "no", "on", "off", "true", "false", "<<", "=", ".nan",
        ".inf", "+.inf", "-.inf",
    ];
    let is_numeric = word
        .trim_start_matches(['+', '-', '.', '_'])
        .starts_with(|c: char| c.is_ascii_digit())
        && word
            .chars()
            .all(|c| c.is_ascii_hexdigit() || "+-._,: xXoOtTZ".contains(c));
    is_numeric || WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collections_are_read_and_the_rest_is_left_as_text() {
        let expected = json::parse(r#"{"a":[1.10,"1",true,null,"007"],"b":"x\ny\n"}"#).unwrap();
        assert_eq!(
            parse("b: |\n  x\n  y\na: [1.10, '1', true, ~, 007] # note\n"),
            Some(expected)
        );
        for text in [
            "#!/bin/sh\necho hi\n",
            "a: 1\na: 2",
            "a: &x 1\nb: *x",
            "a: !Ref b",
            "a: [",
            &"[".repeat(100_000),
        ] {
            assert_eq!(parse(text), None, "{text:.20}");
        }
    }
}
