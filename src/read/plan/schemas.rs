//! Which schemas a plan needs, and what its values show of them.

use super::{Instance, PlanFile, wire};
use crate::address::split_provider_config;
use crate::error::Result;
use crate::read::state::StateFile;
use crate::schema::{Kind, Needs, Samples};
use crate::value::{Misfits, msgpack};

impl PlanFile {
    /// Lists the schemas that the changes need.
    pub fn schema_needs(&self, needs: &mut Needs) -> Result<()> {
        if let Some(refresh) = &self.refresh {
            StateFile::parse(&refresh.before)?.schema_needs(needs)?;
        }
        for change in self.all_changes() {
            let Instance {
                provider, address, ..
            } = Instance::new(change, self)?;
            needs.add(&provider, address.mode.into(), address.type_name);
        }
        for invocation in self.all_invocations() {
            let provider = split_provider_config(&invocation.provider)?.0;
            needs.add(&provider, Kind::Action, invocation.type_and_name()?.0);
        }
        Ok(())
    }

    pub fn sample(&self, samples: &mut Samples) -> Result<()> {
        let decode = |bytes| msgpack::decode(bytes, None, &mut Misfits::default());
        if let Some(refresh) = &self.refresh {
            StateFile::parse(&refresh.before)?.sample(samples)?;
        }
        for change in self.all_changes() {
            let Instance {
                provider,
                address,
                action,
                ..
            } = Instance::new(change, self)?;
            let Some(sample) = samples.of_object(&provider, address.mode.into(), address.type_name)
            else {
                continue;
            };
            let (before, after) = change.change.sides(action)?;
            for side in [before, after].into_iter().filter(|side| !side.is_empty()) {
                sample.add_value(&decode(side).map_err(|error| error.within(&change.address))?);
            }
            let identities = [
                &change.change.before_identity,
                &change.change.after_identity,
            ];
            // A null value takes one byte.
            if identities
                .into_iter()
                .flatten()
                .any(|identity| identity.msgpack.len() > 1)
            {
                sample.add_identity();
            }
        }
        for invocation in self.all_invocations() {
            let provider = split_provider_config(&invocation.provider)?.0;
            if let Some(sample) =
                samples.of_object(&provider, Kind::Action, invocation.type_and_name()?.0)
                && let Some(config) = invocation
                    .config
                    .as_ref()
                    .filter(|config| !config.msgpack.is_empty())
            {
                sample.add_value(&decode(&config.msgpack)?);
            }
        }
        Ok(())
    }

    /// The planned changes, the drift and the deferred changes.
    fn all_changes(&self) -> impl Iterator<Item = &wire::ResourceChange> {
        let wire = &self.wire;
        let deferred = wire
            .deferred_changes
            .iter()
            .map(|deferred| &deferred.change);
        wire.resource_changes
            .iter()
            .chain(&wire.resource_drift)
            .chain(deferred)
    }

    fn all_invocations(&self) -> impl Iterator<Item = &wire::ActionInvocation> {
        let deferred = self.wire.deferred_action_invocations.iter();
        self.wire
            .action_invocations
            .iter()
            .chain(deferred.map(|deferred| &deferred.invocation))
    }
}
