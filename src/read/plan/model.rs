//! A saved plan to the model's [`Plan`].

use std::sync::Arc;

use foldhash::HashSet;
use prost::Message;

use super::{Instance, PlanFile, decode, drift, names, relevant};
use crate::address::Mode;
use crate::error::Result;
use crate::model::{
    Action, ByName, Change, Deferred, DeferredInvocation, Detail, Heading, Items, Module, Origin,
    Plan, PlanMode, PlannedOutput, State, Variable,
};
use crate::parallel;
use crate::read::config::Config;
use crate::read::state::{Object, StateFile};
use crate::read::tree::Tree;
use crate::read::{Context, checks, describe};
use crate::value::Value;

/// What is read of a plan beyond its changes. The human diff needs none of it.
pub struct Parts<'a, 'c> {
    pub state: StateFile<'a>,
    pub config: &'c Config,
    pub lists_planned_values: bool,
}

impl PlanFile {
    pub fn to_model<'a>(
        &'a self,
        parts: Option<Parts<'a, '_>>,
        context: &Context<'a>,
    ) -> Result<Plan<'a>> {
        let Some(Parts {
            state,
            config,
            lists_planned_values,
        }) = parts
        else {
            return self.changes(false, context);
        };
        let (wire, dialect) = (&self.wire, context.dialect);
        let (plan, prior_state) = parallel::join(
            parallel::is_worth_it(wire.resource_changes.len()),
            || self.changes(lists_planned_values, context),
            || self.prior_state(state, context),
        );
        let deferred_invocations = wire.deferred_action_invocations.iter().map(|stored| {
            Ok(DeferredInvocation {
                reason: names::DEFERRAL_REASONS.get(stored.deferral.reason),
                invocation: decode::invocation(&stored.invocation, context)?,
                ..DeferredInvocation::default()
            })
        });
        let plan = plan?;
        Ok(Plan {
            variables: self.variables_with_defaults(config, context)?,
            deferred: self.deferred(context)?,
            deferred_invocations: deferred_invocations.collect::<Result<_>>()?,
            prior_state: prior_state?,
            configuration: describe::configuration(config, &context.schemas, dialect)?,
            condition_results: checks::condition_results(self, dialect),
            checks: checks::list(&self.checks, dialect)?,
            ..plan
        })
    }

    fn changes<'a>(
        &'a self,
        lists_planned_values: bool,
        context: &Context<'a>,
    ) -> Result<Plan<'a>> {
        let (wire, dialect) = (&self.wire, context.dialect);
        let mut instances = Instance::sorted(&wire.resource_changes, self, dialect)?;
        instances.retain(Instance::is_listed);
        let invocations = wire
            .action_invocations
            .iter()
            .map(|stored| decode::invocation(stored, context));
        let mut plan = Plan {
            format_version: dialect.plan_format_version().into(),
            engine_version: (&wire.engine_version).into(),
            drift: self.drift(context)?,
            invocations: invocations.collect::<Result<_>>()?,
            relevant_attributes: relevant::attributes(self, dialect)?,
            timestamp: if dialect.prints_timestamp() {
                &wire.timestamp
            } else {
                ""
            }
            .into(),
            printed_applyable: dialect.stores_applyable().then_some(wire.applyable),
            printed_complete: dialect.stores_applyable().then_some(wire.complete),
            // An errored plan must say so under any rules.
            printed_errored: (dialect.prints_errored() || wire.errored && dialect != self.writer)
                .then_some(wire.errored),
            origin: Origin {
                plan_writer: Some(self.writer),
                ..context.origin()
            },
            mode: Some(self.mode()),
            is_errored: wire.errored,
            is_targeted: !wire.targets.is_empty() || !wire.excludes.is_empty(),
            ..Plan::default()
        };
        if lists_planned_values {
            plan.planned_values.root = planned_modules(&instances, context);
        }
        plan.changes = self.items(instances, lists_planned_values, context);
        self.add_outputs(&mut plan, context)?;
        let does_anything = plan
            .changes
            .headings
            .iter()
            .any(|change| !change.is_routine)
            || plan
                .outputs
                .values()
                .any(|output| output.action != Action::NoOp)
            || self.mode() == PlanMode::RefreshOnly && !plan.drift.is_empty();
        plan.is_applyable = Some(if self.writer.stores_applyable() {
            wire.applyable
        } else {
            !wire.errored && does_anything
        });
        Ok(plan)
    }

    fn items<'a>(
        &'a self,
        instances: Vec<Instance<'a>>,
        are_planned: bool,
        context: &Context<'a>,
    ) -> Items<'a, Change<'a>> {
        let headings = instances
            .iter()
            .enumerate()
            .map(|(position, instance)| instance.heading(position))
            .collect();
        let (instances, context) = (Arc::new(instances), context.clone());
        let same_instances = instances.clone();
        let items = Items::with_details(headings, move |position, detail| {
            let instance = &instances[position];
            let mut change = decode::change(instance, detail, self, &context)?;
            if are_planned && detail == Detail::Whole && decode::is_planned(instance, &context) {
                change.planned = Some(decode::planned(&change, instance, &context)?);
            }
            Ok(change)
        });
        items.with_stored(move |position| {
            let instance = &same_instances[position];
            // The products give some numbers different meanings.
            let mut bytes = instance.wire.encode_to_vec();
            bytes.push(instance.action as u8);
            bytes.into()
        })
    }

    fn drift<'a>(&'a self, context: &Context<'a>) -> Result<Items<'a, Change<'a>>> {
        if let Some(refresh) = &self.refresh {
            return drift::between_states(refresh, context);
        }
        let mut instances = Instance::sorted(&self.wire.resource_drift, self, context.dialect)?;
        // A move is stored as drift that is a no-op, and only a refresh-only plan lists it.
        instances.retain(|instance| {
            instance.action != Action::NoOp || self.mode() == PlanMode::RefreshOnly
        });
        Ok(self.items(instances, false, context))
    }

    fn add_outputs<'a>(&'a self, plan: &mut Plan<'a>, context: &Context) -> Result<()> {
        for stored in &self.wire.output_changes {
            let (delta, ty) = decode::output(stored, self, context)
                .map_err(|error| error.within(format_args!("output {:?}", stored.name)))?;
            if delta.action != Action::Delete {
                let is_known = delta.after.is_wholly_known();
                let planned = PlannedOutput {
                    is_sensitive: stored.sensitive,
                    ty: if is_known && context.dialect.prints_output_types() {
                        ty.to_value()
                    } else {
                        Value::Null
                    },
                    value: is_known.then(|| delta.after.clone()),
                    ..PlannedOutput::default()
                };
                plan.planned_values
                    .outputs
                    .insert(stored.name.clone(), planned);
            }
            plan.outputs.insert(stored.name.clone(), delta);
        }
        Ok(())
    }

    fn prior_state<'a>(
        &self,
        state: StateFile<'a>,
        context: &Context<'a>,
    ) -> Result<Option<State<'a>>> {
        let mut repeated = HashSet::default();
        for change in &self.wire.resource_changes {
            let (before, _) = change.change.sides(self.action(&change.change))?;
            // A null value takes one byte.
            if before.len() > 1 {
                repeated.insert((change.address.as_str(), change.deposed.as_str()));
            }
        }
        let is_repeated = |object: &Object| {
            object.address.mode == Mode::Managed
                && repeated.contains(&(object.address_text.as_str(), &*object.stored.deposed))
        };
        (!state.is_empty())
            .then(|| state.into_model(context, is_repeated))
            .transpose()
    }

    /// An ephemeral variable is not stored, so it shows its default and not the value that was given.
    fn variables_with_defaults(
        &self,
        config: &Config,
        context: &Context,
    ) -> Result<ByName<Variable<'_>>> {
        let defaults = config
            .variable_defaults()
            .into_iter()
            .filter(|_| context.dialect.prints_variable_defaults());
        let variables = defaults.chain(self.variables()?);
        Ok(variables
            .map(|(name, value)| {
                (
                    name,
                    Variable {
                        value,
                        ..Variable::default()
                    },
                )
            })
            .collect())
    }

    fn deferred(&self, context: &Context) -> Result<Vec<Deferred<'_>>> {
        let stored = &self.wire.deferred_changes;
        let instances = Instance::sorted(
            stored.iter().map(|deferred| &deferred.change),
            self,
            context.dialect,
        )?;
        let changes = instances.iter().map(|instance| {
            Ok(Deferred {
                reason: names::DEFERRAL_REASONS.get(stored[instance.position].deferral.reason),
                change: decode::change(instance, Detail::Whole, self, context)?,
                ..Deferred::default()
            })
        });
        changes.collect()
    }
}

fn planned_modules<'a>(instances: &[Instance<'a>], context: &Context) -> Module<'a> {
    let mut planned: Vec<_> = instances
        .iter()
        .enumerate()
        .filter(|(_, instance)| decode::is_planned(instance, context))
        .collect();
    // Below the first level, modules stay in the order that the file first names them.
    planned.sort_unstable_by_key(|(_, instance)| instance.position);
    let mut tree = Tree::new();
    for (position, instance) in planned {
        let heading = Heading {
            address: (&instance.wire.address).into(),
            position,
            ..Heading::default()
        };
        tree.resources(&instance.address.module).push(heading);
    }
    let mut root = tree.build(1, &Items::default());
    root.edit_all(&mut |module| {
        Arc::make_mut(&mut module.resources.headings).sort_by(|a, b| a.address.cmp(&b.address))
    });
    root
}
