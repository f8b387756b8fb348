//! Rego's operators as functions. Given the wrong types they are undefined, as in OPA, where
//! regorus's own stop with an error or give false.

use std::collections::BTreeSet;

use regorus::{Engine, Value};

use crate::error::{Error, Result};

type Operator = fn(&[Value]) -> Option<Value>;

const OPERATORS: [(&str, u8, Operator); 10] = [
    ("plus", 2, |of| {
        let (left, right) = (of[0].as_number().ok()?, of[1].as_number().ok()?);
        in_decimal(of, |left, right, scale| {
            scaled(left.checked_add(right)?, scale)
        })
        .or_else(|| Some(left.add(right).ok()?.into()))
    }),
    ("times", 2, |of| {
        let (left, right) = (of[0].as_number().ok()?, of[1].as_number().ok()?);
        in_decimal(of, |left, right, scale| {
            scaled(left.checked_mul(right)?, 2 * scale)
        })
        .or_else(|| Some(left.mul(right).ok()?.into()))
    }),
    ("minus", 2, |of| match of {
        [Value::Number(left), Value::Number(right)] => in_decimal(of, |left, right, scale| {
            scaled(left.checked_sub(right)?, scale)
        })
        .or_else(|| Some(left.sub(right).ok()?.into())),
        _ => filtered(of, false),
    }),
    ("divide", 2, |of| match of {
        [Value::Number(left), Value::Number(right)] if of[1] != Value::from(0) => {
            in_decimal(of, |left, right, _| Some(left as f64 / right as f64))
                .or_else(|| Some(left.clone().divide(right).ok()?.into()))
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

/// OPA's fractions have more bits than regorus's, so `0.1 + 0.2` is `0.3`. This gives `operate`
/// both numbers as integers, and how many decimal places they have. `None` if neither is a
/// fraction, or they have too many digits.
fn in_decimal(numbers: &[Value], operate: fn(i128, i128, usize) -> Option<f64>) -> Option<Value> {
    let (left, right) = (numbers[0].as_number().ok()?, numbers[1].as_number().ok()?);
    if left.is_integer() && right.is_integer() {
        return None;
    }
    let texts = [left.as_f64()?.to_string(), right.as_f64()?.to_string()];
    let [left, right] = texts
        .each_ref()
        .map(|text| text.split_once('.').unwrap_or((text, "")));
    let scale = left.1.len().max(right.1.len());
    let integer =
        |(whole, fraction): (&str, &str)| format!("{whole}{fraction:0<scale$}").parse().ok();
    let result = operate(integer(left)?, integer(right)?, scale)?;
    Value::from_json_str(&result.to_string()).ok()
}

fn scaled(digits: i128, scale: usize) -> Option<f64> {
    format!("{digits}e-{scale}").parse().ok()
}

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
