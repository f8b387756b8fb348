//! The paths that force replacement, followed one step at a time.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::value::Value;

type Path<'p> = &'p [Value<'p>];

/// What is left of the paths at one place, filed by the next step.
#[derive(Clone, Default)]
pub struct Forcing<'p> {
    /// A path has ended, and covers everything here.
    pub is_whole: bool,
    by_name: BTreeMap<&'p str, Vec<Path<'p>>>,
    by_index: BTreeMap<i64, Vec<Path<'p>>>,
    /// A step into a set is the element itself, which redaction may have changed. So any step but
    /// an index leads to every element.
    in_every_element: HashSet<Path<'p>>,
}

impl<'p> Forcing<'p> {
    pub fn new(paths: impl IntoIterator<Item = Path<'p>>) -> Self {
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

    pub fn member(&self, name: &str) -> Self {
        self.below(self.by_name.get(name).into_iter().flatten())
    }

    /// For the element that has these positions before and after.
    pub fn element(&self, old: usize, new: usize) -> Self {
        let positions = std::iter::once(old).chain((new != old).then_some(new));
        let indexed = positions.filter_map(|at| self.by_index.get(&(at as i64)));
        self.below(indexed.flatten().chain(&self.in_every_element))
    }

    /// For what a string holds. No path leads there, so any path covers all of it.
    pub fn inside_string(&self) -> Self {
        Self {
            is_whole: !self.is_empty(),
            ..Self::default()
        }
    }

    fn below<'s>(&'s self, paths: impl Iterator<Item = &'s Path<'p>>) -> Self {
        let mut inner = Self::new(paths.copied());
        inner.is_whole |= self.is_whole;
        inner
    }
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
        assert!(forcing.member("list").inside_string().is_whole);
        assert!(forcing.member("all").element(0, 0).member("x").is_whole);
    }
}
