//! The types of the `configuration` document, with their members in the engines' order.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::json::is_false;
use crate::value::Value;

/// A configuration as it is written: what it declares, and what each expression refers to.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Configuration {
    /// By `NAME` or `NAME.ALIAS`, after the module's address and a colon outside the root module.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) provider_config: BTreeMap<String, ProviderConfig>,
    pub(super) root_module: ConfigModule,
}

/// One configuration of a provider, written or implied.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(super) struct ProviderConfig {
    /// The provider's local name in its module.
    pub name: String,
    /// The provider's source address.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub full_name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version_constraint: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub module_address: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: Expressions,
}

/// What one module declares.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(super) struct ConfigModule {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub outputs: BTreeMap<String, ConfigOutput>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<ConfigResource>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub module_calls: BTreeMap<String, ModuleCall>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, ConfigVariable>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<ConfigAction>,
}

/// An `output` block.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ConfigOutput {
    #[serde(default, skip_serializing_if = "is_false")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub ephemeral: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub deprecated: String,
    /// Left out by `-module`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<Expression>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
}

/// A `resource`, `data` or `ephemeral` block.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ConfigResource {
    /// Its address within the module.
    pub address: String,
    /// `managed`, `data` or `ephemeral`.
    pub mode: &'static str,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    /// A key of `provider_config`.
    pub provider_config_key: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub provisioners: Vec<Provisioner>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: Expressions,
    /// Left out by `-module`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_version: Option<u64>,
    #[serde(flatten)]
    pub repetition: Repetition,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
}

/// An `action` block.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ConfigAction {
    pub address: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    pub provider_config_key: String,
    #[serde(flatten)]
    pub repetition: Repetition,
}

/// A `provisioner` block.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Provisioner {
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: Expressions,
}

/// A `module` block, with the module that it calls.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ModuleCall {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: Expressions,
    #[serde(flatten)]
    pub repetition: Repetition,
    /// Left out by `-module`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<ConfigModule>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version_constraint: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
}

/// A `variable` block.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ConfigVariable {
    /// Its type constraint, unless that is `any`.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub constraint: Option<Value<'static>>,
    /// Converted to the variable's type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value<'static>>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_false")]
    pub required: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub ephemeral: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub deprecated: String,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(super) struct Repetition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count_expression: Option<Expression>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_each_expression: Option<Expression>,
}

/// What can be said of an expression without planning. Either part may be missing, or both.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(in crate::engine::json) struct Expression {
    /// Its value, if that takes no variable and no function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constant_value: Option<Value<'static>>,
    /// Each reference, followed by the shorter ones that it contains.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
}

pub(in crate::engine::json) type Expressions = BTreeMap<String, Argument>;

/// An argument, or the nested blocks of one type.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(in crate::engine::json) enum Argument {
    Expression(Expression),
    Block(Expressions),
    Blocks(Vec<Expressions>),
    LabelledBlocks(BTreeMap<String, Expressions>),
}
