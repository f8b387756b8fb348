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

/// `1 block`, `2 blocks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
