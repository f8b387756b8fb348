//! A saved plan as the printers see it.

use super::drift::{Masks, between_states};
use super::plan::{listed_changes, listed_drift};
use super::{Changes, Context, PlanMode, PlanView, RelevantAttribute, decode, relevant};
use crate::error::Result;
use crate::plan::{Action, Instance, Plan};

impl<'a> PlanView<'a> {
    pub fn new(plan: &'a Plan, context: Context<'a>) -> Result<Self> {
        let (changes, drift) = (listed_changes(plan, context)?, listed_drift(plan, context)?);
        let outputs =
            decode::output_changes(plan, context)?
                .into_iter()
                .map(|(name, (mut change, _))| {
                    change.after.drop_unknowns();
                    (name, change)
                });
        let invocations = plan.wire.action_invocations.iter().map(|stored| {
            let mut invocation = decode::action_invocation(stored, context)?;
            invocation
                .config_values
                .iter_mut()
                .for_each(|config| config.drop_unknowns());
            Ok(invocation)
        });
        let (drift, drifted) = if plan.writer.stores_drift() {
            let addresses = drift
                .iter()
                .map(|instance| instance.wire.address.as_str().into());
            let addresses: Vec<_> = addresses.collect();
            (lazy(drift, plan, context), addresses)
        } else {
            let drift = between_states(plan, Masks::WithSchema, context)?;
            let addresses = drift.iter().map(|change| change.address.clone()).collect();
            (
                Changes::new(vec![false; drift.len()], move |index| {
                    Ok(drift[index].clone())
                }),
                addresses,
            )
        };
        let relevant_attributes = if plan.writer.stores_relevant_attributes() {
            relevant::attributes(plan, context.dialect)?
        } else {
            // These releases show all drift.
            let whole = |resource| RelevantAttribute {
                resource,
                attribute: Vec::new(),
            };
            drifted.into_iter().map(whole).collect()
        };
        Ok(Self {
            dialect: context.dialect,
            mode: Some(PlanMode::of(plan)),
            errored: plan.wire.errored,
            applyable: Some(is_applyable(plan, &changes, &drift)),
            changes: lazy(changes, plan, context),
            drift,
            outputs: outputs.collect(),
            relevant_attributes,
            action_invocations: invocations.collect::<Result<_>>()?,
        })
    }
}

impl PlanMode {
    pub fn of(plan: &Plan) -> Self {
        if plan.is_refresh_only() {
            Self::RefreshOnly
        } else if plan.is_destroy() {
            Self::Destroy
        } else {
            Self::Normal
        }
    }
}

fn lazy<'a>(instances: Vec<Instance<'a>>, plan: &'a Plan, context: Context<'a>) -> Changes<'a> {
    Changes::new(
        instances.iter().map(Instance::is_quiet).collect(),
        move |index| {
            let mut change = decode::resource_change(&instances[index], plan, context)?;
            change.change.after.drop_unknowns();
            Ok(change)
        },
    )
}

fn is_applyable(plan: &Plan, changes: &[Instance], drift: &Changes) -> bool {
    if plan.writer.stores_applyable() {
        return plan.wire.applyable;
    }
    let changes_resources = changes
        .iter()
        .any(|instance| !instance.is_quiet() && instance.action != Action::Open);
    let changes_outputs = plan
        .wire
        .output_changes
        .iter()
        .any(|output| plan.action(&output.change) != Action::NoOp);
    !plan.wire.errored
        && (changes_resources || changes_outputs || plan.is_refresh_only() && drift.len() > 0)
}
