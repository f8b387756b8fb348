//! Diffs of the elements of lists, tuples, sets and maps.

use super::cursor::Cursor;
use super::pairing::{self, ListRules, Pair, Symbol};
use super::{Diff, Differ, Member, Node, Origin, Relevance, strings};
use crate::value::{Type, Value};

impl<'a> Differ<'a> {
    pub(super) fn typed_list(&mut self, cursor: Cursor<'a>, element: &'a Type) -> Diff<'a> {
        // Positions shift, so a list that is relevant in part is relevant as a whole.
        let cursor = Cursor {
            relevance: Relevance::All,
            ..cursor
        };
        let objects = matches!(element, Type::Object(_));
        self.list(
            cursor,
            |_, _| objects,
            |differ, pair| differ.typed(pair, element),
        )
    }

    pub(super) fn untyped_list(&mut self, cursor: Cursor<'a>) -> Diff<'a> {
        let objects =
            |old: &Value, new: &Value| matches!((old, new), (Value::Object(_), Value::Object(_)));
        self.list(cursor, objects, Self::untyped)
    }

    fn list(
        &mut self,
        cursor: Cursor<'a>,
        are_objects: impl Fn(&Value, &Value) -> bool,
        each: impl Fn(&mut Self, Cursor<'a>) -> Diff<'a>,
    ) -> Diff<'a> {
        let (before, after) = (
            cursor.before.value.elements(),
            cursor.after.value.elements(),
        );
        let diffs = if before.is_empty() || after.is_empty() || std::ptr::eq(before, after) {
            let pairs = pairing::by_index(before.len(), after.len());
            pairs.map(|pair| each(self, cursor.element(pair))).collect()
        } else {
            let pairs_strings = self.dialect.pairs_multiline_strings();
            let related = |old: usize, new: usize| match (&before[old], &after[new]) {
                (Value::String(old), Value::String(new))
                    if pairs_strings && strings::share_a_line(old, new) =>
                {
                    true
                }
                (old, new) => are_objects(old, new),
            };
            let (old, new) = (
                self.fingerprints.of_all(before),
                self.fingerprints.of_all(after),
            );
            let (old, new) = pairing::symbols(old.into_iter(), new.into_iter());
            let pairs = pairing::list(&old, &new, ListRules::of(self.dialect), related);
            let equal = |pair| matches!(pair, Pair::Both(left, right) if old[left] == new[right]);
            (pairs.into_iter())
                .map(|pair| each(self, aliased_if(equal(pair), cursor.element(pair))))
                .collect()
        };
        cursor.parent_of_elements(diffs, |diffs| Node::List(diffs, Origin::Type))
    }

    pub(super) fn tuple(&mut self, cursor: Cursor<'a>, types: &'a [Type]) -> Diff<'a> {
        let diffs = (types.iter().enumerate())
            .map(|(index, ty)| {
                self.typed(cursor.element(Pair::Both(index, index)).if_relevant(), ty)
            })
            .collect();
        cursor.parent_of_elements(diffs, |diffs| Node::List(diffs, Origin::Type))
    }

    /// The diffs of elements that have the same position.
    pub(super) fn indexed_elements<T>(
        &mut self,
        cursor: Cursor<'a>,
        each: impl Fn(&mut Self, Cursor<'a>) -> T,
    ) -> Vec<T> {
        pairing::by_index(
            cursor.before.value.elements().len(),
            cursor.after.value.elements().len(),
        )
        .map(|pair| each(self, cursor.element(pair).if_relevant()))
        .collect()
    }

    /// The diffs of a set's elements, each kept, removed or added.
    pub(super) fn set_elements<T>(
        &mut self,
        cursor: Cursor<'a>,
        each: impl Fn(&mut Self, Cursor<'a>) -> T,
    ) -> Vec<T> {
        let cursor = Cursor {
            relevance: Relevance::All,
            ..cursor
        };
        let (before, after) = (
            cursor.before.value.elements(),
            cursor.after.value.elements(),
        );
        if before.is_empty() || after.is_empty() {
            return self.indexed_elements(cursor, each);
        }
        let masked =
            |mask: &Value, index: usize| mask.elements().get(index).is_some_and(Value::is_true);
        // An element that gains or loses its mark is another element.
        let [old, new] = [cursor.before, cursor.after].map(|side| {
            let values = self
                .fingerprints
                .of_all(side.value.elements())
                .into_iter()
                .enumerate();
            values.map(move |(index, value)| (value, masked(side.sensitive, index)))
        });
        let (old, new) = pairing::symbols(old, new);
        let known: Vec<Option<Symbol>> = (new.into_iter().enumerate())
            .map(|(index, symbol)| (!masked(cursor.unknown, index)).then_some(symbol))
            .collect();
        (pairing::set(&old, &known).into_iter())
            .map(|pair| {
                each(
                    self,
                    aliased_if(matches!(pair, Pair::Both(..)), cursor.element(pair)),
                )
            })
            .collect()
    }

    /// The diffs of a map's entries; with `masks`, also of those that only a mask names.
    pub(super) fn entries(
        &mut self,
        cursor: Cursor<'a>,
        masks: bool,
        each: impl Fn(&mut Self, Cursor<'a>) -> Diff<'a>,
    ) -> Vec<Member<'a>> {
        self.named_entries(cursor, masks, |differ, name, entry| Member {
            name,
            diff: each(differ, entry),
        })
    }

    pub(super) fn named_entries<T>(
        &mut self,
        cursor: Cursor<'a>,
        masks: bool,
        each: impl Fn(&mut Self, &'a str, Cursor<'a>) -> T,
    ) -> Vec<T> {
        let mut members = cursor.members();
        let mut diffs = Vec::with_capacity(members.expected());
        while let Some(name) = members.next_key(masks) {
            diffs.push(each(self, name, members.get(name)));
        }
        diffs
    }
}

/// Makes equal values one value, so that nothing inside them is compared again.
fn aliased_if(equal: bool, mut cursor: Cursor) -> Cursor {
    if equal {
        cursor.after.value = cursor.before.value;
    }
    cursor
}
