//! Which schemas describe the values of a document that names no provider release, and what the
//! values show of them.

use crate::error::Result;
use crate::model::json::Json;
use crate::model::{Change, Configuration, Expressions, Invocation, Model, Plan};
use crate::schema::{Kind, Needs, Samples, TypeOf};

/// With `has_configuration`, also the schemas that say which of its constants are secrets.
pub fn needs(model: &Model, has_configuration: bool) -> Needs {
    let mut needs = Needs::default();
    let changes = model
        .change_lists()
        .into_iter()
        .flat_map(|list| list.headings.iter());
    let objects = model
        .resource_lists()
        .into_iter()
        .flat_map(|list| list.headings.iter());
    let mut add = |of: TypeOf| {
        if !of.provider.is_empty() && !of.name.is_empty() {
            needs.add(of.provider, of.kind, of.name);
        }
    };
    changes
        .chain(objects)
        .for_each(|heading| add(heading.type_of()));
    if let Model::Plan(plan) = model {
        plan.deferred
            .iter()
            .for_each(|deferred| add(deferred.change.type_of()));
        invocations(plan).for_each(|invocation| add(invocation.type_of()));
        for block in blocks(&plan.configuration)
            .into_iter()
            .filter(|_| has_configuration)
        {
            let provider = plan
                .configuration
                .provider_of(block.provider_key, needs.providers());
            needs.add(&provider, block.kind, block.type_name);
        }
    }
    needs
}

pub fn sample(model: &Model, samples: &mut Samples) -> Result<()> {
    for list in model.change_lists() {
        for (index, heading) in list.headings.iter().enumerate() {
            if let Some(sample) =
                samples.of_object(&heading.provider, heading.mode.into(), &heading.type_name)
            {
                let Change { delta, .. } = list.get(index)?;
                sample.add_value(&delta.before);
                sample.add_value(&delta.after);
            }
        }
    }
    // The planned values lack what is unknown, and the changes have all the rest.
    for list in model
        .state()
        .iter()
        .flat_map(|state| state.modules())
        .map(|module| &module.resources)
    {
        for (index, heading) in list.headings.iter().enumerate() {
            if let Some(sample) =
                samples.of_object(&heading.provider, heading.mode.into(), &heading.type_name)
            {
                let resource = list.get(index)?;
                sample.add_value(&resource.values);
                sample.add_schema_version(resource.schema_version);
            }
        }
    }
    if let Model::Plan(plan) = model {
        sample_rest(plan, samples);
    }
    Ok(())
}

fn sample_rest(plan: &Plan, samples: &mut Samples) {
    let deferred = plan
        .deferred
        .iter()
        .map(|deferred| (deferred.change.type_of(), deferred.change.after()));
    let invoked = invocations(plan)
        .filter_map(|invocation| Some((invocation.type_of(), invocation.config.as_ref()?)));
    for (of, value) in deferred.chain(invoked) {
        if let Some(sample) = samples.of_object(of.provider, of.kind, of.name) {
            sample.add_value(value);
        }
    }
    for block in blocks(&plan.configuration) {
        let provider = plan
            .configuration
            .provider_of(block.provider_key, samples.providers());
        if let Some(sample) = samples.of_type(&provider, block.kind, block.type_name) {
            sample.add_expressions(&block.expressions.to_value());
            block
                .schema_version
                .inspect(|&version| sample.add_schema_version(version));
        }
    }
}

fn invocations<'p, 'a>(plan: &'p Plan<'a>) -> impl Iterator<Item = &'p Invocation<'a>> {
    plan.invocations.iter().chain(
        plan.deferred_invocations
            .iter()
            .map(|deferred| &deferred.invocation),
    )
}

/// A block of the configuration that a schema describes.
struct Block<'c, 'a> {
    provider_key: &'c str,
    kind: Kind,
    type_name: &'c str,
    expressions: &'c Expressions<'a>,
    schema_version: Option<u64>,
}

fn blocks<'c, 'a>(configuration: &'c Configuration<'a>) -> Vec<Block<'c, 'a>> {
    let providers = configuration
        .providers
        .iter()
        .filter(|(_, provider)| !provider.expressions.is_empty());
    let providers = providers.map(|(key, provider)| Block {
        provider_key: key,
        kind: Kind::Provider,
        type_name: "",
        expressions: &provider.expressions,
        schema_version: None,
    });
    let resources = configuration
        .modules()
        .into_iter()
        .flat_map(|(_, module)| &module.resources);
    let resources = resources.map(|resource| Block {
        provider_key: &resource.provider_key,
        kind: resource.kind(),
        type_name: &resource.type_name,
        expressions: &resource.expressions,
        schema_version: resource.schema_version,
    });
    providers.chain(resources).collect()
}
