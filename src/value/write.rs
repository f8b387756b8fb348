//! [`Value`] to JSON text, as Go's `encoding/json` writes it.

use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Value, scan};

/// Unknown members are left out and unknown elements are null, as in the engines' JSON.
fn value(out: &mut impl Write, value: &Value) -> io::Result<()> {
    match value {
        Value::Null | Value::Unknown(_) => out.write_all(b"null"),
        Value::Bool(true) => out.write_all(b"true"),
        Value::Bool(false) => out.write_all(b"false"),
        Value::Int(int) => out.write_all(itoa::Buffer::new().format(*int).as_bytes()),
        Value::Decimal(digits) if !value.is_bare_word() => out.write_all(digits.as_bytes()),
        Value::Hidden(hidden) => self::value(out, &hidden.to_labels()),
        Value::String(text) | Value::Decimal(text) => {
            out.write_all(b"\"")?;
            escaped(out, text)?;
            out.write_all(b"\"")
        }
        Value::Array(elements) => {
            out.write_all(b"[")?;
            for (index, element) in elements
                .iter()
                .filter(|element| !element.is_left_out_of_array())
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
            let printed = members
                .iter()
                .filter(|(_, member)| !member.is_left_out_of_object());
            for (index, (name, member)) in printed.enumerate() {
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

#[inline]
pub fn string(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    escaped(out, text).expect("a Vec takes any write");
    out.push(b'"');
}

pub fn to_vec(value: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    append(&mut out, value);
    out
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

impl Display for Value<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&String::from_utf8_lossy(&to_vec(self)))
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null | Self::Unknown(_) => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Int(number) => serializer.serialize_i64(*number),
            // Only as raw JSON do all the digits get through serde.
            Self::Decimal(digits) if !self.is_bare_word() => {
                let raw: &RawValue = serde_json::from_str(digits).map_err(S::Error::custom)?;
                raw.serialize(serializer)
            }
            Self::String(text) | Self::Decimal(text) => serializer.serialize_str(text),
            Self::Array(elements) => serializer.collect_seq(
                elements
                    .iter()
                    .filter(|element| !element.is_left_out_of_array()),
            ),
            Self::Object(members) => {
                let printed = members
                    .iter()
                    .filter(|(_, member)| !member.is_left_out_of_object());
                serializer.collect_map(printed.map(|(name, member)| (name, member)))
            }
            Self::Hidden(hidden) => hidden.to_labels().serialize(serializer),
        }
    }
}
