//! A module tree and the providers' schemas to the model's [`Configuration`].

mod block_attributes;
mod expressions;
mod providers;
pub mod sources;
#[cfg(test)]
mod tests;

use expressions::{Described, Describer};
use providers::Providers;

use crate::address::Mode;
use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::{
    Argument, ConfigModule, ConfigOutput, ConfigResource, ConfigVariable, Configuration,
    Expressions, ModuleCall, Provisioner,
};
use crate::read::config::{Call, CalledModule, Config, Notes, Resource, ResourceKind, Variable};
use crate::schema::{self, Schemas};

/// A body whose schema is missing is described from its syntax alone.
pub fn configuration(
    config: &Config,
    schemas: &Schemas,
    dialect: Dialect,
) -> Result<Configuration<'static>> {
    let mut describer = Describer::new(dialect);
    let mut providers = Providers::default();
    providers.add(&config.root, None, schemas, &mut describer)?;
    let mut builder = Builder {
        dialect,
        schemas,
        providers,
        describer,
    };
    let root = builder.tree(&config.root, "")?;
    Ok(Configuration {
        providers: builder.providers.into_document(),
        root,
        ..Configuration::default()
    })
}

/// What the root module declares, without expressions, schema versions or called modules.
pub fn declarations(config: &Config, dialect: Dialect) -> Result<Configuration<'static>> {
    let mut configuration = configuration(config, &Schemas::default(), dialect)?;
    let Configuration {
        providers, root, ..
    } = &mut configuration;
    providers.retain(|_, provider| provider.module_address.is_empty());
    providers
        .values_mut()
        .for_each(|provider| provider.expressions.clear());
    root.outputs
        .values_mut()
        .for_each(|output| output.expression = None);
    for resource in root.resources.iter_mut().chain(&mut root.actions) {
        resource.expressions.clear();
        (resource.schema_version, resource.count, resource.for_each) = (None, None, None);
        resource
            .provisioners
            .iter_mut()
            .for_each(|provisioner| provisioner.expressions.clear());
    }
    for call in root.calls.values_mut() {
        call.expressions.clear();
        (call.count, call.for_each, call.module) = (None, None, None);
    }
    Ok(configuration)
}

struct Builder<'a> {
    dialect: Dialect,
    schemas: &'a Schemas,
    providers: Providers,
    describer: Describer,
}

impl Builder<'_> {
    fn tree(&mut self, node: &CalledModule, call_name: &str) -> Result<ConfigModule<'static>> {
        let locate = |error: crate::hcl::Diagnostic| error.in_directory(&node.directory);
        let key_prefix = if self.dialect.resolves_provider_inheritance() {
            &node.address
        } else {
            call_name
        };
        let mut document = self.declarations(node, key_prefix).map_err(locate)?;
        for ((name, call), child) in node.module.calls.iter().zip(node.children.values()) {
            let module = self.tree(child, name)?;
            document.calls.insert(
                name.clone(),
                self.call(call, child, module).map_err(locate)?,
            );
        }
        Ok(document)
    }

    /// All of a module but its calls.
    fn declarations(
        &mut self,
        node: &CalledModule,
        key_prefix: &str,
    ) -> Described<ConfigModule<'static>> {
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
                ..ConfigOutput::default()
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
                ResourceKind::Managed => Mode::Managed,
                ResourceKind::Data => Mode::Data,
                ResourceKind::Ephemeral if self.dialect.configuration_prints_ephemerals() => {
                    Mode::Ephemeral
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

    fn variable(&self, variable: &Variable) -> ConfigVariable<'static> {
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
            ..ConfigVariable::default()
        }
    }

    fn resource(
        &mut self,
        resource: &Resource,
        mode: Mode,
        key: String,
    ) -> Described<ConfigResource<'static>> {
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
                ..Provisioner::default()
            });
        }
        let (count, for_each) = self.describer.repetition(&resource.meta)?;
        Ok(ConfigResource {
            address: resource.address(),
            mode: Some(mode),
            type_name: resource.type_name.clone(),
            name: resource.name.clone(),
            provider_key: self.providers.resolve(key),
            provisioners,
            expressions: self.describer.described_body(&resource.body, schema)?,
            schema_version: Some(schema.map_or(0, |found| found.version)),
            count,
            for_each,
            depends_on: self.describer.depends_on(resource.meta.depends_on.as_ref()),
            ..ConfigResource::default()
        })
    }

    /// Unlike a resource, an action keeps its own key even if that is inherited.
    fn action(
        &mut self,
        action: &Resource,
        provider_key: String,
    ) -> Described<ConfigResource<'static>> {
        let (count, for_each) = self.describer.repetition(&action.meta)?;
        Ok(ConfigResource {
            address: action.address(),
            type_name: action.type_name.clone(),
            name: action.name.clone(),
            provider_key,
            count,
            for_each,
            ..ConfigResource::default()
        })
    }

    fn call(
        &mut self,
        call: &Call,
        child: &CalledModule,
        module: ConfigModule<'static>,
    ) -> Described<ModuleCall<'static>> {
        let mut expressions = Expressions::new();
        for argument in &call.arguments.attributes {
            if child.module.variables.contains_key(&argument.name) {
                let expression = self.describer.expression(argument)?;
                expressions.insert(argument.name.clone(), Argument::Expression(expression));
            }
        }
        let (count, for_each) = self.describer.repetition(&call.meta)?;
        Ok(ModuleCall {
            source: child.source.clone(),
            expressions,
            count,
            for_each,
            module: Some(module),
            version_constraint: child.version.clone(),
            depends_on: self.describer.depends_on(call.meta.depends_on.as_ref()),
            ..ModuleCall::default()
        })
    }
}
