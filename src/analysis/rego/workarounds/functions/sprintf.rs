//! Go's `fmt.Sprintf`. It never fails: a mistake in the format shows in the text, so a rule with
//! such a mistake in its message still denies.

use regorus::Value;

use super::printing::{quote, rego};
use super::{Invalid, Outcome, text};

/// Go's limit on a width or a precision.
const WIDEST: usize = 1_000_000;
/// A float has no digit but zero this far after its point, and Rust limits the precision.
const MOST_DIGITS: usize = 1100;

/// The types that OPA hands to Go. Every other value goes as its text.
enum Operand {
    Int(i64),
    Big(dashu_int::IBig),
    Float(f64),
    Text(String),
}

impl Operand {
    fn new(value: &Value) -> Outcome<Self> {
        Ok(match value {
            Value::String(text) => Self::Text(text.to_string()),
            Value::Number(number) => {
                let digits = number.format_decimal();
                let parsed = digits.parse().map(Self::Int);
                parsed
                    .or_else(|_| digits.parse().map(Self::Big))
                    .or_else(|_| digits.parse().map(Self::Float))
                    .map_err(|_| Invalid)?
            }
            _ => Self::Text(rego(value)?),
        })
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Int(_) => "int",
            Self::Big(_) => "*big.Int",
            Self::Float(_) => "float64",
            Self::Text(_) => "string",
        }
    }
}

pub fn sprintf(arguments: &[Value]) -> Outcome {
    let operands = arguments[1].as_array().map_err(|_| Invalid)?.iter();
    let mut printer = Printer {
        rest: text(&arguments[0])?,
        operands: operands.map(Operand::new).collect::<Outcome<_>>()?,
        ..Printer::default()
    };
    while let Some((literal, rest)) = printer.rest.split_once('%') {
        printer.out.push_str(literal);
        printer.rest = rest;
        printer.directive();
    }
    printer.out.push_str(printer.rest);
    if !printer.reordered && printer.next < printer.operands.len() {
        let extra = printer.operands[printer.next..].iter();
        let extra: Vec<_> = extra
            .map(|operand| Style::default().typed(operand))
            .collect();
        printer.out.extend(["%!(EXTRA ", &extra.join(", "), ")"]);
    }
    Ok(printer.out.into())
}

#[derive(Default)]
struct Printer<'a> {
    rest: &'a str,
    operands: Vec<Operand>,
    next: usize,
    reordered: bool,
    out: String,
}

impl<'a> Printer<'a> {
    /// Reads and prints what follows a percent sign.
    fn directive(&mut self) {
        let flags = self.take_while(|c| "+-# 0".contains(c));
        let mut style = Style {
            plus: flags.contains('+'),
            left: flags.contains('-'),
            sharp: flags.contains('#'),
            space: flags.contains(' '),
            zero: flags.contains('0'),
            ..Style::default()
        };
        let mut good_index = self.index();
        let width = self.number("%!(BADWIDTH)").unwrap_or(0);
        style.left |= width < 0;
        style.width = width.unsigned_abs() as usize;
        if self.rest.len() > 1 && self.take('.') {
            good_index &= self.index();
            style.precision = self
                .number("%!(BADPREC)")
                .and_then(|number| number.try_into().ok());
        }
        good_index &= self.index();
        let Some(verb) = self.rest.chars().next() else {
            return self.out.push_str("%!(NOVERB)");
        };
        self.take(verb);
        let text = match self.operands.get(self.next) {
            _ if verb == '%' => "%".to_owned(),
            _ if !good_index => format!("%!{verb}(BADINDEX)"),
            None => format!("%!{verb}(MISSING)"),
            Some(operand) => {
                self.next += 1;
                style.print(verb, operand).unwrap_or_else(|| {
                    format!("%!{verb}({})", style.typed(operand).trim_start_matches('*'))
                })
            }
        };
        self.out.push_str(&text);
    }

    fn take(&mut self, c: char) -> bool {
        self.rest
            .strip_prefix(c)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// Follows an index such as `[2]`, if there is one. False if it names no operand.
    fn index(&mut self) -> bool {
        if !self.take('[') {
            return true;
        }
        self.reordered = true;
        let Some((number, rest)) = self.rest.split_once(']') else {
            return false;
        };
        self.rest = rest;
        let number = number
            .parse()
            .ok()
            .filter(|number| (1..=self.operands.len()).contains(number));
        number.map(|number| self.next = number - 1).is_some()
    }

    /// A width or a precision. A star takes it from the operands.
    fn number(&mut self, complaint: &str) -> Option<i64> {
        let number = if self.take('*') {
            let operand = self.operands.get(self.next);
            self.next += usize::from(operand.is_some());
            match operand {
                Some(Operand::Int(number)) => Some(*number),
                _ => None,
            }
        } else {
            match self.take_while(|c| c.is_ascii_digit()) {
                "" => Some(0),
                digits => digits.parse().ok(),
            }
        };
        let number = number.filter(|number| number.unsigned_abs() <= WIDEST as u64);
        if number.is_none() {
            self.out.push_str(complaint);
        }
        number
    }
}

#[derive(Clone, Copy, Default)]
struct Style {
    plus: bool,
    left: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    width: usize,
    precision: Option<usize>,
}

impl Style {
    fn typed(self, operand: &Operand) -> String {
        format!(
            "{}={}",
            operand.type_name(),
            self.print('v', operand).unwrap_or_default()
        )
    }

