//! `tfjson check`: the gate, waivers and the formats.

use serde_json::{Value, json};

use crate::support::{Sandbox, golden, has_canary};

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];
const WAIVERS: &str = include_str!("../fixtures/settings/version-1-waivers.toml");

fn case(name: &str) -> Sandbox {
    Sandbox::with_case(&format!("terraform-1.15.5/{name}"))
}

fn findings(sandbox: &Sandbox, words: &str) -> Vec<Value> {
    let run = sandbox.run(&format!("{words} --format json"));
    let report: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    report["plans"][0]["findings"].as_array().unwrap().clone()
}

#[test]
fn the_exit_status_follows_the_most_severe_finding() {
    for (name, codes) in [
        ("aws-risky-release", [2, 2, 2]),
        ("no-changes", [0, 0, 0]),
        ("errored-partial", [1, 1, 1]),
    ] {
        for (level, code) in ["high", "medium", "low"].into_iter().zip(codes) {
            for format in FORMATS {
                let run = case(name).run(&format!(
                    "check plan.bin --fail-on {level} --format {format}"
                ));
                assert_eq!(
                    (run.code, run.stdout.is_empty()),
                    (code, code == 1),
                    "{name} {level}: {run:?}"
                );
            }
        }
    }
    let sandbox = case("aws-risky-release");
    assert_eq!(
        findings(&sandbox, "check plan.bin"),
        findings(&sandbox, "review plan.bin")
    );
    assert!(
        sandbox
            .run("check plan.bin --no-builtin")
            .refused()
            .contains("no rule")
    );
    insta::assert_snapshot!(sandbox.run("check .").stdout);
}

