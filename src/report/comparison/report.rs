//! The result of a comparison. Everything in it has been redacted.

use std::io::Write;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::dialect::{Dialect, Product};
use crate::engine::json::write;
use crate::error::{Error, Result};
use crate::report::review::PlanReport;
use crate::text::without_ci_commands;
use crate::value::{Path, Value};

/// How two plans, two states or two directories of plans differ, from [`Document::compare`](crate::Document::compare). It holds no secret
/// that redaction finds. `Display` gives the text that `tfjson diff` prints, and `{:#}` colours it.
///
/// ```
/// use tfjson::{Document, Options};
///
/// let open = |case| Document::open(format!("golden/terraform-1.15.5/{case}/plan.bin"), &Options::default());
/// let comparison = open("no-changes")?.compare(&open("every-action")?)?;
/// assert!(!comparison.is_same());
/// for item in comparison.items() {
///     println!("{:?} {}: {} differences", item.kind(), item.address(), item.differences().len());
/// }
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison(pub(crate) Report);

impl Comparison {
    /// Leaves out the items that have nothing but ignored differences.
    pub(crate) fn new(mut items: Vec<ComparedItem>) -> Self {
        let ignored = items.iter().map(|item| item.ignored).sum();
        items.retain(|item| {
            item.ignored == 0
                || !item.differences.is_empty()
                || item.status.is_some_and(|status| status != Status::Changed)
        });
        Self(Report {
            format_version: "1.0",
            same: items.is_empty(),
            items,
            ignored,
            assumed_equal: 0,
            states: false,
            plans: Vec::new(),
            excerpts: Vec::new(),
            warnings: Vec::new(),
        })
    }

    pub(crate) fn of_states(mut self) -> Self {
        self.0.states = true;
        self
    }

    /// Whether the two plans would do the same thing, or the two states hold the same.
    pub fn is_same(&self) -> bool {
        self.0.same
    }

    /// How many attributes and outputs are taken to be equal though they are unknown until apply
    /// and can't be inferred. Those that only a provider computes don't count.
    pub fn assumed_equal(&self) -> usize {
        self.0.assumed_equal
    }

    /// Each resource, output or setting that differs.
    pub fn items(&self) -> &[ComparedItem] {
        &self.0.items
    }

    /// Every plan of two directories, in the order of their paths. It is empty for two files.
    pub fn plans(&self) -> &[ComparedPlan] {
        &self.0.plans
    }

    /// What went wrong in reading either side, such as a missing schema.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    pub(crate) fn warn(&mut self, warnings: Vec<String>) {
        for warning in warnings {
            if !self.0.warnings.contains(&warning) {
                self.0.warnings.push(warning);
            }
        }
    }

    /// Writes what `tfjson diff --format json` prints.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        out.write_all(without_ci_commands(to_json(&self.0) + "\n").as_bytes())
            .map_err(Error::in_output)
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    write::into_text(write::to_vec(value, Dialect::newest_of(Product::Terraform)))
}

/// What `diff --format json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Comparison")]
pub struct Report {
    format_version: &'static str,
    /// Whether the two plans would do the same thing, or the two states hold the same.
    pub(super) same: bool,
    pub(crate) items: Vec<ComparedItem>,
    /// How many differences `--ignore` left out.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) ignored: usize,
    /// How many attributes and outputs are taken to be equal though they are unknown until apply.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) assumed_equal: usize,
    /// Whether two states were compared, and not two plans.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) states: bool,
    /// Every plan of two directories. Absent for two files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) plans: Vec<ComparedPlan>,
    #[serde(skip)]
    pub(crate) excerpts: Vec<Excerpt>,
    #[serde(skip)]
    pub(super) warnings: Vec<String>,
}

/// One of the two things that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Side")]
pub enum ComparedSide {
    /// The first.
    A,
    /// The second.
    B,
}

impl ComparedSide {
    pub(crate) const BOTH: [Self; 2] = [Self::A, Self::B];
}

/// A plan that one or both of two directories have.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub struct ComparedPlan {
    /// Below the second directory, or below the first if only that has the plan.
    pub(crate) path: String,
    /// Whether both directories have it, and the two would do the same thing.
    pub(crate) same: bool,
    /// The directory that has it, if only one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) only_in: Option<ComparedSide>,
}

impl ComparedPlan {
    /// Its path below the second directory, or below the first if only that has it.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Whether both directories have it, and the two would do the same thing.
    pub fn is_same(&self) -> bool {
        self.same
    }

    /// The directory that has it, if only one does.
    pub fn only_in(&self) -> Option<ComparedSide> {
        self.only_in
    }
}

/// The review of the changes that only one side has. For people, it stands for those items.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// As in [`ComparedItem`].
    pub plan: String,
    pub side: ComparedSide,
    /// Whether the other directory lacks the plan.
    pub is_whole_plan: bool,
    pub review: PlanReport,
}

/// A resource, an output or a setting that differs. [`Comparison`] has an example.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(
    rename = "Item",
    description = "A resource, an output or a setting that differs."
)]
pub struct ComparedItem {
    /// Between two directories, the path of its plan.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) plan: String,
    pub(crate) kind: ComparedKind,
    /// The side that has this change or this plan, if the other lacks it or has a no-op.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) only_in: Option<ComparedSide>,
    /// Absent for the plan as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) address: String,
    /// The key of an object that an interrupted replacement left behind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) deposed: String,
    /// What became of an object or an output between two states. Absent for plans.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<Status>,
    /// For an object that moved, its address in the first state.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) previous_address: String,
    /// Its deposed key there.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) previous_deposed: String,
    pub(crate) differences: Vec<Difference>,
    #[serde(skip)]
    pub(crate) ignored: usize,
}

