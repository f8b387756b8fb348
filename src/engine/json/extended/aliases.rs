//! Which resource instances use a provider configuration with an alias.

use foldhash::HashMap;

use super::ByName;
use crate::address::{ResourceAddress, split_provider_config};
use crate::dialect::Dialect;
use crate::engine::json::{Outline, Section};
use crate::error::Result;
use crate::read::plan::Plan;
use crate::read::state::State;
use crate::value::json::Reader;

pub(super) fn of_plan(plan: &Plan) -> Result<ByName<String>> {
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

pub(super) fn of_state(state: &State, dialect: Dialect) -> Result<ByName<String>> {
    let mut aliases = ByName::new();
    for object in state.objects(dialect)? {
        if let Some(alias) = alias(object.provider_config)? {
            aliases.insert(object.address_text, alias);
        }
    }
    Ok(aliases)
}

/// From a plan's `configuration`, which says nothing of resources that were removed from it.
pub(super) fn of_json(outline: &Outline) -> Result<Option<ByName<String>>> {
    let Some(configuration) = outline.root.get("configuration") else {
        return Ok(None);
    };
    let providers = configuration.at("provider_config");
    let mut declared = HashMap::default();
    let mut pending = vec![(Vec::new(), configuration.at("root_module"))];
    while let Some((calls, module)) = pending.pop() {
        for resource in module.at("resources").elements() {
            let provider = providers.at(resource.text_at("provider_config_key"));
            if let Some(alias) = provider.at("alias").as_str() {
                let [mode, type_name, name] =
                    ["mode", "type", "name"].map(|key| resource.text_at(key));
                declared.insert((calls.clone(), mode, type_name, name), alias);
            }
        }
        for (name, call) in module.at("module_calls").members() {
            pending.push(([&calls[..], &[&**name]].concat(), call.at("module")));
        }
    }
    let mut aliases = ByName::new();
    for (section, resource) in &outline.resources {
        if declared.is_empty() || !matches!(section, Section::Changes | Section::Drift) {
            continue;
        }
        let resource = Reader::new(resource).pick(&["address"])?;
        let address = resource.text_at("address");
        let parts = ResourceAddress::parse(address)?;
        let calls = parts.module.calls.iter().map(|call| call.name).collect();
        if let Some(&alias) = declared.get(&(calls, parts.mode.name(), parts.type_name, parts.name))
        {
            aliases.insert(address.into(), alias.into());
        }
    }
    Ok(Some(aliases))
}

/// Without the instance key of OpenTofu's `for_each`, which only a state stores.
fn alias(provider_config: &str) -> Result<Option<String>> {
    let (_, keyed) = split_provider_config(provider_config)?;
    let alias = keyed.split('[').next().filter(|alias| !alias.is_empty());
    Ok(alias.map(String::from))
}
