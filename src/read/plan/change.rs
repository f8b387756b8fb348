//! One stored change: whose it is, and which of its values is which side.

use super::{PlanFile, decode, wire};
use crate::address::{Mode, ResourceAddress, split_provider_config};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::model::{Action, Heading};
use crate::schema::TypeOf;
use crate::value::{Marks, Text, Value, msgpack};

/// A resource instance's change, with its values still encoded.
pub struct Instance<'a> {
    pub wire: &'a wire::ResourceChange,
    pub address: ResourceAddress<'a>,
    /// The provider's source address.
    pub provider: Text<'a>,
    pub action: Action,
    /// The position in the file, which one of the engines' orders depends on.
    pub position: usize,
}

impl<'a> Instance<'a> {
    pub fn new(wire: &'a wire::ResourceChange, plan: &PlanFile) -> Result<Self> {
        Ok(Self {
            wire,
            address: ResourceAddress::parse(&wire.address)?,
            provider: split_provider_config(&wire.provider)?.0,
            action: plan.action(&wire.change),
            position: 0,
        })
    }

    /// The changes in the order that `dialect` lists them.
    pub fn sorted(
        changes: impl IntoIterator<Item = &'a wire::ResourceChange>,
        plan: &PlanFile,
        dialect: Dialect,
    ) -> Result<Vec<Self>> {
        let instances = changes.into_iter().enumerate().map(|(position, wire)| {
            Ok(Self {
                position,
                ..Self::new(wire, plan)?
            })
        });
        let mut instances = instances.collect::<Result<Vec<_>>>()?;
        if dialect.sorts_by_address_parts() {
            instances
                .sort_by(|a, b| (&a.address, &a.wire.deposed).cmp(&(&b.address, &b.wire.deposed)));
        } else {
            instances.sort_by_key(|instance| &instance.wire.address);
        }
        Ok(instances)
    }

    pub fn is_moved(&self) -> bool {
        !self.wire.previous_address.is_empty() && self.wire.previous_address != self.wire.address
    }

    /// Dropping a data source from the state is not a change that the engines list.
    pub fn is_listed(&self) -> bool {
        self.address.mode != Mode::Data || self.action != Action::Delete
    }

    pub fn heading(&self, position: usize) -> Heading<'a> {
        Heading {
            address: (&self.wire.address).into(),
            deposed: (&self.wire.deposed).into(),
            provider: self.provider.clone(),
            mode: self.address.mode,
            type_name: self.address.type_name.into(),
            action: self.action,
            is_routine: self.action.is_idle()
                && !self.is_moved()
                && self.wire.change.importing.is_none(),
            position,
        }
    }

    pub fn type_of(&self) -> TypeOf<'_> {
        TypeOf {
            provider: &self.provider,
            kind: self.address.mode.into(),
            name: self.address.type_name,
        }
    }
}

impl wire::Change {
    /// The msgpack before and after. An absent side is empty.
    pub fn sides(&self, action: Action) -> Result<(&[u8], &[u8])> {
        const ABSENT: &[u8] = &[];
        Ok(match (action, self.values.as_slice()) {
            (Action::Open, _) | (Action::Unrecognized, []) => (ABSENT, ABSENT),
            (Action::NoOp, [both, ..]) => (&both.msgpack, &both.msgpack),
            (Action::Create, [after, ..]) => (ABSENT, &after.msgpack),
            (Action::Delete | Action::Forget, [before, ..]) | (Action::Unrecognized, [before]) => {
                (&before.msgpack, ABSENT)
            }
            (_, [before, after, ..]) => (&before.msgpack, &after.msgpack),
            _ => return Err(Error::invalid("a change lacks one of its values")),
        })
    }

    pub fn import(&self, writer: Dialect) -> Result<Option<wire::TerraformImporting>> {
        let Some(bytes) = &self.importing else {
            return Ok(None);
        };
        if writer.import_may_be_unknown() {
            return decode(bytes).map(Some);
        }
        let wire::TofuImporting { id, identity } = decode(bytes)?;
        Ok(Some(wire::TerraformImporting {
            id,
            identity,
            unknown: false,
        }))
    }
}

/// A path as its names and keys.
pub fn path(path: &wire::Path) -> Result<Vec<Value<'_>>> {
    let steps = path.steps.iter().map(|step| match (&step.name, &step.key) {
        (Some(name), _) => Ok(Value::String(name.into())),
        (_, Some(key)) => Ok(msgpack::decode_with_type(&key.msgpack)?.0),
        _ => Err(Error::invalid("a path has an empty step")),
    });
    steps.collect()
}

pub fn marks(paths: &[wire::Path]) -> Result<Marks<'_>> {
    let mut marks = Marks::default();
    paths
        .iter()
        .try_for_each(|stored| marks.add(path(stored)?))?;
    Ok(marks)
}
