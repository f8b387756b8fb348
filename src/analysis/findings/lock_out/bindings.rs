//! Google's bindings, which own all of a role's members, and policies, which own all roles.

use foldhash::{HashMap, HashSet};

use super::owners::is_owner;
use super::{LastApplied, fight, finding};
use crate::analysis::findings::Judgement;
use crate::analysis::findings::Severity::{High, Medium};
use crate::analysis::findings::access::roles::held::{Held, Scope, authority, held};
use crate::analysis::findings::fates::Fates;
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::analysis::findings::sentence::{list, sentence};
use crate::analysis::findings::values::{each, is_opaque};
use crate::error::Result;
use crate::model::{Action, Change};
use crate::value::Value;

const PROJECT: &str = "google_project";

/// The type of the object that a binding or a policy is set on, more or less.
pub fn authority_over(type_name: &str) -> Option<&str> {
    let kind =
        (type_name.strip_suffix("_iam_binding")).or_else(|| type_name.strip_suffix("_iam_policy"));
    kind.filter(|it| it.starts_with("google_"))
}

/// `google_cloud_run_service_iam_binding` also serves a `google_cloud_run_v2_service`.
pub fn is_of_kind(type_name: &str, kind: &str) -> bool {
    type_name.starts_with("google_") && type_name.rsplit('_').next() == kind.rsplit('_').next()
}

/// The names in a scope's key, such as a dataset's and its table's.
pub fn names(scope: &Scope) -> impl Iterator<Item = &str> {
    scope.key.split_once(' ').map_or("", |it| it.1).split('/')
}

pub fn is_opaque_list(object: &Value) -> bool {
    is_opaque(object.at("policy_data")) || each(object.at("members")).iter().any(is_opaque)
}

fn key(grant: &Held) -> [&str; 3] {
    [&grant.member, &grant.role, &grant.condition]
}

fn is_policy(change: &Change) -> bool {
    change.type_name().ends_with("_policy")
}

/// Whether `owner`, which has authority `over` something, decides about a grant.
fn decides(owner: &Change, over: &Held, grant: &Held) -> bool {
    over.scope.is_same(&grant.scope)
        && (is_policy(owner) || over.role == grant.role && over.condition == grant.condition)
}

/// The grants of one side, by the key of their scope and then by role.
type Grants<'c> = HashMap<String, HashMap<String, Vec<(&'c Change<'c>, Held)>>>;

fn index<'c>(changes: &'c [Change<'c>], read: impl Fn(&'c Change<'c>) -> Vec<Held>) -> Grants<'c> {
    let mut grants = Grants::default();
    for change in changes {
        for grant in read(change) {
            let roles = grants.entry(grant.scope.key.clone()).or_default();
            roles
                .entry(grant.role.clone())
                .or_default()
                .push((change, grant));
        }
    }
    grants
}

fn decided<'g, 'c>(
    grants: &'g Grants<'c>,
    owner: &Change,
    over: &Held,
) -> Vec<&'g (&'c Change<'c>, Held)> {
    let roles = grants.get(&over.scope.key);
    let mut found = match is_policy(owner) {
        true => Vec::from_iter(roles.into_iter().flat_map(|it| it.values().flatten())),
        false => Vec::from_iter(
            roles
                .and_then(|it| it.get(&over.role))
                .into_iter()
                .flatten(),
        ),
    };
    found.retain(|(change, grant)| {
        change.address() != owner.address() && decides(owner, over, grant)
    });
    found.sort_by_key(|it| it.0.address());
    found
}

