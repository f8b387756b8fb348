//! OPA's built-in functions that regorus lacks, or has another result for.
//!
//! regorus looks among these before its own, and doesn't call one with an undefined argument.

mod collections;
mod encodings;
mod go_regex;
mod graphs;
mod lenient;
mod networks;
mod numbers;
mod patterns;
mod printing;
mod sprintf;
mod strings;
#[cfg(test)]
mod tests;
mod times;
mod uuids;

use anyhow::anyhow;
use regorus::{Engine, Value};

use crate::error::{Error, Result};
use Failure::{Invalid, TooLarge};

/// The most values that a function makes from arguments that don't hold them.
const MOST_VALUES: usize = 1 << 20;

/// A function's name, how many arguments it takes, and its code.
type Function = (&'static str, u8, fn(&[Value]) -> Outcome);
type Outcome<T = Value> = std::result::Result<T, Failure>;

#[derive(Clone, Copy)]
enum Failure {
    /// OPA has an error here, which makes the call undefined.
    Invalid,
    /// OPA would go on, so an undefined result could hide a denial. This stops the policy.
    TooLarge { limit: usize, unit: &'static str },
    /// This stops the policy too. The text follows the function's name.
    Unsupported(&'static str),
}

fn all() -> impl Iterator<Item = &'static Function> {
    [
        collections::FUNCTIONS,
        encodings::FUNCTIONS,
        graphs::FUNCTIONS,
        networks::FUNCTIONS,
        numbers::FUNCTIONS,
        patterns::FUNCTIONS,
        strings::FUNCTIONS,
        times::FUNCTIONS,
        uuids::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
}

pub fn add(engine: &mut Engine) -> Result<()> {
    for &(name, arity, function) in all() {
        let call = move |arguments: Vec<Value>| match function(&arguments) {
            Ok(value) => Ok(value),
            Err(Invalid) => Ok(Value::Undefined),
            Err(TooLarge { limit, unit }) => {
                Err(anyhow!("{name} is past its limit of {limit} {unit}"))
            }
            Err(Failure::Unsupported(reason)) => Err(anyhow!("{name} {reason}")),
        };
        engine
            .add_extension(name.to_owned(), arity, Box::new(call))
            .map_err(|error| Error::invalid(format!("cannot add {name} to Rego: {error}")))?;
    }
    lenient::add(engine).map_err(|error| Error::invalid(error.to_string()))
}

/// How many arguments one of these functions takes.
pub fn arity(name: &str) -> Option<u8> {
    all()
        .find(|function| function.0 == name)
        .map(|function| function.1)
}

fn text(value: &Value) -> Outcome<&str> {
    match value {
        Value::String(text) => Ok(text),
        _ => Err(Invalid),
    }
}

fn integer(value: &Value) -> Outcome<i64> {
    value.as_i64().map_err(|_| Invalid)
}

/// The elements of an array, or those of a set in OPA's order.
fn elements(value: &Value) -> Outcome<Vec<&Value>> {
    match value {
        Value::Array(array) => Ok(array.iter().collect()),
        Value::Set(set) => {
            let mut elements: Vec<_> = set.iter().collect();
            elements.sort_by(|a, b| collections::compare(a, b));
            Ok(elements)
        }
        _ => Err(Invalid),
    }
}

fn array<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Value {
    Value::from(values.into_iter().map(T::into).collect::<Vec<Value>>())
}

fn set<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Value {
    let values: std::collections::BTreeSet<Value> = values.into_iter().map(T::into).collect();
    values.into()
}

fn check_count(count: u128) -> Outcome<()> {
    if count > MOST_VALUES as u128 {
        return Err(TooLarge {
            limit: MOST_VALUES,
            unit: "values",
        });
    }
    Ok(())
}
