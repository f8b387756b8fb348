//! What `list` and `get` answer about a plan or a state.

mod inventory;
pub mod listing;
pub mod lookup;
pub mod nearest;
pub mod secrets;
mod selection;

use std::borrow::Cow;
use std::sync::Arc;

pub use inventory::Inventory;
pub use listing::ListedObject;
pub use lookup::GetOptions;
pub use secrets::{Secret, SecretKind};
pub use selection::ListOptions;

use crate::model::Model;
use crate::redact::Redactor;

/// A file in clear, beside what may be printed of it.
pub struct Views<'m, 'a> {
    pub clear: Inventory<'m, 'a>,
    pub shown: Inventory<'m, 'a>,
    redactor: Option<&'m Redactor>,
}

/// A model without its secrets, and what took them out.
pub struct Redacted<'a> {
    pub model: Model<'a>,
    pub redactor: Arc<Redactor>,
}

impl<'m, 'a> Views<'m, 'a> {
    /// Without `redacted`, everything is shown.
    pub fn new(clear: &'m Model<'a>, redacted: Option<&'m Redacted<'a>>) -> Self {
        Self {
            clear: Inventory::new(clear),
            shown: Inventory::new(redacted.map_or(clear, |redacted| &redacted.model)),
            redactor: redacted.map(|redacted| &*redacted.redactor),
        }
    }

    /// An address as it may be printed.
    fn address<'t>(&self, address: &'t str) -> Cow<'t, str> {
        self.redactor
            .map_or(address.into(), |redactor| redactor.address(address))
    }
}
