//! Access that is taken away, resources that fight, expiries, and what a destroy says of its object.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A type, with its values before and after.
type Change = (&'static str, Value, Value);
const NONE: Value = Value::Null;

/// `applied` has the values at the last apply of the first change, if it has drifted.
fn review(changes: &[Change], applied: Option<Value>, flags: &str) -> String {
    let listed = |index: usize, type_name: &str, before: &Value, after: &Value| {
        let action = match (before, after) {
            (Value::Null, _) => "create",
            (_, Value::Null) => "delete",
            _ if before == after => "no-op",
            _ => "update",
        };
        let provider = type_name.split('_').next().unwrap();
        json!({
            "address": format!("{type_name}.r{index}"), "mode": "managed", "type": type_name, "name": format!("r{index}"),
            "provider_name": format!("registry.terraform.io/hashicorp/{provider}"),
            "change": {"actions": [action], "before": before, "after": after},
        })
    };
    // Of the inline lists, only `ingress` is ever written in the configuration.
    let blocks = changes.iter().enumerate().map(|(at, (type_name, _, after))| {
        let expressions = if after["ingress"].is_null() { json!({}) } else { json!({"ingress": {}}) };
        json!({"address": format!("{type_name}.r{at}"), "mode": "managed", "type": type_name, "name": format!("r{at}"), "expressions": expressions})
    });
    let plan = json!({
        "configuration": {"root_module": {"resources": Vec::from_iter(blocks)}},
        "format_version": "1.2",
        "terraform_version": "1.15.5",
        "planned_values": {"root_module": {}},
        "resource_changes": Vec::from_iter(changes.iter().enumerate().map(|(at, it)| listed(at, it.0, &it.1, &it.2))),
        "resource_drift": Vec::from_iter(applied.map(|it| listed(0, changes[0].0, &it, &changes[0].1))),
    });
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    let run = sandbox.run(&format!("review {flags} plan.json"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

fn found(rule: &str, changes: &[Change], applied: Option<Value>) -> String {
    let report: Value = serde_json::from_str(&review(changes, applied, "--format json")).unwrap();
    let all = report["plans"][0]["findings"]
        .as_array()
        .into_iter()
        .flatten();
    let own = all.filter(|it| it["rule"] == rule);
    let spell = |it: &Value| {
        ["severity", "message"]
            .map(|name| it[name].as_str().unwrap())
            .join(" ")
    };
    Vec::from_iter(own.map(spell)).join("\n")
}

#[track_caller]
fn says(changes: &[Change], start: &str) {
    let said = found("lock-out", changes, None);
    assert!(
        said.starts_with(start) && said.is_empty() == start.is_empty(),
        "{said}"
    );
}

fn stays(type_name: &'static str, value: Value) -> Change {
    (type_name, value.clone(), value)
}

#[test]
fn a_binding_takes_nothing_from_what_is_new() {
    let binding = (
        "google_pubsub_topic_iam_binding",
        NONE,
        json!({"topic": "jobs", "role": "roles/pubsub.viewer", "members": []}),
    );
    let topic = |name| ("google_pubsub_topic", NONE, json!({"name": name}));
    says(
        &[binding.clone(), topic("other")],
        "medium It is authoritative: whoever else has the role roles/pubsub.viewer on jobs",
    );
    says(&[binding, topic("jobs")], "");
}

#[test]
fn a_binding_removes_outsiders_and_fights_with_a_member() {
    let binding =
        |members: &[&str]| json!({"project": "p", "role": "roles/viewer", "members": members});
    let shrinks = (
        "google_project_iam_binding",
        binding(&["user:a@x.test", "user:b@x.test"]),
        binding(&["user:a@x.test"]),
    );
    let alone = std::slice::from_ref(&shrinks);
    says(alone, "");
    let said = found("lock-out", alone, Some(binding(&["user:a@x.test"])));
    assert!(
        said.starts_with("medium user:b@x.test loses roles/viewer on the project p"),
        "{said}"
    );
    let member = |role| {
        stays(
            "google_project_iam_member",
            json!({"project": "p", "role": role, "member": "user:b@x.test"}),
        )
    };
    says(
        &[shrinks.clone(), member("roles/viewer")],
        "medium It removes from members what google_project_iam_member.r1 manages",
    );
    says(&[shrinks, member("roles/browser")], "");
}

#[test]
fn the_last_owner_goes() {
    let owners = (
        "google_project_iam_binding",
        json!({"project": "p", "role": "roles/owner", "members": ["user:a@x.test"]}),
        NONE,
    );
    says(
        std::slice::from_ref(&owners),
        "high No owner of the project p is left",
    );
    says(
        &[
            owners.clone(),
            ("google_project", json!({"project_id": "p"}), NONE),
        ],
        "",
    );
    let heir = json!({"project": "p", "role": "roles/owner", "member": "user:a@x.test"});
    says(&[owners, ("google_project_iam_member", NONE, heir)], "");
    let owner = |id| json!({"scope": "/subscriptions/1", "role_definition_name": "Owner", "principal_id": id});
    let leaves = ("azurerm_role_assignment", owner("a"), NONE);
    says(
        std::slice::from_ref(&leaves),
        "medium No owner of /subscriptions/1 is left in this configuration",
    );
    says(&[leaves, stays("azurerm_role_assignment", owner("b"))], "");
}

#[test]
fn an_entry_leaves_aws_auth() {
    let map = |roles: &[(&str, &str)]| {
        let entry = |(name, group): &(&str, &str)| {
            format!("- rolearn: arn:aws:iam::1:role/{name}\n  groups: [\"{group}\"]\n")
        };
        json!({"metadata": [{"name": "aws-auth"}], "data": {"mapRoles": String::from_iter(roles.iter().map(entry))}})
    };
    let all = [
        ("admin", "system:masters"),
        ("ci", "deploy"),
        ("node", "system:nodes"),
    ];
    let keeps = |kept: [usize; 2]| {
        (
            "kubernetes_config_map_v1_data",
            map(&all),
            map(&kept.map(|at| all[at])),
        )
    };
    says(&[keeps([0, 2])], "medium ci can no longer sign in");
    says(&[keeps([1, 2])], "high No administrator of the cluster");
    says(
        &[keeps([0, 1])],
        "high node can no longer sign in to the cluster, which cuts off nodes",
    );
    let entry = json!({"cluster_name": "c", "principal_arn": "arn:aws:iam::1:role/path/ci"});
    says(
        &[keeps([0, 2]), ("aws_eks_access_entry", NONE, entry.clone())],
        "",
    );
    let goes = ("aws_eks_access_entry", entry, NONE);
    says(
        std::slice::from_ref(&goes),
        "medium ci can no longer sign in",
    );
    says(&[goes, ("aws_eks_cluster", json!({"name": "c"}), NONE)], "");
}

#[test]
fn an_exclusive_list_takes_what_it_lacks() {
    let list = (
        "aws_iam_role_policy_attachments_exclusive",
        NONE,
        json!({"role_name": "app", "policy_arns": ["arn:x/a"]}),
    );
    let role = |arns: &[&str]| json!({"name": "app", "managed_policy_arns": arns});
    says(
        &[
            list.clone(),
            stays("aws_iam_role", role(&["arn:x/a", "arn:x/b"])),
        ],
        "medium app loses b",
    );
    says(
        &[list.clone(), stays("aws_iam_role", role(&["arn:x/a"]))],
        "",
    );
    says(
        &[list.clone(), ("aws_iam_role", NONE, json!({"name": "app"}))],
        "",
    );
    let rival = stays(
        "aws_iam_role_policy_attachment",
        json!({"role": "app", "policy_arn": "arn:x/b"}),
    );
    says(
        &[list, rival],
        "medium It removes from policy_arns what aws_iam_role_policy_attachment.r1 manages",
    );
}

#[test]
fn a_table_that_only_reflects_its_routes_does_not_fight() {
    let table = |routes| json!({"id": "rtb-1", "route": routes});
    let (reflected, route) = (
        json!([{"cidr_block": "10.0.0.0/8"}]),
        |to| json!({"route_table_id": "rtb-1", "destination_cidr_block": to}),
    );
    let old = stays("aws_route", route("10.0.0.0/8"));
    says(
        &[
            stays("aws_route_table", table(reflected.clone())),
            old.clone(),
            ("aws_route", NONE, route("0.0.0.0/0")),
        ],
        "",
    );
    says(
        &[("aws_route_table", table(reflected), table(json!([]))), old],
        "medium It removes from route what aws_route.r1 manages",
    );
}

#[test]
fn a_new_rule_fights_with_inline_ones() {
    let group = stays(
        "aws_security_group",
        json!({"id": "sg-1", "ingress": [{"from_port": 443, "to_port": 443}]}),
    );
    let rule = |direction| {
        let after =
            json!({"security_group_id": "sg-1", "type": direction, "from_port": 53, "to_port": 53});
        ("aws_security_group_rule", NONE, after)
    };
    says(
        &[group.clone(), rule("ingress")],
        "medium It will remove from ingress what aws_security_group_rule.r1 manages",
    );
    says(&[group, rule("egress")], "");
}

#[test]
fn an_expiry_deletes_what_a_bucket_holds() {
    let severity = |changes: &[Change]| {
        found("data-loss", changes, None)
            .split(' ')
            .next()
            .unwrap()
            .to_string()
    };
    let s3 = |days: u32, prefix: &str| json!({"bucket": "logs", "rule": [{"status": "Enabled", "filter": [{"prefix": prefix}], "expiration": [{"days": days}]}]});
    let rules = "aws_s3_bucket_lifecycle_configuration";
    assert_eq!(severity(&[(rules, NONE, s3(1, ""))]), "high");
    assert_eq!(severity(&[(rules, NONE, s3(1, "tmp/"))]), "medium");
    assert_eq!(severity(&[(rules, s3(7, "tmp/"), s3(7, ""))]), "high");
    assert_eq!(severity(&[(rules, s3(7, ""), s3(30, "tmp/"))]), "");
    assert_eq!(
        severity(&[
            (rules, NONE, s3(1, "")),
            ("aws_s3_bucket", NONE, json!({"bucket": "logs"}))
        ]),
        ""
    );
    let google = |action| json!({"name": "logs", "lifecycle_rule": [{"action": [{"type": action}], "condition": [{"age": 3}]}]});
    assert_eq!(
        severity(&[(
            "google_storage_bucket",
            google("SetStorageClass"),
            google("Delete")
        )]),
        "high"
    );
    assert_eq!(
        severity(&[("google_storage_bucket", NONE, google("Delete"))]),
        ""
    );
    let azure = |days: i32| {
        let actions =
            json!([{"base_blob": [{"delete_after_days_since_modification_greater_than": days}]}]);
        json!({"storage_account_id": "/subscriptions/1/logs", "rule": [{"enabled": true, "actions": actions}]})
    };
    assert_eq!(
        severity(&[("azurerm_storage_management_policy", azure(-1), azure(5))]),
        "high"
    );
    assert_eq!(
        severity(&[("azurerm_storage_management_policy", azure(5), azure(-1))]),
        ""
    );
}

#[test]
fn a_branch_protection_may_give_way_to_a_ruleset() {
    let ends = (
        "github_branch_protection",
        json!({"repository_id": "R_1", "pattern": "main"}),
        NONE,
    );
    let repository = json!({"name": "app", "node_id": "R_1"});
    let said = |other: &[Change]| {
        found(
            "guardrail-removed",
            &[std::slice::from_ref(&ends), other].concat(),
            None,
        )
    };
    assert!(said(&[]).starts_with("medium The branch protection is destroyed"));
    assert_eq!(said(&[("github_repository", repository.clone(), NONE)]), "");
    let ruleset = (
        "github_repository_ruleset",
        NONE,
        json!({"repository": "app", "enforcement": "active"}),
    );
    assert!(said(&[stays("github_repository", repository), ruleset]).starts_with("low"));
}

#[test]
fn a_destroy_says_what_the_thing_was() {
    let cases = [
        (
            "aws_s3_object",
            json!({"bucket": "site", "key": "a.html"}),
            r#"(bucket = "site"; key = "a.html")"#,
        ),
        (
            "aws_eip",
            json!({"id": "eipalloc-1", "public_ip": "192.0.2.1"}),
            r#"public_ip = "192.0.2.1""#,
        ),
        (
            "aws_route",
            json!({"id": "r-1", "destination_cidr_block": "0.0.0.0/0", "nat_gateway_id": "nat-1"}),
            r#"(destination_cidr_block = "0.0.0.0/0"; nat_gateway_id = "nat-1")"#,
        ),
        (
            "aws_route53_record",
            json!({"name": "a.test", "records": ["192.0.2.1"]}),
            r#"(name = "a.test"; records = ["192.0.2.1"])"#,
        ),
        (
            "aws_security_group_rule",
            json!({"from_port": 53, "to_port": 53, "cidr_blocks": ["10.0.0.0/8"]}),
            r#"(from_port = 53; cidr_blocks = ["10.0.0.0/8"])"#,
        ),
        (
            "aws_route_table_association",
            json!({"id": "a-1", "route_table_id": "rtb-1", "subnet_id": "subnet-1"}),
            r#"(route_table_id = "rtb-1"; subnet_id = "subnet-1")"#,
        ),
        (
            "aws_iam_access_key",
            json!({"user": "ci", "secret": "CANARY-secret"}),
            r#"(user = "ci")"#,
        ),
    ];
    for (type_name, before, expected) in cases {
        let text = review(&[(type_name, before, NONE)], None, "");
        assert!(
            text.contains(expected) && !text.contains("CANARY"),
            "{text}"
        );
    }
}
