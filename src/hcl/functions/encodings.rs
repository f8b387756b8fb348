//! Base64, JSON, YAML, URL encoding and hashes.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use md5::Md5;
use saphyr_parser::{Event, Parser, ScalarStyle};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::Arguments;
use super::{Answer, Function, Refusal, string};
use crate::hcl::constant::Constant;
use crate::hcl::holes::{Piece, spell};
use crate::value::{json, write};
use crate::{ErrorKind, embedded};

pub(super) const FUNCTIONS: &[Function] = &[
    ("base64decode", 1..=1, base64decode),
    ("base64encode", 1..=1, |call| base64(&*call.text(0)?)),
    ("base64gzip", 1..=1, base64gzip),
    ("base64sha256", 1..=1, |call| {
        base64(Sha256::digest(&*call.text(0)?))
    }),
    ("base64sha512", 1..=1, |call| {
        base64(Sha512::digest(&*call.text(0)?))
    }),
    ("csvdecode", 1..=1, super::csv::csvdecode),
    ("jsondecode", 1..=1, jsondecode),
    ("jsonencode", 1..=1, |call| {
        string(json_text(&call.values[0])?)
    }),
    ("md5", 1..=1, |call| hex(&Md5::digest(&*call.text(0)?))),
    ("sha1", 1..=1, |call| hex(&Sha1::digest(&*call.text(0)?))),
    ("sha256", 1..=1, |call| {
        hex(&Sha256::digest(&*call.text(0)?))
    }),
    ("sha512", 1..=1, |call| {
        hex(&Sha512::digest(&*call.text(0)?))
    }),
    ("textdecodebase64", 2..=2, textdecodebase64),
    ("textencodebase64", 2..=2, textencodebase64),
    ("urlencode", 1..=1, urlencode),
    ("uuidv5", 2..=2, uuidv5),
    ("yamldecode", 1..=1, yamldecode),
    ("yamlencode", 1..=1, super::yaml::yamlencode),
];

pub(super) fn base64(bytes: impl AsRef<[u8]>) -> Answer {
    string(BASE64_STANDARD.encode(bytes))
}

pub(super) fn hex(bytes: &[u8]) -> Answer {
    string(hex_digits(bytes))
}

