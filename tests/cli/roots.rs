//! Many roots: every plan is accounted for, and read in its own root.

use serde_json::{Value, json};

use crate::support::{Sandbox, entries, golden};

const WHOLE: &str = r#"{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{},"resource_changes":[],"applyable":true,"complete":true}"#;
const STREAM: &str = r#"{"@level":"info","@message":"Terraform 1.15.5","type":"version"}"#;
const ERROR: &str = "\x1b[31m╷\x1b[0m\n\x1b[31m│\x1b[0m \x1b[1mError: \x1b[0mCANARY\n";

fn recorded(path: &str) -> Vec<u8> {
    std::fs::read(golden(path)).unwrap()
}

fn plans(sandbox: &Sandbox, words: &str) -> Vec<Value> {
    let run = sandbox.run(&format!("{words} --format json"));
    assert_ne!(run.code, 1, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    report["plans"].as_array().unwrap().clone()
}

#[test]
fn every_file_that_should_be_a_plan_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ok/plan.json", WHOLE)
        .write("ok/backup-plan.json", r#"{"Rules": []}"#)
        .write("ok/plan", "#!/bin/sh\nError: no\n")
        .write(
            "logged/tfplan",
            recorded("terraform-1.15.5/every-action/plan.bin"),
        )
        .write("logged/plan.json", STREAM);
    assert_eq!(plans(&sandbox, "check .").len(), 2);
    let after = format!("{WHOLE}\n{ERROR}");
    let bad = [
        ("a/plan.json", ERROR),
        ("a/tfplan.json", "{}"),
        ("b/plan.json", STREAM),
        ("c/plan-prod.json", r#"{"format_version":"1.0"}"#),
        ("d/d.json", ""),
        ("e/any.json", ERROR),
        ("f/plan.json", &after),
        ("plans/prod.json", STREAM),
    ];
    for (name, text) in bad {
        sandbox.write(name, text);
    }
    let message = sandbox.run("check .").refused().replace('\\', "/");
    for (name, _) in bad {
        assert!(message.contains(&format!("{name}: ")), "{message}");
    }
    assert!(!message.contains("CANARY"));
}

#[test]
fn an_error_after_a_plan_on_standard_input_is_refused() {
    let sandbox = Sandbox::new();
    for (line, code) in [
        ("Error: no credentials", 1),
        ("12:00:01.000 ERROR  [db] tofu invocation failed", 1),
        ("::error::Terraform exited with code 1.", 1),
        (r#"{"@level":"error","@message":"x"}"#, 1),
        ("Job succeeded with no Error: at all", 0),
    ] {
        sandbox.write("in", format!("{WHOLE}\n{line}\n"));
        let input = std::fs::File::open(sandbox.path("in")).unwrap();
        let output = sandbox.command("check -").stdin(input).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}");
    }
}

#[test]
fn each_named_root_needs_a_plan() {
    for glob in ["envs/*", "envs/*/plan.json", "**/main.tf", "envs/**"] {
        let sandbox = Sandbox::new();
        sandbox
            .write(".tfjson.toml", format!("plans = [{glob:?}]"))
            .write("envs/README.md", "")
            .write("envs/dev/main.tf", "")
            .write("envs/prod/main.tf", "")
            .write("envs/dev/plan.json", WHOLE);
        let message = sandbox.run("check envs").refused();
        assert!(
            message.contains("prod") && !message.contains("dev"),
            "{message}"
        );
        assert!(sandbox.run("review envs").stderr.contains("prod"));
        sandbox.write("envs/prod/plan.json", WHOLE);
        sandbox.run("check envs").clean();
        sandbox.run("check envs/dev").refused();
        sandbox.write(".tfjson.toml", "plans = ['env/*']");
        assert!(
            sandbox
                .run("check envs")
                .refused()
                .contains("matches nothing")
        );
    }
}

#[test]
fn a_partial_plan_says_so() {
    let sandbox = Sandbox::with_case("terraform-1.3.9/target-flag");
    for (file, reason) in [("plan.bin", "target"), ("plan.json", "incomplete")] {
        assert_eq!(
            plans(&sandbox, &format!("check {file}"))[0]["partial"],
            json!([reason])
        );
    }
    let text = sandbox.run("check plan.bin").stdout;
    assert!(
        text.contains("Partial: plan.bin was made with -target.\n"),
        "{text}"
    );
}

#[test]
fn a_deferred_change_is_judged() {
    let mut plan: Value = serde_json::from_str(WHOLE).unwrap();
    plan["deferred_changes"] = json!([{"reason": "provider_config_unknown", "resource_change": {
        "address": "aws_db_instance.main", "mode": "managed", "type": "aws_db_instance", "name": "main",
        "provider_name": "registry.terraform.io/hashicorp/aws",
        "change": {"actions": ["delete"], "before": {"id": "db"}, "after": null},
    }}]);
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    let checked = plans(&sandbox, "check plan.json --deny destroy").remove(0);
    let findings = checked["findings"].as_array().unwrap().iter();
    let rules = Vec::from_iter(findings.map(|it| it["rule"].as_str().unwrap()));
    assert_eq!(rules, ["data-loss", "deny-destroy"]);
    assert_eq!(checked["partial"], json!(["deferred"]));
}

#[cfg(feature = "decrypt")]
#[test]
fn a_plan_is_decrypted_with_the_settings_of_its_root() {
    let (fixture, sandbox) = (Sandbox::with_fixture("encrypted/simple"), Sandbox::new());
    sandbox
        .write("envs/a/main.tf", fixture.read("main.tf"))
        .write("envs/a/terraform.tfvars", "passphrase = \"battery-staple\"")
        .write("envs/a/out/plan.bin", fixture.read("plan.bin"));
    for path in ["envs", "envs/a/out/plan.bin"] {
        assert_eq!(plans(&sandbox, &format!("check {path}")).len(), 1);
    }
}

#[test]
fn a_unit_and_its_files_are_named_from_the_root_of_the_repository() {
    let (sandbox, plan) = (
        Sandbox::new(),
        recorded("terraform-1.15.5/every-action/plan.bin"),
    );
    let copy = "live/db/.terragrunt-cache/x/y";
    sandbox
        .write(".git/HEAD", "")
        .write("live/db/terragrunt.hcl", "")
        .write(&format!("{copy}/tfplan"), &plan);
    let report = || plans(&sandbox, "--chdir live review .").remove(0);
    assert_eq!(report()["name"], "live/db");
    assert!(
        report()
            .to_string()
            .contains(r#""file":"live/db/terragrunt.hcl""#)
    );
    for (name, bytes) in entries(&plan) {
        if let Some(name) = name.strip_prefix("tfconfig/m-/") {
            sandbox.write(&format!("{copy}/{name}"), &bytes);
            sandbox.write(&format!("modules/db/{name}"), &bytes);
        }
    }
    let report = report().to_string();
    assert!(report.contains(r#""file":"modules/db/main.tf""#) && !report.contains("-cache"));
}

#[test]
fn many_plans_keep_their_order_and_their_own_results() {
    let cases = [
        "aws-refactor-unmoved/plan.bin",
        "aws-refactor-unmoved/plan.json",
        "every-action/plan.bin",
    ];
    let sandbox = Sandbox::new();
    let name = |at: usize| format!("{at:02}.tfplan");
    for at in 0..9 {
        sandbox.write(
            &format!("{at:02}/{}", name(at)),
            recorded(&format!("terraform-1.15.5/{}", cases[at % 3])),
        );
    }
    sandbox.write(
        "schemas",
        recorded("terraform-1.15.5/every-action/schemas.json"),
    );
    let all = plans(&sandbox, "review . --schemas schemas");
    assert_eq!(all.len(), 9);
    for (at, plan) in all.iter().enumerate().skip(6) {
        let alone = plans(&sandbox, &format!("review {at:02} --schemas schemas")).remove(0);
        for member in ["name", "items", "findings", "warnings"] {
            assert_eq!(plan[member], alone[member], "{at} {member}");
        }
    }
}

#[cfg(all(unix, feature = "plugin"))]
#[test]
fn roots_have_their_own_plugins_and_start_each_version_once() {
    use crate::fake_plugin::{FakePlugin, attribute, platform, reply};
    const FAKE: &str = "example.test/lab/fake";
    let plugin = FakePlugin::serve(6, reply("fake_thing", [attribute("a", "\"bool\"")]), None);
    let mut plan: Value = serde_json::from_str(WHOLE).unwrap();
    plan["resource_changes"] = json!([{
        "address": "fake_thing.a", "mode": "managed", "type": "fake_thing", "name": "a", "provider_name": FAKE,
        "change": {"actions": ["create"], "before": null, "after": {"a": true}},
    }]);
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    for (root, version) in [("a", "1.0.0"), ("b", "1.0.0"), ("c", "2.0.0")] {
        let package = format!(
            "{root}/.terraform/providers/{FAKE}/{version}/{}",
            platform()
        );
        let hash = sandbox.package(&package, "fake", &plugin.script());
        let lock =
            format!("provider {FAKE:?} {{\nversion = {version:?}\nhashes = [{hash:?}]\n}}\n");
        sandbox
            .write(&format!("{root}/.terraform.lock.hcl"), lock)
            .write(&format!("{root}/plan.json"), plan.to_string());
    }
    // Git tracks nothing in these roots, so in CI they may be artifacts.
    let in_ci = sandbox.command("check --exact .").env("CI", "1").output();
    let message = crate::support::Run::from(in_ci.unwrap()).refused();
    assert!(message.contains("may be an artifact"), "{message}");
    assert_eq!(sandbox.starts(), 0);
    sandbox.run("check --exact .").clean();
    assert_eq!(sandbox.starts(), 2);
}
