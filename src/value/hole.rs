//! How an inferred value writes a part that is unknown: `${ADDRESS.ATTRIBUTE}`, or `${unknown}`.

use std::ops::Range;

const NAMELESS: &str = "unknown";

pub fn spell(name: Option<&str>) -> String {
    format!("${{{}}}", name.unwrap_or(NAMELESS))
}

/// An address and a path as a hole has them: with `'` around keys, so that JSON in a string stays
/// valid. `None` if a key has a character that would end the hole or need an escape.
pub fn name(address: &str) -> Option<String> {
    let is_awkward = |c: char| matches!(c, '\'' | '\\' | '{' | '}') || c.is_control();
    (!address.contains(is_awkward)).then(|| address.replace('"', "'"))
}

/// The holes in a text of an inferred value, each with its place and its name.
///
/// A policy's variable, such as `${aws:username}`, and a script's `${HOME}` are no holes.
pub fn find(text: &str) -> impl Iterator<Item = (Range<usize>, Option<&str>)> {
    memchr::memmem::find_iter(text.as_bytes(), "${").filter_map(|start| {
        let rest = &text[start + 2..];
        let inside = &rest[..rest
            .find(['{', '}'])
            .filter(|&end| rest[end..].starts_with('}'))?];
        let place = start..start + inside.len() + 3;
        if inside == NAMELESS {
            return Some((place, None));
        }
        let (first, rest) = inside.split_once('.')?;
        let is_address = super::is_identifier(first) && rest.contains('.');
        is_address.then_some((place, Some(inside)))
    })
}

/// Whether all of a text is one hole.
pub fn is_whole(text: &str) -> bool {
    text.starts_with("${")
        && find(text)
            .next()
            .is_some_and(|(place, _)| place.len() == text.len())
}

/// Whether some text for each hole turns `pattern` into `text`.
pub fn could_be(pattern: &str, text: &str) -> bool {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (place, _) in find(pattern) {
        pieces.push(&pattern[start..place.start]);
        start = place.end;
    }
    let Some((first, middle)) = pieces.split_first() else {
        return pattern == text;
    };
    let inside = text
        .strip_prefix(first)
        .and_then(|it| it.strip_suffix(&pattern[start..]));
    let after = |rest: &'_ str, piece: &&str| rest.find(piece).map(|at| at + piece.len());
    inside.is_some_and(|inside| {
        middle
            .iter()
            .try_fold(0, |at, piece| Some(at + after(&inside[at..], piece)?))
            .is_some()
    })
}

#[test]
fn only_addresses_are_holes() {
    let text = "${aws:username}/${a.b['k'].arn}/${HOME}${unknown}${aws:PrincipalTag/a.b.c}${x";
    let found = Vec::from_iter(find(text).map(|(place, name)| (&text[place], name)));
    assert_eq!(
        found,
        [
            ("${a.b['k'].arn}", Some("a.b['k'].arn")),
            ("${unknown}", None)
        ]
    );
}
