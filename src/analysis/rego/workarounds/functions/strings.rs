//! Functions on strings.

use std::cmp::Ordering;

use regorus::Value;

use super::{
    Failure, Function, Invalid, Outcome, array, elements, printing, sprintf::sprintf, text,
};

#[rustfmt::skip]
pub const FUNCTIONS: &[Function] = &[
    ("indexof", 2, |a| Ok(positions(a)?.next().map_or(Value::from(-1), Value::from))),
    ("indexof_n", 2, |a| Ok(array(positions(a)?))),
    ("lower", 1, |a| Ok(text(&a[0])?.chars().map(lower).collect::<String>().into())),
    ("semver.compare", 2, |a| Ok((compare_versions(&a[0], &a[1])? as i64).into())),
    ("semver.is_valid", 1, |a| Ok(version(&a[0]).is_ok().into())),
    ("sprintf", 2, sprintf),
    ("strings.replace_n", 2, replace_n),
    ("tfjson.template", 1, |a| fill_template(&a[0])),
    // It shows nothing, since the text may hold a secret.
    ("trace", 1, |a| text(&a[0]).map(|_| true.into())),
    ("upper", 1, |a| Ok(text(&a[0])?.chars().map(upper).collect::<String>().into())),
];

/// Each part is a text, or all the values of an expression.
fn fill_template(parts: &Value) -> Outcome {
    let mut out = String::new();
    for part in elements(parts)? {
        let mut values = elements(part).unwrap_or_else(|_| vec![part]);
        values.dedup();
        match values[..] {
            [] => out += "<undefined>",
            [Value::String(text)] => out += text,
            [value] => out += &printing::rego(value)?,
            _ => {
                return Err(Failure::Unsupported(
                    "has an expression with several values",
                ));
            }
        }
    }
    Ok(out.into())
}

/// Go maps one character to one character, whatever is around it.
fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    match (upper.next(), upper.next()) {
        (Some(only), None) => only,
        _ => c,
    }
}

fn positions(arguments: &[Value]) -> Outcome<impl Iterator<Item = usize>> {
    let (haystack, needle) = (text(&arguments[0])?, text(&arguments[1])?);
    if needle.is_empty() {
        return Err(Invalid);
    }
    let starts = haystack.char_indices().enumerate();
    Ok(starts.filter_map(move |(index, (byte, _))| {
        haystack[byte..].starts_with(needle).then_some(index)
    }))
}

/// Replaces in one pass, so a replacement is never replaced. The first key in order wins.
fn replace_n(arguments: &[Value]) -> Outcome {
    let pairs = arguments[0].as_object().map_err(|_| Invalid)?.iter_sorted();
    let pairs: Vec<_> = pairs
        .map(|(old, new)| Ok((text(old)?, text(new)?)))
        .collect::<Outcome<_>>()?;
    let mut rest = text(&arguments[1])?;
    let mut out = String::new();
    let mut after_empty = false;
    loop {
        let found = pairs
            .iter()
            .find(|(old, _)| rest.starts_with(old) && !(after_empty && old.is_empty()));
        after_empty = found.is_some_and(|(old, _)| old.is_empty());
        if let Some((old, new)) = found {
            out.push_str(new);
            rest = &rest[old.len()..];
        } else if let Some(c) = rest.chars().next() {
            out.push(c);
            rest = &rest[c.len_utf8()..];
        } else {
            return Ok(out.into());
        }
    }
}

/// Unlike the standard, OPA takes a leading `v`, leading zeros and a last `-`.
fn version(value: &Value) -> Outcome<([u64; 3], Option<&str>)> {
    fn cut(text: &str, mark: char) -> Outcome<(&str, Option<&str>)> {
        let Some((before, labels)) = text.split_once(mark) else {
            return Ok((text, None));
        };
        if labels.is_empty() {
            return Ok((before, None));
        }
        let valid = |label: &str| {
            !label.is_empty()
                && label
                    .bytes()
                    .all(|b| b.is_ascii_alphanumeric() || b == b'-')
        };
        labels
            .split('.')
            .all(valid)
            .then_some((before, Some(labels)))
            .ok_or(Invalid)
    }
    let text = text(value)?;
    let (text, _build) = cut(text.strip_prefix('v').unwrap_or(text), '+')?;
    let (numbers, prerelease) = cut(text, '-')?;
    let numbers: Vec<u64> = numbers
        .split('.')
        .map(|number| number.parse().map_err(|_| Invalid))
        .collect::<Outcome<_>>()?;
    Ok((numbers.try_into().map_err(|_| Invalid)?, prerelease))
}

fn compare_versions(a: &Value, b: &Value) -> Outcome<Ordering> {
    // A release comes after its prereleases, and a word after a number.
    let key = |value| {
        let (numbers, prerelease) = version(value)?;
        let labels = prerelease.into_iter().flat_map(|labels| labels.split('.'));
        let labels: Vec<_> = labels
            .map(|label| label.parse::<u64>().map_err(|_| label))
            .collect();
        Ok((numbers, prerelease.is_none(), labels))
    };
    Ok(key(a)?.cmp(&key(b)?))
}
