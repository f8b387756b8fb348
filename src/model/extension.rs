//! What a file knows and the engines don't print. `--extended` adds it as the member `tfjson`.
//!
//! Values from the configuration appear only in an [`Expression`], which is where redaction looks.

use super::{ByName, Expression, Expressions, PlanMode, record};
use crate::address::Reference;
use crate::value::Value;

record! {
    /// What `--extended` adds. A member that the input can't tell is left out.
    pub struct Extension<'a> as "Extension" {
        /// By instance address, followed by ` (deposed KEY)` for a deposed object.
        if_set "documents" => documents: Option<ByName<Documents<'a>>>,
        /// The addresses given to `-exclude`, sorted.
        if_set "excludes" => excludes: Option<Vec<String>>,
        /// The instances that are replaced because of `-replace`, sorted.
        if_set "forced_replacements" => forced_replacements: Option<Vec<String>>,
        if_set "mode" => mode: Option<PlanMode>,
        /// By module address without instance keys; the root module's is empty.
        if_set "modules" => modules: Option<ByName<SourceModule<'a>>>,
        /// By instance address, for those whose provider configuration has an alias.
        if_set "provider_aliases" => provider_aliases: Option<ByName<String>>,
        /// The lock file's versions, by provider source address.
        if_set "provider_versions" => provider_versions: Option<ByName<String>>,
        /// The addresses given to `-target` or `-invoke`, sorted.
        if_set "targets" => targets: Option<Vec<String>>,
    }
}

impl<'a> Extension<'a> {
    /// The top-level member.
    pub const KEY: &'static str = "tfjson";

    pub fn module(&self, address: &str) -> Option<&SourceModule<'a>> {
        self.modules.as_ref()?.get(address)
    }
}

record! {
    /// Where something is written.
    pub struct Location<'a> as "Location" {
        /// From the root module's directory.
        always "file" => file: String,
        /// Counted from one.
        always "line" => line: u64,
    }
}

record! {
    /// What a module's files say beyond `configuration`.
    pub struct SourceModule<'a> as "SourceModule" {
        always "locals" => locals: ByName<Expression<'a>>,
        always "module_calls" => calls: ByName<SourceCall<'a>>,
        /// By address within the module.
        always "resources" => resources: ByName<SourceResource<'a>>,
    }
}

record! {
    /// A `resource`, `data`, `ephemeral` or `action` block.
    pub struct SourceResource<'a> as "SourceResource" {
        /// Each argument and nested block, by a path such as `rule[0].port`.
        always "attributes" => attributes: ByName<Location<'a>>,
        /// Outer blocks come before those inside them.
        always "dynamic_blocks" => dynamic_blocks: Vec<DynamicBlock<'a>>,
        always "lifecycle" => lifecycle: Lifecycle<'a>,
        always "location" => location: Location<'a>,
    }
}

record! {
    /// A `module` block.
    pub struct SourceCall<'a> as "SourceCall" {
        /// Each argument, by name.
        always "attributes" => attributes: ByName<Location<'a>>,
        /// The arguments of OpenTofu's `lifecycle` block, such as `enabled`.
        if_set "lifecycle" => lifecycle: ByName<Expression<'a>>,
        always "location" => location: Location<'a>,
    }
}

record! {
    /// A `dynamic` block.
    pub struct DynamicBlock<'a> as "DynamicBlock" {
        /// The `content` block, without the `dynamic` blocks in it.
        always "expressions" => expressions: Expressions<'a>,
        always "for_each" => for_each: Expression<'a>,
        /// The name by which `expressions` refer to the current element.
        always "iterator" => iterator: String,
        always "location" => location: Location<'a>,
        /// The types of the enclosing blocks, then the type that this one generates.
        always "path" => path: Vec<String>,
    }
}

record! {
    /// A resource's `lifecycle` block as written, with defaults for what it doesn't set.
    pub struct Lifecycle<'a> as "Lifecycle" {
        if_set "action_triggers" => action_triggers: Vec<ActionTrigger<'a>>,
        /// Left out if it is not a constant; see `expressions`.
        if_set "create_before_destroy" => create_before_destroy: Option<bool>,
        /// Every other argument, such as OpenTofu's `enabled`.
        if_set "expressions" => expressions: ByName<Expression<'a>>,
        /// Attribute paths, or `*` alone for `all`.
        always "ignore_changes" => ignore_changes: Vec<String>,
        if_set "postconditions" => postconditions: Vec<Condition<'a>>,
        if_set "preconditions" => preconditions: Vec<Condition<'a>>,
        /// Left out if it is not a constant; see `expressions`.
        if_set "prevent_destroy" => prevent_destroy: Option<bool>,
        /// One reference for each entry, up to its first computed index.
        always "replace_triggered_by" => replace_triggered_by: Vec<Reference>,
    }
}

record! {
    /// A `precondition` or `postcondition` block.
    pub struct Condition<'a> as "Condition" {
        always "condition" => condition: Expression<'a>,
        always "error_message" => error_message: Expression<'a>,
        always "location" => location: Location<'a>,
    }
}

record! {
    /// An `action_trigger` block.
    pub struct ActionTrigger<'a> as "ActionTrigger" {
        always "actions" => actions: Vec<String>,
        always "condition" => condition: Expression<'a>,
        always "events" => events: Vec<String>,
        always "location" => location: Location<'a>,
    }
}

record! {
    /// The JSON objects and arrays in one object's strings, by a path such as `inline_policy[0].policy`.
    pub struct Documents<'a> as "Documents" {
        if_set "after" => after: ByName<Value<'a>>,
        if_set "before" => before: ByName<Value<'a>>,
        /// In a state, or of a data source that was read while planning.
        if_set "values" => values: ByName<Value<'a>>,
    }
}
