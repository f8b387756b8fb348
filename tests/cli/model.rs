//! Every output comes from one model, whatever kind of file it was read from.

use crate::support::{Sandbox, recordings};

#[test]
fn a_plan_without_a_secret_is_drawn_the_same_when_redacted() {
    let (sandbox, mut compared) = (Sandbox::new(), 0);
    for recording in recordings("plan.txt") {
        let run = |flags: &str| {
            let mut command = sandbox.command(&format!("show {flags} plan.bin"));
            command.current_dir(recording.parent().unwrap());
            if recording.with_file_name("schemas.json").exists() {
                command.arg("--schemas=schemas.json");
            }
            String::from_utf8(command.output().unwrap().stdout).unwrap()
        };
        if run("-json --redact") == run("-json") {
            compared += 1;
            assert_eq!(
                run("--redact"),
                std::fs::read_to_string(&recording).unwrap(),
                "{}",
                recording.display()
            );
        }
    }
    assert!(compared > 40, "{compared}");
}

#[test]
fn unknown_elements_that_old_json_leaves_out_keep_their_places() {
    let sandbox = Sandbox::with_case("terraform-0.13.7/unknown-elements");
    let review = |file: &str| {
        sandbox
            .run(&format!("review --schemas schemas.json {file}"))
            .clean()
    };
    for (file, hole) in [
        ("plan.bin", "${null_resource.source.id}"),
        ("old-form.json", "(known after apply)"),
    ] {
        let text = review(file).replace(hole, "?");
        assert!(
            text.contains(r#"list = [?, "a"], set = ["a", ?]"#)
                && text.contains("tuple = [?, 1, [?]]"),
            "{text}"
        );
    }
}

#[test]
fn json_that_no_engine_would_print_is_written_back_as_it_came() {
    let change = r#"{"previous_address":"","mode":"list","type":"t","name":"a","index":null,"change":{"actions":["melt"],"after":{"id":null},"after_unknown":{"id":true},"replace_paths":[],"new":1.50}}"#;
    let plan = format!(
        r#"{{"format_version":"1.2","variables":null,"resource_drift":[],"resource_changes":[{change}],"later":{{"password":"CANARY"}}}}"#
    );
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", &plan);
    assert_eq!(sandbox.run("show -json plan.json").clean().trim_end(), plan);
    assert_eq!(
        sandbox
            .run("show -json --redact plan.json")
            .stdout
            .trim_end(),
        plan.replace("CANARY", "(sensitive value)")
    );
}

#[test]
fn a_small_state_cannot_ask_for_millions_of_absent_attributes() {
    let names: Vec<_> = (0..2000)
        .map(|number| format!(r#""a{number}":{{"type":"string"}}"#))
        .collect();
    let schemas = format!(
        r#"{{"format_version":"1.0","provider_schemas":{{"a.test/b/c":{{"resource_schemas":{{"t":{{"block":{{"attributes":{{{}}}}}}}}}}}}}}}"#,
        names.join(",")
    );
    let instances: Vec<_> = (0..20_000)
        .map(|index| format!(r#"{{"index_key":{index},"attributes":{{}}}}"#))
        .collect();
    let state = format!(
        r#"{{"version":4,"serial":1,"resources":[{{"mode":"managed","type":"t","name":"a","provider":"provider[\"a.test/b/c\"]","instances":[{}]}}]}}"#,
        instances.join(",")
    );
    let sandbox = Sandbox::new();
    sandbox.write("schemas.json", schemas).write("state", state);
    assert!(
        sandbox
            .run("show -json --schemas schemas.json state")
            .refused()
            .contains("more memory than the limit")
    );
}

#[test]
fn a_change_with_no_address_is_reviewed_under_the_one_that_its_parts_spell() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "plan.json",
        r#"{"format_version":"1.2","resource_changes":[{"module_address":"module.m","mode":"managed","type":"terraform_data","name":"a","index":"k","provider_name":"terraform.io/builtin/terraform","change":{"actions":["update"],"before":{"input":1},"after":{"input":2}}}]}"#,
    );
    let review = sandbox.run("review plan.json").clean();
    assert!(
        review.contains("~ module.m.terraform_data.a[\"k\"]\n      ~ input: 1 -> 2"),
        "{review}"
    );
}

#[test]
fn objects_include_those_that_only_the_prior_state_has() {
    let stored = |address: &str, mode: &str| serde_json::json!({"address": address, "mode": mode, "type": "t", "name": "n", "values": {"size": 1}});
    let text = serde_json::json!({
        "format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {},
        "resource_changes": [
            {"address": "t.changed", "change": {"actions": ["update"], "before": {"size": 1}, "after": {"size": 2}}},
        ],
        "resource_drift": [{"address": "t.gone", "change": {"actions": ["delete"], "before": {"size": 1}}}],
        "prior_state": {"values": {"root_module": {"resources": [
            stored("data.t.read", "data"), stored("t.changed", "managed"), stored("t.untargeted", "managed"),
        ]}}},
    });
    let document =
        tfjson::Document::from_bytes("plan", text.to_string().into(), &Default::default());
    let document = document.unwrap();
    let plan = document.plan().unwrap();
    let lines = plan.objects().map(|object| {
        let change = object.change().unwrap();
        let [old, new] = [change.before(), change.after()].map(|side| side.at("size"));
        format!("{} {:?} {old} {new}", object.address(), object.action())
    });
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "t.changed Update 1 2",
            "data.t.read NoOp 1 1",
            "t.untargeted NoOp 1 1"
        ]
    );
}
