//! What holders of AWS policies gain, net over the plan.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::support::{Sandbox, has_canary};

/// Each finding as `SEVERITY RULE`, with its address. A change is named after its index.
fn findings(changes: &[(&str, Value)]) -> Vec<(String, String)> {
    let changes = changes.iter().enumerate().map(|(at, (type_name, change))| {
        json!({
            "address": format!("{type_name}.x{at}"), "mode": "managed", "type": type_name,
            "name": format!("x{at}"), "provider_name": "registry.terraform.io/hashicorp/aws",
            "change": change,
        })
    });
    let plan = json!({
        "format_version": "1.2", "terraform_version": "1.15.5",
        "planned_values": {"root_module": {}}, "resource_changes": Vec::from_iter(changes),
    });
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    let run = sandbox.run("review --format json plan.json");
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let found = &report["plans"][0]["findings"];
    assert!(!has_canary(&found.to_string()), "{found}");
    let text = |finding: &Value, name: &str| finding[name].as_str().unwrap().to_owned();
    let line = |it| {
        (
            format!("{} {}", text(it, "severity"), text(it, "rule")),
            text(it, "address"),
        )
    };
    found.as_array().into_iter().flatten().map(line).collect()
}

fn change(action: &str, before: Value, after: Value) -> Value {
    json!({"actions": [action], "before": before, "after": after})
}

fn policy(effect: &str, action: &str) -> String {
    json!({"Statement": {"Effect": effect, "Action": action, "Resource": "*"}}).to_string()
}

fn inline(effect: &str, action: &str) -> Value {
    json!({"role": "ci", "name": effect, "policy": policy(effect, action)})
}

#[test]
fn each_change_gets_the_expected_rules() {
    let lines = std::fs::read_to_string("tests/fixtures/findings/aws-access.jsonl").unwrap();
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let found = findings(&[(case["type"].as_str().unwrap(), case["change"].clone())]);
        let rules = Vec::from_iter(found.into_iter().map(|it| it.0));
        assert_eq!(rules.join(", "), case["expect"], "{line}");
    }
}

#[test]
fn a_policy_that_moves_is_no_gain() {
    let managed = json!({"arn": "arn:aws:iam::1:policy/p", "policy": policy("Allow", "*")});
    let attachment = json!({"role": "ci", "policy_arn": managed["arn"]});
    let found = findings(&[
        (
            "aws_iam_role_policy",
            change("delete", inline("Allow", "*"), Value::Null),
        ),
        ("aws_iam_policy", change("create", Value::Null, managed)),
        (
            "aws_iam_role_policy_attachment",
            change("create", Value::Null, attachment),
        ),
    ]);
    assert_eq!(found, []);
}

#[test]
fn a_deny_that_goes_gives_what_it_held_back_though_the_role_still_lists_it() {
    let role = json!({"name": "ci", "inline_policy": [{"name": "Deny", "policy": policy("Deny", "iam:*")}]});
    let allow = inline("Allow", "iam:PutRolePolicy");
    let found = findings(&[
        ("aws_iam_role", change("no-op", role.clone(), role)),
        ("aws_iam_role_policy", change("no-op", allow.clone(), allow)),
        (
            "aws_iam_role_policy",
            change("delete", inline("Deny", "iam:*"), Value::Null),
        ),
    ]);
    let expected = ["high wildcard-resource", "medium guardrail-removed"];
    assert_eq!(
        found,
        expected.map(|it| (it.into(), "aws_iam_role_policy.x2".into()))
    );
}

#[test]
fn a_new_member_gains_its_groups_policies() {
    let admin =
        json!({"group": "ops", "policy_arn": "arn:aws:iam::aws:policy/AdministratorAccess"});
    let member = json!({"user": "ann", "groups": ["ops"]});
    let found = findings(&[
        (
            "aws_iam_group_policy_attachment",
            change("no-op", admin.clone(), admin),
        ),
        (
            "aws_iam_user_group_membership",
            change("create", Value::Null, member),
        ),
    ]);
    assert_eq!(
        found[0],
        (
            "high admin-role".into(),
            "aws_iam_user_group_membership.x1".into()
        )
    );
}
