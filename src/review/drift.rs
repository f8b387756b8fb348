//! What changed outside the engine, and which planned edits undo it.

use super::resource::Reviewer;
use super::{Edit, EditKind, Facet, Item};
use crate::engine::json::ResourceChange;

fn is_real(edit: &Edit) -> bool {
    !matches!(edit.kind, EditKind::Fold | EditKind::Context)
}

fn attribute(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

impl Reviewer<'_> {
    pub fn drift(self, drift: &ResourceChange) -> Option<Item> {
        let mut item = self.resource(drift)?;
        item.notes = match item.facet {
            Facet::Destroy => vec!["it has been deleted".into()],
            Facet::Unknown => item.notes,
            _ => Vec::new(),
        };
        // In a refresh-only plan, a move is listed among the drift and nowhere else.
        if item.facet != Facet::Move {
            item.facet = Facet::Drift;
            item.subjects[0].facets = vec![Facet::Drift];
            item.subjects[0].moved_from = None;
        }
        Some(item)
    }

    /// Marks the planned edits that put back what drifted, or that overwrite it.
    pub fn relate(self, item: &mut Item, planned: &ResourceChange, drift: &ResourceChange) {
        if drift.change.after.is_null() {
            return item.notes.extend(
                (item.facet == Facet::Create)
                    .then(|| "this undoes drift: it was deleted outside the engine".into()),
            );
        }
        if !matches!(item.facet, Facet::Update | Facet::Replace) {
            return;
        }
        let key = |edit: &Edit, path: &str| {
            (
                path.trim_start_matches('.').to_owned(),
                edit.before.clone(),
                edit.after.clone(),
            )
        };
        let real = |before, after| {
            self.between(planned, before, after)
                .into_iter()
                .filter(is_real)
        };
        // The edits that would undo the drift, and where they are.
        let undoing: foldhash::HashSet<_> = real(&drift.change.after, &drift.change.before)
            .flat_map(|edit| {
                edit.paths
                    .iter()
                    .map(|path| key(&edit, path))
                    .collect::<Vec<_>>()
            })
            .collect();
        let drifted: foldhash::HashSet<_> = undoing.iter().map(|(path, ..)| &**path).collect();
        let mut overwritten = Vec::new();
        for edit in item.edits.iter_mut().filter(|edit| is_real(edit)) {
            let name = attribute(&edit.paths[0]).to_owned();
            // Hidden values are numbered apart in each change, so theirs can't be matched.
            let is_comparable =
                edit.before.is_some() || edit.after.is_some() || !edit.text.is_empty();
            edit.undoes_drift = is_comparable
                && edit
                    .paths
                    .iter()
                    .any(|path| undoing.contains(&key(edit, path)))
                && (edit.text.is_empty()
                    || drift.change.before.at(&name) == planned.change.after.at(&name));
            let drifted = edit
                .paths
                .iter()
                .filter(|path| drifted.contains(path.as_str()));
            if !edit.undoes_drift && !planned.change.after.at(&name).is_unknown() {
                overwritten.extend(drifted.cloned());
            }
        }
        overwritten.sort();
        overwritten.dedup();
        if !overwritten.is_empty() {
            item.notes.push(format!(
                "{} also changed outside the engine",
                overwritten.join(", ")
            ));
        }
    }
}
