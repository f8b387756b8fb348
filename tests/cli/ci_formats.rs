//! What CI hosts read: SARIF, Code Quality, JUnit, and the log itself.

use serde_json::{Value, json};

use crate::support::Sandbox;

const COMMANDS: &str =
    "a\n::error::x\n \u{a0}::add-mask::x\nsee ##[error]x and ###vso[task.complete]\n";

fn plan(changes: &[(&str, &str, Value)]) -> String {
    let changes = changes.iter().map(|(kind, key, change)| {
        json!({
            "address": format!("{kind}.a[{}]", json!(key)), "mode": "managed", "type": kind, "name": "a",
            "index": key, "provider_name": "terraform.io/builtin/terraform", "change": change,
        })
    });
    let plan = json!({
        "format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {"root_module": {}},
        "resource_changes": Value::from_iter(changes), "configuration": {"root_module": {}},
    });
    plan.to_string()
}

/// `envs/prod/plan.json` destroys an object for each key, and the one called `waived` is.
fn repository(keys: &[&str]) -> Sandbox {
    let destroy = json!({"actions": ["delete"], "before": {"input": "a"}, "after": null});
    let changes = Vec::from_iter(
        keys.iter()
            .map(|key| ("terraform_data", *key, destroy.clone())),
    );
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    sandbox.write("envs/prod/plan.json", plan(&changes));
    sandbox.write(
        ".tfjson.toml",
        "[[waiver]]\nrule = '*'\naddress = '*waived*'\nreason = 'Empty.'",
    );
    sandbox
}

fn check(sandbox: &Sandbox, format: &str) -> String {
    let words = "--chdir envs/prod check plan.json --deny destroy --format";
    let run = sandbox.run(&format!("{words} {format}"));
    assert_eq!(run.code, 2, "{run:?}");
    run.stdout
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn sarif_has_what_github_requires_and_no_waived_finding() {
    let sandbox = repository(&["one", "two", "waived"]);
    let log = parsed(&check(&sandbox, "sarif"));
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    for member in ["shortDescription", "fullDescription", "help"] {
        assert!(rule[member]["text"].as_str().unwrap().len() > 10);
    }
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 2);
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "envs/prod/plan.json");
    assert_ne!(
        results[0]["partialFingerprints"],
        results[1]["partialFingerprints"]
    );
    let from_root = sandbox.run("check envs --deny destroy --format sarif");
    assert_eq!(
        parsed(&from_root.stdout)["runs"][0]["results"],
        json!(results)
    );
}

#[test]
fn a_code_quality_issue_keeps_its_fingerprint() {
    let issues = parsed(&check(&repository(&["one", "two", "waived"]), "gitlab"));
    assert_eq!(issues.as_array().unwrap().len(), 2);
    assert_eq!(issues[1]["check_name"], "deny-destroy");
    assert_eq!(issues[1]["severity"], "critical");
    assert_eq!(
        issues[1]["location"],
        json!({"path": "envs/prod/plan.json", "lines": {"begin": 1}})
    );
    assert_eq!(
        parsed(&check(&repository(&["two"]), "gitlab"))[0],
        issues[1]
    );
}

#[test]
fn junit_counts_the_findings_and_keeps_text_as_text() {
    let sandbox = repository(&["<b>&]]> ##[x]", "waived"]);
    let xml = check(&sandbox, "junit");
    assert!(
        xml.contains(r#"<testsuites name="tfjson" tests="2" failures="1" errors="0" skipped="1">"#)
    );
    let name =
        r#"name="deny-destroy terraform_data.a[&quot;&lt;b&gt;&amp;]]&gt; #&#35;[x]&quot;]""#;
    assert!(xml.contains(name) && !xml.contains("<b>"), "{xml}");
    let passed = sandbox.run("check envs --format junit").stdout;
    assert!(passed.contains(r#"tests="1" failures="0""#), "{passed}");
}

#[test]
fn no_output_but_the_engines_starts_a_ci_command() {
    let sandbox = Sandbox::new();
    for (file, end) in [("a.json", "b"), ("b.json", "c")] {
        let after = format!("{COMMANDS}{end}\n{COMMANDS}");
        let before = format!("{COMMANDS}z\n{COMMANDS}");
        let update =
            json!({"actions": ["update"], "before": {"input": before}, "after": {"input": after}});
        let changes = [
            ("terraform_data", "##[error]", update.clone()),
            ("terraform_data", "b", update),
        ];
        sandbox.write(file, plan(&changes));
    }
    assert_eq!(sandbox.run("snapshot a.json golden --update").code, 0);
    assert!(sandbox.read("golden").contains("##[error]"));
    assert!(
        sandbox
            .run("show -json a.json")
            .stdout
            .contains("##[error]")
    );
    let value = sandbox.run("get a.json terraform_data.a[\"b\"].input");
    assert!(value.stdout.starts_with(COMMANDS), "{value:?}");

    let reviews =
        ["text", "markdown", "html", "json"].map(|it| format!("review a.json --format {it}"));
    let checks = ["text", "json", "sarif", "gitlab", "junit", "github"]
        .map(|it| format!("check a.json --deny update --format {it}"));
    let others = [
        "list a.json",
        "list a.json --format json",
        "diff a.json b.json",
        "diff a.json b.json --format json",
        "snapshot b.json golden",
        "review ##[error].json",
    ];
    for words in reviews
        .iter()
        .chain(&checks)
        .map(String::as_str)
        .chain(others)
    {
        let run = sandbox.run(words);
        let log = run.stdout.clone() + &run.stderr;
        assert!(log.contains("error]"), "{words}: {log}");
        for line in log.lines() {
            let is_ours =
                words.ends_with("github") && line.starts_with("::error title=deny-update");
            assert!(
                is_ours || !line.trim_start().starts_with("::"),
                "{words}: {line}"
            );
            assert!(
                !line.contains("##[") && !line.contains("##vso["),
                "{words}: {line}"
            );
        }
        if words.ends_with("--format json") {
            assert!(
                parsed(&run.stdout).to_string().contains("##[error]"),
                "{words}"
            );
        }
    }
    let whole = sandbox.run("review a.json --format markdown").stdout.len();
    let cut = sandbox.run(&format!(
        "review a.json --format markdown --max-bytes {}",
        whole - 1
    ));
    assert!((1..whole).contains(&cut.stdout.len()), "{cut:?}");
}

#[test]
fn sarif_and_junit_say_that_a_plan_is_partial() {
    let sandbox = repository(&["one"]);
    let mut plan = parsed(&sandbox.read("envs/prod/plan.json"));
    plan["complete"] = false.into();
    sandbox.write("envs/prod/plan.json", plan.to_string());
    for format in ["sarif", "junit"] {
        assert!(check(&sandbox, format).contains("Partial: plan.json "));
    }
}

#[test]
fn a_terragrunt_units_alert_is_on_its_settings() {
    let sandbox = repository(&["one"]);
    let plan = sandbox.read("envs/prod/plan.json");
    sandbox.write("live/db/terragrunt.hcl", "");
    sandbox.write("live/db/.terragrunt-cache/a/b/plan.json", plan);
    let run = sandbox.run("--chdir live check . --deny destroy --format gitlab");
    assert_eq!(
        parsed(&run.stdout)[0]["location"]["path"],
        "live/db/terragrunt.hcl"
    );
}
