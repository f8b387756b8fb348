//! Analysis sees true values, and a report never does.
#![cfg(feature = "bundle")]

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::{Sandbox, golden, has_canary};

fn plan(changes: &[(&str, Value)]) -> String {
    let changes = changes.iter().map(|(address, change)| {
        let (type_name, name) = address.split_once('.').unwrap();
        json!({"address": address, "mode": "managed", "type": type_name, "name": name.split('[').next(),
            "provider_name": "registry.terraform.io/hashicorp/aws", "change": change})
    });
    json!({"format_version": "1.2", "resource_changes": Vec::from_iter(changes)}).to_string()
}

/// A mask that marks about one in `odds` of a value's parts.
fn random_mask(value: &Value, odds: u32, runner: &mut TestRunner) -> Value {
    if (0..odds).new_tree(runner).unwrap().current() == 0 {
        return true.into();
    }
    match value {
        Value::Array(elements) => elements
            .iter()
            .map(|it| random_mask(it, odds, runner))
            .collect(),
        Value::Object(members) => (members.iter())
            .map(|(name, it)| (name.clone(), random_mask(it, odds, runner)))
            .collect(),
        _ => false.into(),
    }
}

fn marked(mut plan: Value, odds: u32, runner: &mut TestRunner) -> String {
    for resource in plan["resource_changes"].as_array_mut().unwrap() {
        let change = &mut resource["change"];
        for (side, mask) in [("before", "before_sensitive"), ("after", "after_sensitive")] {
            change[mask] = random_mask(&change[side], odds, runner);
        }
    }
    plan.to_string()
}

/// The exit status, and each finding's rule and severity.
fn verdict(sandbox: &Sandbox, file: &str) -> (i32, Vec<String>) {
    let run = sandbox.run(&format!("check --format json --deny replace:*[*] {file}"));
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["plans"][0]["findings"].as_array().unwrap().iter();
    let findings = findings.map(|it| format!("{} {}", it["rule"], it["severity"]));
    (run.code, findings.collect())
}

#[test]
fn marking_values_sensitive_changes_no_verdict() {
    let mut runner = TestRunner::deterministic();
    for cloud in ["aws", "azure", "gcp", "k8s"] {
        let sandbox = Sandbox::new();
        let saved = golden(&format!("terraform-1.15.5/{cloud}-risky-release/plan.bin"));
        sandbox.write("plan.bin", std::fs::read(saved).unwrap());
        let plain = sandbox.run("show -json plan.bin").stdout;
        let mut edited: Value = serde_json::from_str(&plain).unwrap();
        let changes = edited["resource_changes"].as_array_mut().unwrap();
        let update = changes
            .iter_mut()
            .find(|it| it["change"]["actions"] == json!(["update"]));
        update.unwrap()["change"]["after"]["id"] = "another".into();
        let expected = verdict(sandbox.write("plain", &plain), "plain");
        assert!(expected.1.len() > 3);
        for odds in [2, 5, 20] {
            // Both files get the same marks.
            sandbox.write("edited", marked(edited.clone(), odds, &mut runner.clone()));
            sandbox.write(
                "marked",
                marked(serde_json::from_str(&plain).unwrap(), odds, &mut runner),
            );
            assert_eq!(
                verdict(&sandbox, "marked"),
                expected,
                "{cloud}, one in {odds}"
            );
            for (flags, code) in [("marked", 0), ("edited", 2), ("edited --ignore *.id", 0)] {
                let run = sandbox.run(&format!("diff marked {flags}"));
                assert_eq!(
                    run.code, code,
                    "{cloud}, one in {odds}, {flags}: {}",
                    run.stdout
                );
            }
        }
    }
}

#[test]
fn a_finding_says_what_kind_of_thing_a_secret_is_and_never_spells_it() {
    let rule = |source, port| json!({"cidr_ipv4": source, "ip_protocol": "tcp", "from_port": port, "to_port": port});
    let marks = json!({"cidr_ipv4": true, "from_port": true, "to_port": true});
    let opened = json!({"actions": ["update"], "before": rule("198.51.100.0/24", 2222),
        "after": rule("0.0.0.0/0", 2222), "after_sensitive": marks});
    let policy = json!({"Statement": [{"Effect": "Allow", "Action": "s3:*", "Principal": "*", "Resource": "arn:aws:s3:::CANARY/*"}]});
    let granted = json!({"actions": ["create"], "before": null, "after": {"policy": policy.to_string()}, "after_sensitive": {"policy": true}});
    let input = plan(&[
        ("aws_vpc_security_group_ingress_rule.a", opened),
        ("aws_s3_bucket_policy.b", granted),
    ]);
    let run = Sandbox::new()
        .write("in", input)
        .run("check in --format json");
    assert_eq!(run.code, 2);
    assert!(run.stdout.contains("the whole internet") && run.stdout.contains("public-access"));
    for secret in ["0.0.0.0", "198.51", "2222", "s3:*", "CANARY"] {
        assert!(!run.stdout.contains(secret), "{secret} in {}", run.stdout);
    }
}

#[test]
fn globs_and_waivers_match_an_address_whose_key_is_hidden() {
    let secret = json!({"actions": ["no-op"], "before": {"value": "CANARY-key-7"}, "after": {"value": "CANARY-key-7"},
        "before_sensitive": {"value": true}, "after_sensitive": {"value": true}});
    let destroy = json!({"actions": ["delete"], "before": {"id": "a"}, "after": null});
    let tags = |release| json!({"tags": {"CANARY-key-7": release, "Other": release}});
    let update = json!({"actions": ["update"], "before": tags("1"), "after": tags("2")});
    let bucket = "aws_s3_bucket.b[\"CANARY-key-7\"]";
    let sandbox = Sandbox::new();
    let changes = [
        ("aws_ssm_parameter.s", secret),
        (bucket, destroy),
        ("aws_sns_topic.t", update),
    ];
    sandbox.write("in", plan(&changes));

    let review = sandbox
        .run(&format!("review in --address {bucket}"))
        .clean();
    assert!(
        review.contains("aws_s3_bucket.b[") && !has_canary(&review),
        "{review}"
    );
    let review = sandbox
        .run("review in --ignore *.tags.CANARY-key-7")
        .clean();
    assert!(
        review.contains("Other") && !review.contains("tags[\"(sensitive"),
        "{review}"
    );
    assert_eq!(sandbox.run("check in").code, 2);
    let waiver =
        format!("[[waiver]]\nrule = 'data-loss'\naddress = '{bucket}'\nreason = 'empty'\n");
    assert!(
        sandbox
            .write(".tfjson.toml", waiver)
            .run("check in")
            .clean()
            .contains("1 waived")
    );
}
