//! Rego policies give conftest's messages, and whatever can't be run is an error.

use serde_json::{Value, json};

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
    assert_eq!(run.stderr, "");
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
    assert!(run.stderr.contains("the rules in a.b were not run"));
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
        ("deny if false", 2, "main.deny can give no message"),
        (
            "default deny := false\ndeny := \"no\" if false",
            2,
            "no message",
        ),
        (
            "warn_a := m if { false; m := sprintf(\"\", []) }",
            2,
            "main.warn_a can give no",
        ),
        (
            "deny contains \"a\"\ndeny_b[x] := 1 if x := 2",
            3,
            "main.deny_b can give no",
        ),
        ("deny := input.word", 2, "no message"),
        ("deny contains [input.word]", 2, "no message"),
        (
            "deny contains input.plan.checks",
            2,
            "give --input-key plan",
        ),
        (
            "import input.run as r\ndeny contains a\na := r.id",
            4,
            "no plan has input.run",
        ),
        ("deny contains input[_].contents.a", 2, "--combine"),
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

#[test]
fn rules_that_can_fire_raise_no_alarm() {
    let sandbox = with_policy(
        r#"package main
warn_limit := 0
plan := input.plan if input.plan
plan := input if not input.plan
deny contains "both shapes" if count(plan.items) > warn_limit
deny contains "asked" if not input.kind
deny contains input.deferred_changes[_].reason
warn contains text if text := mocked with input as {"mock": "mocked"} with data.on as true
mocked := input.mock if data.on
test_unused if input.other == data.other
"#,
    );
    let run = check(&sandbox, "--policy own");
    assert_eq!(run.stderr, "");
    assert_eq!(members(&run, "message"), ["asked", "both shapes", "mocked"]);

    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-web-stack");
    sandbox.write("a.rego", "package main\ndeny contains input.tfjson.mode\n");
    let words = "check plan.bin --no-builtin --policy a.rego";
    assert!(sandbox.run(words).stderr.contains("only with --extended"));
    let run = sandbox.run(&format!("{words} --extended"));
    assert_eq!((run.code, &*run.stderr), (2, ""));
}

#[test]
fn the_plan_goes_under_the_input_key() {
    let sandbox = with_policy("package main\ndeny contains input.tfplan.format_version\n");
    let run = check(&sandbox, "--policy own --input-key tfplan");
    assert_eq!(members(&run, "message"), ["1.2"]);
    let error = check(&sandbox, "--policy own --input-key plan").refused();
    assert!(error.contains("nothing sets input.tfplan"), "{error}");

    sandbox.write("own/b.rego", "package main\ndeny contains input.tfrun.id\n");
    let run = check(&sandbox, "--policy own --input-key tfplan");
    assert!(
        run.code == 2 && run.stderr.contains("input.tfrun"),
        "{run:?}"
    );
    sandbox.write(
        "own/a.rego",
        "package main\ndeny contains input.tfplan.timestamp\n",
    );
    let error = check(&sandbox, "--policy own --input-key tfplan").refused();
    assert!(error.contains("nothing sets input.tfrun"), "{error}");
}

#[test]
fn a_rule_sees_all_that_it_reads() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-web-stack");
    let json = sandbox.run("show -json plan.bin").clean();
    sandbox.write("shown/plan.json", format!("{{\"shown\": {json}}}"));
    sandbox.write("plan.json", json);
    for member in ["resource_changes", "planned_values", "prior_state"] {
        let rule = format!("deny contains \"same\" if input.{member} == data.shown.{member}");
        sandbox.write("a.rego", format!("package main\n{rule}\n"));
        for plan in ["plan.bin", "plan.json"] {
            let flags = "--no-builtin --format json --policy a.rego --data shown";
            let run = sandbox.run(&format!("check {plan} {flags}"));
            assert_eq!(members(&run, "message"), ["same"], "{member} of {plan}");
        }
    }
}

