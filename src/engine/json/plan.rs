//! The plan document.

use std::collections::BTreeMap;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::checks::{Check, ConditionResult};
use super::drift::{Masks, between_states};
use super::module::{Module, Tree};
use super::{
    ActionInvocation, Change, Configuration, Context, RelevantAttribute, Rendered, ResourceChange,
    StateDocument, StateResource, decode, relevant,
};
use crate::address::Mode;
use crate::error::Result;
use crate::parallel;
use crate::read::config::Config;
use crate::read::plan::{Action, Instance, Plan, names};
use crate::read::state::{Object, State};
use crate::value::{self, Text, Type, Value};

type RenderedChange = Rendered<ResourceChange<'static>>;

/// What `show -json` prints for a saved plan.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub struct PlanDocument<'a> {
    format_version: &'static str,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    terraform_version: &'a str,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<String, Variable<'a>>,
    planned_values: PlannedValues<'a>,
    /// What changed outside the engine since the last apply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    resource_drift: Vec<RenderedChange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    resource_changes: Vec<RenderedChange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deferred_changes: Vec<DeferredChange<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deferred_action_invocations: Vec<DeferredInvocation<'a>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    output_changes: BTreeMap<String, Change<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    action_invocations: Vec<ActionInvocation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prior_state: Option<StateDocument<'a>>,
    configuration: Configuration,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    relevant_attributes: Vec<RelevantAttribute<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    condition_results: Vec<ConditionResult<'a>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    checks: Vec<Check<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    applyable: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    errored: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Variable<'a> {
    value: Value<'a>,
}

/// The state as it will be after the apply, as far as that is known.
#[derive(Serialize, JsonSchema)]
struct PlannedValues<'a> {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    outputs: BTreeMap<String, PlannedOutput<'a>>,
    root_module: Module<'a>,
}

/// The type and the value are absent unless the value is wholly known.
#[derive(Serialize, JsonSchema)]
struct PlannedOutput<'a> {
    sensitive: bool,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<Value<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value<'a>>,
}

/// A change that is put off to a later plan.
#[derive(Serialize, JsonSchema)]
struct DeferredChange<'a> {
    reason: Text<'a>,
    resource_change: ResourceChange<'a>,
}

/// An action that is put off to a later plan.
#[derive(Serialize, JsonSchema)]
struct DeferredInvocation<'a> {
    reason: Text<'a>,
    action_invocation: ActionInvocation<'a>,
}

/// How much of a plan's resources a document has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The changes, and of the planned values and the prior state only what no change repeats.
    EachOnce,
}

impl<'a> PlanDocument<'a> {
    pub fn new(
        plan: &'a Plan,
        state: &'a State<'a>,
        config: &Config,
        extent: Extent,
        context: Context,
    ) -> Result<Self> {
        let (wire, dialect) = (&plan.wire, context.dialect);
        let (changes, prior_state) = parallel::join(
            parallel::is_worth_it(wire.resource_changes.len()),
            || changes_and_planned_values(plan, extent, context),
            || prior_state(plan, state, extent, context),
        );
        let (resource_changes, root_module) = changes?;
        let outputs = decode::output_changes(plan, context)?;
        let invocations = wire
            .action_invocations
            .iter()
            .map(|stored| decode::action_invocation(stored, context));
        Ok(Self {
            format_version: dialect.plan_format_version(),
            terraform_version: &wire.engine_version,
            variables: variables(plan, config, context)?,
            planned_values: PlannedValues {
                outputs: planned_outputs(&outputs, context),
                root_module,
            },
            resource_drift: drift(plan, context)?,
            resource_changes,
            deferred_changes: deferred_changes(plan, context)?,
            deferred_action_invocations: deferred_invocations(plan, context)?,
            output_changes: outputs
                .into_iter()
                .map(|(name, (change, _))| (name, change))
                .collect(),
            action_invocations: invocations.collect::<Result<_>>()?,
            prior_state: prior_state?,
            configuration: Configuration::new(config, context.schemas, dialect)?,
            relevant_attributes: relevant::attributes(plan, dialect)?,
            condition_results: ConditionResult::list(plan, dialect),
            checks: Check::list(&plan.checks, dialect)?,
            timestamp: Some(wire.timestamp.as_str())
                .filter(|time| dialect.prints_timestamp() && !time.is_empty()),
            applyable: dialect.stores_applyable().then_some(wire.applyable),
            complete: dialect.stores_applyable().then_some(wire.complete),
            // An errored plan must say so under any rules.
            errored: (dialect.prints_errored() || wire.errored && dialect != plan.writer)
                .then_some(wire.errored),
        })
    }
}

fn prior_state<'a>(
    plan: &Plan,
    state: &'a State<'a>,
    extent: Extent,
    context: Context,
) -> Result<Option<StateDocument<'a>>> {
    let mut repeated = HashSet::default();
    if extent == Extent::EachOnce {
        for change in &plan.wire.resource_changes {
            let (before, _) = change.change.sides(plan.action(&change.change))?;
            // A null value takes one byte.
            if before.len() > 1 {
                repeated.insert((change.address.as_str(), change.deposed.as_str()));
            }
        }
    }
    let is_wanted = |object: &Object| {
        object.address.mode != Mode::Managed
            || object.has_marks()
            || !repeated.contains(&(object.address_text.as_str(), &*object.stored.deposed))
    };
    (!state.is_empty())
        .then(|| StateDocument::with_objects(state, is_wanted, context))
        .transpose()
}

