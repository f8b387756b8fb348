//! Remembers the texts that were searched in vain. A plan repeats most of its texts: in other
//! instances, and in its prior state.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::quality::RandomState;

const SLOTS_PER_RESOURCE: usize = 16;

/// A larger table would miss the processor's caches, which costs as much as a search.
const MOST_SLOTS: usize = 1 << 17;

/// A table that all threads share. A text pushes out the one that had its slot. The default one
/// remembers nothing.
#[derive(Default)]
pub struct CleanTexts {
    hashes: Box<[AtomicU64]>,
    /// Seeded anew in each run, so that no input can be made to have two texts with one hash.
    hasher: RandomState,
}

/// One text's place in the table.
pub struct Slot<'t> {
    stored: &'t AtomicU64,
    hash: u64,
}

impl CleanTexts {
    pub fn new(resources: usize) -> Self {
        let slots = (resources * SLOTS_PER_RESOURCE).next_power_of_two();
        Self {
            hashes: (0..slots.min(MOST_SLOTS)).map(|_| 0.into()).collect(),
            hasher: RandomState::default(),
        }
    }

    pub fn slot(&self, text: &str) -> Option<Slot<'_>> {
        let last = self.hashes.len().checked_sub(1)?;
        let hash = self.hasher.hash_one(text);
        Some(Slot {
            stored: &self.hashes[hash as usize & last],
            hash,
        })
    }
}

impl Slot<'_> {
    pub fn is_clean(&self) -> bool {
        self.stored.load(Relaxed) == self.hash
    }

    pub fn set_clean(&self) {
        self.stored.store(self.hash, Relaxed);
    }
}

#[test]
fn a_text_is_not_taken_for_another_in_its_slot() {
    let table = CleanTexts::new(0);
    let [first, second] = ["first", "second"].map(|text| table.slot(text).unwrap());
    assert!(!first.is_clean());
    first.set_clean();
    assert_eq!((first.is_clean(), second.is_clean()), (true, false));
    second.set_clean();
    assert_eq!((first.is_clean(), second.is_clean()), (false, true));
    assert!(CleanTexts::default().slot("first").is_none());
}
