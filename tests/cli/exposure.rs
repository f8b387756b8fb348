//! Traffic that a plan lets in, over all the resources that hold a firewall's rules.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The findings for some changes, each an address, a before and an after.
pub fn judged(changes: &[(&str, Value, Value)]) -> Vec<String> {
    let changes = changes.iter().map(|(address, before, after)| {
        let (type_name, name) = address.split_once('.').unwrap();
        let actions = match (before, after) {
            (Value::Null, _) => json!(["create"]),
            (_, Value::Null) => json!(["delete"]),
            _ if before == after => json!(["no-op"]),
            _ => json!(["update"]),
        };
        let provider = type_name.split('_').next().unwrap();
        json!({
            "address": address, "mode": "managed", "type": type_name, "name": name,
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
    let line = |it: &Value| {
        let [severity, rule, address, message] =
            ["severity", "rule", "address", "message"].map(|name| it[name].as_str().unwrap());
        format!(
            "{severity} {rule} {}: {message}",
            address.split_once('.').unwrap().1
        )
    };
    let run = sandbox.run("review --format json plan.json");
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = report["plans"][0]["findings"].as_array();
    findings.into_iter().flatten().map(line).collect()
}

const NONE: [&str; 0] = [];

fn ssh(range: &str) -> Value {
    json!({"security_group_id": "sg-1", "ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": range})
}

#[test]
fn a_rule_that_moves_or_narrows_is_no_gain() {
    let inline =
        json!({"protocol": "tcp", "from_port": 20, "to_port": 30, "cidr_blocks": ["0.0.0.0/0"]});
    let group = |rules: Value| json!({"id": "sg-1", "ingress": rules});
    let found = judged(&[
        (
            "aws_security_group.a",
            group(json!([inline])),
            group(json!([])),
        ),
        (
            "aws_vpc_security_group_ingress_rule.b",
            Value::Null,
            ssh("0.0.0.0/0"),
        ),
    ]);
    // An explicit `ingress = []` will revoke the separate rule at the next apply.
    assert!(
        found.len() == 1 && found[0].starts_with("medium lock-out"),
        "{found:?}"
    );
}

#[test]
fn ranges_add_up_over_resources() {
    let addresses =
        Vec::from_iter((0..4).map(|it| format!("aws_vpc_security_group_ingress_rule.r{it}")));
    let rules = addresses.iter().zip(1..).map(|(address, at)| {
        (
            &**address,
            Value::Null,
            ssh(&format!("{}.0.0.0/4", at * 16)),
        )
    });
    let rules = Vec::from_iter(rules);
    assert_eq!(
        judged(&rules[..1]),
        ["low new-access r0: Ingress is now allowed from 16.0.0.0/4 to port 22."]
    );
    let found = judged(&rules);
    assert_eq!(found.len(), 4);
    assert_eq!(
        found[0],
        "high open-ingress r0: Ingress from 16.0.0.0/4 is opened to port 22."
    );
}

#[test]
fn a_destroyed_deny_opens_what_the_groups_stale_list_still_denies() {
    let rule = |priority: u32, access: &str, port: &str| {
        json!({
            "resource_group_name": "RG", "network_security_group_name": "web", "priority": priority, "direction": "Inbound",
            "access": access, "protocol": "Tcp", "source_address_prefix": "*", "destination_port_range": port,
        })
    };
    let (deny, allow) = (rule(100, "Deny", "22"), rule(200, "Allow", "1-1000"));
    let group = json!({"name": "web", "resource_group_name": "rg", "security_rule": [deny, allow]});
    let found = judged(&[
        ("azurerm_network_security_group.group", group.clone(), group),
        ("azurerm_network_security_rule.deny", deny, Value::Null),
    ]);
    assert_eq!(
        found,
        ["high open-ingress deny: Ingress from * is opened to port 22 (a rule had denied it)."]
    );
}

#[test]
fn priorities_targets_and_disabled_rules_decide() {
    let deny = json!({"network": "https://x/projects/p/global/networks/n", "priority": 500, "source_ranges": ["0.0.0.0/0"], "deny": [{"protocol": "all"}]});
    let allow = |priority: u32, disabled: bool| {
        json!({
            "network": "n", "project": "p", "priority": priority, "disabled": disabled, "target_tags": ["db"],
            "source_ranges": ["0.0.0.0/0"], "allow": [{"protocol": "tcp", "ports": ["443", "5432"]}],
        })
    };
    let with_deny = |before, after| {
        judged(&[
            ("google_compute_firewall.deny", deny.clone(), deny.clone()),
            ("google_compute_firewall.allow", before, after),
        ])
    };
    assert_eq!(with_deny(Value::Null, allow(500, false)), NONE);
    assert_eq!(with_deny(Value::Null, allow(400, true)), NONE);
    assert_eq!(
        with_deny(allow(400, true), allow(400, false)),
        [
            "high open-ingress allow: Ingress from 0.0.0.0/0 is opened to port 5432 (a rule had denied it)."
        ]
    );
}

#[test]
fn a_server_is_open_by_its_rules_and_a_cluster_by_having_none() {
    let rule = |last: &str| json!({"server_id": "s", "start_ip_address": "0.0.0.0", "end_ip_address": last});
    let cluster =
        |ranges: Value| json!({"api_server_access_profile": [{"authorized_ip_ranges": ranges}]});
    let found = judged(&[
        (
            "azurerm_kubernetes_cluster.a",
            cluster(json!(["198.51.100.0/24"])),
            cluster(json!([])),
        ),
        (
            "azurerm_mssql_firewall_rule.b",
            Value::Null,
            rule("0.0.0.0"),
        ),
    ]);
    assert_eq!(
        found,
        [
            "medium open-ingress a: Ingress from any address is opened to the server (was from 198.51.100.0/24).",
            "medium open-ingress b: Ingress from every Azure customer is opened to the server.",
        ]
    );
    assert_eq!(
        judged(&[(
            "azurerm_mssql_firewall_rule.b",
            rule("255.255.255.255"),
            rule("0.0.0.0")
        )]),
        NONE
    );
}
