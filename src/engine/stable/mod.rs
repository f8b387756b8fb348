//! Takes out of a model what differs from run to run: the time, the engine's version, and the
//! order of every list that the engines shuffle.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::json::Json;
use crate::model::{
    ByName, Check, ConfigModule, Configuration, Expression, Expressions, Items, Model, Module,
    Plan, ProviderConfig, State,
};
use crate::value::write;

pub fn stabilize(model: &mut Model) {
    match model {
        Model::Plan(plan) => self::plan(plan),
        Model::State(state) => self::state(state),
        Model::Configuration(directory) => configuration(&mut directory.configuration),
    }
}

fn plan(plan: &mut Plan) {
    (plan.timestamp, plan.engine_version) = Default::default();
    plan.extra.reset("timestamp");
    plan.extra.reset("terraform_version");
    plan.prior_state.iter_mut().for_each(state);
    configuration(&mut plan.configuration);
    plan.planned_values.root.edit_all(&mut module);
    for changes in [&mut plan.changes, &mut plan.drift] {
        sort_deposed(changes);
        changes.edit(|change| sort(&mut change.delta.replace_paths));
    }
    plan.deferred
        .iter_mut()
        .for_each(|deferred| sort(&mut deferred.change.delta.replace_paths));
    sort(&mut plan.deferred);
    sort(&mut plan.invocations);
    sort(&mut plan.deferred_invocations);
    sort(&mut plan.relevant_attributes);
    sort(&mut plan.condition_results);
    checks(&mut plan.checks);
}

fn state(state: &mut State) {
    state.engine_version = Default::default();
    state.extra.reset("terraform_version");
    state.edit_modules(&mut module);
    checks(&mut state.checks);
}

fn module(module: &mut Module) {
    sort_deposed(&mut module.resources);
    module
        .resources
        .edit(|resource| sort(&mut resource.depends_on));
    module.children.sort_by(|a, b| a.address.cmp(&b.address));
}

/// Instances come in a fixed order. The objects of one instance don't, in older releases.
fn sort_deposed<T>(items: &mut Items<T>) {
    for instance in Arc::make_mut(&mut items.headings).chunk_by_mut(|a, b| a.address == b.address) {
        instance.sort_by(|a, b| a.deposed.cmp(&b.deposed));
    }
}

fn checks(checks: &mut [Check]) {
    for check in &mut *checks {
        check
            .instances
            .iter_mut()
            .for_each(|instance| sort(&mut instance.problems));
        sort(&mut check.instances);
    }
    sort(checks);
}

fn configuration(configuration: &mut Configuration) {
    let modules = configuration.modules().into_iter();
    let blocks = modules.flat_map(|(_, module)| module.resources.iter().chain(&module.actions));
    let used = blocks.map(|block| block.provider_key.clone()).collect();
    drop_contested(&mut configuration.providers, &used);
    configuration
        .providers
        .values_mut()
        .for_each(|provider| body(&mut provider.expressions));
    config_module(&mut configuration.root);
}

fn config_module(module: &mut ConfigModule) {
    module
        .outputs
        .values_mut()
        .filter_map(|output| output.expression.as_mut())
        .for_each(expression);
    for block in module.resources.iter_mut().chain(&mut module.actions) {
        body(&mut block.expressions);
        block
            .provisioners
            .iter_mut()
            .for_each(|provisioner| body(&mut provisioner.expressions));
        block
            .count
            .iter_mut()
            .chain(&mut block.for_each)
            .for_each(expression);
    }
    for call in module.calls.values_mut() {
        body(&mut call.expressions);
        call.count
            .iter_mut()
            .chain(&mut call.for_each)
            .for_each(expression);
        call.module.iter_mut().for_each(config_module);
    }
}

fn body(expressions: &mut Expressions) {
    expressions
        .values_mut()
        .for_each(|argument| argument.edit_expressions(&mut expression));
}

/// Only an attribute written as blocks is shuffled, but the JSON doesn't say which those are.
fn expression(expression: &mut Expression) {
    expression.references.sort();
}

/// The engines add an entry under each provider's type name, and where two providers have one type
/// name, either may get it. Nothing refers to such an entry.
fn drop_contested(providers: &mut ByName<ProviderConfig>, used: &BTreeSet<String>) {
    let mut owners = BTreeMap::<String, BTreeSet<String>>::new();
    for (owner, name) in providers
        .values()
        .filter_map(|provider| provider.full_name.rsplit_once('/'))
    {
        owners.entry(name.into()).or_default().insert(owner.into());
    }
    providers.retain(|key, provider| {
        owners
            .get(&provider.name)
            .is_none_or(|owners| owners.len() < 2)
            || used.contains(key)
            || provider.alias.is_some()
            || !provider.expressions.is_empty()
            || !provider.version_constraint.is_empty()
    });
}

/// Sorts by JSON text with sorted members. Stored files depend on this order.
pub fn sort<'a>(list: &mut [impl Json<'a>]) {
    list.sort_by_cached_key(|element| write::to_vec(&element.to_value()));
}
