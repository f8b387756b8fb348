//! Functions on timestamps. None of them reads the clock.

use chrono::{DateTime, Datelike, FixedOffset, SecondsFormat, TimeDelta};

use super::arguments::Arguments;
use super::{Answer, Function, Refusal, number, string};

pub(super) const FUNCTIONS: &[Function] = &[
    ("formatdate", 2..=2, formatdate),
    ("timeadd", 2..=2, |call| {
        let sum = time(call, 0)?.checked_add_signed(duration(&call.text(1)?)?);
        let sum = sum
            .filter(|it| (0..=9999).contains(&it.year()))
            .ok_or(ODD_TIME)?;
        string(sum.to_rfc3339_opts(SecondsFormat::Secs, true))
    }),
    ("timecmp", 2..=2, |call| {
        Ok(number(time(call, 0)?.cmp(&time(call, 1)?) as i64))
    }),
];

/// The engines' releases differ in what they take beyond RFC 3339.
const ODD_TIME: Refusal = Refusal::Lacking("with this time");

fn time(call: &Arguments, index: usize) -> Answer<DateTime<FixedOffset>> {
    let text = call.text(index)?;
    if text.as_bytes().get(10) != Some(&b'T') || text.ends_with('z') {
        return Err(Refusal::Invalid("needs a time in the form of RFC 3339"));
    }
    let time = DateTime::parse_from_rfc3339(&text).ok();
    let is_leap_second = text.get(17..19) == Some("60");
    time.filter(|_| !is_leap_second).ok_or(ODD_TIME)
}

/// Such as `-1h30.5m`.
fn duration(text: &str) -> Answer<TimeDelta> {
    let malformed = Refusal::Invalid("needs a duration such as `1h30m`");
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Ok(TimeDelta::zero());
    }
    let mut total = 0i64;
    loop {
        let (amount, tail) = rest.split_at(rest.find(|c| !is_numeric(c)).ok_or(malformed)?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        let unit: i128 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return Err(malformed),
        };
        amount.parse::<f64>().map_err(|_| malformed)?;
        let decimals = amount.split_once('.').map_or(0, |it| it.1.len());
        let digits = amount
            .replace('.', "")
            .parse::<i64>()
            .ok()
            .filter(|_| decimals <= 9);
        let part = i128::from(digits.ok_or(ODD_TIME)?) * unit / 10i128.pow(decimals as u32);
        total = i64::try_from(i128::from(total) + part).map_err(|_| malformed)?;
        rest = tail;
        if rest.is_empty() {
            return Ok(TimeDelta::nanoseconds(if text.starts_with('-') {
                -total
            } else {
                total
            }));
        }
    }
}

fn formatdate(call: &Arguments) -> Answer {
    let (format, time) = (call.text(0)?, time(call, 1)?);
    let is_utc = time.offset().local_minus_utc() == 0;
    let (mut letters, mut text, mut is_quoted) = (format.chars().peekable(), String::new(), false);
    while let Some(letter) = letters.next() {
        if letter == '\'' && letters.next_if_eq(&'\'').is_none() {
            is_quoted = !is_quoted;
            continue;
        }
        if is_quoted || !letter.is_ascii_alphabetic() {
            text.push(letter);
            continue;
        }
        let count = 1 + std::iter::from_fn(|| letters.next_if_eq(&letter)).count();
        let verb = match (letter, count) {
            ('Y', 4) => "%Y",
            ('Y', 2) => "%y",
            ('M', 4) => "%B",
            ('M', 3) => "%b",
            ('M', 2) => "%m",
            ('M', 1) => "%-m",
            ('D', 2) => "%d",
            ('D', 1) => "%-d",
            ('E', 4) => "%A",
            ('E', 3) => "%a",
            ('h', 2) => "%H",
            ('h', 1) => "%-H",
            ('H', 2) => "%I",
            ('H', 1) => "%-I",
            ('A', 2) => "%p",
            ('a', 2) => "%P",
            ('m', 2) => "%M",
            ('m', 1) => "%-M",
            ('s', 2) => "%S",
            ('s', 1) => "%-S",
            ('Z', 1) if is_utc => "Z",
            ('Z', 3) if is_utc => "UTC",
            ('Z', 1 | 5) => "%:z",
            ('Z', 3 | 4) => "%z",
            _ => return Err(Refusal::Invalid("has a format with an unknown verb")),
        };
        text += &time.format(verb).to_string();
    }
    match is_quoted {
        true => Err(Refusal::Lacking("with an open quote")),
        false => string(text),
    }
}
