//! A plan as a whole.

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use schemars::JsonSchema;

use super::json::scalar;
use super::{
    Action, ByName, Change, Check, ConditionResult, Configuration, Deferred, DeferredInvocation,
    Delta, Extension, Invocation, Items, Module, State, record,
};
use crate::dialect::{Dialect, Product};
use crate::error::{Error, Result};
use crate::schema::Schemas;
use crate::value::{Text, Value};

record! {
    /// What `show -json` prints for a saved plan.
    ///
    /// It comes from [`Document::plan`](crate::Document::plan), whether the file is a saved plan or its
    /// JSON. Each change is decoded when it is asked for, which is why that can fail.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let document = Document::open("golden/terraform-1.15.5/aws-destroy-preview/plan.bin", &Options::default())?;
    /// let plan = document.plan()?;
    /// assert!(!plan.errored());
    /// for change in plan.changes() {
    ///     assert!(change?.action().deletes());
    /// }
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    pub struct Plan<'a> as "Plan" {
        always "format_version" => format_version: Text<'a>,
        if_set "terraform_version" => engine_version: Text<'a>,
        if_set "variables" => variables: ByName<Variable<'a>>,
        always "planned_values" => planned_values: PlannedValues<'a>,
        /// What changed outside the engine since the last apply.
        if_set "resource_drift" => drift: Items<'a, Change<'a>>,
        if_set "resource_changes" => changes: Items<'a, Change<'a>>,
        if_set "deferred_changes" => deferred: Vec<Deferred<'a>>,
        if_set "deferred_action_invocations" => deferred_invocations: Vec<DeferredInvocation<'a>>,
        if_set "output_changes" => outputs: ByName<Delta<'a>>,
        if_set "action_invocations" => invocations: Vec<Invocation<'a>>,
        if_set "prior_state" => prior_state: Option<State<'a>>,
        always "configuration" => configuration: Configuration<'a>,
        if_set "relevant_attributes" => relevant_attributes: Vec<RelevantAttribute<'a>>,
        if_set "condition_results" => condition_results: Vec<ConditionResult<'a>>,
        if_set "checks" => checks: Vec<Check<'a>>,
        if_set "timestamp" => timestamp: Text<'a>,
        if_set "applyable" => printed_applyable: Option<bool>,
        if_set "complete" => printed_complete: Option<bool>,
        if_set "errored" => printed_errored: Option<bool>,
    }
    beside {
        origin: Origin,
        /// JSON doesn't say.
        mode: Option<PlanMode>,
        /// This and the next are known for releases that don't print them too.
        is_errored: bool,
        is_applyable: Option<bool>,
        /// It was made with `-target` or `-exclude`. Only a saved plan tells.
        is_targeted: bool,
        extension: Option<Extension<'a>>,
    }
}

/// What a plan or a state was read with.
#[derive(Clone)]
pub struct Origin {
    pub dialect: Dialect,
    /// The release that wrote a saved plan. `None` for any other file.
    pub plan_writer: Option<Dialect>,
    pub schemas: Arc<Schemas>,
}

impl Default for Origin {
    fn default() -> Self {
        Self {
            dialect: Dialect::newest_of(Product::Terraform),
            plan_writer: None,
            schemas: Arc::default(),
        }
    }
}

/// How the plan was made.
///
/// ```
/// use tfjson::{Document, Options, PlanMode};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-destroy-preview/plan.bin", &Options::default())?;
/// assert_eq!(document.plan()?.mode(), Some(PlanMode::Destroy));
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(rename_all = "kebab-case", description = "How the plan was made.")]
#[non_exhaustive]
pub enum PlanMode {
    /// With neither of the flags below.
    #[default]
    Normal,
    /// With `-destroy`.
    Destroy,
    /// With `-refresh-only`.
    RefreshOnly,
}

impl PlanMode {
    /// `normal`, `destroy` or `refresh-only`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Destroy => "destroy",
            Self::RefreshOnly => "refresh-only",
        }
    }

    fn parse(name: &str) -> Option<Self> {
        [Self::Normal, Self::Destroy, Self::RefreshOnly]
            .into_iter()
            .find(|mode| mode.name() == name)
    }
}

scalar!(PlanMode, Value::String(name) if PlanMode::parse(name).is_some() => PlanMode::parse(&name).unwrap_or_default(), |it| false, Value::String(it.name().into()));

record! {
    pub struct Variable<'a> as "Variable" {
        always "value" => value: Value<'a>,
    }
}

record! {
    /// The state as it will be after the apply, as far as that is known.
    pub struct PlannedValues<'a> as "PlannedValues" {
        if_set "outputs" => outputs: ByName<PlannedOutput<'a>>,
        always "root_module" => root: Module<'a>,
    }
}

