//! Resources that are themselves a protection, which lapses when they are destroyed: unless what
//! they protect goes too, or another resource takes their place.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::infrastructure::{Infrastructure, Span};
use super::loss::is_abandoned;
use super::rule::Rule;
use super::settings::{self, is_switched_off};
use super::types::{ANY_OF_AZURE, PROTECTIONS, TARGETS};
use super::values::{each, only};
use super::{Judgement, Judgements, Severity, sentence};
use crate::error::Result;
use crate::model::Change;
use crate::value::{Value, hole};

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
const SUBJECTS: [&str; 7] = [
    "policy_id",
    "constraint",
    "service",
    "lock_level",
    "pattern",
    "branch",
    "tag",
];
/// The attributes by which a protection may name an object.
const NAMES: [&str; 10] = [
    "id",
    "arn",
    "name",
    "bucket",
    "cluster_identifier",
    "resource_manager_id",
    "project_id",
    "folder_id",
    "number",
    "node_id",
];

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let mut objects = infrastructure.plan.mentions();
    let may_lapse = infrastructure.span != Span::Plan
        || objects.any(|it| it.action().deletes() && KINDS.contains_key(it.type_name()));
    if !may_lapse {
        return Ok(Vec::new());
    }
    let protections = infrastructure.of_types(|name| KINDS.contains_key(name))?;
    let ended = protections.iter().filter(|it| leaves_its_target(it));
    let ended: Vec<_> = ended.collect();
    let gone = targets_destroyed(infrastructure, &ended)?;
    let mut successors: HashMap<_, Vec<&Change>> = HashMap::default();
    for change in protections.iter().rev().filter(|it| !it.after().is_null()) {
        let place = place(change, change.after());
        if change.before().is_null() || place != self::place(change, change.before()) {
            successors.entry(place).or_default().push(change);
        }
    }
    // GitHub has three types for one job, which name a repository by its name or by its node ID.
    let is_github = |it: &&Change| it.type_name().starts_with("github_");
    let newcomers = protections
        .iter()
        .filter(is_github)
        .filter(|it| it.before().is_null() && !protects_nothing(it.after()));
    let newcomers: HashSet<_> = newcomers
        .map(|it| (it.type_name(), target(it.after()).map_or("", |it| it.1)))
        .collect();
    let mut repositories = HashMap::default();
    if !newcomers.is_empty() {
        for object in infrastructure
            .plan
            .objects()
            .filter(|it| it.type_name() == "github_repository")
        {
            let change = object.change()?;
            let [id, name] = ["node_id", "name"].map(|it| change.before().text_at(it).to_string());
            repositories.insert(id, name);
        }
    }
    let is_superseded = |change: &Change| {
        let old = target(change.before()).map_or("", |it| it.1);
        let names = ["", old, repositories.get(old).map_or(old, String::as_str)];
        let types = [
            "github_branch_protection",
            "github_repository_ruleset",
            "github_organization_ruleset",
        ];
        let mut others = types.into_iter().filter(|it| *it != change.type_name());
        is_github(&change)
            && others.any(|other| names.iter().any(|name| newcomers.contains(&(other, name))))
    };
    let mut found = Vec::new();
    for change in ended {
        let old = change.before();
        // A target that is replaced still needs its protection, which may follow it to a new name.
        let fate = target(old).and_then(|(types, name)| gone.get(&(types, short(name).into())));
        if fate.is_some_and(|&is_replaced| !is_replaced || change.action().replaces()) {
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
        let severity = if protects_nothing(old) || is_superseded(change) {
            Severity::Low
        } else {
            severity
        };
        let message = match change.action().replaces() {
            true => sentence!(
                "The {} moves to another object, and leaves the old one without it.",
                noun
            ),
            false => sentence!("The {} is destroyed, and its protection ends.", noun),
        };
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
    change.action().deletes() && !is_abandoned(change.before())
}

fn leaves_its_target(change: &Change) -> bool {
    let targets = [change.before(), change.after()].map(target);
    let is_moved = matches!(targets, [Some(old), Some(new)] if old != new && hole::find(new.1).next().is_none());
    is_destroyed(change) && (is_moved || !change.action().replaces())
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
fn place<'v>(change: &'v Change, side: &'v Value) -> (&'v str, &'v str, [&'v str; 7]) {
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

/// Whether each object that goes is replaced, by its list of types in [`TARGETS`] and each of its names.
fn targets_destroyed(
    infrastructure: &Infrastructure,
    ended: &[&Change],
) -> Result<HashMap<(&'static str, String), bool>> {
    let lists = ended.iter().filter_map(|it| Some(target(it.before())?.0));
    let lists: HashSet<_> = lists.collect();
    let mut gone = HashMap::default();
    let targets = infrastructure.of_types(|name| lists.iter().any(|list| is_among(name, list)))?;
    for change in targets.iter().filter(|it| is_destroyed(it)) {
        for list in lists.iter().filter(|it| is_among(change.type_name(), it)) {
            for name in NAMES.map(|name| short(change.before().text_at(name))) {
                gone.insert((*list, name.into()), change.action().replaces());
            }
        }
    }
    Ok(gone)
}

fn is_among(type_name: &str, types: &str) -> bool {
    if types != ANY_OF_AZURE {
        return types.split_whitespace().any(|it| it == type_name);
    }
    // A setting that is a resource of its own has the ID of the object that it is set on.
    let settings = [
        "_association",
        "_key",
        "_properties",
        "_connection",
        "_website",
    ];
    let is_setting =
        KINDS.contains_key(type_name) || settings.iter().any(|it| type_name.ends_with(it));
    type_name.starts_with("azurerm_") && !is_setting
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
        || ["disabled", "evaluate"].contains(&old.text_at("enforcement"))
}
