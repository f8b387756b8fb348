//! `--ignore`, `.tfjson.toml`, locations, and reports of many plans.

use serde_json::{Value, json};

use crate::support::{Sandbox, entries, golden, utf16};

const SETTINGS: &str = include_str!("../fixtures/settings/version-1.toml");

fn change(name: &str, actions: &[&str], before: Value, after: Value) -> Value {
    json!({
        "address": format!("terraform_data.{name}"), "mode": "managed", "type": "terraform_data", "name": name,
        "provider_name": "terraform.io/builtin/terraform",
        "change": {"actions": actions, "before": before, "after": after, "before_sensitive": {}, "after_sensitive": {}},
    })
}

fn update(name: &str, before: Value, after: Value) -> Value {
    change(
        name,
        &["update"],
        json!({"input": before}),
        json!({"input": after}),
    )
}

fn plan(changes: &[Value]) -> String {
    json!({"format_version": "1.2", "terraform_version": "1.9.8", "resource_changes": changes})
        .to_string()
}

fn release(number: u32) -> String {
    plan(&[
        update("only", json!({"release": 1}), json!({"release": number})),
        update(
            "more",
            json!({"release": 1, "size": 1}),
            json!({"release": number, "size": 2}),
        ),
    ])
}

#[test]
fn ignored_edits_are_left_out_and_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", release(2));
    let text = sandbox
        .run("review plan.json --ignore *.input.release")
        .clean();
    assert!(
        !text.contains("release") && !text.contains("terraform_data.only"),
        "{text}"
    );
    assert!(
        text.starts_with("Plan: 2 to update") && text.contains("input.size: 1 -> 2"),
        "{text}"
    );
    assert!(
        text.ends_with("Left out by the filters: 1 to update. Ignored: 2 edits.\n"),
        "{text}"
    );
    for format in ["markdown", "html"] {
        let report = sandbox.run(&format!(
            "review plan.json --ignore *.release --format {format}"
        ));
        assert!(report.clean().contains("Ignored: 2 edits."), "{format}");
    }
}

#[test]
fn ignoring_everything_keeps_destroys_replacements_and_findings() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-risky-release");
    let report = |flags: &str| -> Value {
        let json = sandbox
            .run(&format!("review plan.bin --format json {flags}"))
            .clean();
        serde_json::from_str::<Value>(&json).unwrap()["plans"][0].take()
    };
    let (whole, ignoring) = (report(""), report("--ignore *"));
    assert!(ignoring["ignored"].as_u64().unwrap() > 0);
    assert_eq!(ignoring["findings"], whole["findings"]);
    assert!(
        ignoring["items"]
            .to_string()
            .contains("deletion_protection_enabled")
    );

    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-subnet-cascade");
    let text = sandbox.run("review plan.bin --ignore *").clean();
    let json = sandbox
        .run("review plan.bin --only destroy,replace --format json")
        .clean();
    let whole: Value = serde_json::from_str(&json).unwrap();
    for item in whole["plans"][0]["items"].as_array().unwrap() {
        assert!(
            text.contains(item["subjects"][0]["address"].as_str().unwrap()),
            "{text}"
        );
    }
    assert!(text.contains(r#"cidr_block: "10.60.1.0/24" -> "10.60.4.0/22"  # forces"#));
}

#[test]
fn a_comparison_ignores_values_and_never_actions() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.json", release(2))
        .write("b.json", release(3));
    assert_eq!(sandbox.run("diff a.json b.json").code, 2);
    assert_eq!(
        sandbox
            .run("diff a.json b.json --ignore *.input.release")
            .clean(),
        "The plans would do the same thing. Ignored: 2 differences.\n"
    );
    assert_eq!(
        sandbox
            .run("diff a.json b.json --ignore terraform_data.only")
            .code,
        2
    );
    let destroy = change(
        "only",
        &["delete"],
        json!({"input": {"release": 1}}),
        Value::Null,
    );
    sandbox.write("c.json", plan(&[destroy]));
    let run = sandbox.run("diff a.json c.json --ignore *");
    assert!(run.code == 2 && run.stdout.contains("delete"), "{run:?}");
}

#[test]
fn an_address_that_matches_nothing_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", release(2));
    let run = sandbox.run("review plan.json --address terraform_data.only --address aws_*");
    assert_eq!(
        (run.code, &*run.stderr),
        (0, "warning: --address aws_* matches no change\n")
    );
}

#[test]
fn settings_of_version_1_are_found_above_and_read_however_they_are_saved() {
    let secrets = update(
        "s",
        json!({"sim_pin": "one"}),
        json!({"sim_pin": "CANARY", "csrf_token": "shown"}),
    );
    for settings in [
        SETTINGS.into(),
        utf16(SETTINGS),
        format!("\u{feff}{SETTINGS}").into_bytes(),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write(".tfjson.toml", settings)
            .write("unit/plan.json", release(2));
        sandbox.write("unit/secrets.json", plan(std::slice::from_ref(&secrets)));
        assert!(
            sandbox
                .run("-chdir=unit review plan.json")
                .clean()
                .contains("Ignored: 2 edits.")
        );
        for command in ["review", "show -json --redact"] {
            let output = sandbox
                .run(&format!("-chdir=unit {command} secrets.json"))
                .clean();
            assert!(
                !output.contains("CANARY") && output.contains("shown"),
                "{output}"
            );
        }
        sandbox.write("empty.toml", "");
        assert!(
            !sandbox
                .run("review --config empty.toml unit/plan.json")
                .clean()
                .contains("Ignored")
        );
    }
}

