//! Which rules conftest runs, and how it reads their values.

use regorus::Value;

use super::definitions::{Definitions, Kind, names};
use super::rewrite::path_text;
use super::sources::Place;
use super::{Selection, Verdict, silent};
use crate::analysis::findings::Severity;
use crate::error::{Error, Result};

/// A rule to evaluate on each plan.
pub struct Entry {
    pub name: String,
    pub query: String,
    pub place: Place,
    /// Its first definition.
    pub definition: usize,
    /// The severity, and the name that excepts it. `None` for an `exception` rule.
    gate: Option<(Severity, String)>,
    /// The entry of its package's `exception` rule.
    pub exceptions: Option<usize>,
}

pub fn gate(name: &str) -> Option<(Severity, String)> {
    let mut words = name.split('_');
    let severity = match words.next()? {
        "deny" | "violation" => Severity::High,
        "warn" => Severity::Low,
        _ => return None,
    };
    let is_bare = !name.contains('_');
    let suffix = ["violation_", "deny_", "warn_"]
        .iter()
        .fold(name, |name, prefix| {
            name.strip_prefix(prefix).unwrap_or(name)
        });
    let suffix = if is_bare { "" } else { suffix };
    words
        .all(|word| !word.is_empty())
        .then(|| (severity, suffix.into()))
}

/// In the order of their names.
pub fn entries(definitions: &Definitions, selection: &Selection) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let entry = |definition: usize, gate, exceptions| {
        let first = &definitions.all[definition];
        Entry {
            name: first.path.join("."),
            query: path_text("data", &first.path),
            place: first.place.clone(),
            definition,
            gate,
            exceptions,
        }
    };
    // `keyed` is a rule such as `deny[msg] if`, which makes an object.
    let (mut namespaces, mut keyed) = (Vec::new(), None);
    for indexes in definitions.by_path.values() {
        let first = &definitions.all[indexes[0]];
        let name = &first.name()[0];
        let Some(mut gate) = gate(name) else { continue };
        if selection.fail_on_warn {
            gate.0 = Severity::High;
        }
        let namespace = first.package().join(".");
        if !selection.includes(&namespace) {
            continue;
        }
        if first.kind == Kind::Object || first.name().len() > 1 {
            keyed.get_or_insert(first);
            continue;
        }
        if matches!(first.kind, Kind::Function(_)) {
            return Err(first
                .place
                .error(format!("{name} is a function, and cannot be run as a rule")));
        }
        let path = [first.package(), &["exception".into()]].concat();
        let exceptions = definitions.by_path.get(&path).map(|found| {
            let known = entries
                .iter()
                .position(|entry| entry.definition == found[0]);
            known.unwrap_or_else(|| {
                entries.push(entry(found[0], None, None));
                entries.len() - 1
            })
        });
        entries.push(entry(indexes[0], Some(gate), exceptions));
        namespaces.push(namespace);
    }
    match selection
        .namespaces
        .iter()
        .flatten()
        .find(|name| !namespaces.contains(name))
    {
        None if !entries.is_empty() => Ok(entries),
        idle => Err(keyed.map_or_else(
            || nothing_to_run(definitions, selection, idle),
            silent::no_message,
        )),
    }
}

fn nothing_to_run(
    definitions: &Definitions,
    selection: &Selection,
    namespace: Option<&String>,
) -> Error {
    let mut packages = definitions.modules.iter().map(|module| &module.package);
    let package = packages
        .find(|package| namespace.is_none_or(|name| names(&package.refr).0.join(".") == *name));
    let name = namespace.map_or("", String::as_str);
    match (package, namespace) {
        (Some(package), None) => {
            Place::of(&package.span).error("no package has a deny, violation or warn rule")
        }
        (Some(package), Some(_)) => Place::of(&package.span).error(format!(
            "package {name} has no deny, violation or warn rule"
        )),
        (None, _) => {
            let roots: Vec<_> = selection
                .policies
                .iter()
                .map(|root| root.display().to_string())
                .collect();
            Error::invalid(format!(
                "there is no package {name}; choose one with --namespace, or use --all-namespaces"
            ))
            .in_file(roots.join(", "))
        }
    }
}

fn items(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Set(items) => items.iter().collect(),
        Value::Object(members) => members.values().collect(),
        _ => Vec::new(),
    }
}

pub fn is_excepted(entry: &Entry, exceptions: &Value) -> bool {
    entry.gate.as_ref().is_some_and(|(_, suffix)| {
        let suffix = Value::from(suffix.as_str());
        items(exceptions)
            .into_iter()
            .flat_map(items)
            .any(|name| *name == suffix)
    })
}

/// Like conftest, this finds messages only in a set or an array, and passes over empty ones. Where
/// a rule fires with something else, conftest passes. Here that is an error, except in a helper.
pub fn verdicts(entry: &Entry, value: &Value, is_helper: bool) -> Result<Vec<Verdict>> {
    let Some((severity, _)) = &entry.gate else {
        return Ok(Vec::new());
    };
    let is_list = matches!(value, Value::Set(_) | Value::Array(_));
    let is_message = |it: &&Value| matches!(it, Value::String(_) | Value::Object(_));
    let has_fired = match value {
        Value::Bool(is_true) => *is_true,
        Value::String(text) => !text.is_empty(),
        _ => !items(value).is_empty(),
    };
    if !(is_list && items(value).iter().any(is_message)) {
        return match has_fired && !is_helper {
            true => Err(entry.place.error(format!(
                "{} has a value but no message; it must be a set of strings, or of objects with msg",
                entry.name
            ))),
            false => Ok(Vec::new()),
        };
    }
    let mut verdicts = Vec::new();
    for result in items(value) {
        let (message, details) = match (result, &result["msg"]) {
            (Value::String(message), _) => (message, Vec::new()),
            (Value::Object(_), Value::String(message)) => (message, details(result)),
            (Value::Object(_), _) => {
                return Err(entry.place.error(format!(
                    "a result of {} has no string named msg",
                    entry.name
                )));
            }
            _ => continue,
        };
        if !message.is_empty() {
            verdicts.push(Verdict {
                rule: entry.name.clone(),
                severity: *severity,
                message: message.to_string(),
                details,
            });
        }
    }
    verdicts.sort_by(|a, b| (&a.message, &a.details).cmp(&(&b.message, &b.details)));
    Ok(verdicts)
}

fn details(result: &Value) -> Vec<String> {
    let mut pending = items(result);
    pending.retain(|member| !std::ptr::eq(*member, &result["msg"]));
    let mut strings = Vec::new();
    let mut next = 0;
    while let Some(&value) = pending.get(next) {
        match value {
            Value::String(text) => strings.push(text.to_string()),
            _ => pending.extend(items(value)),
        }
        next += 1;
    }
    strings
}
