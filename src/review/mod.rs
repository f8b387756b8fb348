//! A plan as a reviewer needs it: what is dangerous, why, and only what changed.

mod causes;
mod describe;
mod draft;
mod drift;
mod grouping;
mod notation;
mod paths;
mod plan;
mod prose;
mod report;
mod resource;
mod sharing;
mod wording;

pub use plan::review as plan;

pub use report::{
    Edit, EditKind, Facet, Item, Order, PlanReport, Report, Subject, TextLine, Totals, Words,
};

/// What to put in a report.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Leave out the edits.
    pub summary: bool,
    /// Keep only what has one of these facets, if any are given.
    pub only: Vec<Facet>,
    /// Keep only what matches one of these globs, if any are given.
    pub addresses: Vec<String>,
    /// Unchanged lines around a change in text. `None` is all of them, with unchanged attributes too.
    pub context: Option<usize>,
}

impl Report {
    pub fn new(plans: Vec<PlanReport>) -> Self {
        let mut totals = Totals::default();
        plans.iter().for_each(|plan| totals.merge(&plan.totals));
        Self {
            format_version: "1.0",
            totals,
            plans,
        }
    }
}
