//! Base64, JSON, YAML, URL encoding and hashes.

use base64::prelude::{BASE64_STANDARD, Engine};
use md5::Md5;
use saphyr_parser::{Event, Parser, ScalarStyle};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::arguments::Arguments;
use super::{Answer, Function, Refusal, string};
use crate::hcl::constant::Constant;
use crate::value::{json, write};
use crate::{ErrorKind, embedded};

pub(super) const FUNCTIONS: &[Function] = &[
    ("base64decode", 1..=1, base64decode),
    ("base64encode", 1..=1, |call| base64(&*call.text(0)?)),
    ("base64sha256", 1..=1, |call| {
        base64(Sha256::digest(&*call.text(0)?))
    }),
    ("base64sha512", 1..=1, |call| {
        base64(Sha512::digest(&*call.text(0)?))
    }),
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
    ("urlencode", 1..=1, urlencode),
    ("yamldecode", 1..=1, yamldecode),
];

pub(super) fn base64(bytes: impl AsRef<[u8]>) -> Answer {
    string(BASE64_STANDARD.encode(bytes))
}

pub(super) fn hex(bytes: &[u8]) -> Answer {
    let pairs = bytes.iter().map(|byte| format!("{byte:02x}"));
    string(pairs.collect::<String>())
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
