//! Serializes as Go's `encoding/json` does.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

use crate::dialect::Dialect;
use crate::value;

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
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        value::write::escaped(out, fragment)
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

/// Copies JSON text. Older releases of Go have no `\b` and `\f`.
pub fn with_escapes_of<W: ?Sized + Write>(
    dialect: Dialect,
    out: &mut W,
    json: &[u8],
) -> io::Result<()> {
    if dialect.short_control_escapes() {
        return out.write_all(json);
    }
    let (mut written, mut escape_end) = (0, 0);
    for at in memchr::memchr_iter(b'\\', json) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        let long = match json.get(at + 1) {
            Some(b'b') => b"\\u0008",
            Some(b'f') => b"\\u000c",
            _ => continue,
        };
        out.write_all(&json[written..at])?;
        out.write_all(long)?;
        written = escape_end;
    }
    out.write_all(&json[written..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_follow_the_release() {
        let text = "<é\u{2028}\u{2026}\u{8}/\\b\u{1}";
        for (dialect, expected) in [
            ("terraform-1.8.0", r#""\u003cé\u2028…\b/\\b\u0001""#),
            ("tofu-1.8.5", r#""\u003cé\u2028…\u0008/\\b\u0001""#),
        ] {
            let dialect = dialect.parse().unwrap();
            assert_eq!(into_text(to_vec(&text, dialect)), expected);
            assert_eq!(
                into_text(to_vec(&value::Value::String(text.into()), dialect)),
                expected
            );
        }
    }
}
