//! Kubernetes roles and their bindings, as typed resources and in manifests.

use std::collections::BTreeSet;

use super::{Custom, Gain, Grant, Name, Scope, Side, UNKNOWN, gravest};
use crate::analysis::findings::Severity::{self, High, Low, Medium};
use crate::analysis::findings::manifests;
use crate::analysis::findings::rule::Rule;
use crate::analysis::findings::sentence::{quote, sentence};
use crate::analysis::findings::types::ends_with_words;
use crate::analysis::findings::values::{each, only, texts};
use crate::model::Change;
use crate::value::Value;

const KINDS: [(&str, &str); 4] = [
    ("kubernetes_role", "Role"),
    ("kubernetes_cluster_role", "ClusterRole"),
    ("kubernetes_role_binding", "RoleBinding"),
    ("kubernetes_cluster_role_binding", "ClusterRoleBinding"),
];
/// Each has all that the next has.
const BUILT_IN: [&str; 4] = ["/cluster-admin", "/admin", "/edit", "/view"];
/// Stands for the API group of a path that is no resource.
const URL: &str = "/";
/// Whoever creates one of these runs as any service account of its namespace.
const WORKLOADS: [&str; 10] = [
    "pods",
    "pods/exec",
    "deployments",
    "daemonsets",
    "statefulsets",
    "replicasets",
    "jobs",
    "cronjobs",
    "serviceaccounts/token",
    "replicationcontrollers",
];

/// A verb, an API group, a resource and an object's name. `*` is any.
type Permission = [String; 4];

pub enum Role {
    Rules(BTreeSet<Permission>),
    /// `namespace/name`, with no namespace for a cluster role.
    Named(String),
}

impl Role {
    fn allows(&self, [verb, group, resource, name]: [&str; 4]) -> bool {
        let rules = match self {
            Self::Rules(rules) => rules,
            Self::Named(name) => return name == BUILT_IN[0],
        };
        (0..16).any(|wild: u8| {
            let part = |at: u8, own: &str| {
                if wild >> at & 1 == 1 && own != URL {
                    "*".into()
                } else {
                    own.to_string()
                }
            };
            rules.contains(&[
                part(0, verb),
                part(1, group),
                part(2, resource),
                part(3, name),
            ])
        })
    }
}

impl super::Role for Role {
    fn is_read_from(type_name: &str) -> bool {
        manifests::is_manifest(type_name) || KINDS.iter().any(|it| ends_with_words(type_name, it.0))
    }

    fn read<'c>(change: &'c Change<'c>, resource: &Value, side: &mut Side<'c, Self>) {
        let manifest = manifests::manifest(resource);
        let (attribute, object) = manifest
            .as_ref()
            .map_or((None, resource), |it| (Some(it.0), &it.1));
        let typed = KINDS
            .iter()
            .find(|it| ends_with_words(change.type_name(), it.0));
        let kind = typed.map_or(object.text_at("kind"), |it| it.1);
        let group = object.text_at("apiVersion");
        if !group.is_empty() && !group.starts_with("rbac.authorization.k8s.io/") {
            return;
        }
        let is_broad = kind.starts_with("Cluster");
        let namespace = if is_broad {
            ""
        } else {
            manifests::namespace(resource, object)
        };
        match kind {
            "Role" | "ClusterRole" => side.customs.push(Custom {
                change,
                attribute: attribute.unwrap_or("rule"),
                keys: Vec::from_iter(
                    only(object.at("metadata"))
                        .at("name")
                        .as_str()
                        .map(|name| format!("{namespace}/{name}")),
                ),
                is_broad,
                role: Self::Rules(
                    either(object, "rule", "rules")
                        .flat_map(permissions)
                        .collect(),
                ),
            }),
            "RoleBinding" | "ClusterRoleBinding" => {
                let Some(role) = either(object, "role_ref", "roleRef").next() else {
                    return;
                };
                let name = role.at("name").as_str().unwrap_or(UNKNOWN);
                let home = if role.text_at("kind") == "Role" {
                    namespace
                } else {
                    ""
                };
                let shown = if is_broad {
                    "the cluster".into()
                } else {
                    sentence!("the namespace {}", quote(namespace))
                };
                let scope = Scope {
                    name: Name {
                        key: namespace.into(),
                        shown,
                    },
                    wider: vec![String::new()],
                    place: Vec::new(),
                    is_broad,
                };
                side.grants
                    .extend(either(object, "subject", "subjects").map(|it| Grant {
                        change,
                        attribute: attribute.unwrap_or("role_ref"),
                        member: subject(it, namespace),
                        role: Name::plain(name).with_key(format!("{home}/{name}")),
                        scope: scope.clone(),
                        condition: String::new(),
                    }));
            }
            _ => {}
        }
    }

    fn wider_members(member: &str) -> Vec<String> {
        let account = member
            .strip_prefix("system:serviceaccount:")
            .and_then(|it| it.split_once(':'));
        let mut groups = match member {
            "system:authenticated" | "system:unauthenticated" => Vec::new(),
            "system:anonymous" => vec!["system:unauthenticated".into()],
            _ => vec!["system:authenticated".into()],
        };
        if let Some((namespace, _)) = account {
            groups.extend([
                "system:serviceaccounts".into(),
                format!("system:serviceaccounts:{namespace}"),
            ]);
        }
        groups
    }

    fn predefined(name: &str) -> Self {
        Self::Named(name.into())
    }

    fn gain(&self, held: &[&Self], is_broad: bool) -> Option<Gain> {
        let is_new = |permission: [&str; 4]| !held.iter().any(|it| it.allows(permission));
        let name = match self {
            Self::Named(name) => name,
            Self::Rules(rules) => {
                let gained = rules
                    .iter()
                    .map(|it| it.each_ref().map(String::as_str))
                    .filter(|it| is_new(*it));
                return gravest(gained.map(|it| {
                    (
                        rate(it, is_broad),
                        sentence!("{} on {}", quote(it[0]), quote(it[2])),
                    )
                }));
            }
        };
        let rank = BUILT_IN.iter().position(|it| it == name);
        let covers = |old: &&Self| matches!(old, Self::Named(old) if old == name || BUILT_IN[..rank.unwrap_or(0)].contains(&&**old));
        if held.iter().any(covers) || !is_new(["*"; 4]) {
            return None;
        }
        let (rule, severity) = match rank {
            Some(0) => (Rule::AdminRole, High),
            Some(1 | 2) => (Rule::AdminRole, if is_broad { High } else { Medium }),
            _ => (Rule::NewAccess, Low),
        };
        Some(Gain {
            rule,
            severity,
            permissions: None,
        })
    }
}

