//! The report. Its JSON is the `json` format, and only the HTML page prints a little more.
//!
//! Every string in it may hold users' text, redacted but not escaped.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::brief::copies::Copies;
use super::common_cause::CommonCause;
use super::typed::{Changes, TypedChange};
use crate::analysis::findings::{Finding, Location};
use crate::value::Value;

/// What `tfjson review --format json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Review")]
pub struct Report {
    pub format_version: &'static str,
    /// Of all the plans, before any filter.
    pub totals: Totals,
    pub plans: Vec<PlanReport>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct PlanReport {
    /// The file, and the document's number if it holds several.
    pub name: String,
    /// `destroy` or `refresh-only`; absent for a normal plan, and where the input doesn't say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<&'static str>,
    /// Why it may not be all that its configuration would change; absent for a whole plan.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<super::Partial>,
    /// Before any filter.
    pub totals: Totals,
    /// What `--only`, `--address` and `--ignore` left out.
    pub left_out: Totals,
    /// The resources whose drift nobody caused. They are in neither `totals` nor `items`, unless
    /// `--all-drift` puts them there and leaves this empty.
    pub incidental_drift: Vec<String>,
    /// Absent if a filter leaves out a replacement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub common_cause: Option<CommonCause>,
    /// Whether `--summary` left out the items' edits.
    pub is_summary: bool,
    /// What went wrong in reading the plan, such as a missing schema.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub has_withheld: bool,
    /// How many edits `--ignore` left out.
    pub ignored: usize,
    /// How many findings `--only` and `--address` left out.
    pub findings_left_out: usize,
    /// The waivers that cover a finding, as indexes into the rules' list.
    #[serde(skip)]
    pub used_waivers: Vec<usize>,
    /// The `--address` globs that match no change.
    #[serde(skip)]
    pub idle_globs: Vec<String>,
    /// The globs of any kind that match nothing in the plan or its state.
    #[serde(skip)]
    pub unmatched: super::unmatched::Unmatched,
    /// For each rule that the settings switch off, how many findings it had.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub switched_off: BTreeMap<String, usize>,
    /// Stands for the edits that the items lack. `None` if the plan can't be compared with another.
    #[serde(skip)]
    pub digest: Option<u64>,
    /// The name of an earlier plan that has the same changes. Only the JSON repeats them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// What needs a decision, the most severe first.
    pub findings: Vec<Finding>,
    /// The findings that are about drift, as indexes into `findings`.
    #[serde(skip)]
    pub drift_findings: Vec<usize>,
    /// The most dangerous first.
    pub items: Vec<Item>,
    /// The same changes as people are shown them, with what many share said once. `None` is `items`.
    #[serde(skip)]
    pub brief: Option<Vec<Item>>,
}

impl PlanReport {
    /// What the formats for people print, the most dangerous first.
    pub fn shown(&self) -> &[Item] {
        self.brief.as_deref().unwrap_or(&self.items)
    }
}

/// A count for each facet that occurs. One resource can have several, such as an import and an update.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Totals(pub BTreeMap<Facet, usize>);

/// Something that a plan does or reports. The order is that of danger.
///
/// ```
/// assert!(tfjson::Facet::Destroy < tfjson::Facet::Update);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[schemars(description = "Something that a plan does or reports. The order is that of danger.")]
#[non_exhaustive]
#[serde(rename_all = "snake_case")]
pub enum Facet {
    /// Planning failed, so the plan is not whole and can't be applied.
    Error,
    /// An action that this release of tfjson doesn't know.
    Unknown,
    /// The object is destroyed.
    Destroy,
    /// A new object takes the place of the old.
    Replace,
    /// Removed from the state, and left in place.
    Forget,
    /// Changed in place.
    Update,
    /// A new object is made.
    Create,
    /// An existing object comes under management.
    Import,
    /// The object gets a new address.
    Move,
    /// A provider's action is invoked.
    Invoke,
    /// Put off to a later plan.
    Defer,
    /// A data source is read during the apply.
    Read,
    /// An output changes.
    Output,
    /// A condition or a check block fails.
    FailedCheck,
    /// Changed outside the engine since the last apply.
    Drift,
}

/// One change, and everything that it happens to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Item {
    /// The most dangerous of its subjects' facets.
    pub facet: Facet,
    /// For a replacement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// At least one. The notes and the edits are true of each.
    pub subjects: Vec<Subject>,
    /// Why it happens, and what else holds for all of the subjects.
    pub notes: Vec<String>,
    pub edits: Vec<Edit>,
    /// Only in [`PlanReport::brief`]: some of its subjects have other edits too, in other items.
    #[serde(skip)]
    pub is_common: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    DestroyThenCreate,
    CreateThenDestroy,
    CreateThenForget,
    ForgetThenCreate,
}

