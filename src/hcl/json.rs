//! HCL's JSON syntax. Unlike plain JSON it needs places, member order and repeated members.

use std::sync::Arc;

use super::body::Attribute;
use super::constant::Constant;
use super::source::{Fault, FileSpan, Source, Span};
use super::syntax::{Expression, Kind};
use crate::limits::{SYNTAX_DEPTH, SYNTAX_NODES};
use crate::value::Number;

pub(super) fn file(source: &Arc<Source>) -> Result<Expression, Fault> {
    let mut reader = Reader {
        source,
        offset: 0,
        nodes: 0,
    };
    let root = reader.value(0)?;
    if !reader.rest().is_empty() {
        return Err(reader.fault("unexpected text after the JSON value"));
    }
    match root.kind {
        Kind::JsonObject(_) | Kind::Tuple(_) => Ok(root),
        _ => Err(Fault {
            offset: root.span.start,
            message: "expected a JSON object",
        }),
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    offset: usize,
    nodes: usize,
}

impl<'a> Reader<'a> {
    /// Skips white space and returns what is left.
    fn rest(&mut self) -> &'a str {
        let text = &self.source.text;
        let rest = text[self.offset..].trim_start_matches([' ', '\t', '\r', '\n']);
        self.offset = text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.offset += if found { token.len() } else { 0 };
        found
    }

    fn fault(&self, message: &'static str) -> Fault {
        Fault {
            offset: self.offset,
            message,
        }
    }

    fn value(&mut self, depth: usize) -> Result<Expression, Fault> {
        if depth > SYNTAX_DEPTH {
            return Err(self.fault(super::TOO_DEEP));
        }
        self.nodes += 1;
        if self.nodes > SYNTAX_NODES {
            return Err(self.fault(super::TOO_MANY));
        }
        self.rest();
        let start = self.offset;
        let kind = if self.eat("{") {
            Kind::JsonObject(self.items("}", |reader| reader.member(depth + 1))?)
        } else if self.eat("[") {
            Kind::Tuple(self.items("]", |reader| reader.value(depth + 1))?)
        } else {
            self.scalar()?
        };
        Ok(Expression {
            kind,
            span: Span {
                start,
                end: self.offset,
            },
        })
    }

    fn items<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.fault("expected a comma or a closing bracket"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<Attribute, Fault> {
        self.rest();
        let start = self.offset;
        let name = self.string()?;
        if !self.eat(":") {
            return Err(self.fault("expected a colon"));
        }
        let value = Arc::new(self.value(depth)?);
        let span = Span {
            start,
            end: self.offset,
        };
        let place = FileSpan {
            source: Arc::clone(self.source),
            span,
        };
        Ok(Attribute {
            name,
            value,
            place,
            is_json: true,
        })
    }

    fn scalar(&mut self) -> Result<Kind, Fault> {
        let rest = self.rest();
        if rest.starts_with('"') {
            return self.string().map(Kind::JsonString);
        }
        let after = rest.trim_start_matches(|next: char| {
            next.is_ascii_alphanumeric() || matches!(next, '+' | '-' | '.')
        });
        let word = &rest[..rest.len() - after.len()];
        let constant = match word {
            "null" => Constant::NULL,
            "true" | "false" => Constant::Bool(word == "true"),
            _ if serde_json::from_str::<serde::de::IgnoredAny>(word).is_err() => {
                return Err(self.fault("expected a JSON value"));
            }
            _ => Constant::Number(Number::parse(word).ok_or(self.fault(super::BAD_NUMBER))?),
        };
        self.offset += word.len();
        Ok(Kind::Literal(constant))
    }

    fn string(&mut self) -> Result<String, Fault> {
        let rest = self.rest();
        // Read as bytes, a lone surrogate is let through, and the engines let it through too.
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<Text>();
        match strings.next() {
            Some(Ok(Text(text))) if rest.starts_with('"') => {
                let length = strings.byte_offset();
                if rest.bytes().take(length).any(|byte| byte < b' ') {
                    return Err(self.fault("a JSON string holds a control character"));
                }
                self.offset += length;
                Ok(text)
            }
            _ => Err(self.fault("expected a JSON string")),
        }
    }
}

/// A JSON string in which each lone surrogate has become U+FFFD.
struct Text(String);

impl<'de> serde::Deserialize<'de> for Text {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        deserializer.deserialize_bytes(Text(String::new()))
    }
}

impl serde::de::Visitor<'_> for Text {
    type Value = Text;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(mut self, bytes: &[u8]) -> Result<Text, E> {
        for chunk in bytes.utf8_chunks() {
            self.0.push_str(chunk.valid());
            // A surrogate arrives as three invalid bytes, of which this is the first.
            if chunk.invalid() == [0xed] {
                self.0.push(char::REPLACEMENT_CHARACTER);
            }
        }
        Ok(self)
    }
}
