//! Line diffs of long text, and word diffs of long lines.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{EditKind, TextLine, Words};
use crate::embedded::LineEnding;
use crate::text::count;
use crate::value::{Hidden, quote};

/// A longer line is compared word by word.
const LONG_LINE: usize = 80;

/// Unchanged bytes kept on each side of a changed word.
const MARGIN: usize = 30;

/// Whether two strings read better as a diff than side by side.
pub fn is_text(before: &str, after: &str) -> bool {
    let is_long = |text: &str| text.trim_end().contains('\n') || text.len() > LONG_LINE;
    (is_long(before) || is_long(after)) && !before.is_empty() && !after.is_empty()
}

/// A line as it is, or in quotes if part of it would be invisible or it looks like such a line.
pub fn spell(line: &str) -> String {
    if needs_quotes(line) {
        quote::to_string(quote::go, line)
    } else {
        line.into()
    }
}

fn needs_quotes(line: &str) -> bool {
    let inside_quotes = line
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    line.ends_with([' ', '\t'])
        || line.contains(|c| c != '\t' && !quote::is_printable(c))
        || inside_quotes.is_some_and(|inside| inside.contains('\\') || inside.ends_with(' '))
}

/// `context` is the number of unchanged lines around each change; `None` keeps everything.
/// A change to the ending of every line is an edit of its own, and is not repeated here.
pub fn diff(before: &str, after: &str, context: Option<usize>) -> Vec<TextLine> {
    let endings = LineEnding::of(before).zip(LineEnding::of(after));
    let (old, new) = endings.unwrap_or((LineEnding::Lf, LineEnding::Lf));
    let (before, after) = (old.to_lf(before), new.to_lf(after));
    let (old_body, new_body) = (before.strip_suffix('\n'), after.strip_suffix('\n'));
    let mut lines = diff_lines(
        old_body.unwrap_or(&before),
        new_body.unwrap_or(&after),
        context,
    );
    let mut remark = |kind, text: &str| {
        let words = vec![Words {
            kind: EditKind::Fold,
            text: text.into(),
        }];
        lines.push(TextLine { kind, words });
    };
    match (old_body, new_body, context) {
        (Some(_), None, _) => remark(EditKind::Change, "(the last line break is removed)"),
        (None, Some(_), _) => remark(EditKind::Change, "(a last line break is added)"),
        (None, None, None) => remark(EditKind::Fold, "(no line break at the end)"),
        _ => {}
    }
    if context.is_none() && (old, new) == (LineEnding::Crlf, LineEnding::Crlf) {
        remark(EditKind::Fold, "(lines end in CRLF)");
    }
    lines
}

fn diff_lines(before: &str, after: &str, context: Option<usize>) -> Vec<TextLine> {
    let (old, new): (Vec<_>, Vec<_>) = (before.split('\n').collect(), after.split('\n').collect());
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut lines = Vec::new();
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (old, new) = (&old[old_range], &new[new_range]);
        if tag == DiffTag::Equal {
            let (is_first, is_last) = (index == 0, index + 1 == operations.len());
            let kept = |is_edge| {
                context.map_or(
                    old.len(),
                    |context| if is_edge { 0 } else { context.min(old.len()) },
                )
            };
            let (head, tail) = (kept(is_first), kept(is_last));
            let hidden = old.len().saturating_sub(head + tail);
            lines.extend(whole(EditKind::Context, &old[..head]));
            if hidden > 0 && !is_first && !is_last {
                lines.extend(whole(
                    EditKind::Fold,
                    &[&format!("... {}", count(hidden, "unchanged line"))],
                ));
            }
            lines.extend(whole(EditKind::Context, &old[head + hidden..]));
        } else if old.len() == new.len()
            && old.iter().chain(new).any(|line| line.len() > LONG_LINE)
            && old.iter().chain(new).all(|line| can_mark_words(line))
        {
            old.iter()
                .zip(new)
                .for_each(|(old, new)| lines.extend(long_line(old, new, context.is_none())));
        } else {
            lines.extend(whole(EditKind::Remove, old).chain(whole(EditKind::Add, new)));
        }
    }
    lines
}

fn can_mark_words(line: &str) -> bool {
    !needs_quotes(line)
        && !["[-", "-]", "{+", "+}"]
            .iter()
            .any(|mark| line.contains(mark))
}

fn whole<'t>(kind: EditKind, lines: &'t [&str]) -> impl Iterator<Item = TextLine> + 't {
    lines.iter().map(move |line| TextLine {
        kind,
        words: vec![Words {
            kind,
            text: spell(line),
        }],
    })
}

fn long_line(before: &str, after: &str, is_whole: bool) -> Vec<TextLine> {
    let (old, new) = (tokens(before), tokens(after));
    let mut words: Vec<Words> = Vec::new();
    let (mut removed, mut added, mut kept) = (String::new(), String::new(), 0);
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (old, new) = (old[old_range].concat(), new[new_range].concat());
        let (is_first, is_last) = (index == 0, index + 1 == operations.len());
        // A space or a slash that two changes share is no landmark.
        if tag != DiffTag::Equal || old.len() < 3 && !is_first && !is_last {
            removed += &old;
            added += &new;
            continue;
        }
        kept += old.len();
        push_change(&mut words, &mut removed, &mut added);
        push_unchanged(
            &mut words,
            &old,
            [is_first, is_last].map(|is_edge| {
                if is_whole {
                    old.len()
                } else if is_edge {
                    0
                } else {
                    MARGIN
                }
            }),
        );
    }
    push_change(&mut words, &mut removed, &mut added);
    if kept * 3 < before.len().min(after.len()) {
        return whole(EditKind::Remove, &[before])
            .chain(whole(EditKind::Add, &[after]))
            .collect();
    }
    vec![TextLine {
        kind: EditKind::Change,
        words,
    }]
}

fn push_change(words: &mut Vec<Words>, removed: &mut String, added: &mut String) {
    let sides = [(EditKind::Remove, removed), (EditKind::Add, added)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty());
    words.extend(sides.map(|(kind, text)| Words {
        kind,
        text: std::mem::take(text),
    }));
}

fn push_unchanged(words: &mut Vec<Words>, text: &str, [head, tail]: [usize; 2]) {
    let mut push = |kind, text: &str| {
        words.extend((!text.is_empty()).then(|| Words {
            kind,
            text: text.into(),
        }))
    };
    if text.len() <= head + tail + MARGIN {
        return push(EditKind::Context, text);
    }
    push(EditKind::Context, &text[..text.floor_char_boundary(head)]);
    push(EditKind::Fold, "...");
    push(
        EditKind::Context,
        &text[text.ceil_char_boundary(text.len() - tail)..],
    );
}

/// Words, and each character between them. What stands in for a secret is one word.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_-.'*".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '(' => Hidden::at_start_of(text).map_or(1, |(_, length)| length),
            _ if is_word(first) => text.find(|c| !is_word(c)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        let (token, rest) = text.split_at(length);
        tokens.push(token);
        text = rest;
    }
    tokens
}