#[test]
fn a_denied_destroy_covers_a_replacement() {
    let sandbox = case("aws-subnet-cascade");
    let denied = |rule: &str| -> Vec<Value> {
        let found = findings(
            &sandbox,
            &format!("check plan.bin --no-builtin --deny {rule}"),
        );
        found
            .iter()
            .map(|finding| finding["address"].clone())
            .collect()
    };
    assert_eq!(
        denied("destroy:*aws_ebs_*"),
        [r#"module.zone["b"].aws_ebs_volume.queues"#]
    );
    assert_eq!(
        (denied("destroy").len(), denied("replace:module.zone").len()),
        (7, 5)
    );
    assert_eq!(denied("create,update:aws_security_group.admin").len(), 1);
    sandbox
        .run("check plan.bin --no-builtin --deny create:module.zone")
        .clean();
    assert!(
        sandbox
            .run("check plan.bin --deny melt:*")
            .refused()
            .contains("no action")
    );
}

#[test]
fn waivers_are_listed_expire_and_are_warned_of() {
    let sandbox = case("aws-risky-release");
    sandbox.write(".tfjson.toml", WAIVERS);
    let run = sandbox.run("check plan.bin");
    assert!(
        run.code == 2
            && run.stdout.contains("waived aws_security_group.bastion: ")
            && run.stdout.contains("March."),
        "{run:?}"
    );
    assert_eq!(
        run.stderr,
        "warning: the waiver of data-loss for aws_kms_key.* expired after 2020-01-31, and waives nothing\n\
         warning: the waiver of main.deny for module.gone is unused: it matches no finding\n"
    );
    let found = findings(&sandbox, "check plan.bin");
    let waived: Vec<_> = found
        .iter()
        .filter(|each| each["waived"].is_string())
        .map(|each| &each["rule"])
        .collect();
    assert_eq!(waived, ["open-ingress"]);
    for format in ["markdown", "html"] {
        assert!(
            sandbox
                .run(&format!("review plan.bin --format {format}"))
                .clean()
                .contains("replaced in March")
        );
    }

    sandbox
        .write(
            ".tfjson.toml",
            "[[waiver]]\nrule = '*'\naddress = '*'\nreason = 'Trust me.'\n",
        )
        .write("base.toml", "");
    assert!(
        sandbox
            .run("check plan.bin --fail-on low")
            .clean()
            .contains("Passed")
    );
    assert_eq!(sandbox.run("check plan.bin --config base.toml").code, 2);
    for (rest, cause) in [
        ("", "missing field `reason`"),
        ("reason = ' '", "needs a reason"),
        ("reason = 'x'\nuntil = 'soon'", "takes a day"),
    ] {
        sandbox.write(
            ".tfjson.toml",
            format!("[[waiver]]\nrule = 'a'\naddress = 'b'\n{rest}"),
        );
        assert!(
            sandbox.run("check plan.bin").refused().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn the_json_fits_its_schema_and_sarif_has_places() {
    let sandbox = case("aws-risky-release");
    sandbox.write(".tfjson.toml", WAIVERS);
    let printed = sandbox.run("schema check").clean();
    assert_eq!(printed, include_str!("../../schema/check.json"));
    let parsed = |format: &str| {
        serde_json::from_str::<Value>(
            &sandbox
                .run(&format!("check plan.bin --format {format}"))
                .stdout,
        )
        .unwrap()
    };
    jsonschema::validate(&serde_json::from_str(&printed).unwrap(), &parsed("json")).unwrap();
    let sarif = parsed("sarif");
    let place = json!({"artifactLocation": {"uri": "main.tf"}, "region": {"startLine": 8}});
    let has_bastion = |sarif: &Value| {
        let mut results = sarif["runs"][0]["results"].as_array().unwrap().iter();
        results.any(|it| it["locations"][0]["physicalLocation"] == place)
    };
    assert!(!has_bastion(&sarif), "a waived finding would open an alert");
    sandbox.write(".tfjson.toml", "");
    assert!(has_bastion(&parsed("sarif")));
}

#[cfg(feature = "rego")]
mod policies {
    use super::*;

    fn with_policy(name: &str, rules: &str) -> Sandbox {
        let sandbox = case(name);
        sandbox.write("policy/main.rego", format!("package main\n\n{rules}\n"));
        sandbox
    }

    #[test]
    fn a_result_that_names_a_resource_gets_its_place() {
        let sandbox = with_policy(
            "aws-subnet-cascade",
            r#"deny contains "see `module.zone[\"b\"].aws_subnet.this.cidr_block`, please" if true
deny contains {"msg": "by its object", "resource": "aws_security_group.admin"} if true
warn contains "my_aws_security_group.admin is another, and so is aws_security_group.admins" if true"#,
        );
        let mut found = findings(&sandbox, "check plan.bin --no-builtin --policy policy");
        found.sort_by_key(|finding| finding["message"].to_string());
        let places: Vec<_> = found
            .iter()
            .map(|each| json!([each["address"], each["location"]["file"], each["severity"]]))
            .collect();
        assert_eq!(
            places,
            [
                json!(["aws_security_group.admin", "main.tf", "high"]),
                json!(["", null, "low"]),
                json!([
                    "module.zone[\"b\"].aws_subnet.this",
                    "modules/zone/main.tf",
                    "high"
                ]),
            ]
        );
        for format in ["text", "markdown", "html"] {
            assert!(
                sandbox
                    .run(&format!(
                        "review plan.bin --policy policy --format {format}"
                    ))
                    .clean()
                    .contains("by its object")
            );
        }
    }

    #[test]
    fn a_policy_sees_secrets_and_cannot_print_them() {
        let sandbox = with_policy(
            "aws-rds-secrets",
            r#"deny contains sprintf("found %s, %s", [value, base64.encode(value)]) if {
    walk(input, [_, value])
    is_string(value)
    contains(value, "CANARY")
}"#,
        );
        for format in FORMATS {
            let run = sandbox.run(&format!(
                "check plan.bin --no-builtin --policy policy --format {format}"
            ));
            assert!(
                run.code == 2
                    && run.stdout.contains("(sensitive value)")
                    && !has_canary(&run.stdout),
                "{run:?}"
            );
        }
        let short = json!({"format_version": "1.2", "resource_changes": [{"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a", "provider_name": "terraform.io/builtin/terraform", "change": {"actions": ["create"], "before": null, "after": {"input": "x7"}, "after_sensitive": {"input": true}}}]});
        let sandbox = with_policy(
            "no-changes",
            r#"deny contains sprintf("%s is short", [input.resource_changes[_].change.after.input]) if true"#,
        );
        sandbox.write("short.json", short.to_string());
        assert_eq!(
            findings(&sandbox, "check short.json --policy policy")[0]["message"],
            "(sensitive value) is short"
        );
    }

    #[test]
    fn a_message_stays_text() {
        let sandbox = with_policy(
            "no-changes",
            r#"deny contains "a\n::stop-commands::x \u001b[2J 100% [b](c) {0}" if true"#,
        );
        let output = |format: &str| {
            sandbox
                .run(&format!("check plan.bin --policy policy --format {format}"))
                .stdout
        };
        assert!(output("github").starts_with(
            "::error title=main.deny (high)::a%0A::stop-commands::x \\u{1b}[2J 100%25 "
        ));
        assert!(output("sarif").contains("[b] (c) {{0}}"));
        assert!(output("text").contains(r"a\n::stop") && !output("text").contains('\x1b'));
    }

    #[test]
    fn the_example_denies_a_table_whose_block_is_gone() {
        let sandbox = case("aws-web-stack");
        let example = std::fs::read(golden("../examples/policy/extended/main.rego")).unwrap();
        sandbox.write("policy/main.rego", example);
        let found = findings(
            &sandbox,
            "check plan.bin --no-builtin --extended --policy policy",
        );
        assert!(
            found
                .iter()
                .any(|each| each["address"] == "aws_dynamodb_table.carts"),
            "{found:?}"
        );
    }
}
