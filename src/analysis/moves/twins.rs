//! Tells objects with the same values apart by their addresses.

use foldhash::HashMap;

use super::pool::hash;
use crate::address::{Key, ResourceAddress};
use crate::model::Change;

/// A part of an address that a refactor leaves alone.
#[derive(Clone, Copy)]
pub enum Hint {
    /// A module is renamed.
    NameAndKeys,
    /// A resource goes to another module.
    InModule,
    /// A resource with instances is renamed.
    Keys,
}

impl Hint {
    /// Pairs the twins whose addresses share a part that no other twin has.
    pub fn pair(
        self,
        changes: &[Change],
        destroys: &mut Vec<usize>,
        creates: &mut Vec<usize>,
        pairs: &mut Vec<(usize, usize)>,
    ) {
        let is_one_block = |all: &[usize]| {
            all.windows(2)
                .all(|two| changes[two[0]].name == changes[two[1]].name)
        };
        if matches!(self, Self::Keys) && !(is_one_block(destroys) && is_one_block(creates)) {
            return;
        }
        let part = |at: usize| self.of(&changes[at].address);
        let mut sides: HashMap<u64, [Vec<usize>; 2]> = HashMap::default();
        for (side, all) in [&*destroys, &*creates].into_iter().enumerate() {
            for (part, at) in all.iter().filter_map(|&at| Some((part(at)?, at))) {
                sides.entry(part).or_default()[side].push(at);
            }
        }
        sides.retain(|_, sides| sides.iter().all(|side| side.len() == 1));
        pairs.extend(sides.values().map(|[from, to]| (from[0], to[0])));
        for all in [destroys, creates] {
            all.retain(|&at| !part(at).is_some_and(|part| sides.contains_key(&part)));
        }
    }

    fn of(self, address: &str) -> Option<u64> {
        let address = ResourceAddress::parse(address).ok()?;
        let keys = address.module.calls.iter().map(|call| &call.key);
        let keys = keys.chain([&address.key]).filter(|key| **key != Key::None);
        let keys: Vec<_> = keys.collect();
        match self {
            Self::NameAndKeys => Some(hash((address.name, keys))),
            Self::InModule => Some(hash((address.name, &address.key))),
            Self::Keys => (!keys.is_empty()).then(|| hash(keys)),
        }
    }
}
