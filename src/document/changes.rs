//! What a plan and its review say, for programs.

use super::Document;
use crate::analysis::edits::{EditPath, spelling};
use crate::report::review::{INDEX_VARIES, Inference, Item, Subject};
use crate::{Facet, Location, Path, Result, Review, ReviewOptions, Step, Value};

/// What `-detailed-exitcode` tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlanStatus {
    /// Applying it would do nothing.
    NoChanges,
    /// Applying it would do something.
    Changes,
    /// Planning failed, so it is not whole.
    Errored,
}

impl Document {
    /// Whether this plan has changes or is errored, without decoding its values.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::has_changes`] does.
    pub fn status(&self) -> Result<PlanStatus> {
        Ok(match self.outcome()? {
            outcome if outcome.errored => PlanStatus::Errored,
            outcome if outcome.has_changes => PlanStatus::Changes,
            _ => PlanStatus::NoChanges,
        })
    }
}

impl ReviewOptions {
    /// Saves time where [`Review::to_html`] won't be called: the page would lack the unchanged
    /// values of a changed block.
    pub fn skip_html(&mut self) -> &mut Self {
        self.may_be_html = false;
        self
    }
}

/// What a review says of one resource instance, output, check or action. It has been redacted.
///
/// ```
/// use tfjson::{Document, Options, ReviewOptions};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-subnet-cascade/plan.bin", &Options::default())?;
/// let review = document.review(&ReviewOptions::default())?;
/// for change in review.changes() {
///     for edit in change.edits().filter(|edit| edit.forces_replacement) {
///         println!("{}.{}: {:?} -> {:?}", change.address, edit.name(), edit.before, edit.after);
///     }
/// }
/// assert!(review.changes().any(|change| change.root_cause.is_some()));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReviewedChange<'r> {
    /// The name of its plan.
    pub plan: &'r str,
    /// Its address.
    pub address: &'r str,
    /// The key of a deposed object.
    pub deposed: Option<&'r str>,
    /// All that happens to it.
    pub facets: &'r [Facet],
    /// Its address in the prior state, if it moves.
    pub moved_from: Option<&'r str>,
    /// For a replacement that follows from another change, the resource at the root of the cascade.
    pub root_cause: Option<&'r str>,
    /// The change before it in that cascade.
    pub caused_by: Option<&'r str>,
    /// Where its block is written.
    pub location: Option<&'r Location>,
    /// Why it happens, in words.
    pub notes: &'r [String],
    item: &'r Item,
}

/// What happens at one path of a [`ReviewedChange`], which has an example.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit<'r> {
    /// `None` if there was no value, and for a folded edit.
    pub before: Option<Value<'static>>,
    /// `None` if there is no value, and for a folded edit.
    pub after: Option<Value<'static>>,
    /// Whether the object is replaced because of it.
    pub forces_replacement: bool,
    /// Whether it takes back a change that was made outside the engine.
    pub undoes_drift: bool,
    /// Whether it means little, such as a new layout of the same JSON.
    pub is_folded: bool,
    /// Whether the plan calls the new value unknown, and it is worked out from the source.
    pub is_inferred: bool,
    path: &'r EditPath,
}

impl Review {
    /// Each plan's changes with their edits and causes, the most dangerous first. An object's drift
    /// is an entry of its own.
    pub fn changes(&self) -> impl Iterator<Item = ReviewedChange<'_>> {
        let items = (self.0.plans.iter())
            .flat_map(|plan| plan.items.iter().map(|item| (&*plan.name, item)));
        items.flat_map(|(plan, item)| {
            (item.subjects.iter()).map(move |subject| ReviewedChange::new(plan, item, subject))
        })
    }

    /// What the user should know, such as a missing schema. What several plans warn of is here once.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let mut told = std::collections::HashSet::new();
        let all = self.0.plans.iter().flat_map(|plan| &plan.warnings);
        all.map(String::as_str)
            .filter(move |warning| told.insert(*warning))
    }
}

impl<'r> ReviewedChange<'r> {
    fn new(plan: &'r str, item: &'r Item, subject: &'r Subject) -> Self {
        Self {
            plan,
            address: &subject.address,
            deposed: subject.deposed.as_deref(),
            facets: &subject.facets,
            moved_from: subject.moved_from.as_deref(),
            root_cause: subject.root_cause.as_deref(),
            caused_by: subject.caused_by.as_deref(),
            location: subject.location.as_ref(),
            notes: &item.notes,
            item,
        }
    }

    /// Those that force a replacement come first. A summary has none.
    pub fn edits(&self) -> impl Iterator<Item = Edit<'r>> + use<'r> {
        let all = self
            .item
            .edits
            .iter()
            .flat_map(|edit| edit.changes.runs().flatten());
        let changed = all.filter(|it| it.edit.is_change() || it.edit.forces_replacement);
        changed.map(|it| Edit {
            before: it.edit.before.clone().map(quoted),
            after: it.edit.after.clone().map(quoted),
            forces_replacement: it.edit.forces_replacement,
            undoes_drift: it.undoes_drift,
            is_folded: it.is_folded,
            is_inferred: it.inference != Inference::None,
            path: &it.edit.path,
        })
    }
}

fn quoted(mut value: Value<'static>) -> Value<'static> {
    value.quote_bare_words();
    value
}

impl Edit<'_> {
    /// The path as a review prints it and `--ignore` takes it, such as `ingress[https].cidr_blocks`.
    pub fn name(&self) -> String {
        spelling::spell(self.path, false)
    }

    /// Names and indexes, which go on into a document in a string. `None` if instances that share
    /// the edit have the element at different indexes.
    pub fn path(&self) -> Option<Path> {
        Some(self.path.to_path()).filter(|path| !path.steps().contains(&Step::Index(INDEX_VARIES)))
    }
}
