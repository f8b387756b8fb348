//! A plan as a reviewer needs it: what is dangerous, why, and only what changed.

mod brief;
mod cascades;
mod common_cause;
mod describe;
mod draft;
mod drift;
pub(crate) mod entries;
mod filters;
pub(crate) mod grouping;
mod inferred;
mod locations;
mod many;
mod moves;
pub(crate) mod natural;
mod notation;
mod partial;
mod plan;
mod prose;
mod report;
pub(crate) mod resource;
mod rules;
mod scope;
mod sharing;
mod trimming;
mod typed;
mod unchanged;
pub mod unmatched;
mod wording;

pub(crate) use draft::{INDEX_VARIES, Inference};
pub use entries::Entry;
pub use locations::Root;
pub use partial::Partial;
pub use plan::{Examined, review as plan};
pub use trimming::Keep;

pub use rules::{Denial, Rules};

pub use report::{
    Edit, EditKind, Facet, Item, Order, PlanReport, Report, Subject, TextLine, Totals, Words,
};

/// What to put in a review. Start from `ReviewOptions::default()` and set fields.
///
/// ```
/// use tfjson::{Document, Facet, Options, ReviewOptions};
///
/// let mut dangerous = ReviewOptions::default();
/// dangerous.only = vec![Facet::Destroy, Facet::Replace];
/// let document = Document::open("golden/terraform-1.15.5/every-action/plan.bin", &Options::default())?;
/// assert!(!document.review(&dangerous)?.to_string().contains("null_resource.created"));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// Leave out the edits.
    pub summary: bool,
    /// Keep only what has one of these facets, if any are given.
    pub only: Vec<Facet>,
    /// Keep only what matches one of these globs, if any are given.
    pub addresses: Vec<String>,
    /// Unchanged lines around a change in text. `None` is all of them, with unchanged attributes too.
    pub context: Option<usize>,
    /// Also show and count the drift that nobody caused, such as null against empty or a new etag.
    /// A `context` of `None` does so too.
    pub all_drift: bool,
    /// Only the page shows the unchanged values of a changed block, which take time to find.
    pub(crate) may_be_html: bool,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self {
            summary: false,
            only: Vec::new(),
            addresses: Vec::new(),
            context: Some(2),
            all_drift: false,
            may_be_html: true,
        }
    }
}

/// The review of one or more plans. It holds no secret that redaction finds.
///
/// `Display` gives the text that `tfjson review` prints, and `{:#}` colours it. A width, as in
/// `{:100}`, sets where lines wrap. Collecting several reviews makes one of all their plans.
///
/// ```
/// use tfjson::{Document, Facet, Options, Review, ReviewOptions};
///
/// let review = ["every-action", "aws-destroy-preview"]
///     .iter()
///     .map(|case| format!("golden/terraform-1.15.5/{case}/plan.bin"))
///     .map(|path| Document::open(path, &Options::default())?.review(&ReviewOptions::default()))
///     .collect::<Result<Review, _>>()?;
/// assert!(review.count(Facet::Destroy) > 2);
/// assert!(review.to_markdown(4000)?.len() <= 4000);
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Review(pub(crate) Report);

impl Review {
    pub(crate) fn new(mut plans: Vec<PlanReport>) -> Self {
        many::mark_repeats(&mut plans);
        Self(Report::new(plans))
    }

    /// The same for plans that were found on disk.
    pub(crate) fn of_files(mut plans: Vec<PlanReport>) -> Self {
        many::name_units(&mut plans);
        Self::new(plans)
    }

    /// What needs a decision: for each plan, the most severe first.
    pub fn findings(&self) -> impl Iterator<Item = &crate::Finding> {
        self.0.plans.iter().flat_map(|plan| &plan.findings)
    }

    /// How many resources, outputs or checks have a facet, before any filter.
    pub fn count(&self, facet: Facet) -> usize {
        self.0.totals.0.get(&facet).copied().unwrap_or(0)
    }
}

impl FromIterator<Self> for Review {
    fn from_iter<I: IntoIterator<Item = Self>>(reviews: I) -> Self {
        Self::new(
            reviews
                .into_iter()
                .flat_map(|review| review.0.plans)
                .collect(),
        )
    }
}
