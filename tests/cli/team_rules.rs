//! The team's rules in `.tfjson.toml`.

use serde_json::json;

use crate::support::Sandbox;

/// A repository in which `dev` and `prod` each destroy a database.
fn repository(settings: &str) -> Sandbox {
    let change = json!({
        "address": "module.db[0].aws_db_instance.main", "module_address": "module.db[0]", "mode": "managed",
        "type": "aws_db_instance", "name": "main", "provider_name": "registry.terraform.io/hashicorp/aws",
        "change": {"actions": ["delete"], "before": {"id": "db-1"}, "after": null},
    });
    let plan = json!({"format_version": "1.2", "resource_changes": [change]}).to_string();
    let sandbox = Sandbox::new();
    sandbox
        .write(".git/HEAD", "")
        .write(".tfjson.toml", settings);
    sandbox
        .write("dev/plan.json", &plan)
        .write("prod/plan.json", &plan);
    sandbox
}

fn codes(sandbox: &Sandbox, flags: &str) -> [i32; 2] {
    ["dev", "prod"].map(|root| {
        let inside = sandbox.run(format!("--chdir {root} check plan.json {flags}").trim());
        assert_eq!(
            inside.code,
            sandbox.run(format!("check {root} {flags}").trim()).code
        );
        inside.code
    })
}

#[test]
fn a_waiver_for_one_plan_leaves_the_others_alone() {
    let sandbox = repository(
        "[[waiver]]\nrule = 'data-loss'\naddress = '*'\nplan = 'dev'\nreason = 'Scratch.'",
    );
    assert_eq!(codes(&sandbox, ""), [0, 2]);
    assert_eq!(
        codes(&sandbox, "--waive data-loss:module.db.aws_db_instance.main"),
        [0, 0]
    );
    assert_eq!(codes(&sandbox, "--waive data-loss:module.other"), [0, 2]);
}

#[test]
fn a_denial_may_be_for_one_plan() {
    let sandbox = repository(
        "deny = ['create', {actions = 'destroy', address = 'module.db.*', plan = 'prod/*'}]",
    );
    assert_eq!(codes(&sandbox, "--no-builtin"), [0, 2]);
}

#[test]
fn a_denial_for_one_plan_covers_each_document_in_its_file() {
    let sandbox = repository("deny = [{actions = 'destroy', plan = 'prod/*'}]");
    let plan = sandbox.read("prod/plan.json");
    for root in ["dev", "prod"] {
        sandbox.write(&format!("{root}/plan.json"), format!("{plan}\n{plan}\n"));
    }
    assert_eq!(codes(&sandbox, "--no-builtin"), [0, 2]);
}

#[test]
fn a_rule_takes_its_severity_from_the_file_and_the_flag_outranks_fail_on() {
    assert_eq!(
        codes(&repository("severity.data-loss = 'medium'"), ""),
        [0, 0]
    );
    let sandbox = repository("fail_on = 'medium'\nseverity.data-loss = 'medium'");
    assert_eq!(codes(&sandbox, ""), [2, 2]);
    assert_eq!(codes(&sandbox, "--fail-on high"), [0, 0]);
    let off = repository("severity.data-loss = 'off'").run("check . --fail-on low");
    assert!(
        off.code == 0
            && off
                .stderr
                .contains("data-loss off, which leaves out 2 findings"),
        "{}",
        off.stderr
    );
    let refused = repository("severity.data-los = 'off'")
        .run("check .")
        .refused();
    assert!(refused.contains("did you mean data-loss?"), "{refused}");
}

#[test]
fn a_glob_that_matches_nothing_gets_the_nearest_address() {
    let sandbox = repository("");
    for line in [
        "check . --deny destroy:module.bd",
        "review . --deny destroy:module.bd.*",
        "review . --address module.bd",
        "check . --waive *:module.bd",
    ] {
        let said = sandbox.run(line).stderr;
        assert!(said.contains("did you mean module.db?"), "{line}: {said}");
    }
    assert!(
        !sandbox
            .run("check . --deny create:module.db")
            .stderr
            .contains("matches nothing")
    );
}

#[cfg(feature = "rego")]
#[test]
fn policies_are_found_from_the_file() {
    let sandbox = repository("policy = 'rules'\ndata = ['limits.json']");
    sandbox.write("limits.json", r#"{"most": 0}"#);
    sandbox.write(
        "rules/main.rego",
        "package main\ndeny contains \"too many\" if count(input.resource_changes) > data.most\n",
    );
    assert_eq!(codes(&sandbox, "--no-builtin"), [2, 2]);
}
