//! Functions that encode, decode and hash.

use base64::Engine;
use base64::alphabet::{self, Alphabet};
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use regorus::Value;
use sha2::Digest;

use super::printing::{Layout, json};
use super::{Failure, Function, Invalid, Outcome, text};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("base64.decode", 1, |a| decode_base64(text(&a[0])?, &alphabet::STANDARD)),
    ("base64.is_valid", 1, |a| Ok(text(&a[0]).and_then(|text| decode_base64(text, &alphabet::STANDARD)).is_ok().into())),
    ("base64url.decode", 1, decode_base64_url),
    ("crypto.md5", 1, hash::<md5::Md5>),
    ("crypto.sha1", 1, hash::<sha1::Sha1>),
    ("crypto.sha256", 1, hash::<sha2::Sha256>),
    ("json.is_valid", 1, |a| Ok(text(&a[0]).is_ok_and(is_json).into())),
    ("json.marshal", 1, |a| Ok(json(&a[0], None)?.into())),
    ("json.marshal_with_options", 2, marshal_with_options),
    ("parse_config", 2, parse_config),
    ("urlquery.decode", 1, decode_query),
    ("urlquery.encode", 1, encode_query),
];

fn hash<D: Digest>(arguments: &[Value]) -> Outcome {
    let digest = D::digest(text(&arguments[0])?);
    Ok(digest
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect::<String>()
        .into())
}

/// Go skips line breaks, and doesn't mind what the unused bits are.
fn decode_base64(text: &str, alphabet: &Alphabet) -> Outcome {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let bytes = GeneralPurpose::new(alphabet, config).decode(text.replace(['\r', '\n'], ""));
    Ok(String::from_utf8_lossy(&bytes.map_err(|_| Invalid)?)
        .as_ref()
        .into())
}

fn decode_base64_url(arguments: &[Value]) -> Outcome {
    let mut text = text(&arguments[0])?.to_owned();
    if !text.ends_with('=') {
        text += &"=".repeat(text.len().next_multiple_of(4) - text.len());
    }
    decode_base64(&text, &alphabet::URL_SAFE)
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<&serde_json::value::RawValue>(text).is_ok()
}

fn marshal_with_options(arguments: &[Value]) -> Outcome {
    let options = arguments[1].as_object().map_err(|_| Invalid)?;
    let mut layout = Layout {
        prefix: "",
        indent: "\t",
    };
    let mut pretty = !options.is_empty();
    for (name, value) in options.iter() {
        match (text(name)?, value) {
            ("pretty", Value::Bool(wanted)) => pretty = *wanted,
            ("prefix", _) => layout.prefix = text(value)?,
            ("indent", _) => layout.indent = text(value)?,
            _ => return Err(Invalid),
        }
    }
    Ok(json(&arguments[0], pretty.then_some(layout))?.into())
}

fn decode_query(arguments: &[Value]) -> Outcome {
    let mut bytes = text(&arguments[0])?.bytes();
    let digit = |byte: Option<u8>| {
        byte.and_then(|byte| char::from(byte).to_digit(16))
            .ok_or(Invalid)
    };
    let mut out = Vec::new();
    while let Some(byte) = bytes.next() {
        out.push(match byte {
            b'+' => b' ',
            b'%' => (digit(bytes.next())? * 16 + digit(bytes.next())?) as u8,
            _ => byte,
        });
    }
    Ok(String::from_utf8_lossy(&out).as_ref().into())
}

fn encode_query(arguments: &[Value]) -> Outcome {
    let mut out = String::new();
    for byte in text(&arguments[0])?.bytes() {
        match byte {
            b' ' => out.push('+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => out.push(byte.into()),
            _ => out.push_str(&format!("%{byte:02X}")),
        }
    }
    Ok(out.into())
}

/// Conftest's function. It has parsers for more formats, and for several YAML documents at once.
fn parse_config(arguments: &[Value]) -> Outcome {
    let source = text(&arguments[1])?;
    let parsed = match text(&arguments[0])? {
        "json" => Value::from_json_str(source),
        "yaml" if !source.contains("\n---") => Value::from_yaml_str(source),
        _ => {
            return Err(Failure::Unsupported(
                "reads only JSON and single YAML documents",
            ));
        }
    };
    parsed.map_err(|_| Invalid)
}
