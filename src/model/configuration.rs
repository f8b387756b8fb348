//! A configuration as it is written: what it declares, and what each expression refers to.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::json::{Json, Written};
use super::{ByName, Location, record};
use crate::address::{Mode, Reference};
use crate::schema::Kind;
use crate::value::Value;

record! {
    /// A configuration as it is written: what it declares, and what each expression refers to.
    pub struct Configuration<'a> as "Configuration" {
        /// By `NAME` or `NAME.ALIAS`, after the module's address and a colon outside the root module.
        if_set "provider_config" => providers: ByName<ProviderConfig<'a>>,
        always "root_module" => root: ConfigModule<'a>,
    }
}

record! {
    /// One configuration of a provider, written or implied.
    pub struct ProviderConfig<'a> as "ProviderConfig" {
        /// The provider's local name in its module.
        always "name" => name: String,
        /// The provider's source address.
        if_set "full_name" => full_name: String,
        if_set "alias" => alias: Option<String>,
        if_set "version_constraint" => version_constraint: String,
        if_set "module_address" => module_address: String,
        if_set "expressions" => expressions: Expressions<'a>,
    }
}

record! {
    /// What one module declares.
    pub struct ConfigModule<'a> as "ConfigModule" {
        if_set "outputs" => outputs: ByName<ConfigOutput<'a>>,
        if_set "resources" => resources: Vec<ConfigResource<'a>>,
        if_set "module_calls" => calls: ByName<ModuleCall<'a>>,
        if_set "variables" => variables: ByName<ConfigVariable<'a>>,
        if_set "actions" => actions: Vec<ConfigResource<'a>>,
    }
}

record! {
    /// An `output` block.
    pub struct ConfigOutput<'a> as "ConfigOutput" {
        if_set "sensitive" => sensitive: bool,
        if_set "ephemeral" => ephemeral: bool,
        if_set "deprecated" => deprecated: String,
        /// Left out by `-module`.
        if_set "expression" => expression: Option<Expression<'a>>,
        if_set "depends_on" => depends_on: Vec<Reference>,
        if_set "description" => description: String,
    }
}

record! {
    /// A `resource`, `data`, `ephemeral` or `action` block.
    pub struct ConfigResource<'a> as "ConfigResource" {
        /// Its address within the module.
        always "address" => address: String,
        /// `managed`, `data` or `ephemeral`. An action has none.
        if_set "mode" => mode: Option<Mode>,
        always "type" => type_name: String,
        always "name" => name: String,
        /// A key of `provider_config`.
        always "provider_config_key" => provider_key: String,
        if_set "provisioners" => provisioners: Vec<Provisioner<'a>>,
        if_set "expressions" => expressions: Expressions<'a>,
        /// Left out by `-module`.
        if_set "schema_version" => schema_version: Option<u64>,
        if_set "count_expression" => count: Option<Expression<'a>>,
        if_set "for_each_expression" => for_each: Option<Expression<'a>>,
        if_set "depends_on" => depends_on: Vec<Reference>,
    }
}

record! {
    /// A `provisioner` block.
    pub struct Provisioner<'a> as "Provisioner" {
        always "type" => type_name: String,
        if_set "expressions" => expressions: Expressions<'a>,
    }
}

record! {
    /// A `module` block, with the module that it calls.
    pub struct ModuleCall<'a> as "ModuleCall" {
        if_set "source" => source: String,
        if_set "expressions" => expressions: Expressions<'a>,
        if_set "count_expression" => count: Option<Expression<'a>>,
        if_set "for_each_expression" => for_each: Option<Expression<'a>>,
        /// Left out by `-module`.
        if_set "module" => module: Option<ConfigModule<'a>>,
        if_set "version_constraint" => version_constraint: String,
        if_set "depends_on" => depends_on: Vec<Reference>,
    }
}

record! {
    /// A `variable` block.
    pub struct ConfigVariable<'a> as "ConfigVariable" {
        /// Its type constraint, unless that is `any`.
        if_set "type" => constraint: Option<Value<'a>>,
        /// Converted to the variable's type.
        if_set "default" => default: Option<Value<'a>>,
        if_set "description" => description: String,
        if_set "required" => required: bool,
        if_set "sensitive" => sensitive: bool,
        if_set "ephemeral" => ephemeral: bool,
        if_set "deprecated" => deprecated: String,
    }
}

record! {
    /// What can be said of an expression without planning. Any part may be missing.
    pub struct Expression<'a> as "Expression" {
        /// Its value, if that takes no variable and no function.
        if_set "constant_value" => constant_value: Option<Value<'a>>,
        /// Only for a local, in what `--extended` adds.
        if_set "location" => location: Option<Location<'a>>,
        /// Each reference, followed by the shorter ones that it contains.
        if_set "references" => references: Vec<Reference>,
    }
}

pub type Expressions<'a> = ByName<Argument<'a>>;

