//! A plan's stored changes to the model's, one at a time.

use super::{Instance, PlanFile, marks, names, path, wire};
use crate::address::{Key, split_provider_config};
use crate::error::Result;
use crate::model::mask::{self, InSets};
use crate::model::{
    Action, Change, Delta, Detail, Importing, Invocation, InvokeTrigger, LifecycleTrigger, Planned,
};
use crate::read::Context;
use crate::schema::{Kind, Schema, TypeOf};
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

/// A delta with nothing but its action.
fn action_of<'a>(stored: &wire::Change, plan: &PlanFile) -> Delta<'a> {
    let mut delta = Delta {
        action: plan.action(stored),
        ..Delta::default()
    };
    if delta.action == Action::Unrecognized {
        let name = Value::String(names::unrecognized_action(stored.action).into());
        delta.extra.set("actions", Value::Array(vec![name]));
    }
    delta
}

pub fn change<'a>(
    instance: &Instance<'a>,
    detail: Detail,
    plan: &PlanFile,
    context: &Context,
) -> Result<Change<'a>> {
    let (wire, address, mut misfits) = (instance.wire, &instance.address, Misfits::default());
    Ok(Change {
        address: (&wire.address).into(),
        previous_address: if instance.is_moved() {
            &wire.previous_address
        } else {
            ""
        }
        .into(),
        module_address: address.module.text().into(),
        mode: address.mode,
        type_name: address.type_name.into(),
        name: address.name.into(),
        index: address.key.to_value(),
        is_index_unknown: address.key == Key::Unknown,
        provider: instance.provider.clone(),
        deposed: (&wire.deposed).into(),
        delta: delta(instance, detail, plan, context, &mut misfits)
            .map_err(|error| error.within(&wire.address))?,
        reason: names::reasons(plan.writer).get(wire.reason),
        fits_schema: context.report(instance.type_of(), misfits),
        ..Change::default()
    })
}

fn delta<'a>(
    instance: &Instance<'a>,
    detail: Detail,
    plan: &PlanFile,
    context: &Context,
    misfits: &mut Misfits,
) -> Result<Delta<'a>> {
    let (stored, dialect) = (&instance.wire.change, context.dialect);
    let schema = context.schema(instance.type_of());
    let (ty, block) = (schema.map(Schema::ty), schema.map(|schema| &schema.block));

    let (old_bytes, new_bytes) = stored.sides(instance.action)?;
    let before = side(old_bytes, ty, misfits)?;
    let repeats = new_bytes == old_bytes && stored.after_sensitive == stored.before_sensitive;
    let after = match new_bytes {
        _ if detail == Detail::Skimmed && repeats => Value::Null,
        _ if new_bytes == old_bytes => before.clone(),
        [_, ..] if !dialect.keeps_unknown_set_elements() => {
            msgpack::decode_dropping_unknown_elements(new_bytes, ty, misfits)?
        }
        _ => side(new_bytes, ty, misfits)?,
    };
    let mut identity = |encoded: &'a Option<wire::Encoded>| -> Result<Option<Value<'a>>> {
        let encoded = encoded
            .as_ref()
            .filter(|encoded| dialect.prints_identities() && !encoded.msgpack.is_empty());
        let value = encoded
            .map(|encoded| side(&encoded.msgpack, identity_type(schema), misfits))
            .transpose()?;
        Ok(value.filter(|value| !value.is_null() || dialect.prints_null_identities()))
    };
    let sensitive = |value, paths| -> Result<_> {
        Ok(mask::sensitive(
            value,
            &marks(paths)?,
            block,
            context.in_sets(),
        ))
    };
    let before_sensitive = sensitive(&before, &stored.before_sensitive)?;
    Ok(Delta {
        before_identity: identity(&stored.before_identity)?,
        after_identity: identity(&stored.after_identity)?,
        after_unknown: if detail == Detail::Skimmed || after.is_wholly_known() {
            Value::Object(vec![])
        } else {
            mask::unknown(&after)
        },
        after_sensitive: match repeats {
            true => before_sensitive.clone(),
            false => sensitive(&after, &stored.after_sensitive)?,
        },
        before_sensitive,
        before,
        after,
        replace_paths: instance
            .wire
            .replace_paths
            .iter()
            .map(path)
            .collect::<Result<_>>()?,
        importing: stored
            .import(plan.writer)?
            .map(|stored| importing(stored, schema))
            .transpose()?,
        generated_config: (&stored.generated_config).into(),
        ..action_of(stored, plan)
    })
}

