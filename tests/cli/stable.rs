//! `show -json --stable`.

use std::path::Path;

use serde_json::{Value, json};

use crate::schemas::assert_valid;
use crate::support::{Sandbox, recordings};

fn stable(sandbox: &Sandbox, file: &str) -> String {
    let run = sandbox.run(&format!("show -json --stable {file}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

/// The fixtures are of `lab/scenarios/planned-twice`.
#[test]
fn a_plan_made_twice_is_the_same() {
    let sandbox = Sandbox::new();
    let files = ["plan.bin", "again.bin", "plan.json", "again.json"];
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/twice");
    for file in files {
        sandbox.write(file, std::fs::read(fixtures.join(file)).unwrap());
    }
    assert_ne!(sandbox.read("plan.json"), sandbox.read("again.json"));
    let first = stable(&sandbox, "plan.bin");
    assert!(!first.contains("\"timestamp\"") && !first.contains("\"terraform_version\""));
    for file in files {
        assert_eq!(stable(&sandbox, file), first, "{file}");
        assert_eq!(
            sandbox.run(&format!("diff plan.bin {file}")).code,
            0,
            "{file}"
        );
    }
}

#[test]
fn the_result_is_valid_and_can_be_read_again() {
    let sandbox = Sandbox::new();
    let mut plans = Vec::new();
    for path in recordings("plan.json").iter().filter(|path| {
        [
            "every-action",
            "action-triggers",
            "checks-conditions",
            "module-calls",
        ]
        .iter()
        .any(|case| path.parent().unwrap().ends_with(case))
    }) {
        sandbox.write("plan.json", std::fs::read(path).unwrap());
        let once = stable(&sandbox, "plan.json");
        sandbox.write("stable.json", &once);
        assert_eq!(stable(&sandbox, "stable.json"), once);
        assert_eq!(sandbox.run("show stable.json").code, 0);
        assert_eq!(sandbox.run("diff plan.json stable.json").code, 0);
        plans.push((
            path.display().to_string(),
            serde_json::from_str(&once).unwrap(),
        ));
    }
    assert!(plans.len() > 4);
    assert_valid("plan", plans);
}

#[test]
fn shuffled_lists_are_sorted_and_values_are_not() {
    let plan = |[a, b]: [&str; 2]| {
        let object = |key| json!({"address": "t.n", "deposed_key": key});
        json!({
            "format_version": "1.2",
            "planned_values": {"root_module": {"child_modules": [{"address": "m", "child_modules": [{"address": a}, {"address": b}]}]}},
            "prior_state": {"values": {"root_module": {"resources": [object(a), object(b)]}}},
            "relevant_attributes": [{"resource": a}, {"resource": b}],
            "action_invocations": [{"address": a}, {"address": b}],
            "configuration": {
                "provider_config": {
                    "one": {"name": "one", "full_name": "h/x/t"},
                    "two": {"name": "two", "full_name": "h/y/t"},
                    "t": {"name": "t", "full_name": format!("h/{a}/t")},
                },
                "root_module": {"resources": [{"expressions": {
                    "rule": {"references": [a, b]},
                    "data": {"constant_value": {"references": ["z", "a"]}},
                }}]},
            },
        })
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("a", plan(["x", "y"]).to_string())
        .write("b", plan(["y", "x"]).to_string());
    let text = stable(&sandbox, "b");
    assert_eq!(text, stable(&sandbox, "a"));
    assert!(text.contains(r#"["z","a"]"#));
}

#[test]
fn a_state_with_no_version_is_masked_by_its_schemas() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/every-action");
    let resource = json!({
        "address": "random_password.p", "mode": "managed", "type": "random_password", "name": "p",
        "provider_name": "registry.terraform.io/hashicorp/random", "schema_version": 3,
        "values": {"length": 6, "result": "CANARY"}, "sensitive_values": {},
    });
    let state: Value =
        json!({"format_version": "1.0", "values": {"root_module": {"resources": [resource]}}});
    let text = sandbox
        .write("old", state.to_string())
        .run("show old --schemas schemas.json")
        .clean();
    assert!(
        text.contains("length") && !text.contains("CANARY"),
        "{text}"
    );
}
