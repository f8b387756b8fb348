//! Puts together the rules of each security group, network ACL, firewall or server.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use ipnet::IpNet;

use super::rules::{self, Direction, Rule};
use super::sources::{Source, Space};
use super::traffic::{self, Area, Filter, Span};
use crate::analysis::findings::manifests;
use crate::analysis::findings::values::only;
use crate::model::{Action, Change};
use crate::value::Value;

/// The attributes by which a rule names what it belongs to.
pub const PARENTS: [&str; 13] = [
    "security_group_id",
    "network_acl_id",
    "network_security_group_name",
    "network",
    "firewall_policy",
    "policy_id",
    "server_id",
    "server_name",
    "redis_cache_name",
    "synapse_workspace_id",
    "cluster_id",
    "account_name",
    "storage_account_id",
];

/// Whatever decides on traffic, with its rules before and after.
#[derive(Default)]
pub struct Guard<'c> {
    pub before: Vec<Rule<'c>>,
    pub after: Vec<Rule<'c>>,
    /// It may have rules after the apply that the plan doesn't show.
    pub is_vague: bool,
    /// Whether the plan has the group or server itself, before and after.
    exists: [bool; 2],
}

impl Guard<'_> {
    pub fn is_destroyed(&self) -> bool {
        self.exists == [true, false]
    }
}

pub fn collect<'c>(changes: &'c [Change<'c>], direction: Direction) -> Vec<Guard<'c>> {
    let names = Vec::from_iter(
        changes
            .iter()
            .map(|it| [it.before(), it.after()].map(|side| guard_name(it, side))),
    );
    let former = former_names(changes, &names);
    let mut guards: BTreeMap<&str, Guard> = BTreeMap::new();
    let mut mirrored = HashSet::default();
    let mut copies = Vec::new();
    for (change, [old, new]) in changes.iter().zip(&names) {
        let old = old.as_deref().unwrap_or(change.address());
        // No rule changes its parent in place, and an unknown parent is the old one, replaced.
        let new = new
            .as_deref()
            .filter(|_| change.action() != Action::Update)
            .unwrap_or(old);
        let new = former.get(new).copied().unwrap_or(new);
        let before = rules::read(change, change.before(), old, direction);
        let is_separate = rules::is_separate(change.type_name());
        if is_separate {
            mirrored.extend(before.iter().map(|it| (old, it.effect.clone())));
        }
        let after = rules::read(change, change.after(), new, direction);
        let is_unread = match change.action() {
            Action::Create => {
                is_separate && after.is_empty() && direction.is_of(change, change.after())
            }
            _ => before
                .iter()
                .any(|it| !change.after().at(it.attribute).is_wholly_known()),
        };
        let guard = guards.entry(new).or_default();
        guard.is_vague |= is_unread;
        guard.exists[1] |= !is_separate && !change.after().is_null();
        let guard = guards.entry(old).or_default();
        guard.exists[0] |= !is_separate && !change.before().is_null();
        guard.before.extend(before);
        let is_kept = |name: &&str| change.before().at(name) == change.after().at(name);
        let kept = Vec::from_iter(
            rules::RULE_BLOCKS
                .into_iter()
                .chain(["egress"])
                .filter(is_kept),
        );
        for mut rule in after {
            if let Source::Name(name) = &mut rule.effect.source
                && let Some(&old) = former.get(&**name)
            {
                *name = old.into();
            }
            match !is_separate && kept.contains(&rule.attribute) {
                true => copies.push((new, rule)),
                false => guards.entry(new).or_default().after.push(rule),
            }
        }
    }
    // A group's own list repeats the separate rules as they were, even those that the plan destroys.
    for (name, rule) in copies {
        if !mirrored.contains(&(name, rule.effect.clone())) {
            guards.entry(name).or_default().after.push(rule);
        }
    }
    guards.into_values().collect()
}

/// A group that is replaced, or destroyed and made again under the same name, stays the same guard.
fn former_names<'n>(
    changes: &'n [Change],
    names: &'n [[Option<String>; 2]],
) -> HashMap<&'n str, &'n str> {
    let groups = || {
        changes
            .iter()
            .zip(names)
            .filter(|(it, _)| !rules::is_separate(it.type_name()))
    };
    let label = |object: &'n Value| Some((object.at("name").as_str()?, object.text_at("vpc_id")));
    let gone = groups().filter(|(it, _)| it.after().is_null());
    let gone: HashMap<_, _> = gone
        .filter_map(|(it, [old, _])| Some((label(it.before())?, old.as_deref()?)))
        .collect();
    let pairs = groups().filter_map(|(change, [old, new])| {
        let namesake = || {
            gone.get(&label(change.after()).filter(|it| !it.1.is_empty())?)
                .copied()
        };
        Some((new.as_deref()?, old.as_deref().or_else(namesake)?))
    });
    // Older releases of Google's provider fill in a new firewall's project only at apply.
    let firewalls = changes
        .iter()
        .zip(names)
        .filter(|(it, _)| it.type_name() == "google_compute_firewall");
    let networks = firewalls.filter_map(|(_, [old, _])| {
        let name = old.as_deref()?;
        Some((&name[name.find('/')?..], name))
    });
    pairs.chain(networks).collect()
}

