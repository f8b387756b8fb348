//! Typed edits to the words and values that a report prints.

use crate::analysis::edits::spelling;
use std::ops::Range;
use std::sync::Arc;

use super::draft::{DraftEdit, Inference};
use super::notation::Notation;
use super::sharing::share;
use super::typed::Changes;
use super::{Edit, EditKind, Facet, prose, wording};
use crate::analysis::edits::{self, EditPath, Kind, Label, Note, Segment};
use crate::embedded::Encoding;
use crate::value::{Value, hole};

/// What a fold of drift that nobody caused is called.
const INCIDENTAL: &str = "incidental, shown by --all-drift";
/// Past this many paths, a fold counts the rest.
const MOST_FOLDED_PATHS: usize = 6;
/// The bytes of a value, or of a fold's paths, that leave room for more on their line.
pub const SHORT: usize = 60;

#[derive(Clone, Copy)]
pub struct Describer {
    /// As in [`ReviewOptions`](super::ReviewOptions).
    pub context: Option<usize>,
}

impl Describer {
    /// What forces replacement comes first, and folds come last.
    pub fn edits(self, facet: Facet, all: &Arc<[DraftEdit]>) -> Vec<Edit> {
        let describe = |runs: Vec<Range<usize>>| {
            let paths = Vec::from_iter(runs.iter().map(|run| &all[run.start].edit.path));
            let mut edit = self.edit(&all[runs[0].clone()], &paths);
            edit.changes = Changes {
                all: Arc::clone(all),
                runs,
            };
            edit
        };
        let mut edits: Vec<_> = share(all).into_iter().map(describe).collect();
        // A new object's short values come first, so that they can share lines.
        let is_new = matches!(facet, Facet::Create | Facet::Read | Facet::Invoke);
        edits.sort_by_key(|edit| {
            let is_long = is_new && edit.after.as_ref().is_some_and(|value| value.len() > SHORT);
            (
                edit.kind == EditKind::Fold,
                !edit.forces_replacement,
                is_long,
            )
        });
        edits
    }

    /// The words for a run of edits that happens at each of `paths`.
    pub fn edit(self, run: &[DraftEdit], paths: &[&EditPath]) -> Edit {
        let (draft, is_whole) = (&run[0], self.context.is_none());
        let edit = &draft.edit;
        let mut out = Edit {
            kind: match edit.kind {
                _ if draft.is_folded => EditKind::Fold,
                Kind::Add => EditKind::Add,
                Kind::Remove => EditKind::Remove,
                Kind::Change | Kind::Move { .. } => EditKind::Change,
                Kind::Unchanged => EditKind::Context,
            },
            paths: spell_paths(draft, paths, is_whole),
            before: None,
            after: None,
            note: None,
            text: Vec::new(),
            forces_replacement: edit.forces_replacement,
            undoes_drift: draft.undoes_drift,
            is_reminder: false,
            changes: Changes::default(),
        };
        if draft.is_folded {
            out.note = Some(edit.note.as_ref().map_or(INCIDENTAL.into(), wording::note));
            return out;
        }
        let mut notes = match (draft.inference, &edit.after) {
            (Inference::Same, _) => {
                vec!["not known until apply, but the source gives the value that it has".into()]
            }
            (Inference::OnlyHoles, Some(after)) => vec![wording::only_holes(after)],
            _ => Vec::from_iter(self.values(run, &mut out)),
        };
        // A hole says as much by itself.
        let is_reference = edit
            .after
            .as_ref()
            .and_then(Value::as_str)
            .is_some_and(hole::is_whole);
        notes.extend(match draft.inference {
            Inference::None => None,
            Inference::Inferred if !is_reference => Some("inferred from the source".into()),
            _ => Some("inferred".into()),
        });
        // With everything listed, the path names the encodings.
        let is_packed = |found: &Encoding| matches!(found, Encoding::Base64 | Encoding::Base64Gzip);
        let packing = edit.path.encodings().find(is_packed).filter(|_| !is_whole);
        notes.extend(packing.map(|found| format!("decoded from {}", spelling::encoding(found))));
        out.note = (!notes.is_empty()).then(|| notes.join("; "));
        out
    }

    /// Fills in the values or the lines of text, and returns the words that go with them.
    fn values(self, run: &[DraftEdit], out: &mut Edit) -> Option<String> {
        let edit = &run[0].edit;
        let notation = Notation {
            is_whole: self.context.is_none(),
            layer: edit.path.layer(),
        };
        let show = |side: for<'e> fn(&'e edits::Edit) -> Option<&'e Value<'static>>| {
            let values = run.iter().filter_map(|draft| side(&draft.edit));
            side(edit).map(|_| notation.show_all(values))
        };
        let note = edit.note.as_ref().filter(|note| **note != Note::Computed);
        let mut words = note.map(wording::note);
        match (edit.kind, &edit.before, &edit.after) {
            (Kind::Move { from, to }, ..) => {
                let is_labelled = matches!(
                    edit.path.0.last(),
                    Some(Segment::Element(element)) if matches!(element.label, Some(Label::Name(_) | Label::Number(..)))
                );
                if !is_labelled {
                    out.after = show(|edit| edit.after.as_ref());
                }
                return Some(wording::moved(from, to));
            }
            (Kind::Unchanged, ..) => words = edit.forces_replacement.then(|| "unchanged".into()),
            _ if note == Some(&Note::Same(edits::Same::NullAndEmpty)) => words = None,
            // The note is all that there is to say.
            (Kind::Change, ..) if note.is_some_and(|note| *note != Note::Widened) => return words,
            (_, Some(Value::Hidden(_)), Some(Value::Hidden(hidden))) => {
                let verb = if run[0].inference == Inference::None {
                    "changes"
                } else {
                    "may change"
                };
                return Some(format!("{} {verb}, and stays hidden", hidden.unnumbered()));
            }
            (_, Some(Value::String(before)), Some(Value::String(after)))
                if prose::is_text(before, after) =>
            {
                out.text = prose::diff(before, after, self.context);
                return words;
            }
            _ => {}
        }
        (out.before, out.after) = (
            show(|edit| edit.before.as_ref()),
            show(|edit| edit.after.as_ref()),
        );
        // The old value is no news, and a large one would read as a removal.
        let is_large = |old: &String| old.len() > SHORT || old.contains('\n');
        if edit.after.as_ref().is_some_and(Value::is_unknown)
            && !notation.is_whole
            && out.before.as_ref().is_some_and(is_large)
        {
            (out.before, out.after) = (None, None);
            return Some("not known until apply".into());
        }
        words
    }
}

pub fn spell_paths(draft: &DraftEdit, paths: &[&EditPath], is_whole: bool) -> Vec<String> {
    let mut spelt = spelling::spell_all(paths, is_whole);
    if draft.is_folded {
        shorten(&mut spelt);
    }
    spelt
}

/// Leaves a fold with few enough paths for one line.
pub fn shorten(paths: &mut Vec<String>) {
    let mut length = 0;
    let fitting = paths.iter().take(MOST_FOLDED_PATHS).take_while(|path| {
        length += path.len();
        length <= SHORT
    });
    let kept = fitting.count().max(1);
    if paths.len() > kept + 1 {
        let rest = format!("and {} more", paths.len() - kept);
        paths.splice(kept.., [rest]);
    }
}
