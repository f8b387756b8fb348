//! A position in a change: both values, their masks and the paths, stepped through together.

use std::cmp::Ordering;

use super::Action;
use super::pairing::Pair;
use super::paths::{PathTree, Relevance, Step};
use crate::value::{Text, Value};

static NULL: Value = Value::Null;
static TRUE: Value = Value::Bool(true);

type Entry<'a> = (Text<'a>, Value<'a>);

/// The old or the new half of a [`Cursor`].
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) value: &'a Value<'a>,
    /// Whether a null counts as a value, as it does in a list or a map. In an attribute it is the
    /// lack of one.
    pub(crate) explicit: bool,
    pub(crate) sensitive: &'a Value<'a>,
}

impl<'a> Side<'a> {
    fn new(value: Option<&'a Value<'a>>, sensitive: Option<&'a Value<'a>>) -> Self {
        Self {
            value: value.unwrap_or(&NULL),
            explicit: value.is_some(),
            sensitive: sensitive.unwrap_or(&NULL),
        }
    }

    fn element(self, index: Option<usize>) -> Self {
        let at = |value: &'a Value<'a>| value.elements().get(index?);
        Self::new(at(self.value), at(self.sensitive))
    }

    pub(crate) fn is_null(self) -> bool {
        self.value.is_null()
    }

    pub(crate) fn is_absent(self) -> bool {
        self.is_null() && !self.explicit
    }

    pub(crate) fn is_sensitive(self) -> bool {
        self.sensitive.is_true()
    }
}

/// One value's change.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) before: Side<'a>,
    pub(crate) after: Side<'a>,
    /// The mask of what is unknown on the new side.
    pub(crate) unknown: &'a Value<'a>,
    /// The paths from here that force replacement.
    pub(crate) replace: Option<&'a PathTree>,
    pub(crate) relevance: Relevance<'a>,
    /// Whether the schema is known to tell `""` from null, which the legacy SDK cannot. The engines
    /// pass this on to members, and lose it at every other step.
    pub(super) keeps_empty_strings: bool,
    /// The top-level attribute that this is in.
    pub(super) attribute: Option<&'a str>,
}

impl<'a> Cursor<'a> {
    /// The change between two values, with nothing unknown or sensitive.
    pub(crate) fn new(before: Option<&'a Value<'a>>, after: Option<&'a Value<'a>>) -> Self {
        Self {
            before: Side::new(before, None),
            after: Side::new(after, None),
            unknown: &NULL,
            replace: None,
            relevance: Relevance::All,
            keeps_empty_strings: false,
            attribute: None,
        }
        .implicit()
    }

    pub(crate) fn with_masks(
        mut self,
        unknown: Option<&'a Value<'a>>,
        sensitive: [Option<&'a Value<'a>>; 2],
    ) -> Self {
        self.unknown = unknown.unwrap_or(&NULL);
        [self.before.sensitive, self.after.sensitive] = sensitive.map(|mask| mask.unwrap_or(&NULL));
        self
    }

    pub(crate) fn with_paths(self, replace: &'a PathTree, relevance: Relevance<'a>) -> Self {
        Self {
            replace: Some(replace).filter(|paths| !paths.is_empty()),
            relevance,
            ..self
        }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.unknown.is_true()
    }

    pub(crate) fn is_sensitive(&self) -> bool {
        self.before.is_sensitive() || self.after.is_sensitive()
    }

    pub(crate) fn is_null(&self) -> bool {
        self.before.is_null() && self.after.is_null()
    }

    pub(crate) fn forces_replacement(&self) -> bool {
        self.replace.is_some_and(PathTree::ends_here)
    }

    /// The action for the values taken whole.
    pub(super) fn action(&self) -> Action {
        let (before, after) = (self.before, self.after);
        match (before.is_absent(), after.is_absent()) {
            (true, false) => Action::Create,
            (false, true) => Action::Delete,
            _ if std::ptr::eq(before.value, after.value) || before.value == after.value => {
                Action::NoOp
            }
            _ => Action::Update,
        }
    }

    /// A collection's action before its children have had their say.
    pub(super) fn initial_action(&self) -> Action {
        match (self.before.is_null(), self.after.is_null()) {
            (true, false) => Action::Create,
            (false, true) => Action::Delete,
            _ => Action::NoOp,
        }
    }

    /// The old value on both sides.
    pub(crate) fn unchanged(self) -> Self {
        Self {
            after: self.before,
            unknown: &NULL,
            keeps_empty_strings: false,
            ..self
        }
    }

    pub(super) fn removal(self) -> Self {
        Self {
            after: Side::new(None, None),
            unknown: &NULL,
            keeps_empty_strings: false,
            ..self
        }
    }

    pub(super) fn creation(self) -> Self {
        Self {
            before: Side::new(None, None),
            keeps_empty_strings: false,
            ..self
        }
    }

