//! The places where two values differ.

use std::collections::BTreeSet;

use super::Difference;
use crate::value::{Number, Shape, Value, quote};

/// Every name that either object has.
pub fn names<'v>(values: [&'v Value; 2]) -> BTreeSet<&'v str> {
    values
        .iter()
        .flat_map(|value| value.members())
        .map(|(name, _)| &**name)
        .collect()
}

pub fn member(path: &str, name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    match (is_word, path) {
        (true, "") => name.into(),
        (true, _) => format!("{path}.{name}"),
        (false, _) => format!("{path}[{}]", quote::to_string(quote::hcl, name)),
    }
}

/// Reports a place whose clear values differ, from their redacted forms.
pub fn report(path: &str, redacted: [Option<&Value>; 2], found: &mut Vec<Difference>) {
    let start = found.len();
    walk(path, redacted, found);
    if found.len() == start {
        found.push(Difference::new(path, None, None));
    }
}

/// Like [`report`] for each attribute of two objects, so that every one that differs is named.
pub fn report_attributes(
    path: &str,
    clear: [&Value; 2],
    redacted: [&Value; 2],
    found: &mut Vec<Difference>,
) {
    if !clear.iter().all(|value| matches!(value, Value::Object(_))) {
        return report(path, redacted.map(Some), found);
    }
    let (shown, mut is_hidden) = (names(redacted), false);
    for name in names(clear)
        .into_iter()
        .filter(|name| clear[0].get(name) != clear[1].get(name))
    {
        if shown.contains(name) {
            report(
                &member(path, name),
                redacted.map(|value| value.get(name)),
                found,
            );
        } else {
            is_hidden = true;
        }
    }
    if is_hidden {
        found.push(Difference::new(path, None, None));
    }
}

fn walk(path: &str, values: [Option<&Value>; 2], found: &mut Vec<Difference>) {
    match values {
        [a, b] if a == b => {}
        [Some(a @ Value::Object(_)), Some(b @ Value::Object(_))] => {
            for name in names([a, b]) {
                walk(&member(path, name), [a.get(name), b.get(name)], found);
            }
        }
        [Some(Value::Array(a)), Some(Value::Array(b))] => {
            // One added element should not make all that follow it differ.
            let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
            let (a, b) = (&a[start..], &b[start..]);
            let end = a
                .iter()
                .rev()
                .zip(b.iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            let (a, b) = (&a[..a.len() - end], &b[..b.len() - end]);
            for index in 0..a.len().max(b.len()) {
                walk(
                    &format!("{path}[{}]", start + index),
                    [a.get(index), b.get(index)],
                    found,
                );
            }
        }
        [a, b] => found.push(Difference::new(path, a, b)),
    }
}

/// Puts an unknown wherever the mask says so. Releases differ in the rest of a mask.
pub fn apply_unknowns<'a>(value: &mut Value<'a>, mask: &Value<'a>) {
    match (value, mask) {
        (value, Value::Bool(true)) => *value = Value::unknown(Shape::Scalar),
        (Value::Array(elements), Value::Array(masks)) => {
            if elements.len() < masks.len() {
                // Older releases leave unknown elements out of a set.
                for (index, _) in masks.iter().enumerate().filter(|(_, mask)| mask.is_true()) {
                    elements.insert(index.min(elements.len()), Value::Null);
                }
            }
            elements
                .iter_mut()
                .zip(masks)
                .for_each(|(element, mask)| apply_unknowns(element, mask));
        }
        (value @ Value::Object(_), Value::Object(masks)) => {
            let mut members = value.members().to_vec();
            let unknown = masks.iter().filter(|(_, mask)| mask.is_true());
            members.extend(unknown.map(|(name, _)| (name.clone(), Value::Null)));
            *value = Value::object(members);
            value
                .children_mut()
                .for_each(|(name, member)| apply_unknowns(member, mask.at(name)));
        }
        _ => {}
    }
}

/// Unknowns as the words that stand for them in a report.
pub fn spell_unknowns(value: &mut Value) {
    if value.is_unknown() {
        *value = Value::String("(known after apply)".into());
    }
    value
        .children_mut()
        .for_each(|(_, child)| spell_unknowns(child));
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
            names([a, b])
                .into_iter()
                .map(|name| (name.to_string().into(), either(a.at(name), b.at(name))))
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
        _ => Value::Bool([a, b].into_iter().any(crate::engine::json::mask::any_true)),
    }
}
