//! Finds the objects of a saved plan whose marks cover all that their schema calls sensitive.

use foldhash::{HashMap, HashSet};

use super::Types;
use crate::address::{Mode, ResourceAddress};
use crate::error::Result;
use crate::model::Action;
use crate::model::mask::{self, InSets};
use crate::read::plan::{self, Archive, Instance, PlanFile, names};
use crate::read::state::{Object, StateFile};
use crate::schema::Kind;
use crate::text;
use crate::value::{Marks, Misfits, Value, json, msgpack};

pub(super) fn read(plan: &PlanFile, archive: &Archive) -> Result<Types> {
    let mut types = Types::default();
    if plan.writer.stores_schema_marks() {
        types.add_planned(plan)?;
        types.add_refreshed(plan, archive)?;
    }
    Ok(types)
}

impl Types {
    fn add<'a>(
        &mut self,
        provider: &str,
        address: &ResourceAddress,
        value: &Value<'a>,
        marks: &Marks<'a>,
    ) {
        let of_provider = self.0.entry(provider.into()).or_default();
        let of_type = of_provider.entry(address.type_name.into()).or_default();
        let mask = mask::sensitive(value, marks, None, InSets::WholeSet);
        of_type[Kind::from(address.mode) as usize].add(value, &mask);
    }

    fn add_planned(&mut self, plan: &PlanFile) -> Result<()> {
        for change in &plan.wire.resource_changes {
            let instance = Instance::new(change, plan)?;
            if is_new_side_marked(&instance, plan) {
                let (_, after) = change.change.sides(instance.action)?;
                let value = msgpack::decode(after, None, &mut Misfits::default())?;
                let marks = plan::marks(&change.change.after_sensitive)?;
                self.add(&instance.provider, &instance.address, &value, &marks);
            }
        }
        Ok(())
    }

    /// A refresh marks the objects of the prior state. It may not mark the old side of their changes.
    fn add_refreshed(&mut self, plan: &PlanFile, archive: &Archive) -> Result<()> {
        let Some((before, after)) = archive.read("tfstate-prev")?.zip(archive.read("tfstate")?)
        else {
            return Ok(());
        };
        let (before, after) = (text::decode(&before), text::decode(&after));
        let (before, after) = (StateFile::parse(&before)?, StateFile::parse(&after)?);
        let (before, after) = (current(&before, plan)?, current(&after, plan)?);
        if !shows_a_refresh(plan, &before, &after) {
            return Ok(());
        }
        // `-target` leaves other objects alone, and so does forgetting one.
        let drift = plan
            .wire
            .resource_drift
            .iter()
            .filter(|drift| plan.action(&drift.change) == Action::Update);
        let changes = plan.wire.resource_changes.iter();
        let refreshed: HashSet<_> = (changes.chain(drift))
            .filter(|change| {
                change.deposed.is_empty() && plan.action(&change.change) != Action::Forget
            })
            .map(|change| &change.address)
            .collect();
        for object in after
            .iter()
            .filter(|object| refreshed.contains(&object.address_text))
        {
            let value = object.stored.attributes(None, &mut Misfits::default())?;
            self.add(
                &object.provider,
                &object.address,
                &value,
                &object.stored.marks()?,
            );
        }
        Ok(())
    }
}

fn is_new_side_marked(instance: &Instance, plan: &PlanFile) -> bool {
    match (instance.address.mode, instance.action) {
        (Mode::Managed, Action::Create | Action::Update | Action::NoOp) => {
            instance.wire.deposed.is_empty()
        }
        (Mode::Managed, Action::DeleteThenCreate | Action::CreateThenDelete) => {
            plan.writer.marks_replacements()
                || names::reasons(plan.writer).get(instance.wire.reason)
                    == "replace_because_tainted"
        }
        (Mode::Data, Action::Read) => plan.writer.marks_deferred_reads(),
        _ => false,
    }
}

fn current<'a>(state: &'a StateFile, plan: &PlanFile) -> Result<Vec<Object<'a>>> {
    let mut objects = state.objects(plan.writer)?;
    objects
        .retain(|object| object.address.mode == Mode::Managed && object.stored.deposed.is_empty());
    Ok(objects)
}

/// A plan doesn't record `-refresh=false`. But only a refresh finds drift, or changes the
/// attributes of an object between the plan's two states.
fn shows_a_refresh(plan: &PlanFile, before: &[Object], after: &[Object]) -> bool {
    let before: HashMap<_, _> = before
        .iter()
        .map(|old| (&old.address_text, old.stored))
        .collect();
    let parse = |text: Option<_>| text.and_then(|text| json::parse(text).ok());
    let mut drift = plan.wire.resource_drift.iter();
    drift.any(|drift| plan.action(&drift.change) != Action::NoOp)
        || after.iter().any(|new| {
            before.get(&new.address_text).is_some_and(|old| {
                old.schema_version == new.stored.schema_version
                    && old.attributes != new.stored.attributes
                    && parse(old.attributes) != parse(new.stored.attributes)
            })
        })
}
