//! Reasons, notes and facts in words.

mod facts;

pub use facts::{facts, may_be_fact};

use crate::analysis::edits::spelling;
use crate::analysis::edits::{Note, Same};
use crate::embedded::{Layer, LineEnding};
use crate::value::Value;

/// Nothing for a reason that the edits show.
pub fn reason(name: &str) -> Option<String> {
    let words = match name {
        "" | "replace_because_cannot_update" => return None,
        "replace_because_tainted" => "it is tainted",
        "replace_by_request" => "-replace asked for it",
        "replace_by_triggers" => "of replace_triggered_by",
        "delete_because_no_resource_config" => "it is not in the configuration",
        "delete_because_wrong_repetition" => "count or for_each was added, removed or exchanged",
        "delete_because_count_index" => "its index is out of range for count",
        "delete_because_each_key" => "its key is not in for_each",
        "delete_because_no_module" => "its module is not in the configuration",
        "delete_because_no_move_target" => {
            "it was moved to an address that is not in the configuration"
        }
        "delete_because_enabled_false" => "enabled is false",
        "read_because_config_unknown" => "its arguments are not known yet",
        "read_because_dependency_pending" => "it depends on something that changes",
        "read_because_check_nested" => "a check block uses it",
        "forgot_because_lifecycle_destroy_in_state"
        | "forgot_because_lifecycle_destroy_in_config" => "lifecycle.destroy is false",
        other => return Some(format!("because of {other}")),
    };
    Some(format!("because {words}"))
}

pub fn note(note: &Note) -> String {
    let words = match note {
        Note::Same(Same::NullAndEmpty) => "null against empty",
        Note::Same(Same::SetOrder) => "the same set in another order",
        Note::Same(Same::JsonLayout) => "whitespace or key order only",
        Note::Same(Same::YamlLayout) => "YAML layout only",
        Note::Same(Same::PolicySpelling) => "equivalent policy",
        Note::Same(Same::Packing) => "the same text, packed anew",
        Note::Computed => "known after apply",
        Note::Inserted {
            index,
            previous: Some(previous),
        } => {
            return format!("at index {index}, after {}", spelling::label(previous));
        }
        Note::Inserted { index, .. } => return format!("at index {index}, first"),
        Note::Widened => "widened",
        Note::LineEndings(LineEnding::Crlf) => "line endings change from LF to CRLF",
        Note::LineEndings(LineEnding::Lf) => "line endings change from CRLF to LF",
        Note::Repacked { from, to } => {
            return format!(
                "changes from {} to {}",
                spelling::encoding(*from),
                spelling::encoding(*to)
            );
        }
        Note::BecomesSensitive => "becomes sensitive",
        Note::NoLongerSensitive => "is no longer sensitive",
        Note::OtherPartsSensitive => "other parts of it are sensitive",
    };
    words.into()
}

pub fn only_holes(value: &Value) -> String {
    let mut holes = Vec::new();
    super::inferred::holes(value, Layer::default(), &mut holes);
    format!("stays as it is, but for {}", holes.join(", "))
}

pub fn moved(from: usize, to: usize) -> String {
    if from == to {
        format!("others move past it, at index {to}")
    } else {
        format!("moves from index {from} to {to}")
    }
}
