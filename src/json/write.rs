//! Serializes as Go's `encoding/json` does.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::dialect::Dialect;

pub fn to_writer(out: impl Write, value: &impl Serialize, dialect: Dialect) -> io::Result<()> {
    let formatter = GoFormatter {
        short_escapes: dialect.short_control_escapes(),
    };
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, formatter))?)
}

pub fn append(out: &mut Vec<u8>, value: &impl Serialize, dialect: Dialect) {
    to_writer(out, value, dialect).expect("our types serialize, and a Vec takes any write");
}

pub fn to_vec(value: &impl Serialize, dialect: Dialect) -> Vec<u8> {
    let mut out = Vec::new();
    append(&mut out, value, dialect);
    out
}

pub fn into_text(written: Vec<u8>) -> String {
    String::from_utf8(written).expect("we write UTF-8")
}

struct GoFormatter {
    short_escapes: bool,
}

impl Formatter for GoFormatter {
    /// Bytes are JSON already: a number's exact digits, or a part that was serialized earlier.
    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }

    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        // 0xe2 leads U+2028 and U+2029, among others.
        if !fragment.bytes().fold(false, |found, byte| {
            found | matches!(byte, b'<' | b'>' | b'&' | 0xe2)
        }) {
            return out.write_all(fragment.as_bytes());
        }
        let mut written = 0;
        for (at, special) in fragment.match_indices(['<', '>', '&', '\u{2028}', '\u{2029}']) {
            out.write_all(&fragment.as_bytes()[written..at])?;
            special
                .chars()
                .try_for_each(|character| write!(out, "\\u{:04x}", character as u32))?;
            written = at + special.len();
        }
        out.write_all(&fragment.as_bytes()[written..])
    }

    fn write_char_escape<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        escape: CharEscape,
    ) -> io::Result<()> {
        let escape = match escape {
            CharEscape::Backspace if !self.short_escapes => CharEscape::AsciiControl(0x08),
            CharEscape::FormFeed if !self.short_escapes => CharEscape::AsciiControl(0x0c),
            other => other,
        };
        CompactFormatter.write_char_escape(out, escape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_follow_the_release() {
        let json = |dialect: &str| {
            String::from_utf8(to_vec(&"<é\u{2028}\u{8}/", dialect.parse().unwrap())).unwrap()
        };
        assert_eq!(json("terraform-1.8.0"), r#""\u003cé\u2028\b/""#);
        assert_eq!(json("tofu-1.8.5"), r#""\u003cé\u2028\u0008/""#);
    }
}
