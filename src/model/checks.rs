//! The results of conditions, validations and check blocks.

use super::record;
use crate::address::Mode;
use crate::value::{Text, Value};

record! {
    /// The conditions of one resource, output, variable or check block.
    pub struct Check<'a> as "Check" {
        if_set "//" => notice: Text<'a>,
        always "address" => address: CheckAddress<'a>,
        /// `pass`, `fail`, `error` or `unknown`.
        always "status" => status: Text<'a>,
        if_set "instances" => instances: Vec<CheckInstance<'a>>,
    }
}

record! {
    pub struct CheckAddress<'a> as "CheckAddress" {
        /// `resource`, `output_value`, `check` or `var`.
        always "kind" => kind: Text<'a>,
        if_set "mode" => mode: Option<Mode>,
        if_set "module" => module: Text<'a>,
        always "name" => name: Text<'a>,
        always "to_display" => text: Text<'a>,
        if_set "type" => type_name: Text<'a>,
    }
}

record! {
    pub struct CheckInstance<'a> as "CheckInstance" {
        always "address" => address: InstanceAddress<'a>,
        always "status" => status: Text<'a>,
        if_set "problems" => problems: Vec<Problem<'a>>,
    }
}

record! {
    pub struct InstanceAddress<'a> as "InstanceAddress" {
        if_set "instance_key" => key: Option<Value<'a>>,
        if_set "module" => module: Text<'a>,
        always "to_display" => text: Text<'a>,
    }
}

record! {
    pub struct Problem<'a> as "Problem" {
        always "message" => message: Text<'a>,
    }
}

record! {
    /// What Terraform 1.2 printed in place of checks, and 1.3 beside them.
    pub struct ConditionResult<'a> as "ConditionResult" {
        if_set "//" => notice: Text<'a>,
        always "address" => address: Text<'a>,
        always "condition_type" => kind: Text<'a>,
        always "result" => has_passed: bool,
        always "unknown" => is_unknown: bool,
        if_set "error_message" => message: Text<'a>,
    }
}
