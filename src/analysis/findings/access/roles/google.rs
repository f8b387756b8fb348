//! Google's IAM members, bindings and policies, its custom roles, and BigQuery's access lists.

use foldhash::HashSet;

use super::{Custom, Gain, Grant, Name, Scope, Side, UNKNOWN, gravest, rate, text};
use crate::analysis::findings::Severity::{Low, Medium};
use crate::analysis::findings::access::facts::{Powers, google as facts};
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{list, quote, sentence};
use crate::analysis::findings::values::{each, is_opaque, only, texts};
use crate::embedded;
use crate::model::Change;
use crate::value::Value;

/// What follows the kind of the scope in a type's name.
const ENDINGS: [&str; 4] = [
    "_iam_member",
    "_iam_binding",
    "_iam_policy",
    "_dataset_access",
];
const DATASET: &str = "google_bigquery_dataset";
/// The provider may fill these in.
const PLACES: [&str; 4] = ["project", "location", "region", "zone"];
const MEMBERS: [&str; 7] = [
    "member",
    "members",
    "iam_member",
    "special_group",
    "user_by_email",
    "group_by_email",
    "domain",
];
/// Every other string of a grant names its scope.
const NO_SCOPE: [&str; 4] = ["id", "etag", "role", "policy_data"];

pub enum Role {
    Predefined(&'static facts::Role),
    /// Its permissions, sorted.
    Custom(Vec<String>),
    Named(String),
}

impl Role {
    fn grants(&self, permission: &str) -> bool {
        match self {
            Self::Predefined(role) => role.grants(permission),
            Self::Custom(all) => all
                .binary_search_by(|it| it.as_str().cmp(permission))
                .is_ok(),
            Self::Named(_) => false,
        }
    }
}

impl super::Role for Role {
    fn is_read_from(type_name: &str) -> bool {
        let mut endings = ENDINGS.iter().chain(&["_iam_custom_role", DATASET]);
        type_name.starts_with("google_") && endings.any(|it| type_name.ends_with(it))
    }

    fn read<'c>(change: &'c Change<'c>, object: &Value, side: &mut Side<'c, Self>) {
        if change.type_name().ends_with("_custom_role") {
            return side.customs.push(custom_role(change, object));
        }
        let scope = scope(change, object);
        let policy = embedded::json(object.text_at("policy_data")).unwrap_or_default();
        let (attribute, bindings) = match change.type_name() {
            DATASET => ("access", each(object.at("access"))),
            name if name.ends_with("_policy") => ("policy_data", each(policy.at("bindings"))),
            _ => ("role", each(object)),
        };
        for binding in bindings {
            let role = text(change, binding, "role");
            let key = match role {
                "OWNER" if scope.name.key.starts_with(DATASET) => "roles/bigquery.dataOwner",
                "WRITER" if scope.name.key.starts_with(DATASET) => "roles/bigquery.dataEditor",
                "READER" if scope.name.key.starts_with(DATASET) => "roles/bigquery.dataViewer",
                other => other,
            };
            let condition = Vec::from_iter(
                only(binding.at("condition"))
                    .text_at("expression")
                    .split_whitespace(),
            )
            .join(" ");
            side.grants
                .extend(members(change, binding).into_iter().map(|member| Grant {
                    change,
                    attribute,
                    member,
                    role: Name::plain(role).with_key(key.into()),
                    scope: scope.clone(),
                    condition: if condition == "true" {
                        String::new()
                    } else {
                        condition.clone()
                    },
                }));
        }
    }

    fn wider_members(member: &str) -> Vec<String> {
        let everyone = match member {
            "allUsers" => &[][..],
            // It leaves out identities from other providers.
            _ if member == "allAuthenticatedUsers" || member.starts_with("principal") => {
                &["allUsers"]
            }
            _ => &["allUsers", "allAuthenticatedUsers"],
        };
        let domain = member
            .strip_prefix("user:")
            .and_then(|it| it.rsplit_once('@'));
        let domain = domain.map(|it| format!("domain:{}", it.1));
        everyone
            .iter()
            .map(|it| it.to_string())
            .chain(domain)
            .collect()
    }

    fn predefined(name: &str) -> Self {
        facts::role(name).map_or_else(|| Self::Named(name.into()), Self::Predefined)
    }

