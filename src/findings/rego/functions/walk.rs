//! `[path, value] := walk(x)`, for which regorus finds nothing and reports no error.
//!
//! regorus takes the last argument of any call named `walk` for the result, so the call needs
//! another name.

use std::sync::LazyLock;

use regex_lite::Regex;
use regorus::Value;

use super::{Function, Outcome, array};

const NAME: &str = "tfjson.walk";

pub const FUNCTIONS: &[Function] = &[(NAME, 1, pairs)];

/// Strings, comments, calls, brackets and commas.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\]|\\.)*"|`[^`]*`|#.*|[\w.]+\(?|,\s*\)|[(\[{}\]),]"#)
        .expect("the pattern is valid")
});

/// Turns each `walk(x)` in a policy into a loop over our function. Lines keep their numbers.
pub fn rewrite_walk(policy: &str) -> String {
    // A policy may have a function of its own with this name.
    if !policy.contains("walk(") || policy.contains("\nwalk(") {
        return policy.to_owned();
    }
    let mut edits = Vec::new();
    // For each open bracket, the place of the name if it is `walk` with one argument so far.
    let mut open = Vec::new();
    for token in TOKEN.find_iter(policy) {
        match token.as_str() {
            text if text.starts_with(['"', '`', '#']) => {}
            "walk(" => open.push(Some(token.start()..token.end() - 1)),
            "," => {
                if let Some(name) = open.last_mut() {
                    *name = None;
                }
            }
            text if text.ends_with(['(', '[', '{']) => open.push(None),
            text if text.ends_with([')', ']', '}']) => {
                if let Some(Some(name)) = open.pop() {
                    edits.extend([(name, NAME), (token.end()..token.end(), "[_]")]);
                }
            }
            _ => {}
        }
    }
    edits.sort_by_key(|(place, _)| place.start);
    let mut out = String::new();
    let mut copied = 0;
    for (place, text) in edits {
        out.extend([&policy[copied..place.start], text]);
        copied = place.end;
    }
    out + &policy[copied..]
}

/// Every value inside the argument, each after its path.
fn pairs(arguments: &[Value]) -> Outcome {
    let mut pairs = Vec::new();
    let mut pending = vec![(Vec::new(), &arguments[0])];
    while let Some((path, value)) = pending.pop() {
        let start = pending.len();
        let child = |key: Value, value| ([path.as_slice(), &[key]].concat(), value);
        match value {
            Value::Array(values) => pending.extend(
                values
                    .iter()
                    .enumerate()
                    .map(|(index, value)| child(index.into(), value)),
            ),
            Value::Set(values) => {
                pending.extend(values.iter().map(|value| child(value.clone(), value)))
            }
            Value::Object(members) => pending.extend(
                members
                    .iter_sorted()
                    .map(|(key, value)| child(key.clone(), value)),
            ),
            _ => {}
        }
        pending[start..].reverse();
        pairs.push(array([path.into(), value.clone()]));
    }
    Ok(pairs.into())
}
