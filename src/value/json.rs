//! JSON text to [`Value`]. Unlike serde_json's tree, it borrows strings and keeps numbers' digits.

use std::borrow::Cow;

use super::{Members, Text, Value, scan};
use crate::error::{Error, Result};
use crate::limits::{Count, JSON_VALUES, check_depth};

/// Parses text that holds one value and nothing else.
pub fn parse(text: &str) -> Result<Value<'_>> {
    let mut reader = Reader::new(text);
    let value = reader.value(0)?;
    reader.end()?;
    Ok(value)
}

/// Parses the first value and ignores whatever follows it, as Go's stream decoder does.
pub fn parse_prefix(text: &str) -> Result<Value<'_>> {
    Reader::new(text).value(0)
}

/// A cursor over JSON text.
pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// The members of the objects that are open. Each then gets one allocation, of the right size.
    pending: Members<'a>,
    /// The elements and members kept so far.
    pub count: Count,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            pending: Vec::new(),
            count: JSON_VALUES.count(),
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// The text that has been read from a position on.
    pub fn since(&self, position: usize) -> &'a str {
        &self.text[position..self.at]
    }

    /// Checks that only whitespace is left.
    pub fn end(&mut self) -> Result<()> {
        match self.peek() {
            None => Ok(()),
            Some(_) => Err(self.expected("the end")),
        }
    }

    pub fn value(&mut self, depth: usize) -> Result<Value<'a>> {
        match self.peek() {
            Some(b'"') => self.string().map(Value::String),
            Some(b'{') => {
                check_depth(depth)?;
                let start = self.pending.len();
                self.pending.reserve(64);
                self.members(|reader, name| {
                    reader.count.add(2)?;
                    let member = reader.value(depth + 1)?;
                    reader.pending.push((name, member));
                    Ok(())
                })?;
                Ok(Value::object(self.pending.drain(start..).collect()))
            }
            Some(b'[') => {
                check_depth(depth)?;
                let mut elements = Vec::new();
                self.elements(|reader| {
                    reader.count.add(1)?;
                    elements.push(reader.value(depth + 1)?);
                    Ok(())
                })?;
                Ok(Value::Array(elements))
            }
            Some(b'n') => self.word("null", Value::Null),
            Some(b't') => self.word("true", Value::Bool(true)),
            Some(b'f') => self.word("false", Value::Bool(false)),
            _ => self.number(),
        }
    }

    /// Passes over a value and returns its text. Only the brackets and quotes are checked.
    pub fn skip(&mut self) -> Result<&'a str> {
        let first = self.peek();
        let start = self.at;
        if matches!(first, Some(b'{' | b'[')) {
            self.at += scan::container_length(self.rest()).ok_or_else(cut_short)?;
        } else {
            self.value(0)?;
        }
        Ok(&self.text[start..self.at])
    }

    /// Walks an object. `visit` must consume each member's value.
    #[inline]
    pub fn members(
        &mut self,
        mut visit: impl FnMut(&mut Self, Text<'a>) -> Result<()>,
    ) -> Result<()> {
        self.separated(b'{', b'}', |reader| {
            let name = reader.string()?;
            reader.require(b':')?;
            visit(reader, name)
        })
    }

    /// Walks an array. `visit` must consume each element.
    #[inline]
    pub fn elements(&mut self, visit: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.separated(b'[', b']', visit)
    }

    #[inline]
    fn separated(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.require(open)?;
        if self.take(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.take(b',') {
                return self.require(close);
            }
        }
    }

    /// The next byte that is not whitespace.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        if self.byte()? <= b' ' {
            self.at += scan::whitespace_length(self.rest());
        }
        self.byte()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline]
    fn require(&mut self, byte: u8) -> Result<()> {
        if self.take(byte) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{}`", byte as char)))
        }
    }

    #[inline]
    fn word(&mut self, word: &str, value: Value<'a>) -> Result<Value<'a>> {
        if !self.rest().starts_with(word.as_bytes()) {
            return Err(self.expected("a value"));
        }
        self.at += word.len();
        Ok(value)
    }

    fn number(&mut self) -> Result<Value<'a>> {
        let start = self.at;
        self.skip_one_of(b"-");
        if !self.skip_one_of(b"0") {
            self.digits()?;
        }
        if self.skip_one_of(b".") {
            self.digits()?;
        }
        if self.skip_one_of(b"eE") {
            self.skip_one_of(b"+-");
            self.digits()?;
        }
        Ok(Value::from_digits(self.text[start..self.at].into()))
    }

    #[inline]
    fn skip_one_of<const N: usize>(&mut self, bytes: &[u8; N]) -> bool {
        let found = bytes.iter().any(|&byte| self.byte() == Some(byte));
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> Result<()> {
        let start = self.at;
        while self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            self.at += 1;
        }
        if self.at == start {
            Err(self.expected("a value"))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn string(&mut self) -> Result<Text<'a>> {
        self.require(b'"')?;
        let plain = self.plain_run();
        if self.skip_one_of(b"\"") {
            return Ok(Cow::Borrowed(plain));
        }
        self.escaped_string(plain).map(Cow::Owned)
    }

    fn escaped_string(&mut self, start: &str) -> Result<String> {
        let mut text = String::with_capacity(start.len() + 256);
        text.push_str(start);
        while self.skip_one_of(b"\\") {
            text.push(self.escape()?);
            text.push_str(self.plain_run());
        }
        if self.skip_one_of(b"\"") {
            // The spare room would dwarf a short one.
            if text.len() < 16 {
                text.shrink_to_fit();
            }
            Ok(text)
        } else {
            Err(self.expected("the end of the string"))
        }
    }

    /// The text up to the next quote, backslash or control character.
    #[inline(always)]
    fn plain_run(&mut self) -> &'a str {
        let run = &self.text[self.at..self.at + scan::unescaped_length(self.rest())];
        self.at += run.len();
        run
    }

    fn escape(&mut self) -> Result<char> {
        let escaped = match self.byte() {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte as char,
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.expected("an escape")),
        };
        self.at += 1;
        Ok(escaped)
    }

    /// Half a surrogate pair becomes U+FFFD, as in Go.
    fn unicode_escape(&mut self) -> Result<char> {
        let first = self
            .hex(self.at + 1)
            .ok_or_else(|| self.expected("four hex digits"))?;
        self.at += 5;
        let mut code = first;
        if (0xd800..0xdc00).contains(&first)
            && self.text[self.at..].starts_with("\\u")
            && let Some(second @ 0xdc00..0xe000) = self.hex(self.at + 2)
        {
            self.at += 6;
            code = 0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00);
        }
        Ok(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn hex(&self, at: usize) -> Option<u32> {
        let digits = self.text.as_bytes().get(at..at + 4)?;
        digits.iter().try_fold(0, |code, &digit| {
            Some(code * 16 + (digit as char).to_digit(16)?)
        })
    }

    #[cold]
    fn expected(&self, what: impl std::fmt::Display) -> Error {
        if self.at >= self.text.len() {
            return cut_short();
        }
        let before = &self.text.as_bytes()[..self.at];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let column = self.at - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1) + 1;
        Error::invalid(format!(
            "invalid JSON: expected {what} at line {line} column {column}"
        ))
    }
}

fn cut_short() -> Error {
    Error::invalid("the JSON is cut short")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits() {
        let parsed = parse("[1, -0, 1.50, 9223372036854775808, 1e3]").unwrap();
        let decimal = |text: &'static str| Value::Decimal(text.into());
        let expected = [
            Value::Int(1),
            decimal("-0"),
            decimal("1.50"),
            decimal("9223372036854775808"),
            decimal("1e3"),
        ];
        assert_eq!(parsed.elements(), expected);
    }

    #[test]
    fn members_are_sorted_and_the_last_of_a_name_wins() {
        assert_eq!(
            parse(r#"{"b":1,"a":2,"b":3}"#).unwrap(),
            parse(r#"{"a":2,"b":3}"#).unwrap()
        );
    }

    #[test]
    fn escapes_are_decoded() {
        let parsed = parse(r#""a\n\ud83d\ude00\ud83dé\/""#).unwrap();
        assert_eq!(parsed.as_str(), Some("a\n😀\u{fffd}é/"));
    }

    #[test]
    fn malformed_text_is_refused() {
        for text in [
            "",
            "[1,]",
            "{\"a\"}",
            "01",
            "1.",
            "\"\n\"",
            "\"\\é\"",
            "\"\\u12é\"",
            "[10] bottles",
            "nul",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
        assert_eq!(
            parse(&"[".repeat(100_000)).unwrap_err().kind(),
            crate::ErrorKind::Limit
        );
    }
}
