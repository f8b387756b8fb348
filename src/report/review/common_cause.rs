//! Finds the one edit, such as `dev` to `prod` in names, that is behind most replacements.

use std::collections::BTreeSet;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Facet;
use super::describe::SHORT;
use super::draft::{Draft, DraftEdit};
use crate::redact::has_hidden;
use crate::value::hole;

/// Fewer replacements are read at a glance.
const FEWEST: usize = 3;

/// One edit that causes more than half of a plan's replacements.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CommonCause {
    /// The text that goes, such as `dev`. It is empty if text is only added.
    pub before: String,
    /// The text that takes its place.
    pub after: String,
    /// The attributes in which it forces a replacement.
    pub attributes: BTreeSet<String>,
    /// The resource that has the edit, if only one has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// How many it causes, with those that follow from them.
    pub replacements: usize,
}

/// The drafts are redacted, and have their root causes.
pub fn find(drafts: &[Draft]) -> Option<CommonCause> {
    let replaced = Vec::from_iter(drafts.iter().filter(|it| it.facet == Facet::Replace));
    let mut followers = HashMap::<&str, Vec<usize>>::default();
    let mut holders = HashMap::<_, Vec<(usize, &DraftEdit)>>::default();
    for (at, draft) in replaced.iter().enumerate() {
        if let Some(root) = &draft.subjects[0].root_cause {
            followers.entry(root).or_default().push(at);
        }
        for edit in draft.edits.iter().filter(|it| it.edit.forces_replacement) {
            if let Some((before, after)) = texts(edit).map(|(old, new)| substitution(old, new)) {
                // That 1 becomes 2 in a name and in a range is chance.
                let is_word = before.chars().chain(after.chars()).any(char::is_alphabetic);
                let scope = edit.edit.path.attribute().filter(|_| !is_word);
                holders
                    .entry((before, after, scope))
                    .or_default()
                    .push((at, edit));
            }
        }
    }
    let address = |at: usize| &replaced[at].subjects[0].address;
    let counted = holders.iter().map(|(key, edits)| {
        let mut caused = Vec::from_iter(edits.iter().map(|it| it.0));
        caused.dedup();
        let direct = caused.len();
        for index in 0..direct {
            caused.extend(
                followers
                    .get(&**address(caused[index]))
                    .into_iter()
                    .flatten(),
            );
        }
        caused.sort_unstable();
        caused.dedup();
        (caused.len(), direct, key)
    });
    let (replacements, direct, key) = counted.max()?;
    if replacements < FEWEST || replacements * 2 <= replaced.len() {
        return None;
    }
    let edits = &holders[key];
    // Where all have the same two values, those say more than the part that differs.
    let whole = texts(edits[0].1).filter(|&(old, new)| {
        old.len().max(new.len()) <= SHORT && edits.iter().all(|it| texts(it.1) == Some((old, new)))
    });
    let (before, after) = whole.unwrap_or((key.0, key.1));
    let attributes = edits.iter().filter_map(|it| it.1.edit.path.attribute());
    (before.len().max(after.len()) <= SHORT).then(|| CommonCause {
        before: before.into(),
        after: after.into(),
        attributes: attributes.map(String::from).collect(),
        address: (direct == 1).then(|| address(edits[0].0).clone()),
        replacements,
    })
}

/// The old and the new string, if they differ and both are wholly known and shown.
fn texts(draft: &DraftEdit) -> Option<(&str, &str)> {
    let edit = &draft.edit;
    let [before, after] = [&edit.before, &edit.after].map(|side| {
        let value = side
            .as_ref()
            .filter(|it| !has_hidden(it, edit.path.layer()))?;
        value.as_str().filter(|it| hole::find(it).next().is_none())
    });
    before.zip(after).filter(|(old, new)| old != new)
}

/// The whole words that differ: `dev` and `prod` for `dev-db.dev` and `prod-db.prod`.
fn substitution<'t>(before: &'t str, after: &'t str) -> (&'t str, &'t str) {
    let (old, new) = (words(before), words(after));
    let mut differing = old.iter().zip(&new).filter(|(a, b)| a != b);
    if old.len() == new.len()
        && let Some(first) = differing.next()
        && differing.all(|it| it == first)
    {
        return (first.0, first.1);
    }
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let head: usize = old[..start].iter().map(|it| it.len()).sum();
    let tail: usize = ends.take_while(|(a, b)| a == b).map(|it| it.0.len()).sum();
    (
        &before[head..before.len() - tail],
        &after[head..after.len() - tail],
    )
}

/// Runs of letters and digits, and each other character.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let end = text
            .find(|it: char| !it.is_alphanumeric())
            .unwrap_or(text.len());
        let (word, rest) = text.split_at(end.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_substitution_is_of_whole_words() {
        for (before, after, expected) in [
            ("dev-db.dev", "prod-db.prod", ("dev", "prod")),
            ("app-test", "app-best", ("test", "best")),
            ("é-app", "é-app-eu", ("", "-eu")),
            ("a-a", "a", ("-a", "")),
            ("x-dev-1", "x-pre-prod-1", ("dev", "pre-prod")),
        ] {
            assert_eq!(super::substitution(before, after), expected);
        }
    }
}
