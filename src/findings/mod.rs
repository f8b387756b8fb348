//! What in a plan needs a decision.

mod finding;

pub use finding::{Finding, Location, Severity};

/// The findings of one redacted change, without their locations.
pub fn judge(_change: &crate::model::Change) -> Vec<Finding> {
    Vec::new()
}
