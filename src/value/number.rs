//! The engines' number: a binary float whose precision depends on where it came from.
//!
//! Text gives 512 bits, an integer 64 and a double 53. The precision decides which digits are
//! printed, so it travels with the value.

mod decimal;
mod float;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;

use crate::limits::NUMBER_EXPONENT;
use decimal::Decimal;
use float::Float;

const TEXT_PRECISION: u32 = 512;
const INTEGER_PRECISION: u32 = 64;
const DOUBLE_PRECISION: u32 = 53;

/// A number with the digits that Terraform and OpenTofu would print for it.
#[derive(Clone, Debug)]
pub struct Number {
    form: Form,
    precision: u32,
}

#[derive(Clone, Debug)]
enum Form {
    /// A whole number whose every digit is significant at its precision. Never minus zero.
    Small(i64),
    Large(Arc<Float>),
    /// Only arithmetic makes one: `1 / 0` is no error in HCL.
    Infinite {
        negative: bool,
    },
}

impl Number {
    /// Reads decimal text at 512 bits. `None` if it is malformed or past the exponent limit.
    pub fn parse(text: &str) -> Option<Number> {
        match text.parse::<i64>() {
            Ok(whole) if whole != 0 || !text.starts_with('-') => {
                Some(Number::small(whole, TEXT_PRECISION))
            }
            _ => Number::from_float(decimal::parse(text, TEXT_PRECISION)?, TEXT_PRECISION),
        }
    }

    /// An integer, at 64 bits.
    pub fn from_i64(whole: i64) -> Number {
        Number::small(whole, INTEGER_PRECISION)
    }

    /// An unsigned integer, at 64 bits.
    pub fn from_u64(whole: u64) -> Number {
        i64::try_from(whole).map_or_else(
            |_| Number {
                form: Form::Large(Arc::new(Float::new(false, UBig::from(whole), 0))),
                precision: INTEGER_PRECISION,
            },
            Number::from_i64,
        )
    }

    /// A double, at 53 bits. `None` for NaN and the infinities.
    pub fn from_f64(double: f64) -> Option<Number> {
        if !double.is_finite() {
            return None;
        }
        let bits = double.to_bits();
        let fraction = bits & ((1 << 52) - 1);
        let (mantissa, exponent) = match (bits >> 52) & 0x7ff {
            0 => (fraction, -1074),
            biased => (fraction | (1 << 52), biased as i64 - 1075),
        };
        let float = Float::new(double.is_sign_negative(), UBig::from(mantissa), exponent);
        Number::from_float(float, DOUBLE_PRECISION)
    }

    /// Ten significant digits, with an exponent where Go's `%.10g` uses one.
    pub fn ten_digits(&self) -> String {
        match (&self.form, self.to_float()) {
            (Form::Small(whole), _) if whole.unsigned_abs() < 10_000_000_000 => whole.to_string(),
            (_, Some(float)) => Decimal::exact(&float).general(10),
            (_, None) => self.to_string(),
        }
    }

    /// Orders by value. Precision and the sign of zero play no part.
    pub fn compare(&self, other: &Number) -> Ordering {
        if let (Form::Small(left), Form::Small(right)) = (&self.form, &other.form) {
            return left.cmp(right);
        }
        match (self.to_float(), other.to_float()) {
            (Some(left), Some(right)) => left.compare(&right),
            _ => self.infinite_sign().cmp(&other.infinite_sign()),
        }
    }

