//! The findings of one change as they are collected, and the words that their messages share.

use std::collections::HashSet;

use super::rule::Rule;
use super::{Finding, Severity};
use crate::text::visible;
use crate::value::Value;

/// A message names this many values, and counts the rest.
const MOST_LISTED: usize = 3;
const LONGEST_VALUE: usize = 80;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Verdict {
    rule: Rule,
    severity: Severity,
    attribute: Option<String>,
    message: String,
}

#[derive(Default)]
pub struct Verdicts(pub Vec<Verdict>);

impl Verdicts {
    /// `attribute` is empty for a finding about the whole object.
    pub fn add(&mut self, rule: Rule, severity: Severity, attribute: &str, message: String) {
        self.0.push(Verdict {
            rule,
            severity,
            attribute: (!attribute.is_empty()).then(|| attribute.into()),
            message,
        });
    }

    pub fn into_findings(self, address: &str) -> Vec<Finding> {
        let mut seen = HashSet::new();
        let distinct = self.0.iter().filter(|verdict| seen.insert(*verdict));
        distinct
            .map(|verdict| Finding {
                rule: verdict.rule.name().into(),
                severity: verdict.severity,
                address: address.into(),
                message: visible(&verdict.message).into(),
                attribute: verdict.attribute.clone(),
                location: None,
                waived: None,
            })
            .collect()
    }
}

/// A lone value stands for a list of itself, and a block is a list of one.
pub fn each<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    match value {
        Value::Array(elements) => elements,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// The object of a block that appears once.
pub fn only<'v, 'a>(block: &'v Value<'a>) -> &'v Value<'a> {
    each(block).first().unwrap_or(&Value::Null)
}

/// The strings of a list, or the lone string, without the empty ones.
pub fn texts<'v>(value: &'v Value) -> impl Iterator<Item = &'v str> + Clone {
    let all = each(value).iter().filter_map(Value::as_str);
    all.filter(|text| !text.is_empty())
}

/// Whether the plan, as redacted, doesn't say what the value is.
pub fn is_opaque(value: &Value) -> bool {
    matches!(value, Value::Unknown(_) | Value::Hidden(_))
}

pub fn clip(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `a`, `a and b`, `a, b, c and 2 more`.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let mut seen = HashSet::new();
    let mut distinct = items.iter().map(T::as_ref).filter(|it| seen.insert(*it));
    let mut words: Vec<_> = distinct.by_ref().take(MOST_LISTED).map(clip).collect();
    match distinct.count() {
        0 => {}
        rest => words.push(format!("{rest} more")),
    }
    match words.pop() {
        None => "nothing".into(),
        Some(last) if words.is_empty() => last,
        Some(last) => format!("{} and {last}", words.join(", ")),
    }
}

pub fn shown(value: &Value) -> String {
    match value {
        _ if value.is_blank() => "unset".into(),
        Value::Unknown(_) => "(known after apply)".into(),
        Value::Hidden(hidden) => hidden.to_string(),
        Value::String(text) => clip(text),
        Value::Array(elements) => list(elements.iter().map(shown)),
        Value::Object(_) => "set".into(),
        _ => value.to_string(),
    }
}
