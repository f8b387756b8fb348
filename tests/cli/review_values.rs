//! Values and masks that a review could misread. Each test is named for the right result.

use serde_json::{Value, json};

use crate::support::{Sandbox, golden, repack};

fn resource(address: &str, change: Value) -> Value {
    json!({"address": address, "mode": "managed", "type": "terraform_data", "name": "a", "provider_name": "terraform.io/builtin/terraform", "change": change})
}

fn review_plan(mut plan: Value, flags: &str) -> String {
    plan["format_version"] = json!("1.2");
    let run = Sandbox::new()
        .write("in", plan.to_string())
        .run(&format!("review {flags} in"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
}

/// The lines below the resource's own.
fn review(change: Value) -> String {
    let text = review_plan(
        json!({"resource_changes": [resource("terraform_data.a", change)]}),
        "",
    );
    text.lines()
        .skip(4)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join("\n")
}

fn update(before: Value, after: Value) -> Value {
    json!({"actions": ["update"], "before": {"input": before}, "after": {"input": after}})
}

fn with(mut change: Value, more: Value) -> Value {
    change
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    change
}

#[test]
fn text_that_only_starts_like_json_is_text() {
    assert_eq!(
        review(update(json!("[10] bottles"), json!("[9] bottles"))),
        r#"~ input: "[10] bottles" -> "[9] bottles""#
    );
}

#[test]
fn null_with_a_space_is_a_string() {
    assert_eq!(
        review(update(json!("null "), json!("x"))),
        r#"~ input: "null " -> "x""#
    );
}

#[test]
fn numbers_keep_their_digits() {
    assert_eq!(
        review(update(json!(12345678), json!(9223372036854775808_u64))),
        "~ input: 12345678 -> 9223372036854775808"
    );
}

#[test]
fn an_unknown_map_entry_is_shown() {
    let change = with(
        update(json!({"k": "v"}), json!({})),
        json!({"after_unknown": {"input": {"k": true, "new": true}}}),
    );
    assert_eq!(
        review(change),
        "~ input.k: \"v\" -> (known after apply)\n+ input.new = (known after apply)"
    );
}

#[test]
fn null_to_an_empty_string_is_folded_only_for_the_old_sdk() {
    assert_eq!(review(update(json!(null), json!(""))), r#"+ input = """#);
    let change = json!({"actions": ["update"], "before": {"description": null}, "after": {"description": ""}});
    let legacy = with(
        resource("aws_iam_role.a", change),
        json!({"type": "aws_iam_role", "provider_name": "registry.terraform.io/hashicorp/aws"}),
    );
    assert!(
        review_plan(json!({"resource_changes": [legacy]}), "")
            .contains("(null against empty: description)")
    );
}

#[test]
fn whatever_forces_a_replacement_is_shown() {
    let replace = |before, after| {
        review(with(
            update(before, after),
            json!({"actions": ["delete", "create"], "replace_paths": [["input"]]}),
        ))
    };
    assert_eq!(
        replace(json!("a"), json!("a")),
        r#"input = "a" (unchanged)  # forces replacement"#
    );
    assert_eq!(
        replace(json!(null), json!([])),
        "~ input: null -> []  # forces replacement"
    );
    assert_eq!(
        replace(json!("[1]"), json!("[ 1 ]")),
        "~ input: whitespace or key order only  # forces replacement"
    );
    assert_eq!(
        replace(json!("a b"), json!("a  b")),
        r#"~ input: "a b" -> "a  b"  # forces replacement"#
    );
}

#[test]
fn a_nested_attribute_that_only_the_schema_marks_is_masked_whole() {
    let attribute = json!({"sensitive": true, "nested_type": {"nesting_mode": "single", "attributes": {"user": {"type": "string"}}}});
    let schemas = json!({"format_version": "1.0", "provider_schemas": {"a/b/c": {"resource_schemas": {"t": {"block": {"attributes": {"input": attribute}}}}}}});
    let changed = with(
        resource(
            "t.a",
            update(json!({"user": "CANARY"}), json!({"user": "CANARY2"})),
        ),
        json!({"type": "t", "provider_name": "a/b/c"}),
    );
    let sandbox = Sandbox::new();
    sandbox
        .write("schemas.json", schemas.to_string())
        .write("in", json!({"resource_changes": [changed]}).to_string());
    let text = sandbox.run("review --schemas schemas.json in").clean();
    assert!(
        text.contains("stays hidden") && !text.contains("CANARY"),
        "{text}"
    );
}

#[test]
fn an_old_plan_is_masked_by_the_schema_or_withheld() {
    let change = json!({"actions": ["update"], "before": {"result": "CANARY"}, "after": {"result": "CANARY2"}, "after_sensitive": {}});
    let password = with(
        resource("random_password.a", change),
        json!({"type": "random_password", "provider_name": "registry.terraform.io/hashicorp/random"}),
    );
    let plan = json!({"terraform_version": "0.15.0", "resource_changes": [password]});
    assert!(review_plan(plan.clone(), "").contains("~ result: (sensitive value) changes"));
    assert!(
        review_plan(plan, "--schema-sources=plan").contains("~ result: (value withheld) changes")
    );
}

#[test]
fn only_true_marks_a_value() {
    let mask = json!({"input": {"one": {}}});
    let change = with(
        update(json!({"one": {"a": 1}}), json!({"one": {"a": 2}})),
        json!({"before_sensitive": mask, "after_sensitive": mask}),
    );
    assert_eq!(review(change), "~ input.one.a: 1 -> 2");
}

#[test]
fn an_unknown_collection_has_an_empty_mask() {
    let change = json!({"actions": ["update"], "before": {"input": [1]}, "after": {}, "after_unknown": {"input": true}, "after_sensitive": {"input": []}});
    assert_eq!(review(change), "~ input: [1] -> (known after apply)");
}

#[test]
fn a_copy_of_a_secret_is_hidden_in_a_destroy() {
    let text = Sandbox::with_case("terraform-1.15.5/helm-platform-addons")
        .run("review --context all plan.bin")
        .clean();
    assert!(text.contains("metadata") && !text.contains("CANARY"));
    let change = json!({"actions": ["delete"], "before": {"input": "CANARY", "triggers_replace": "pw CANARY"}, "before_sensitive": {"input": true}});
    assert!(
        review_plan(
            json!({"resource_changes": [resource("terraform_data.a", change)]}),
            "--context all"
        )
        .contains(r#"triggers_replace = "pw (sensitive value)""#)
    );
}

#[test]
fn masks_apply_before_diffing() {
    let change = with(
        update(json!("a\nCANARY1\n"), json!("a\nCANARY2\n")),
        json!({"after_sensitive": {"input": true}}),
    );
    assert_eq!(
        review(change),
        "~ input: (sensitive value) changes, and stays hidden"
    );
}

#[test]
fn a_module_with_only_modules_is_in_the_state() {
    let inner = json!({"module": "module.a.module.b", "mode": "managed", "type": "terraform_data", "name": "x", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "1"}}]});
    let text = Sandbox::new()
        .write(
            "in",
            json!({"version": 4, "resources": [inner]}).to_string(),
        )
        .run("show -json in")
        .clean();
    let outer =
        &serde_json::from_str::<Value>(&text).unwrap()["values"]["root_module"]["child_modules"][0];
    assert_eq!(
        (&outer["address"], &outer["child_modules"][0]["address"]),
        (&json!("module.a"), &json!("module.a.module.b"))
    );
}

#[test]
fn shuffled_orders_do_not_reach_our_output() {
    let sandbox = Sandbox::with_case("tofu-1.11.5/relevant-attributes-order");
    let mut plan: Value = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    plan["relevant_attributes"]
        .as_array_mut()
        .unwrap()
        .reverse();
    plan["planned_values"]["root_module"]["child_modules"]
        .as_array_mut()
        .unwrap()
        .reverse();
    sandbox.write("shuffled.json", plan.to_string());
    for command in ["show -json --stable", "review"] {
        assert_eq!(
            sandbox.run(&format!("{command} shuffled.json")).clean(),
            sandbox.run(&format!("{command} plan.json")).clean()
        );
    }
}

#[test]
fn an_attribute_that_the_schema_dropped_does_not_stop_the_review() {
    let sandbox = Sandbox::new();
    let add = |name: &str, bytes: Vec<u8>| {
        if name == "tfstate" {
            String::from_utf8(bytes)
                .unwrap()
                .replace("\"attributes\": {", "\"attributes\": {\"dropped\": 7,")
                .into()
        } else {
            bytes
        }
    };
    sandbox.write(
        "plan.bin",
        repack(&golden("terraform-1.15.5/every-action/plan.bin"), add),
    );
    let json = sandbox.run("show -json plan.bin");
    assert!(json.stdout.contains(r#""dropped":7"#) && json.stderr.contains("dropped"));
    assert!(
        sandbox
            .run("review plan.bin")
            .clean()
            .contains("to destroy")
    );
}

#[test]
fn an_object_deleted_from_the_middle_shifts_nothing() {
    assert_eq!(
        review(update(
            json!([{"a": 1}, {"a": 2}, {"a": 3}]),
            json!([{"a": 1}, {"a": 3}])
        )),
        "- input[1] = { a = 2 }"
    );
}

#[test]
fn every_facet_is_counted() {
    let changes = [
        with(
            resource("terraform_data.moved", json!({"actions": ["no-op"]})),
            json!({"previous_address": "terraform_data.old"}),
        ),
        resource(
            "terraform_data.by_identity",
            json!({"actions": ["no-op"], "importing": {"identity": {"id": "7"}}}),
        ),
        resource(
            "terraform_data.edited",
            with(
                update(json!(1), json!(2)),
                json!({"importing": {"id": "8"}}),
            ),
        ),
        resource(
            "terraform_data.kept",
            json!({"actions": ["create", "forget"], "before": {}, "after": {}}),
        ),
        resource(
            "terraform_data.left",
            json!({"actions": ["forget"], "before": {}}),
        ),
        resource("terraform_data.idle", json!({"actions": ["no-op"]})),
        resource("terraform_data.odd", json!({"actions": ["transmute"]})),
    ];
    let text = review_plan(json!({"resource_changes": changes}), "");
    assert_eq!(
        text.lines().next(),
        Some(
            "Plan: 1 unknown action, 1 to replace, 2 to forget, 1 to update, 2 to import, 1 to move"
        )
    );
    assert!(
        text.contains(r#"imported from { id = "7" }"#) && !text.contains("idle"),
        "{text}"
    );
}

#[test]
fn outputs_alone_are_a_change() {
    let run = Sandbox::with_case("terraform-1.15.5/outputs-only")
        .run("review --detailed-exitcode plan.bin");
    assert!(
        run.code == 2 && run.stdout.lines().next().unwrap().ends_with("outputs"),
        "{run:?}"
    );
}

#[test]
fn a_dash_in_text_is_not_a_removal() {
    let change = update(
        json!("steps\n- one\n- two\n"),
        json!("steps\n- one\n- two\n- three\n"),
    );
    let markdown = review_plan(
        json!({"resource_changes": [resource("terraform_data.a", change)]}),
        "--format markdown",
    );
    let marker = |item: &str| {
        markdown
            .lines()
            .find(|line| line.ends_with(item))
            .unwrap()
            .chars()
            .next()
    };
    assert_eq!((marker("- two"), marker("- three")), (Some(' '), Some('+')));
}

#[test]
fn a_key_may_hold_dots() {
    let address = r#"module.m["a.b"].terraform_data.a["c.d"]"#;
    let plan = json!({"resource_changes": [resource(address, json!({"actions": ["delete", "create"], "before": {}, "after": {}, "replace_paths": [["input"]]}))]});
    assert!(review_plan(plan.clone(), r#"--address module.m["a.b"]"#).contains(address));
    assert!(!review_plan(plan, "--address module.n").contains(address));
}
