//! The inferred values of the creates, whose holes name the objects that they depend on.

use foldhash::HashMap;

use crate::analysis::graph::links::End;
use crate::analysis::graph::unknowns::{forget_inferred, has_nameless_hole};
use crate::model::Change;
use crate::value::{Path, Step, Value, hole};

/// One change's inferred attributes.
pub type Attributes<'a> = Vec<(String, Value<'a>)>;

/// Leaves the change as it was planned, since a hole must not be compared as if it were text.
pub fn take<'a>(change: &mut Change<'a>) -> Attributes<'a> {
    let delta = &mut change.delta;
    let taken = delta.inferred.iter().filter_map(|name| {
        let value = delta.after.get_mut(name)?;
        let inferred = value.clone();
        forget_inferred(value, delta.after_unknown.at(name));
        Some((name.clone(), inferred))
    });
    taken.collect()
}

pub struct Inferred<'a> {
    changes: &'a [Change<'a>],
    attributes: &'a [Attributes<'a>],
    /// By the address as a hole has it.
    numbers: HashMap<String, usize>,
}

impl<'a> Inferred<'a> {
    pub fn new(changes: &'a [Change<'a>], attributes: &'a [Attributes<'a>]) -> Self {
        let numbers = changes.iter().zip(0..);
        let numbers = numbers.filter_map(|(it, at)| Some((hole::name(&it.address)?, at)));
        Self {
            changes,
            attributes,
            numbers: numbers.collect(),
        }
    }

    /// An attribute of a create, unless a hole in it has no name.
    pub fn get(&self, at: usize, name: &str) -> Option<&'a Value<'a>> {
        let (_, value) = self.attributes[at].iter().find(|it| it.0 == name)?;
        (self.changes[at].before().is_null() && !has_nameless_hole(value)).then_some(value)
    }

    /// The change that a hole names, and the path into its value.
    fn target(&self, hole: &str) -> Option<(usize, Path)> {
        hole.match_indices('.').find_map(|(dot, _)| {
            let at = *self.numbers.get(&hole[..dot])?;
            Some((at, hole[dot + 1..].replace('\'', "\"").parse().ok()?))
        })
    }

    /// The attributes that a value's holes name.
    pub fn ends(&self, value: &Value, out: &mut Vec<End<'a>>) {
        let holes = value.as_str().into_iter().flat_map(hole::find);
        for (at, path) in holes.filter_map(|(_, name)| self.target(name?)) {
            let mut names = self.changes[at].after().members().iter().map(|it| &*it.0);
            let is_first = |name: &&str| matches!(path.steps(), [Step::Name(it), ..] if it == name);
            out.push((at, names.find(is_first)));
        }
        let members = value.members().iter().map(|(_, member)| member);
        (value.elements().iter().chain(members)).for_each(|it| self.ends(it, out));
    }

    /// Puts in each hole what it will be once the moves are made. `past` has, for each change, the
    /// one whose old values it will have. `None` if that leaves a hole open.
    pub fn fill(&self, value: &mut Value<'a>, past: &[Option<usize>]) -> Option<()> {
        let Some(text) = value.as_str().map(String::from) else {
            return (value.children_mut()).try_for_each(|(_, child)| self.fill(child, past));
        };
        let (mut filled, mut done) = (String::new(), 0);
        for (place, name) in hole::find(&text) {
            let Some((at, path)) = self.target(name?) else {
                continue;
            };
            let old = self.changes[past[at]?].before().lookup(&path)?;
            if place.len() == text.len() {
                *value = old.clone();
                return Some(());
            }
            filled += &text[done..place.start];
            filled += &old.as_str().map_or_else(|| old.to_string(), String::from);
            done = place.end;
        }
        *value = Value::String((filled + &text[done..]).into());
        Some(())
    }
}
