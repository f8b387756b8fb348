//! Text that Markdown leaves alone.

use std::borrow::Cow;

/// The most backticks in a fence. A longer run in a value can't close it either, since no line
/// inside starts with one, and a blank marker is followed by too much indent.
const LONGEST_FENCE: usize = 12;

fn longest_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Backticks to put around these lines.
pub fn fence<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let run = lines
        .filter(|line| line.contains('`'))
        .map(longest_run)
        .max();
    "`".repeat((run.unwrap_or(0) + 1).clamp(3, LONGEST_FENCE))
}

/// A code span of one line. A `|` is spelt out, since parsers differ on how a table escapes it.
pub fn span(text: &str) -> String {
    let text = text.replace('|', "\\u{7c}");
    let ticks = "`".repeat(longest_run(&text) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Keeps the start and the end of a long line: the path, and whether it forces a replacement.
pub fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most {
        return text.into();
    }
    let start = text.floor_char_boundary(most / 2);
    let end = text.ceil_char_boundary(text.len() - most / 4);
    format!(
        "{} … {} bytes not shown … {}",
        &text[..start],
        end - start,
        &text[end..]
    )
    .into()
}
