//! The comment above a resource, which says what happens to it and why.

use std::fmt::Write as _;

use crate::dialect::Dialect;
use crate::engine::json::write;
use crate::model::{Action, Change, Importing};
use crate::value::Value;

const LEFT_OVER: &str = "# (left over from a partially-failed replacement of this instance)";

/// Every reason that some engine gives. One that doesn't suit the action is not printed.
const KNOWN_REASONS: [&str; 16] = [
    "replace_because_tainted",
    "replace_by_request",
    "replace_because_cannot_update",
    "replace_by_triggers",
    "delete_because_no_resource_config",
    "delete_because_wrong_repetition",
    "delete_because_count_index",
    "delete_because_each_key",
    "delete_because_no_module",
    "delete_because_no_move_target",
    "delete_because_enabled_false",
    "read_because_config_unknown",
    "read_because_dependency_pending",
    "read_because_check_nested",
    "forgot_because_lifecycle_destroy_in_state",
    "forgot_because_lifecycle_destroy_in_config",
];

/// Why a resource is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Plan,
    Drift,
}

/// The comment, in markup and with its last newline.
pub(super) fn heading(
    change: &Change,
    operation: Action,
    cause: Cause,
    dialect: Dialect,
) -> String {
    let reason = &*change.reason;
    let deposed = Some(&*change.deposed).filter(|key| !key.is_empty());
    let moved_from = change.moved_from();
    let importing = change.delta.importing.as_ref();
    // Terraform indents what it says about forgetting by one column less.
    let narrow = operation == Action::CreateThenForget
        || operation == Action::Forget && !dialect.forgetting_is_an_action();

    let mut text = String::with_capacity(128);
    text += if narrow { "[bold] # " } else { "[bold]  # " };
    let only_moved = moved_from.filter(|_| operation == Action::NoOp);
    if let Some(previous) = only_moved {
        text.extend([previous, "[reset] has moved to [bold]"]);
    }
    text += &change.address;
    if let Some(key) = deposed {
        text.extend([" (deposed object ", key, ")"]);
    }
    text += "[reset]";

    match operation {
        Action::NoOp if only_moved.is_some() => {}
        Action::NoOp => {
            text += " will be imported";
            if !change.delta.generated_config.is_empty() {
                text += "\n  #[reset] (config will be generated)";
            }
        }
        Action::Create => text += " will be created",
        Action::Read => text.extend([" will be read during apply", read_reason(reason)]),
        Action::Update if cause == Cause::Drift => text += " has changed",
        Action::Update => text += " will be updated in-place",
        Action::Delete => {
            text += if cause == Cause::Drift {
                " has been deleted"
            } else {
                " will be [bold][red]destroyed[reset]"
            };
            if let Some(because) = delete_reason(change, reason, dialect) {
                text.extend(["\n  # (because ", &because, ")"]);
            }
        }
        Action::DeleteThenCreate | Action::CreateThenDelete => text += replacement(reason, dialect),
        Action::ForgetThenCreate => {
            text += replacement(reason, dialect);
            text += " - [yellow]older instance will [bold]not[reset][yellow] be destroyed [reset]([bold]lifecycle.destroy = false[reset])";
        }
        Action::CreateThenForget => {
            text += " must be replaced, but the existing object will not be destroyed"
        }
        Action::Forget if !narrow => {
            text += " will be removed from the OpenTofu state [bold][red]but will not be destroyed[reset]";
            text += forget_reason(reason);
        }
        Action::Forget if deposed.is_some() => {
            text += " will be removed from Terraform state, but [bold][red]will not be destroyed[reset]";
            text.extend(["\n[bold] ", LEFT_OVER]);
        }
        Action::Forget => {
            text += " will no longer be managed by Terraform, but [bold][red]will not be destroyed[reset]"
        }
        Action::Open | Action::Unrecognized => {
            let _ = write!(
                text,
                " has an action that tfjson doesn't know: {:?}",
                change.delta.steps()
            );
        }
    }
    if narrow {
        text += "\n # (destroy = false is set in the configuration)";
    } else if deposed.is_some()
        && matches!(
            operation,
            Action::Delete | Action::Forget | Action::ForgetThenCreate
        )
    {
        text.extend(["\n  ", LEFT_OVER]);
    }
    text += "\n";

    if !reason.is_empty() && !KNOWN_REASONS.contains(&reason) {
        let _ = writeln!(
            text,
            "  # (for a reason that tfjson doesn't know: {reason:?})"
        );
    }
    if let Some(previous) = moved_from.filter(|_| only_moved.is_none()) {
        text.extend(["  # [reset](moved from ", previous, ")\n"]);
    }
    if let Some(importing) = importing {
        let only_imported = operation == Action::NoOp && only_moved.is_none();
        if !only_imported || dialect.names_source_of_every_import() {
            text.extend(["  # [reset]", &import_source(importing, dialect), "\n"]);
        }
        if matches!(
            operation,
            Action::DeleteThenCreate | Action::CreateThenDelete
        ) {
            text += "  # [reset][yellow]Warning: this will destroy the imported resource[reset]\n";
        }
    }
    text
}

