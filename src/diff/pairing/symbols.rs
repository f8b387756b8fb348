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
