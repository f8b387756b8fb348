//! The parts of a plan document that describe changes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_false;
use crate::value::{Text, Value};

/// What will happen, or has happened outside the engine, to one resource instance.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ResourceChange<'a> {
    pub address: Text<'a>,
    /// Where the object was before it moved.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub previous_address: Text<'a>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub module_address: Text<'a>,
    /// `managed`, `data` or `ephemeral`.
    pub mode: Text<'a>,
    #[serde(rename = "type")]
    pub type_name: Text<'a>,
    pub name: Text<'a>,
    /// The `count` index or `for_each` key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<Value<'a>>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub index_unknown: bool,
    #[serde(default)]
    pub provider_name: Text<'a>,
    /// The key of an object that an interrupted replacement left behind.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub deposed: Text<'a>,
    pub change: Change<'a>,
    /// Such as `replace_because_tainted`.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub action_reason: Text<'a>,
}

/// The change of a resource or an output.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Change<'a> {
    /// In the order that they happen, such as `["delete","create"]`.
    pub actions: Vec<Text<'a>>,
    #[serde(default)]
    pub before: Value<'a>,
    /// Without its unknown parts, and absent if all of it is unknown.
    #[serde(default, skip_serializing_if = "Value::is_unknown")]
    pub after: Value<'a>,
    /// Mirrors `after`, with `true` where a value is not known until apply.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub after_unknown: Value<'a>,
    /// Mirrors `before`, with `true` where a value is sensitive.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub before_sensitive: Value<'a>,
    /// Mirrors `after`, with `true` where a value is sensitive.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub after_sensitive: Value<'a>,
    /// The attributes that force a replacement, each as a list of names and keys.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replace_paths: Vec<Vec<Value<'a>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub importing: Option<Importing<'a>>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub generated_config: Text<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before_identity: Option<Value<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_identity: Option<Value<'a>>,
}

/// How an imported object is found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Importing<'a> {
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub id: Text<'a>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub unknown: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<Value<'a>>,
}

/// An attribute that the planned changes depend on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RelevantAttribute<'a> {
    pub resource: Text<'a>,
    pub attribute: Vec<Value<'a>>,
}

/// A provider action that the apply will run.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ActionInvocation<'a> {
    pub address: Text<'a>,
    #[serde(rename = "type")]
    pub type_name: Text<'a>,
    pub name: Text<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_values: Option<Value<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_sensitive: Option<Value<'a>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config_unknown: Option<Value<'a>>,
    #[serde(default)]
    pub provider_name: Text<'a>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lifecycle_action_trigger: Option<LifecycleTrigger>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invoke_action_trigger: Option<InvokeTrigger>,
}

/// An action that runs before or after a resource's change.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LifecycleTrigger {
    pub triggering_resource_address: String,
    /// Such as `BeforeCreate`.
    pub action_trigger_event: String,
    pub action_trigger_block_index: i64,
    pub actions_list_index: i64,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub on_failure: String,
}

/// An action that was asked for with `-invoke`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InvokeTrigger {
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub calling_resource_address: String,
}
