//! IAM policies in one spelling, so that they compare by meaning.

use std::mem::take;

use crate::value::Value;

pub fn is_policy(document: &Value) -> bool {
    let statements = one_or_many(document.at("Statement"));
    !statements.is_empty()
        && statements
            .iter()
            .all(|statement| statement.get("Effect").is_some())
}

/// A lone value stands for a list of itself.
pub fn one_or_many<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    match value {
        Value::Array(elements) => elements,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// Leaves the order of statements as it is, for their positions to be named; it doesn't count.
pub fn normalize(policy: &mut Value) {
    let mut statements = one_or_many(policy.at("Statement")).to_vec();
    for statement in &mut statements {
        if statement.at("Sid").as_str() == Some("") {
            statement.remove("Sid");
        }
        statement
            .children_mut()
            .filter(|(name, _)| !matches!(*name, "Sid" | "Effect"))
            .for_each(|(_, value)| normalize_values(value));
    }
    policy.insert("Statement", Value::Array(statements));
}

/// Every list in a statement is a set of strings.
fn normalize_values(value: &mut Value) {
    value
        .children_mut()
        .for_each(|(_, child)| normalize_values(child));
    match value {
        Value::Bool(flag) => *value = Value::String(flag.to_string().into()),
        Value::Int(number) => *value = Value::String(number.to_string().into()),
        Value::Array(elements) => {
            elements.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
            elements.dedup();
            if let [only] = elements.as_mut_slice() {
                *value = take(only);
            }
        }
        _ => {}
    }
}
