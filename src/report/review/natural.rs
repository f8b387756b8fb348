//! The order in which people count: `k2` before `k10`.

use std::cmp::Ordering;

use super::draft::{Draft, DraftEdit};
use crate::analysis::edits::Segment;

/// Runs of digits compare as numbers, and all else as bytes. Only equal texts are equal.
pub fn order(a: &str, b: &str) -> Ordering {
    let (mut ours, mut theirs) = (a.as_bytes(), b.as_bytes());
    while let (Some(x), Some(y)) = (ours.first(), theirs.first()) {
        let found = if x.is_ascii_digit() && y.is_ascii_digit() {
            take_number(&mut ours).cmp(&take_number(&mut theirs))
        } else {
            (ours, theirs) = (&ours[1..], &theirs[1..]);
            x.cmp(y)
        };
        if found.is_ne() {
            return found;
        }
    }
    ours.len().cmp(&theirs.len()).then_with(|| a.cmp(b))
}

/// The leading digits without their zeros, after their count.
fn take_number<'t>(text: &mut &'t [u8]) -> (usize, &'t [u8]) {
    let length = text.iter().take_while(|c| c.is_ascii_digit()).count();
    let zeros = text.iter().take_while(|&&c| c == b'0').count();
    let digits = &text[zeros..length];
    *text = &text[length..];
    (digits.len(), digits)
}

/// Sorts the neighbours whose addresses agree up to a number or a key. The rest keep the plan's order.
pub fn sort_drafts(drafts: &mut [Draft]) {
    fn stem(draft: &Draft) -> impl Iterator<Item = u8> {
        let address = draft.subjects[0].address.bytes();
        address.take_while(|&c| c != b'[' && !c.is_ascii_digit())
    }
    for alike in drafts.chunk_by_mut(|a, b| stem(a).eq(stem(b))) {
        alike.sort_by(|a, b| order(&a.subjects[0].address, &b.subjects[0].address));
    }
}

/// Sorts edits by the names in their paths, from `depth` on. Elements keep their order.
pub fn sort_edits(edits: &mut [DraftEdit], depth: usize) {
    fn name(draft: &DraftEdit, depth: usize) -> Option<&str> {
        match draft.edit.path.0.get(depth)? {
            Segment::Name(name) => Some(name),
            _ => None,
        }
    }
    let is_numbered = |name: &str| name.bytes().any(|c| c.is_ascii_digit());
    let mut names = edits.iter().map(|draft| name(draft, depth));
    if names.clone().flatten().any(is_numbered) && names.all(|name| name.is_some()) {
        edits.sort_by(|a, b| {
            let [a, b] = [a, b].map(|draft| name(draft, depth).unwrap_or_default());
            order(a, b)
        });
    }
    for below in edits.chunk_by_mut(|a, b| a.edit.path.0.get(depth) == b.edit.path.0.get(depth)) {
        if below.len() > 1 && depth < below[0].edit.path.0.len() {
            sort_edits(below, depth + 1);
        }
    }
}

#[test]
fn numbers_count_wherever_they_stand() {
    let sorted = [
        "",
        "-",
        "02",
        "2",
        "10",
        "a",
        "k1",
        "k1a2",
        "k1a10",
        "k2",
        "k10",
        "k99999999999999999999",
        "k100000000000000000000",
        "k_",
        "é",
    ];
    for (i, a) in sorted.iter().enumerate() {
        for (j, b) in sorted.iter().enumerate() {
            assert_eq!(order(a, b), i.cmp(&j), "{a} {b}");
        }
    }
}
