//! Drift for Terraform 0.15.4 to 1.0, whose plans hold the state before and after the refresh
//! and no list of the differences.

use foldhash::HashMap;

use super::Refresh;
use crate::address::Mode;
use crate::error::Result;
use crate::model::mask::{self, InSets};
use crate::model::{Action, Change, Delta, Heading, Items};
use crate::read::Context;
use crate::read::state::{Object, StateFile};
use crate::schema::TypeOf;
use crate::value::{Misfits, Text, Value};

/// In address order, where the engine's is random.
pub fn between_states<'a>(refresh: &Refresh, context: &Context) -> Result<Items<'a, Change<'a>>> {
    let (before, after) = (
        StateFile::parse(&refresh.before)?,
        StateFile::parse(&refresh.after)?,
    );
    let after = current_objects(&after, context)?;
    let after: HashMap<_, _> = after.iter().map(|new| (&new.address_text, new)).collect();
    let mut drift = Vec::new();
    for old in current_objects(&before, context)? {
        let new = after.get(&old.address_text).copied();
        drift.extend(
            difference(&old, new, context).map_err(|error| error.within(&old.address_text))?,
        );
    }
    let headings = drift
        .iter()
        .enumerate()
        .map(|(position, change)| Heading::of_change(change, position));
    Ok(Items::new(headings.collect(), move |position| {
        Ok(drift[position].clone())
    }))
}

fn current_objects<'a>(state: &'a StateFile, context: &Context) -> Result<Vec<Object<'a>>> {
    let mut objects = state.objects(context.dialect)?;
    objects
        .retain(|object| object.address.mode == Mode::Managed && object.stored.deposed.is_empty());
    Ok(objects)
}

fn difference<'a>(
    old: &Object,
    new: Option<&Object>,
    context: &Context,
) -> Result<Option<Change<'a>>> {
    let before = value_and_mask(old, context)?;
    let (action, after) = match new {
        Some(new) => (Action::Update, value_and_mask(new, context)?),
        None => (Action::Delete, (Value::Null, Value::Bool(false))),
    };
    let own = |text: &str| Text::Owned(text.into());
    Ok((before != after).then(|| Change {
        address: own(&old.address_text),
        module_address: own(old.address.module.text()),
        mode: old.address.mode,
        type_name: own(old.address.type_name),
        name: own(old.address.name),
        provider: own(&old.provider),
        delta: Delta {
            action,
            before: before.0,
            after: after.0,
            before_sensitive: before.1,
            after_sensitive: after.1,
            ..Delta::default()
        },
        ..Change::default()
    }))
}

/// As in the engine's JSON, the mask has only the stored marks.
fn value_and_mask(object: &Object, context: &Context) -> Result<(Value<'static>, Value<'static>)> {
    let of = TypeOf {
        provider: &object.provider,
        kind: object.address.mode.into(),
        name: object.address.type_name,
    };
    let mut misfits = Misfits::default();
    let value = object.stored.attributes(context.schema(of), &mut misfits)?;
    context.report(of, misfits);
    let mask = mask::sensitive(&value, &object.stored.marks()?, None, InSets::WholeSet);
    Ok((value.into_owned(), mask.into_owned()))
}
