//! Two values to the typed edits between them, with documents in strings decoded.
//!
//! The engines' diff tree won't do for this: it has to repeat their quirks, some of which hide
//! changes. Nothing here prints, folds or cuts. An edit of little meaning carries a [`Note`] that
//! says so, and the caller decides what to do with it.
//!
//! ```text
//! before  { policy = "{\"rules\": [{\"name\": \"web\", \"port\": 80}]}" }
//! after   { policy = "{\"rules\": [{\"name\": \"web\", \"port\": 443}]}" }
//! edit    Change at policy, decode JSON, rules, element 0 labelled web, port: 80 to 443
//! ```

mod comparer;
mod edit;
mod elements;
mod forcing;
mod globs;
mod labels;
mod pairing;
mod path;
mod policy;
pub mod same;
pub mod spelling;
mod strings;
#[cfg(test)]
mod tests;

pub use edit::{Edit, Kind, Note};
pub use globs::{Globs, PROVIDER_COPIES};
pub use labels::Labeller;
pub use pairing::{Pairs, pair_by_key, pair_elements};
pub use path::{EditPath, Element, Label, Segment};
pub use same::Same;

use crate::embedded::Layer;
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;
use comparer::Comparer;
use forcing::Forcing;

/// Which edits are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// What changes. The order of a set and the spelling of a policy beside a real edit are left out.
    #[default]
    Changes,
    /// Every difference: two values that are not equal have at least one edit, and a policy is
    /// compared as it is written. No value in an edit is a [bare word](Value::is_bare_word).
    Exact,
    /// What changes, and a [`Kind::Unchanged`] for each part that doesn't.
    WithUnchanged,
}

/// How two values are compared. The default needs no schema.
#[derive(Clone, Copy)]
pub struct Differ<'d> {
    pub mode: Mode,
    /// The schema of the values, which tells sets from lists and attributes from map keys.
    pub value_schema: ValueSchema<'d>,
    /// The provider may use the old SDK, which stores `""` for a string that is not set.
    pub is_legacy_sdk: bool,
    /// The object is replaced, so the provider computes its values anew.
    pub is_replaced: bool,
    /// A change's `replace_paths`.
    pub replace_paths: &'d [Vec<Value<'d>>],
}

impl Default for Differ<'_> {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            value_schema: ValueSchema::Untyped,
            is_legacy_sdk: false,
            is_replaced: false,
            replace_paths: &[],
        }
    }
}

impl Differ<'_> {
    /// The edits that lead from `before` to `after`, in the order of the attributes.
    pub fn edits(&self, before: &Value, after: &Value) -> Vec<Edit> {
        let comparer = Comparer {
            mode: self.mode,
            value_schema: self.value_schema,
            forcing: Forcing::new(self.replace_paths.iter().map(Vec::as_slice)),
            layer: Layer::default(),
            is_legacy_sdk: self.is_legacy_sdk,
            is_attribute: false,
            is_recomputed: self.is_replaced,
            is_policy: false,
        };
        let mut edits = Vec::new();
        match (before, after) {
            // Equal objects may still have an attribute that forces replacement.
            (Value::Object(_), Value::Object(_))
                if self.value_schema.declares_names() && !comparer.forcing.is_whole =>
            {
                comparer.members(before, after, &mut edits);
            }
            _ => comparer.compare(before, after, &mut edits),
        }
        edits.iter_mut().for_each(|edit| edit.path.0.reverse());
        edits
    }
}
