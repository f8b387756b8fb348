//! Which schemas describe the values in a `show -json` document, and what the values show of them.

use super::{Outline, Section};
use crate::address::Mode;
use crate::error::Result;
use crate::schema::{Kind, Needs, Samples};
use crate::value::Value;
use crate::value::json::{self, Reader};

/// What names a resource's or an action's schema.
#[derive(Clone, Copy)]
pub struct TypeOf<'v> {
    pub provider: &'v str,
    pub kind: Kind,
    pub name: &'v str,
}

impl<'v> TypeOf<'v> {
    pub fn resource(provider: &'v str, mode: &str, name: &'v str) -> Self {
        let kind = Mode::parse(mode).map_or(Kind::Managed, Kind::from);
        Self {
            provider,
            kind,
            name,
        }
    }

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

/// The members that name a resource's schema.
const NAMING: [&str; 3] = ["mode", "type", "provider_name"];

impl<'a> Outline<'a> {
    pub fn schema_needs(&self) -> Result<Needs> {
        let mut needs = Needs::default();
        let mut add = |resource: &Value| {
            if let Some(of) = TypeOf::of(resource) {
                needs.add(of.provider, of.kind, of.name);
            }
        };
        for (_, text) in &self.resources {
            add(&Reader::new(text).pick(&NAMING)?);
        }
        self.unlisted().for_each(add);
        Ok(needs)
    }

    /// Adds the schemas that say which of the configuration's constants are secrets.
    pub fn configuration_needs(&self, needs: &mut Needs) {
        let providers = self.root.at("configuration").at("provider_config");
        for (key, kind, type_name, _) in self.configured() {
            let provider = provider_of(providers, key, needs.providers());
            needs.add(&provider, kind, type_name);
        }
    }

    pub fn sample(&self, samples: &mut Samples) -> Result<()> {
        for &(section, text) in &self.resources {
            let naming = Reader::new(text).pick(&NAMING)?;
            // The planned values lack what is unknown, and the changes have all the rest.
            if section != Section::Planned
                && let Some(of) = TypeOf::of(&naming)
                && let Some(sample) = samples.of_object(of.provider, of.kind, of.name)
            {
                sample.add_resource(&json::parse(text)?);
            }
        }
        for resource in self.unlisted() {
            if let Some(of) = TypeOf::of(resource)
                && let Some(sample) = samples.of_object(of.provider, of.kind, of.name)
            {
                sample.add_resource(resource);
            }
        }
        let providers = self.root.at("configuration").at("provider_config");
        for (key, kind, type_name, block) in self.configured() {
            let provider = provider_of(providers, key, samples.providers());
            if let Some(sample) = samples.of_type(&provider, kind, type_name) {
                sample.add_resource(block);
            }
        }
        Ok(())
    }

    /// The actions and the deferred changes, which are not among `resources`.
    fn unlisted(&self) -> impl Iterator<Item = &Value<'a>> {
        let deferred = |list, member| {
            self.root
                .at(list)
                .elements()
                .iter()
                .map(move |each| each.at(member))
        };
        (self.root.at("action_invocations").elements().iter())
            .chain(deferred("deferred_changes", "resource_change"))
            .chain(deferred("deferred_action_invocations", "action_invocation"))
    }

    /// Each block of the configuration, after its key in `provider_config`, its kind and its type.
    fn configured(&self) -> Vec<(&str, Kind, &str, &Value<'a>)> {
        let configuration = self.root.at("configuration");
        let mut blocks: Vec<_> = (configuration.at("provider_config").members().iter())
            .filter(|(_, provider)| provider.get("expressions").is_some())
            .map(|(key, provider)| (&**key, Kind::Provider, "", provider))
            .collect();
        let mut modules = vec![configuration.at("root_module")];
        while let Some(module) = modules.pop() {
            let calls = module.at("module_calls").members().iter();
            modules.extend(calls.map(|(_, call)| call.at("module")));
            blocks.extend(module.at("resources").elements().iter().map(|resource| {
                let text = |name| resource.text_at(name);
                let kind = Mode::parse(text("mode")).map_or(Kind::Managed, Kind::from);
                (text("provider_config_key"), kind, text("type"), resource)
            }));
        }
        blocks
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
