//! The engines' built-in functions.

mod arguments;
mod collections;
mod conversions;
mod csv;
mod encodings;
mod files;
mod format;
mod networks;
mod numbers;
pub(super) mod partial;
#[cfg(test)]
mod partial_tests;
mod patterns;
mod sets;
mod stand_ins;
mod strings;
#[cfg(test)]
mod tests;
mod times;
mod yaml;

use std::ops::RangeInclusive;

pub(super) use arguments::Arguments;
pub(super) use files::read_text;
pub(crate) use files::{Files, cleaned};

use super::constant::Constant;

/// Why a call has no result. No text holds an argument, which may be a secret.
#[derive(Clone, Copy, Debug)]
pub(super) enum Refusal {
    /// The engines fail too, so `try` moves on. The text follows the function's name.
    Invalid(&'static str),
    /// The engines may have a result and we have none, so `try` must not move on.
    Lacking(&'static str),
    TooLarge,
}

pub(super) type Answer<T = Constant> = Result<T, Refusal>;

/// Its name, how many arguments it takes, and what it does.
type Function = (
    &'static str,
    RangeInclusive<usize>,
    fn(&Arguments) -> Answer,
);

const MANY: usize = usize::MAX;

pub(super) const WRONG_COUNT: &str = "has too few or too many arguments";

pub(super) fn find(name: &str) -> Option<&'static Function> {
    let tables = [
        collections::FUNCTIONS,
        conversions::FUNCTIONS,
        encodings::FUNCTIONS,
        files::FUNCTIONS,
        format::FUNCTIONS,
        networks::FUNCTIONS,
        numbers::FUNCTIONS,
        patterns::FUNCTIONS,
        sets::FUNCTIONS,
        times::FUNCTIONS,
        strings::FUNCTIONS,
    ];
    tables.into_iter().flatten().find(|row| row.0 == name)
}

fn string(text: impl AsRef<str>) -> Answer {
    Ok(Constant::string(text.as_ref()))
}

fn number(whole: i64) -> Constant {
    Constant::Number(crate::value::Number::from_i64(whole))
}
