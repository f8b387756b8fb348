//! `provider_config`: every provider configuration in the tree, and which are only another's
//! name in a child module.

use std::collections::BTreeMap;

use super::expressions::Describer;
use crate::address::ProviderAddress;
use crate::error::Result;
use crate::model::ProviderConfig;
use crate::read::config::CalledModule;
use crate::schema::{Kind, Schemas};

#[derive(Default)]
pub(super) struct Providers {
    entries: BTreeMap<String, Entry>,
}

struct Entry {
    config: ProviderConfig<'static>,
    /// The key of the configuration that this one stands for, in some module above.
    origin: Option<String>,
}

/// A configuration's key, from its name within a module.
pub(super) fn key(module: &str, name: &str) -> String {
    if module.is_empty() {
        name.into()
    } else {
        format!("{module}:{name}")
    }
}

impl Providers {
    /// Adds a module's configurations and those of the modules below it.
    pub(super) fn add(
        &mut self,
        node: &CalledModule,
        parent: Option<&CalledModule>,
        schemas: &Schemas,
        describer: &mut Describer,
    ) -> Result<()> {
        let (module, dialect) = (&node.module, describer.dialect);
        let inherits = dialect.resolves_provider_inheritance();
        let config = |name: &str, address: &ProviderAddress| ProviderConfig {
            name: name.into(),
            full_name: if inherits {
                address.to_string()
            } else {
                String::new()
            },
            version_constraint: module
                .requirements
                .get(address)
                .map(ToString::to_string)
                .unwrap_or_default(),
            module_address: node.address.clone(),
            ..ProviderConfig::default()
        };
        for (name, block) in &module.providers {
            let schema = schemas.get(&block.address.to_string(), Kind::Provider, "");
            let expressions = describer
                .described_body(&block.body, schema)
                .map_err(|error| error.in_directory(&node.directory))?;
            let config = ProviderConfig {
                alias: block.alias.clone(),
                expressions,
                ..config(&block.name, &block.address)
            };
            self.entries.insert(
                key(&node.address, name),
                Entry {
                    config,
                    origin: None,
                },
            );
        }
        let parent = parent.filter(|_| inherits);
        for (name, required) in &module.required_providers {
            for alias in required.aliases.iter().filter(|_| inherits) {
                self.imply(node, alias, config(name, &required.address), None);
            }
            self.imply(node, name, config(name, &required.address), parent);
        }
        // Of two providers with one type name the engines take either; we take the first.
        for address in module.requirements.keys().filter(|_| inherits) {
            let config = ProviderConfig {
                version_constraint: String::new(),
                ..config(&address.name, address)
            };
            self.imply(node, &address.name, config, parent);
        }
        for (call, child) in module.calls.values().zip(node.children.values()) {
            for (inside, outside) in call.providers.iter().filter(|_| inherits) {
                let config = ProviderConfig {
                    name: inside.clone(),
                    full_name: child.module.provider_named(inside).to_string(),
                    module_address: child.address.clone(),
                    ..ProviderConfig::default()
                };
                let origin = self.origin(node, outside, &config);
                self.entries
                    .insert(key(&child.address, inside), Entry { config, origin });
            }
            self.add(child, Some(node), schemas, describer)?;
        }
        Ok(())
    }

    /// Adds a configuration that no block declares, unless its key is taken.
    fn imply(
        &mut self,
        node: &CalledModule,
        name: &str,
        config: ProviderConfig<'static>,
        parent: Option<&CalledModule>,
    ) {
        let origin = parent.and_then(|parent| self.origin(parent, name, &config));
        self.entries
            .entry(key(&node.address, name))
            .or_insert(Entry { config, origin });
    }

    /// Where the configuration called `name` in `node` comes from, if it is of the same provider.
    fn origin(&self, node: &CalledModule, name: &str, heir: &ProviderConfig) -> Option<String> {
        let key = key(&node.address, name);
        let entry = self
            .entries
            .get(&key)
            .filter(|found| found.config.full_name == heir.full_name)?;
        Some(entry.origin.clone().unwrap_or(key))
    }

    /// The key that stays in the document for this one.
    pub(super) fn resolve(&self, key: String) -> String {
        self.entries
            .get(&key)
            .and_then(|entry| entry.origin.clone())
            .unwrap_or(key)
    }

    pub(super) fn into_document(self) -> BTreeMap<String, ProviderConfig<'static>> {
        let own = self
            .entries
            .into_iter()
            .filter(|(_, entry)| entry.origin.is_none());
        own.map(|(key, entry)| (key, entry.config)).collect()
    }
}