#[test]
fn bad_settings_are_refused_and_plain_show_never_reads_them() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", release(2));
    for (settings, cause) in [
        ("\nignores = []", "line 2: unknown field `ignores`"),
        ("ignore = [", "line 1: "),
        ("version = 2\nlater = 1", "have version 2"),
    ] {
        sandbox.write(".tfjson.toml", settings);
        let message = sandbox.run("review plan.json").refused();
        assert!(
            message.contains(".tfjson.toml: ") && message.contains(cause),
            "{message}"
        );
        sandbox.run("show plan.json").clean();
    }
    assert!(
        sandbox
            .run("review --config missing.toml plan.json")
            .refused()
            .contains("missing.toml")
    );
}

#[test]
fn locations_are_from_the_root_of_the_repository() {
    let plan = std::fs::read(golden("terraform-1.15.5/aws-subnet-cascade/plan.bin")).unwrap();
    let sandbox = Sandbox::new();
    sandbox
        .write(".git/HEAD", "")
        .write("out/plan.bin", &plan)
        .write("live/prod/plan.bin", &plan);
    let mut source = String::new();
    for (name, bytes) in entries(&plan) {
        if let Some(name) = name.strip_prefix("tfconfig/m-/") {
            sandbox.write(&format!("live/prod/{name}"), &bytes);
            source.extend((name == "main.tf").then(|| String::from_utf8(bytes).unwrap()));
        }
    }
    let line = 1 + source
        .lines()
        .position(|line| line.contains(r#""aws_security_group" "admin""#))
        .unwrap();
    for (words, file) in [
        ("review live/prod/plan.bin", "live/prod/main.tf"),
        (
            "-chdir=live/prod review ../../out/plan.bin",
            "live/prod/main.tf",
        ),
        ("review out/plan.bin", "main.tf"),
    ] {
        let text = sandbox.run(words).clean();
        assert!(
            text.contains(&format!("aws_security_group.admin  {file}:{line}\n")),
            "{words}: {text}"
        );
    }
}

#[test]
fn a_removed_block_is_said_to_have_no_location() {
    let text = Sandbox::with_case("terraform-1.15.5/every-action")
        .run("review plan.bin")
        .clean();
    assert!(
        text.lines()
            .any(|line| line.starts_with("  - ") && line.ends_with("  block removed")),
        "{text}"
    );
}

#[test]
fn units_are_named_by_their_folders_and_the_same_changes_are_printed_once() {
    let sandbox = Sandbox::new();
    let secret = |new: &str| {
        plan(&[update(
            "a",
            json!({"password": "CANARY-old"}),
            json!({"password": new}),
        )])
    };
    for (unit, plan) in [
        ("a", release(2)),
        ("b", release(2)),
        ("c", release(3)),
        ("d", secret("CANARY-1")),
        ("e", secret("CANARY-2")),
    ] {
        sandbox.write(
            &format!("live/{unit}/.terragrunt-cache/x/y/module/plan.json"),
            plan,
        );
    }
    sandbox.write(
        "live/z/plan.bin",
        std::fs::read(golden("terraform-1.15.5/errored-partial/plan.bin")).unwrap(),
    );
    let text = sandbox.run("review live").clean();
    assert!(
        text.contains("=== live/b ===\nThe same changes as live/a.\n"),
        "{text}"
    );
    assert_eq!(
        (
            text.matches("The same changes").count(),
            text.matches("1 -> 3").count() > 0
        ),
        (1, true)
    );
    assert!(
        text.lines()
            .nth(1)
            .unwrap()
            .starts_with("PLANNING FAILED for live"),
        "{text}"
    );
    let markdown = sandbox.run("review live --format markdown").clean();
    assert!(
        markdown.contains("`live/b` has the same changes as `live/a`."),
        "{markdown}"
    );
}

#[test]
fn a_long_token_is_never_split() {
    let arn = format!(
        "arn:aws:iam::123456789012:role/{}",
        "very.long[name]".repeat(10)
    );
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan(&[update("a", json!("old"), json!(arn))]));
    assert!(sandbox.run("review plan.json").clean().contains(&arn));
}

#[test]
fn every_risk_is_open_in_a_short_comment() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-risky-release");
    for most in [3000, 1200] {
        let markdown = sandbox
            .run(&format!(
                "review plan.bin --format markdown --max-bytes {most}"
            ))
            .clean();
        let open = markdown.split("<details>").next().unwrap();
        assert_eq!(open.matches("\n- **").count(), 6, "{markdown}");
        assert!(markdown.len() <= most);
    }
    let tiny = sandbox
        .run("review plan.bin --format markdown --max-bytes 700")
        .clean();
    assert!(
        tiny.contains("- **high**") && tiny.contains(" findings;"),
        "{tiny}"
    );
}