pub fn judge(infrastructure: &Infrastructure, applied: &LastApplied) -> Result<Vec<Judgement>> {
    let kinds = infrastructure
        .plan
        .objects()
        .filter_map(|it| authority_over(it.type_name()));
    let kinds: HashSet<_> = kinds.collect();
    if kinds.is_empty() {
        return Ok(Vec::new());
    }
    let changes = infrastructure.of_types(|name| {
        let kind = authority_over(name).or(name.strip_suffix("_iam_member"));
        kind.is_some_and(|it| kinds.contains(it))
    })?;
    let fates = Fates::of(infrastructure, |name| {
        name == PROJECT
            || name.ends_with("_custom_role")
            || kinds.iter().any(|it| is_of_kind(name, it))
    })?;
    let grants = index(&changes, |it| held(it, it.after()));
    let old_authorities = index(&changes, |it| match authority_over(it.type_name()) {
        Some(_) => Vec::from_iter(authority(it, it.before())),
        None => Vec::new(),
    });
    let mut found = Vec::new();
    for owner in &changes {
        let Some(kind) = authority_over(owner.type_name()) else {
            continue;
        };
        let attribute = if is_policy(owner) {
            "policy_data"
        } else {
            "members"
        };
        let (old, new) = (
            authority(owner, owner.before()),
            authority(owner, owner.after()),
        );
        let listed = held(owner, owner.after());
        let is_known = !is_opaque_list(owner.after()) && listed.iter().all(Held::is_known);
        let kept: HashSet<_> = listed.iter().map(key).collect();
        if let Some(new) = new.as_ref().filter(|it| it.scope.is_known()) {
            let others = decided(&grants, owner, new)
                .into_iter()
                .filter(|(change, grant)| {
                    let is_busy = !owner.action().is_idle() || !change.action().is_idle();
                    is_known && is_busy && grant.is_known() && !kept.contains(&key(grant))
                });
            let mut rivals = Vec::from_iter(others.map(|it| it.0));
            rivals.dedup_by_key(|it| it.address());
            let is_taken_over = owner.action().creates()
                && !old.as_ref().is_some_and(|old| decides(owner, new, old))
                && !decided(&old_authorities, owner, new)
                    .iter()
                    .any(|it| is_policy(it.0) == is_policy(owner))
                && !is_created(new, kind, &fates);
            let is_ownerless =
                is_policy(owner) && is_known && is_root(kind) && !listed.iter().any(is_owner);
            let scope = new.scope.shown.clone();
            if is_taken_over && is_ownerless {
                let said = sentence!("It replaces every grant on {}, and names no owner.", scope);
                found.push(finding(owner, High, attribute, said));
                continue;
            } else if !rivals.is_empty() {
                let is_at_once = !owner.action().is_idle()
                    && rivals.iter().any(|it| it.action() != Action::Create);
                found.push(fight(owner, attribute, &rivals, is_at_once));
                continue;
            } else if is_taken_over {
                let said = match is_policy(owner) {
                    true => sentence!(
                        "It is authoritative: every grant on {} that it doesn't list is removed.",
                        scope
                    ),
                    false => sentence!(
                        "It is authoritative: whoever else has the role {} on {} loses it.",
                        new.shown_role.clone(),
                        scope
                    ),
                };
                found.push(finding(owner, Medium, attribute, said));
            }
        }
        let Some(old) = old.filter(|it| {
            is_known && !owner.action().is_idle() && !is_destroyed(&it.scope, kind, &fates)
        }) else {
            continue;
        };
        let given = held(owner, &applied.of(owner)?);
        let mut expected: HashSet<_> = given.iter().map(key).collect();
        let mut kept = kept;
        for (change, grant) in decided(&grants, owner, &old) {
            // A new resource grants it again. One that stays doesn't know that it must.
            match change.action().creates() {
                true => kept.insert(key(grant)),
                false => expected.remove(&key(grant)),
            };
        }
        let before = held(owner, owner.before());
        let lost = before
            .iter()
            .filter(|it| !kept.contains(&key(it)) && !expected.contains(&key(it)));
        let lost = Vec::from_iter(lost);
        if let Some(first) = lost.first() {
            let said = sentence!(
                "{} {} {} on {}, which came from elsewhere: this resource is authoritative.",
                list(lost.iter().map(|it| it.shown_member.clone())),
                if lost.iter().all(|it| it.member == first.member) {
                    "loses"
                } else {
                    "lose"
                },
                list(lost.iter().map(|it| it.shown_role.clone())),
                old.scope.shown.clone()
            );
            found.push(finding(owner, Medium, attribute, said));
        }
    }
    Ok(found)
}

pub fn is_root(kind: &str) -> bool {
    [PROJECT, "google_folder", "google_organization"].contains(&kind)
}

/// Nobody has a role yet if it is new, or if its scope is.
fn is_created(over: &Held, kind: &str, fates: &Fates) -> bool {
    !over.is_known()
        || fates.is_created(&over.scope.key, |_| false)
        || names(&over.scope).all(|name| fates.is_created(name, |it| is_of_kind(it, kind)))
        || fates.is_created(&over.scope.place[0], |it| it == PROJECT)
        || !over.role.starts_with("roles/")
            && fates.is_created(&over.role, |it| it.ends_with("_custom_role"))
}

pub fn is_destroyed(scope: &Scope, kind: &str, fates: &Fates) -> bool {
    names(scope).all(|name| fates.is_destroyed(name, |it| is_of_kind(it, kind)))
        || (scope.place.first())
            .is_some_and(|project| fates.is_destroyed(project, |it| it == PROJECT))
}
