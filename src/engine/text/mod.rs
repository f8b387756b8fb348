//! The engines' human output, byte for byte.
//!
//! `plan` and `state` lay out the page, `resource` and `heading` draw one resource, and a
//! `Printer` appends diff trees to a buffer.

mod buffer;
mod collections;
mod heading;
mod operation;
mod plan;
mod printer;
mod resource;
mod state;
mod strings;
#[cfg(test)]
mod tests;

use crate::engine::diff::Cursor;
use crate::redact::known_plain::KnownPlain;
use crate::schema::TypeOf;
use crate::warnings::SchemaWarning;

pub(crate) use plan::plan;
pub(crate) use state::state;

/// How to draw a plan or a state.
#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    pub(crate) color: bool,
    /// The terminal's columns; the engines take 78 where there is no terminal. Only prose wraps.
    pub(crate) width: usize,
    pub(crate) show_sensitive: bool,
    /// With this, a value that no schema describes and nothing clears is `(value withheld)`.
    pub(crate) withholding: Option<(&'a KnownPlain, &'a SchemaWarning)>,
}

impl Options<'_> {
    /// Answers [`crate::engine::diff::Differ::withholding`] for the object at `cursor`.
    fn withholds(&self, of: TypeOf, cursor: Cursor, attribute: Option<&str>) -> bool {
        let Some((known_plain, _)) = self.withholding else {
            return false;
        };
        !attribute.is_some_and(|name| {
            let mut sides = [cursor.before, cursor.after].into_iter();
            sides.all(|side| {
                known_plain.clears(of, name, side.value.at(name), side.sensitive.at(name))
            })
        })
    }
}
