//! Numbers the secrets of one resource, as [`Hidden`] describes.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::value::{Hidden, Reason};

#[derive(Clone, Default)]
pub struct Labels {
    /// By attribute, the label of each secret seen in it.
    numbers: HashMap<String, HashMap<String, Hidden>>,
    attribute: String,
}

impl Labels {
    #[inline]
    pub fn enter(&mut self, attribute: &str) {
        attribute.clone_into(&mut self.attribute);
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn has_any_in(&self, attribute: &str) -> bool {
        self.numbers.contains_key(attribute)
    }

    pub fn get(&mut self, reason: Reason, secret: &str) -> Hidden {
        let numbers = self.numbers.entry(self.attribute.clone()).or_default();
        let next = Hidden {
            number: numbers.len() + 1,
            ..Hidden::new(reason)
        };
        Hidden {
            reason,
            ..*numbers.entry(secret.into()).or_insert(next)
        }
    }

    /// Each secret, with its label.
    pub fn hidden(&self) -> impl Iterator<Item = (&str, Hidden)> {
        let all = self.numbers.values().flatten();
        all.map(|(secret, label)| (&**secret, *label))
    }

    /// For each attribute, a digest of its secrets in the order of their numbers.
    pub fn digests(&self) -> Vec<(String, u64)> {
        let digest = |numbers: &HashMap<String, Hidden>| {
            let mut secrets: Vec<_> = numbers
                .iter()
                .map(|(secret, label)| (label.number, secret))
                .collect();
            secrets.sort();
            FixedState::default().hash_one(secrets)
        };
        self.numbers
            .iter()
            .map(|(attribute, numbers)| (attribute.clone(), digest(numbers)))
            .collect()
    }
}