    /// The value, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match &self.form {
            Form::Small(whole) => Some(*whole),
            Form::Large(float) => float.to_i64(),
            Form::Infinite { .. } => None,
        }
    }

    /// The language's `==`: fractions are equal when they print alike, whatever their precision.
    pub(crate) fn equals(&self, other: &Number) -> bool {
        match (&self.form, &other.form) {
            (Form::Large(left), Form::Large(right)) if !left.is_whole() && !right.is_whole() => {
                self.to_string() == other.to_string()
            }
            _ => self.compare(other).is_eq(),
        }
    }

    pub(crate) fn infinity(negative: bool) -> Number {
        Number {
            form: Form::Infinite { negative },
            precision: TEXT_PRECISION,
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.infinite_sign() == 0
    }

    /// Roughly how many digits it takes to print, for those who meter their work.
    pub(crate) fn weight(&self) -> usize {
        match &self.form {
            Form::Large(float) => 16 + float.magnitude().unsigned_abs() as usize,
            _ => 1,
        }
    }

    fn small(whole: i64, precision: u32) -> Number {
        Number {
            form: Form::Small(whole),
            precision,
        }
    }

    /// Wraps a float that is already rounded to `precision`.
    fn from_float(float: Float, precision: u32) -> Option<Number> {
        if float.magnitude().abs() > NUMBER_EXPONENT {
            return None;
        }
        let minus_zero = float.is_zero() && float.is_negative();
        let form = match float.to_i64() {
            Some(whole) if !minus_zero && float.magnitude() <= i64::from(precision) => {
                Form::Small(whole)
            }
            _ => Form::Large(Arc::new(float)),
        };
        Some(Number { form, precision })
    }

    fn to_float(&self) -> Option<Float> {
        match &self.form {
            Form::Small(whole) => Some(Float::new(*whole < 0, UBig::from(whole.unsigned_abs()), 0)),
            Form::Large(float) => Some(Float::clone(float)),
            Form::Infinite { .. } => None,
        }
    }

    fn infinite_sign(&self) -> i8 {
        match self.form {
            Form::Infinite { negative: true } => -1,
            Form::Infinite { negative: false } => 1,
            _ => 0,
        }
    }

    /// Without its fraction, if that fits.
    pub(crate) fn truncated(&self) -> Option<i64> {
        self.to_float()?.truncated().to_i64()
    }

    pub(crate) fn is_negative(&self) -> bool {
        match &self.form {
            Form::Small(whole) => *whole < 0,
            Form::Large(float) => float.is_negative(),
            Form::Infinite { negative } => *negative,
        }
    }

    fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }
}

/// Why arithmetic gave no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ArithmeticError {
    /// `0 / 0` and its like, which the engines refuse too.
    Undefined,
    /// Past our exponent limit, where the engines would go on.
    OutOfRange,
}

type Arithmetic = Result<Number, ArithmeticError>;

/// Arithmetic is exact, then rounded once, half to even, to the wider operand's precision.
impl Number {
    pub(crate) fn negated(&self) -> Number {
        let form = match (&self.form, self.to_float()) {
            (Form::Small(whole), _) if *whole != 0 && *whole != i64::MIN => Form::Small(-whole),
            (_, Some(float)) => Form::Large(Arc::new(float.negated())),
            (_, None) => Form::Infinite {
                negative: !self.is_negative(),
            },
        };
        Number {
            form,
            precision: self.precision,
        }
    }

    pub(crate) fn plus(&self, other: &Number) -> Arithmetic {
        let precision = self.precision.max(other.precision);
        match (self.to_float(), other.to_float()) {
            (Some(left), Some(right)) => Number::rounded(left.plus(&right), precision),
            _ => match self.infinite_sign() + other.infinite_sign() {
                0 => Err(ArithmeticError::Undefined),
                sign => Ok(Number::infinity(sign < 0)),
            },
        }
    }

    pub(crate) fn times(&self, other: &Number) -> Arithmetic {
        match (self.to_float(), other.to_float()) {
            (Some(left), Some(right)) => {
                // A product alone may widen, so that two 64-bit integers multiply exactly.
                let product = left.times(&right).round(TEXT_PRECISION);
                let precision = self.precision.max(other.precision).max(product.width());
                Number::rounded(product, precision)
            }
            _ if self.is_zero() || other.is_zero() => Err(ArithmeticError::Undefined),
            _ => Ok(Number::infinity(self.is_negative() != other.is_negative())),
        }
    }

    pub(crate) fn divided_by(&self, other: &Number) -> Arithmetic {
        let precision = self.precision.max(other.precision);
        let negative = self.is_negative() != other.is_negative();
        match (self.to_float(), other.to_float()) {
            (None, None) => Err(ArithmeticError::Undefined),
            (None, Some(_)) => Ok(Number::infinity(negative)),
            (Some(_), None) => Number::rounded(Float::new(negative, UBig::ZERO, 0), precision),
            (Some(left), Some(right)) => match left.divided_by(&right, precision) {
                Some(quotient) => Number::rounded(quotient, precision),
                None if left.is_zero() => Err(ArithmeticError::Undefined),
                None => Ok(Number::infinity(negative)),
            },
        }
    }

    /// The remainder after truncating division. A divisor of zero leaves the number as it is.
    pub(crate) fn modulo(&self, other: &Number) -> Arithmetic {
        if other.is_zero() {
            return Ok(self.clone());
        }
        let (left, right) = self
            .to_float()
            .zip(other.to_float())
            .ok_or(ArithmeticError::Undefined)?;
        let quotient = left
            .divided_by(&right, self.precision.max(other.precision))
            .ok_or(ArithmeticError::Undefined)?;
        let whole = quotient.truncated().round(self.precision);
        let covered = whole.times(&right).round(self.precision);
        Number::rounded(left.plus(&covered.negated()), self.precision)
    }

