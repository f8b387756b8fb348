//! Functions on numbers and times.

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta};
use regorus::Value;

use super::{Function, Invalid, Outcome, TooLarge, array, check_count, integer, text};

const LONGEST_SHIFT: usize = 4096;

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("bits.lsh", 2, shift_left),
    ("numbers.range", 2, |a| range(a, 1)),
    ("numbers.range_step", 3, |a| range(a, whole(&a[2])?)),
    ("time.add_date", 4, add_date),
    ("to_number", 1, |a| to_number(&a[0])),
    ("units.parse", 1, parse_units),
    ("units.parse_bytes", 1, parse_bytes),
];

fn shift_left(arguments: &[Value]) -> Outcome {
    let [Value::Number(number), Value::Number(shift)] = arguments else {
        return Err(Invalid);
    };
    if arguments[1] > Value::from(LONGEST_SHIFT) {
        return Err(TooLarge {
            limit: LONGEST_SHIFT,
            unit: "bits",
        });
    }
    number.lsh(shift).map(Value::from).ok_or(Invalid)
}

fn whole(value: &Value) -> Outcome<i128> {
    match value {
        Value::Number(number) if number.is_integer() => number.as_i128().ok_or(TooLarge {
            limit: 127,
            unit: "bits",
        }),
        _ => Err(Invalid),
    }
}

fn range(arguments: &[Value], step: i128) -> Outcome {
    let (from, to) = (whole(&arguments[0])?, whole(&arguments[1])?);
    if step <= 0 {
        return Err(Invalid);
    }
    let steps = from.abs_diff(to) / step.unsigned_abs();
    check_count(steps.saturating_add(1))?;
    let step = if from <= to { step } else { -step };
    Ok(array((0..=steps as i128).map(|index| from + index * step)))
}

/// Go reads more than JSON's numbers, such as an account number with a leading zero.
fn to_number(value: &Value) -> Outcome {
    let text = match value {
        Value::Null => return Ok(0.into()),
        Value::Bool(truth) => return Ok(i32::from(*truth).into()),
        Value::Number(_) => return Ok(value.clone()),
        _ => text(value)?,
    };
    let float = text
        .parse::<f64>()
        .ok()
        .filter(|float| float.is_finite())
        .ok_or(Invalid)?;
    if text.contains(['.', 'e', 'E']) {
        return Ok(float.into());
    }
    Value::from_numeric_string(text).map_err(|_| Invalid)
}

/// The amount, and the unit after it. regorus works out an exponent of any size.
fn quantity(value: &Value) -> Outcome<(Value, String)> {
    let text = text(value)?.replace('"', "");
    let amount = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if amount.parse().is_ok_and(f64::is_infinite) {
        return Err(TooLarge {
            limit: 308,
            unit: "digits",
        });
    }
    Ok((to_number(&amount.into())?, text[amount.len()..].to_owned()))
}

/// Multiplies by a unit such as `k` or `gi`.
fn scale(amount: &Value, unit: &str) -> Outcome {
    let (letter, base) = unit
        .strip_suffix('i')
        .map_or((unit, 1000_u64), |letter| (letter, 1024));
    let power = ["", "k", "m", "g", "t", "p", "e"]
        .iter()
        .position(|known| *known == letter);
    let factor = base.pow(power.filter(|_| unit != "i").ok_or(Invalid)? as u32);
    let product = amount
        .as_number()
        .and_then(|amount| amount.mul(&factor.into()));
    product.map(Value::from).map_err(|_| Invalid)
}

fn parse_units(arguments: &[Value]) -> Outcome {
    let (amount, unit) = quantity(&arguments[0])?;
    if unit == "m" {
        return Ok((amount.as_f64().map_err(|_| Invalid)? / 1000.0).into());
    }
    scale(&amount, &unit.to_ascii_lowercase())
}

fn parse_bytes(arguments: &[Value]) -> Outcome {
    let (amount, unit) = quantity(&arguments[0])?;
    let unit = unit.to_ascii_lowercase();
    let unit = unit
        .strip_suffix('b')
        .filter(|unit| !unit.is_empty())
        .unwrap_or(&unit);
    match &scale(&amount, unit)? {
        Value::Number(bytes) if bytes.is_positive() => Ok(bytes.floor().into()),
        Value::Number(bytes) => Ok(bytes.ceil().into()),
        _ => Err(Invalid),
    }
}

/// Days past the end of a month run into the next one, as in Go.
fn add_date(arguments: &[Value]) -> Outcome {
    let time = DateTime::from_timestamp_nanos(integer(&arguments[0])?);
    let (years, months, days) = (
        integer(&arguments[1])?,
        integer(&arguments[2])?,
        integer(&arguments[3])?,
    );
    let add = || {
        let months = (i128::from(time.year()) + i128::from(years)) * 12
            + i128::from(time.month0())
            + i128::from(months);
        let year = months.div_euclid(12).try_into().ok()?;
        let first = NaiveDate::from_ymd_opt(year, months.rem_euclid(12) as u32 + 1, 1)?;
        let days = TimeDelta::try_days(days.checked_add(time.day0().into())?)?;
        first
            .checked_add_signed(days)?
            .and_time(time.time())
            .and_utc()
            .timestamp_nanos_opt()
    };
    add().map(Value::from).ok_or(Invalid)
}