fn import_source(importing: &Importing, dialect: Dialect) -> String {
    match &importing.identity {
        _ if !importing.id.is_empty() => format!("(imported from \"{}\")", importing.id),
        Some(identity) if dialect.names_source_of_every_import() => {
            let mut text = "imported using resource identity: ".to_owned();
            indented_json(&mut text, identity, "\n  # ", dialect);
            text
        }
        _ => "(will be imported first)".to_owned(),
    }
}

/// Writes JSON with each member on a line of its own. Lines start with `newline`.
fn indented_json(text: &mut String, value: &Value, newline: &str, dialect: Dialect) {
    let key = |key: &str| compact_json(&Value::String(key.into()), dialect) + ": ";
    let members = value
        .members()
        .iter()
        .map(|(name, member)| (key(name), member));
    let items: Vec<_> = members
        .chain(
            value
                .elements()
                .iter()
                .map(|element| (String::new(), element)),
        )
        .collect();
    if items.is_empty() {
        return text.push_str(&compact_json(value, dialect));
    }
    let [open, close] = if matches!(value, Value::Array(_)) {
        ["[", "]"]
    } else {
        ["{", "}"]
    };
    let inner = format!("{newline}  ");
    for (index, (label, item)) in items.iter().enumerate() {
        text.extend([if index == 0 { open } else { "," }, &inner, label]);
        indented_json(text, item, &inner, dialect);
    }
    text.extend([newline, close]);
}

fn compact_json(value: &Value, dialect: Dialect) -> String {
    String::from_utf8_lossy(&write::to_vec(value, dialect)).into_owned()
}

fn replacement(reason: &str, dialect: Dialect) -> &'static str {
    match reason {
        "replace_because_tainted" if dialect.says_it_must_be_replaced() => {
            " is tainted, so it must be [bold][red]replaced[reset]"
        }
        "replace_because_tainted" => " is tainted, so must be [bold][red]replaced[reset]",
        "replace_by_request" => " will be [bold][red]replaced[reset], as requested",
        "replace_by_triggers" => {
            " will be [bold][red]replaced[reset] due to changes in replace_triggered_by"
        }
        _ => " must be [bold][red]replaced[reset]",
    }
}

fn read_reason(reason: &str) -> &'static str {
    match reason {
        "read_because_config_unknown" => "\n  # (config refers to values not yet known)",
        "read_because_dependency_pending" => {
            "\n  # (depends on a resource or a module with changes pending)"
        }
        "read_because_check_nested" => "\n  # (config will be reloaded to verify a check block)",
        _ => "",
    }
}

fn forget_reason(reason: &str) -> &'static str {
    match reason {
        "forgot_because_lifecycle_destroy_in_state" => {
            " \n (because [bold]lifecycle.destroy = false[reset] was configured before this resource was removed from the configuration)"
        }
        "forgot_because_lifecycle_destroy_in_config" => {
            " \n (because [bold]lifecycle.destroy = false[reset] is set in the configuration)"
        }
        _ => "",
    }
}

fn delete_reason(change: &Change, reason: &str, dialect: Dialect) -> Option<String> {
    let index = change
        .index
        .as_ref()
        .map(|index| compact_json(index, dialect))
        .unwrap_or_default();
    let absent = |what: &str| format!("{what} is not in configuration");
    Some(match reason.strip_prefix("delete_because_")? {
        "no_resource_config" => absent(&format!("{}.{}", change.type_name, change.name)),
        "no_module" => absent(&change.module_address),
        "no_move_target" => {
            let previous = &change.previous_address;
            absent(&format!(
                "{previous} was moved to {}, which",
                change.address
            ))
        }
        "wrong_repetition" => match &change.index {
            None | Some(Value::Null) => "resource uses count or for_each",
            Some(Value::String(_)) => "resource does not use for_each",
            Some(_) => "resource does not use count",
        }
        .to_owned(),
        "count_index" => format!("index [{}] is out of range for count", index),
        "each_key" => format!("key [{}] is not in for_each map", index),
        "enabled_false" => "enabled is false".to_owned(),
        _ => return None,
    })
}
