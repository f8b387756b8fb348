//! Turns elements into symbols, so that each is hashed once and compared about once.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::RandomState;

use crate::value::Value;

/// Stands for an element, and for all that are equal to it.
pub(crate) type Symbol = usize;

/// The symbols of two collections.
pub(crate) fn symbols<T: Hash + Eq>(
    before: impl Iterator<Item = T>,
    after: impl Iterator<Item = T>,
) -> (Vec<Symbol>, Vec<Symbol>) {
    let mut known: HashMap<T, Symbol> = HashMap::default();
    known.reserve(before.size_hint().0);
    let mut symbol = |element| {
        let next = known.len();
        *known.entry(element).or_insert(next)
    };
    (
        before.map(&mut symbol).collect(),
        after.map(&mut symbol).collect(),
    )
}

/// Hashes of values. Those of arrays are remembered, or else a list inside lists would be hashed
/// again at every level.
#[derive(Default)]
pub(crate) struct Fingerprints<'a> {
    hasher: RandomState,
    arrays: HashMap<*const Value<'a>, u64>,
}

/// A value with its hash.
#[derive(PartialEq)]
pub(crate) struct Fingerprinted<'a>(u64, &'a Value<'a>);

impl Eq for Fingerprinted<'_> {}

impl Hash for Fingerprinted<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0);
    }
}

impl<'a> Fingerprints<'a> {
    pub(crate) fn of_all(&mut self, values: &'a [Value<'a>]) -> Vec<Fingerprinted<'a>> {
        values
            .iter()
            .map(|value| Fingerprinted(self.of(value), value))
            .collect()
    }

    fn of(&mut self, value: &'a Value<'a>) -> u64 {
        match value {
            Value::Object(entries) => entries.iter().fold(1, |hash, (key, member)| {
                let member = self.of(member);
                self.hasher.hash_one((hash, key, member))
            }),
            Value::Array(elements) => {
                let address = std::ptr::from_ref(value);
                if let Some(&hash) = self.arrays.get(&address) {
                    return hash;
                }
                let hash = elements.iter().fold(2, |hash, element| {
                    let element = self.of(element);
                    self.hasher.hash_one((hash, element))
                });
                if !elements.is_empty() {
                    self.arrays.insert(address, hash);
                }
                hash
            }
            _ => self.hasher.hash_one(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    /// Few leaves and names, so that equal and nearly equal values are common.
    fn values() -> impl Strategy<Value = Vec<Value<'static>>> {
        let leaves = vec![Value::Null, Value::Int(1), Value::String("1".into())];
        let value = prop::sample::select(leaves).prop_recursive(3, 6, 2, |inner| {
            let members = btree_map("[ab]".prop_map(Into::into), inner.clone(), 0..3);
            prop_oneof![
                vec(inner, 0..3).prop_map(Value::Array),
                members.prop_map(|members| Value::object(members.into_iter().collect())),
            ]
        });
        vec(value, 0..12)
    }

    proptest! {
        #[test]
        fn symbols_are_equal_exactly_when_values_are(before in values(), after in values()) {
            let mut fingerprints = Fingerprints::default();
            let [old, new] = [&before, &after].map(|side| fingerprints.of_all(side).into_iter());
            let (old, new) = symbols(old, new);
            let all: Vec<_> = before.iter().chain(&after).zip(old.into_iter().chain(new)).collect();
            for (value, symbol) in &all {
                for (other, other_symbol) in &all {
                    prop_assert_eq!(value == other, symbol == other_symbol);
                }
            }
        }
    }
}
