//! Rego policies give conftest's messages, and whatever can't be run is an error.

use serde_json::Value;

use crate::support::{Run, Sandbox, golden, has_canary, utf16};

fn check(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(format!("check plan.json --no-builtin --format json {flags}").trim())
}

fn with_policy(text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with_fixture("rego");
    sandbox.write("own/a.rego", text);
    sandbox
}

fn members(run: &Run, name: &str) -> Vec<String> {
    assert_eq!(run.stderr, "");
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    let findings = json["plans"][0]["findings"].as_array().unwrap().iter();
    let mut found: Vec<String> = findings
        .map(|each| each[name].as_str().unwrap().into())
        .collect();
    found.sort();
    found
}

#[test]
fn the_messages_are_those_that_conftest_printed() {
    let sandbox = Sandbox::with_fixture("rego");
    let run = check(&sandbox, "--policy policy --data data");
    let recorded: Vec<String> = serde_json::from_str(&sandbox.read("messages.json")).unwrap();
    assert_eq!((run.code, members(&run, "message")), (2, recorded));
    assert!(!has_canary(&run.stdout));
}

#[test]
fn namespaces_and_versions_are_chosen_file_by_file() {
    let sandbox = with_policy(utf16(
        "package main\nwarn[in] { in := contains(\"old\") }\ncontains(x) = x\n",
    ));
    sandbox.write(
        "own/deep/b_test.rego",
        "package a.b\ndeny_it contains \"new\"\n",
    );
    let run = check(&sandbox, "--policy own");
    assert_eq!(
        (run.code, members(&run, "severity")),
        (0, vec!["low".into()])
    );
    let run = check(&sandbox, "--policy own --namespace a.b");
    assert_eq!(
        (run.code, members(&run, "rule")),
        (2, vec!["a.b.deny_it".into()])
    );
    assert_eq!(
        members(&check(&sandbox, "--policy own --all-namespaces"), "message"),
        ["new", "old"]
    );
    let error = check(&sandbox, "--policy own --namespace main,other").refused();
    assert!(error.contains("there is no package other"), "{error}");
}

#[test]
fn what_cannot_be_run_is_an_error_with_its_line() {
    let deep = format!(
        "deny contains {}1{}",
        "[".repeat(50_000),
        "]".repeat(50_000)
    );
    for (rules, line, cause) in [
        ("deny contains 1 if {\n1 +\n}", 4, ""),
        (
            "deny contains 1 if f(1)\nf(x) if {\nfalse\nhttp.send(x)\n}",
            5,
            "the function http.send",
        ),
        (
            "deny contains 1 if false\nother if nowhere(1)",
            3,
            "nowhere is not defined",
        ),
        ("deny contains 1 if count()", 2, "number of arguments"),
        ("deny contains x if false", 2, "`x` is unsafe"),
        ("deny contains 1 if not input.items[_]", 2, "unsafe"),
        (
            "deny contains 1 if { false; f(1) }\nf(x) if f(x)",
            3,
            "main.f is recursive",
        ),
        (
            "deny contains a\na := x.name if some x in input.items",
            3,
            "multiple outputs",
        ),
        (
            "deny contains f(1)\nf(_) := 1\nf(_) := input.word",
            2,
            "multiple outputs",
        ),
        ("deny contains 1\ndeny := 2", 3, "conflicts"),
        ("deny[x] if x := \"a\"", 2, "deny contains msg if"),
        ("deny contains {\"text\": input.word}", 2, "msg"),
        ("deny contains data.conftest.file.name", 2, "data.conftest"),
        ("allow := true", 1, "no deny, violation or warn rule"),
        (&deep, 2, "deep"),
    ] {
        let error = check(
            &with_policy(format!("package main\n{rules}\n")),
            "--policy own",
        )
        .refused();
        assert!(
            error.contains(&format!("a.rego:{line}: ")) && error.contains(cause),
            "{rules:.80}: {error}"
        );
        assert!(error.lines().count() == 1 && !has_canary(&error), "{error}");
    }
}

#[test]
fn the_time_limit_ends_a_rule() {
    let sandbox = with_policy(
        "package main\nn := numbers.range(1, 9999)\ndeny contains 1 if n[_] + n[_] + n[_] < 0\n",
    );
    let error = check(&sandbox, "--policy own --policy-timeout 1").refused();
    assert!(
        error.contains("a.rego:3: main.deny was still running"),
        "{error}"
    );
}

#[test]
fn data_that_conflicts_is_an_error() {
    let sandbox = with_policy("package main\ndeny contains \"a\"\n");
    sandbox
        .write("more/top.yml", "top: 2")
        .write("rule.json", r#"{"main": {"deny": []}}"#);
    assert!(
        check(&sandbox, "--policy own --data data --data more")
            .refused()
            .contains("top.yml: ")
    );
    assert!(
        check(&sandbox, "--policy own --data rule.json")
            .refused()
            .contains("a.rego:2: ")
    );
}

#[test]
fn the_ten_rules_find_lost_data() {
    let sandbox = with_policy(include_str!("../../examples/policy/ten-rules/main.rego"));
    let plan = golden("terraform-1.15.5/aws-destroy-preview/plan.bin");
    sandbox.write("plan.json", std::fs::read(plan).unwrap());
    assert!(
        members(&check(&sandbox, "--policy own"), "rule").contains(&"main.deny_data_loss".into())
    );
}
