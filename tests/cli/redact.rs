//! `--redact`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use insta::assert_snapshot;
use serde_json::{Value, json};
use sha2::Digest;

use crate::support::{Sandbox, golden, has_canary, recordings, repack};

const SECRET: &str = "CANARY p&ss/\"wörd\"";

#[test]
fn no_recorded_secret_survives() {
    let mut checked = 0;
    for path in [recordings("plan.bin"), recordings("terraform.tfstate")].concat() {
        let show = |flags: &str| {
            let output = Sandbox::new()
                .command(&format!("show {flags}"))
                .arg(&path)
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", path.display());
            String::from_utf8(output.stdout).unwrap()
        };
        if !show("-json").contains("CANARY") {
            continue;
        }
        for form in ["", "-json", "-json --extended"] {
            for sources in ["bundle", "plan"] {
                assert!(
                    !has_canary(&show(&format!(
                        "--redact {form} --schema-sources={sources}"
                    ))),
                    "{} {form} {sources}",
                    path.display()
                );
            }
        }
        checked += 1;
    }
    assert!(checked >= 6);
}

#[test]
fn a_plan_with_no_secrets_is_unchanged() {
    for case in [
        "terraform-1.15.5/every-action",
        "tofu-1.11.5/list-diffs",
        "terraform-1.15.5/json-strings",
        "tofu-1.11.5/refresh-only-drift",
        "tofu-1.11.5/errored-partial",
    ] {
        let sandbox = Sandbox::with_case(case);
        assert_eq!(
            sandbox
                .run("show --redact -json --schemas schemas.json plan.bin")
                .clean(),
            sandbox.read("plan.json")
        );
        assert_eq!(
            sandbox
                .run("show --redact --schemas schemas.json plan.bin")
                .clean(),
            sandbox.read("plan.txt")
        );
    }
}

#[test]
fn the_result_is_still_a_valid_plan() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-rds-secrets");
    let redacted = sandbox
        .run("show -json --redact --extended plan.bin")
        .clean();
    crate::schemas::assert_valid(
        "plan",
        [(String::new(), serde_json::from_str(&redacted).unwrap())],
    );
    assert!(
        sandbox
            .write("safe.json", redacted)
            .run("show safe.json")
            .stdout
            .contains("will be updated")
    );
}

/// The redacted change of a `terraform_data`, whose `input` may be anything. `SECRET` is a sensitive variable.
fn redacted(change: Value, flags: &str) -> Value {
    let resource = json!({"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a", "provider_name": "terraform.io/builtin/terraform", "change": change});
    let plan = json!({
        "format_version": "1.2",
        "variables": {"known": {"value": SECRET}, "flag": {"value": "true"}},
        "resource_changes": [resource],
        "configuration": {"root_module": {"variables": {"known": {"sensitive": true}, "flag": {"sensitive": true}}}},
    });
    let text = Sandbox::new()
        .write("in", plan.to_string())
        .run(&format!("show -json --redact {flags} in"))
        .clean();
    assert!(!has_canary(&text), "{text}");
    serde_json::from_str::<Value>(&text).unwrap()["resource_changes"][0]["change"].take()
}

fn redacted_input(input: Value, flags: &str) -> Value {
    redacted(
        json!({"actions": ["create"], "after": {"input": input}}),
        flags,
    )["after"]["input"]
        .take()
}

fn gzip(text: &str) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    std::io::Write::write_all(&mut encoder, text.as_bytes()).unwrap();
    STANDARD.encode(encoder.finish().unwrap())
}