fn importing<'a>(
    stored: wire::TerraformImporting,
    schema: Option<&Schema>,
) -> Result<Importing<'a>> {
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
        is_unknown: stored.unknown,
        ..Importing::default()
    })
}

/// Whether `planned_values` lists the new side of a change.
pub fn is_planned(instance: &Instance, context: &Context) -> bool {
    let is_forgotten =
        instance.action == Action::Forget && !context.dialect.plans_forgotten_resources();
    instance.action != Action::Delete && !is_forgotten && instance.wire.deposed.is_empty()
}

pub fn planned<'a>(
    change: &Change<'a>,
    instance: &Instance<'a>,
    context: &Context,
) -> Result<Planned<'a>> {
    let (schema, marks) = (
        context.schema(instance.type_of()),
        marks(&instance.wire.change.after_sensitive)?,
    );
    Ok(Planned {
        values: None,
        sensitive: mask::sensitive(change.after(), &marks, None, InSets::WholeSet),
        schema_version: schema.map_or(0, |schema| schema.version),
        identity_version: schema
            .and_then(|schema| schema.identity.as_ref())
            .map_or(0, |identity| identity.version),
    })
}

/// An output's change, and the type of its new value.
pub fn output<'a>(
    output: &'a wire::OutputChange,
    plan: &PlanFile,
    context: &Context,
) -> Result<(Delta<'a>, Type)> {
    let (before, after) = output.change.sides(plan.action(&output.change))?;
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
    let delta = Delta {
        before,
        after_unknown: if after.is_wholly_known() {
            Value::Bool(false)
        } else {
            mask::unknown(&after)
        },
        after,
        before_sensitive: Value::Bool(output.sensitive),
        after_sensitive: Value::Bool(output.sensitive),
        ..action_of(&output.change, plan)
    };
    Ok((delta, ty))
}

pub fn invocation<'a>(
    stored: &'a wire::ActionInvocation,
    context: &Context,
) -> Result<Invocation<'a>> {
    let (type_name, name) = stored.type_and_name()?;
    let provider = split_provider_config(&stored.provider)?.0;
    let of = TypeOf {
        provider: &provider,
        kind: Kind::Action,
        name: type_name,
    };
    let (schema, mut misfits) = (context.schema(of), Misfits::default());
    let config = stored
        .config
        .as_ref()
        .filter(|config| !config.msgpack.is_empty());
    let config = config.map(|config| side(&config.msgpack, schema.map(Schema::ty), &mut misfits));
    let config = config
        .transpose()
        .map_err(|error| error.within(stored.address.escape_debug()))?;
    context.report(of, misfits);

    let (marks, block) = (
        marks(&stored.sensitive)?,
        schema.map(|schema| &schema.block),
    );
    let sensitive = config
        .as_ref()
        .map(|config| mask::sensitive(config, &marks, block, context.in_sets()));
    Ok(Invocation {
        address: (&stored.address).into(),
        type_name: type_name.into(),
        name: name.into(),
        config_sensitive: sensitive.unwrap_or_default(),
        config_unknown: config.as_ref().map(mask::unknown).unwrap_or_default(),
        config,
        provider,
        lifecycle_trigger: stored
            .resource_trigger
            .as_ref()
            .map(|trigger| LifecycleTrigger {
                resource: (&trigger.resource).into(),
                event: names::TRIGGER_EVENTS.get(trigger.event),
                block_index: trigger.block_index,
                list_index: trigger.list_index,
                on_failure: if context.dialect.prints_on_failure() {
                    names::FAILURE_HANDLING.get(trigger.on_failure)
                } else {
                    "".into()
                },
                ..LifecycleTrigger::default()
            }),
        invoke_trigger: stored.invoke_trigger.as_ref().map(|trigger| InvokeTrigger {
            caller: (&trigger.calling_resource).into(),
            ..InvokeTrigger::default()
        }),
        ..Invocation::default()
    })
}
