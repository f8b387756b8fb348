//! The output of `show -json` as input.

use serde_json::{Value, json};

use crate::support::{Sandbox, recordings, reformatted, utf16};

const CASE: &str = "tofu-1.11.5/every-action";

#[test]
fn the_engines_json_passes_through_unchanged() {
    for path in [recordings("plan.json"), recordings("state.json")].concat() {
        let json = std::fs::read_to_string(&path).unwrap();
        let printed = Sandbox::new()
            .write("in", &json)
            .run("show -json in")
            .clean();
        assert!(printed == json, "{}", path.display());
    }
}

#[test]
fn any_way_of_saving_it_gives_the_same_result() {
    for (name, text) in [
        ("plan.json", "plan.txt"),
        ("state.json", "state.txt"),
        ("terraform.tfstate", "state.txt"),
    ] {
        let sandbox = Sandbox::with_case(CASE);
        let (json, pretty) = (sandbox.read(name), reformatted(&sandbox.read(name)));
        let line = json.replace('\n', "");
        let variants = [
            format!("\u{feff}{json}").into_bytes(),
            utf16(&pretty),
            pretty.replace('\n', "\r\n").into(),
            format!("[command]/bin/terraform-bin show -json\n{json}\n::debug::Terraform exited with code 0.\n::debug::stdout: {line}%0A\n").into(),
            format!("Running on a runner\n{{\"level\":\"info\"}}\n{pretty}\nJob succeeded\n").into(),
        ];
        let expected = sandbox
            .run(&format!("show -json --schemas schemas.json {name}"))
            .clean();
        for variant in variants {
            sandbox.write("in", variant);
            assert_eq!(
                sandbox.run("show -json --schemas schemas.json in").clean(),
                expected
            );
            assert_eq!(
                sandbox.run("show --schemas schemas.json in").clean(),
                sandbox.read(text)
            );
        }
    }
}

fn edited(case: &str, edit: impl FnOnce(&mut Value)) -> (Sandbox, Value) {
    let sandbox = Sandbox::with_case(case);
    let mut plan = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    edit(&mut plan);
    sandbox.write("plan.json", plan.to_string());
    (sandbox, plan)
}

#[test]
fn members_that_we_do_not_know_are_kept() {
    let (sandbox, plan) = edited(CASE, |plan| {
        plan["a_new_section"] = json!({"b": [1.5]});
        plan["resource_changes"][0]["change"]["new"] = json!(null);
    });
    assert_eq!(
        serde_json::from_str::<Value>(&sandbox.run("show -json plan.json").clean()).unwrap(),
        plan
    );
}

#[test]
fn without_schemas_the_masks_are_enough() {
    let run = Sandbox::with_case("terraform-1.15.5/shapes-write-only").run("show plan.json");
    assert!(
        run.stdout.contains(r#""old" -> "new""#) && run.stderr.contains("layout may differ"),
        "{run:?}"
    );
}

#[test]
fn drift_alone_never_passes_for_no_changes() {
    for kept in ["update", "delete"] {
        let (sandbox, _) = edited("tofu-1.11.5/refresh-only-drift", |plan| {
            plan["resource_drift"]
                .as_array_mut()
                .unwrap()
                .retain(|drift| drift["change"]["actions"][0] == kept);
            plan["output_changes"] = json!({});
        });
        let text = sandbox.run("show --schemas schemas.json plan.json").stdout;
        assert!(
            text.contains("Objects have changed outside") && !text.contains("No changes"),
            "{text}"
        );
    }
}

#[test]
fn a_failed_condition_stands_in_for_the_errored_flag() {
    let (sandbox, _) = edited("terraform-1.15.5/errored-nothing-planned", |plan| {
        drop(plan.as_object_mut().unwrap().remove("errored"))
    });
    assert_eq!(
        sandbox.run("show plan.json").clean(),
        sandbox.read("plan.txt")
    );
}

#[test]
fn json_from_before_the_masks_is_masked_by_the_schema() {
    let change =
        json!({"actions": ["delete"], "before": {"length": 8, "result": "CANARY"}, "after": null});
    let resource = json!({"address": "random_password.a", "mode": "managed", "type": "random_password", "name": "a", "provider_name": "random", "change": change});
    let plan = json!({"format_version": "0.1", "terraform_version": "0.12.31", "resource_changes": [resource]});
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    assert!(
        sandbox
            .run("show plan.json")
            .stdout
            .contains("result = (sensitive value)")
    );
    assert!(
        sandbox
            .run("show --schema-sources=plan plan.json")
            .stdout
            .contains("result = (value withheld)")
    );
}
