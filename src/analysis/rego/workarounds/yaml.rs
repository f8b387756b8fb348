//! Reads YAML as OPA does, for `--data` and for `yaml.unmarshal`.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use regorus::Value;
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::error::{Error, Result};
use crate::limits::check_depth;

/// What `!!` stands for.
const STANDARD: &str = "tag:yaml.org,2002:";

/// The first document, as YAML 1.1: `yes` is true, `<<` merges, and keys become strings.
pub fn first_document(text: &str) -> Result<Option<Value>> {
    let mut anchors = BTreeMap::new();
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, _) = event.map_err(|error| Error::invalid(format!("invalid YAML: {error}")))?;
        let (anchor, value) = match event {
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => {
                check_depth(open.len())?;
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (anchor, items) = open.pop().unwrap_or_default();
                match event {
                    Event::MappingEnd => (anchor, mapping(&items)),
                    _ => (anchor, items.into()),
                }
            }
            Event::Scalar(text, _, anchor, Some(tag))
                if tag.handle == STANDARD && tag.suffix == "binary" =>
            {
                let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], ""));
                let bytes = bytes.map_err(|_| Error::invalid("a YAML !!binary is not base64"))?;
                (anchor, Value::from(&*String::from_utf8_lossy(&bytes)))
            }
            Event::Scalar(text, style, anchor, tag) => {
                // A tag of the author's own, such as `!Ref`, leaves the text as it is.
                let is_resolved = tag.map_or(style == ScalarStyle::Plain, |tag| {
                    tag.handle == STANDARD
                        && matches!(&*tag.suffix, "bool" | "float" | "int" | "null")
                });
                (
                    anchor,
                    if is_resolved {
                        plain(&text)
                    } else {
                        Value::from(&*text)
                    },
                )
            }
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(value) => (0, Value::clone(value)),
                None => return Err(Error::invalid("a YAML anchor contains itself")),
            },
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return Ok(Some(value)),
        }
    }
    Ok(None)
}

fn mapping(items: &[Value]) -> Value {
    let mut all = BTreeMap::new();
    for [key, value] in items.as_chunks().0 {
        match (key, value) {
            (Value::String(name), Value::Array(bases)) if &**name == "<<" => {
                let bases: Vec<_> = bases.iter().filter_map(members).collect();
                all.extend(bases.into_iter().rev().flatten());
            }
            (Value::String(name), Value::Object(_)) if &**name == "<<" => {
                all.extend(members(value).unwrap_or_default());
            }
            (Value::String(_), _) => _ = all.insert(key.clone(), value.clone()),
            _ => _ = all.insert(key.to_string().into(), value.clone()),
        }
    }
    all.into()
}

/// What a scalar without quotes stands for.
pub fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            true.into()
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            false.into()
        }
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    if text.starts_with('_') {
        return None;
    }
    let text = text.replace('_', "");
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, *radix)))
        .unwrap_or((unsigned, 10));
    if let Ok(whole) =
        i64::from_str_radix(&format!("{sign}{digits}"), radix).or_else(|_| text.parse())
    {
        return Some(whole.into());
    }
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
    Value::from_json_str(&float.to_string()).ok()
}

pub fn members(value: &Value) -> Option<BTreeMap<Value, Value>> {
    let members = value.as_object().ok()?.iter();
    Some(
        members
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}
