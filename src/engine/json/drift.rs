//! Drift for Terraform 0.15.4 to 1.0, whose plans hold the state before and after the refresh
//! and no list of the differences.

use foldhash::HashMap;

use super::mask::{self, InSets};
use super::{Change, Context, ResourceChange};
use crate::address::Mode;
use crate::error::Result;
use crate::read::plan::{Action, Plan};
use crate::read::state::{Object, State};
use crate::value::{Misfits, Text, Value};

/// Which secrets the masks name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Masks {
    /// As in the engine's JSON.
    StoredMarks,
    WithSchema,
}

/// In address order, where the engine's is random. Empty for a plan that stores its drift.
pub fn between_states(
    plan: &Plan,
    masks: Masks,
    context: Context,
) -> Result<Vec<ResourceChange<'static>>> {
    let Some(refresh) = &plan.refresh else {
        return Ok(Vec::new());
    };
    let (before, after) = (
        State::parse(&refresh.before)?,
        State::parse(&refresh.after)?,
    );
    let after = current_objects(&after, context)?;
    let after: HashMap<_, _> = after.iter().map(|new| (&new.address_text, new)).collect();
    let mut drift = Vec::new();
    for old in current_objects(&before, context)? {
        let new = after.get(&old.address_text).copied();
        drift.extend(
            difference(&old, new, masks, context).map_err(|e| e.within(&old.address_text))?,
        );
    }
    Ok(drift)
}

fn current_objects<'a>(state: &'a State, context: Context) -> Result<Vec<Object<'a>>> {
    let mut objects = state.objects(context.dialect)?;
    objects
        .retain(|object| object.address.mode == Mode::Managed && object.stored.deposed.is_empty());
    Ok(objects)
}

fn difference(
    old: &Object,
    new: Option<&Object>,
    masks: Masks,
    context: Context,
) -> Result<Option<ResourceChange<'static>>> {
    let before = value_and_mask(old, masks, context)?;
    let (action, after) = match new {
        Some(new) => (Action::Update, value_and_mask(new, masks, context)?),
        None => (Action::Delete, (Value::Null, Value::Bool(false))),
    };
    let own = |text: &str| Text::Owned(text.into());
    Ok((before != after).then(|| ResourceChange {
        address: own(&old.address_text),
        module_address: own(old.address.module.text()),
        mode: own(old.address.mode.name()),
        type_name: own(old.address.type_name),
        name: own(old.address.name),
        provider_name: own(&old.provider),
        change: Change {
            actions: action.steps(),
            before: before.0,
            after: after.0,
            before_sensitive: before.1,
            after_sensitive: after.1,
            ..Change::default()
        },
        ..ResourceChange::default()
    }))
}

fn value_and_mask(
    object: &Object,
    masks: Masks,
    context: Context,
) -> Result<(Value<'static>, Value<'static>)> {
    let schema = context.schema(&object.provider, &object.address);
    let mut misfits = Misfits::default();
    let value = object.attributes(schema, &mut misfits)?;
    context.report(&object.provider, object.address.type_name, misfits);
    let block = schema
        .filter(|_| masks == Masks::WithSchema)
        .map(|schema| &schema.block);
    let mask = mask::sensitive(&value, &object.marks()?, block, InSets::WholeSet);
    Ok((value.into_owned(), mask.into_owned()))
}
