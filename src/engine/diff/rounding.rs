//! Numbers as the releases see them that draw their diffs from 64-bit floats.

use std::borrow::Cow;

use crate::dialect::Dialect;
use crate::value::{Number, Value};

/// A value with the numbers that the release would compare and print.
pub(crate) fn as_drawn<'a, 'v>(value: &'a Value<'v>, dialect: Dialect) -> Cow<'a, Value<'v>> {
    let mut value = Cow::Borrowed(value);
    if !dialect.prints_exact_numbers() {
        round_numbers(value.to_mut());
    }
    value
}

/// Rounds every number that a float can hold, and says whether that was all of them.
pub(super) fn round_numbers(value: &mut Value) -> bool {
    let all = |fit: bool, inner: &mut Value| round_numbers(inner) & fit;
    match value {
        Value::Int(number) => replace_with(*number as f64, value),
        Value::Decimal(digits) => replace_with(digits.parse().unwrap_or(f64::NAN), value),
        Value::Array(elements) => elements.iter_mut().fold(true, all),
        Value::Object(entries) => entries.iter_mut().map(|(_, member)| member).fold(true, all),
        _ => true,
    }
}

/// Prints as the engines' big floats do, which differs from Rust's `f64` at some powers of two.
fn replace_with(float: f64, value: &mut Value) -> bool {
    let number = Number::from_f64(float);
    if let Some(number) = &number {
        *value = Value::from_number(number);
    }
    number.is_some()
}
