//! Functions on text. A character is a grapheme cluster.

use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{Arguments, strings};
use super::{Answer, Function, MANY, Refusal, string};
use crate::hcl::constant::Constant;

pub(super) const FUNCTIONS: &[Function] = &[
    ("chomp", 1..=1, |call| {
        string(call.text(0)?.trim_end_matches(['\r', '\n']))
    }),
    ("endswith", 2..=2, |call| {
        Ok(Constant::Bool(call.text(0)?.ends_with(&*call.text(1)?)))
    }),
    ("indent", 2..=2, |call| {
        let width = usize::try_from(call.whole(0)?);
        let width = width.map_err(|_| Refusal::Invalid("needs a width that is not negative"))?;
        let text = call.text(1)?;
        call.reserve(1 + text.matches('\n').count(), width)?;
        string(text.replace('\n', &format!("\n{}", " ".repeat(width))))
    }),
    ("join", 2..=MANY, join),
    ("lower", 1..=1, |call| {
        let text = call.text(0)?;
        let letters = text.chars().filter_map(|c| c.to_lowercase().next());
        string(letters.collect::<String>())
    }),
    ("split", 2..=2, split),
    ("startswith", 2..=2, |call| {
        Ok(Constant::Bool(call.text(0)?.starts_with(&*call.text(1)?)))
    }),
    ("strcontains", 2..=2, |call| {
        Ok(Constant::Bool(call.text(0)?.contains(&*call.text(1)?)))
    }),
    ("strrev", 1..=1, |call| {
        string(call.text(0)?.graphemes(true).rev().collect::<String>())
    }),
    ("substr", 3..=3, substr),
    ("title", 1..=1, title),
    ("trim", 2..=2, |call| {
        let cut: foldhash::HashSet<char> = call.text(1)?.chars().collect();
        string(call.text(0)?.trim_matches(|c| cut.contains(&c)))
    }),
    ("trimprefix", 2..=2, |call| {
        let text = call.text(0)?;
        string(text.strip_prefix(&*call.text(1)?).unwrap_or(&text))
    }),
    ("trimspace", 1..=1, |call| string(call.text(0)?.trim())),
    ("trimsuffix", 2..=2, |call| {
        let text = call.text(0)?;
        string(text.strip_suffix(&*call.text(1)?).unwrap_or(&text))
    }),
    ("upper", 1..=1, |call| {
        string(call.text(0)?.chars().map(capital).collect::<String>())
    }),
];

/// One character for one, so `ß` stays.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(capital), None) => capital,
        _ => letter,
    }
}

fn title(call: &Arguments) -> Answer {
    let (text, mut starts_word) = (call.text(0)?, true);
    let letters = text.chars().map(|c| {
        let parts_words = c.is_whitespace() || c.is_ascii() && !c.is_alphanumeric() && c != '_';
        match std::mem::replace(&mut starts_word, parts_words) {
            true => capital(c),
            false => c,
        }
    });
    string(letters.collect::<String>())
}

fn join(call: &Arguments) -> Answer {
    let (separator, mut parts) = (call.text(0)?, Vec::new());
    for index in 1..call.values.len() {
        parts.append(&mut call.texts(index)?);
    }
    call.reserve(parts.len(), separator.len())?;
    string(parts.join(&*separator))
}

fn split(call: &Arguments) -> Answer {
    let (separator, text) = (call.text(0)?, call.text(1)?);
    call.reserve(text.matches(&*separator).count(), size_of::<Constant>())?;
    let parts = text.split(&*separator);
    Ok(strings(
        parts.filter(|part| !separator.is_empty() || !part.is_empty()),
    ))
}

/// A negative offset counts from the end, and a negative length takes the rest.
fn substr(call: &Arguments) -> Answer {
    let (text, offset, length) = (call.text(0)?, call.whole(1)?, call.whole(2)?);
    let start = usize::try_from(offset).unwrap_or_else(|_| {
        let count = text.graphemes(true).count();
        count.saturating_sub(offset.unsigned_abs() as usize)
    });
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    let part = text.graphemes(true).skip(start).take(length);
    string(part.collect::<String>())
}
