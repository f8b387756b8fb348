//! Each module's locals, resources and calls, with where they are written.

use super::bodies::{BodyDescriber, locate};
use super::lifecycle;
use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::{ByName, Expression, SourceCall, SourceModule, SourceResource};
use crate::read::config::{Call, CalledModule, Resource};
use crate::read::describe::Describer;
use crate::schema::Schemas;

pub fn describe<'c>(
    nodes: impl IntoIterator<Item = &'c CalledModule>,
    schemas: &Schemas,
    dialect: Dialect,
) -> Result<ByName<SourceModule<'static>>> {
    let mut describer = Describer::new(dialect);
    describer.reads_json_templates = true;
    let modules = nodes
        .into_iter()
        .map(|node| Ok((node.address.clone(), module(node, schemas, &mut describer)?)));
    modules.collect()
}

fn module(
    node: &CalledModule,
    schemas: &Schemas,
    describer: &mut Describer,
) -> Result<SourceModule<'static>> {
    let (module, directory) = (&node.module, &*node.directory);
    let mut locals = ByName::new();
    for (name, attribute) in &module.locals {
        let expression = describer.expression(attribute);
        let local = Expression {
            location: Some(locate(directory, &attribute.place)),
            ..expression.map_err(|error| error.in_directory(directory))?
        };
        locals.insert(name.clone(), local);
    }
    let mut resources = ByName::new();
    for found in &module.resources {
        resources.insert(
            found.address(),
            resource(found, directory, schemas, describer)?,
        );
    }
    let mut module_calls = ByName::new();
    for (name, found) in &module.calls {
        module_calls.insert(name.clone(), call(found, directory, describer)?);
    }
    Ok(SourceModule {
        locals,
        resources,
        calls: module_calls,
        ..SourceModule::default()
    })
}

fn resource(
    resource: &Resource,
    directory: &str,
    schemas: &Schemas,
    describer: &mut Describer,
) -> Result<SourceResource<'static>> {
    let (provider, kind) = (resource.provider.to_string(), resource.kind.schema_kind());
    let schema = schemas.get(&provider, kind, &resource.type_name);
    let lifecycle = lifecycle::describe(&resource.meta.lifecycle, directory, describer)
        .map_err(|error| error.in_directory(directory))?;
    let mut walk = BodyDescriber::new(directory, describer);
    walk.body(&resource.meta.written, None)?;
    walk.is_guess = schema.is_some_and(|found| found.is_guess);
    walk.body(&resource.body, schema.map(|found| &found.block))?;
    Ok(SourceResource {
        location: locate(directory, &resource.meta.place),
        attributes: walk.attributes,
        lifecycle,
        dynamic_blocks: walk.dynamic_blocks,
        ..SourceResource::default()
    })
}

fn call(call: &Call, directory: &str, describer: &mut Describer) -> Result<SourceCall<'static>> {
    let mut lifecycle = ByName::new();
    for attribute in &call.meta.lifecycle.attributes {
        let expression = describer.expression(attribute);
        lifecycle.insert(
            attribute.name.clone(),
            expression.map_err(|error| error.in_directory(directory))?,
        );
    }
    let mut walk = BodyDescriber::new(directory, describer);
    walk.body(&call.meta.written, None)?;
    for argument in &call.arguments.attributes {
        walk.argument(argument)?;
    }
    Ok(SourceCall {
        location: locate(directory, &call.meta.place),
        attributes: walk.attributes,
        lifecycle,
        ..SourceCall::default()
    })
}

pub fn clear_expressions(module: &mut SourceModule) {
    for local in module.locals.values_mut() {
        (local.constant_value, local.references) = Default::default();
    }
    for call in module.calls.values_mut() {
        call.lifecycle.clear();
    }
    for resource in module.resources.values_mut() {
        for block in &mut resource.dynamic_blocks {
            block.for_each = Expression::default();
            block.expressions.clear();
        }
        let lifecycle = &mut resource.lifecycle;
        lifecycle.expressions.clear();
        for check in lifecycle
            .preconditions
            .iter_mut()
            .chain(&mut lifecycle.postconditions)
        {
            check.condition = Expression::default();
            check.error_message = Expression::default();
        }
        for trigger in &mut lifecycle.action_triggers {
            trigger.condition = Expression::default();
        }
    }
}
