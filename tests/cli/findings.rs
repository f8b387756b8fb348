//! The rules: on recorded plans, and on the single changes in `tests/fixtures/findings/cases.jsonl`.
#![cfg(feature = "bundle")]

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, has_canary};

fn findings(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let run = sandbox.run(&format!("review --format json {file}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = &report["plans"][0]["findings"];
    assert!(!has_canary(&findings.to_string()));
    findings.as_array().cloned().unwrap_or_default()
}

fn text<'v>(value: &'v Value, name: &str) -> &'v str {
    value[name].as_str().unwrap()
}

#[test]
fn the_findings_above_low_are_a_scenarios_risks() {
    for cloud in ["aws", "azure", "gcp", "k8s"] {
        let case = std::fs::read(format!("lab/scenarios/{cloud}-risky-release/case.json"));
        let case: Value = serde_json::from_slice(&case.unwrap()).unwrap();
        let risks = case["risks"].as_array().unwrap().iter();
        let risks: BTreeSet<_> = risks.map(|risk| risk.as_str().unwrap()).collect();
        let sandbox = Sandbox::with_case(&format!("terraform-1.15.5/{cloud}-risky-release"));
        let found = findings(&sandbox, "plan.bin");
        let serious = found.iter().filter(|finding| finding["severity"] != "low");
        let addresses: BTreeSet<_> = serious.map(|finding| text(finding, "address")).collect();
        assert_eq!(addresses, risks);
    }
}

#[test]
fn a_finding_names_its_attribute_and_both_values() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-risky-release");
    let found = findings(&sandbox, "plan.bin");
    let lines: BTreeSet<_> = found
        .iter()
        .filter_map(|it| {
            Some(format!(
                "{}: {}",
                it["attribute"].as_str()?,
                text(it, "message")
            ))
        })
        .collect();
    let expected = [
        "block_public_policy: block_public_policy changes from true to false.",
        "deletion_protection_enabled: deletion_protection_enabled changes from true to false.",
        "ingress: Ingress from 0.0.0.0/0 is opened to port 22 (was from 198.51.100.0/24).",
        "policy: deploy may now call s3:* on any resource (was s3:GetObject on *).",
        "retention_in_days: retention_in_days changes from 365 to 7.",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}

/// A line has what to `expect`, a `type`, the members of a `change`, and perhaps `deposed`.
#[test]
fn each_change_gets_the_expected_rules() {
    let lines = std::fs::read_to_string("tests/fixtures/findings/cases.jsonl").unwrap();
    let cases: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let address = |index: usize| format!("{}.line_{}", text(&cases[index], "type"), index + 1);
    let changes = cases.iter().enumerate().map(|(index, case)| {
        let provider = text(case, "type").split('_').next().unwrap();
        json!({
            "address": address(index),
            "mode": "managed",
            "type": case["type"],
            "name": format!("line_{}", index + 1),
            "provider_name": format!("registry.terraform.io/hashicorp/{provider}"),
            "deposed": case["deposed"].as_str().unwrap_or_default(),
            "change": case["change"],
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
    let found = findings(&sandbox, "plan.json");
    let mut wrong = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let own = found.iter().filter(|it| it["address"] == address(index));
        let rules = own.map(|it| format!("{} {}", text(it, "severity"), text(it, "rule")));
        let rules = Vec::from_iter(rules).join(", ");
        if rules != text(case, "expect") {
            wrong.push(format!(
                "{}: {rules:?}, not {}",
                address(index),
                case["expect"]
            ));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