/// An argument, or the nested blocks of one type.
#[derive(Clone)]
pub enum Argument<'a> {
    Expression(Expression<'a>),
    /// One block, or blocks by their labels.
    Block(Expressions<'a>),
    Blocks(Vec<Expressions<'a>>),
    /// JSON that no engine printed.
    Other(Value<'a>),
}

impl<'a> Configuration<'a> {
    /// Every module, with its address. That has no instance keys, and is empty for the root.
    pub fn modules(&self) -> Vec<(String, &ConfigModule<'a>)> {
        let (mut modules, mut next) = (vec![(String::new(), &self.root)], 0);
        while let Some((address, module)) = modules.get(next).cloned() {
            let calls = module.calls.iter();
            modules.extend(calls.filter_map(|(name, call)| {
                Some((
                    crate::address::child_module(&address, name),
                    call.module.as_ref()?,
                ))
            }));
            next += 1;
        }
        modules
    }

    /// The provider behind a key of `providers`. Before 1.2 the JSON has only its local name, which
    /// is then matched against the providers that are `known` from elsewhere.
    pub fn provider_of<'k>(&self, key: &str, mut known: impl Iterator<Item = &'k str>) -> String {
        if let Some(provider) = self
            .providers
            .get(key)
            .filter(|provider| !provider.full_name.is_empty())
        {
            return provider.full_name.clone();
        }
        let local = key.rsplit(':').next().unwrap_or(key);
        let name = local.split('.').next().unwrap_or(local);
        known
            .find(|provider| provider.rsplit('/').next() == Some(name))
            .unwrap_or(name)
            .into()
    }
}

impl ConfigResource<'_> {
    pub fn kind(&self) -> Kind {
        self.mode.unwrap_or_default().into()
    }
}

impl Expression<'_> {
    /// Its references, less the prefixes that the engines add: `a.b` after `a.b.c` is no use of all of `a.b`.
    /// They may be in any order, since `--stable` sorts them.
    pub fn uses(&self) -> Vec<&Reference> {
        let mut counts = foldhash::HashMap::<&str, isize>::default();
        for reference in &self.references {
            *counts.entry(reference).or_default() += 1;
        }
        for reference in &self.references {
            let mut shorter =
                (reference.rmatch_indices(['.', '['])).map(|(end, _)| &reference[..end]);
            if let Some(parent) = shorter.find(|it| counts.contains_key(it)) {
                *counts.entry(parent).or_default() -= 1;
            }
        }
        (self.references.iter())
            .filter(|it| counts[&***it] > 0)
            .collect()
    }
}

impl<'a> Argument<'a> {
    pub fn as_expression(&self) -> Option<&Expression<'a>> {
        match self {
            Self::Expression(expression) => Some(expression),
            _ => None,
        }
    }

    pub fn blocks(&self) -> &[Expressions<'a>] {
        match self {
            Self::Block(block) => std::slice::from_ref(block),
            Self::Blocks(blocks) => blocks,
            Self::Expression(_) | Self::Other(_) => &[],
        }
    }

    /// The expression, or all those in the blocks at any depth.
    pub fn expressions(&self) -> Vec<&Expression<'a>> {
        let inner = self
            .blocks()
            .iter()
            .flat_map(ByName::values)
            .flat_map(Self::expressions);
        self.as_expression().into_iter().chain(inner).collect()
    }

    pub fn edit_expressions(&mut self, edit: &mut impl FnMut(&mut Expression<'a>)) {
        let blocks = match self {
            Self::Expression(expression) => return edit(expression),
            Self::Block(block) => std::slice::from_mut(block),
            Self::Blocks(blocks) => blocks,
            Self::Other(_) => return,
        };
        blocks
            .iter_mut()
            .flat_map(ByName::values_mut)
            .for_each(|argument| argument.edit_expressions(edit));
    }
}

/// As opposed to a block, whose arguments may have these names too.
fn is_expression(argument: &Value) -> bool {
    let is_part = |(name, part): &(crate::value::Text, Value)| {
        name == "constant_value"
            || name == "references" && Vec::<String>::fits(part) && !part.is_blank()
    };
    matches!(argument, Value::Object(members) if members.iter().all(is_part))
}

impl<'a> Json<'a> for Argument<'a> {
    fn fits(_: &Value) -> bool {
        true
    }

    fn read(value: Value<'a>) -> Self {
        match value {
            _ if is_expression(&value) => Self::Expression(Json::read(value)),
            Value::Object(_) => Self::Block(Json::read(value)),
            _ if Vec::<Expressions>::fits(&value) => Self::Blocks(Json::read(value)),
            _ => Self::Other(value),
        }
    }

    fn write<'s>(&'s self, out: &mut Written<'s>) {
        match self {
            Self::Expression(expression) => expression.write(out),
            Self::Block(block) => block.write(out),
            Self::Blocks(blocks) => blocks.write(out),
            Self::Other(value) => value.write(out),
        }
    }

    fn to_value(&self) -> Value<'a> {
        match self {
            Self::Expression(expression) => expression.to_value(),
            Self::Block(block) => block.to_value(),
            Self::Blocks(blocks) => blocks.to_value(),
            Self::Other(value) => value.clone(),
        }
    }
}

impl JsonSchema for Argument<'_> {
    fn schema_name() -> Cow<'static, str> {
        "Argument".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "An argument, or the nested blocks of one type.",
            "anyOf": [
                generator.subschema_for::<Expression>(),
                generator.subschema_for::<Expressions>(),
                generator.subschema_for::<Vec<Expressions>>(),
            ],
        })
    }
}
