//! Which values are known to be no secret, where no schema says so. All others are withheld.
//!
//! Two things clear an attribute: a name that is never a secret's, and the marks of a saved plan
//! where those are complete. `docs/schemas.md` says where they are.

mod marks;
mod unmarked;

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
pub use unmarked::UnmarkedAttribute;

use crate::read::plan::{Archive, PlanFile};
use crate::schema::{Kind, TypeOf};
use crate::value::Value;

/// What complete marks showed of each type, by provider and type name.
#[derive(Default)]
struct Types(HashMap<String, HashMap<String, [UnmarkedAttribute; Kind::ALL.len()]>>);

/// The plan is read only if some value turns out to lack a schema.
pub struct KnownPlain(LazyLock<Types, Box<dyn FnOnce() -> Types + Send>>);

impl Default for KnownPlain {
    /// For a file whose marks can't be relied on.
    fn default() -> Self {
        Self(LazyLock::new(Box::new(Types::default)))
    }
}

impl KnownPlain {
    pub fn of_plan(plan: Arc<PlanFile>, archive: Arc<Archive>) -> Self {
        // A damaged plan clears nothing, and whatever prints it reports the damage.
        let read = move || marks::read(&plan, &archive).unwrap_or_default();
        Self(LazyLock::new(Box::new(read)))
    }

    /// Whether all that `mask` leaves open in one top-level attribute's value may be printed.
    pub fn clears(&self, of: TypeOf, attribute: &str, value: &Value, mask: &Value) -> bool {
        if value.is_null() || mask.is_true() {
            return true;
        }
        match self.seen(of).and_then(|seen| seen.member(attribute)) {
            Some(seen) => {
                seen.clears(value, mask) || seen.is_unmarked() && is_plain(attribute, value)
            }
            None => is_plain(attribute, value),
        }
    }

    pub fn seen(&self, of: TypeOf) -> Option<&UnmarkedAttribute> {
        Some(&self.0.0.get(of.provider)?.get(of.name)?[of.kind as usize])
    }
}

/// Whether many bundled types have an attribute of this name and none calls it sensitive. A value
/// with objects inside may be a block, whose own attributes the name says nothing about.
pub fn is_plain(attribute: &str, value: &Value) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        include_str!("../../../bundle/plain-names.txt")
            .lines()
            .collect()
    });
    let mut members = value.members().iter();
    NAMES.contains(attribute)
        && value.elements().iter().all(has_no_object)
        && members.all(|(_, member)| has_no_object(member))
}

fn has_no_object(value: &Value) -> bool {
    !matches!(value, Value::Object(_)) && value.elements().iter().all(has_no_object)
}
