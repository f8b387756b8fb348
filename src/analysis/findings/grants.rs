//! Roles that gain a holder, and roles that gain a wildcard.

use foldhash::HashSet;

use super::Judgements;
use super::Severity::{self, High, Low, Medium};
use super::rule::Rule;
use super::sentence::{Sentence, list, quote, quotes, sentence, shown};
use super::values::{each, is_opaque, only, texts};
use crate::embedded;
use crate::model::Change;
use crate::value::Value;

/// Attributes that name a role or a managed policy. Of these, the first that is set counts.
pub const ROLES: [&str; 8] = [
    "policy_arn",
    "managed_policy_arn",
    "managed_policy_arns",
    "policy_arns",
    "role_definition_name",
    "role_definition_id",
    "role_ref",
    "role",
];
/// Attributes that name who has it.
pub const HOLDERS: [&str; 15] = [
    "member",
    "members",
    "entity",
    "special_group",
    "iam_member",
    "subject",
    "principal_id",
    "principal_arn",
    "permission_set_arn",
    "role_name",
    "user",
    "users",
    "group",
    "groups",
    "roles",
];
/// Blocks and JSON strings that list grants.
pub const GRANT_LISTS: [&str; 3] = ["access", "policy_data", "manifest"];

const UNKNOWN: &str = "(known after apply)";
const EVERYONE: [&str; 5] = [
    "allUsers",
    "allAuthenticatedUsers",
    "system:anonymous",
    "system:unauthenticated",
    "system:authenticated",
];
/// Roles that can do anything, or grant themselves anything. The ids are Azure's first three.
const ADMINISTRATORS: [&str; 17] = [
    "AdministratorAccess",
    "PowerUserAccess",
    "IAMFullAccess",
    "AmazonEKSClusterAdminPolicy",
    "owner",
    "editor",
    "resourcemanager.projectIamAdmin",
    "resourcemanager.organizationAdmin",
    "iam.securityAdmin",
    "cluster-admin",
    "Owner",
    "Contributor",
    "User Access Administrator",
    "Role Based Access Control Administrator",
    "8e3af657-a8ff-443c-a75c-2fe8c4bcb635",
    "b24988ac-6180-42a0-ab88-20f7382dd24c",
    "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9",
];

#[derive(PartialEq, Eq, Hash)]
struct Grant {
    role: String,
    holder: String,
    /// Where it applies.
    scope: String,
}

pub fn judge(change: &Change, out: &mut Judgements) {
    let (old, new, type_name) = (change.before(), change.after(), change.type_name());
    if !type_name.starts_with("aws_") {
        return;
    }
    if let Some(attribute) = role_attribute(new) {
        compare(change, attribute, [old, new].map(each), out);
    }
    for name in GRANT_LISTS
        .into_iter()
        .filter(|name| old.at(name) != new.at(name))
    {
        let sides = [old.at(name), new.at(name)];
        match sides.map(|side| side.as_str().and_then(embedded::json)) {
            [before, Some(after)] => {
                let before = before.unwrap_or_default();
                compare(
                    change,
                    name,
                    [&before, &after].map(|side| each(side.at("bindings"))),
                    out,
                );
            }
            _ => compare(change, name, sides.map(each), out),
        }
    }
    if type_name == "kubernetes_manifest" {
        wildcards(
            "manifest",
            [old, new].map(|side| side.at("manifest").at("rules")),
            out,
        );
    } else if type_name.contains("_role") {
        for name in ["rule", "permissions"] {
            wildcards(name, [old.at(name), new.at(name)], out);
        }
    } else if type_name == "aws_lambda_permission"
        && is_public_function(new)
        && !is_public_function(old)
    {
        out.add(
            Rule::PublicAccess,
            High,
            "principal",
            "The principal * lets anyone invoke the function.".into(),
        );
    }
}

