//! Bytes to text, and text that is safe to print.

use std::borrow::Cow;

/// Reads UTF-8, or UTF-16 with a byte order mark. Bytes that are neither become U+FFFD, as in Go.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Spells out the characters that would steer a terminal or reorder the text around them.
/// Addresses, values and messages hold the input's own text, so pass them through this to print them.
///
/// ```
/// assert_eq!(tfjson::visible("a\x1b[2J"), r"a\u{1b}[2J");
/// ```
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| {
        c.is_control() && c != '\t'
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let is_plain = text
        .bytes()
        .fold(true, |is, byte| is & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_hidden(c) {
                c.escape_default().to_string()
            } else {
                c.into()
            }
        })
        .collect::<String>()
        .into()
}

/// Escapes what a CI host would take for a command in a log: `::` at the start of a line, even after
/// spaces, and `##[` or `##vso[` anywhere. JSON and HCL keep their meaning, since both read `\u0023` as `#`.
///
/// ```
/// assert_eq!(tfjson::without_ci_commands("  ::error::a ##[group]"), r"  \::error::a #\u0023[group]");
/// ```
pub fn without_ci_commands<'t>(text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
    defused(text.into(), r"\:", r"\u0023")
}

/// The same for HTML and XML, whose readers see no difference.
pub fn markup_without_ci_commands(markup: String) -> String {
    defused(markup.into(), "&#58;", "&#35;").into()
}

fn defused<'t>(text: Cow<'t, str>, colon: &str, hash: &str) -> Cow<'t, str> {
    let (mut out, mut copied) = (String::new(), 0);
    let bytes = text.as_bytes();
    for at in memchr::memchr2_iter(b':', b'#', bytes) {
        if bytes.get(at + 1) != Some(&bytes[at]) {
            continue;
        }
        let after_name = || bytes[at + 2..].iter().find(|it| !it.is_ascii_alphabetic());
        let (at, escape) = match bytes[at] {
            b':' if starts_line(&text[..at]) => (at, colon),
            b'#' if after_name() == Some(&b'[') => (at + 1, hash),
            _ => continue,
        };
        out.extend([&text[copied..at], escape]);
        copied = at + 1;
    }
    match copied {
        0 => text,
        _ => (out + &text[copied..]).into(),
    }
}

/// Whether the last line of `before` has only spaces and colours.
fn starts_line(mut before: &str) -> bool {
    loop {
        before = before.trim_end_matches(|c: char| c.is_whitespace() && !matches!(c, '\n' | '\r'));
        let uncolored = before.strip_suffix('m').and_then(|rest| {
            rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == ';')
                .strip_suffix("\x1b[")
        });
        match uncolored {
            Some(rest) => before = rest,
            None => return before.is_empty() || before.ends_with(['\n', '\r']),
        }
    }
}

/// `1 block`, `2 blocks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
