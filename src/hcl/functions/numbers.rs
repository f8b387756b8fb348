//! Functions on numbers.

use super::arguments::{Arguments, numeric};
use super::{Answer, Function, Refusal, number};
use crate::hcl::constant::Constant;
use crate::value::Number;

pub(super) const FUNCTIONS: &[Function] = &[
    ("abs", 1..=1, |call| {
        let value = numeric(&call.values[0])?;
        let is_negative = value.is_negative();
        Ok(Constant::Number(if is_negative {
            value.negated()
        } else {
            value
        }))
    }),
    ("ceil", 1..=1, |call| {
        Ok(number(-floor(&numeric(&call.values[0])?.negated())?))
    }),
    ("floor", 1..=1, |call| {
        Ok(number(floor(&numeric(&call.values[0])?)?))
    }),
    ("parseint", 2..=2, parseint),
    ("pow", 2..=2, pow),
    ("signum", 1..=1, |call| Ok(number(call.whole(0)?.signum()))),
    ("sum", 1..=1, |call| {
        let mut terms = call.items(0)?.iter().map(numeric);
        let first = terms.next().ok_or(Refusal::Invalid("needs a number"))??;
        let sum = terms.try_fold(first, |sum, term| sum.plus(&term?).map_err(|_| TOO_LONG));
        sum.map(Constant::Number)
    }),
];

const TOO_LONG: Refusal = Refusal::Lacking("with a very large number");

fn floor(value: &Number) -> Answer<i64> {
    let whole = value
        .truncated()
        .filter(|it| it.unsigned_abs() < i64::MAX as u64);
    let whole = whole.ok_or(TOO_LONG)?;
    Ok(whole - i64::from(value.compare(&Number::from_i64(whole)).is_lt()))
}

fn parseint(call: &Arguments) -> Answer {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let digits = call.values[0]
        .as_str()
        .ok_or(Refusal::Invalid("needs a string"))?;
    let base = match call.whole(1)? {
        base @ 2..=36 => base as u32,
        37..=62 => return Err(Refusal::Lacking("with a base above 36")),
        _ => return Err(Refusal::Invalid("needs a base from 2 to 62")),
    };
    match i64::from_str_radix(digits, base) {
        Ok(whole) => Ok(number(whole)),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(TOO_LONG),
        Err(_) => Err(Refusal::Invalid("needs the digits of that base")),
    }
}

/// The engines use doubles, whose last digit depends on the method. So this gives exact results only.
fn pow(call: &Arguments) -> Answer {
    let (base, exponent) = (call.whole(0)?, u32::try_from(call.whole(1)?).ok());
    let power = exponent.and_then(|exponent| base.checked_pow(exponent));
    let exact = power.filter(|it| it.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS);
    let result = exact.and_then(|it| Number::from_f64(it as f64));
    result
        .map(Constant::Number)
        .ok_or(Refusal::Lacking("with a result that is not exact"))
}
