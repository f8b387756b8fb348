//! References, as the JSON's expressions spell them.

use crate::value::Value;

/// Splits `a.b["c"].d` into `a`, `b`, `["c"]` and `d`.
pub fn steps(text: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    let (mut start, mut is_quoted, mut is_escaped) = (0, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'.' | b'[' if !is_quoted => {
                steps.push(&text[start..at]);
                start = at + usize::from(byte == b'.');
            }
            _ => {}
        }
    }
    steps.push(&text[start..]);
    steps
}

/// Takes a leading instance key off some steps.
pub fn split_key<'s, 'a>(steps: &'s [&'a str]) -> (Option<&'a str>, &'s [&'a str]) {
    match steps {
        [key, rest @ ..] if key.starts_with('[') => (Some(key), rest),
        _ => (None, steps),
    }
}

/// Adds the references of an expression, or of all those in nested blocks.
pub fn collect<'a>(expression: &'a Value<'a>, found: &mut Vec<&'a str>) {
    let listed = expression.at("references").elements();
    let mut previous = "";
    for reference in listed.iter().filter_map(Value::as_str) {
        // The engines follow `a.b.c` with `a.b`, which is not a use of the whole of `a.b`.
        let rest = previous.strip_prefix(reference);
        if !rest.is_some_and(|rest| rest.starts_with(['.', '['])) {
            found.push(reference);
        }
        previous = reference;
    }
    let members = expression
        .members()
        .iter()
        .filter(|(name, _)| name != "constant_value");
    for inner in members.map(|(_, inner)| inner).chain(expression.elements()) {
        collect(inner, found);
    }
}
