//! Rego's operators as functions. Given the wrong types they are undefined, as in OPA, where
//! regorus's own stop with an error or give false.

use std::collections::BTreeSet;

use regorus::{Engine, Value};

use crate::error::{Error, Result};

type Operator = fn(&[Value]) -> Option<Value>;

const OPERATORS: [(&str, u8, Operator); 10] = [
    ("plus", 2, |of| {
        Some(
            of[0]
                .as_number()
                .ok()?
                .add(of[1].as_number().ok()?)
                .ok()?
                .into(),
        )
    }),
    ("times", 2, |of| {
        Some(
            of[0]
                .as_number()
                .ok()?
                .mul(of[1].as_number().ok()?)
                .ok()?
                .into(),
        )
    }),
    ("minus", 2, |of| match of {
        [Value::Number(left), Value::Number(right)] => Some(left.sub(right).ok()?.into()),
        _ => filtered(of, false),
    }),
    ("divide", 2, |of| match of {
        [Value::Number(left), Value::Number(right)] if of[1] != Value::from(0) => {
            Some(left.clone().divide(right).ok()?.into())
        }
        _ => None,
    }),
    ("remainder", 2, |of| match of {
        [Value::Number(left), Value::Number(right)] if of[1] != Value::from(0) => {
            Some(left.clone().modulo(right).ok()?.into())
        }
        _ => None,
    }),
    ("intersection", 2, |of| filtered(of, true)),
    ("union", 2, |of| {
        let both = of[0]
            .as_set()
            .ok()?
            .iter()
            .chain(of[1].as_set().ok()?.iter());
        Some(both.cloned().collect::<BTreeSet<_>>().into())
    }),
    ("member", 2, |of| {
        let found = match &of[1] {
            Value::Array(items) => items.contains(&of[0]),
            Value::Set(items) => items.contains(&of[0]),
            Value::Object(members) => members.values().any(|value| *value == of[0]),
            _ => false,
        };
        Some(found.into())
    }),
    ("member_at", 3, |of| {
        Some((of[2].as_set().is_err() && of[2][&of[0]] == of[1]).into())
    }),
    ("collection", 1, |of| {
        matches!(of[0], Value::Array(_) | Value::Set(_) | Value::Object(_)).then(|| of[0].clone())
    }),
];

/// The items of the first set that are in the second, or those that are not.
fn filtered(sets: &[Value], shared: bool) -> Option<Value> {
    let (left, right) = (sets[0].as_set().ok()?, sets[1].as_set().ok()?);
    let kept = left.iter().filter(|item| right.contains(item) == shared);
    Some(kept.cloned().collect::<BTreeSet<_>>().into())
}

/// Each is named `tfjson.NAME`.
pub fn add(engine: &mut Engine) -> Result<()> {
    for (name, arity, operator) in OPERATORS {
        let call = move |values: Vec<Value>| Ok(operator(&values).unwrap_or(Value::Undefined));
        engine
            .add_extension(format!("tfjson.{name}"), arity, Box::new(call))
            .map_err(|error| Error::invalid(error.to_string()))?;
    }
    Ok(())
}
