//! Which schemas describe the values in a `show -json` document.

use super::Outline;
use crate::address::Mode;
use crate::error::Result;
use crate::provider::{Kind, Needs};
use crate::value::Value;
use crate::value::json::Reader;

/// What names a resource's or an action's schema.
pub struct TypeOf<'v> {
    pub provider: &'v str,
    pub kind: Kind,
    pub name: &'v str,
}

impl<'v> TypeOf<'v> {
    pub fn of(resource: &'v Value) -> Option<Self> {
        let text = |name| resource.get(name).and_then(Value::as_str);
        let kind =
            text("mode").map_or(Some(Kind::Action), |mode| Mode::parse(mode).map(Kind::from))?;
        Some(Self {
            provider: text("provider_name")?,
            kind,
            name: text("type")?,
        })
    }
}

impl Outline<'_> {
    pub fn schema_needs(&self) -> Result<Needs> {
        let mut needs = Needs::default();
        let mut add = |resource: &Value| {
            if let Some(TypeOf {
                provider,
                kind,
                name,
            }) = TypeOf::of(resource)
            {
                needs.add(provider, kind, name);
            }
        };
        for (_, text) in &self.resources {
            add(&Reader::new(text).pick(&["mode", "type", "provider_name"])?);
        }
        self.root
            .at("action_invocations")
            .elements()
            .iter()
            .for_each(&mut add);
        for (list, member) in [
            ("deferred_changes", "resource_change"),
            ("deferred_action_invocations", "action_invocation"),
        ] {
            self.root
                .at(list)
                .elements()
                .iter()
                .for_each(|deferred| add(deferred.at(member)));
        }
        Ok(needs)
    }

    /// Adds the schemas that say which of the configuration's constants are secrets.
    pub fn configuration_needs(&self, needs: &mut Needs) {
        let configuration = self.root.at("configuration");
        let providers = configuration.at("provider_config");
        let mut add = |key: &str, kind, type_name: &str| {
            let provider = provider_of(providers, key, needs.providers());
            needs.add(&provider, kind, type_name);
        };
        for (key, _) in providers
            .members()
            .iter()
            .filter(|(_, provider)| provider.get("expressions").is_some())
        {
            add(key, Kind::Provider, "");
        }
        let mut modules = vec![configuration.at("root_module")];
        while let Some(module) = modules.pop() {
            modules.extend(
                module
                    .at("module_calls")
                    .members()
                    .iter()
                    .map(|(_, call)| call.at("module")),
            );
            for resource in module.at("resources").elements() {
                let text = |name| resource.text_at(name);
                add(
                    text("provider_config_key"),
                    Mode::parse(text("mode")).map_or(Kind::Managed, Kind::from),
                    text("type"),
                );
            }
        }
    }
}

/// The provider behind a key of `provider_config`. Before 1.2 the JSON has only its local name,
/// which is then matched against the providers that are `known` from elsewhere.
pub fn provider_of<'k>(
    providers: &Value,
    key: &str,
    mut known: impl Iterator<Item = &'k str>,
) -> String {
    let name = key
        .rsplit(':')
        .next()
        .and_then(|local| local.split('.').next())
        .unwrap_or(key);
    let full_name = providers.at(key).at("full_name").as_str();
    match full_name {
        Some(full_name) => full_name.into(),
        None => known
            .find(|provider| provider.rsplit('/').next() == Some(name))
            .unwrap_or(name)
            .into(),
    }
}