/// A resource instance, an output, a check or an action.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Subject {
    pub address: String,
    /// Its module instance; empty for the root.
    pub module: String,
    /// For a resource, its type.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// For a resource, the name of its block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A resource's `count` index or `for_each` key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<Value<'static>>,
    #[serde(skip)]
    pub copies: Copies,
    /// All that apply to it.
    pub facets: Vec<Facet>,
    /// The key of an object that an interrupted replacement left behind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deposed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    /// The ID or the identity that it is imported by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_from: Option<String>,
    /// For a replacement that follows from another change, the resource at the root of the cascade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_cause: Option<String>,
    /// The change before it in that cascade.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caused_by: Option<String>,
    /// For a create, the destroyed instance that seems to be the same object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probably_moved_from: Option<String>,
    /// For a destroy, the created instance that seems to be the same object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probably_moved_to: Option<String>,
    /// Where its block is written. A removed block has no location, and neither has a plan's JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Whether its block is no longer in the configuration. Only a saved plan tells.
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub is_block_removed: bool,
    /// A few of the attributes of an object that goes away, such as `size = 200`.
    pub facts: Vec<String>,
    #[serde(skip)]
    pub unchanged: super::unchanged::Unchanged,
}

/// What happens at one path, or at several in the same way.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Edit {
    pub kind: EditKind,
    /// Such as `ingress[https].cidr_blocks`. Brackets hold what identifies an element, and a path
    /// goes on into a decoded document. It is empty for an output's whole value.
    pub paths: Vec<String>,
    /// Values in HCL's notation. A large one has several lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Words in place of the values or beside them, such as `equivalent policy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The differences inside a long string.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub text: Vec<TextLine>,
    pub forces_replacement: bool,
    pub undoes_drift: bool,
    /// Only in [`PlanReport::brief`]: a fold, last in its item, that names the edits in common items.
    #[serde(skip)]
    pub is_reminder: bool,
    /// The same for programs: each path and its values, with nothing cut.
    #[schemars(with = "Vec<TypedChange<'static>>")]
    pub changes: Changes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EditKind {
    Add,
    Remove,
    Change,
    /// Changes of little meaning, on one line. The note says of what sort.
    Fold,
    /// No change.
    Context,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct TextLine {
    /// A `change` has both removed and added words; a `fold` counts lines that are not shown.
    pub kind: EditKind,
    pub words: Vec<Words>,
}

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct Words {
    /// `add`, `remove`, `context`, or `fold` for unchanged words that are not shown.
    pub kind: EditKind,
    pub text: String,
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

impl Totals {
    pub fn add(&mut self, facet: Facet, count: usize) {
        *self.0.entry(facet).or_default() += count;
    }

    pub fn merge(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(&facet, &count)| self.add(facet, count));
    }
}

#[cfg(test)]
impl Edit {
    pub fn new(kind: EditKind, path: impl Into<String>) -> Self {
        Self {
            kind,
            paths: vec![path.into()],
            before: None,
            after: None,
            note: None,
            text: Vec::new(),
            forces_replacement: false,
            undoes_drift: false,
            is_reminder: false,
            changes: Changes::default(),
        }
    }
}
