//! Two values to the edits between them.
//!
//! The engines' diff tree won't do for this: it has to repeat their quirks, some of which hide changes.
//! Each function here returns edits whose paths start at the values that it was given.

use foldhash::HashMap;

use super::forcing::Forcing;
use super::notation::{Notation, step};
use super::{Edit, EditKind};
use crate::embedded::Layer;
use crate::redact::is_label;
use crate::schema::guide::Guide;
use crate::value::{Type, Value};

pub const NULL_AGAINST_EMPTY: &str = "null against empty";
pub const KNOWN_AFTER_APPLY: &str = "known after apply";

/// What holds where two values are compared.
#[derive(Clone)]
pub struct Place<'p> {
    pub guide: Guide<'p>,
    pub forcing: Forcing<'p>,
    pub context: Option<usize>,
    pub layer: Layer,
    /// The provider may use the old SDK, which can't tell null from `""`, `false` or 0.
    pub is_legacy: bool,
    /// The provider computes this anew, so it is no news that it becomes unknown.
    pub is_renewed: bool,
    /// Inside an IAM policy, where every list is a set.
    pub is_policy: bool,
}

impl<'p> Place<'p> {
    pub fn new(guide: Guide<'p>, context: Option<usize>) -> Self {
        Self {
            guide,
            forcing: Forcing::default(),
            context,
            layer: Layer::default(),
            is_legacy: false,
            is_renewed: false,
            is_policy: false,
        }
    }

    pub fn is_forced(&self) -> bool {
        self.forcing.is_whole
    }

    pub fn notation(&self) -> Notation {
        Notation {
            is_whole: self.context.is_none(),
            layer: self.layer,
        }
    }

    pub fn diff(&self, before: &Value, after: &Value) -> Vec<Edit> {
        let mut edits = if before == after {
            Vec::new()
        } else {
            self.unequal(before, after)
        };
        // A replacement is never left without its cause, even if nothing there differs.
        if self.is_forced()
            || !self.forcing.is_empty() && !edits.iter().any(|edit| edit.forces_replacement)
        {
            edits
                .iter_mut()
                .filter(|edit| edit.kind != EditKind::Context)
                .for_each(|edit| edit.forces_replacement = true);
        }
        edits
    }

    fn unequal(&self, before: &Value, after: &Value) -> Vec<Edit> {
        let is_collection = |value: &Value| matches!(value, Value::Array(_) | Value::Object(_));
        let is_hidden = |value: &Value| {
            value
                .as_str()
                .or(value.members().first().map(|(name, _)| &**name))
                .is_some_and(is_label)
        };
        match (before, after) {
            (_, Value::Unknown(_)) if self.is_renewed || before.is_blank() => {
                vec![self.fold(KNOWN_AFTER_APPLY, before, after)]
            }
            (_, Value::Unknown(_)) => vec![self.becomes_unknown(before, after)],
            (Value::Null, unset) | (unset, Value::Null) if self.is_unset(unset) => {
                vec![self.fold(NULL_AGAINST_EMPTY, before, after)]
            }
            // Key by key, as if the map had been empty, so that it reads like the same change elsewhere.
            (Value::Null, Value::Object(_)) | (Value::Object(_), Value::Null)
                if matches!(self.guide, Guide::Typed(Type::Map(_)))
                    && !is_hidden(before)
                    && !is_hidden(after) =>
            {
                self.members(before, after)
            }
            (Value::Null, _) => vec![self.added(after)],
            (_, Value::Null) => vec![self.removed(before)],
            _ if is_hidden(before) && is_hidden(after) => {
                vec![Edit::new(EditKind::Change, "").noted(format!(
                    "{} changes, and stays hidden",
                    self.notation().show(after)
                ))]
            }
            _ if is_hidden(before) || is_hidden(after) => vec![self.changed(before, after)],
            (Value::Object(_), Value::Object(_)) => self.members(before, after),
            (Value::Array(before), Value::Array(after)) => self.elements(before, after),
            (Value::Array(_), one) | (one, Value::Array(_))
                if self.is_policy && !is_collection(one) =>
            {
                self.elements(
                    super::policy::one_or_many(before),
                    super::policy::one_or_many(after),
                )
            }
            (Value::String(before), Value::String(after)) => self.strings(before, after),
            _ => vec![self.changed(before, after)],
        }
    }

    /// Whether a value means the same as null here.
    fn is_unset(&self, value: &Value) -> bool {
        match value {
            _ if self.layer.is_inner() => false,
            Value::Array(_) | Value::Object(_) => value.is_blank(),
            _ => {
                self.is_legacy
                    && (value.is_blank() || matches!(value, Value::Bool(false) | Value::Int(0)))
            }
        }
    }