    fn gain(&self, held: &[&Self], is_broad: bool) -> Option<Gain> {
        let is_new = |permission: &&str| !held.iter().any(|it| it.grants(permission));
        let (name, powers) = match self {
            Self::Custom(all) => {
                let gained = all.iter().map(String::as_str).filter(is_new);
                return gravest(gained.map(|it| (rate(facts::powers(it), is_broad), quote(it))));
            }
            Self::Named(name)
                if held
                    .iter()
                    .any(|it| matches!(it, Self::Named(old) if old == name)) =>
            {
                return None;
            }
            Self::Named(name) => (&**name, Powers::NONE),
            Self::Predefined(role) if held.is_empty() => (role.name, role.powers),
            Self::Predefined(role) => {
                let olds = || {
                    held.iter().filter_map(|it| {
                        if let Self::Predefined(old) = it {
                            Some(old)
                        } else {
                            None
                        }
                    })
                };
                if olds().any(|old| old.covers(role)) {
                    return None;
                }
                let mut powers = role
                    .permissions()
                    .filter(is_new)
                    .map(facts::powers)
                    .reduce(|a, b| a | b)?;
                // Viewer's permissions are not all Editor's, but an editor has no more power for them.
                let administered = olds().any(|old| old.powers.contains(Powers::ADMINISTERS));
                match role.powers.contains(Powers::ADMINISTERS) {
                    true if !administered => powers |= Powers::ADMINISTERS,
                    false if olds().any(|old| old.name == "roles/owner") => powers = Powers::NONE,
                    _ => {}
                }
                (role.name, powers)
            }
        };
        let (rule, severity) = match rate(powers, is_broad) {
            (_, Low) if name.ends_with(".admin") => (Rule::AdminRole, Medium),
            rating => rating,
        };
        Some(Gain {
            rule,
            severity,
            permissions: None,
        })
    }
}

fn custom_role<'c>(change: &'c Change<'c>, object: &Value) -> Custom<'c, Role> {
    let is_off = object.text_at("stage") == "DISABLED" || object.at("deleted").is_true();
    let mut permissions = Vec::from_iter(
        texts(object.at("permissions"))
            .filter(|_| !is_off)
            .map(String::from),
    );
    permissions.sort_unstable();
    let parent = match object.at("org_id").as_str() {
        Some(organization) => format!("organizations/{organization}"),
        None => format!("projects/{}", object.text_at("project")),
    };
    let names = ["id", "name"]
        .into_iter()
        .filter_map(|it| object.at(it).as_str())
        .map(String::from);
    let full_name = object
        .at("role_id")
        .as_str()
        .map(|id| format!("{parent}/roles/{id}"));
    Custom {
        change,
        attribute: "permissions",
        keys: names.chain(full_name).collect(),
        is_broad: true,
        role: Role::Custom(permissions),
    }
}

fn members(change: &Change, binding: &Value) -> Vec<Name> {
    let mut found = Vec::new();
    for name in MEMBERS {
        for value in each(binding.at(name)) {
            let member = if is_opaque(value) {
                text(change, binding, name)
            } else {
                value.as_str().unwrap_or_default()
            };
            let member = if member.is_empty() && is_opaque(value) {
                UNKNOWN
            } else {
                member
            };
            let key = match name {
                "user_by_email" if member.ends_with(".gserviceaccount.com") => {
                    format!("serviceAccount:{member}")
                }
                "user_by_email" => format!("user:{member}"),
                "group_by_email" => format!("group:{member}"),
                "domain" => format!("domain:{member}"),
                _ => member.into(),
            };
            if !member.is_empty() && !member.starts_with("deleted:") {
                let key = if key.contains('@') {
                    key.to_lowercase()
                } else {
                    key
                };
                found.push(Name::plain(member).with_key(key));
            }
        }
    }
    found
}

fn scope(change: &Change, object: &Value) -> Scope {
    let type_name = change.type_name();
    let is_dataset = type_name.starts_with(DATASET);
    let kind = ENDINGS
        .iter()
        .find_map(|it| type_name.strip_suffix(it))
        .filter(|_| !is_dataset)
        .unwrap_or(DATASET);
    let others: HashSet<_> = PLACES.iter().chain(&MEMBERS).chain(&NO_SCOPE).collect();
    let names = object
        .members()
        .iter()
        .map(|(name, _)| &**name)
        .filter(|name| match kind {
            DATASET => *name == "dataset_id",
            "google_project" => *name == "project",
            _ => !others.contains(name) && *name != "condition" && *name != "generation",
        });
    let names = Vec::from_iter(
        names
            .map(|it| text(change, object, it))
            .filter(|it| !it.is_empty()),
    );
    // The state has `b/logs` or `projects/p/topics/t` where the configuration has `logs` or `t`.
    let key = Vec::from_iter(names.iter().map(|it| it.rsplit('/').next().unwrap_or(it))).join("/");
    let place = PLACES.map(|name| {
        let in_path = names
            .iter()
            .find_map(|it| it.split_once(&format!("{name}s/"))?.1.split('/').next());
        let known = in_path.or(object.at(name).as_str()).filter(|it| *it != "-");
        known
            .unwrap_or_default()
            .trim_start_matches("projects/")
            .to_string()
    });
    let is_broad = [
        "google_project",
        "google_folder",
        "google_organization",
        "google_billing_account",
    ]
    .contains(&kind);
    let shown = list(names.iter().map(|it| Name::plain(it).shown));
    let shown = match kind {
        _ if names.is_empty() => "its resource".into(),
        "google_project" => sentence!("the project {}", shown),
        "google_organization" => sentence!("the organization {}", shown),
        _ => shown,
    };
    Scope {
        name: Name {
            key: format!("{kind} {key}"),
            shown,
        },
        wider: Vec::from_iter((!is_broad).then(|| format!("google_project {}", place[0]))),
        place: place.into(),
        is_broad,
    }
}
