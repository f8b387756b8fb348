//! [`Value`] to JSON text, as Go's `encoding/json` writes it.

use std::io::{self, Write};

use super::{Value, scan};

/// Unknown members are left out and unknown elements are null, as in the engines' JSON.
fn value(out: &mut impl Write, value: &Value) -> io::Result<()> {
    match value {
        Value::Null | Value::Unknown(_) => out.write_all(b"null"),
        Value::Bool(true) => out.write_all(b"true"),
        Value::Bool(false) => out.write_all(b"false"),
        Value::Int(int) => out.write_all(itoa::Buffer::new().format(*int).as_bytes()),
        Value::Decimal(digits) => out.write_all(digits.as_bytes()),
        Value::Written(json) => out.write_all(json),
        Value::Hidden(hidden) => self::value(out, &hidden.to_labels()),
        Value::String(text) => {
            out.write_all(b"\"")?;
            escaped(out, text)?;
            out.write_all(b"\"")
        }
        Value::Array(elements) => {
            out.write_all(b"[")?;
            for (index, element) in elements
                .iter()
                .filter(|element| !element.is_left_out())
                .enumerate()
            {
                if index > 0 {
                    out.write_all(b",")?;
                }
                self::value(out, element)?;
            }
            out.write_all(b"]")
        }
        Value::Object(members) => {
            out.write_all(b"{")?;
            let known = members.iter().filter(|(_, member)| !member.is_unknown());
            for (index, (name, member)) in known.enumerate() {
                if index > 0 {
                    out.write_all(b",")?;
                }
                out.write_all(b"\"")?;
                escaped(out, name)?;
                out.write_all(b"\":")?;
                self::value(out, member)?;
            }
            out.write_all(b"}")
        }
    }
}

pub fn append(out: &mut Vec<u8>, written: &Value) {
    value(out, written).expect("a Vec takes any write");
}

/// Turns an object into its text, so that serializing it twice costs little more than once.
pub fn ahead(object: &mut Value, scratch: &mut Vec<u8>) {
    if object
        .members()
        .iter()
        .any(|(_, member)| !member.is_unknown())
    {
        scratch.clear();
        append(scratch, object);
        *object = Value::Written(scratch.as_slice().into());
    }
}

/// What goes between a string's quotes.
#[inline]
pub fn escaped<W: Write + ?Sized>(out: &mut W, mut text: &str) -> io::Result<()> {
    loop {
        let (plain, rest) = text.split_at(scan::verbatim_length(text.as_bytes()));
        out.write_all(plain.as_bytes())?;
        let mut characters = rest.chars();
        match characters.next() {
            Some(special) => character(out, special)?,
            None => return Ok(()),
        }
        text = characters.as_str();
    }
}

fn character<W: Write + ?Sized>(out: &mut W, character: char) -> io::Result<()> {
    match character {
        '"' => out.write_all(b"\\\""),
        '\\' => out.write_all(b"\\\\"),
        '\n' => out.write_all(b"\\n"),
        '\r' => out.write_all(b"\\r"),
        '\t' => out.write_all(b"\\t"),
        '\u{8}' => out.write_all(b"\\b"),
        '\u{c}' => out.write_all(b"\\f"),
        ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
            write!(out, "\\u{:04x}", character as u32)
        }
        _ => write!(out, "{character}"),
    }
}

impl serde::Serialize for Value<'_> {
    /// Only for our own formatter, which takes bytes as JSON text. So exact digits get through serde.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Written(json) => serializer.serialize_bytes(json),
            _ => {
                // Room for most resources' values.
                let mut json = Vec::with_capacity(1024);
                append(&mut json, self);
                serializer.serialize_bytes(&json)
            }
        }
    }
}
