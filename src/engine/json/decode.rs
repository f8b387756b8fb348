//! A plan's stored changes to their JSON form.

use std::collections::BTreeMap;

use super::mask::{self, InSets};
use super::{
    ActionInvocation, Change, Context, Importing, InvokeTrigger, LifecycleTrigger, ResourceChange,
    StateResource,
};
use crate::address::split_provider_config;
use crate::error::Result;
use crate::read::plan::{self, Action, Instance, Plan, names, wire};
use crate::schema::{Kind, Schema};
use crate::value::{Misfits, Type, Value, msgpack};

/// An absent side is null.
fn side<'a>(bytes: &'a [u8], ty: Option<&Type>, misfits: &mut Misfits) -> Result<Value<'a>> {
    if bytes.is_empty() {
        Ok(Value::Null)
    } else {
        msgpack::decode(bytes, ty, misfits)
    }
}

fn identity_type(schema: Option<&Schema>) -> Option<&Type> {
    Some(&schema?.identity.as_ref()?.ty)
}

/// The result's `after` still holds its unknowns, which serializing leaves out.
pub fn resource_change<'a>(
    instance: &Instance<'a>,
    plan: &Plan,
    context: Context,
) -> Result<ResourceChange<'a>> {
    let (wire, address) = (instance.wire, &instance.address);
    Ok(ResourceChange {
        address: wire.address.as_str().into(),
        previous_address: if instance.is_moved() {
            wire.previous_address.as_str()
        } else {
            ""
        }
        .into(),
        module_address: address.module.text().into(),
        mode: address.mode.name().into(),
        type_name: address.type_name.into(),
        name: address.name.into(),
        index: address.key.to_value(),
        index_unknown: address.key == crate::address::Key::Unknown,
        provider_name: instance.provider.clone(),
        deposed: wire.deposed.as_str().into(),
        change: change(instance, plan, context).map_err(|error| error.within(&wire.address))?,
        action_reason: names::reasons(plan.writer).get(wire.reason),
    })
}

fn change<'a>(instance: &Instance<'a>, plan: &Plan, context: Context) -> Result<Change<'a>> {
    let (stored, dialect) = (&instance.wire.change, context.dialect);
    let schema = context.schema(&instance.provider, &instance.address);
    let (ty, block) = (schema.map(Schema::ty), schema.map(|schema| &schema.block));

    let mut misfits = Misfits::default();
    let (before, after) = stored.sides(instance.action)?;
    let is_same = before == after;
    let before = side(before, ty, &mut misfits)?;
    let after = if is_same {
        before.clone()
    } else {
        side(after, ty, &mut misfits)?
    };
    let mut identity = |encoded: &'a Option<wire::Encoded>| -> Result<Option<Value<'a>>> {
        let encoded = encoded
            .as_ref()
            .filter(|encoded| dialect.prints_identities() && !encoded.msgpack.is_empty());
        let value = encoded
            .map(|encoded| side(&encoded.msgpack, identity_type(schema), &mut misfits))
            .transpose()?;
        Ok(value.filter(|value| !value.is_null() || dialect.prints_null_identities()))
    };
    let (before_identity, after_identity) = (
        identity(&stored.before_identity)?,
        identity(&stored.after_identity)?,
    );
    context.report(&instance.provider, instance.address.type_name, misfits);

    let after_unknown = if after.is_wholly_known() {
        Value::Object(vec![])
    } else {
        mask::unknown(&after)
    };
    let before_sensitive = mask::sensitive(
        &before,
        &plan::marks(&stored.before_sensitive)?,
        block,
        context.in_sets(),
    );
    let after_sensitive = mask::sensitive(
        &after,
        &plan::marks(&stored.after_sensitive)?,
        block,
        context.in_sets(),
    );
    Ok(Change {
        actions: instance.action.steps(),
        before,
        after,
        after_unknown,
        before_sensitive,
        after_sensitive,
        replace_paths: instance
            .wire
            .replace_paths
            .iter()
            .map(plan::path)
            .collect::<Result<_>>()?,
        importing: stored
            .import(plan.writer)?
            .map(|stored| importing(stored, schema))
            .transpose()?,
        generated_config: stored.generated_config.as_str().into(),
        before_identity,
        after_identity,
    })
}

fn importing(
    stored: wire::TerraformImporting,
    schema: Option<&Schema>,
) -> Result<Importing<'static>> {
    let identity = stored
        .identity
        .as_ref()
        .filter(|_| stored.id.is_empty() && !stored.unknown);
    let identity = identity.map(|encoded| {
        side(
            &encoded.msgpack,
            identity_type(schema),
            &mut Misfits::default(),
        )
    });
    Ok(Importing {
        identity: identity.transpose()?.map(Value::into_owned),
        id: if stored.unknown {
            "".into()
        } else {
            stored.id.into()
        },
        unknown: stored.unknown,
    })
}

/// The new value as Terraform before 1.3 prints it.
pub fn after_without_unknown_elements<'a>(
    instance: &Instance<'a>,
    context: Context,
) -> Result<Value<'a>> {
    let schema = context.schema(&instance.provider, &instance.address);
    match instance.wire.change.sides(instance.action)?.1 {
        [] => Ok(Value::Null),
        after => msgpack::decode_without_unknown_elements(after, schema.map(Schema::ty)),
    }
}

