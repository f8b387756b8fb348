//! The structure that the engines see inside strings: JSON documents and lines.

use foldhash::HashSet;

use super::pairing::{self, ListRules, Pair};
use super::rounding;
use crate::dialect::Dialect;
use crate::value::{Value, json};

/// The JSON object or array that a string holds from its first byte on.
pub(crate) fn document(string: &str, dialect: Dialect) -> Option<Value<'_>> {
    if !string.starts_with(['{', '[']) {
        return None;
    }
    let parse = if dialect.ignores_text_after_json() {
        json::parse_prefix
    } else {
        json::parse
    };
    let mut document = parse(string).ok()?;
    (dialect.prints_exact_numbers() || rounding::round_numbers(&mut document)).then_some(document)
}

/// A string's lines. One that has several is trimmed first.
pub(crate) fn lines(string: &str) -> Vec<&str> {
    if string.contains('\n') {
        string.trim().split('\n').collect()
    } else {
        vec![string]
    }
}

/// Pairs lines as the elements of a list are paired.
pub(crate) fn pair_lines(before: &[&str], after: &[&str], dialect: Dialect) -> Vec<Pair> {
    let (before, after) = pairing::symbols(before.iter(), after.iter());
    pairing::list(&before, &after, ListRules::of(dialect), |_, _| false)
}

/// Whether either string has several lines, and some line is in both.
pub(super) fn share_a_line(before: &str, after: &str) -> bool {
    if !before.contains('\n') && !after.contains('\n') {
        return false;
    }
    let lines: HashSet<&str> = before.split('\n').collect();
    after.split('\n').any(|line| lines.contains(line))
}
