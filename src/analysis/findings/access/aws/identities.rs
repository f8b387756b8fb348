//! Gathers the policies of roles, users, groups, permission sets and an organization's targets.

use foldhash::{HashMap, HashSet};

use super::documents::Source;
use super::holders::{AFTER, BEFORE, Held, Holders, Kind, Place};
use crate::analysis::findings::values::{each, only, texts};
use crate::value::Value;

const ROLE: &str = "role";
const USER: &str = "user";
const GROUP: &str = "group";
const SET: &str = "permission set";
const TARGET: &str = "target";
const POLICY: &str = "policy";
/// A user or a group of Identity Center, or a principal in an EKS cluster.
const GUEST: &str = "guest";

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// The attribute has a policy's text.
    Text,
    /// It names managed policies.
    Policies,
    Boundary,
    /// It names holders of this family, whose policies the members get.
    Membership(&'static str),
}
use Gives::{Boundary, Membership, Policies, Text};

/// A type, the family of its holders, the attribute that names them, and what another one gives.
#[rustfmt::skip]
pub const GRANTS: [(&str, &str, &str, Gives, &str); 22] = [
    ("aws_iam_role_policy", ROLE, "role", Text, "policy"),
    ("aws_iam_user_policy", USER, "user", Text, "policy"),
    ("aws_iam_group_policy", GROUP, "group", Text, "policy"),
    ("aws_iam_role_policy_attachment", ROLE, "role", Policies, "policy_arn"),
    ("aws_iam_user_policy_attachment", USER, "user", Policies, "policy_arn"),
    ("aws_iam_group_policy_attachment", GROUP, "group", Policies, "policy_arn"),
    ("aws_iam_policy_attachment", ROLE, "roles", Policies, "policy_arn"),
    ("aws_iam_policy_attachment", USER, "users", Policies, "policy_arn"),
    ("aws_iam_policy_attachment", GROUP, "groups", Policies, "policy_arn"),
    ("aws_iam_role_policy_attachments_exclusive", ROLE, "role_name", Policies, "policy_arns"),
    ("aws_iam_user_policy_attachments_exclusive", USER, "user_name", Policies, "policy_arns"),
    ("aws_iam_group_policy_attachments_exclusive", GROUP, "group_name", Policies, "policy_arns"),
    ("aws_ssoadmin_permission_set_inline_policy", SET, "permission_set_arn", Text, "inline_policy"),
    ("aws_ssoadmin_managed_policy_attachment", SET, "permission_set_arn", Policies, "managed_policy_arn"),
    ("aws_ssoadmin_managed_policy_attachments_exclusive", SET, "permission_set_arn", Policies, "managed_policy_arns"),
    ("aws_ssoadmin_customer_managed_policy_attachment", SET, "permission_set_arn", Policies, "customer_managed_policy_reference"),
    ("aws_ssoadmin_permissions_boundary_attachment", SET, "permission_set_arn", Boundary, "permissions_boundary"),
    ("aws_organizations_policy_attachment", TARGET, "target_id", Policies, "policy_id"),
    ("aws_eks_access_policy_association", GUEST, "principal_arn", Policies, "policy_arn"),
    // Memberships come last, when the groups have their policies.
    ("aws_iam_user_group_membership", USER, "user", Membership(GROUP), "groups"),
    ("aws_iam_group_membership", USER, "users", Membership(GROUP), "group"),
    ("aws_ssoadmin_account_assignment", GUEST, "principal_id", Membership(SET), "permission_set_arn"),
];

/// The types that are holders or managed policies, and the attribute that has a policy's text.
#[rustfmt::skip]
pub const OWNERS: [(&str, Kind, &str, &str); 7] = [
    ("aws_iam_role", Kind::Identity, ROLE, ""),
    ("aws_iam_user", Kind::Identity, USER, ""),
    ("aws_iam_group", Kind::Identity, GROUP, ""),
    ("aws_ssoadmin_permission_set", Kind::Identity, SET, ""),
    ("aws_iam_policy", Kind::Identity, POLICY, "policy"),
    ("aws_iot_policy", Kind::Identity, "IoT policy", "policy"),
    ("aws_organizations_policy", Kind::Organization, POLICY, "content"),
];

/// These take from a role whatever they don't list.
const EXCLUSIVE: [(&str, &str, &str); 2] = [
    (
        "aws_iam_role_policies_exclusive",
        "policy_names",
        "inline_policy",
    ),
    (
        "aws_iam_role_policy_attachments_exclusive",
        "policy_arns",
        "managed_policy_arns",
    ),
];

