//! Binary floats from decimal text and back, digit for digit as Go's `math/big` has them.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::float::Float;
use crate::limits::NUMBER_EXPONENT;

/// Reads `[sign] digits [. digits] [e|p [sign] digits]`, where `p` scales by a power of two.
pub(super) fn parse(text: &str, precision: u32) -> Option<Float> {
    if text.len() as i64 > NUMBER_EXPONENT {
        return None;
    }
    let negative = text.starts_with('-');
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, scale) = text.split_once(['e', 'E', 'p', 'P']).unwrap_or((text, "0"));
    let scale: i64 = scale.parse().ok()?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mantissa: UBig = digits.parse().ok()?;
    if mantissa.is_zero() {
        return Some(Float::new(negative, mantissa, 0));
    }
    if !(-4 * NUMBER_EXPONENT..=4 * NUMBER_EXPONENT).contains(&scale) {
        return None;
    }
    let twos = scale - fraction.len() as i64;
    let fives = if text.contains(['p', 'P']) {
        twos - scale
    } else {
        twos
    };
    let float = Float::new(negative, mantissa, twos);
    let factor = power_of_five(fives.unsigned_abs(), precision + 64);
    if fives < 0 {
        float.divided_by(&factor, precision)
    } else {
        Some(float.times(&factor).round(precision))
    }
}

/// Go rounds at each step of this power, and the last bit of a result can depend on it.
fn power_of_five(power: u64, precision: u32) -> Float {
    let start = power.min(27);
    let mut result = Float::new(false, UBig::from(5u64.pow(start as u32)), 0);
    let mut square = Float::new(false, UBig::from(5u8), 0);
    let mut rest = power - start;
    while rest > 0 {
        if rest % 2 == 1 {
            result = result.times(&square).round(precision);
        }
        square = square.times(&square).round(precision + 64);
        rest /= 2;
    }
    result
}

/// 0.`digits` × 10^`point`. The digits are ASCII, with no zero at either end; zero has none.
pub(super) struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    pub(super) fn exact(float: &Float) -> Decimal {
        let unit = float.exponent();
        Decimal::expand(float.is_negative(), float.in_units(unit), unit)
    }

    /// Cuts the exact digits at the first place that tells the number from its neighbours.
    pub(super) fn shortest(float: &Float, precision: u32) -> Decimal {
        let mut exact = Decimal::exact(float);
        // So few digits cannot be cut without moving by more than the precision allows.
        if exact.digits.len() <= precision as usize / 4 {
            return exact;
        }
        let half_step = float.magnitude() - i64::from(precision) - 1;
        let halves = float.in_units(half_step);
        let ties_return = !halves.bit(1);
        let lower = Decimal::expand(false, &halves - 1u8, half_step);
        let upper = Decimal::expand(false, halves + 1u8, half_step);
        let cut = exact.digits.iter().enumerate().find_map(|(index, &digit)| {
            let (length, above) = (index + 1, upper.digit(index));
            let down = lower.digit(index) != digit || (ties_return && length == lower.digits.len());
            let up =
                above != digit && (ties_return || digit + 1 < above || length < upper.digits.len());
            (down || up).then(|| (length, up && (!down || exact.is_nearer_above(length))))
        });
        if let Some((length, up)) = cut {
            exact.cut(length, up);
        }
        exact
    }

    /// Positional notation, however long.
    pub(super) fn plain(&self) -> String {
        let mut text = String::from(if self.negative { "-" } else { "" });
        let whole = usize::try_from(self.point).unwrap_or(0);
        text.extend((0..whole).map(|index| char::from(self.digit(index))));
        if whole == 0 {
            text.push('0');
        }
        if self.digits.len() > whole {
            text.push('.');
            text.extend((self.point..0).map(|_| '0'));
            text.extend(
                self.digits
                    .iter()
                    .skip(whole)
                    .map(|&digit| char::from(digit)),
            );
        }
        text
    }

    /// `%g` with this many significant digits.
    pub(super) fn general(mut self, significant: usize) -> String {
        self.cut(significant, self.is_nearer_above(significant));
        let exponent = self.point - 1;
        if (-4..significant as i64).contains(&exponent) {
            return self.plain();
        }
        self.point = 1;
        format!("{}e{exponent:+03}", self.plain())
    }

    fn expand(negative: bool, mantissa: UBig, exponent: i64) -> Decimal {
        let shift = exponent.unsigned_abs() as usize;
        let scaled = if exponent < 0 {
            mantissa * UBig::from(5u8).pow(shift)
        } else {
            mantissa << shift
        };
        let digits = if scaled.is_zero() {
            Vec::new()
        } else {
            scaled.to_string().into_bytes()
        };
        let point = digits.len() as i64 + exponent.min(0);
        let mut decimal = Decimal {
            negative,
            digits,
            point,
        };
        decimal.drop_trailing(b'0');
        decimal
    }

    fn digit(&self, index: usize) -> u8 {
        self.digits.get(index).copied().unwrap_or(b'0')
    }

    /// Whether cutting to `length` digits should round up; ties go to the even digit.
    fn is_nearer_above(&self, length: usize) -> bool {
        match self.digit(length) {
            b'5' if self.digits.len() == length + 1 => self.digit(length - 1) % 2 == 1,
            digit => digit >= b'5',
        }
    }

    fn cut(&mut self, length: usize, up: bool) {
        if length >= self.digits.len() {
            return;
        }
        self.digits.truncate(length);
        self.drop_trailing(if up { b'9' } else { b'0' });
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(up),
            None => {
                self.digits.push(b'1');
                self.point += 1;
            }
        }
    }

    fn drop_trailing(&mut self, digit: u8) {
        while self.digits.pop_if(|last| *last == digit).is_some() {}
    }
}
