//! Suggestions for a name that is not there.

use std::cmp::Reverse;

/// How many candidates get the costly comparison.
const SHORTLIST: usize = 100;
/// The comparison is quadratic, and nobody mistypes a longer name.
const LONGEST: usize = 1000;
const MOST_LISTED: usize = 20;

/// The end of a message, or nothing if no candidate is near.
pub fn hint<'c>(wrong: &str, candidates: impl Iterator<Item = &'c str>) -> String {
    find(wrong, candidates).map_or(String::new(), |name| format!("; did you mean {name}?"))
}

pub fn find<'c>(wrong: &str, candidates: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    let same = |(a, b): &(u8, u8)| a == b;
    let mut candidates: Vec<_> = candidates
        .filter(|candidate| candidate.len().max(wrong.len()) <= LONGEST)
        .collect();
    // A slip leaves the start and the end as they are.
    candidates.sort_by_cached_key(|&candidate| {
        let start = wrong.bytes().zip(candidate.bytes()).take_while(same);
        let end = wrong
            .bytes()
            .rev()
            .zip(candidate.bytes().rev())
            .take_while(same);
        (Reverse(start.count() + end.count()), candidate)
    });
    candidates.dedup();
    candidates.truncate(SHORTLIST);
    let nearest = similar::get_close_matches(wrong, &candidates, 1, 0.6);
    let nearest = *nearest.first()?;
    candidates.iter().copied().find(|it| *it == nearest)
}

/// The first few, each on a line of its own.
pub fn some_of(names: &[&str]) -> String {
    let mut lines = vec![""];
    lines.extend(names.iter().take(MOST_LISTED));
    let rest = names.len().saturating_sub(MOST_LISTED);
    let more = format!("and {rest} more");
    lines.extend((rest > 0).then_some(&*more));
    lines.join("\n  ")
}
