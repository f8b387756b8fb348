//! Which resource instances use a provider configuration with an alias.

use foldhash::HashMap;

use crate::address::{reference, split_provider_config};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::{ByName, Plan};
use crate::read::plan::PlanFile;
use crate::read::state::StateFile;

pub(super) fn of_plan(plan: &PlanFile) -> Result<ByName<String>> {
    let wire = &plan.wire;
    let deferred = wire.deferred_changes.iter().map(|found| &found.change);
    let mut aliases = ByName::new();
    for change in wire
        .resource_drift
        .iter()
        .chain(deferred)
        .chain(&wire.resource_changes)
    {
        // A change has the last word: drift names the configuration of the previous apply.
        match alias(&change.provider)? {
            Some(alias) => aliases.insert(change.address.clone(), alias),
            None => aliases.remove(&change.address),
        };
    }
    Ok(aliases)
}

pub(super) fn of_state(state: &StateFile, dialect: Dialect) -> Result<ByName<String>> {
    let mut aliases = ByName::new();
    for object in state.objects(dialect)? {
        if let Some(alias) = alias(object.provider_config)? {
            aliases.insert(object.address_text, alias);
        }
    }
    Ok(aliases)
}

/// From a plan's `configuration`, which says nothing of resources that were removed from it.
pub(super) fn of_json(plan: &Plan) -> ByName<String> {
    let (configuration, mut declared) = (&plan.configuration, HashMap::default());
    for (module_address, module) in configuration.modules() {
        let dot = if module_address.is_empty() { "" } else { "." };
        for resource in &module.resources {
            let alias = configuration
                .providers
                .get(&resource.provider_key)
                .and_then(|provider| provider.alias.as_ref());
            declared.extend(
                alias.map(|alias| (format!("{module_address}{dot}{}", resource.address), alias)),
            );
        }
    }
    let changes = plan
        .drift
        .headings
        .iter()
        .chain(plan.changes.headings.iter())
        .filter(|_| !declared.is_empty());
    let aliased = changes.filter_map(|change| {
        Some((
            change.address.to_string(),
            (*declared.get(&reference::without_keys(&change.address))?).clone(),
        ))
    });
    aliased.collect()
}

/// Without the instance key of OpenTofu's `for_each`, which only a state stores.
fn alias(provider_config: &str) -> Result<Option<String>> {
    let (_, keyed) = split_provider_config(provider_config)?;
    let alias = keyed.split('[').next().filter(|alias| !alias.is_empty());
    Ok(alias.map(String::from))
}
