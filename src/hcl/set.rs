//! The order of a set's elements, and which of them are the same.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::constant::{Collection, Constant};
use crate::value::quote;

/// Drops repeats and sorts: known values, then unknown, then null. Primitives go by value, and
/// anything else by the text that the engines hash it to.
pub(super) fn arrange(mut items: Vec<Constant>) -> Vec<Constant> {
    let mut seen = HashSet::default();
    items.retain(|item| {
        item.to_value()
            .is_none_or(|value| seen.insert((hash_text(item), value)))
    });
    let mut keyed: Vec<_> = items
        .into_iter()
        .map(|item| (hash_text(&item), item))
        .collect();
    keyed.sort_by(
        |(left_text, left), (right_text, right)| match (left, right) {
            (Constant::String(left), Constant::String(right)) => left.cmp(right),
            // The text tells `-0` from `0`.
            (Constant::Number(left), Constant::Number(right)) => {
                left.compare(right).then_with(|| left_text.cmp(right_text))
            }
            _ => by_absence(left, right).then_with(|| left_text.cmp(right_text)),
        },
    );
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn by_absence(left: &Constant, right: &Constant) -> Ordering {
    let rank = |item: &Constant| (matches!(item, Constant::Null(_)), item.is_unknown());
    rank(left).cmp(&rank(right))
}

fn hash_text(item: &Constant) -> Vec<u8> {
    let mut text = Vec::new();
    append_hash_text(&mut text, item);
    text
}

fn append_hash_text(text: &mut Vec<u8>, item: &Constant) {
    let (brackets, mut keys) = match item {
        Constant::Unknown(_) => return text.push(b'?'),
        Constant::Null(_) => return text.push(b'~'),
        Constant::Bool(flag) => return text.push(if *flag { b'T' } else { b'F' }),
        Constant::Number(number) => return text.extend(number.ten_digits().bytes()),
        Constant::String(string) => return quote::go(text, string),
        Constant::Mapping(Some((Collection::Map, _)), members) => (b"{}", Some(members.keys())),
        Constant::Sequence(Some(_), _) => (b"[]", None),
        Constant::Sequence(..) | Constant::Mapping(..) => (b"<>", None),
    };
    text.push(brackets[0]);
    for child in item.children() {
        if let Some(key) = keys.as_mut().and_then(Iterator::next) {
            quote::go(text, key);
            text.push(b':');
        }
        append_hash_text(text, child);
        text.push(b';');
    }
    text.push(brackets[1]);
}
