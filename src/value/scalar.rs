//! Strings and numbers as the engines hold them once they are read.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Number, Text, Value, json};
use crate::error::{Error, Result};

/// The engines bring every string to Unicode's composed form.
#[inline]
pub fn normalize(text: &mut Text) {
    if !text.is_ascii() && !is_nfc(text) {
        *text = text.nfc().collect::<String>().into();
    }
}

/// Reads decimal text as a 512-bit number, and keeps the digits that the engines would print.
pub fn number(text: Text<'_>) -> Result<Value<'_>> {
    if prints_as_written(&text) {
        return Ok(Value::from_digits(text));
    }
    let number = Number::parse(&text)
        .ok_or_else(|| Error::invalid("a number is malformed or past the limit on exponents"))?;
    Ok(Value::from_number(&number))
}

/// 512 bits hold 154 digits, so a shorter number with no spare zero survives unchanged.
fn prints_as_written(text: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "1"));
    text.len() < 140
        && digits(whole)
        && digits(fraction)
        && (whole == "0" || !whole.starts_with('0'))
        && !fraction.ends_with('0')
}

impl Value<'_> {
    /// Whether this is an unquoted YAML scalar whose type depends on the reader, such as `yes`,
    /// `0644` or a date. It is held as a `Decimal`, so that it differs from the quoted string and
    /// is printed as it was written. JSON has it as a string.
    pub(crate) fn is_bare_word(&self) -> bool {
        matches!(self, Self::Decimal(text) if json::parse(text).is_err())
    }

    /// Makes a string of each [bare word](Self::is_bare_word), which users of the library would
    /// take for a number.
    pub(crate) fn quote_bare_words(&mut self) {
        match (self.is_bare_word(), self) {
            (true, word) => {
                if let Self::Decimal(text) = std::mem::take(word) {
                    *word = Self::String(text);
                }
            }
            (false, other) => other
                .children_mut()
                .for_each(|(_, child)| child.quote_bare_words()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_lose_exponents_and_spare_zeros() {
        assert_eq!(number("1.50".into()).unwrap(), Value::Decimal("1.5".into()));
        assert_eq!(number("1e3".into()).unwrap(), Value::Int(1000));
        assert_eq!(number("0.1".into()).unwrap(), Value::Decimal("0.1".into()));
        assert!(number("ten".into()).is_err());
    }
}