pub fn is_wanted(type_name: &str) -> bool {
    GRANTS.iter().any(|it| it.0 == type_name)
        || OWNERS.iter().any(|it| it.0 == type_name)
        || EXCLUSIVE.iter().any(|it| it.0 == type_name)
}

struct Gatherer<'h, 'c, 'a> {
    holders: &'h mut Holders<'c, 'a>,
    /// The managed policies that some holder has afterwards.
    attached: HashSet<usize>,
    /// Each role's inline policies and ARNs that resources of their own gave it before.
    mirrored: HashSet<(usize, &'c str)>,
    /// The holders that one grant names, by what else tells them apart.
    guests: HashMap<(&'c str, String), usize>,
}

/// The data sources `aws_iam_policy` may be among the changes.
pub fn gather(holders: &mut Holders) {
    let (mut roles, mut policies) = (Vec::new(), Vec::new());
    let order = holders.in_order();
    let mut by_type = HashMap::<_, Vec<_>>::default();
    for &(at, type_name) in &order {
        by_type.entry(type_name).or_default().push(at);
        let Some(&(_, kind, family, attribute)) = OWNERS.iter().find(|it| it.0 == type_name) else {
            continue;
        };
        let holder = holders.declare(kind, family, at);
        match family {
            ROLE | USER => roles.push((at, holder, family)),
            POLICY => policies.push(holder),
            _ => {}
        }
        for side in [BEFORE, AFTER] {
            let held = holders.written(
                Place {
                    change: at,
                    attribute,
                },
                side,
            );
            holders.give(holder, side, held);
        }
    }
    let of_type = |name: &str| by_type.get(name).into_iter().flatten().copied();
    let mut gatherer = Gatherer {
        holders,
        attached: HashSet::default(),
        mirrored: HashSet::default(),
        guests: HashMap::default(),
    };
    for (type_name, family, whom, gives, attribute) in GRANTS {
        for change in of_type(type_name) {
            gatherer.grant(family, whom, gives, Place { change, attribute });
        }
    }
    let mut exclusive = HashMap::default();
    for (type_name, listed, mirror) in EXCLUSIVE {
        for at in of_type(type_name) {
            let after = gatherer.holders.side(at, AFTER);
            if let Some(role) = gatherer.holders.find(ROLE, after.text_at("role_name"), at) {
                exclusive.insert((role, mirror), after.at(listed));
            }
        }
    }
    for (at, holder, family) in roles {
        gatherer.own_attributes(at, holder, &exclusive);
        if family == ROLE {
            gatherer.trust(at);
        }
    }
    // A policy is judged alone only if the plan shows none of its holders.
    for policy in policies
        .into_iter()
        .filter(|it| gatherer.attached.contains(it))
    {
        gatherer.holders.all[policy].sides = Default::default();
    }
}

impl<'c> Gatherer<'_, 'c, '_> {
    fn grant(&mut self, family: &'static str, whom: &'static str, gives: Gives, place: Place<'c>) {
        let at = place.change;
        for side in [BEFORE, AFTER] {
            let object = self.holders.side(at, side);
            if object.is_null() {
                continue;
            }
            let mut held = match gives {
                Text => Vec::from_iter(self.holders.written(place, side)),
                Membership(of) => self.through(of, place, side),
                Policies | Boundary => self.managed(place, side, gives == Boundary),
            };
            // If only the list of holders changes, that is what a finding is about.
            for it in &mut held {
                it.places.push(Place {
                    change: at,
                    attribute: whom,
                });
            }
            for name in each(object.at(whom)) {
                let holder = self.holder(family, name.as_str().unwrap_or_default(), at, side);
                self.holders.give(holder, side, held.iter().cloned());
                if side == BEFORE {
                    let named = if gives == Text {
                        "name"
                    } else {
                        place.attribute
                    };
                    self.mirrored
                        .extend(texts(object.at(named)).map(|it| (holder, it)));
                }
            }
            if object.get(whom).is_none() && !whom.ends_with('s') {
                let holder = self.holder(family, "", at, side);
                self.holders.give(holder, side, held);
            }
        }
    }

    fn holder(&mut self, family: &'static str, name: &'c str, at: usize, side: usize) -> usize {
        let kind = if family == TARGET {
            Kind::Organization
        } else {
            Kind::Identity
        };
        if family != GUEST || name.is_empty() {
            return self.holders.named(kind, family, name, at);
        }
        let object = self.holders.side(at, side);
        let scope =
            ["target_id", "cluster_name", "access_scope"].map(|it| object.at(it).to_string());
        *(self.guests.entry((name, scope.concat())))
            .or_insert_with(|| self.holders.add(kind, Some(name), at))
    }

    fn managed(&mut self, place: Place<'c>, side: usize, is_boundary: bool) -> Vec<Held<'c>> {
        let object = self.holders.side(place.change, side);
        let listed = match object.at(place.attribute) {
            // A mirror that the provider computes is no grant.
            Value::Unknown(_) if place.attribute == "managed_policy_arns" => &Value::Null,
            listed => listed,
        };
        let names = each(listed)
            .iter()
            .map(policy_name)
            .filter(|it| !it.is_empty());
        let mut held = Vec::from_iter(names.flat_map(|it| self.policy(it, place, side)));
        held.iter_mut().for_each(|it| it.is_boundary = is_boundary);
        held
    }

    fn policy(&mut self, name: &str, place: Place<'c>, side: usize) -> Vec<Held<'c>> {
        let own = self.holders.find(POLICY, name, place.change);
        let is_of_aws = name.contains(":aws:policy/");
        match own.filter(|_| !is_of_aws) {
            Some(policy) => {
                self.attached.extend((side == AFTER).then_some(policy));
                self.passed_on(policy, place, side)
            }
            None => {
                let scope = only(self.holders.side(place.change, side).at("access_scope"));
                let name = match scope.text_at("type") {
                    "namespace" => format!("{name} in some namespaces"),
                    _ => name.into(),
                };
                vec![self.holders.hold(Source::Named(name), vec![place])]
            }
        }
    }

    fn passed_on(&self, from: usize, place: Place<'c>, side: usize) -> Vec<Held<'c>> {
        let mut held = self.holders.all[from].sides[side].clone();
        held.iter_mut().for_each(|it| it.places.push(place));
        held
    }

    fn through(&mut self, family: &'static str, place: Place<'c>, side: usize) -> Vec<Held<'c>> {
        let mut held = Vec::new();
        for name in texts(self.holders.value(place, side)) {
            let group = self.holders.find(family, name, place.change);
            held.extend(
                group
                    .into_iter()
                    .flat_map(|it| self.passed_on(it, place, side)),
            );
            if group.is_none_or(|it| !self.holders.all[it].is_shown) {
                held.push(self.holders.hold(Source::HeldBy(name.into()), vec![place]));
            }
        }
        held
    }

    /// A role's `inline_policy` and `managed_policy_arns` also list what other resources gave it,
    /// and go on listing that in `after`. Unless the role sets them, those resources decide.
    fn own_attributes(
        &mut self,
        change: usize,
        holder: usize,
        exclusive: &HashMap<(usize, &str), &Value>,
    ) {
        for side in [BEFORE, AFTER] {
            let boundary = Place {
                change,
                attribute: "permissions_boundary",
            };
            let mut held = self.managed(boundary, side, true);
            for attribute in ["inline_policy", "managed_policy_arns"] {
                let place = Place { change, attribute };
                let listed = self.holders.value(place, side);
                let is_set = listed != self.holders.value(place, BEFORE)
                    || side == BEFORE && listed != self.holders.value(place, AFTER);
                let kept = exclusive
                    .get(&(holder, attribute))
                    .filter(|_| side == AFTER);
                for entry in each(listed) {
                    let name = policy_name(entry);
                    let is_taken =
                        kept.is_some_and(|it| !it.is_unknown() && !texts(it).any(|it| it == name));
                    if !is_set && (is_taken || self.mirrored.contains(&(holder, name))) {
                        continue;
                    }
                    match entry.get("policy") {
                        Some(_) => held.extend(self.holders.held(entry.text_at("policy"), place)),
                        None if name.is_empty() => {}
                        None => held.extend(self.policy(name, place, side)),
                    }
                }
            }
            self.holders.give(holder, side, held);
        }
    }

    fn trust(&mut self, change: usize) {
        let holder = self.holders.declare(Kind::Trust, "trust", change);
        let place = Place {
            change,
            attribute: "assume_role_policy",
        };
        for side in [BEFORE, AFTER] {
            let held = self.holders.written(place, side);
            self.holders.give(holder, side, held);
        }
    }
}

/// An ARN, or what a block calls the policy.
fn policy_name<'v>(value: &'v Value) -> &'v str {
    if value.is_unknown() {
        return "${unknown}";
    }
    let reference = only(value.at("customer_managed_policy_reference"));
    let names = [
        value,
        value.at("name"),
        value.at("managed_policy_arn"),
        reference.at("name"),
    ];
    names.into_iter().flat_map(texts).next().unwrap_or_default()
}
