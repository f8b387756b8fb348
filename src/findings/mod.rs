//! What in a plan needs a decision.

mod finding;

pub use finding::{Finding, Location};