/// An ephemeral variable is not stored, so it shows its default and not the value that was given.
fn variables<'a>(
    plan: &'a Plan,
    config: &Config,
    context: Context,
) -> Result<BTreeMap<String, Variable<'a>>> {
    let defaults = config
        .variable_defaults()
        .into_iter()
        .filter(|_| context.dialect.prints_variable_defaults());
    Ok(defaults
        .chain(plan.variables()?)
        .map(|(name, value)| (name, Variable { value }))
        .collect())
}

pub(super) fn listed_changes<'a>(plan: &'a Plan, context: Context) -> Result<Vec<Instance<'a>>> {
    let mut instances = Instance::sorted(&plan.wire.resource_changes, plan, context.dialect)?;
    instances.retain(Instance::is_listed);
    Ok(instances)
}

/// A move is stored as drift that is a no-op, and only a refresh-only plan lists it.
pub(super) fn listed_drift<'a>(plan: &'a Plan, context: Context) -> Result<Vec<Instance<'a>>> {
    let mut instances = Instance::sorted(&plan.wire.resource_drift, plan, context.dialect)?;
    instances.retain(|instance| instance.action != Action::NoOp || plan.is_refresh_only());
    Ok(instances)
}

/// Both sections come from one decoding of each change.
fn changes_and_planned_values<'a>(
    plan: &'a Plan,
    extent: Extent,
    context: Context,
) -> Result<(Vec<RenderedChange>, Module<'a>)> {
    let instances = listed_changes(plan, context)?;
    let rendered = parallel::map_with(instances.len(), |index, scratch| {
        let instance = &instances[index];
        let mut change = decode::resource_change(instance, plan, context)?;
        let planned_mask = (extent == Extent::Whole)
            .then(|| decode::planned_mask(&change, instance))
            .transpose()?;
        // The masks still count the elements that go here.
        if !context.dialect.keeps_unknown_set_elements() {
            change.change.after = decode::after_without_unknown_elements(instance, context)?;
        }
        if extent == Extent::Whole {
            value::write::ahead(&mut change.change.after, scratch);
        }
        let rendered = Rendered::new(&change, context.dialect, scratch);
        let planned =
            planned_mask.and_then(|mask| decode::planned_resource(change, mask, instance, context));
        Ok((
            rendered,
            planned.map(|resource| {
                Rendered::<StateResource>::new(&resource, context.dialect, scratch)
            }),
        ))
    })?;
    let (changes, planned): (Vec<_>, Vec<_>) = rendered.into_iter().unzip();

    // Below the first level, modules stay in the order that the file first names them.
    let mut planned: Vec<_> = instances
        .iter()
        .zip(planned)
        .filter_map(|(instance, resource)| Some((instance, resource?)))
        .collect();
    planned.sort_unstable_by_key(|(instance, _)| instance.position);
    let mut tree = Tree::new();
    for (instance, resource) in planned {
        tree.resources(&instance.address.module)
            .push((instance.wire.address.as_str(), resource));
    }
    let root = tree.build(1, |address, mut resources, children| {
        resources.sort_by_key(|(address, _)| *address);
        Module::new(
            address,
            resources
                .into_iter()
                .map(|(_, resource)| resource)
                .collect(),
            children,
        )
    });
    Ok((changes, root))
}

fn drift(plan: &Plan, context: Context) -> Result<Vec<RenderedChange>> {
    if !plan.writer.stores_drift() {
        let drift = between_states(plan, Masks::StoredMarks, context)?;
        return parallel::map_with(drift.len(), |index, scratch| {
            Ok(Rendered::new(&drift[index], context.dialect, scratch))
        });
    }
    let instances = listed_drift(plan, context)?;
    parallel::map_with(instances.len(), |index, scratch| {
        Ok(Rendered::new(
            &decode::resource_change(&instances[index], plan, context)?,
            context.dialect,
            scratch,
        ))
    })
}

fn planned_outputs<'a>(
    outputs: &BTreeMap<String, (Change<'a>, Type)>,
    context: Context,
) -> BTreeMap<String, PlannedOutput<'a>> {
    let kept = outputs
        .iter()
        .filter(|(_, (change, _))| change.actions != ["delete"]);
    kept.map(|(name, (change, ty))| {
        let known = change.after.is_wholly_known();
        let output = PlannedOutput {
            sensitive: change.after_sensitive.is_true(),
            ty: (known && context.dialect.prints_output_types()).then(|| ty.to_value()),
            value: known.then(|| change.after.clone()),
        };
        (name.clone(), output)
    })
    .collect()
}

fn deferred_changes<'a>(plan: &'a Plan, context: Context) -> Result<Vec<DeferredChange<'a>>> {
    let stored = &plan.wire.deferred_changes;
    let instances = Instance::sorted(
        stored.iter().map(|deferred| &deferred.change),
        plan,
        context.dialect,
    )?;
    let changes = instances.iter().map(|instance| {
        let reason = names::DEFERRAL_REASONS.get(stored[instance.position].deferral.reason);
        Ok(DeferredChange {
            reason,
            resource_change: decode::resource_change(instance, plan, context)?,
        })
    });
    changes.collect()
}

fn deferred_invocations<'a>(
    plan: &'a Plan,
    context: Context,
) -> Result<Vec<DeferredInvocation<'a>>> {
    let invocations = plan.wire.deferred_action_invocations.iter().map(|stored| {
        let reason = names::DEFERRAL_REASONS.get(stored.deferral.reason);
        Ok(DeferredInvocation {
            reason,
            action_invocation: decode::action_invocation(&stored.invocation, context)?,
        })
    });
    invocations.collect()
}
