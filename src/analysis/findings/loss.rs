//! What goes when an object is destroyed: the data that it holds.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Severity;
use super::rule::Rule;
use super::types::{ENDINGS, HOLDERS, POINTERS, ends_with_words};
use super::values::only;
use super::{Judgements, sentence};
use crate::model::Change;
use crate::value::Value;

type Kind = (&'static str, Severity);

/// Set on an object whose data is a copy of another's, or is computed from it.
pub const COPIES: [&str; 4] = [
    "replicate_source_db",
    "master_instance_name",
    "view",
    "materialized_view",
];

pub fn judge(change: &Change, out: &mut Judgements) {
    let old = change.before();
    let Some((noun, severity)) = kind(change).filter(|_| !is_abandoned(old)) else {
        return;
    };
    let (rule, is_replaced) = (Rule::DataLoss, change.action().replaces());
    if change.deposed().is_some() {
        let message = sentence!(
            "An old {} that an interrupted replacement left behind is destroyed.",
            noun
        );
        return out.add(rule, Severity::Low, "", message);
    }
    let verb = if is_replaced { "replaced" } else { "destroyed" };
    let is_copy = COPIES.iter().any(|name| match only(old.at(name)) {
        Value::Hidden(_) => false,
        source => !source.is_blank(),
    });
    let (severity, consequence) = match noun {
        _ if is_copy => (Severity::Low, ", but its data comes from another"),
        _ if old.at("skip_final_snapshot").is_true() => {
            (severity, " with its data, and with no final snapshot")
        }
        "key" => (severity, ", and what it encrypted can no longer be read"),
        "HSM" => (severity, ", with the keys that it holds"),
        "certificate authority" => (
            severity,
            ", and it can no longer issue or revoke certificates",
        ),
        "stack" => (severity, ", with the resources that it made"),
        // Unless it is closed, a member account only leaves its organization.
        "account" if *old.at("close_on_deletion") == Value::Bool(false) => (
            severity,
            " here, and leaves the organization with all that it holds",
        ),
        "folder" | "management group" => {
            (severity, ", with the roles and policies that are set on it")
        }
        "machine" => (severity, ", and what is on its own disk is lost"),
        "secret" | "snapshot" | "backup" | "catalog entry" => (severity, ""),
        _ => (severity, ", and what it holds is lost"),
    };
    let forcing = change
        .delta()
        .replace_paths
        .first()
        .and_then(|path| path.first()?.as_str());
    out.add(
        rule,
        severity,
        forcing.unwrap_or_default(),
        sentence!("The {} is {}{}.", noun, verb, consequence),
    );
}

/// Whether destroying it only takes it out of the state.
pub fn is_abandoned(old: &Value) -> bool {
    let switches = [
        "skip_destroy",
        "retain_on_delete",
        "archive_on_destroy",
        "retain_stack",
        "retain_stacks",
    ];
    switches.iter().any(|name| old.at(name).is_true())
        || ["deletion_policy", "delete_policy"]
            .iter()
            .any(|name| old.text_at(name).eq_ignore_ascii_case("abandon"))
}

fn kind(change: &Change) -> Option<Kind> {
    static BY_TYPE: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
        let rows = HOLDERS.iter().flat_map(|&(noun, severity, types)| {
            types
                .split_whitespace()
                .map(move |name| (name, (noun, severity)))
        });
        rows.collect()
    });
    static BY_ENDING: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
        let rows = ENDINGS.iter().flat_map(|&(noun, severity, endings)| {
            endings
                .split_whitespace()
                .map(move |words| (words, (noun, severity)))
        });
        rows.collect()
    });
    let name = match change.before().at("manifest").text_at("kind") {
        "Namespace" => "kubernetes_namespace",
        "PersistentVolume" | "PersistentVolumeClaim" => "kubernetes_persistent_volume",
        _ => change.type_name(),
    };
    BY_TYPE.get(name).copied().or_else(|| {
        let (_, kind) = BY_ENDING
            .iter()
            .find(|(words, _)| ends_with_words(name, words))?;
        let is_pointer = name
            .split('_')
            .any(|word| POINTERS.split_whitespace().any(|pointer| pointer == word));
        (!is_pointer).then_some(*kind)
    })
}
