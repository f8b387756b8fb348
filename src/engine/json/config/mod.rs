//! The `configuration` document, built from the module tree and the providers' schemas.

mod block_attributes;
mod document;
mod expressions;
mod providers;
#[cfg(test)]
mod tests;

pub use document::Configuration;
use document::{
    Argument, ConfigAction, ConfigModule, ConfigOutput, ConfigResource, ConfigVariable, ModuleCall,
    Provisioner, Repetition,
};
pub(super) use document::{Expression, Expressions};
pub(super) use expressions::{Described, Describer};
use providers::Providers;

use crate::dialect::Dialect;
use crate::error::Result;
use crate::read::config::{Call, Config, Node, Notes, Resource, ResourceKind, Variable};
use crate::schema::{self, Schemas};

impl Configuration {
    /// A body whose schema is missing is described from its syntax alone.
    pub(crate) fn new(config: &Config, schemas: &Schemas, dialect: Dialect) -> Result<Self> {
        let mut describer = Describer::new(dialect);
        let mut providers = Providers::default();
        providers.add(&config.root, None, schemas, &mut describer)?;
        let mut builder = Builder {
            dialect,
            schemas,
            providers,
            describer,
        };
        let root_module = builder.tree(&config.root, "")?;
        Ok(Self {
            provider_config: builder.providers.into_document(),
            root_module,
        })
    }

    /// What the root module declares, without expressions, schema versions or called modules.
    pub(crate) fn of_one_module(config: &Config, dialect: Dialect) -> Result<Self> {
        let mut document = Self::new(config, &Schemas::default(), dialect)?;
        let providers = &mut document.provider_config;
        providers.retain(|_, provider| provider.module_address.is_empty());
        providers
            .values_mut()
            .for_each(|provider| provider.expressions.clear());
        let module = &mut document.root_module;
        for output in module.outputs.values_mut() {
            output.expression = None;
        }
        for resource in &mut module.resources {
            resource.expressions.clear();
            resource.schema_version = None;
            resource.repetition = Repetition::default();
            for provisioner in &mut resource.provisioners {
                provisioner.expressions.clear();
            }
        }
        for action in &mut module.actions {
            action.repetition = Repetition::default();
        }
        for call in module.module_calls.values_mut() {
            call.expressions.clear();
            call.repetition = Repetition::default();
            call.module = None;
        }
        Ok(document)
    }
}

struct Builder<'a> {
    dialect: Dialect,
    schemas: &'a Schemas,
    providers: Providers,
    describer: Describer,
}

