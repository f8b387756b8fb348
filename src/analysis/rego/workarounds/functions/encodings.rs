//! Functions that encode, decode and hash.

use std::collections::BTreeMap;

use base64::Engine;
use base64::alphabet::{self, Alphabet};
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regorus::Value;
use serde::Deserialize;
use serde::de::IgnoredAny;
use sha2::Digest;

use super::printing::{Layout, json};
use super::{Failure, Function, Invalid, Outcome, array, elements, text};
use crate::analysis::rego::workarounds::yaml;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("base64.decode", 1, |a| decode_base64(text(&a[0])?, &alphabet::STANDARD)),
    ("base64.is_valid", 1, |a| Ok(text(&a[0]).and_then(|text| decode_base64(text, &alphabet::STANDARD)).is_ok().into())),
    ("base64url.decode", 1, decode_base64_url),
    ("crypto.hmac.equal", 2, |a| Ok((text(&a[0])? == text(&a[1])?).into())),
    ("crypto.hmac.md5", 2, sign::<md5::Md5>),
    ("crypto.hmac.sha1", 2, sign::<sha1::Sha1>),
    ("crypto.hmac.sha256", 2, sign::<sha2::Sha256>),
    ("crypto.hmac.sha512", 2, sign::<sha2::Sha512>),
    ("crypto.md5", 1, hash::<md5::Md5>),
    ("crypto.sha1", 1, hash::<sha1::Sha1>),
    ("crypto.sha256", 1, hash::<sha2::Sha256>),
    ("json.is_valid", 1, |a| Ok(text(&a[0]).is_ok_and(is_json).into())),
    ("json.marshal", 1, |a| Ok(json(&a[0], None)?.into())),
    ("json.marshal_with_options", 2, marshal_with_options),
    ("parse_config", 2, parse_config),
    ("urlquery.decode", 1, |a| Ok(decode_query(text(&a[0])?)?.into())),
    ("urlquery.decode_object", 1, decode_query_object),
    ("urlquery.encode", 1, |a| Ok(encode_query(text(&a[0])?).into())),
    ("urlquery.encode_object", 1, encode_query_object),
    ("yaml.is_valid", 1, |a| Ok((!matches!(text(&a[0]).and_then(read_yaml), Err(Invalid))).into())),
    ("yaml.unmarshal", 1, |a| read_yaml(text(&a[0])?)),
];

fn hash<D: Digest>(arguments: &[Value]) -> Outcome {
    Ok(hex(&D::digest(text(&arguments[0])?)))
}

fn sign<D: EagerHash>(arguments: &[Value]) -> Outcome {
    let mac = Hmac::<D>::new_from_slice(text(&arguments[1])?.as_bytes()).map_err(|_| Invalid)?;
    Ok(hex(&mac
        .chain_update(text(&arguments[0])?)
        .finalize()
        .into_bytes()))
}

fn hex(bytes: &[u8]) -> Value {
    let digits = bytes.iter().map(|byte| format!("{byte:02x}"));
    digits.collect::<String>().into()
}

/// Our parser is stricter about layout than libyaml, which OPA's descends from. What only libyaml
/// takes must not be undefined, and regorus reads it alike unless it has YAML 1.1's own forms.
fn read_yaml(source: &str) -> Outcome {
    if let Ok(document) = yaml::first_document(source) {
        return Ok(document.unwrap_or(Value::Null));
    }
    let first = yaml_serde::Deserializer::from_str(source).next();
    IgnoredAny::deserialize(first.ok_or(Invalid)?).map_err(|_| Invalid)?;
    let value = Value::from_yaml_str(source).ok().filter(is_unambiguous);
    value.ok_or(Failure::Unsupported(
        "cannot read a document whose layout is not standard YAML",
    ))
}

fn is_unambiguous(value: &Value) -> bool {
    match value {
        Value::String(text) => &**text != "<<" && yaml::plain(text) == *value,
        Value::Array(items) => items.iter().all(is_unambiguous),
        Value::Object(members) => members
            .iter()
            .all(|(key, value)| text(key).is_ok() && is_unambiguous(key) && is_unambiguous(value)),
        _ => true,
    }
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

/// Go refuses a `%` that two hex digits don't follow.
fn decode_query(text: &str) -> Outcome<String> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if !text.split('%').skip(1).all(is_escape) {
        return Err(Invalid);
    }
    let text = text.replace('+', " ");
    Ok(percent_decode_str(&text).decode_utf8_lossy().into())
}

fn decode_query_object(arguments: &[Value]) -> Outcome {
    let query = text(&arguments[0])?;
    // Go refuses the old separator.
    if query.contains(';') {
        return Err(Invalid);
    }
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let list = lists.entry(decode_query(name)?).or_default();
        list.push(decode_query(value)?);
    }
    let members = lists
        .into_iter()
        .map(|(name, list)| (name.into(), array(list)));
    Ok(members.collect::<BTreeMap<Value, _>>().into())
}

fn encode_query(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~')
        .remove(b' ');
    utf8_percent_encode(text, ESCAPED)
        .to_string()
        .replace(' ', "+")
}

fn encode_query_object(arguments: &[Value]) -> Outcome {
    let mut lists = BTreeMap::new();
    for (name, value) in arguments[0].as_object().map_err(|_| Invalid)?.iter() {
        let name = text(name).map_or_else(|_| json(name, None), |name| Ok(name.into()))?;
        lists.insert(name, elements(value).unwrap_or_else(|_| vec![value]));
    }
    let mut pairs = Vec::new();
    for (name, values) in lists {
        for value in values {
            pairs.push(format!(
                "{}={}",
                encode_query(&name),
                encode_query(text(value)?)
            ));
        }
    }
    Ok(pairs.join("&").into())
}

/// Conftest's function. It has parsers for more formats, and for several YAML documents at once.
fn parse_config(arguments: &[Value]) -> Outcome {
    let source = text(&arguments[1])?;
    match text(&arguments[0])? {
        "json" => Value::from_json_str(source).map_err(|_| Invalid),
        "yaml" if !source.contains("\n---") => read_yaml(source),
        _ => Err(Failure::Unsupported(
            "reads only JSON and single YAML documents",
        )),
    }
}
