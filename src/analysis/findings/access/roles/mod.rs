//! Google's and Azure's roles and Kubernetes RBAC, where a grant is a member, a role and a scope.

mod azure;
mod google;
pub(in crate::analysis::findings) mod held;
mod kubernetes;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::facts::Powers;
use crate::analysis::findings::Judgement;
use crate::analysis::findings::Severity::{self, High, Low, Medium};
use crate::analysis::findings::infrastructure::Infrastructure;
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{Sentence, list, quote, sentence};
use crate::error::Result;
use crate::model::Change;
use crate::value::Value;

const UNKNOWN: &str = "(known after apply)";
const EVERYONE: [&str; 5] = [
    "allUsers",
    "allAuthenticatedUsers",
    "system:anonymous",
    "system:unauthenticated",
    "system:authenticated",
];

pub fn judge(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    Ok([
        judge_cloud::<google::Role>(infrastructure)?,
        judge_cloud::<azure::Role>(infrastructure)?,
        judge_cloud::<kubernetes::Role>(infrastructure)?,
    ]
    .concat())
}

/// What a role allows, in one cloud's terms.
trait Role: Sized {
    fn is_read_from(type_name: &str) -> bool;
    /// Adds the grants and the custom roles of one side of a change.
    fn read<'c>(change: &'c Change<'c>, object: &Value, side: &mut Side<'c, Self>);
    /// A role that the plan doesn't define. One that the bundle lacks too is known only by its name.
    fn predefined(name: &str) -> Self;
    /// The keys of the members that include this one, such as `allUsers`.
    fn wider_members(_member: &str) -> Vec<String> {
        Vec::new()
    }
    /// What this role allows and none of `held` does. `is_broad`: its scope is no single named thing.
    fn gain(&self, held: &[&Self], is_broad: bool) -> Option<Gain>;
}

#[derive(Clone)]
struct Gain {
    rule: Rule,
    severity: Severity,
    /// The gravest of the new permissions, if the role's name doesn't say it.
    permissions: Option<Sentence>,
}

#[derive(Clone)]
struct Name {
    /// The same for every way to spell it.
    key: String,
    shown: Sentence,
}

impl Name {
    fn plain(text: &str) -> Self {
        let shown = match text {
            UNKNOWN => UNKNOWN.into(),
            _ if EVERYONE.contains(&text) => quote(text).of_kind("anyone"),
            _ => quote(text),
        };
        Self {
            key: text.into(),
            shown,
        }
    }

    fn with_key(self, key: String) -> Self {
        Self { key, ..self }
    }
}

#[derive(Clone)]
struct Scope {
    name: Name,
    /// The keys of the scopes that contain it.
    wider: Vec<String>,
    /// What else tells it from its namesakes, such as a region. An empty one is not known.
    place: Vec<String>,
    is_broad: bool,
}

struct Grant<'c> {
    change: &'c Change<'c>,
    attribute: &'static str,
    member: Name,
    role: Name,
    scope: Scope,
    /// Compared as text. Empty if there is none.
    condition: String,
}

struct Custom<'c, R> {
    change: &'c Change<'c>,
    attribute: &'static str,
    /// Every key by which a grant may name it.
    keys: Vec<String>,
    is_broad: bool,
    role: R,
}

/// All grants and custom roles, before or after.
struct Side<'c, R> {
    grants: Vec<Grant<'c>>,
    customs: Vec<Custom<'c, R>>,
    custom_by_key: HashMap<String, usize>,
    predefined: HashMap<String, R>,
}

impl<'c, R: Role> Side<'c, R> {
    fn new(changes: &'c [Change<'c>], object: fn(&'c Change<'c>) -> &'c Value<'c>) -> Self {
        let mut side = Self {
            grants: Vec::new(),
            customs: Vec::new(),
            custom_by_key: HashMap::default(),
            predefined: HashMap::default(),
        };
        for change in changes.iter().filter(|it| !object(it).is_null()) {
            R::read(change, object(change), &mut side);
        }
        for (at, custom) in side.customs.iter().enumerate() {
            side.custom_by_key
                .extend(custom.keys.iter().map(|key| (key.clone(), at)));
        }
        for Grant { role, .. } in &side.grants {
            if !side.custom_by_key.contains_key(&role.key)
                && !side.predefined.contains_key(&role.key)
            {
                side.predefined
                    .insert(role.key.clone(), R::predefined(&role.key));
            }
        }
        side
    }

    fn custom(&self, key: &str) -> Option<&Custom<'c, R>> {
        self.custom_by_key.get(key).map(|&at| &self.customs[at])
    }

    fn role(&self, grant: &Grant) -> &R {
        self.custom(&grant.role.key)
            .map_or_else(|| &self.predefined[&grant.role.key], |it| &it.role)
    }
}

