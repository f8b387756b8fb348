//! `format` and `formatlist`, with the verbs for text, truth values and whole numbers.

use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{Arguments, converted, strings, text, whole};
use super::encodings::json_text;
use super::{Answer, Function, MANY, Refusal, WRONG_COUNT, string};
use crate::hcl::constant::Constant;
use crate::value::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    ("format", 1..=MANY, |call| {
        string(format(call, &call.values[1..].iter().collect::<Vec<_>>())?)
    }),
    ("formatlist", 1..=MANY, formatlist),
];

const UNKNOWN_VERB: Refusal = Refusal::Lacking("with this verb");

/// `%[FLAGS][WIDTH][.PRECISION][[POSITION]]LETTER`.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Takes one from the start of the text after a `%`.
    fn take(rest: &mut &'a str) -> Option<Self> {
        let (options, tail) = rest.split_at(rest.find(|c: char| c.is_ascii_alphabetic())?);
        *rest = &tail[1..];
        let (options, position) = match options.split_once('[') {
            Some((options, at)) => (options, Some(at.strip_suffix(']')?.parse().ok()?)),
            None => (options, None),
        };
        let (options, precision) = match options.split_once('.') {
            Some((options, digits)) => (options, Some(digits.parse().ok()?)),
            None => (options, None),
        };
        let width = options.trim_start_matches(['0', '-', '#', '+', ' ']);
        Some(Self {
            flags: &options[..options.len() - width.len()],
            width: match width {
                "" => 0,
                digits => digits.parse().ok()?,
            },
            precision,
            position,
            letter: tail.chars().next()?,
        })
    }

    fn apply(&self, value: &Constant) -> Answer<String> {
        let is_cut = self.precision.is_some();
        if self.flags.contains(['+', ' '])
            || self.flags.contains('#') && self.letter != 'v'
            || is_cut && (self.letter != 's' || self.precision == Some(0))
        {
            return Err(UNKNOWN_VERB);
        }
        Ok(self.padded(match (self.letter, value) {
            ('v', _) if self.flags.contains('#') => json_text(value)?,
            ('v', Constant::String(text)) => text.to_string(),
            // From here on the engines use an exponent.
            ('v', Constant::Number(_)) if whole(value)?.unsigned_abs() >= 1_000_000 => {
                return Err(UNKNOWN_VERB);
            }
            ('v', _) => json_text(value)?,
            ('s', _) => {
                let length = self.precision.unwrap_or(usize::MAX);
                text(value)?.graphemes(true).take(length).collect()
            }
            ('q', _) => json_text(&Constant::String(text(value)?))?,
            ('t', _) => return Ok(text(&converted(value, &Type::Bool)?)?.to_string()),
            ('d' | 'x' | 'X', _) => self.digits(whole(value)?),
            _ => return Err(UNKNOWN_VERB),
        }))
    }

    /// Zeros go after the sign.
    fn digits(&self, whole: i64) -> String {
        let (sign, size) = (if whole < 0 { "-" } else { "" }, whole.unsigned_abs());
        let digits = match self.letter {
            'x' => format!("{size:x}"),
            'X' => format!("{size:X}"),
            _ => size.to_string(),
        };
        let zeros = match self.flags {
            "0" => self.width.saturating_sub(sign.len() + digits.len()),
            _ => 0,
        };
        [sign, &"0".repeat(zeros), &digits].concat()
    }

    fn padded(&self, text: String) -> String {
        let has_zeros = self.flags.contains('0') && !matches!(self.letter, 'd' | 'x' | 'X');
        let missing = self.width.saturating_sub(text.graphemes(true).count());
        let padding = if has_zeros { "0" } else { " " }.repeat(missing);
        if self.flags.contains('-') {
            text + &padding
        } else {
            padding + &text
        }
    }
}

/// For each verb, the index of its argument, and its letter if it has no flag, width or precision.
pub(super) fn bare_verbs(template: &str) -> Option<Vec<(usize, Option<char>)>> {
    let (mut rest, mut position, mut verbs) = (template, 0, Vec::new());
    while let Some((_, tail)) = rest.split_once('%') {
        rest = tail.strip_prefix('%').unwrap_or(tail);
        if !tail.starts_with('%') {
            let verb = Verb::take(&mut rest)?;
            position = verb.position.unwrap_or(position + 1);
            let is_bare = verb.flags.is_empty() && verb.width == 0 && verb.precision.is_none();
            verbs.push((position.checked_sub(1)?, is_bare.then_some(verb.letter)));
        }
    }
    Some(verbs)
}

fn format(call: &Arguments, values: &[&Constant]) -> Answer<String> {
    let template = call.text(0)?;
    call.reserve(1, template.len() + values.len())?;
    let (mut rest, mut result) = (&*template, String::new());
    let (mut position, mut used) = (0, 0);
    while let Some((plain, tail)) = rest.split_once('%') {
        result.push_str(plain);
        rest = tail;
        if let Some(tail) = rest.strip_prefix('%') {
            result.push('%');
            rest = tail;
            continue;
        }
        let verb = Verb::take(&mut rest).ok_or(UNKNOWN_VERB)?;
        position = verb.position.unwrap_or(position + 1);
        used = used.max(position);
        let value = values.get(position.wrapping_sub(1));
        let value = value.ok_or(Refusal::Invalid(WRONG_COUNT))?;
        call.reserve(1, verb.width)?;
        let text = verb.apply(value)?;
        call.reserve(1, text.len())?;
        result.push_str(&text);
    }
    if used < values.len() {
        return Err(Refusal::Invalid(WRONG_COUNT));
    }
    Ok(result + rest)
}

/// Lists advance together, and any other argument is repeated.
fn formatlist(call: &Arguments) -> Answer {
    let columns = 1..call.values.len();
    let mut lengths = columns
        .clone()
        .flat_map(|at| call.items(at).map(<[_]>::len));
    let rows = lengths.next().unwrap_or(1);
    if lengths.any(|length| length != rows) {
        return Err(Refusal::Invalid("needs lists of one length"));
    }
    let lines = (0..rows).map(|row| {
        let cell = |at| call.items(at).map_or(&call.values[at], |items| &items[row]);
        format(call, &columns.clone().map(cell).collect::<Vec<_>>())
    });
    Ok(strings(lines.collect::<Answer<Vec<_>>>()?))
}
