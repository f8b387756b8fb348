//! What goes when an object is destroyed: its data, or the protection that it gave.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Severity;
use super::rule::Rule;
use super::types::{ENDINGS, HOLDERS, POINTERS, PROTECTIONS, ends_with_words};
use super::values::only;
use super::{Judgements, sentence};
use crate::model::Change;
use crate::value::Value;

type Kind = (&'static str, Rule, Severity);

/// Set on an object whose data is a copy of another's, or is computed from it.
pub const COPIES: [&str; 4] = [
    "replicate_source_db",
    "master_instance_name",
    "view",
    "materialized_view",
];

pub fn judge(change: &Change, out: &mut Judgements) {
    let old = change.before();
    let Some((noun, rule, severity)) = kind(change) else {
        return;
    };
    let is_abandoned = old.at("skip_destroy").is_true()
        || old.at("retain_on_delete").is_true()
        || old.at("archive_on_destroy").is_true()
        || old
            .text_at("deletion_policy")
            .eq_ignore_ascii_case("abandon");
    if is_abandoned {
        return;
    }
    let is_replaced = change.action().replaces();
    if rule != Rule::DataLoss {
        if !is_replaced && change.deposed().is_none() {
            let severity = if protects_nothing(old) {
                Severity::Low
            } else {
                severity
            };
            out.add(
                rule,
                severity,
                "",
                sentence!("The {} is destroyed, and its protection ends.", noun),
            );
        }
        return;
    }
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

/// A protection that was switched off already.
fn protects_nothing(old: &Value) -> bool {
    let blocks = [
        "block_public_acls",
        "block_public_policy",
        "ignore_public_acls",
        "restrict_public_buckets",
    ];
    let versioning = only(old.at("versioning_configuration")).text_at("status");
    blocks
        .iter()
        .all(|name| *old.at(name) == Value::Bool(false))
        || *old.at("enabled") == Value::Bool(false)
        || matches!(versioning, "Suspended" | "Disabled")
}

fn kind(change: &Change) -> Option<Kind> {
    static BY_TYPE: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
        let holders = HOLDERS
            .iter()
            .map(|&(noun, severity, types)| (noun, Rule::DataLoss, severity, types));
        (holders.chain(PROTECTIONS.iter().copied()))
            .flat_map(|(noun, rule, severity, types)| {
                types
                    .split_whitespace()
                    .map(move |name| (name, (noun, rule, severity)))
            })
            .collect()
    });
    static BY_ENDING: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
        let rows = ENDINGS.iter().flat_map(|&(noun, severity, endings)| {
            endings
                .split_whitespace()
                .map(move |words| (words, (noun, Rule::DataLoss, severity)))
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