fn is_public_function(permission: &Value) -> bool {
    let limits = ["source_arn", "source_account", "principal_org_id"];
    permission.text_at("principal") == "*"
        && limits.iter().all(|name| permission.at(name).is_blank())
}

fn role_attribute(object: &Value) -> Option<&'static str> {
    // A role that is not known yet can still be granted to everyone.
    let is_set = |name: &&str| {
        !object.at(name).is_blank() && (*name == "role" || !is_opaque(object.at(name)))
    };
    // Where there is a policy's ARN, `role` is its holder.
    let is_holder = |name: &&str| *name == "role" && object.get("policy_arn").is_some();
    ROLES
        .into_iter()
        .chain(["roleRef"])
        .find(|name| is_set(name) && !is_holder(name))
}

/// A Kubernetes role or subject is a block with a name.
fn name_of(value: &Value) -> String {
    match value.get("name").unwrap_or(value) {
        Value::String(text) => text.to_string(),
        other => shown(other).spell(|quote| quote.text.clone()),
    }
}

fn grants(objects: &[Value]) -> Vec<Grant> {
    let mut found = Vec::new();
    for object in objects {
        let Some(attribute) = role_attribute(object) else {
            continue;
        };
        let names = HOLDERS
            .into_iter()
            .chain(["subjects"])
            .chain((attribute != "role").then_some("role"));
        let holders = names
            .flat_map(|name| each(object.at(name)))
            .filter(|holder| !holder.is_blank());
        let mut holders: Vec<_> = holders.map(name_of).collect();
        if holders.is_empty() && attribute == "managed_policy_arns" {
            holders.push("the role".into());
        }
        let roles = each(object.at(attribute));
        let scope = object.text_at("scope");
        for role in roles
            .iter()
            .map(name_of)
            .filter(|role| roles.len() == 1 || power(role).is_some())
        {
            found.extend(holders.iter().map(|holder| Grant {
                role: role.clone(),
                holder: holder.clone(),
                scope: scope.into(),
            }));
        }
    }
    found
}

fn power(role: &str) -> Option<Severity> {
    let (path, name) = role.rsplit_once('/').unwrap_or(("", role));
    // A bare `owner` or `editor` is some application's own.
    if ADMINISTRATORS.contains(&name) && !(path.is_empty() && matches!(name, "owner" | "editor")) {
        return Some(High);
    }
    let is_of_a_service = [
        ".admin",
        "FullAccess",
        " Administrator",
        " Owner",
        "serviceAccountTokenCreator",
        "serviceAccountAdmin",
        "serviceAccountKeyAdmin",
    ];
    (role == "admin" || is_of_a_service.iter().any(|end| name.ends_with(end))).then_some(Medium)
}

fn compare(change: &Change, attribute: &str, sides: [&[Value]; 2], out: &mut Judgements) {
    let [before, after] = sides.map(grants);
    let held: HashSet<_> = before.iter().collect();
    let old_roles: HashSet<_> = before.iter().map(|grant| &grant.role).collect();
    let was = |role: &String| match before.first() {
        Some(old) if sides[0].len() == 1 && !old_roles.contains(role) => {
            sentence!(" (was {})", spell(short(&old.role)))
        }
        _ => Sentence::default(),
    };
    let gained: Vec<_> = after.iter().filter(|grant| !held.contains(grant)).collect();
    for same_role in gained.chunk_by(|a, b| a.role == b.role) {
        let role = &same_role[0].role;
        let (public, named): (Vec<_>, Vec<_>) = same_role
            .iter()
            .map(|grant| &*grant.holder)
            .partition(|holder| EVERYONE.contains(holder));
        // A holder that is replaced gets a new id, and keeps the role that it had.
        let is_renewed = old_roles.contains(role)
            && change.action().replaces()
            && same_role.iter().all(|grant| {
                grant.holder == UNKNOWN || grant.scope.is_empty() && !before[0].scope.is_empty()
            });
        let severity = power(role).map(|severity| if is_renewed { Low } else { severity });
        for (rule, severity, holders) in [
            (Rule::PublicAccess, Some(High), public),
            (Rule::AdminRole, severity, named),
        ] {
            if let (Some(severity), false) = (severity, holders.is_empty()) {
                let message = sentence!(
                    "The role {} is granted to {}{}.",
                    spell(short(role)),
                    list(holders.into_iter().map(spell)),
                    was(role)
                );
                out.add(rule, severity, attribute, message);
            }
        }
    }
}

