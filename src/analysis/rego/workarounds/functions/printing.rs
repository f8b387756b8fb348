//! Writes values as OPA does, in Rego's syntax or as JSON.

use regorus::Value;
use unicode_general_category::{GeneralCategory as Category, get_general_category};

use super::{Outcome, TooLarge, elements};

/// A policy can nest a value deeper than the stack would allow.
const DEEPEST: usize = 512;

pub fn deeper(depth: usize) -> Outcome<usize> {
    (depth < DEEPEST).then_some(depth + 1).ok_or(TooLarge {
        limit: DEEPEST,
        unit: "levels",
    })
}

fn is_printable(c: char) -> bool {
    c == ' '
        || !matches!(
            get_general_category(c),
            Category::Control
                | Category::Format
                | Category::PrivateUse
                | Category::Unassigned
                | Category::SpaceSeparator
                | Category::LineSeparator
                | Category::ParagraphSeparator
        )
}

/// Go's `strconv.Quote`.
pub fn quote(text: &str, mark: char, only_ascii: bool) -> String {
    let mut out = String::from(mark);
    for c in text.chars() {
        match c {
            _ if c == mark || c == '\\' => out.extend(['\\', c]),
            '\x07'..='\r' => out.extend(['\\', b"abtnvfr"[c as usize - 7].into()]),
            _ if is_printable(c) && (c.is_ascii() || !only_ascii) => out.push(c),
            ..='\x7f' => out.push_str(&format!("\\x{:02x}", u32::from(c))),
            '\u{80}'..='\u{ffff}' => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push_str(&format!("\\U{:08x}", u32::from(c))),
        }
    }
    out.push(mark);
    out
}

pub fn rego(value: &Value) -> Outcome<String> {
    let mut out = String::new();
    write_rego(&mut out, value, 0)?;
    Ok(out)
}

fn write_rego(out: &mut String, value: &Value, depth: usize) -> Outcome<()> {
    let (brackets, members): (_, Vec<_>) = match value {
        Value::Object(object) => (
            ['{', '}'],
            object
                .iter_sorted()
                .map(|(key, value)| (Some(key), value))
                .collect(),
        ),
        Value::Array(array) => (
            ['[', ']'],
            array.iter().map(|value| (None, value)).collect(),
        ),
        Value::Set(set) if !set.is_empty() => (
            ['{', '}'],
            elements(value)?
                .into_iter()
                .map(|value| (None, value))
                .collect(),
        ),
        _ => {
            out.push_str(&match value {
                Value::Set(_) => "set()".to_owned(),
                Value::String(text) => quote(text, '"', false),
                Value::Number(number) => number.format_decimal(),
                Value::Bool(truth) => truth.to_string(),
                _ => "null".to_owned(),
            });
            return Ok(());
        }
    };
    out.push(brackets[0]);
    for (index, (key, value)) in members.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        if let Some(key) = key {
            write_rego(out, key, deeper(depth)?)?;
            out.push_str(": ");
        }
        write_rego(out, value, deeper(depth)?)?;
    }
    out.push(brackets[1]);
    Ok(())
}

/// How JSON on several lines starts each of them.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub prefix: &'a str,
    pub indent: &'a str,
}

pub fn json(value: &Value, layout: Option<Layout>) -> Outcome<String> {
    let mut out = layout.map_or("", |layout| layout.prefix).to_owned();
    write_json(&mut out, value, layout, 0)?;
    Ok(out)
}

fn write_json(
    out: &mut String,
    value: &Value,
    layout: Option<Layout>,
    depth: usize,
) -> Outcome<()> {
    let (brackets, mut members): (_, Vec<_>) = match value {
        Value::Object(object) => {
            let members = object.iter().map(|(key, value)| {
                let mut name = String::new();
                match key {
                    Value::String(text) => name.push_str(text),
                    _ => write_json(&mut name, key, None, deeper(depth)?)?,
                }
                Ok((Some(name), value))
            });
            (['{', '}'], members.collect::<Outcome<_>>()?)
        }
        Value::Array(_) | Value::Set(_) => (
            ['[', ']'],
            elements(value)?
                .into_iter()
                .map(|value| (None, value))
                .collect(),
        ),
        Value::String(text) => {
            write_json_string(out, text);
            return Ok(());
        }
        _ => return write_rego(out, value, depth),
    };
    members.sort_by(|a, b| a.0.cmp(&b.0));
    let new_line = |out: &mut String, depth| {
        if let Some(Layout { prefix, indent }) = layout {
            out.extend(["\n", prefix, &indent.repeat(depth)]);
        }
    };
    out.push(brackets[0]);
    for (index, (name, value)) in members.iter().enumerate() {
        if index > 0 {
            out.push(',');
        }
        new_line(out, depth + 1);
        if let Some(name) = name {
            write_json_string(out, name);
            out.push_str(if layout.is_some() { ": " } else { ":" });
        }
        write_json(out, value, layout, deeper(depth)?)?;
    }
    if !members.is_empty() {
        new_line(out, depth);
    }
    out.push(brackets[1]);
    Ok(())
}

/// Go also escapes the characters that would be unsafe in HTML.
fn write_json_string(out: &mut String, text: &str) {
    for c in serde_json::Value::from(text).to_string().chars() {
        match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                out.push_str(&format!("\\u{:04x}", u32::from(c)))
            }
            _ => out.push(c),
        }
    }
}