#[test]
fn conftest_toml_sets_what_the_flags_do_not() {
    let sandbox = with_policy("package team\nwarn contains data.name\n");
    sandbox
        .write("a.YAML", "name: first")
        .write("b.json", r#"{"name": "second"}"#)
        .write("b.txt", "")
        .write(
            "conftest.toml",
            "data = \"a.YAML\"\nnamespace = [\"team\"]\nfail-on-warn = true",
        );
    let run = check(&sandbox, "--policy own");
    assert_eq!(
        (run.code, members(&run, "message")),
        (2, vec!["first".into()])
    );
    let run = check(&sandbox, "--policy own --data b.json");
    assert_eq!(members(&run, "message"), ["second"]);
    let warnings = check(&sandbox, "--policy own --data b.txt").stderr;
    assert!(
        warnings.contains("b.txt: no .json")
            && warnings.contains("a.rego:2: no rule and no --data file sets data.name"),
        "{warnings}"
    );
    let error = check(&sandbox, "--policy own --namespace main").refused();
    assert!(error.contains("no package main"), "{error}");
    sandbox.write("other.toml", "combine = true");
    let error = check(&sandbox, "--policy own --conftest other.toml").refused();
    assert!(error.contains("other.toml: "), "{error}");
}

/// A plan that creates each resource with these values and unknown values.
fn creating(resources: &[(&str, Value, Value)]) -> Value {
    let changes = resources.iter().map(|(address, after, unknown)| {
        let block = address.split('[').next().unwrap();
        let (type_name, name) = block.split_once('.').unwrap();
        json!({
            "address": address, "mode": "managed", "type": type_name, "name": name,
            "provider_name": "example.test/a/b",
            "change": {"actions": ["create"], "before": null, "after": after, "after_unknown": unknown},
        })
    });
    json!({"format_version": "1.2", "resource_changes": Vec::from_iter(changes)})
}

#[test]
fn a_finding_is_waived_only_for_all_that_it_names() {
    let sandbox = with_policy(
        "package main\ndeny contains sprintf(\"%v\", [{r.address | some r in input.resource_changes}])\n",
    );
    let plan = creating(&[r#"a_b.c["x"]"#, r#"a_b.c["y"]"#].map(|it| (it, json!({}), json!({}))));
    sandbox.write("plan.json", plan.to_string());
    let mut settings = String::new();
    for (key, code) in [("x", 2), ("y", 0)] {
        settings += &format!(
            "[[waiver]]\nrule = 'main.deny'\naddress = 'a_b.c[\"{key}\"]'\nreason = 'Agreed.'\n"
        );
        sandbox.write(".tfjson.toml", &settings);
        assert_eq!(check(&sandbox, "--policy own").code, code);
    }
}

#[test]
fn the_examples_take_their_lists_from_data() {
    let (none, owner) = (json!({}), json!({"Owner": "a"}));
    let mut plan = creating(&[
        (
            "aws_vpc.a",
            json!({"tags": owner, "region": "us-east-1"}),
            json!({"tags_all": true}),
        ),
        (
            "aws_vpc.b",
            json!({"tags_all": owner}),
            json!({"tags_all": {"Environment": true}}),
        ),
        ("aws_route.a", json!({"region": "eu-west-1"}), none.clone()),
        (
            "azurerm_a.a",
            json!({"location": "West Europe"}),
            none.clone(),
        ),
        ("google_a.a", json!({"zone": "europe-west1-b"}), none),
    ]);
    plan["variables"] = json!({"r": {"value": "sa-east-1"}});
    plan["configuration"] = json!({"provider_config": {
        "aws": {"name": "aws", "expressions": {"region": {"references": ["var.r"]}}},
    }});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    for (name, expected) in [
        ("required-tags", &["aws_vpc.a has no Environment tag"][..]),
        (
            "allowed-regions",
            &[
                "aws_vpc.a is in us-east-1, which is not an allowed region",
                "the provider aws uses sa-east-1, which is not an allowed region",
            ],
        ),
    ] {
        for file in ["main.rego", "data.yaml"] {
            let path = golden(&format!("../examples/policy/{name}/{file}"));
            sandbox.write(&format!("own/{file}"), std::fs::read(path).unwrap());
        }
        let run = check(&sandbox, "--policy own --data own");
        assert_eq!(members(&run, "message"), expected);
        assert!(members(&check(&sandbox, "--policy own"), "message")[0].contains("needs --data"));
    }
}
