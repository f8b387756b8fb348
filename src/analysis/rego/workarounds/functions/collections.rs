//! Functions on arrays, sets and objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use regorus::Value;

use super::{Function, Invalid, Outcome, array, elements, set, text};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("all", 1, |a| Ok(elements(&a[0])?.into_iter().all(is_true).into())),
    ("any", 1, |a| Ok(elements(&a[0])?.into_iter().any(is_true).into())),
    ("array.flatten", 1, flatten),
    ("cast_array", 1, |a| Ok(array(elements(&a[0])?.into_iter().cloned()))),
    ("cast_boolean", 1, |a| cast(a, matches!(a[0], Value::Bool(_)))),
    ("cast_null", 1, |a| cast(a, matches!(a[0], Value::Null))),
    ("cast_object", 1, |a| cast(a, matches!(a[0], Value::Object(_)))),
    ("cast_set", 1, |a| Ok(set(elements(&a[0])?.into_iter().cloned()))),
    ("cast_string", 1, |a| cast(a, matches!(a[0], Value::String(_)))),
    ("count", 1, count),
    ("json.filter", 2, |a| select(a, Selected::Stay)),
    ("json.remove", 2, |a| select(a, Selected::Go)),
    ("max", 1, |a| elements(&a[0])?.into_iter().max_by(|a, b| compare(a, b)).cloned().ok_or(Invalid)),
    ("min", 1, |a| elements(&a[0])?.into_iter().min_by(|a, b| compare(a, b)).cloned().ok_or(Invalid)),
    ("set_diff", 2, set_diff),
    ("sort", 1, sort),
];

/// OPA puts objects before sets, and regorus puts them after.
pub fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Object(_), Value::Set(_)) => Ordering::Less,
        (Value::Set(_), Value::Object(_)) => Ordering::Greater,
        _ => a.cmp(b),
    }
}

fn is_true(value: &Value) -> bool {
    matches!(value, Value::Bool(true))
}

fn cast(arguments: &[Value], fits: bool) -> Outcome {
    fits.then(|| arguments[0].clone()).ok_or(Invalid)
}

fn count(arguments: &[Value]) -> Outcome {
    Ok(Value::from(match &arguments[0] {
        Value::String(text) => text.chars().count(),
        Value::Array(array) => array.len(),
        Value::Set(set) => set.len(),
        Value::Object(object) => object.len(),
        _ => return Err(Invalid),
    }))
}

fn flatten(arguments: &[Value]) -> Outcome {
    let mut flat = Vec::new();
    for element in arguments[0].as_array().map_err(|_| Invalid)?.iter() {
        match element {
            Value::Array(inner) => flat.extend(inner.iter().cloned()),
            other => flat.push(other.clone()),
        }
    }
    Ok(flat.into())
}

fn set_diff(arguments: &[Value]) -> Outcome {
    match arguments {
        [Value::Set(a), Value::Set(b)] => Ok(a.difference(b).into_value()),
        _ => Err(Invalid),
    }
}

fn sort(arguments: &[Value]) -> Outcome {
    let mut elements = elements(&arguments[0])?;
    elements.sort_by(|a, b| compare(a, b));
    Ok(array(elements.into_iter().cloned()))
}

/// What becomes of the values that the paths lead to.
#[derive(Clone, Copy, PartialEq)]
enum Selected {
    Stay,
    Go,
}

fn select(arguments: &[Value], selected: Selected) -> Outcome {
    if !matches!(arguments[0], Value::Object(_)) {
        return Err(Invalid);
    }
    let paths: Vec<_> = elements(&arguments[1])?
        .into_iter()
        .map(steps)
        .collect::<Outcome<_>>()?;
    let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
    Ok(prune(&arguments[0], &paths, selected))
}

/// A path is a JSON pointer or an array of keys.
fn steps(path: &Value) -> Outcome<Vec<Value>> {
    if let Value::Array(steps) = path {
        return Ok(steps.to_vec());
    }
    let pointer = text(path)?;
    if pointer.is_empty() {
        return Ok(Vec::new());
    }
    let steps = pointer.trim_start_matches('/').split('/');
    Ok(steps
        .map(|step| step.replace("~1", "/").replace("~0", "~").into())
        .collect())
}

fn prune(value: &Value, paths: &[&[Value]], selected: Selected) -> Value {
    let mut below: BTreeMap<&Value, Vec<&[Value]>> = BTreeMap::new();
    for (key, rest) in paths.iter().filter_map(|path| path.split_first()) {
        below.entry(key).or_default().push(rest);
    }
    let member = |key: &Value, value: &Value| match below.get(key) {
        None => (selected == Selected::Go).then(|| value.clone()),
        Some(rest) if rest.iter().any(|path| path.is_empty()) => {
            (selected == Selected::Stay).then(|| value.clone())
        }
        Some(rest) => Some(prune(value, rest, selected)),
    };
    match value {
        Value::Object(object) => object
            .iter()
            .filter_map(|(key, value)| Some((key.clone(), member(key, value)?)))
            .collect::<BTreeMap<_, _>>()
            .into(),
        Value::Array(values) => array(
            values
                .iter()
                .enumerate()
                .filter_map(|(index, value)| member(&index.to_string().into(), value)),
        ),
        Value::Set(values) => set(values.iter().filter_map(|value| member(value, value))),
        _ => value.clone(),
    }
}