#[test]
fn copies_are_found_in_any_encoding() {
    let escaped = json!(SECRET)
        .to_string()
        .replace('&', "\\u0026")
        .replace('ö', "\\u00f6");
    let digest: String = sha2::Sha256::digest(SECRET)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    for (copy, expected) in [
        (format!("a {SECRET} b"), "a (sensitive value) b"),
        (format!("[{escaped}]"), r#"["(sensitive value)"]"#),
        (
            json!([format!("[{escaped}]")]).to_string(),
            r#"["[\"(sensitive value)\"]"]"#,
        ),
        (
            "x?q=CANARY+p%26ss%2F%22w%C3%B6rd%22&y".into(),
            "x?q=(sensitive value)&y",
        ),
        (
            format!("Basic {}", STANDARD.encode(format!("me:{SECRET}"))),
            "Basic bWU6KHNlbnNpdGl2ZSB2YWx1ZSk=",
        ),
        (
            format!(
                "id={}",
                STANDARD.encode([b"\xff", SECRET.as_bytes(), b"\0"].concat())
            ),
            "id=(sensitive value)",
        ),
        (digest, "(sensitive value)"),
        (gzip(&"0".repeat(1 << 20)), "(sensitive value)"),
        ("true".into(), "true"),
    ] {
        assert_eq!(redacted_input(json!(copy), ""), expected);
    }
    assert_ne!(redacted_input(json!(gzip(SECRET)), ""), gzip(SECRET));
    assert_eq!(
        redacted_input(json!({SECRET: 1}), "")
            .as_object()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn names_reveal_secrets_inside_documents_too() {
    let input = json!({
        "api_token": "CANARY-1", "copy": "see CANARY-1", "kms_key_id": "k", "secret_arn": "a", "pin": "1234", "csrf_token": "t",
        "env": [{"name": "DB_PASSWORD", "value": "CANARY-2"}, {"name": "DB_HOST", "value": "h"}],
        "json": r#"[{"value":"CANARY-3","name":"TOKEN"},{"password":"ab"}]"#,
        "yaml": "auth:\n  privateKey: |\n    CANARY\n    two lines\nreplicas: 2\n",
        "values": "env:\n  - name: SECRET\n    value: CANARY-4\n",
        "script": "export TOKEN=CANARY-5\ncurl https://me:CANARY-6@example.test\n",
    });
    assert_snapshot!(format!(
        "{:#}",
        redacted_input(input, "--secret pin --not-secret csrf_*")
    ));
}

#[test]
fn a_policy_can_tell_whether_a_secret_changes() {
    let side = |changing| json!({"id": "CANARY-same", "input": changing, "output": {"CANARY-key": changing}});
    let mask = json!({"id": true, "input": true, "output": true});
    let change = redacted(
        json!({
            "actions": ["update"], "before": side(1), "after": side(2), "before_sensitive": {}, "after_sensitive": mask,
            "after_unknown": {"output": {"CANARY-unknown": true}}, "replace_paths": [["output", "CANARY-key"]],
        }),
        "",
    );
    let labels = |label| json!({"id": "(sensitive value)", "input": label, "output": {"(sensitive value)": label}});
    assert_eq!(
        (&change["before"], &change["after"]),
        (&labels("(sensitive value)"), &labels("(sensitive value 2)"))
    );
}

#[test]
fn constants_are_traced_from_a_credential_to_their_source() {
    let source = r#"
        variable "a" { default = "CANARY-through-a-local" }
        variable "region" { default = "eu-west-1" }
        locals {
          b = var.a
          c = "CANARY-write-only"
        }
        provider "aws" {
          token  = local.b
          region = var.region
        }
        resource "aws_ssm_parameter" "p" {
          value_wo    = local.c
          description = "was CANARY-write-only"
        }"#;
    let edit = |name: &str, bytes| {
        if name.ends_with(".tf") {
            source.into()
        } else {
            bytes
        }
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "plan.bin",
        repack(
            &golden("terraform-1.15.5/empty-configuration/plan.bin"),
            edit,
        ),
    );
    for flags in ["", "--extended", "--extended --schema-sources=plan"] {
        let text = sandbox
            .run(&format!("show -json --redact {flags} plan.bin"))
            .stdout;
        assert!(
            text.contains("aws_ssm_parameter.p") && !has_canary(&text),
            "{text}"
        );
        assert!(text.contains("eu-west-1"));
    }
}
