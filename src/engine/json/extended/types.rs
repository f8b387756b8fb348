//! The types of the `tfjson` member. Values from the configuration appear only as an
//! [`Expression`]'s `constant_value`, which is where redaction looks for them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::ByName;
use crate::engine::json::config::{Expression, Expressions};
use crate::value::Value;

/// What `--extended` adds. A member that the input can't tell is left out.
#[derive(Default, Serialize, JsonSchema)]
pub struct Extension {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mode: Option<Mode>,
    /// The addresses given to `-target` or `-invoke`, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) targets: Option<Vec<String>>,
    /// The addresses given to `-exclude`, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) excludes: Option<Vec<String>>,
    /// The instances that are replaced because of `-replace`, sorted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) forced_replacements: Option<Vec<String>>,
    /// The lock file's versions, by provider source address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) provider_versions: Option<ByName<String>>,
    /// By instance address, for those whose provider configuration has an alias.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) provider_aliases: Option<ByName<String>>,
    /// By module address without instance keys; the root module's is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) modules: Option<ByName<SourceModule>>,
    /// By instance address, followed by ` (deposed KEY)` for a deposed object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) documents: Option<ByName<Documents<'static>>>,
}

/// How the plan was made.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PlanMode")]
pub(super) enum Mode {
    Normal,
    Destroy,
    RefreshOnly,
}

/// Where something is written.
#[derive(Serialize, JsonSchema)]
pub(super) struct Location {
    /// From the root module's directory.
    pub file: String,
    /// Counted from one.
    pub line: usize,
}

/// What a module's files say beyond `configuration`.
#[derive(Serialize, JsonSchema)]
pub(super) struct SourceModule {
    pub locals: ByName<Local>,
    /// By address within the module.
    pub resources: ByName<SourceResource>,
    pub module_calls: ByName<SourceCall>,
}

/// One of a module's `locals`.
#[derive(Serialize, JsonSchema)]
pub(super) struct Local {
    #[serde(flatten)]
    pub expression: Expression,
    pub location: Location,
}

/// A `resource`, `data`, `ephemeral` or `action` block.
#[derive(Serialize, JsonSchema)]
pub(super) struct SourceResource {
    pub location: Location,
    /// Each argument and nested block, by a path such as `rule[0].port`.
    pub attributes: ByName<Location>,
    pub lifecycle: Lifecycle,
    /// Outer blocks come before those inside them.
    pub dynamic_blocks: Vec<DynamicBlock>,
}

/// A `module` block.
#[derive(Serialize, JsonSchema)]
pub(super) struct SourceCall {
    pub location: Location,
    /// Each argument, by name.
    pub attributes: ByName<Location>,
    /// The arguments of OpenTofu's `lifecycle` block, such as `enabled`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lifecycle: ByName<Expression>,
}

/// A `dynamic` block.
#[derive(Serialize, JsonSchema)]
pub(super) struct DynamicBlock {
    /// The types of the enclosing blocks, then the type that this one generates.
    pub path: Vec<String>,
    /// The name by which `expressions` refer to the current element.
    pub iterator: String,
    pub for_each: Expression,
    /// The `content` block, without the `dynamic` blocks in it.
    pub expressions: Expressions,
    pub location: Location,
}

/// A resource's `lifecycle` block as written, with defaults for what it doesn't set.
#[derive(Serialize, JsonSchema)]
pub(super) struct Lifecycle {
    /// Left out if it is not a constant; see `expressions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub create_before_destroy: Option<bool>,
    /// Left out if it is not a constant; see `expressions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prevent_destroy: Option<bool>,
    /// Attribute paths, or `*` alone for `all`.
    pub ignore_changes: Vec<String>,
    /// One reference for each entry, up to its first computed index.
    pub replace_triggered_by: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preconditions: Vec<Condition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub postconditions: Vec<Condition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub action_triggers: Vec<ActionTrigger>,
    /// Every other argument, such as OpenTofu's `enabled`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expressions: ByName<Expression>,
}

/// A `precondition` or `postcondition` block.
#[derive(Serialize, JsonSchema)]
pub(super) struct Condition {
    pub condition: Expression,
    pub error_message: Expression,
    pub location: Location,
}

/// An `action_trigger` block.
#[derive(Serialize, JsonSchema)]
pub(super) struct ActionTrigger {
    pub events: Vec<String>,
    pub actions: Vec<String>,
    pub condition: Expression,
    pub location: Location,
}

/// The JSON objects and arrays in one object's strings, by a path such as `inline_policy[0].policy`.
#[derive(Serialize, JsonSchema)]
pub(super) struct Documents<'a> {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub before: ByName<Value<'a>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub after: ByName<Value<'a>>,
    /// In a state, or of a data source that was read while planning.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: ByName<Value<'a>>,
}