    fn rounded(float: Float, precision: u32) -> Arithmetic {
        Number::from_float(float.round(precision), precision).ok_or(ArithmeticError::OutOfRange)
    }
}

/// The shortest decimal that reads back as the same number at its precision, with no exponent.
impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.form {
            Form::Small(whole) => formatter.write_str(itoa::Buffer::new().format(*whole)),
            Form::Large(float) => {
                formatter.write_str(&Decimal::shortest(float, self.precision).plain())
            }
            Form::Infinite { negative } => {
                formatter.write_str(if *negative { "-Inf" } else { "+Inf" })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    fn double(value: f64) -> String {
        Number::from_f64(value).unwrap().to_string()
    }

    #[test]
    fn text_keeps_its_digits() {
        for (text, printed) in [
            ("0.1", "0.1"),
            ("-0", "-0"),
            ("007", "7"),
            ("+5.", "5"),
            (".50", "0.5"),
            ("1.e3", "1000"),
            ("1p4", "16"),
            ("1e-7", "0.0000001"),
            ("0e999999999", "0"),
            ("1e30", "1000000000000000000000000000000"),
            ("-9223372036854775809", "-9223372036854775809"),
            ("12345678901234567890123.25", "12345678901234567890123.25"),
        ] {
            assert_eq!(number(text).to_string(), printed, "{text}");
        }
        assert_eq!(number("1e400").to_string(), format!("1{}", "0".repeat(400)));
        assert_eq!(
            number("1e-400").to_string(),
            format!("0.{}1", "0".repeat(399))
        );
    }

    #[test]
    fn malformed_and_enormous_text_is_refused() {
        for text in [
            "",
            "-",
            ".",
            "1e",
            "1.2.3",
            "1_0",
            "0x10",
            " 1",
            "Inf",
            "1e5000",
            "1e-5000",
            "1e9223372036854775807",
            "1p-9223372036854775808",
        ] {
            assert!(Number::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn doubles_print_at_their_own_precision() {
        assert_eq!(double(0.1), "0.1");
        assert_eq!(double(-1.5), "-1.5");
        assert_eq!(double(3.0), "3");
        assert_eq!(double(2f64.powi(70)), "1180591620717411300000");
        assert_eq!(double(2f64.powi(62)), "4611686018427388000");
        assert_eq!(
            Number::from_u64(u64::MAX).to_string(),
            "18446744073709551615"
        );
        assert!(Number::from_f64(f64::NAN).is_none());
    }

    #[test]
    fn ten_digits_follow_go() {
        for (text, printed) in [
            ("9999999999", "9999999999"),
            ("10000000000", "1e+10"),
            ("12345678915", "1.234567892e+10"),
            ("12345678925", "1.234567892e+10"),
            ("99999999999", "1e+11"),
            ("0.0001", "0.0001"),
            ("-0.00001234", "-1.234e-05"),
            ("3.14159265358979", "3.141592654"),
            ("-0", "-0"),
        ] {
            assert_eq!(number(text).ten_digits(), printed, "{text}");
        }
    }

    #[test]
    fn arithmetic_rounds_as_the_engines_do() {
        let print = |result: Arithmetic| result.unwrap().to_string();
        let square = print(number("1.1").times(&number("1.1")));
        assert!(
            square.starts_with("1.2100000") && square.ends_with("01"),
            "{square}"
        );
        let third = print(number("1").divided_by(&number("3")));
        assert_eq!(third, format!("0.{}5", "3".repeat(154)));
        let narrow = Number::from_i64(1).divided_by(&Number::from_i64(3));
        assert_eq!(print(narrow), "0.33333333333333333334");
        assert_eq!(print(number("-7").modulo(&number("3"))), "-1");
        assert_eq!(print(number("5").modulo(&number("0"))), "5");
        assert_eq!(print(number("0").times(&number("-1"))), "-0");
        assert_eq!(print(number("-1").divided_by(&number("0"))), "-Inf");
        assert_eq!(
            number("0").divided_by(&number("0")).err(),
            Some(ArithmeticError::Undefined)
        );
        let huge = number("1e4000");
        assert_eq!(huge.times(&huge).err(), Some(ArithmeticError::OutOfRange));
    }

    #[test]
    fn order_ignores_precision() {
        assert!(number("-0").compare(&Number::from_i64(0)).is_eq());
        assert!(number("1e30").compare(&number("9")).is_gt());
        assert!(number("-1e30").compare(&number("-0.5")).is_lt());
        assert!(Number::infinity(true).compare(&number("-1e30")).is_lt());
        let narrow = Number::from_f64(0.1).unwrap();
        assert!(narrow.compare(&number("0.1")).is_gt());
        assert!(narrow.equals(&number("0.1")));
    }
}
