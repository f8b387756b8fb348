//! Resources that are themselves a protection, which lapses when they are destroyed: unless what
//! they protect goes too, or another resource takes their place.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::infrastructure::{Infrastructure, Span};
use super::loss::is_abandoned;
use super::rule::Rule;
use super::settings::{self, is_switched_off};
use super::types::{PROTECTIONS, TARGETS};
use super::values::{each, only};
use super::{Judgement, Judgements, Severity, sentence};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::value::Value;

type Kind = (&'static str, Rule, Severity);

static KINDS: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
    let rows = PROTECTIONS
        .iter()
        .flat_map(|&(noun, rule, severity, types)| {
            types
                .split_whitespace()
                .map(move |name| (name, (noun, rule, severity)))
        });
    rows.collect()
});

/// What tells apart the protections of one type on one target.
const SUBJECTS: [&str; 4] = ["policy_id", "constraint", "service", "lock_level"];
/// The attributes by which a protection may name an object.
const NAMES: [&str; 9] = [
    "id",
    "arn",
    "name",
    "bucket",
    "cluster_identifier",
    "resource_manager_id",
    "project_id",
    "folder_id",
    "number",
];

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let mut objects = infrastructure.plan.mentions();
    let may_lapse = infrastructure.span != Span::Plan
        || objects.any(|it| it.action() == Action::Delete && KINDS.contains_key(it.type_name()));
    if !may_lapse {
        return Ok(Vec::new());
    }
    let protections = infrastructure.of_types(|name| KINDS.contains_key(name))?;
    let ended = protections.iter().filter(|it| is_destroyed(it));
    let ended: Vec<_> = ended.collect();
    let gone = targets_destroyed(infrastructure, &ended)?;
    let mut successors: HashMap<_, Vec<&Change>> = HashMap::default();
    for change in protections.iter().rev().filter(|it| !it.after().is_null()) {
        let place = place(change, change.after());
        if change.before().is_null() || place != self::place(change, change.before()) {
            successors.entry(place).or_default().push(change);
        }
    }
    let mut found = Vec::new();
    for change in ended {
        let old = change.before();
        let is_moot = target(old).is_some_and(|(types, name)| {
            let name = short(name);
            types
                .split_whitespace()
                .any(|it| gone.contains(&(it.into(), name.into())))
        });
        if is_moot {
            continue;
        }
        let mut out = Judgements::default();
        if let Some(successor) = successors.get_mut(&place(change, old)).and_then(Vec::pop) {
            settings::compare(old, successor, &mut out);
            let weakened = out.into_distinct(successor.address()).into_iter();
            found.extend(weakened.map(|it| Judgement {
                quoted: vec![change.address().into()],
                ..it
            }));
            continue;
        }
        let (noun, rule, severity) = KINDS[change.type_name()];
        let severity = if protects_nothing(old) {
            Severity::Low
        } else {
            severity
        };
        let message = sentence!("The {} is destroyed, and its protection ends.", noun);
        found.push(Judgement::new(
            change.address(),
            rule.name(),
            severity,
            "",
            message,
        ));
    }
    Ok(found)
}

fn is_destroyed(change: &Change) -> bool {
    change.action() == Action::Delete && !is_abandoned(change.before())
}

/// The types that a protection's target may have, and its name.
fn target<'v>(protection: &'v Value) -> Option<(&'static str, &'v str)> {
    let holder = match only(protection.at("metadata")) {
        metadata if metadata.get("namespace").is_some() => metadata,
        _ => protection,
    };
    let mut named = TARGETS
        .iter()
        .map(|&(attribute, types)| (types, holder.text_at(attribute)));
    named.find(|(_, name)| !name.is_empty())
}

/// Google writes `projects/x` in one place, and `x` in another.
fn short(name: &str) -> &str {
    let prefixes = ["projects/", "folders/"];
    prefixes
        .iter()
        .find_map(|it| name.strip_prefix(it))
        .unwrap_or(name)
}

/// Two protections with the same place stand in for each other.
fn place<'v>(change: &'v Change, side: &'v Value) -> (&'v str, &'v str, [&'v str; 4]) {
    let type_name = change.type_name().trim_end_matches("_v1");
    let mut subjects = SUBJECTS.map(|name| side.text_at(name));
    if type_name == "google_org_policy_policy" {
        subjects[0] = side.text_at("name").rsplit('/').next().unwrap_or_default();
    }
    (
        type_name,
        target(side).map_or("", |(_, name)| short(name)),
        subjects,
    )
}

/// The type and each name of every destroyed object that one of these protections may protect.
fn targets_destroyed(
    infrastructure: &Infrastructure,
    ended: &[&Change],
) -> Result<HashSet<(String, String)>> {
    let lists: HashSet<_> = ended
        .iter()
        .filter_map(|it| Some(target(it.before())?.0))
        .collect();
    let types: HashSet<_> = lists.into_iter().flat_map(str::split_whitespace).collect();
    let mut gone = HashSet::default();
    let targets = infrastructure.of_types(|name| types.contains(name))?;
    for change in targets.iter().filter(|it| is_destroyed(it)) {
        let names = NAMES.iter().map(|name| change.before().text_at(name));
        gone.extend(names.map(|name| (change.type_name().into(), short(name).into())));
    }
    Ok(gone)
}

/// A protection that was switched off already.
fn protects_nothing(old: &Value) -> bool {
    let blocks = [
        "block_public_acls",
        "block_public_policy",
        "ignore_public_acls",
        "restrict_public_buckets",
    ];
    let parts = ["versioning_configuration", "backup_policy"];
    blocks
        .iter()
        .all(|name| *old.at(name) == Value::Bool(false))
        || is_switched_off(old)
        || parts
            .iter()
            .flat_map(|name| each(old.at(name)))
            .any(is_switched_off)
        || old.text_at("default_action") == "Allow"
}
