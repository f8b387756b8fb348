//! Lines up two revisions of a text, and finds the stretches that took each other's place.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::runs::escape_length;

/// Past this many items, a diff could take time out of proportion.
const MOST_ITEMS: usize = 2000;

/// The words and signs of a text. Each of `wholes`, which are in order, is one token.
pub fn tokens(text: &str, wholes: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::new(), 0);
    for whole in wholes.iter().chain([&(text.len()..text.len())]) {
        while at < whole.start {
            let rest = &bytes[at..whole.start];
            let length = match rest[0] {
                b'\\' => escape_length(rest),
                _ => rest.iter().take_while(is_word).count().max(1),
            };
            if !matches!(rest[0], b' ' | b'\t' | b'\r') {
                tokens.push(at..at + length);
            }
            at += length;
        }
        if whole.end > at {
            tokens.push(at..whole.end);
            at = whole.end;
        }
    }
    tokens
}

pub fn is_break(token: &str) -> bool {
    matches!(token, "\n" | "\\n")
}

/// The tokens of each line, without its break.
pub fn lines(tokens: &[&str]) -> Vec<Range<usize>> {
    let mut start = 0;
    let lines = tokens.split(|token| is_break(token)).map(|line| {
        let place = start..start + line.len();
        start = place.end + 1;
        place
    });
    lines.collect()
}

/// The stretches of tokens that differ: first by lines, then within the lines that do.
pub fn gaps(sides: [&[&str]; 2]) -> Vec<[Range<usize>; 2]> {
    let lines = sides.map(|tokens| {
        tokens
            .split_inclusive(|token| is_break(token))
            .collect::<Vec<_>>()
    });
    let starts = lines.each_ref().map(|lines| {
        let ends = lines.iter().scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect::<Vec<_>>()
    });
    let mut gaps = Vec::new();
    for hunk in between_anchors([&lines[0], &lines[1]], |lines| is_anchor(&lines.concat())) {
        let [a, b] =
            [0, 1].map(|side| starts[side][hunk[side].start]..starts[side][hunk[side].end]);
        for [x, y] in between_anchors([&sides[0][a.clone()], &sides[1][b.clone()]], is_anchor) {
            gaps.push([
                a.start + x.start..a.start + x.end,
                b.start + y.start..b.start + y.end,
            ]);
        }
    }
    gaps
}

/// Signs and short words are equal by chance, and would cut a secret in two. A key is not.
pub fn is_anchor(tokens: &[&str]) -> bool {
    let words = tokens
        .iter()
        .filter(|token| token.len() > 1 && !token.starts_with('\\'));
    words.map(|word| word.len()).sum::<usize>() >= 4
        || tokens
            .windows(3)
            .any(|key| matches!(key, ["\n" | "&" | ";", _, ":" | "="]))
}

fn between_anchors<T: Ord + std::hash::Hash>(
    [a, b]: [&[T]; 2],
    is_anchor: impl Fn(&[T]) -> bool,
) -> Vec<[Range<usize>; 2]> {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let ends = a[start..].iter().rev().zip(b[start..].iter().rev());
    let common = ends.take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..a.len() - common], &b[start..b.len() - common]);
    let anchors = if a.len() + b.len() <= MOST_ITEMS {
        let equal = capture_diff_slices(Algorithm::Myers, a, b)
            .into_iter()
            .filter_map(|step| match step {
                DiffOp::Equal {
                    old_index,
                    new_index,
                    len,
                } => Some((old_index, new_index, len)),
                _ => None,
            });
        equal.collect()
    } else {
        first_matches(a, b)
    };
    let anchors = anchors
        .into_iter()
        .filter(|&(old, _, length)| is_anchor(&a[old..old + length]));
    let (mut gaps, mut from) = (Vec::new(), (0, 0));
    for (old, new, length) in anchors.chain([(a.len(), b.len(), 0)]) {
        if (old, new) != from {
            gaps.push([start + from.0..start + old, start + from.1..start + new]);
        }
        from = (old + length, new + length);
    }
    gaps
}

/// In linear time: the equal stretches that start at an item which `b` has only once.
fn first_matches<T: Eq + std::hash::Hash>(a: &[T], b: &[T]) -> Vec<(usize, usize, usize)> {
    let mut places = foldhash::HashMap::default();
    for (at, item) in b.iter().enumerate() {
        places
            .entry(item)
            .and_modify(|place| *place = None)
            .or_insert(Some(at));
    }
    let (mut matches, mut old, mut reached) = (Vec::new(), 0, 0);
    while old < a.len() {
        match places.get(&a[old]) {
            Some(&Some(new)) if new >= reached => {
                let length = a[old..]
                    .iter()
                    .zip(&b[new..])
                    .take_while(|(a, b)| a == b)
                    .count();
                matches.push((old, new, length));
                (old, reached) = (old + length, new + length);
            }
            _ => old += 1,
        }
    }
    matches
}