    pub fn members(&self, before: &Value, after: &Value) -> Vec<Edit> {
        let skips_equal = self.forcing.is_empty() && self.context.is_some();
        let pairs = before
            .pairs(after)
            .filter(|(_, old, new)| !skips_equal || old != new);
        let mut names: Vec<&str> = pairs.map(|(name, ..)| name).collect();
        // A write-only attribute can force replacement and be in neither.
        names.extend(self.forcing.names());
        names.sort_unstable();
        names.dedup();
        let is_map = !self.guide.declares_names();
        let mut edits = Vec::new();
        for name in names {
            let (old, new) = (before.get(name), after.get(name));
            let place = Self {
                guide: self.guide.member(name).0,
                forcing: self.forcing.member(name),
                is_renewed: self.is_renewed || self.guide.computes(name),
                layer: self.layer.deeper(),
                ..*self
            };
            let mut inner = match (old, new) {
                // A map's key counts even if its value is empty.
                (None, Some(new)) if is_map => vec![Edit {
                    forces_replacement: place.is_forced(),
                    ..place.added(new)
                }],
                (Some(old), None) if is_map => vec![Edit {
                    forces_replacement: place.is_forced(),
                    ..place.removed(old)
                }],
                _ => place.diff(old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null)),
            };
            let is_cause = !place.forcing.is_empty() && !self.is_forced();
            if inner.is_empty()
                && (is_cause || self.context.is_none() && !after.at(name).is_blank())
            {
                let unchanged = Edit {
                    after: Some(place.notation().show(after.at(name))),
                    forces_replacement: is_cause,
                    ..Edit::new(EditKind::Context, "")
                };
                inner.push(if is_cause {
                    unchanged.noted("unchanged")
                } else {
                    unchanged
                });
            }
            edits.extend(prefixed(&step(name), inner));
        }
        edits
    }

    /// What forces a replacement is never folded.
    pub fn fold(&self, sort: &str, before: &Value, after: &Value) -> Edit {
        match (self.forcing.is_empty() && self.context.is_some(), after) {
            (true, _) => Edit::new(EditKind::Fold, "").noted(sort),
            (false, Value::Unknown(_)) => self.becomes_unknown(before, after),
            (false, _) => self.changed(before, after),
        }
    }

    /// The old value is no news, and a large one would read as a removal.
    fn becomes_unknown(&self, before: &Value, after: &Value) -> Edit {
        let edit = self.changed(before, after);
        let is_large = edit
            .before
            .as_ref()
            .is_some_and(|old| old.len() > 60 || old.contains('\n'));
        if is_large && self.context.is_some() {
            Edit::new(EditKind::Change, "").noted("not known until apply")
        } else {
            edit
        }
    }

    pub fn added(&self, value: &Value) -> Edit {
        Edit {
            after: Some(self.notation().show(value)),
            ..Edit::new(EditKind::Add, "")
        }
    }

    pub fn removed(&self, value: &Value) -> Edit {
        Edit {
            before: Some(self.notation().show(value)),
            ..Edit::new(EditKind::Remove, "")
        }
    }

    pub fn changed(&self, before: &Value, after: &Value) -> Edit {
        let show = |value| Some(self.notation().show(value));
        Edit {
            before: show(before),
            after: show(after),
            ..Edit::new(EditKind::Change, "")
        }
    }
}

pub fn prefixed(step: &str, edits: Vec<Edit>) -> impl Iterator<Item = Edit> {
    edits.into_iter().map(move |mut edit| {
        edit.paths
            .iter_mut()
            .for_each(|path| path.insert_str(0, step));
        edit
    })
}

/// Past this, a fold counts its paths and doesn't name them.
const MOST_PATHS: usize = 6;

/// Makes paths start at the resource, and says once what happens at several: in `tags` and
/// `tags_all`, say. Folds come last.
pub fn finish(edits: Vec<Edit>) -> Vec<Edit> {
    let mut finished: Vec<Edit> = Vec::new();
    let mut places: HashMap<Edit, usize> = HashMap::default();
    for mut edit in edits {
        let paths = edit
            .paths
            .iter()
            .map(|path| path.strip_prefix('.').unwrap_or(path).to_owned())
            .collect::<Vec<_>>();
        let below = |path: &String| path.find(['.', '[']).map(|start| path[start..].to_owned());
        edit.paths = match edit.kind {
            EditKind::Fold => Vec::new(),
            _ => paths
                .iter()
                .map(|path| below(path).unwrap_or_else(|| path.clone()))
                .collect(),
        };
        let index = *places.entry(edit).or_insert_with_key(|edit| {
            finished.push(Edit {
                paths: Vec::new(),
                ..edit.clone()
            });
            finished.len() - 1
        });
        finished[index].paths.extend(paths);
    }
    finished.sort_by_key(|edit| (edit.kind == EditKind::Fold, !edit.forces_replacement));
    finished
}

/// Leaves a fold with few enough paths for one line.
pub fn shorten(fold: &mut Edit) {
    let fitting = fold
        .paths
        .iter()
        .take(MOST_PATHS)
        .scan(0, |length, path| {
            Some(*length + path.len()).inspect(|sum| *length = *sum)
        })
        .take_while(|&length| length <= 60);
    let kept = fitting.count().max(1);
    if fold.kind == EditKind::Fold && fold.paths.len() > kept + 1 {
        let rest = format!("and {} more", fold.paths.len() - kept);
        fold.paths.splice(kept.., [rest]);
    }
}