/// A list in the provider's spelling or a manifest's.
fn either<'v>(
    object: &'v Value<'v>,
    typed: &str,
    manifest: &str,
) -> impl Iterator<Item = &'v Value<'v>> + use<'v> {
    each(object.at(typed))
        .iter()
        .chain(each(object.at(manifest)))
}

fn subject(subject: &Value, binding_namespace: &str) -> Name {
    let name = Name::plain(subject.at("name").as_str().unwrap_or(UNKNOWN));
    let key = match subject.text_at("kind") {
        "ServiceAccount" => {
            let namespace = texts(subject.at("namespace"))
                .next()
                .unwrap_or(binding_namespace);
            format!("system:serviceaccount:{namespace}:{}", name.key)
        }
        "Group" if !name.key.starts_with("system:") => format!("group {}", name.key),
        _ => return name,
    };
    name.with_key(key)
}

fn permissions<'v>(rule: &'v Value<'v>) -> Vec<Permission> {
    let list = |typed, manifest, default: Option<&'v str>| {
        let listed = Vec::from_iter(either(rule, typed, manifest).map(|it| {
            it.as_str()
                .unwrap_or(if it.is_null() { "" } else { UNKNOWN })
        }));
        if listed.is_empty() {
            Vec::from_iter(default)
        } else {
            listed
        }
    };
    let mut targets = Vec::from_iter(
        list("non_resource_urls", "nonResourceURLs", None)
            .into_iter()
            .map(|it| [URL, it, "*"]),
    );
    for group in list("api_groups", "apiGroups", Some("")) {
        for resource in list("resources", "", None) {
            targets.extend(
                list("resource_names", "resourceNames", Some("*"))
                    .into_iter()
                    .map(|name| [group, resource, name]),
            );
        }
    }
    let with_verb = |verb: &'v str| {
        targets
            .iter()
            .map(move |&[group, resource, name]| [verb, group, resource, name].map(String::from))
    };
    list("verbs", "", None)
        .into_iter()
        .flat_map(with_verb)
        .collect()
}

fn rate([verb, group, resource, name]: [&str; 4], is_broad: bool) -> (Rule, Severity) {
    let is_built_in = [
        "",
        "*",
        "apps",
        "batch",
        "rbac.authorization.k8s.io",
        "admissionregistration.k8s.io",
    ]
    .contains(&group);
    let may = |verbs: &[&str]| is_built_in && (verb == "*" || verbs.contains(&verb));
    let is_any = name == "*";
    let is_rbac = [
        "roles",
        "clusterroles",
        "rolebindings",
        "clusterrolebindings",
    ]
    .contains(&resource);
    let escalates = ["escalate", "bind", "impersonate"].contains(&verb)
        || may(&[])
            && [
                "roles",
                "clusterroles",
                "users",
                "groups",
                "serviceaccounts",
            ]
            .contains(&resource)
        || may(&["create"]) && (resource == "*" || WORKLOADS.contains(&resource))
        || may(&["get", "create"]) && resource == "nodes/proxy";
    let rule = |other| {
        if verb == "*" {
            Rule::WildcardAction
        } else {
            other
        }
    };
    match resource {
        _ if group == URL => (Rule::NewAccess, Low),
        "*" | "secrets" if may(&[]) && is_any => (Rule::WildcardAction, High),
        _ if escalates => (
            rule(Rule::AdminRole),
            if is_broad && is_any { High } else { Medium },
        ),
        _ if is_rbac && is_any && may(&["create", "update", "patch"]) => {
            (rule(Rule::AdminRole), Medium)
        }
        "secrets" if is_any && may(&["get", "list", "watch"]) => (Rule::WildcardResource, Medium),
        "*" => (rule(Rule::WildcardResource), Medium),
        _ if verb == "*" => (Rule::WildcardAction, Medium),
        _ => (Rule::NewAccess, Low),
    }
}
