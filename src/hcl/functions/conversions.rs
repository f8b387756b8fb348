//! Functions that change a value's type, or pick one of several values.

use std::cmp::Ordering;

use super::arguments::{Arguments, converted, numeric};
use super::{Answer, Function, MANY, Refusal};
use crate::hcl::constant::{Collection, Constant};
use crate::hcl::convert::unify;
use crate::value::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    ("coalesce", 1..=MANY, coalesce),
    ("coalescelist", 1..=MANY, |call| {
        for (index, value) in call.values.iter().enumerate() {
            if !matches!(value, Constant::Null(_)) && !call.ordered(index)?.is_empty() {
                return Ok(value.clone());
            }
        }
        Err(ALL_EMPTY)
    }),
    ("max", 1..=MANY, |call| extreme(call, Ordering::Greater)),
    ("min", 1..=MANY, |call| extreme(call, Ordering::Less)),
    // Constants carry no marks.
    ("nonsensitive", 1..=1, |call| Ok(call.values[0].clone())),
    ("sensitive", 1..=1, |call| Ok(call.values[0].clone())),
    ("tobool", 1..=1, |call| {
        converted(&call.values[0], &Type::Bool)
    }),
    ("tolist", 1..=1, |call| {
        collected(&call.values[0], Collection::List)
    }),
    ("tomap", 1..=1, |call| {
        collected(&call.values[0], Collection::Map)
    }),
    ("tonumber", 1..=1, |call| {
        converted(&call.values[0], &Type::Number)
    }),
    ("toset", 1..=1, |call| {
        collected(&call.values[0], Collection::Set)
    }),
    ("tostring", 1..=1, |call| {
        converted(&call.values[0], &Type::String)
    }),
];

const ALL_EMPTY: Refusal = Refusal::Invalid("has only null or empty arguments");

pub(super) fn collected(value: &Constant, collection: Collection) -> Answer {
    converted(value, &collection.of(Type::Dynamic))
}

fn coalesce(call: &Arguments) -> Answer {
    let ty = unify(call.values.iter().map(Constant::ty))
        .ok_or(Refusal::Invalid("needs arguments of one type"))?;
    let is_set =
        |value: &&Constant| !matches!(value, Constant::Null(_)) && value.as_str() != Some("");
    converted(call.values.iter().find(is_set).ok_or(ALL_EMPTY)?, &ty)
}

fn extreme(call: &Arguments, wanted: Ordering) -> Answer {
    let mut best = numeric(&call.values[0])?;
    for value in &call.values[1..] {
        let number = numeric(value)?;
        if number.compare(&best) == wanted {
            best = number;
        }
    }
    Ok(Constant::Number(best))
}