/// A string attribute. One that a replacement leaves unknown names the old thing, replaced.
fn text<'v>(change: &'v Change, object: &'v Value, name: &str) -> &'v str {
    match object.at(name) {
        Value::Unknown(_) => change.before().at(name).as_str().unwrap_or(UNKNOWN),
        Value::Hidden(_) => UNKNOWN,
        value => value.as_str().unwrap_or_default(),
    }
}

/// The rule and the severity for gaining some powers.
fn rate(powers: Powers, is_broad: bool) -> (Rule, Severity) {
    let has = |power| powers.intersects(power);
    match is_broad {
        _ if has(Powers::ADMINISTERS) => (Rule::AdminRole, High),
        true if has(Powers::ESCALATES) => (Rule::AdminRole, High),
        false if has(Powers::ESCALATES) => (Rule::AdminRole, Medium),
        true if has(Powers::MANAGES_PERMISSIONS) => (Rule::AdminRole, Medium),
        true if has(Powers::READS_SECRETS | Powers::READS_DATA) => (Rule::WildcardResource, Medium),
        _ => (Rule::NewAccess, Low),
    }
}

/// The gravest of some permissions, each with its rating.
fn gravest(rated: impl IntoIterator<Item = ((Rule, Severity), Sentence)>) -> Option<Gain> {
    let rated = Vec::from_iter(rated);
    let (rule, severity) = rated.iter().rev().map(|it| it.0).max_by_key(|it| it.1)?;
    let named = rated
        .into_iter()
        .filter(|it| it.0.1 == severity)
        .map(|it| it.1);
    Some(Gain {
        rule,
        severity,
        permissions: Some(list(named)),
    })
}

/// By a role's key, the keys of the roles held before, and whether the scope is broad.
type Gains<'c> = HashMap<(&'c str, Vec<&'c str>, bool), Option<Gain>>;

/// One member's gain by one grant.
struct Found<'c> {
    address: &'c str,
    attribute: &'static str,
    rule: Rule,
    severity: Severity,
    member: &'c Name,
    what: Sentence,
    quoted: Vec<&'c str>,
}

fn judge_cloud<R: Role>(infrastructure: &Infrastructure) -> Result<Vec<Judgement>> {
    let changes = infrastructure.of_types(R::is_read_from)?;
    let before = Side::<R>::new(&changes, Change::before);
    let after = Side::<R>::new(&changes, Change::after);
    let mut held: HashMap<_, Vec<_>> = HashMap::default();
    for grant in &before.grants {
        held.entry((&*grant.member.key, &*grant.scope.name.key))
            .or_default()
            .push(grant);
    }
    let mut gains = Gains::default();
    let found = after.grants.iter().filter_map(|grant| {
        let scopes = grant.scope.wider.iter().chain([&grant.scope.name.key]);
        let mut members = R::wider_members(&grant.member.key);
        members.push(grant.member.key.clone());
        let keys = scopes.flat_map(|scope| members.iter().map(move |member| (&**member, &**scope)));
        let held = keys.filter_map(|key| held.get(&key)).flatten();
        let is_same_place = |old: &&Grant| {
            let mut pairs = old.scope.place.iter().zip(&grant.scope.place);
            pairs.all(|(a, b)| a == b || a.is_empty() || b.is_empty())
        };
        // Two members that are not known need not be the same one.
        let is_same_member = |old: &&Grant| {
            !grant.member.key.contains(UNKNOWN) || old.change.address() == grant.change.address()
        };
        judge_grant(
            grant,
            &Vec::from_iter(held.copied().filter(is_same_place).filter(is_same_member)),
            &before,
            &after,
            &mut gains,
        )
    });
    let mut judgements = sum_up(found.collect());
    judgements.extend(judge_unheld(&before, &after));
    Ok(judgements)
}