impl Builder<'_> {
    fn tree(&mut self, node: &Node, call_name: &str) -> Result<ConfigModule> {
        let locate = |error: crate::hcl::Diagnostic| error.in_directory(&node.directory);
        let key_prefix = if self.dialect.resolves_provider_inheritance() {
            &node.address
        } else {
            call_name
        };
        let mut document = self.declarations(node, key_prefix).map_err(locate)?;
        for ((name, call), child) in node.module.calls.iter().zip(node.children.values()) {
            let module = self.tree(child, name)?;
            document.module_calls.insert(
                name.clone(),
                self.call(call, child, module).map_err(locate)?,
            );
        }
        Ok(document)
    }

    /// All of a module but its calls.
    fn declarations(&mut self, node: &Node, key_prefix: &str) -> Described<ConfigModule> {
        let mut document = ConfigModule::default();
        for (name, output) in &node.module.outputs {
            let Notes {
                description,
                deprecated,
                sensitive,
                ephemeral,
            } = self.notes(&output.notes);
            let expression = Some(self.describer.expression(&output.value)?);
            let depends_on = self.describer.depends_on(output.depends_on.as_ref());
            let output = ConfigOutput {
                sensitive,
                ephemeral,
                deprecated,
                expression,
                depends_on,
                description,
            };
            document.outputs.insert(name.clone(), output);
        }
        for (name, variable) in &node.module.variables {
            document
                .variables
                .insert(name.clone(), self.variable(variable));
        }
        for resource in &node.module.resources {
            let key = providers::key(key_prefix, &resource.provider_key);
            let mode = match resource.kind {
                ResourceKind::Managed => "managed",
                ResourceKind::Data => "data",
                ResourceKind::Ephemeral if self.dialect.configuration_prints_ephemerals() => {
                    "ephemeral"
                }
                ResourceKind::Action if self.dialect.has_actions() => {
                    document.actions.push(self.action(resource, key)?);
                    continue;
                }
                ResourceKind::Ephemeral | ResourceKind::Action => continue,
            };
            document.resources.push(self.resource(resource, mode, key)?);
        }
        Ok(document)
    }

    /// The notes that this release prints.
    fn notes(&self, notes: &Notes) -> Notes {
        let deprecated = self
            .dialect
            .configuration_prints_deprecation()
            .then(|| notes.deprecated.clone());
        Notes {
            description: notes.description.clone(),
            deprecated: deprecated.unwrap_or_default(),
            sensitive: notes.sensitive,
            ephemeral: notes.ephemeral && self.dialect.configuration_prints_ephemerals(),
        }
    }

    fn variable(&self, variable: &Variable) -> ConfigVariable {
        let Notes {
            description,
            deprecated,
            sensitive,
            ephemeral,
        } = self.notes(&variable.notes);
        let is_typed = self.dialect.configuration_prints_variable_types();
        ConfigVariable {
            constraint: (is_typed && !variable.constraint.is_any())
                .then(|| variable.constraint.to_value()),
            default: variable
                .default
                .as_ref()
                .and_then(|default| default.to_value()),
            description,
            required: is_typed && variable.default.is_none(),
            sensitive,
            ephemeral,
            deprecated,
        }
    }

    fn resource(
        &mut self,
        resource: &Resource,
        mode: &'static str,
        key: String,
    ) -> Described<ConfigResource> {
        let provider = resource.provider.to_string();
        let schema = self
            .schemas
            .get(&provider, resource.kind.schema_kind(), &resource.type_name);
        let mut provisioners = Vec::new();
        for provisioner in &resource.provisioners {
            let schema = schema::provisioner(&provisioner.type_name);
            let expressions = self
                .describer
                .body(&provisioner.body, schema.as_ref(), false)?;
            provisioners.push(Provisioner {
                type_name: provisioner.type_name.clone(),
                expressions,
            });
        }
        Ok(ConfigResource {
            address: resource.address(),
            mode,
            type_name: resource.type_name.clone(),
            name: resource.name.clone(),
            provider_config_key: self.providers.resolve(key),
            provisioners,
            expressions: self.describer.described_body(&resource.body, schema)?,
            schema_version: Some(schema.map_or(0, |found| found.version)),
            repetition: self.describer.repetition(&resource.meta)?,
            depends_on: self.describer.depends_on(resource.meta.depends_on.as_ref()),
        })
    }

    /// Unlike a resource, an action keeps its own key even if that is inherited.
    fn action(
        &mut self,
        action: &Resource,
        provider_config_key: String,
    ) -> Described<ConfigAction> {
        Ok(ConfigAction {
            address: action.address(),
            type_name: action.type_name.clone(),
            name: action.name.clone(),
            provider_config_key,
            repetition: self.describer.repetition(&action.meta)?,
        })
    }

    fn call(&mut self, call: &Call, child: &Node, module: ConfigModule) -> Described<ModuleCall> {
        let mut expressions = Expressions::new();
        for argument in &call.arguments.attributes {
            if child.module.variables.contains_key(&argument.name) {
                let expression = self.describer.expression(argument)?;
                expressions.insert(argument.name.clone(), Argument::Expression(expression));
            }
        }
        Ok(ModuleCall {
            source: child.source.clone(),
            expressions,
            repetition: self.describer.repetition(&call.meta)?,
            module: Some(module),
            version_constraint: child.version.clone(),
            depends_on: self.describer.depends_on(call.meta.depends_on.as_ref()),
        })
    }
}