/// What became of an object or an output between two states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Added,
    Removed,
    /// Its values may have changed too.
    Moved,
    Changed,
}

impl Status {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Changed => "changed",
        }
    }
}

impl ComparedItem {
    pub(crate) fn new(kind: ComparedKind, address: &str, differences: Vec<Difference>) -> Self {
        Self {
            plan: String::new(),
            kind,
            only_in: None,
            address: address.into(),
            deposed: String::new(),
            status: None,
            previous_address: String::new(),
            previous_deposed: String::new(),
            differences,
            ignored: 0,
        }
    }

    /// Between two directories, the path of its plan.
    pub fn plan(&self) -> Option<&str> {
        Some(&*self.plan).filter(|path| !path.is_empty())
    }

    /// The side that has this change or this plan, if the other lacks it or has a no-op.
    pub fn only_in(&self) -> Option<ComparedSide> {
        self.only_in
    }

    /// What sort of thing it is.
    pub fn kind(&self) -> ComparedKind {
        self.kind
    }

    /// Its address or name, which is empty for the plan as a whole.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Between two states, `added`, `removed`, `moved` or `changed`.
    pub fn status(&self) -> Option<&'static str> {
        self.status.map(Status::word)
    }

    /// For an object that moved, its address in the first state.
    pub fn previous_address(&self) -> Option<&str> {
        Some(&*self.previous_address).filter(|address| !address.is_empty())
    }

    /// The places where it differs. An object that was only added, removed or moved has none.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }
}

/// What a [`ComparedItem`] is. [`Comparison`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Kind", description = "What an item is.")]
#[non_exhaustive]
pub enum ComparedKind {
    /// The plan as a whole.
    Plan,
    /// A resource instance's change.
    Resource,
    /// What a refresh-only plan would record.
    Drift,
    /// A change that is put off to a later plan.
    Deferred,
    /// An output's change.
    Output,
    /// A provider's action that is invoked.
    Action,
    /// One that is put off to a later plan.
    DeferredAction,
    /// The arguments of a provider's configuration.
    Provider,
    /// Which provider configuration a block uses.
    ProviderChoice,
    /// The provisioners of a block that is created or destroyed.
    Provisioners,
    /// A variable that a provider or a provisioner reads.
    Variable,
    /// A resource instance's object in a state.
    Object,
}

/// One place that differs. It has neither `a` nor `b` if the values can't be shown.
///
/// ```
/// use tfjson::{Document, Options};
///
/// let open = |case| Document::open(format!("golden/terraform-1.15.5/{case}/plan.bin"), &Options::default());
/// let comparison = open("no-changes")?.compare(&open("every-action")?)?;
/// let created = comparison.items().iter().find(|item| item.address() == "null_resource.created").unwrap();
/// let difference = &created.differences()[0];
/// assert_eq!(difference.path().to_string(), "actions");
/// assert_eq!((difference.a(), difference.b().unwrap().to_string()), (None, r#"["create"]"#.into()));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(
    description = "One place that differs. It has neither `a` nor `b` if the values can't be shown."
)]
pub struct Difference {
    /// Such as `actions` or `after.tags.Name`. It goes on into a document that a string holds.
    #[serde(serialize_with = "as_text")]
    #[schemars(with = "String")]
    pub(crate) path: Path,
    /// The first plan's value, if it has one here.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "with_unknowns_spelt"
    )]
    pub(crate) a: Option<Value<'static>>,
    /// The second plan's value, if it has one here.
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "with_unknowns_spelt"
    )]
    pub(crate) b: Option<Value<'static>>,
    /// For an element that only changes its place in a list, its index in the first plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) moved_from: Option<usize>,
    /// The attribute is unknown until apply, and a side has the value that its sources give.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) inferred: bool,
    /// The attribute is unknown until apply, and `a` and `b` list what it refers to.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) references: bool,
}

impl Difference {
    pub(crate) fn new(path: Path, a: Option<&Value>, b: Option<&Value>) -> Self {
        Self {
            path,
            a: a.cloned().map(Value::into_owned),
            b: b.cloned().map(Value::into_owned),
            moved_from: None,
            inferred: false,
            references: false,
        }
    }

    /// Where it is, such as `actions` or `after.tags.Name`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the attribute is unknown until apply, and a side has the value that its sources give.
    pub fn is_inferred(&self) -> bool {
        self.inferred
    }

    /// Whether the attribute is unknown until apply, and the two values list what it refers to.
    pub fn is_of_references(&self) -> bool {
        self.references
    }

    /// The first plan's value, if it has one here that can be shown.
    pub fn a(&self) -> Option<&Value<'static>> {
        self.a.as_ref()
    }

    /// The second plan's value, if it has one here that can be shown.
    pub fn b(&self) -> Option<&Value<'static>> {
        self.b.as_ref()
    }
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(path)
}

fn with_unknowns_spelt<S: Serializer>(
    value: &Option<Value>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    value.as_ref().map(spell_unknowns).serialize(serializer)
}

/// Plain JSON would leave an unknown value out.
pub(crate) fn spell_unknowns<'a>(value: &Value<'a>) -> Value<'a> {
    match value {
        Value::Unknown(_) => Value::String("(known after apply)".into()),
        Value::Array(elements) => Value::Array(elements.iter().map(spell_unknowns).collect()),
        Value::Object(members) => Value::Object(
            members
                .iter()
                .map(|(name, member)| (name.clone(), spell_unknowns(member)))
                .collect(),
        ),
        other => other.clone(),
    }
}
