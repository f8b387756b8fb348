//! The places where two values differ.

use foldhash::HashSet;

use super::{ComparedItem, ComparedKind, Difference};
use crate::analysis::edits::{Differ, Edit, EditPath, Globs, Kind, Mode, Segment};
use crate::model::mask::any_true;
use crate::schema::value_schema::ValueSchema;
use crate::value::{Number, Path, Step, Value};

pub fn path(name: &str) -> Path {
    Path(vec![Step::Name(name.into())])
}

/// What `--ignore` may leave out of one resource or output.
pub struct Ignoring<'i> {
    globs: &'i Globs,
    /// In clear.
    address: String,
    /// The attributes that force a replacement or have a finding, which are never left out.
    vital: Vec<String>,
}

impl<'i> Ignoring<'i> {
    pub fn new(globs: &'i Globs, kind: ComparedKind, address: &str, vital: Vec<String>) -> Self {
        let prefix = if kind == ComparedKind::Output {
            "output."
        } else {
            ""
        };
        Self {
            globs,
            address: format!("{prefix}{address}"),
            vital,
        }
    }

    pub fn covers(&self, path: &EditPath) -> bool {
        let is_vital = |name: &String| path.attribute().is_none_or(|own| own == name);
        !self.vital.iter().any(is_vital) && self.globs.cover_edit(&self.address, path)
    }

    /// An empty name stands for a whole output.
    pub fn covers_attribute(&self, name: &str) -> bool {
        let segment = (!name.is_empty()).then(|| Segment::Name(name.into()));
        self.covers(&EditPath(segment.into_iter().collect()))
    }
}

/// Lists the differences between two values. The clear values decide whether there is any that is
/// not ignored, and the redacted ones give what is shown.
pub struct Reporter<'r> {
    /// What each path starts with, such as `after`.
    pub root: Path,
    pub value_schema: ValueSchema<'r>,
    pub ignoring: Option<&'r Ignoring<'r>>,
}

type Sides<'v> = [Option<&'v Value<'v>>; 2];

impl Reporter<'_> {
    /// For values that have no schema and are never ignored.
    pub fn plain(root: Path) -> Self {
        Self {
            root,
            value_schema: ValueSchema::Untyped,
            ignoring: None,
        }
    }

    pub fn whole(&self, clear: Sides, redacted: Sides, item: &mut ComparedItem) {
        self.report(None, clear, redacted, item);
    }

    /// Names every attribute that differs, even if redaction makes its two values look the same.
    pub fn attributes(&self, clear: [&Value; 2], redacted: [&Value; 2], item: &mut ComparedItem) {
        if !clear.iter().all(|value| matches!(value, Value::Object(_))) {
            return self.whole(clear.map(Some), redacted.map(Some), item);
        }
        for (name, a, b) in clear[0].pairs(clear[1]).filter(|(_, a, b)| a != b) {
            self.report(
                Some(name),
                [a, b],
                redacted.map(|value| value.get(name)),
                item,
            );
        }
    }

    fn report(
        &self,
        attribute: Option<&str>,
        clear: Sides,
        redacted: Sides,
        item: &mut ComparedItem,
    ) {
        let mut shown = self.edits(attribute, redacted);
        if let Some(ignoring) = self.ignoring.filter(|ignoring| !ignoring.globs.is_empty()) {
            let edits = self.edits(attribute, clear);
            let (ignored, kept): (Vec<_>, Vec<_>) =
                edits.iter().partition(|edit| ignoring.covers(&edit.path));
            item.ignored += ignored.len();
            if kept.is_empty() && !ignored.is_empty() {
                return;
            }
            let [ignored, kept] = [ignored, kept]
                .map(|edits| HashSet::from_iter(edits.iter().map(|edit| edit.path.to_path())));
            shown.retain(|edit| {
                let path = edit.path.to_path();
                kept.contains(&path) || !ignored.contains(&path)
            });
        }
        let below_root = |path: Path| self.root.0.iter().cloned().chain(path.0).collect();
        if shown.is_empty() {
            // A name that the redacted values lack is a secret itself.
            let name = attribute.filter(|_| redacted.iter().any(Option::is_some));
            let path = below_root(name.map(path).unwrap_or_default());
            if name.is_some() || item.differences.iter().all(|other| other.path != path) {
                item.differences.push(Difference::new(path, None, None));
            }
        }
        item.differences.extend(shown.into_iter().map(|edit| {
            let (a, moved_from) = match edit.kind {
                Kind::Move { from, .. } => (edit.after.clone(), Some(from)),
                _ => (edit.before, None),
            };
            Difference {
                path: below_root(edit.path.to_path()),
                a,
                b: edit.after,
                moved_from,
                inferred: false,
                references: false,
            }
        }));
    }

    fn edits(&self, attribute: Option<&str>, sides: Sides) -> Vec<Edit> {
        let differ = Differ {
            mode: Mode::Exact,
            value_schema: attribute
                .map_or(self.value_schema, |name| self.value_schema.member(name).0),
            ..Differ::default()
        };
        let mut edits = match sides {
            [Some(a), Some(b)] => differ.edits(a, b),
            [a, b] => Vec::from_iter(a.map(Edit::removed).or(b.map(Edit::added))),
        };
        if let Some(name) = attribute {
            for edit in &mut edits {
                edit.path.0.insert(0, Segment::Name(name.into()));
            }
        }
        edits
    }
}

/// A saved plan stores a number like 0.1 as a string, and only a schema says that it is a number.
/// Where there is none, the other side says so.
pub fn adopt_numbers<'a>(value: &mut Value<'a>, other: &Value<'a>) {
    match (value, other) {
        (value @ Value::String(_), Value::Decimal(digits)) => {
            let numbers = value
                .as_str()
                .and_then(Number::parse)
                .zip(Number::parse(digits));
            if numbers.is_some_and(|(a, b)| a.compare(&b).is_eq()) {
                *value = other.clone();
            }
        }
        (Value::Array(elements), Value::Array(others)) => {
            elements
                .iter_mut()
                .zip(others)
                .for_each(|(element, other)| adopt_numbers(element, other));
        }
        (value, _) => value
            .children_mut()
            .for_each(|(name, member)| adopt_numbers(member, other.at(name))),
    }
}

/// A mask that hides whatever either does.
pub fn either<'a>(a: &Value<'a>, b: &Value<'a>) -> Value<'a> {
    match (a, b) {
        (Value::Null | Value::Bool(false), only) | (only, Value::Null | Value::Bool(false)) => {
            only.clone()
        }
        (Value::Object(_), Value::Object(_)) => Value::Object(
            a.pairs(b)
                .map(|(name, ..)| (name.to_string().into(), either(a.at(name), b.at(name))))
                .collect(),
        ),
        (Value::Array(a), Value::Array(b)) => {
            let pair = |index| {
                either(
                    a.get(index).unwrap_or(&Value::Null),
                    b.get(index).unwrap_or(&Value::Null),
                )
            };
            Value::Array((0..a.len().max(b.len())).map(pair).collect())
        }
        _ => Value::Bool([a, b].into_iter().any(any_true)),
    }
}
