//! Builds the `data` document from JSON and YAML files, as OPA's loader does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regorus::Value;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::sources;
use crate::error::{Error, Result};
use crate::limits::check_depth;

/// A file's members go under the names of the directories between it and its root.
pub fn load(roots: &[PathBuf]) -> Result<Value> {
    let mut data = Value::new_object();
    for root in roots {
        for path in sources::find(root, &["json", "yaml", "yml"])? {
            let mut value = read(&path).map_err(|error| error.in_file(path.display()))?;
            let directories = path.strip_prefix(root).ok().and_then(Path::parent);
            for name in directories.into_iter().flat_map(Path::iter).rev() {
                let name = Value::from(&*name.to_string_lossy());
                value = BTreeMap::from([(name, value)]).into();
            }
            data = merged(&data, &value).ok_or_else(|| {
                Error::invalid("the data is not an object, or sets what another file has set")
                    .in_file(path.display())
            })?;
        }
    }
    Ok(data)
}

fn members(value: &Value) -> Option<BTreeMap<Value, Value>> {
    let members = value.as_object().ok()?.iter();
    Some(
        members
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    )
}

fn merged(first: &Value, second: &Value) -> Option<Value> {
    let mut all = members(first)?;
    for (key, mut value) in members(second)? {
        if let Some(earlier) = all.get(&key) {
            value = merged(earlier, &value)?;
        }
        all.insert(key, value);
    }
    Some(all.into())
}

fn read(path: &Path) -> Result<Value> {
    let text = sources::read_text(path)?;
    if path.extension().is_some_and(|name| name == "json") {
        Value::from_json_str(&text)
            .map_err(|error| Error::invalid(format!("invalid JSON: {error}")))
    } else {
        yaml(&text)
    }
}

/// The first document, as YAML 1.1: `yes` is true, `<<` merges, and keys become strings.
fn yaml(text: &str) -> Result<Value> {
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
            Event::Scalar(text, ScalarStyle::Plain, anchor, tag)
                if tag.as_ref().is_none_or(|tag| tag.suffix != "str") =>
            {
                (anchor, plain(&text))
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Value::from(&*text)),
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(value) => (0, Value::clone(value)),
                None => return Err(Error::invalid("a YAML anchor contains itself")),
            },
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return Ok(value),
        }
    }
    Ok(Value::new_object())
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

fn plain(text: &str) -> Value {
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
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)))
        .unwrap_or((&text, 10));
    if let Ok(whole) = i64::from_str_radix(digits, radix).or_else(|_| text.parse()) {
        return Some(whole.into());
    }
    let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
    Value::from_json_str(&float.to_string()).ok()
}
