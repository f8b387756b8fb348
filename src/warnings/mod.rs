//! What the user should know about a result that is still whole.

mod schemas;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use schemas::{Effect, SchemaWarning};

/// Collects from any thread. Each text is kept once, and the order doesn't depend on timing.
#[derive(Debug, Default)]
pub struct Warnings {
    texts: Mutex<BTreeSet<String>>,
    pub schemas: Arc<SchemaWarning>,
}

impl Warnings {
    pub fn add(&self, text: impl Into<String>) {
        lock(&self.texts).insert(text.into());
    }

    pub fn to_vec(&self) -> Vec<String> {
        let texts = lock(&self.texts).clone();
        texts.into_iter().chain(self.schemas.text()).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
