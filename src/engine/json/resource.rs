//! Resources and outputs as a state document lists them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::is_false;
use crate::value::{Text, Value};

/// One object of a resource instance, in a state or among the planned values.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StateResource<'a> {
    #[serde(borrow)]
    pub address: Text<'a>,
    /// `managed`, `data` or `ephemeral`.
    #[serde(borrow)]
    pub mode: Text<'a>,
    #[serde(borrow, rename = "type")]
    pub type_name: Text<'a>,
    #[serde(borrow)]
    pub name: Text<'a>,
    /// The `count` index or `for_each` key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<Value<'a>>,
    #[serde(borrow, default)]
    pub provider_name: Text<'a>,
    #[serde(default)]
    pub schema_version: u64,
    #[serde(default, skip_serializing_if = "has_no_members")]
    pub values: Value<'a>,
    /// Mirrors `values`, with `true` where a value is sensitive.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub sensitive_values: Value<'a>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<Text<'a>>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub tainted: bool,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub deposed_key: Text<'a>,
    #[serde(flatten, skip_deserializing)]
    #[schemars(with = "IdentityMembers")]
    pub identity: Identity<'a>,
}

/// A resource's identity and its version, which the two products print in opposite orders.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(untagged)]
pub enum Identity<'a> {
    VersionFirst {
        #[serde(skip_serializing_if = "Option::is_none")]
        identity_schema_version: Option<u64>,
        #[serde(default, skip_serializing_if = "has_no_members")]
        identity: Value<'a>,
    },
    VersionLast {
        #[serde(skip_serializing_if = "has_no_members")]
        identity: Value<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        identity_schema_version: Option<u64>,
    },
    #[default]
    None,
}

#[derive(JsonSchema)]
#[expect(
    dead_code,
    reason = "it only describes an `Identity` in the JSON Schemas"
)]
struct IdentityMembers {
    #[serde(skip_serializing_if = "Option::is_none")]
    identity_schema_version: Option<u64>,
    /// What the provider identifies the object by.
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<Value<'static>>,
}

/// An output of the root module.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StateOutput<'a> {
    #[serde(default)]
    pub sensitive: bool,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub deprecated: Text<'a>,
    #[serde(borrow, default)]
    pub value: Value<'a>,
    #[serde(default, rename = "type", skip_serializing_if = "Value::is_null")]
    pub ty: Value<'a>,
}

fn has_no_members(value: &Value) -> bool {
    !matches!(value, Value::Written(_))
        && value
            .members()
            .iter()
            .all(|(_, member)| member.is_unknown())
}
