//! YAML to [`Value`], where nothing but comments and layout is lost on the way.

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::limits::{VALUE_DEPTH, VALUES};
use crate::value::{Text, Value, json};

/// A mapping or a sequence; several documents make an array. `None` for any other text, and for
/// YAML with aliases, tags, repeated keys or keys that are collections.
pub fn parse(text: &str) -> Option<Value<'_>> {
    let events = Parser::new_from_str(text).take(VALUES.most);
    let mut events = events.map(|event| event.ok().map(|(event, _)| event));
    let mut documents = Vec::new();
    loop {
        match events.next()?? {
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
            first => match node(first, &mut events, 0)? {
                Value::Null => {}
                collection @ (Value::Array(_) | Value::Object(_)) => documents.push(collection),
                _ => return None,
            },
        }
    }
    if documents.len() > 1 {
        Some(Value::Array(documents))
    } else {
        documents.pop()
    }
}

fn node<'a>(
    first: Event<'a>,
    events: &mut impl Iterator<Item = Option<Event<'a>>>,
    depth: usize,
) -> Option<Value<'a>> {
    match first {
        _ if depth > VALUE_DEPTH => None,
        Event::Scalar(text, ScalarStyle::Plain, _, None) => Some(plain(text)),
        Event::Scalar(text, _, _, None) => Some(Value::String(text)),
        Event::SequenceStart(_, None) => {
            let mut elements = Vec::new();
            loop {
                match events.next()?? {
                    Event::SequenceEnd => return Some(Value::Array(elements)),
                    first => elements.push(node(first, events, depth + 1)?),
                }
            }
        }
        Event::MappingStart(_, None) => {
            let mut members = Vec::new();
            loop {
                match events.next()?? {
                    Event::MappingEnd => break,
                    Event::Scalar(key, _, _, None) => {
                        members.push((key, node(events.next()??, events, depth + 1)?))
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
