//! The two ways in which the engines quote a string for people.

use std::io::Write;

use super::Text;
use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// Appends `text` as Go's `%q` prints it.
pub fn go(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    if text
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')
    {
        out.extend_from_slice(text.as_bytes());
    } else {
        for character in text.chars() {
            match character {
                '\u{7}' => out.extend_from_slice(b"\\a"),
                '\u{8}' => out.extend_from_slice(b"\\b"),
                '\u{b}' => out.extend_from_slice(b"\\v"),
                '\u{c}' => out.extend_from_slice(b"\\f"),
                '\n' | '\r' | '\t' => push_escaped(out, character),
                ..' ' | '\u{7f}' => _ = write!(out, "\\x{:02x}", character as u32),
                _ => push_escaped(out, character),
            }
        }
    }
    out.push(b'"');
}

/// Appends `text` as an HCL string, the way instance keys appear in addresses.
pub fn hcl(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    for (at, character) in text.char_indices() {
        push_escaped(out, character);
        if matches!(character, '$' | '%') && text[at + 1..].starts_with('{') {
            push_escaped(out, character);
        }
    }
    out.push(b'"');
}

/// The result of [`go`] or [`hcl`] as a string.
pub fn to_string(quote: fn(&mut Vec<u8>, &str), text: &str) -> String {
    let mut out = Vec::with_capacity(text.len() + 2);
    quote(&mut out, text);
    String::from_utf8_lossy(&out).into_owned()
}

fn push_escaped(out: &mut Vec<u8>, character: char) {
    match character {
        '"' | '\\' => out.extend_from_slice(&[b'\\', character as u8]),
        '\n' => out.extend_from_slice(b"\\n"),
        '\r' => out.extend_from_slice(b"\\r"),
        '\t' => out.extend_from_slice(b"\\t"),
        _ if is_printable(character) => {
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes())
        }
        ..='\u{ffff}' => _ = write!(out, "\\u{:04x}", character as u32),
        _ => _ = write!(out, "\\U{:08x}", character as u32),
    }
}

/// Letters, marks, numbers, punctuation, symbols and the plain space.
pub fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~')
        || !matches!(
            get_general_category(character),
            Category::Control
                | Category::Format
                | Category::Surrogate
                | Category::PrivateUse
                | Category::Unassigned
                | Category::SpaceSeparator
                | Category::LineSeparator
                | Category::ParagraphSeparator
        )
}

/// Reads a key up to its closing quote, in either style of quoting.
pub fn unquote(text: &str) -> Option<(Text<'_>, &str)> {
    let first = text.find(['"', '\\', '{'])?;
    if let Some(rest) = text[first..].strip_prefix('"') {
        return Some((text[..first].into(), rest));
    }
    let mut key = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '"' => return Some((key.into(), characters.as_str())),
            '\\' => key.push(unescape(&mut characters)?),
            '{' if key.ends_with("$$") || key.ends_with("%%") => {
                key.pop();
                key.push('{');
            }
            character => key.push(character),
        }
    }
}

fn unescape(characters: &mut std::str::Chars) -> Option<char> {
    let digits = match characters.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        letter => {
            return "\"\\abfnrtv"
                .find(letter)
                .map(|at| b"\"\\\x07\x08\x0c\n\r\t\x0b"[at] as char);
        }
    };
    let code = (0..digits).try_fold(0u32, |code, _| {
        Some(code * 16 + characters.next()?.to_digit(16)?)
    });
    char::from_u32(code?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_styles_differ_on_controls_and_templates() {
        let text = "é\"\n\u{1b}\u{a0}${x}";
        assert_eq!(to_string(go, text), r#""é\"\n\x1b\u00a0${x}""#);
        assert_eq!(to_string(hcl, text), r#""é\"\n\u001b\u00a0$${x}""#);
    }
}