/// Unlike the change's own mask, that of `planned_values` takes nothing from the schema.
pub fn planned_mask<'a>(change: &ResourceChange<'a>, instance: &Instance<'a>) -> Result<Value<'a>> {
    let marks = plan::marks(&instance.wire.change.after_sensitive)?;
    Ok(mask::sensitive(
        &change.change.after,
        &marks,
        None,
        InSets::WholeSet,
    ))
}

/// The entry of `planned_values` for a change, if it has one.
pub fn planned_resource<'a>(
    change: ResourceChange<'a>,
    mask: Value<'a>,
    instance: &Instance<'a>,
    context: Context,
) -> Option<StateResource<'a>> {
    let is_forgotten =
        instance.action == Action::Forget && !context.dialect.plans_forgotten_resources();
    if instance.action == Action::Delete || is_forgotten || !change.deposed.is_empty() {
        return None;
    }
    let schema = context.schema(&instance.provider, &instance.address);
    let identity_version = schema
        .and_then(|schema| schema.identity.as_ref())
        .map_or(0, |identity| identity.version);
    Some(StateResource {
        address: change.address,
        mode: change.mode,
        type_name: change.type_name,
        name: change.name,
        index: change.index,
        provider_name: change.provider_name,
        schema_version: schema.map_or(0, |schema| schema.version),
        values: change.change.after,
        sensitive_values: if context.dialect.prints_sensitive_values() {
            mask
        } else {
            Value::Null
        },
        identity: context.identity(
            change.change.after_identity.unwrap_or_default(),
            Some(identity_version),
        ),
        ..StateResource::default()
    })
}

/// Each output's change, and the type of its new value.
pub fn output_changes<'a>(
    plan: &'a Plan,
    context: Context,
) -> Result<BTreeMap<String, (Change<'a>, Type)>> {
    let convert = |output: &'a wire::OutputChange| {
        let action = plan.action(&output.change);
        let (before, after) = output.change.sides(action)?;
        let side = |bytes: &'a [u8]| {
            if bytes.is_empty() {
                Ok(Default::default())
            } else {
                msgpack::decode_with_type(bytes)
            }
        };
        let ((before, _), (mut after, ty)) = (side(before)?, side(after)?);
        if !after.is_wholly_known() && !context.dialect.masks_partly_unknown_outputs() {
            after = Value::unknown(ty.shape());
        }
        let change = Change {
            actions: action.steps(),
            before,
            after_unknown: if after.is_wholly_known() {
                Value::Bool(false)
            } else {
                mask::unknown(&after)
            },
            after,
            before_sensitive: Value::Bool(output.sensitive),
            after_sensitive: Value::Bool(output.sensitive),
            ..Change::default()
        };
        Result::Ok((change, ty))
    };
    let outputs = plan.wire.output_changes.iter().map(|output| {
        let converted = convert(output)
            .map_err(|error: crate::Error| error.within(format_args!("output {:?}", output.name)));
        Ok((output.name.clone(), converted?))
    });
    outputs.collect()
}

pub fn action_invocation<'a>(
    stored: &'a wire::ActionInvocation,
    context: Context,
) -> Result<ActionInvocation<'a>> {
    let (type_name, name) = stored.type_and_name()?;
    let provider = split_provider_config(&stored.provider)?.0;
    let schema = context.schemas.get(&provider, Kind::Action, type_name);
    let mut misfits = Misfits::default();
    let config = stored
        .config
        .as_ref()
        .filter(|config| !config.msgpack.is_empty());
    let config = config.map(|config| side(&config.msgpack, schema.map(Schema::ty), &mut misfits));
    let config = config
        .transpose()
        .map_err(|error| error.within(stored.address.escape_debug()))?;
    context.report(&provider, type_name, misfits);

    let (marks, block) = (
        plan::marks(&stored.sensitive)?,
        schema.map(|schema| &schema.block),
    );
    Ok(ActionInvocation {
        address: stored.address.as_str().into(),
        type_name: type_name.into(),
        name: name.into(),
        config_sensitive: config
            .as_ref()
            .map(|config| mask::sensitive(config, &marks, block, context.in_sets())),
        config_unknown: config.as_ref().map(mask::unknown),
        config_values: config,
        provider_name: provider,
        lifecycle_action_trigger: stored.resource_trigger.as_ref().map(|trigger| {
            LifecycleTrigger {
                triggering_resource_address: trigger.resource.clone(),
                action_trigger_event: names::TRIGGER_EVENTS.get(trigger.event).into(),
                action_trigger_block_index: trigger.block_index,
                actions_list_index: trigger.list_index,
                on_failure: if context.dialect.prints_on_failure() {
                    names::FAILURE_HANDLING.get(trigger.on_failure).into()
                } else {
                    String::new()
                },
            }
        }),
        invoke_action_trigger: stored.invoke_trigger.as_ref().map(|trigger| InvokeTrigger {
            calling_resource_address: trigger.calling_resource.clone(),
        }),
    })
}
