//! Compiles regular expressions that are written in Go's syntax.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex::{Regex, RegexBuilder, escape};

use super::{Invalid, Outcome, TooLarge};

const MOST_BYTES: usize = 32 << 20;
const MOST_CACHED: usize = 256;
/// Go's limit on `n` in `a{n}`.
const MOST_REPEATS: u32 = 1000;

thread_local! {
    /// A rule tries the same few patterns on every resource.
    static CACHE: RefCell<HashMap<String, Outcome<Rc<Regex>>>> = RefCell::default();
}

pub fn compile(pattern: &str) -> Outcome<Rc<Regex>> {
    CACHE.with_borrow_mut(|cache| {
        if let Some(compiled) = cache.get(pattern) {
            return compiled.clone();
        }
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        let compiled = build(pattern).map(Rc::new);
        cache.insert(pattern.to_owned(), compiled.clone());
        compiled
    })
}

fn build(pattern: &str) -> Outcome<Regex> {
    let built = RegexBuilder::new(&translate(pattern)?)
        .size_limit(MOST_BYTES)
        .build();
    built.map_err(|error| match error {
        regex::Error::CompiledTooBig(limit) => TooLarge {
            limit,
            unit: "bytes for a pattern",
        },
        _ => Invalid,
    })
}

fn take(rest: &mut &str) -> Outcome<char> {
    let c = rest.chars().next().ok_or(Invalid)?;
    *rest = &rest[c.len_utf8()..];
    Ok(c)
}

fn skip(rest: &mut &str, prefix: &str) -> bool {
    rest.strip_prefix(prefix)
        .map(|after| *rest = after)
        .is_some()
}

fn take_until<'a>(rest: &mut &'a str, end: &str) -> Outcome<&'a str> {
    let taken;
    (taken, *rest) = rest.split_once(end).ok_or(Invalid)?;
    Ok(taken)
}

/// Gives the pattern in the syntax of the `regex` crate.
fn translate(mut pattern: &str) -> Outcome<String> {
    let rest = &mut pattern;
    let mut out = String::new();
    // How many operators have followed the last item. Go allows one, and then a `?`.
    let mut operators = 0;
    while let Ok(c) = take(rest) {
        let repeats = matches!(c, '*' | '+' | '?') || c == '{' && starts_repetition(rest)?;
        operators = if repeats { operators + 1 } else { 0 };
        if operators > 1 + usize::from(c == '?') {
            return Err(Invalid);
        }
        match c {
            '{' if repeats => out += &format!("{{{}}}", take_until(rest, "}")?),
            '\\' if skip(rest, "Q") => {
                let literal = take_until(rest, r"\E").unwrap_or_else(|_| std::mem::take(rest));
                out += &escape(literal);
            }
            '\\' => match take(rest)? {
                c @ ('b' | 'B') => out += &format!(r"(?-u:\{c})"),
                c @ ('A' | 'z') => out.extend(['\\', c]),
                c => out += &escaped(c, rest)?.into_text(),
            },
            '[' => out += &class(rest)?,
            '{' => out += r"\{",
            _ => out.push(c),
        }
    }
    Ok(out)
}

/// By what follows a brace. In Go, one that starts no repetition stands for itself.
fn starts_repetition(rest: &str) -> Outcome<bool> {
    let (counts, after) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit() && c != ',')
            .unwrap_or(0),
    );
    let (least, most) = counts.split_once(',').unwrap_or((counts, ""));
    if least.is_empty() || most.contains(',') || !after.starts_with('}') {
        return Ok(false);
    }
    let allowed = |count: &str| {
        count.is_empty() || count.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)
    };
    (allowed(least) && allowed(most))
        .then_some(true)
        .ok_or(Invalid)
}

enum Item {
    Char(char),
    Class(String),
}

impl Item {
    fn into_text(self) -> String {
        match self {
            Self::Char(c) => format!(r"\x{{{:x}}}", u32::from(c)),
            Self::Class(class) => class,
        }
    }
}

/// What a backslash and `c` stand for. Go's `\d`, `\s` and `\w` hold only ASCII.
fn escaped(c: char, rest: &mut &str) -> Outcome<Item> {
    let not = if c.is_ascii_uppercase() { "^" } else { "" };
    let code = |digits: &str, radix| {
        let c = u32::from_str_radix(digits, radix)
            .ok()
            .and_then(char::from_u32);
        c.map(Item::Char).ok_or(Invalid)
    };
    Ok(match c {
        'd' | 'D' => Item::Class(format!("[{not}0-9]")),
        's' | 'S' => Item::Class(format!(r"[{not}\t\n\f\r ]")),
        'w' | 'W' => Item::Class(format!("[{not}0-9A-Za-z_]")),
        'p' | 'P' => {
            let name = match take(rest)? {
                '{' => take_until(rest, "}")?.to_owned(),
                letter => letter.to_string(),
            };
            Item::Class(match name.strip_prefix('^') {
                Some(name) => format!(r"[^\{c}{{{name}}}]"),
                None => format!(r"\{c}{{{name}}}"),
            })
        }
        'x' if skip(rest, "{") => code(take_until(rest, "}")?, 16)?,
        'x' => code(&String::from_iter([take(rest)?, take(rest)?]), 16)?,
        '0'..='7' => {
            let mut digits = String::from(c);
            while digits.len() < 3 && rest.starts_with(|c: char| c.is_digit(8)) {
                digits.push(take(rest)?);
            }
            // One digit would be a back reference, which Go refuses.
            if digits.len() == 1 && c != '0' {
                return Err(Invalid);
            }
            code(&digits, 8)?
        }
        'a' => Item::Char('\x07'),
        'f' => Item::Char('\x0c'),
        'n' => Item::Char('\n'),
        'r' => Item::Char('\r'),
        't' => Item::Char('\t'),
        'v' => Item::Char('\x0b'),
        _ if c.is_ascii() && !c.is_ascii_alphanumeric() => Item::Char(c),
        _ => return Err(Invalid),
    })
}

/// What follows a bracket. Go has no nested classes, and no operators such as `&&` and `--`.
fn class(rest: &mut &str) -> Outcome<String> {
    let item = |rest: &mut &str| match take(rest)? {
        '\\' => escaped(take(rest)?, rest),
        '[' if rest.starts_with(':') && rest.contains(":]") => {
            Ok(Item::Class(format!("[{}:]", take_until(rest, ":]")?)))
        }
        c => Ok(Item::Char(c)),
    };
    let mut out = String::from(if skip(rest, "^") { "[^" } else { "[" });
    loop {
        let first = item(rest)?;
        let starts_range =
            matches!(first, Item::Char(_)) && !rest.starts_with("-]") && skip(rest, "-");
        out += &first.into_text();
        if starts_range {
            out.extend(["-", &item(rest)?.into_text()]);
        }
        if skip(rest, "]") {
            return Ok(out + "]");
        }
    }
}
