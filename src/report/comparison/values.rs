//! The places where two values differ.

use super::Difference;
use crate::analysis::edits::{Differ, Kind, Mode};
use crate::model::mask::any_true;
use crate::value::{Number, Path, Step, Value};

pub fn path(name: &str) -> Path {
    Path(vec![Step::Name(name.into())])
}

/// Reports a place whose clear values differ, from their redacted forms.
pub fn report(path: Path, redacted: [Option<&Value>; 2], found: &mut Vec<Difference>) {
    let edits = match redacted {
        [Some(a), Some(b)] => Differ {
            mode: Mode::Exact,
            ..Differ::default()
        }
        .edits(a, b),
        [a, b] if a != b => return found.push(Difference::new(path, a, b)),
        _ => Vec::new(),
    };
    if edits.is_empty() {
        return found.push(Difference::new(path, None, None));
    }
    found.extend(edits.into_iter().map(|edit| {
        let path = path
            .0
            .iter()
            .cloned()
            .chain(edit.path.to_path().0)
            .collect();
        match edit.kind {
            Kind::Move { from, .. } => Difference {
                moved_from: Some(from),
                ..Difference::new(path, edit.after.as_ref(), edit.after.as_ref())
            },
            _ => Difference {
                path,
                a: edit.before,
                b: edit.after,
                moved_from: None,
            },
        }
    }));
}

/// Like [`report`] for each attribute of two objects, so that every one that differs is named.
pub fn report_attributes(
    path: Path,
    clear: [&Value; 2],
    redacted: [&Value; 2],
    found: &mut Vec<Difference>,
) {
    if !clear.iter().all(|value| matches!(value, Value::Object(_))) {
        return report(path, redacted.map(Some), found);
    }
    let mut is_hidden = false;
    for (name, ..) in clear[0].pairs(clear[1]).filter(|(_, a, b)| a != b) {
        match redacted.map(|value| value.get(name)) {
            [None, None] => is_hidden = true,
            shown => report(
                path.0
                    .iter()
                    .cloned()
                    .chain([Step::Name(name.into())])
                    .collect(),
                shown,
                found,
            ),
        }
    }
    if is_hidden {
        found.push(Difference::new(path, None, None));
    }
}

/// A saved plan stores a number like 0.1 as a string, and only a schema says that it is a number.
/// Where there is none, the other side says so.
pub fn adopt_numbers<'a>(value: &mut Value<'a>, other: &Value<'a>) {
    match (value, other) {
        (value @ Value::String(_), Value::Decimal(digits)) => {
            let numbers = value
                .as_str()
                .and_then(Number::parse)
                .zip(Number::parse(digits));
            if numbers.is_some_and(|(a, b)| a.compare(&b).is_eq()) {
                *value = other.clone();
            }
        }
        (Value::Array(elements), Value::Array(others)) => {
            elements
                .iter_mut()
                .zip(others)
                .for_each(|(element, other)| adopt_numbers(element, other));
        }
        (value, _) => value
            .children_mut()
            .for_each(|(name, member)| adopt_numbers(member, other.at(name))),
    }
}

/// A mask that hides whatever either does.
pub fn either<'a>(a: &Value<'a>, b: &Value<'a>) -> Value<'a> {
    match (a, b) {
        (Value::Null | Value::Bool(false), only) | (only, Value::Null | Value::Bool(false)) => {
            only.clone()
        }
        (Value::Object(_), Value::Object(_)) => Value::Object(
            a.pairs(b)
                .map(|(name, ..)| (name.to_string().into(), either(a.at(name), b.at(name))))
                .collect(),
        ),
        (Value::Array(a), Value::Array(b)) => {
            let pair = |index| {
                either(
                    a.get(index).unwrap_or(&Value::Null),
                    b.get(index).unwrap_or(&Value::Null),
                )
            };
            Value::Array((0..a.len().max(b.len())).map(pair).collect())
        }
        _ => Value::Bool([a, b].into_iter().any(any_true)),
    }
}
