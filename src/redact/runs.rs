//! Finds base64 of text in a longer text, on one line or wrapped, indented and escaped.

use std::ops::Range;

use crate::embedded::Layer;
use crate::embedded::packed::{Unpacked, unpack_with_utf16 as unpack};

/// A shorter run is too likely to be base64 by chance.
const SHORTEST: usize = 16;

static IS_DIGIT: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'+' | b'/' | b'-' | b'_');
        byte += 1;
    }
    table
};

/// In order. None of them is [`Unpacked::Other`].
pub fn find(text: &str, layer: Layer) -> Vec<(Range<usize>, Unpacked)> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    let mut take = |lines: &[Range<usize>]| {
        let unpacked = match lines {
            [line] => unpack(&text[line.clone()], layer),
            _ => unpack(
                &lines
                    .iter()
                    .map(|line| &text[line.clone()])
                    .collect::<String>(),
                layer,
            ),
        };
        let is_text = !matches!(unpacked, Unpacked::Other);
        if is_text {
            found.push((lines[0].start..lines[lines.len() - 1].end, unpacked));
        }
        is_text
    };
    let mut run_end = 0;
    while at + SHORTEST <= bytes.len() {
        if at >= run_end {
            // Padding counts towards the length.
            let Some(run) = next_run(bytes, at, SHORTEST - 2) else {
                break;
            };
            let escapes = bytes[at..run.start]
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\\');
            (at, run_end) = (run.start - escapes.count(), run.end);
        }
        if bytes[at] == b'\\' {
            at += escape_length(&bytes[at..]);
            continue;
        }
        let first = line_at(bytes, at);
        at = first.end.max(at + 1);
        if first.len() < SHORTEST {
            continue;
        }
        let Some(second) = next_line(bytes, &first, first.len()) else {
            take(&[first]);
            continue;
        };
        let mut lines = vec![first, second];
        while let Some(next) = next_line(bytes, &lines[lines.len() - 1], lines[0].len()) {
            lines.push(next);
        }
        // The last line may be a word that only follows the base64.
        let (last, full) = lines.split_last().expect("there are two");
        if take(&lines) {
            at = last.end;
            continue;
        }
        at = last.start;
        if !take(full) && full.len() > 1 {
            full.chunks(1).for_each(|line| _ = take(line));
        }
    }
    found
}

/// The first run of at least `shortest` digits of base64 from `start` on. It skips most other bytes unread.
pub fn next_run(bytes: &[u8], mut start: usize, shortest: usize) -> Option<Range<usize>> {
    let is_other = |byte: &u8| !IS_DIGIT[usize::from(*byte)];
    while let Some(other) = bytes
        .get(start..start + shortest)?
        .iter()
        .rposition(is_other)
    {
        start += other + 1;
    }
    let rest = &bytes[start + shortest..];
    Some(start..start + shortest + rest.iter().position(is_other).unwrap_or(rest.len()))
}

/// The letters of `\n` and `\u003e` are no part of what follows them.
pub fn escape_length(text: &[u8]) -> usize {
    match text {
        [_, b'u', digits @ ..]
            if digits.len() >= 4 && digits[..4].iter().all(u8::is_ascii_hexdigit) =>
        {
            6
        }
        [_, b'n' | b'r' | b't' | b'\\' | b'"', ..] => 2,
        _ => 1,
    }
}

fn line_at(bytes: &[u8], start: usize) -> Range<usize> {
    let digits = bytes[start..]
        .iter()
        .take_while(|&&byte| IS_DIGIT[usize::from(byte)]);
    let end = start + digits.count();
    let padding = bytes[end..]
        .iter()
        .take(2)
        .take_while(|&&byte| byte == b'=');
    start..if end > start {
        end + padding.count()
    } else {
        end
    }
}

/// Wrapping goes on after a full line, with one that is no longer.
fn next_line(bytes: &[u8], line: &Range<usize>, width: usize) -> Option<Range<usize>> {
    if line.len() != width {
        return None;
    }
    let (mut at, mut is_broken) = (line.end, false);
    loop {
        match bytes[at..] {
            [b'\n', ..] | [b'\\', b'n', ..] => is_broken = true,
            [b'\r' | b' ' | b'\t' | b'\\', ..] => {}
            _ => break,
        }
        at += 1 + usize::from(matches!(bytes[at..], [b'\\', b'n' | b'r', ..]));
    }
    // The padding itself may be wrapped.
    let padding = bytes[at..]
        .iter()
        .take(2)
        .take_while(|&&byte| byte == b'=')
        .count();
    is_broken
        .then(|| {
            if padding > 0 {
                at..at + padding
            } else {
                line_at(bytes, at)
            }
        })
        .filter(|next| (1..=width).contains(&next.len()))
}
