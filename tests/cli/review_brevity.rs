//! What a review says once or cuts short: the common cause, the summary and long findings.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A plan that replaces one instance for each pair of names.
fn renames(type_name: &str, names: &[(String, String)], is_sensitive: bool) -> Sandbox {
    let changes = names.iter().enumerate().map(|(index, (old, new))| {
        json!({"address": format!("{type_name}.it[{index}]"), "mode": "managed", "type": type_name, "name": "it",
            "index": index, "provider_name": "registry.terraform.io/hashicorp/aws",
            "change": {"actions": ["delete", "create"], "before": {"name": old}, "after": {"name": new},
                "before_sensitive": {"name": is_sensitive}, "after_sensitive": {"name": is_sensitive},
                "replace_paths": [["name"]]}})
    });
    let plan = json!({"format_version": "1.2", "resource_changes": Vec::from_iter(changes)});
    let sandbox = Sandbox::new();
    sandbox.write("in", plan.to_string());
    sandbox
}

/// The first `staged` go from dev to prod, and each of the others has an edit of its own.
fn names(staged: usize, all: usize) -> Vec<(String, String)> {
    let pair = |at| match at < staged {
        true => (format!("app{at}-dev"), format!("app{at}-prod")),
        false => (format!("old{at}"), format!("new{at}")),
    };
    (0..all).map(pair).collect()
}

#[test]
fn one_edit_behind_most_replacements_is_named_at_the_top() {
    let sandbox = renames("aws_thing", &names(3, 5), false);
    let words = r#"One edit causes 3 of the 5 replacements: "dev" becomes "prod" in name."#;
    assert_eq!(sandbox.run("review in").clean().lines().nth(1), Some(words));
    assert!(
        sandbox
            .run("review in --format markdown")
            .clean()
            .contains(words)
    );
    let report: Value =
        serde_json::from_str(&sandbox.run("review in --format json").clean()).unwrap();
    let expected =
        json!({"before": "dev", "after": "prod", "attributes": ["name"], "replacements": 3});
    assert_eq!(report["plans"][0]["common_cause"], expected);
}

#[test]
fn no_cause_is_named_for_half_or_from_secrets() {
    for (all, is_sensitive) in [(6, false), (3, true)] {
        let text = renames("aws_thing", &names(3, all), is_sensitive)
            .run("review in")
            .clean();
        assert!(!text.contains("One edit"), "{text}");
    }
}

#[test]
fn only_a_low_findings_instances_are_cut() {
    let text = |type_name| {
        renames(type_name, &names(0, 40), false)
            .run("review in")
            .clean()
    };
    let low = text("aws_secretsmanager_secret_version");
    assert!(low.contains("it[0, 1, 2, 3, 4, 5, and 34 more]"), "{low}");
    let high = text("aws_dynamodb_table");
    assert!(high.contains("39]: ") && !high.contains("more]"), "{high}");
}

#[test]
fn a_summary_is_no_longer_than_the_report() {
    for case in [
        "aws-tags-waf",
        "aws-web-stack",
        "import-into-module",
        "removed-blocks",
        "unmoved-modules",
    ] {
        let sandbox = Sandbox::with_case(&format!("terraform-1.15.5/{case}"));
        for format in ["text", "markdown"] {
            let run = |flag| {
                sandbox
                    .run(&format!("review plan.bin --format {format} {flag}"))
                    .clean()
            };
            assert!(
                run("--summary").lines().count() <= run("").lines().count(),
                "{case}"
            );
        }
    }
}
