//! What the user should know about a result that is still whole.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Collects from any thread. Each text is kept once, and the order doesn't depend on timing.
#[derive(Debug, Default)]
pub struct Warnings(Mutex<BTreeSet<String>>);

impl Warnings {
    pub fn add(&self, text: impl Into<String>) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(text.into());
    }

    pub fn to_vec(&self) -> Vec<String> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }
}