record! {
    /// The type and the value are absent unless the value is wholly known.
    pub struct PlannedOutput<'a> as "PlannedOutput" {
        always "sensitive" => is_sensitive: bool,
        if_set "type" => ty: Value<'a>,
        if_set "value" => value: Option<Value<'a>>,
    }
}

record! {
    /// An attribute that the planned changes depend on.
    pub struct RelevantAttribute<'a> as "RelevantAttribute" {
        always "resource" => resource: Text<'a>,
        always "attribute" => attribute: Vec<Value<'a>>,
    }
}

impl<'a> Plan<'a> {
    /// The change of every resource instance, no-ops included, in the engine's order.
    pub fn changes(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<Change<'a>>> + DoubleEndedIterator {
        self.changes.iter()
    }

    /// The change of the current object at an address.
    ///
    /// # Errors
    ///
    /// Fails if the change's stored values are damaged.
    pub fn change(&self, address: &str) -> Result<Option<Change<'a>>> {
        let mut headings = self.changes.headings.iter();
        let index =
            headings.position(|heading| heading.address == address && heading.deposed.is_empty());
        index.map(|index| self.changes.get(index)).transpose()
    }

    /// What changed outside the engine since the last apply.
    pub fn drift(&self) -> impl ExactSizeIterator<Item = Result<Change<'a>>> + DoubleEndedIterator {
        self.drift.iter()
    }

    /// The changes of the root module's outputs, by name.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Delta<'a>)> {
        self.outputs.iter().map(|(name, delta)| (&**name, delta))
    }

    /// The root module's variables, by name. Secrets are in clear unless the plan is redacted.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value<'a>)> {
        self.variables
            .iter()
            .map(|(name, variable)| (&**name, &variable.value))
    }

    /// Whether planning failed. Such a plan has only a part of its changes, and can't be applied.
    pub fn errored(&self) -> bool {
        self.is_errored
    }

    /// How the plan was made. A plan's JSON doesn't say.
    pub fn mode(&self) -> Option<PlanMode> {
        self.mode
    }

    /// The release whose rules the plan was read by.
    pub fn dialect(&self) -> Dialect {
        self.origin.dialect
    }

    /// The mode to draw the plan in. Without a stored one, it is refresh-only if nothing else fits.
    pub(crate) fn likely_mode(&self) -> PlanMode {
        // In any other mode, a plan is applyable only if it changes something.
        let is_applyable_for_drift = || {
            self.is_applyable == Some(true)
                && self
                    .outputs
                    .values()
                    .all(|output| output.action == Action::NoOp)
                && self.invocations.is_empty()
        };
        // In any other mode, an object that still exists has a change, unless planning stopped short of it.
        let has_unplanned_object = || {
            !self.is_errored
                && self
                    .drift
                    .headings
                    .iter()
                    .any(|drift| drift.action != Action::Delete)
        };
        match self.mode {
            Some(mode) => mode,
            None if self.has_only_drift()
                && (is_applyable_for_drift() || has_unplanned_object()) =>
            {
                PlanMode::RefreshOnly
            }
            None => PlanMode::Normal,
        }
    }

    /// Whether it may be a refresh-only plan whose drift would be left out for lack of proof.
    pub(crate) fn may_hide_drift(&self) -> bool {
        // A refresh-only plan with drift can always be applied.
        let is_ruled_out = self.is_applyable == Some(false) && !self.is_errored;
        self.mode.is_none()
            && !is_ruled_out
            && self.has_only_drift()
            && self.likely_mode() != PlanMode::RefreshOnly
    }

    /// A refresh-only plan lists no resource changes at all.
    pub(crate) fn has_only_drift(&self) -> bool {
        self.changes.is_empty() && !self.drift.is_empty()
    }

    /// JSON from another tool may list a change without saying what it does.
    pub(crate) fn require_actions(&mut self) -> Result<()> {
        let require = |delta: &Delta| match delta.steps()[..] {
            [] => Err(Error::invalid("a change lacks `actions`")),
            _ => Ok(()),
        };
        for changes in [&mut self.changes, &mut self.drift] {
            changes.try_edit(move |change| require(&change.delta));
        }
        self.outputs.values().try_for_each(require)
    }

    pub(crate) fn has_changes(&self) -> bool {
        self.changes
            .headings
            .iter()
            .any(|change| !change.is_routine)
            || self.is_applyable == Some(true)
            || self.outputs.values().any(|output| !output.action.is_idle())
            || !self.invocations.is_empty()
            || !self.drift.is_empty()
                && (self.likely_mode() == PlanMode::RefreshOnly || self.may_hide_drift())
    }
}

impl Debug for Plan<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Plan")
            .field("dialect", &self.dialect())
            .field("changes", &self.changes.len())
            .finish_non_exhaustive()
    }
}
