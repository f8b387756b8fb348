//! Functions that match regular expressions and globs.

use regex::escape;
use regorus::Value;

use super::go_regex::compile;
use super::{Function, Invalid, Outcome, array, integer, text};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("glob.match", 3, glob_match),
    ("glob.quote_meta", 1, quote_meta),
    ("re_match", 2, |a| is_match(text(&a[0])?, &a[1])),
    ("regex.find_all_string_submatch_n", 3, find_groups),
    ("regex.find_n", 3, find),
    ("regex.is_valid", 1, |a| Ok((!matches!(text(&a[0]).and_then(compile), Err(Invalid))).into())),
    ("regex.match", 2, |a| is_match(text(&a[0])?, &a[1])),
    ("regex.replace", 3, replace),
    ("regex.split", 2, split),
    ("regex.template_match", 4, template_match),
];

fn is_match(pattern: &str, subject: &Value) -> Outcome {
    Ok(compile(pattern)?.is_match(text(subject)?).into())
}

/// A negative number asks for every match.
fn most_matches(value: &Value) -> Outcome<usize> {
    Ok(integer(value)?.try_into().unwrap_or(usize::MAX))
}

fn find(arguments: &[Value]) -> Outcome {
    let regex = compile(text(&arguments[0])?)?;
    let matches = regex.find_iter(text(&arguments[1])?);
    Ok(array(
        matches
            .take(most_matches(&arguments[2])?)
            .map(|found| found.as_str()),
    ))
}

fn find_groups(arguments: &[Value]) -> Outcome {
    let regex = compile(text(&arguments[0])?)?;
    let matches = regex
        .captures_iter(text(&arguments[1])?)
        .take(most_matches(&arguments[2])?);
    Ok(array(matches.map(|groups| {
        array(
            groups
                .iter()
                .map(|group| group.map_or("", |group| group.as_str())),
        )
    })))
}

fn replace(arguments: &[Value]) -> Outcome {
    let regex = compile(text(&arguments[1])?)?;
    Ok(regex
        .replace_all(text(&arguments[0])?, text(&arguments[2])?)
        .as_ref()
        .into())
}

/// In Go, an empty match at either end makes no empty part.
fn split(arguments: &[Value]) -> Outcome {
    let (pattern, subject) = (text(&arguments[0])?, text(&arguments[1])?);
    let regex = compile(pattern)?;
    let mut parts = Vec::new();
    let mut last = 0..0;
    for found in regex.find_iter(subject) {
        if found.end() > 0 {
            parts.push(&subject[last.end..found.start()]);
        }
        last = found.range();
    }
    if last.start < subject.len() || (subject.is_empty() && !pattern.is_empty()) {
        parts.push(&subject[last.end..]);
    }
    Ok(array(parts))
}

fn one_char(value: &Value) -> Outcome<char> {
    text(value)?.parse().map_err(|_| Invalid)
}

fn template_match(arguments: &[Value]) -> Outcome {
    let (open, close) = (one_char(&arguments[2])?, one_char(&arguments[3])?);
    let mut pattern = String::new();
    let mut depth = 0_usize;
    for c in text(&arguments[0])?.chars() {
        if c == open {
            depth += 1;
            pattern.push(if depth == 1 { '(' } else { c });
        } else if c == close {
            depth = depth.checked_sub(1).ok_or(Invalid)?;
            pattern.push(if depth == 0 { ')' } else { c });
        } else if depth == 0 {
            pattern += &escape(&c.to_string());
        } else {
            pattern.push(c);
        }
    }
    // OPA looks anywhere for a template that has no delimiters.
    if text(&arguments[0])?.contains(open) {
        pattern = format!("^{pattern}$");
    }
    is_match(&pattern, &arguments[1])
}

fn quote_meta(arguments: &[Value]) -> Outcome {
    let mut out = String::new();
    for c in text(&arguments[0])?.chars() {
        if r"*?\[]{}".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
    Ok(out.into())
}

fn glob_match(arguments: &[Value]) -> Outcome {
    let delimiters: String = match &arguments[1] {
        Value::Null => String::new(),
        Value::Array(delimiters) if delimiters.is_empty() => ".".to_owned(),
        Value::Array(delimiters) => delimiters.iter().map(one_char).collect::<Outcome<_>>()?,
        _ => return Err(Invalid),
    };
    let any = match delimiters.as_str() {
        "" => ".".to_owned(),
        _ => format!("[^{}]", escape(&delimiters)),
    };
    let glob = text(&arguments[0])?;
    // OPA lets the two ends overlap in this one form, so `a/**/b` matches `a/b`.
    let stars = if delimiters.is_empty() && !glob.contains("**") {
        "*"
    } else {
        "**"
    };
    if let Some((start, end)) = glob.split_once(stars)
        && [start, end]
            .iter()
            .all(|part| !part.contains(['*', '?', '\\', '[', '{']))
    {
        let subject = text(&arguments[2])?;
        return Ok((subject.starts_with(start) && subject.ends_with(end)).into());
    }
    let mut chars = glob.chars().peekable();
    let mut pattern = String::new();
    let mut depth = 0_usize;
    let literal = |c: Option<char>| c.map(|c| escape(&c.to_string())).ok_or(Invalid);
    while let Some(c) = chars.next() {
        match c {
            '*' if chars.next_if_eq(&'*').is_some() => pattern += ".*",
            '*' => pattern.extend([&any, "*"]),
            '?' => pattern += &any,
            '\\' => pattern += &literal(chars.next())?,
            '{' => {
                depth += 1;
                pattern += "(?:";
            }
            ',' if depth > 0 => pattern.push('|'),
            '}' if depth > 0 => {
                depth -= 1;
                pattern.push(')');
            }
            '[' => {
                pattern += chars.next_if_eq(&'!').map_or("[", |_| "[^");
                while chars.next_if_eq(&']').is_none() {
                    match chars.next() {
                        Some('-') => pattern.push('-'),
                        Some('\\') => pattern += &literal(chars.next())?,
                        c => pattern += &literal(c)?,
                    }
                }
                pattern.push(']');
            }
            _ => pattern += &literal(Some(c))?,
        }
    }
    pattern += &")".repeat(depth);
    is_match(&format!("(?s)^{pattern}$"), &arguments[2])
}