fn spell(name: &str) -> Sentence {
    match name {
        UNKNOWN => UNKNOWN.into(),
        _ if EVERYONE.contains(&name) => quote(name).of_kind("anyone"),
        _ => quote(name),
    }
}

/// An ARN or an Azure id, without its path.
fn short(role: &str) -> &str {
    match role.rsplit_once('/') {
        Some((_, name)) if role.starts_with("arn:") || role.starts_with('/') => name,
        _ => role,
    }
}

/// The rules of a Kubernetes role, or the permissions of an Azure one.
fn wildcards(attribute: &str, [old, new]: [&Value; 2], out: &mut Judgements) {
    if old == new {
        return;
    }
    let held: HashSet<_> = each(old).iter().flat_map(permissions).collect();
    for rule in each(new) {
        let is_held = |&(verb, resource): &(&str, &str)| {
            [(verb, resource), ("*", resource), (verb, "*"), ("*", "*")]
                .iter()
                .any(|it| held.contains(it))
        };
        let gained = permissions(rule).filter(|permission| !is_held(permission));
        let judged = gained.filter_map(|(verb, resource)| {
            let (rule, severity) = match (verb, resource) {
                ("*", "*" | "" | "secrets") => (Rule::WildcardAction, High),
                ("escalate" | "bind" | "impersonate", _) => (Rule::AdminRole, Medium),
                (_, "*") => (Rule::WildcardResource, Medium),
                _ if verb.ends_with('*') => (Rule::WildcardAction, Medium),
                _ => return None,
            };
            Some((severity, rule))
        });
        let Some((severity, name)) = judged.max_by_key(|(severity, _)| *severity) else {
            continue;
        };
        let was = match (each(old), each(new)) {
            ([_], [_]) => sentence!(" (was {})", describe(only(old))),
            _ => Sentence::default(),
        };
        out.add(
            name,
            severity,
            attribute,
            sentence!("The role now allows {}{}.", describe(rule), was),
        );
    }
}

fn verbs<'v>(rule: &'v Value) -> impl Iterator<Item = &'v str> {
    ["verbs", "actions", "data_actions"]
        .into_iter()
        .flat_map(|name| texts(rule.at(name)))
}

/// Each verb with each resource, as far as either is of interest.
fn permissions<'v>(rule: &'v Value) -> impl Iterator<Item = (&'v str, &'v str)> {
    let resources: Vec<_> = texts(rule.at("resources")).collect();
    let is_everything = resources.contains(&"*");
    let distinct: HashSet<_> = verbs(rule).collect();
    let mut verbs: Vec<_> = distinct.into_iter().collect();
    verbs.sort_unstable();
    verbs.into_iter().flat_map(move |verb| {
        let targets = match verb {
            _ if is_everything => vec!["*"],
            _ if resources.is_empty() => vec![if rule.get("verbs").is_some() {
                "URLs"
            } else {
                ""
            }],
            "*" | "escalate" | "bind" | "impersonate" => resources.clone(),
            _ => Vec::new(),
        };
        targets.into_iter().map(move |resource| (verb, resource))
    })
}

fn describe(rule: &Value) -> Sentence {
    match rule.at("resources") {
        resources if resources.is_blank() => quotes(verbs(rule)),
        resources => sentence!("{} on {}", quotes(verbs(rule)), shown(resources)),
    }
}
