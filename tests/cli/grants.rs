//! Google's and Azure's roles and Kubernetes RBAC.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::exposure::judged;

const NONE: [&str; 0] = [];

fn member(role: &str) -> Value {
    json!({"project": "prod", "role": role, "member": "user:a@example.com"})
}

#[test]
fn a_google_grant_that_moves_or_narrows_is_no_gain() {
    let binding = json!({"project": "prod", "role": "roles/storage.objectViewer", "members": ["user:A@example.com"]});
    let found = judged(&[
        (
            "google_project_iam_member.a",
            member("roles/storage.admin"),
            Value::Null,
        ),
        ("google_project_iam_binding.b", Value::Null, binding),
    ]);
    // Nobody gains, though a new binding may take its role from others.
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("medium lock-out b:"), "{found:?}");
}

#[test]
fn a_member_gains_nothing_that_everyone_had() {
    let binding = |member: &str| json!({"bucket": "logs", "role": "roles/storage.admin", "members": [member]});
    let gained = |before, after| {
        judged(&[(
            "google_storage_bucket_iam_binding.a",
            binding(before),
            binding(after),
        )])
    };
    assert_eq!(gained("allAuthenticatedUsers", "user:a@example.com"), NONE);
    assert_eq!(gained("allUsers", "allAuthenticatedUsers"), NONE);
    assert_eq!(
        gained("allAuthenticatedUsers", "allUsers"),
        ["high public-access a: allUsers gains the role roles/storage.admin on logs."]
    );
}

#[test]
fn a_google_grant_is_rated_by_what_it_adds() {
    let gained = |before, after| judged(&[("google_project_iam_member.a", before, after)]);
    assert_eq!(
        gained(member("roles/viewer"), member("roles/owner")),
        [
            "high admin-role a: user:a@example.com gains the role roles/owner on the project prod (was roles/viewer)."
        ]
    );
    let unknown = "roles/newer.thanTheBundle";
    assert_eq!(
        gained(Value::Null, member(unknown)),
        [format!(
            "low new-access a: user:a@example.com gains the role {unknown} on the project prod."
        )]
    );
    let mut limited = member(unknown);
    limited["condition"] =
        json!([{"expression": "request.time < timestamp('2030-01-01T00:00:00Z')"}]);
    assert_eq!(gained(member(unknown), limited.clone()), NONE);
    let found = gained(limited, member(unknown));
    assert!(
        found[0].starts_with("medium") && found[0].ends_with("(its condition is gone)."),
        "{found:?}"
    );
}

#[test]
fn an_azure_grant_is_a_gain_only_at_a_wider_scope() {
    let named = json!({"principal_id": "p", "role_definition_name": "Contributor", "scope": "/subscriptions/1"});
    let id = "/subscriptions/1/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c";
    let by_id = json!({"principal_id": "p", "role_definition_id": id, "scope": "/subscriptions/1/resourceGroups/web"});
    assert_eq!(
        judged(&[("azurerm_role_assignment.a", named.clone(), by_id.clone())]),
        NONE
    );
    assert_eq!(
        judged(&[("azurerm_role_assignment.a", by_id, named)]),
        ["high admin-role a: p gains the role Contributor on /subscriptions/1."]
    );
}

#[test]
fn an_azure_role_gains_by_losing_an_exception() {
    let role = |excepted: Value| json!({"name": "ops", "permissions": [{"actions": ["*"], "not_actions": excepted}]});
    let (limited, whole) = (role(json!(["Microsoft.Authorization/*"])), role(json!([])));
    assert_eq!(
        judged(&[("azurerm_role_definition.a", whole.clone(), limited.clone())]),
        NONE
    );
    assert_eq!(
        judged(&[("azurerm_role_definition.a", limited, whole)]),
        ["high wildcard-action a: The role now allows *."]
    );
}

#[test]
fn a_kubernetes_role_gains_for_its_holders_in_any_spelling() {
    // The provider calls `yaml_body` sensitive, so what only it says is not quoted.
    let yaml = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: b}\n\
        roleRef: {kind: ClusterRole, name: ops}\nsubjects: [{kind: User, name: ann}]\n";
    let binding = (
        "kubectl_manifest.b",
        json!({"yaml_body": yaml}),
        json!({"yaml_body": yaml}),
    );
    let typed = json!({"metadata": [{"name": "ops"}], "rule": [{"api_groups": [""], "resources": ["pods"], "verbs": ["get"]}]});
    let manifest = |resources: Value| {
        json!({"manifest": {
            "kind": "ClusterRole", "metadata": {"name": "ops"}, "rules": [{"apiGroups": [""], "resources": resources, "verbs": ["get"]}],
        }})
    };
    let moved = |resources| {
        judged(&[
            binding.clone(),
            ("kubernetes_cluster_role_v1.old", typed.clone(), Value::Null),
            ("kubernetes_manifest.new", Value::Null, manifest(resources)),
        ])
    };
    assert_eq!(moved(json!(["pods"])), NONE);
    assert_eq!(
        moved(json!(["pods", "secrets"])),
        [
            "medium wildcard-resource new: (sensitive value) gains get on secrets in the cluster by the role (sensitive value)."
        ]
    );
}
