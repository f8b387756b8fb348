//! The paths that force replacement, followed one step at a time, and the edits that they mark.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Edit, Kind, Note, Segment};
use crate::value::Value;

type Steps<'p> = &'p [Value<'p>];

/// What is left of the paths at one place, filed by the next step.
#[derive(Clone, Default)]
pub struct Forcing<'p> {
    /// A path has ended, and covers everything here.
    pub is_whole: bool,
    by_name: BTreeMap<&'p str, Vec<Steps<'p>>>,
    by_index: BTreeMap<i64, Vec<Steps<'p>>>,
    /// A step into a set is the element itself, which redaction may have changed. So any step but
    /// an index leads to every element.
    in_every_element: HashSet<Steps<'p>>,
}

impl<'p> Forcing<'p> {
    pub fn new(paths: impl IntoIterator<Item = Steps<'p>>) -> Self {
        let mut forcing = Self::default();
        for path in paths {
            match path {
                [] => forcing.is_whole = true,
                [Value::Int(index), rest @ ..] => {
                    forcing.by_index.entry(*index).or_default().push(rest);
                }
                [step, rest @ ..] => {
                    if let Some(name) = step.as_str() {
                        forcing.by_name.entry(name).or_default().push(rest);
                    }
                    forcing.in_every_element.insert(rest);
                }
            }
        }
        forcing
    }

    pub fn is_empty(&self) -> bool {
        !self.is_whole && self.by_index.is_empty() && self.in_every_element.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().copied()
    }

    pub fn names_member(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn member(&self, name: &str) -> Self {
        self.below(self.by_name.get(name).into_iter().flatten())
    }

    /// For the element that has these positions before and after.
    pub fn element(&self, old: usize, new: usize) -> Self {
        let positions = std::iter::once(old).chain((new != old).then_some(new));
        let indexed = positions.filter_map(|at| self.by_index.get(&(at as i64)));
        self.below(indexed.flatten().chain(&self.in_every_element))
    }

    fn below<'s>(&'s self, paths: impl Iterator<Item = &'s Steps<'p>>) -> Self {
        let mut inner = Self::new(paths.copied());
        inner.is_whole |= self.is_whole;
        inner
    }
}

/// Marks the edits under a path that forces replacement, unless a longer path has marked some.
/// Only those of the highest [`Weight`] are marked. Returns whether any edit is.
pub fn mark(edits: &mut [Edit]) -> bool {
    if edits.iter().any(|edit| edit.forces_replacement) {
        return true;
    }
    let Some(most) = edits.iter().filter_map(weight).max() else {
        return false;
    };
    for edit in edits {
        edit.forces_replacement = weight(edit) == Some(most);
    }
    true
}

/// How likely an edit is to be the cause of a replacement, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Same,
    /// A default that the service filled in is dropped, or is to be computed again.
    Default,
    Real,
}

fn weight(edit: &Edit) -> Option<Weight> {
    // Paths are still reversed here, so the innermost segment is the first.
    let is_default = |value: &Value| match edit.path.0.first() {
        Some(Segment::Name(name)) => match (&**name, value) {
            (_, Value::Bool(false) | Value::Int(0)) | ("essential", Value::Bool(true)) => true,
            ("protocol", _) => value.as_str() == Some("tcp"),
            _ => value.is_blank(),
        },
        _ => false,
    };
    Some(match (edit.kind, &edit.note, &edit.before) {
        (Kind::Unchanged, ..) => return None,
        (_, Some(Note::Same(_)), _) => Weight::Same,
        (Kind::Remove, _, Some(old)) | (_, Some(Note::Computed), Some(old)) if is_default(old) => {
            Weight::Default
        }
        _ => Weight::Real,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::parse;

    #[test]
    fn a_step_keeps_only_the_paths_that_take_it() {
        let paths =
            parse(r#"[["list",1,"a"],["list",2,"b"],["set",{"c":1},"c"],["all"]]"#).unwrap();
        let forcing = Forcing::new(paths.elements().iter().map(Value::elements));
        let names = |forcing: Forcing| forcing.names().collect::<String>();
        assert!(forcing.member("other").is_empty());
        assert!(forcing.member("list").element(0, 3).is_empty());
        assert_eq!(names(forcing.member("list").element(1, 1)), "a");
        assert_eq!(names(forcing.member("list").element(2, 1)), "ab");
        assert_eq!(names(forcing.member("set").element(7, 8)), "c");
        assert!(!forcing.member("list").is_whole);
        assert!(forcing.member("all").element(0, 0).member("x").is_whole);
    }
}
