//! The numbers in a plan, by the names that the JSON gives them.
//!
//! A number that we don't know gets a name made from it, so that it can't pass for anything else.

use crate::dialect::Dialect;
use crate::model::Action;
use crate::value::Text;

pub fn action(number: i32, writer: Dialect) -> Action {
    match number {
        0 => Action::NoOp,
        1 => Action::Create,
        2 => Action::Read,
        3 => Action::Update,
        5 => Action::Delete,
        6 => Action::DeleteThenCreate,
        7 => Action::CreateThenDelete,
        8 => Action::Forget,
        9 if writer.action_nine_opens() => Action::Open,
        9 if writer.action_nine_creates_then_forgets() => Action::CreateThenForget,
        10 if writer.action_ten_forgets_then_creates() => Action::ForgetThenCreate,
        _ => Action::Unrecognized,
    }
}

pub fn unrecognized_action(number: i32) -> String {
    format!("unknown-action-{number}")
}

/// Names by number, from zero.
pub struct Names {
    what: &'static str,
    names: &'static [&'static str],
}

impl Names {
    pub fn knows(&self, number: i32) -> bool {
        usize::try_from(number).is_ok_and(|index| index < self.names.len())
    }

    pub fn get(&self, number: i32) -> Text<'static> {
        if self.knows(number) {
            self.names[number as usize].into()
        } else {
            format!("unknown_{}_{number}", self.what).into()
        }
    }
}

/// Terraform may yet give other meanings to the numbers that OpenTofu added.
pub fn reasons(writer: Dialect) -> Names {
    const SHARED: usize = 14;
    if writer.has_lifecycle_reasons() {
        REASONS
    } else {
        Names {
            names: &REASONS.names[..SHARED],
            ..REASONS
        }
    }
}

const REASONS: Names = Names {
    what: "reason",
    names: &[
        "",
        "replace_because_tainted",
        "replace_by_request",
        "replace_because_cannot_update",
        "delete_because_no_resource_config",
        "delete_because_wrong_repetition",
        "delete_because_count_index",
        "delete_because_each_key",
        "delete_because_no_module",
        "replace_by_triggers",
        "read_because_config_unknown",
        "read_because_dependency_pending",
        "delete_because_no_move_target",
        "read_because_check_nested",
        "delete_because_enabled_false",
        "forgot_because_lifecycle_destroy_in_state",
        "forgot_because_lifecycle_destroy_in_config",
    ],
};

pub const DEFERRAL_REASONS: Names = Names {
    what: "reason",
    names: &[
        "unknown",
        "instance_count_unknown",
        "resource_config_unknown",
        "provider_config_unknown",
        "absent_prereq",
        "deferred_prereq",
    ],
};

pub const TRIGGER_EVENTS: Names = Names {
    what: "event",
    names: &[
        "Unknown",
        "BeforeCreate",
        "AfterCreate",
        "BeforeUpdate",
        "AfterUpdate",
        "BeforeDestroy",
        "AfterDestroy",
        "Invoke",
    ],
};

pub const FAILURE_HANDLING: Names = Names {
    what: "handling",
    names: &[
        "ActionOnFailureHalt",
        "ActionOnFailureTaint",
        "ActionOnFailureContinue",
    ],
};

/// As a state file spells them.
pub const CHECK_KINDS: Names = Names {
    what: "kind",
    names: &["unspecified", "resource", "output", "check", "var"],
};

pub const CHECK_STATUSES: Names = Names {
    what: "status",
    names: &["unknown", "pass", "fail", "error"],
};

pub const CONDITION_KINDS: Names = Names {
    what: "kind",
    names: &[
        "InvalidCondition",
        "ResourcePrecondition",
        "ResourcePostcondition",
        "OutputPrecondition",
    ],
};