    /// `None` if the verb doesn't suit the operand.
    fn print(self, verb: char, operand: &Operand) -> Option<String> {
        let plain = Self {
            plus: self.plus && verb != 'v',
            ..self
        };
        match (operand, verb) {
            (_, 'T') => Some(self.pad(operand.type_name())),
            (Operand::Text(text), _) => plain.text(verb, text),
            (Operand::Float(float), _) => plain.float(verb, *float),
            (Operand::Int(code), 'c' | 'q') => {
                let c = u32::try_from(*code).ok().and_then(char::from_u32);
                let c = c.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
                Some(self.pad(&if verb == 'q' {
                    quote(&c, '\'', self.plus)
                } else {
                    c
                }))
            }
            (Operand::Int(code), 'U') => Some(self.pad(&format!("U+{code:04X}"))),
            (Operand::Int(number), _) => plain.integer(verb, &(*number).into()),
            (Operand::Big(number), _) => self.integer(if verb == 's' { 'd' } else { verb }, number),
        }
    }

    fn pad(self, text: &str) -> String {
        let missing = self.width.saturating_sub(text.chars().count());
        match (self.left, self.zero) {
            (true, _) => text.to_owned() + &" ".repeat(missing),
            (false, true) => "0".repeat(missing) + text,
            (false, false) => " ".repeat(missing) + text,
        }
    }

    /// Zeros go between the sign and the digits.
    fn signed(self, negative: bool, digits: &str) -> String {
        let signs = [(negative, "-"), (self.plus, "+"), (self.space, " ")];
        let sign = signs.iter().find(|sign| sign.0).map_or("", |sign| sign.1);
        if self.zero && !self.left {
            let width = self.width.saturating_sub(sign.len());
            return sign.to_owned() + &Self { width, ..self }.pad(digits);
        }
        self.pad(&(sign.to_owned() + digits))
    }

    fn text(self, verb: char, whole: &str) -> Option<String> {
        let most = self.precision.unwrap_or(usize::MAX);
        let text: String = whole.chars().take(most).collect();
        let needs_escape = |c: char| c == '`' || (c.is_ascii_control() && c != '\t');
        Some(self.pad(&match verb {
            'v' if self.sharp => quote(&text, '"', false),
            'v' | 's' => text,
            'q' if self.sharp && !text.contains(needs_escape) => format!("`{text}`"),
            'q' => quote(&text, '"', self.plus),
            'x' | 'X' => {
                let bytes: Vec<_> = whole
                    .bytes()
                    .take(most)
                    .map(|byte| format!("{byte:02x}"))
                    .collect();
                let prefix = if self.sharp && !bytes.is_empty() {
                    "0x"
                } else {
                    ""
                };
                let gap = if self.space {
                    format!(" {prefix}")
                } else {
                    String::new()
                };
                in_case_of(verb, prefix.to_owned() + &bytes.join(&gap))
            }
            _ => return None,
        }))
    }

    fn integer(self, verb: char, number: &dashu_int::IBig) -> Option<String> {
        let (prefix, digits) = match verb {
            'd' | 'v' => ("", number.to_string()),
            'b' => ("0b", format!("{number:b}")),
            'o' => ("0", format!("{number:o}")),
            'O' => ("0o", format!("{number:o}")),
            'x' => ("0x", format!("{number:x}")),
            'X' => ("0X", format!("{number:X}")),
            _ => return None,
        };
        let prefix = if self.sharp || verb == 'O' {
            prefix
        } else {
            ""
        };
        let size = digits.trim_start_matches('-');
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(size.len()));
        let zero = self.zero && self.precision.is_none();
        Some(
            Self { zero, ..self }.signed(digits.starts_with('-'), &[prefix, &zeros, size].concat()),
        )
    }

    fn float(self, verb: char, float: f64) -> Option<String> {
        let size = float.abs();
        let precision = self.precision.map(|precision| precision.min(MOST_DIGITS));
        let digits = match verb {
            'f' | 'F' => format!("{size:.*}", precision.unwrap_or(6)),
            'e' | 'E' => {
                let (mantissa, exponent) = scientific(size, Some(precision.unwrap_or(6)))?;
                format!("{mantissa}e{exponent:+03}")
            }
            'g' | 'G' | 'v' => {
                let precision = precision.map(|precision| precision.max(1));
                let (mantissa, exponent) =
                    scientific(size, precision.map(|precision| precision - 1))?;
                if (-4..precision.unwrap_or(6) as i32).contains(&exponent) {
                    let decimals = mantissa.replace('.', "").len() as i32 - 1 - exponent;
                    without_zeros(&format!("{size:.*}", decimals.max(0) as usize)).to_owned()
                } else {
                    format!("{}e{exponent:+03}", without_zeros(&mantissa))
                }
            }
            'x' | 'X' => {
                let fraction = format!("1.{:013x}", size.to_bits() & ((1 << 52) - 1));
                let exponent = (size.to_bits() >> 52) as i32 - 1023;
                format!("0x{}p{exponent:+03}", without_zeros(&fraction))
            }
            _ => return None,
        };
        Some(self.signed(float < 0.0, &in_case_of(verb, digits)))
    }
}

fn in_case_of(verb: char, digits: String) -> String {
    if verb.is_ascii_uppercase() {
        digits.to_ascii_uppercase()
    } else {
        digits
    }
}

/// The mantissa and the exponent. Without `decimals`, the mantissa is as short as it can be.
fn scientific(float: f64, decimals: Option<usize>) -> Option<(String, i32)> {
    let text = decimals.map_or_else(
        || format!("{float:e}"),
        |decimals| format!("{float:.decimals$e}"),
    );
    let (mantissa, exponent) = text.split_once('e')?;
    Some((mantissa.to_owned(), exponent.parse().ok()?))
}

fn without_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}
