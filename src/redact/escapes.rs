//! Undoes one layer of JSON's, YAML's and Go's backslash escapes, URLs' percent escapes and XML's entities.

use std::ops::Range;

pub struct Undone {
    pub bytes: Vec<u8>,
    /// After each escape: the position here, and in the text that it came from.
    anchors: Vec<(usize, usize)>,
}

impl Undone {
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        let origin = |at: usize| {
            let (here, there) =
                self.anchors[self.anchors.partition_point(|&(here, _)| here <= at) - 1];
            there + at - here
        };
        origin(range.start)..origin(range.end)
    }
}

/// `None` if the text has no escape.
pub fn undo(text: &[u8]) -> Option<Undone> {
    memchr::memchr3(b'\\', b'%', b'&', text)?;
    let mut undone = Undone {
        bytes: Vec::with_capacity(text.len()),
        anchors: vec![(0, 0)],
    };
    let mut copied = 0;
    for at in memchr::memchr3_iter(b'\\', b'%', b'&', text) {
        if at < copied {
            continue;
        }
        undone.bytes.extend_from_slice(&text[copied..at]);
        copied = at;
        if let Some(length) = push_escape(&text[at..], &mut undone.bytes) {
            copied += length;
            undone.anchors.push((undone.bytes.len(), copied));
        }
    }
    undone.bytes.extend_from_slice(&text[copied..]);
    (undone.anchors.len() > 1).then_some(undone)
}

/// Returns the length of the escape that `text` starts with.
fn push_escape(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let hex = |digits: Range<usize>| {
        text.get(digits)?.iter().try_fold(0, |code: u16, &digit| {
            Some(code << 4 | (digit as char).to_digit(16)? as u16)
        })
    };
    let (byte, length) = match text {
        [b'&', ..] => return push_entity(text, out),
        [b'%', ..] => (hex(1..3)? as u8, 3),
        [_, b'n', ..] => (b'\n', 2),
        [_, b'r', ..] => (b'\r', 2),
        [_, b't', ..] => (b'\t', 2),
        [_, b'a', ..] => (7, 2),
        [_, b'b', ..] => (8, 2),
        [_, b'v', ..] => (11, 2),
        [_, b'f', ..] => (12, 2),
        [_, b'e', ..] => (27, 2),
        [_, b'x', ..] => return push_character(hex(2..4)?.into(), 4, out),
        [_, b'_', ..] => return push_character(0xa0, 2, out),
        [_, b'U', ..] => {
            return push_character(
                u32::from(hex(2..6)?) << 16 | u32::from(hex(6..10)?),
                10,
                out,
            );
        }
        [_, b'u', ..] => {
            let second = hex(8..12).filter(|_| text[6..].starts_with(b"\\u"));
            let character = char::decode_utf16([hex(2..6)?].into_iter().chain(second))
                .next()?
                .ok()?;
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(6 * character.len_utf16());
        }
        [_, byte, ..] if byte.is_ascii_punctuation() => (*byte, 2),
        _ => return None,
    };
    out.push(byte);
    Some(length)
}

fn push_entity(text: &[u8], out: &mut Vec<u8>) -> Option<usize> {
    let end = text.iter().take(12).position(|&byte| byte == b';')?;
    let code = match str::from_utf8(&text[1..end]).ok()? {
        "amp" => '&'.into(),
        "lt" => '<'.into(),
        "gt" => '>'.into(),
        "quot" => '"'.into(),
        "apos" => '\''.into(),
        "nbsp" => 0xa0,
        name => match name.strip_prefix('#')?.split_at_checked(1)? {
            ("x" | "X", digits) => u32::from_str_radix(digits, 16).ok()?,
            _ => name[1..].parse().ok()?,
        },
    };
    push_character(code, end + 1, out)
}

fn push_character(code: u32, length: usize, out: &mut Vec<u8>) -> Option<usize> {
    out.extend_from_slice(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes());
    Some(length)
}
