//! A saved plan as the printers see it.

use super::drift::{Masks, between_states};
use super::plan::{listed_changes, listed_drift};
use super::{Changes, Context, PlanMode, PlanView, RelevantAttribute, decode, relevant};
use crate::error::Result;
use crate::read::plan::{Action, Instance, Plan};

impl<'a> PlanView<'a> {
    pub fn new(plan: &'a Plan, context: Context<'a>) -> Result<Self> {
        let (changes, drift) = (listed_changes(plan, context)?, listed_drift(plan, context)?);
        let outputs =
            decode::output_changes(plan, context)?
                .into_iter()
                .map(|(name, (mut change, _))| {
                    change.after.make_plain();
                    (name, change)
                });
        let invocations = plan.wire.action_invocations.iter().map(|stored| {
            let mut invocation = decode::action_invocation(stored, context)?;
            invocation
                .config_values
                .iter_mut()
                .for_each(|config| config.make_plain());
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
        let mut view = Self {
            dialect: context.dialect,
            mode: None,
            errored: false,
            applyable: None,
            changes: lazy(changes, plan, context),
            drift,
            outputs: outputs.collect(),
            relevant_attributes,
            action_invocations: invocations.collect::<Result<_>>()?,
        };
        view.take_facts(plan)?;
        Ok(view)
    }

    /// Sets what a saved plan says and its JSON may not.
    pub fn take_facts(&mut self, plan: &Plan) -> Result<()> {
        self.mode = Some(PlanMode::of(plan));
        self.errored = plan.wire.errored;
        self.applyable = Some(if plan.writer.stores_applyable() {
            plan.wire.applyable
        } else {
            !self.errored && (has_changes(plan)? || plan.is_refresh_only() && self.drift.len() > 0)
        });
        Ok(())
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
            change.change.after.make_plain();
            Ok(change)
        },
    )
}

fn has_changes(plan: &Plan) -> Result<bool> {
    for change in &plan.wire.resource_changes {
        let instance = Instance::new(change, plan)?;
        if instance.is_listed() && !instance.is_quiet() && instance.action != Action::Open {
            return Ok(true);
        }
    }
    let mut outputs = plan.wire.output_changes.iter();
    Ok(outputs.any(|output| plan.action(&output.change) != Action::NoOp))
}