fn guard_name(change: &Change, object: &Value) -> Option<String> {
    let type_name = change.type_name();
    let text = |name: &str| object.at(name).as_str().filter(|it| !it.is_empty());
    let in_group =
        |name: &str| format!("{}/{name}", object.text_at("resource_group_name")).to_lowercase();
    if type_name.starts_with("kube") {
        let manifest = manifests::manifest(object);
        let service = manifest.as_ref().map_or(object, |it| &it.1);
        let name = only(service.at("metadata")).at("name").as_str()?;
        return Some(format!(
            "{} {}/{name}",
            change.provider(),
            manifests::namespace(object, service)
        ));
    }
    if type_name == "azurerm_network_security_group" {
        return text("name").map(in_group);
    }
    if !rules::is_separate(type_name) && !type_name.ends_with("_network_rules") {
        return text("default_network_acl_id")
            .or(text("id"))
            .map(String::from);
    }
    let (attribute, parent) = PARENTS.iter().find_map(|&name| Some((name, text(name)?)))?;
    Some(match attribute {
        // A name, an ID or a link.
        "network" => {
            let project = parent
                .split_once("projects/")
                .and_then(|it| it.1.split('/').next());
            let name = parent.rsplit('/').next().unwrap_or(parent);
            format!("{}/{name}", project.unwrap_or(object.text_at("project")))
        }
        _ if attribute.ends_with("_name") => in_group(parent),
        _ => parent.into(),
    })
}

/// Traffic that one side of a guard lets in, and the other doesn't.
pub struct Flow<'r> {
    pub space: Space,
    pub area: Area,
    pub allowed_by: &'r Rule<'r>,
    pub denied_by: Option<&'r Rule<'r>>,
}

/// What `new` lets in and `old` doesn't. Swap them for what is no longer let in.
pub fn difference<'r>(new: &'r [Rule<'r>], old: &'r [Rule<'r>]) -> Vec<Flow<'r>> {
    let mut by_target: BTreeMap<&str, [Vec<&Rule>; 2]> = BTreeMap::new();
    for (side, rules) in [new, old].into_iter().enumerate() {
        rules
            .iter()
            .for_each(|it| by_target.entry(&it.effect.target).or_default()[side].push(it));
    }
    let kept: HashSet<_> = new.iter().map(|it| &it.effect).collect();
    let had: HashSet<_> = old.iter().map(|it| &it.effect).collect();
    let loses_denial = old
        .iter()
        .any(|it| !it.effect.allows && !kept.contains(&it.effect));
    let denials = by_target.iter().map(|(&target, [new, _])| {
        (
            target,
            Vec::from_iter(new.iter().copied().filter(|it| !it.effect.allows)),
        )
    });
    let denials: HashMap<_, _> = denials.collect();
    let mut flows = Vec::new();
    for (target, [new, old]) in &by_target {
        if !loses_denial && new.iter().all(|it| had.contains(&it.effect)) {
            continue;
        }
        let (mut new, mut old) = (new.clone(), old.clone());
        let had_denial = old.iter().any(|it| !it.effect.allows);
        for wider in wider_targets(target) {
            if let Some([wider_new, wider_old]) = by_target.get(&*wider) {
                // What a wider rule adds is found for its own target, unless it was denied here.
                new.extend(if had_denial {
                    wider_new
                } else {
                    &denials[&*wider]
                });
                old.extend(wider_old);
            }
        }
        for space in [Space::V4, Space::V6, Space::Names] {
            let mut numbers = HashMap::default();
            let (new, new_filters) = filters(&new, space, &mut numbers);
            let (old, old_filters) = filters(&old, space, &mut numbers);
            flows.extend(
                traffic::difference(&new_filters, &old_filters)
                    .into_iter()
                    .map(|it| Flow {
                        space,
                        area: it.area,
                        allowed_by: new[it.allowed_by],
                        denied_by: it.denied_by.map(|at| old[at]),
                    }),
            );
        }
    }
    flows
}

/// All machines, and the ranges around a range.
fn wider_targets(target: &str) -> impl Iterator<Item = String> {
    let net = target
        .parse::<IpNet>()
        .ok()
        .or_else(|| Some(target.parse::<std::net::IpAddr>().ok()?.into()));
    let nets = std::iter::successors(net, IpNet::supernet).map(|it| it.to_string());
    nets.chain([String::new()]).filter(move |it| it != target)
}

fn filters<'r>(
    rules: &[&'r Rule<'r>],
    space: Space,
    numbers: &mut HashMap<&'r str, u128>,
) -> (Vec<&'r Rule<'r>>, Vec<Filter>) {
    let filter = |&rule: &&'r Rule<'r>| {
        let effect = &rule.effect;
        let sources = match &effect.source {
            Source::Addresses(own, span) if *own == space => *span,
            Source::Name(name) if space == Space::Names => {
                let next = numbers.len() as u128;
                let number = *numbers.entry(name).or_insert(next);
                Span(number, number)
            }
            _ => return None,
        };
        Some((
            rule,
            Filter {
                priority: effect.priority,
                allows: effect.allows,
                area: [sources, effect.services],
            },
        ))
    };
    rules.iter().filter_map(filter).unzip()
}
