//! Where a long line breaks. A token, such as an address or an ARN, is never split, so that it can be searched for.

use unicode_width::UnicodeWidthChar;

/// The bytes of `text` for a row of `room` columns, with the space that it breaks at. It breaks
/// between phrases if it can, or else between tokens, or else between the words of a quoted text.
pub fn row_length(text: &str, room: usize) -> usize {
    if text.len() <= room && !text.contains('\t') {
        return text.len();
    }
    let (mut used, mut phrase, mut token, mut word) = (0, None, None, None);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        // A single space is all that a break may stand for.
        if character == ' '
            && used > 2
            && !rest[1..].starts_with(' ')
            // At the start of a row, `::/0` would be escaped as a CI command.
            && !rest[1..].starts_with("::")
            && !(is_quoted && before.ends_with(' '))
        {
            word = Some(at + 1);
            if !is_quoted && used > room / 3 {
                token = word;
                let starts_phrase = [" # ", " -> ", " ("]
                    .iter()
                    .any(|start| rest.starts_with(start));
                if used > room / 2 && (starts_phrase || before.ends_with([',', ';', ' '])) {
                    phrase = word;
                }
            }
        }
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        used += columns(character);
        if used > room
            && let Some(end) = phrase.or(token).or(word)
        {
            return end;
        }
    }
    text.len()
}

pub fn columns(character: char) -> usize {
    // Only a tab has no width of its own here, and this is the most that it takes.
    character.width().unwrap_or(8)
}