    pub(super) fn unmarked(mut self) -> Self {
        (self.before.sensitive, self.after.sensitive) = (&NULL, &NULL);
        Self {
            keeps_empty_strings: false,
            ..self
        }
    }

    /// With null meaning "not set".
    pub(super) fn implicit(mut self) -> Self {
        (self.before.explicit, self.after.explicit) = (false, false);
        self
    }

    /// With no change unless the change is relevant.
    pub(super) fn if_relevant(self) -> Self {
        if matches!(self.relevance, Relevance::Nothing) {
            self.unchanged()
        } else {
            self
        }
    }

    pub(super) fn with_empty_strings_as_null(mut self) -> Self {
        for side in [&mut self.before, &mut self.after] {
            if matches!(side.value, Value::String(text) if text.is_empty()) {
                side.value = &NULL;
            }
        }
        self
    }

    /// Steps into a pair of elements.
    pub(crate) fn element(&self, pair: Pair) -> Self {
        let (old, new, step) = match pair {
            Pair::Removed(old) => (Some(old), None, Step::Index(old)),
            Pair::Added(new) => (None, Some(new), Step::Index(new)),
            Pair::Both(old, new) => (Some(old), Some(new), Step::Index(old)),
        };
        Self {
            before: self.before.element(old),
            after: self.after.element(new),
            unknown: new
                .and_then(|new| self.unknown.elements().get(new))
                .unwrap_or(&NULL),
            replace: self.replace.and_then(|paths| paths.child(step)),
            relevance: self.relevance.child(step),
            keeps_empty_strings: false,
            attribute: self.attribute,
        }
    }

    /// Starts stepping into members.
    pub(crate) fn members(self) -> Members<'a> {
        let Self {
            before,
            after,
            unknown,
            ..
        } = self;
        let rest = [
            before.value,
            after.value,
            unknown,
            before.sensitive,
            after.sensitive,
        ]
        .map(Value::members);
        Members {
            parent: self,
            rest,
            found: 0,
        }
    }

    /// Unknown on the new side, unless the change is not relevant.
    pub(super) fn made_unknown(self) -> Self {
        Self {
            unknown: &TRUE,
            ..self
        }
        .if_relevant()
    }
}

/// The members of an object or map, in one pass over its sorted keys.
pub(crate) struct Members<'a> {
    parent: Cursor<'a>,
    /// What is left of the old value, the new one, the unknown mask and both sensitivity masks.
    rest: [&'a [Entry<'a>]; 5],
    found: usize,
}

/// How many of [`Members::rest`] say that a member exists: both values and the unknown mask.
const HOLDERS: usize = 3;

impl<'a> Members<'a> {
    /// Steps into a member. Keys must be asked for in ascending order.
    pub(crate) fn get(&mut self, key: &'a str) -> Cursor<'a> {
        let [before, after, unknown, before_sensitive, after_sensitive] =
            self.rest.each_mut().map(|rest| seek(rest, key));
        self.found += [before, after, unknown].iter().flatten().count();
        Cursor {
            before: Side::new(before, before_sensitive),
            after: Side::new(after, after_sensitive),
            unknown: unknown.unwrap_or(&NULL),
            replace: self
                .parent
                .replace
                .and_then(|paths| paths.child(Step::Key(key))),
            relevance: self.parent.relevance.child(Step::Key(key)),
            keeps_empty_strings: self.parent.keeps_empty_strings,
            attribute: self.parent.attribute.or(Some(key)),
        }
        .if_relevant()
    }

    /// About how many members are left.
    pub(super) fn expected(&self) -> usize {
        self.rest[0].len().max(self.rest[1].len())
    }

    /// Goes back to the first key.
    pub(super) fn rewind(&mut self) {
        self.rest = self.parent.members().rest;
    }

    /// Whether some member has not been asked for.
    pub(super) fn missed_any(&self) -> bool {
        let all = self.parent.members().rest;
        self.found < all[..HOLDERS].iter().map(|entries| entries.len()).sum()
    }

    /// The next key of either value, or with `masks` of any mask too.
    pub(crate) fn next_key(&self, masks: bool) -> Option<&'a str> {
        let sources = if masks {
            &self.rest[..]
        } else {
            &self.rest[..2]
        };
        sources
            .iter()
            .filter_map(|rest| Some(&*rest.first()?.0))
            .min()
    }
}

fn seek<'a>(rest: &mut &'a [Entry<'a>], key: &str) -> Option<&'a Value<'a>> {
    while let [(name, value), later @ ..] = *rest {
        // Most names differ in their first byte, which spares a call to compare the rest.
        let first = name.as_bytes().first().cmp(&key.as_bytes().first());
        match first.then_with(|| (**name).cmp(key)) {
            Ordering::Less => *rest = later,
            Ordering::Equal => {
                *rest = later;
                return Some(value);
            }
            Ordering::Greater => break,
        }
    }
    None
}
