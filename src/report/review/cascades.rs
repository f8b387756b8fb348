//! Says which change causes each replacement.

use foldhash::HashMap;

use super::Facet;
use super::draft::Draft;
use super::entries::{Entry, Source};
use crate::analysis::causes::{Cause, Changed};
use crate::error::Result;
use crate::model::Change;
use crate::parallel;
use crate::value::Value;

/// What the tracing needs of the plan's changes, or nothing if none is a replacement.
pub fn changes<'e>(entries: &'e [Entry], sources: &[Source]) -> Result<Vec<Changed<'e>>> {
    let has_any = entries.iter().any(|entry| entry.facet() == Facet::Replace);
    parallel::map(if has_any { entries.len() } else { 0 }, |index| {
        let change = sources[index].change();
        Ok(change
            .map(|it| changed(&entries[index], it))
            .unwrap_or_default())
    })
}

/// Each change has the cause and the draft at its index.
pub fn explain(
    changes: &[Changed],
    causes: Vec<Option<Cause>>,
    drafts: &mut [Draft],
    is_summary: bool,
) {
    let mut reasons: HashMap<usize, String> = HashMap::default();
    for cause in causes.iter().flatten() {
        (reasons.entry(cause.root)).or_insert_with(|| root_reason(&drafts[cause.root]));
    }
    for (index, cause) in causes.into_iter().enumerate() {
        let Some(cause) = cause else {
            let forcing = &changes[index].forcing;
            if is_summary && !forcing.is_empty() {
                (drafts[index].notes).push(format!("because of {}", forcing.join(", ")));
            }
            continue;
        };
        let [root, previous] =
            [cause.root, cause.through].map(|at| drafts[at].subjects[0].address.clone());
        let through = match cause.through == cause.root {
            true => String::new(),
            false => format!(", through {previous}"),
        };
        let draft = &mut drafts[index];
        (draft.notes).push(format!("because {root} {}{through}", reasons[&cause.root]));
        draft.subjects[0].root_cause = Some(root);
        draft.subjects[0].caused_by = Some(previous);
    }
}

fn changed<'e>(entry: &'e Entry, change: &Change) -> Changed<'e> {
    let facet = entry.facet();
    let paths = change
        .delta
        .replace_paths
        .iter()
        .filter(|_| facet == Facet::Replace);
    let mut forcing =
        Vec::from_iter(paths.filter_map(|path| Some(String::from(path.first()?.as_str()?))));
    forcing.sort();
    forcing.dedup();
    let is_inferred = |name: &str| change.delta.inferred.iter().any(|it| it == name);
    let differing = change
        .before()
        .pairs(change.after())
        .filter_map(|(name, old, new)| {
            Some((name, new?))
                .filter(|(_, new)| old.unwrap_or(&Value::Null) != *new || is_inferred(name))
        });
    let unknown = differing
        .clone()
        .filter(|(name, value)| !value.is_wholly_known() || is_inferred(name));
    Changed {
        address: &entry.address,
        is_new: matches!(facet, Facet::Create | Facet::Replace),
        is_replaced: facet == Facet::Replace,
        is_read: facet == Facet::Read,
        by_trigger: change.reason == "replace_by_triggers",
        forcing,
        unknown: unknown.map(|(name, _)| name.into()).collect(),
        changed: differing.map(|(name, _)| name.into()).collect(),
    }
}

/// What follows the address of a cascade's root.
fn root_reason(root: &Draft) -> String {
    let paths = root.leading_paths(3);
    match (root.facet, root.notes.first()) {
        (Facet::Create, _) => "is created".into(),
        (Facet::Read, _) => "is not read until apply".into(),
        _ if !paths.is_empty() => format!("changes its {}", paths.join(", ")),
        (Facet::Replace, Some(reason)) => format!("is replaced ({reason})"),
        _ => "changes".into(),
    }
}