fn hex_digits(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn json_text(value: &Constant) -> Answer<String> {
    let value = value.to_value();
    let mut text = Vec::new();
    write::append(
        &mut text,
        &value.ok_or(Refusal::Invalid("can't write an infinite number"))?,
    );
    Ok(String::from_utf8_lossy(&text).into())
}

fn base64decode(call: &Arguments) -> Answer {
    let bytes = BASE64_STANDARD.decode(call.text(0)?.replace(['\r', '\n'], ""));
    let text = bytes.ok().and_then(|bytes| String::from_utf8(bytes).ok());
    string(text.ok_or(Refusal::Invalid("needs UTF-8 text in base64"))?)
}

/// Only Go's compressor makes the engines' bytes, so even for known text this is a sketch.
fn base64gzip(call: &Arguments) -> Answer {
    let pieces = call.values[0].pieces();
    let text = spell(&pieces.ok_or(Refusal::Invalid("needs a string"))?);
    // Stored blocks are the same in every release of the library.
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    let packed = packer
        .write_all(text.as_bytes())
        .and_then(|()| packer.finish());
    let sketch = BASE64_STANDARD.encode(packed.map_err(|_| Refusal::TooLarge)?);
    Ok(Constant::from_pieces([Piece::Sketch(sketch.into())]))
}

const OTHER_ENCODING: Refusal = Refusal::Lacking("with this encoding");

fn textencodebase64(call: &Arguments) -> Answer {
    let text = call.text(0)?;
    let units = text.encode_utf16();
    match &*call.text(1)?.to_ascii_uppercase() {
        "UTF-8" => base64(&*text),
        "UTF-16LE" => base64(Vec::from_iter(units.flat_map(u16::to_le_bytes))),
        "UTF-16BE" => base64(Vec::from_iter(units.flat_map(u16::to_be_bytes))),
        _ => Err(OTHER_ENCODING),
    }
}

fn textdecodebase64(call: &Arguments) -> Answer {
    let encoding = match &*call.text(1)?.to_ascii_uppercase() {
        "UTF-8" => encoding_rs::UTF_8,
        "UTF-16LE" => encoding_rs::UTF_16LE,
        "UTF-16BE" => encoding_rs::UTF_16BE,
        _ => return Err(OTHER_ENCODING),
    };
    let bytes = BASE64_STANDARD.decode(call.text(0)?.replace(['\r', '\n'], ""));
    let bytes = bytes.map_err(|_| Refusal::Invalid("needs base64"))?;
    match encoding.decode_without_bom_handling(&bytes).0 {
        text if text.contains(char::REPLACEMENT_CHARACTER) => {
            Err(Refusal::Invalid("needs text in that encoding"))
        }
        text => string(text),
    }
}

fn uuidv5(call: &Arguments) -> Answer {
    let standard = |digit| format!("6ba7b81{digit}9dad11d180b400c04fd430c8");
    let space = match &*call.text(0)? {
        "dns" => standard(0),
        "url" => standard(1),
        "oid" => standard(2),
        "x500" => standard(4),
        other => other.replace('-', ""),
    };
    let space = u128::from_str_radix(&space, 16)
        .ok()
        .filter(|_| space.len() == 32);
    let space = space.ok_or(Refusal::Lacking("with this namespace"))?;
    let mut bytes = Sha1::digest([&space.to_be_bytes(), call.text(1)?.as_bytes()].concat());
    // The version and the variant.
    bytes[6] = bytes[6] & 0x0f | 0x50;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    string(
        [0..4, 4..6, 6..8, 8..10, 10..16]
            .map(|part| hex_digits(&bytes[part]))
            .join("-"),
    )
}

fn urlencode(call: &Arguments) -> Answer {
    let (text, mut encoded) = (call.text(0)?, String::new());
    call.reserve(text.len(), 3)?;
    for byte in text.bytes() {
        match byte {
            b' ' => encoded.push('+'),
            b'-' | b'_' | b'.' | b'~' => encoded.push(byte.into()),
            _ if byte.is_ascii_alphanumeric() => encoded.push(byte.into()),
            _ => encoded.push_str(&format!("%{byte:02X}")),
        }
    }
    string(encoded)
}

/// The text of a document, in which every two bytes may become a value.
fn document(call: &Arguments) -> Answer<std::sync::Arc<str>> {
    let text = call.text(0)?;
    call.reserve(text.len() / 2, size_of::<Constant>())?;
    Ok(text)
}

fn jsondecode(call: &Arguments) -> Answer {
    match json::parse(&document(call)?) {
        Ok(value) => Ok((&value).into()),
        Err(error) if error.kind() == ErrorKind::Limit => Err(Refusal::TooLarge),
        Err(_) => Err(Refusal::Invalid("needs valid JSON")),
    }
}

fn yamldecode(call: &Arguments) -> Answer {
    let text = document(call)?;
    let lacking = Refusal::Lacking(
        "with YAML that says more than JSON can, such as `yes`, a date or an alias",
    );
    let value = embedded::yaml(&text).ok_or(lacking)?;
    let mut documents = 0;
    for (event, _) in Parser::new_from_str(&text).map_while(Result::ok) {
        match event {
            Event::DocumentStart(_) => documents += 1,
            Event::Scalar(word, ScalarStyle::Plain, ..) if is_special(&word) => {
                return Err(lacking);
            }
            _ => {}
        }
    }
    match documents {
        1 => Ok((&value).into()),
        _ => Err(Refusal::Invalid("takes only one document")),
    }
}

/// Whether the engines' YAML 1.1 may read a bare word as more than the string that we see.
fn is_special(word: &str) -> bool {
    const WORDS: [&str; 12] = [
        "y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan", "<<",
    ];
    let bare = word.trim_start_matches(['+', '-']).to_ascii_lowercase();
    let is_number = bare.contains(|c: char| c.is_ascii_digit())
        && (bare.replace('_', "").parse::<f64>().is_ok()
            || ["0x", "0o", "0b"].iter().any(|base| bare.starts_with(base)));
    let is_date = word.split_once('-').is_some_and(|(year, _)| {
        year.len() == 4 && year.bytes().all(|digit| digit.is_ascii_digit())
    });
    (WORDS.contains(&&*bare) || is_number || is_date) && json::parse(word).is_err()
}
