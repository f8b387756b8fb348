//! Exact arithmetic on finite binary floats, and rounding to a precision.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// `mantissa` × 2^`exponent`. The mantissa is odd, or zero with an exponent of zero.
#[derive(Clone, Debug)]
pub(super) struct Float {
    negative: bool,
    mantissa: UBig,
    exponent: i64,
}

impl Float {
    pub(super) fn new(negative: bool, mantissa: UBig, exponent: i64) -> Float {
        match mantissa.trailing_zeros() {
            Some(zeros) => Float {
                negative,
                mantissa: mantissa >> zeros,
                exponent: exponent + zeros as i64,
            },
            None => Float {
                negative,
                mantissa,
                exponent: 0,
            },
        }
    }

    pub(super) fn is_negative(&self) -> bool {
        self.negative
    }

    pub(super) fn is_zero(&self) -> bool {
        self.mantissa.is_zero()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.exponent >= 0
    }

    /// The bits needed to hold it exactly.
    pub(super) fn width(&self) -> u32 {
        self.mantissa.bit_len() as u32
    }

    /// The smallest power of two above its size; zero for zero.
    pub(super) fn magnitude(&self) -> i64 {
        self.exponent + i64::from(self.width())
    }

    /// Its size in units of 2^`unit`, rounded towards zero.
    pub(super) fn in_units(&self, unit: i64) -> UBig {
        let shift = (self.exponent - unit).unsigned_abs() as usize;
        if self.exponent >= unit {
            &self.mantissa << shift
        } else {
            &self.mantissa >> shift
        }
    }

    pub(super) fn exponent(&self) -> i64 {
        self.exponent
    }

    pub(super) fn to_i64(&self) -> Option<i64> {
        if !self.is_whole() || self.magnitude() > 64 {
            return None;
        }
        i64::try_from(self.signed(0)).ok()
    }

    pub(super) fn negated(self) -> Float {
        Float {
            negative: !self.negative,
            ..self
        }
    }

    pub(super) fn truncated(&self) -> Float {
        let whole = self.in_units(0);
        Float::new(self.negative && !whole.is_zero(), whole, 0)
    }

    /// Rounds half to even.
    pub(super) fn round(self, precision: u32) -> Float {
        let excess = self.width().saturating_sub(precision) as usize;
        if excess == 0 {
            return self;
        }
        let kept = &self.mantissa >> excess;
        // The mantissa is odd, so only a single dropped bit can be an exact half.
        let up = self.mantissa.bit(excess - 1) && (excess > 1 || kept.bit(0));
        Float::new(
            self.negative,
            kept + u8::from(up),
            self.exponent + excess as i64,
        )
    }

    pub(super) fn compare(&self, other: &Float) -> Ordering {
        let unit = self.exponent.min(other.exponent);
        self.signed(unit).cmp(&other.signed(unit))
    }

    pub(super) fn plus(&self, other: &Float) -> Float {
        let unit = self.exponent.min(other.exponent);
        let sum = self.signed(unit) + other.signed(unit);
        let negative = sum < IBig::ZERO || (self.negative && other.negative);
        Float::new(negative, sum.unsigned_abs(), unit)
    }

    pub(super) fn times(&self, other: &Float) -> Float {
        let product = &self.mantissa * &other.mantissa;
        Float::new(
            self.negative != other.negative,
            product,
            self.exponent + other.exponent,
        )
    }

    /// The rounded quotient, or `None` if the divisor is zero.
    pub(super) fn divided_by(&self, other: &Float, precision: u32) -> Option<Float> {
        if other.is_zero() {
            return None;
        }
        let shift = (precision + 2 + other.width()).saturating_sub(self.width());
        let (quotient, remainder) = (&self.mantissa << shift as usize).div_rem(&other.mantissa);
        // One more bit records that something was left over, so that it is not taken for a tie.
        let mantissa = (quotient << 1) + u8::from(!remainder.is_zero());
        let exponent = self.exponent - other.exponent - i64::from(shift) - 1;
        Some(Float::new(self.negative != other.negative, mantissa, exponent).round(precision))
    }

    fn signed(&self, unit: i64) -> IBig {
        let size = IBig::from(self.in_units(unit));
        if self.negative { -size } else { size }
    }
}
