//! What a reviewer needs to see in real plans.

use serde_json::Value;

use crate::support::{Sandbox, golden, has_canary};

const CLOUD_CASES: [&str; 10] = [
    "aws-destroy-preview",
    "aws-drift-import",
    "aws-iam-policies",
    "aws-rds-secrets",
    "aws-subnet-cascade",
    "aws-tags-waf",
    "aws-web-stack",
    "gcp-data-platform",
    "helm-platform-addons",
    "k8s-tenant-config",
];

fn review(case: &str, flags: &str) -> String {
    Sandbox::with_case(&format!("terraform-1.15.5/{case}"))
        .run(&format!("review {flags} plan.bin"))
        .clean()
}

/// The planned change of one resource, on one line.
fn change(case: &str, address: &str) -> String {
    let text = review(
        case,
        &format!("--only destroy,replace,update,create --address {address}"),
    );
    let lines = text
        .lines()
        .skip_while(|line| !["Destroy", "Replace", "Update", "Create"].contains(line))
        .skip_while(|line| !line.contains(address))
        .skip(1)
        .take_while(|line| !line.is_empty());
    lines
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    present
        .iter()
        .for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
    absent
        .iter()
        .for_each(|part| assert!(!text.contains(part), "{part:?} in {text}"));
}

fn group_sizes(case: &str, facet: &str) -> Vec<(usize, String)> {
    let report: Value = serde_json::from_str(&review(case, "--format json --all-drift")).unwrap();
    let items = report["plans"][0]["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["facet"] == facet);
    items
        .map(|item| {
            (
                item["subjects"].as_array().unwrap().len(),
                item["edits"].to_string(),
            )
        })
        .collect()
}

#[test]
fn reports_are_under_half_the_engines_lines_and_hold_no_secret() {
    for case in CLOUD_CASES {
        let engine =
            std::fs::read_to_string(golden(&format!("terraform-1.15.5/{case}/plan.txt"))).unwrap();
        assert!(
            review(case, "").lines().count() * 2 < engine.lines().count(),
            "{case}"
        );
        for format in ["text", "markdown", "html", "json"] {
            assert!(
                !has_canary(&review(case, &format!("--context all --format {format}"))),
                "{case} {format}"
            );
        }
    }
}

#[test]
fn a_whole_report() {
    insta::assert_snapshot!(review("aws-drift-import", ""));
}

#[test]
fn a_widened_permission_stands_out_from_reordered_statements() {
    let deploy = change("aws-iam-policies", "aws_iam_policy.deploy");
    assert_has(
        &deploy,
        &[
            r#"Statement[PassRole].Resource: "arn:aws:iam::123456789012:role/apps/*" -> "*" (widened)"#,
        ],
        &["ecr:", "logs:"],
    );
}

#[test]
fn strings_respelt_as_lists_are_no_change() {
    assert_eq!(
        change("aws-iam-policies", "aws_iam_policy.backup"),
        r#"+ policy.Statement[1].Action[] = "kms:CreateGrant""#
    );
}

#[test]
fn equivalent_policies_say_so() {
    for address in [
        "aws_ssm_parameter.boundary",
        "aws_ssm_parameter.break_glass",
    ] {
        assert_has(
            &change("aws-iam-policies", address),
            &["equivalent policy"],
            &["Statement"],
        );
    }
}

#[test]
fn an_unknown_policy_shows_only_what_the_source_adds() {
    assert_eq!(
        change(
            "aws-iam-policies",
            "module.audit_trail.aws_s3_bucket_policy.this"
        ),
        "+ policy.Statement[Readers].Principal.AWS[] = ${aws_iam_role.auditor.arn} (inferred)"
    );
}

#[test]
fn one_tag_change_is_said_once() {
    let groups = group_sizes("aws-tags-waf", "update");
    assert_eq!(
        groups.iter().map(|(size, _)| *size).collect::<Vec<_>>(),
        [1, 13, 1, 2]
    );
    assert_has(&groups[1].1, &["tags_all.CostCentre", "tags.Team"], &[]);
    assert_has(&groups[3].1, &["tags_all.CostCentre"], &["tags.Team"]);
}

#[test]
fn the_web_acl_shows_its_two_rules() {
    let acl = change("aws-tags-waf", "aws_wafv2_web_acl.edge");
    let rules = [
        "- rule[admin-from-offices-only].action.block = {}",
        "+ rule[admin-from-offices-only].action.count = {}",
        r#"name = "CrossSiteScripting_BODY""#,
    ];
    assert_has(&acl, &rules, &["visibility_config"]);
}

#[test]
fn an_inserted_container_shifts_nothing() {
    let task = change("aws-tags-waf", "aws_ecs_task_definition.gateway");
    assert_has(
        &task,
        &[
            "+ container_definitions[collector]",
            "- container_definitions[proxy].readonlyRootFilesystem = true",
        ],
        &[r#""proxy" ->"#],
    );
}

#[test]
fn a_long_line_shows_its_changed_word() {
    assert_has(
        &change("aws-tags-waf", "aws_ssm_parameter.content_security_policy"),
        &["{+'unsafe-inline'+}"],
        &["default-src"],
    );
}

#[test]
fn one_cidr_is_one_line() {
    let edit = r#""198.51.100.16/28" -> "198.51.100.0/24""#;
    assert_eq!(
        change("aws-subnet-cascade", "aws_security_group.admin"),
        format!("~ ingress[https, metrics, ssh].cidr_blocks[3]: {edit}")
    );
    assert_has(
        &change("aws-subnet-cascade", "aws_network_acl.private"),
        &[&format!("ingress[rule_no=130].cidr_block: {edit}")],
        &["192.0.2"],
    );
}

#[test]
fn a_cascade_names_its_root() {
    let text = review(
        "aws-subnet-cascade",
        r#"--only replace --address module.zone["b"].aws_ebs_volume.queues"#,
    );
    assert_has(
        &text,
        &[
            "size = 200",
            r#"because module.zone["b"].aws_subnet.this changes its cidr_block"#,
        ],
        &[],
    );
}

#[test]
fn scripts_are_decoded_and_only_their_changed_lines_shown() {
    for address in [
        "aws_launch_template.spare_broker",
        "aws_launch_template.worker",
        r#"module.zone["a"].aws_instance.broker"#,
    ] {
        assert_has(
            &change("aws-subnet-cascade", address),
            &[
                "install-agent --version 1.8.2",
                "install-agent --version 1.9.0",
            ],
            &["#!/bin/bash", "H4sI", "IyEv"],
        );
    }
}

#[test]
fn a_hidden_document_changes_and_stays_hidden() {
    for (case, address) in [
        ("aws-rds-secrets", "aws_ecs_task_definition.api"),
        ("helm-platform-addons", "helm_release.dashboards"),
    ] {
        assert_has(
            &change(case, address),
            &["(sensitive value) changes, and stays hidden"],
            &["image"],
        );
    }
}

#[test]
fn undoing_drift_is_said() {
    assert_has(
        &change("aws-drift-import", "aws_security_group.ingest"),
        &["# undoes drift", "0.0.0.0/0", "from_port = 22"],
        &[],
    );
}

#[test]
fn drift_of_null_against_empty_is_folded() {
    let groups = group_sizes("aws-web-stack", "drift");
    let (size, edits) = groups.last().unwrap();
    assert!(
        groups.len() == 4 && *size == 13 && edits.contains("null against empty"),
        "{groups:?}"
    );
}

#[test]
fn an_insert_is_one_entry_and_yaml_one_key() {
    assert_has(
        &change("k8s-tenant-config", "kubernetes_deployment_v1.search"),
        &["+ spec.template.spec.container.env[CACHE_TTL]"],
        &["].name:"],
    );
    assert_has(
        &change("k8s-tenant-config", "kubernetes_config_map_v1.search"),
        &[r#"data["application.yaml"].query.timeout: "800ms" -> "8000ms""#],
        &[],
    );
    assert_has(
        &change("helm-platform-addons", "helm_release.dns"),
        &["+ set[interval]"],
        &["~ set["],
    );
    assert_has(
        &change("gcp-data-platform", "google_storage_bucket.landing"),
        &["+ lifecycle_rule[0]"],
        &["~ lifecycle_rule", "- lifecycle_rule"],
    );
}
