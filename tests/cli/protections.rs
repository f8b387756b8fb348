//! Protections that are weakened or destroyed, and stores that are lost.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The findings of a plan of these changes, each a type with its values before and after.
fn findings(changes: &[(&str, Value, Value)]) -> Vec<Value> {
    let changes = changes
        .iter()
        .enumerate()
        .map(|(index, (type_name, before, after))| {
            let action = match (before, after) {
                (Value::Null, _) => "create",
                (_, Value::Null) => "delete",
                _ if before == after => "no-op",
                _ => "update",
            };
            let is_renamed = action == "update" && before["bucket"] != after["bucket"];
            let actions = if is_renamed {
                vec!["delete", "create"]
            } else {
                vec![action]
            };
            let provider = type_name.split('_').next().unwrap();
            json!({
                "address": format!("{type_name}.r{index}"),
                "mode": "managed",
                "type": type_name,
                "name": format!("r{index}"),
                "provider_name": format!("registry.terraform.io/hashicorp/{provider}"),
                "change": {"actions": actions, "before": before, "after": after},
            })
        });
    let plan = json!({
        "format_version": "1.2",
        "terraform_version": "1.15.5",
        "planned_values": {"root_module": {}},
        "resource_changes": Vec::from_iter(changes),
    });
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    let run = sandbox.run("review --format json plan.json");
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let found = report["plans"][0]["findings"].as_array();
    found.cloned().unwrap_or_default()
}

fn joined<'v>(found: impl IntoIterator<Item = &'v Value>, members: &[&str]) -> String {
    let spell = |it: &Value| {
        Vec::from_iter(members.iter().map(|name| it[name].as_str().unwrap())).join(" ")
    };
    Vec::from_iter(found.into_iter().map(spell)).join(", ")
}

/// A line has what to expect, a type, and its values before and after. A change that gets a
/// finding is also made the other way round, which must get none.
#[test]
fn a_weaker_setting_is_found_and_a_stronger_one_is_not() {
    let lines = std::fs::read_to_string("tests/fixtures/findings/protections.jsonl").unwrap();
    let parse = |line| serde_json::from_str::<(&str, &str, Value, Value)>(line).unwrap();
    let (mut expected, mut changes) = (Vec::new(), Vec::new());
    for (expect, type_name, before, after) in lines.lines().map(parse) {
        if !expect.is_empty() && !before.is_null() && !after.is_null() {
            expected.push("");
            changes.push((type_name, after.clone(), before.clone()));
        }
        expected.push(expect);
        changes.push((type_name, before, after));
    }
    let mut found = findings(&changes);
    // A machine restarts for another service account, whether it is weaker or stronger.
    found.retain(|it| it["rule"] != "restart");
    let mut wrong = Vec::new();
    for (index, (type_name, before, after)) in changes.iter().enumerate() {
        let own = found
            .iter()
            .filter(|it| it["address"] == format!("{type_name}.r{index}"));
        let rules = joined(own, &["severity", "rule"]);
        if rules != expected[index] {
            wrong.push(format!("{type_name} {before} -> {after}: {rules:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const BLOCK: &str = "aws_s3_bucket_public_access_block";

fn block(bucket: &str, is_on: bool) -> Value {
    json!({"bucket": bucket, "block_public_acls": true, "block_public_policy": is_on})
}

fn summary(changes: &[(&str, Value, Value)]) -> String {
    joined(&findings(changes), &["rule", "address"])
}

#[test]
fn a_protection_may_go_with_what_it_protects() {
    let ended = (BLOCK, block("logs", true), Value::Null);
    let bucket = |name| {
        (
            "aws_s3_bucket",
            json!({"id": name, "bucket": name}),
            Value::Null,
        )
    };
    assert_eq!(
        summary(&[ended.clone(), bucket("logs")]),
        "data-loss aws_s3_bucket.r1"
    );
    assert!(summary(&[ended.clone(), bucket("other")]).contains("public-access-block"));
    let namesake = (
        "aws_s3_bucket_policy",
        json!({"id": "logs", "bucket": "logs"}),
        Value::Null,
    );
    assert!(summary(&[ended, namesake]).contains("public-access-block"));

    let lien = (
        "google_resource_manager_lien",
        json!({"parent": "projects/42"}),
        Value::Null,
    );
    let project = (
        "google_project",
        json!({"id": "projects/shop", "number": "42"}),
        Value::Null,
    );
    assert_eq!(summary(&[lien, project]), "data-loss google_project.r1");
}

#[test]
fn a_protection_may_be_replaced_in_kind_but_not_by_a_weaker_one() {
    let with = |new| {
        summary(&[
            (BLOCK, block("logs", true), Value::Null),
            (BLOCK, Value::Null, new),
        ])
    };
    assert_eq!(with(block("logs", true)), "");
    assert_eq!(
        with(block("logs", false)),
        format!("public-access-block {BLOCK}.r1")
    );
    assert_eq!(
        with(block("other", true)),
        format!("public-access-block {BLOCK}.r0")
    );
}

#[test]
fn a_sentence_says_what_is_lost() {
    let found = findings(&[
        (
            "aws_eks_cluster",
            json!({"encryption_config": [{"resources": ["secrets"]}]}),
            json!({"encryption_config": []}),
        ),
        (
            "aws_instance",
            json!({"metadata_options": [{"http_tokens": "required"}]}),
            json!({"metadata_options": [{"http_tokens": "optional"}]}),
        ),
    ]);
    assert_eq!(
        joined(&found, &["message"]),
        "encryption_config is removed., metadata_options.http_tokens changes from required to optional."
    );
}

#[test]
fn a_protection_may_follow_its_target_but_not_leave_it() {
    let moved = (BLOCK, block("old", true), block("new", true));
    let renamed = (
        "aws_s3_bucket",
        json!({"bucket": "old"}),
        json!({"bucket": "new"}),
    );
    assert_eq!(
        summary(&[moved.clone(), renamed]),
        "data-loss aws_s3_bucket.r1"
    );
    assert_eq!(summary(&[moved]), format!("public-access-block {BLOCK}.r0"));
}

#[test]
fn a_lock_may_go_with_any_object_but_not_with_one_of_its_settings() {
    let lock = (
        "azurerm_management_lock",
        json!({"scope": "/s/x"}),
        Value::Null,
    );
    let with = |type_name| {
        summary(&[
            lock.clone(),
            (type_name, json!({"id": "/s/x"}), Value::Null),
        ])
    };
    assert_eq!(with("azurerm_subnet"), "");
    assert_eq!(
        with("azurerm_subnet_route_table_association"),
        "deletion-protection azurerm_management_lock.r0"
    );
}
