//! AWS's policy language, and whether one set of policies allows a request that another doesn't.
//!
//! A statement is a set of requests: the product of a set of actions, of resources, of principals
//! and of values for each condition key. [`Search`] looks for a request in the difference, one
//! dimension at a time, and tries one value for each way in which the statements can split it.

mod condition;
mod pattern;
mod search;
mod statement;
#[cfg(test)]
mod tests;

pub use pattern::{Pattern, is_open, readable};
pub use search::{Obstacle, Permissions, Request, Search};
pub use statement::{Dimension, Effect, Element, Statement};

/// The comparison is past its bound on work.
#[derive(Debug)]
pub struct TooComplex;

/// What one comparison may still do. A unit is about one match of a pattern.
pub struct Budget(std::cell::Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self(crate::limits::POLICY_WORK.into())
    }
}

impl Budget {
    fn spend(&self, work: usize) -> Result<(), TooComplex> {
        self.0
            .set(self.0.get().checked_sub(work).ok_or(TooComplex)?);
        Ok(())
    }
}