fn judge_grant<'c, R: Role>(
    grant: &'c Grant<'c>,
    held: &[&'c Grant<'c>],
    before: &Side<R>,
    after: &Side<'c, R>,
    gains: &mut Gains<'c>,
) -> Option<Found<'c>> {
    let (role, custom) = (after.role(grant), after.custom(&grant.role.key));
    let (usable, limited): (Vec<&'c Grant<'c>>, Vec<_>) = held
        .iter()
        .partition(|it| it.condition.is_empty() || it.condition == grant.condition);
    let mut gain_over = |held: &[&'c Grant<'c>]| {
        let keys = held.iter().map(|it| &*it.role.key).collect();
        let gain = gains
            .entry((&grant.role.key, keys, grant.scope.is_broad))
            .or_insert_with(|| {
                role.gain(
                    &Vec::from_iter(held.iter().map(|it| before.role(it))),
                    grant.scope.is_broad,
                )
            });
        gain.clone()
    };
    let Gain {
        mut rule,
        mut severity,
        permissions,
    } = gain_over(&usable)?;
    let has_role = usable.iter().any(|it| it.role.key == grant.role.key);
    let mut quoted = vec![grant.change.address()];
    quoted.extend(custom.map(|it| it.change.address()));
    let replaced = held.iter().filter(|it| {
        it.change.address() == grant.change.address() && it.role.key != grant.role.key
    });
    let was = if !limited.is_empty() && gain_over(held).is_none() {
        if grant.condition.is_empty() && severity == Low {
            (rule, severity) = (Rule::GuardrailRemoved, Medium);
        }
        if grant.condition.is_empty() {
            " (its condition is gone)"
        } else {
            " (under another condition)"
        }
        .into()
    } else if let [old] = Vec::from_iter(replaced)[..]
        && grant.attribute.starts_with("role")
    {
        sentence!(" (was {})", old.role.shown.clone())
    } else {
        Sentence::default()
    };
    let (role_name, scope) = (grant.role.shown.clone(), grant.scope.name.shown.clone());
    let what = match permissions {
        Some(permissions) => sentence!(
            "{} in {} by the role {}{}",
            permissions,
            scope,
            role_name,
            was
        ),
        None => sentence!("the role {} on {}{}", role_name, scope, was),
    };
    let is_public = EVERYONE.contains(&&*grant.member.key);
    if is_public {
        (rule, severity) = (Rule::PublicAccess, High);
    }
    // The finding goes where the edit is.
    let (change, attribute) = match custom {
        Some(custom) if has_role || custom.change.before().is_null() && !is_public => {
            (custom.change, custom.attribute)
        }
        _ => (grant.change, grant.attribute),
    };
    Some(Found {
        address: change.address(),
        attribute,
        rule,
        severity,
        member: &grant.member,
        what,
        quoted,
    })
}

/// One finding for all members with the same gain, but for the low gains one for each member.
fn sum_up(found: Vec<Found>) -> Vec<Judgement> {
    let mut places = HashMap::default();
    let mut groups: BTreeMap<usize, Vec<&Found>> = BTreeMap::new();
    for (at, it) in found.iter().enumerate() {
        let key = match it.severity {
            Low => (&*it.member.key, None),
            _ => (it.address, Some((it.rule, &it.what))),
        };
        groups
            .entry(*places.entry(key).or_insert(at))
            .or_default()
            .push(it);
    }
    let judgement = |group: Vec<&Found>| {
        let first = group[0];
        let is_one = group.iter().all(|it| it.member.key == first.member.key);
        let members = list(group.iter().map(|it| it.member.shown.clone()));
        let gains = list(group.iter().map(|it| it.what.clone()));
        let said = sentence!(
            "{} {} {}.",
            members,
            if is_one { "gains" } else { "gain" },
            gains
        );
        let mut seen = HashSet::from_iter([first.address]);
        let quoted = group
            .iter()
            .flat_map(|it| &it.quoted)
            .filter(|it| seen.insert(**it));
        Judgement {
            quoted: quoted.map(|it| it.to_string()).collect(),
            ..Judgement::new(
                first.address,
                first.rule.name(),
                first.severity,
                first.attribute,
                said,
            )
        }
    };
    groups.into_values().map(judgement).collect()
}

/// A custom role whose holders the plan doesn't show is judged alone.
fn judge_unheld<R: Role>(before: &Side<R>, after: &Side<R>) -> Vec<Judgement> {
    let granted: HashSet<_> = after.grants.iter().map(|it| &it.role.key).collect();
    let by_address: HashMap<_, _> = before
        .customs
        .iter()
        .map(|it| (it.change.address(), it))
        .collect();
    let unheld = after
        .customs
        .iter()
        .filter(|it| !it.keys.iter().any(|key| granted.contains(key)));
    let judgements = unheld.filter_map(|custom| {
        let address = custom.change.address();
        let old = by_address
            .get(address)
            .copied()
            .or_else(|| custom.keys.iter().find_map(|key| before.custom(key)));
        let gain = custom
            .role
            .gain(old.map(|it| &it.role).as_slice(), custom.is_broad)?;
        let said = sentence!(
            "The role now allows {}.",
            gain.permissions.unwrap_or("more".into())
        );
        Some(Judgement::new(
            address,
            gain.rule.name(),
            gain.severity,
            custom.attribute,
            said,
        ))
    });
    judgements.collect()
}
