//! Providers' actions that an apply will run.

use super::record;
use crate::schema::{Kind, TypeOf};
use crate::value::{Text, Value};

record! {
    /// A provider action that the apply will run.
    pub struct Invocation<'a> as "ActionInvocation" {
        always "address" => address: Text<'a>,
        always "type" => type_name: Text<'a>,
        always "name" => name: Text<'a>,
        if_set "config_values" => config: Option<Value<'a>>,
        if_set "config_sensitive" => config_sensitive: Value<'a>,
        if_set "config_unknown" => config_unknown: Value<'a>,
        always "provider_name" => provider: Text<'a>,
        if_set "lifecycle_action_trigger" => lifecycle_trigger: Option<LifecycleTrigger<'a>>,
        if_set "invoke_action_trigger" => invoke_trigger: Option<InvokeTrigger<'a>>,
    }
}

record! {
    /// An action that runs before or after a resource's change.
    pub struct LifecycleTrigger<'a> as "LifecycleTrigger" {
        always "triggering_resource_address" => resource: Text<'a>,
        /// Such as `BeforeCreate`.
        always "action_trigger_event" => event: Text<'a>,
        always "action_trigger_block_index" => block_index: i64,
        always "actions_list_index" => list_index: i64,
        if_set "on_failure" => on_failure: Text<'a>,
    }
}

record! {
    /// An action that was asked for with `-invoke`.
    pub struct InvokeTrigger<'a> as "InvokeTrigger" {
        if_set "calling_resource_address" => caller: Text<'a>,
    }
}

record! {
    /// An action that is put off to a later plan.
    pub struct DeferredInvocation<'a> as "DeferredInvocation" {
        always "reason" => reason: Text<'a>,
        always "action_invocation" => invocation: Invocation<'a>,
    }
}

impl Invocation<'_> {
    pub fn type_of(&self) -> TypeOf<'_> {
        TypeOf {
            provider: &self.provider,
            kind: Kind::Action,
            name: &self.type_name,
        }
    }
}
