//! `tfjson moves`, and the probable moves of a review.

use serde_json::{Map, Value, json};

use crate::support::{Run, Sandbox, golden, has_canary};

fn case(name: &str) -> Sandbox {
    Sandbox::with_case(&format!("terraform-1.15.5/{name}"))
}

fn pairs(run: &Run) -> Value {
    assert_eq!(run.code, 0, "{}", run.stderr);
    let output: Value = serde_json::from_str(&run.stdout).unwrap();
    let moves = output["moves"].as_array().unwrap().iter();
    let moves = moves.map(|it| (it["from"].as_str().unwrap().into(), it["to"].clone()));
    moves.collect::<Map<_, _>>().into()
}

/// Each block as `FROM > TO`.
fn blocks(text: &str) -> Vec<String> {
    let sides: Vec<_> = text.lines().filter_map(|it| it.split_once("= ")).collect();
    let each = sides.chunks(2);
    each.map(|it| format!("{} > {}", it[0].1, it[1].1))
        .collect()
}

fn change(address: &str, action: &str, values: Value) -> Value {
    let local: Vec<_> = address.split('[').next().unwrap().rsplit('.').collect();
    let side = if action == "create" {
        "after"
    } else {
        "before"
    };
    json!({
        "address": address, "mode": "managed", "type": local[1], "name": local[0],
        "provider_name": "example.com/a/b", "change": {"actions": [action], side: values},
    })
}

fn plan_of(changes: &[Value]) -> Value {
    json!({
        "format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {},
        "resource_changes": changes,
    })
}

fn run_on(plan: &Value, words: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("plan.json", plan.to_string());
    sandbox.run(&format!("{words} --trust-marks plan.json"))
}

fn pairs_of(changes: &[Value]) -> Value {
    pairs(&run_on(&plan_of(changes), "moves --format json"))
}

#[test]
fn finds_exactly_the_moves_of_each_scenario() {
    for name in [
        "aws-refactor-unmoved",
        "unmoved-keys",
        "unmoved-modules",
        "unmoved-near-misses",
        "unmoved-references",
        "unmoved-secrets",
    ] {
        let path = golden(&format!("../lab/scenarios/{name}/case.json"));
        let expected: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        for file in ["plan.bin", "plan.json"] {
            let run = case(name).run(&format!("moves --format json {file}"));
            assert_eq!(pairs(&run), expected["moves"], "{name}/{file}");
        }
    }
}

#[test]
fn one_block_moves_a_whole_module_or_resource() {
    let text = case("unmoved-modules").run("moves plan.bin").clean();
    assert!(text.ends_with("\n\nmoved {\n  from = module.single\n  to   = module.single[0]\n}\n"));
    assert_eq!(
        blocks(&text),
        [
            "terraform_data.follower > module.wrapped.terraform_data.second",
            "terraform_data.loose > module.wrapped.terraform_data.first",
            "terraform_data.user > terraform_data.client",
            r#"module.counted[0] > module.counted["k0"]"#,
            r#"module.counted[1] > module.counted["k1"]"#,
            "module.old > module.new",
            "module.single > module.single[0]",
        ]
    );
}

#[test]
fn blocks_for_instances_are_ones_that_the_engines_take() {
    let text = case("unmoved-keys").run("moves plan.bin").clean();
    assert_eq!(
        blocks(&text.replace("terraform_data.", "")),
        [
            r#"listed[0] > listed["$${a}"]"#,
            r#"listed[1] > listed["%%{b}"]"#,
            r#"listed[2] > listed["q\"x.y]"]"#,
            r#"lone > lone["only"]"#,
            r#"mapped["a"] > mapped[0]"#,
            r#"mapped["b"] > mapped[1]"#,
            "old > new",
            r#"reused > heir["moving"]"#,
            r#"heir["moving"] > heir"#,
            "shrunk[1] > split",
            "shrunk[0] > shrunk",
        ]
    );
}

#[test]
fn a_module_with_an_unpaired_object_is_not_moved_whole() {
    let plan = plan_of(&[
        change("module.a.b_c.kept", "delete", json!({"name": "kept"})),
        change("module.a.b_c.other", "delete", json!({"name": "one"})),
        change("module.z.b_c.kept", "create", json!({"name": "kept"})),
        change("module.z.b_c.other", "create", json!({"name": "two"})),
    ]);
    let text = run_on(&plan, "moves").stdout;
    assert_eq!(blocks(&text), ["module.a.b_c.kept > module.z.b_c.kept"]);
}

#[test]
fn an_old_release_gets_no_block_across_packages() {
    let mut plan = plan_of(&[
        change("b_c.d", "delete", json!({"name": "kept"})),
        change("module.z.b_c.e", "create", json!({"name": "kept"})),
    ]);
    let calls = json!({"z": {"source": "a/b/c", "module": {}}});
    plan["configuration"] = json!({"root_module": {"module_calls": calls}});
    assert_eq!(
        blocks(&run_on(&plan, "moves").stdout),
        ["b_c.d > module.z.b_c.e"]
    );
    let old = run_on(&plan, "moves --as terraform-1.2.9");
    assert!(old.stdout.is_empty() && old.stderr.contains("across module packages"));
}

#[test]
fn twins_are_ambiguous() {
    let sandbox = case("unmoved-near-misses");
    let run = sandbox.run("moves plan.bin");
    assert!(run.stderr.contains("ambiguous") && run.stderr.contains("terraform_data.twin_d"));
    assert!(!run.stdout.contains("twin"));
    assert!(sandbox.run("review plan.bin").stdout.contains("ambiguous"));
}

#[test]
fn keys_tell_twins_apart_only_if_they_have_a_value() {
    let twins = |values: Value| {
        let sides = [("b_c.old", "delete"), ("b_c.new", "create")];
        let each = sides.iter().flat_map(|(name, action)| {
            [0, 1].map(|key| change(&format!("{name}[{key}]"), action, values.clone()))
        });
        pairs_of(&each.collect::<Vec<_>>())
    };
    let by_key = json!({"b_c.old[0]": "b_c.new[0]", "b_c.old[1]": "b_c.new[1]"});
    assert_eq!(twins(json!({"length": 8})), by_key);
    assert_eq!(twins(json!({"length": null})), json!({}));
}

#[test]
fn only_a_plain_destroy_of_the_same_provider_is_paired() {
    let old = change("b_c.old", "delete", json!({"name": "n", "size": 1}));
    let new = change("b_c.new", "create", json!({"name": "n", "size": 2}));
    assert_eq!(
        pairs_of(&[old.clone(), new.clone()]),
        json!({"b_c.old": "b_c.new"})
    );
    let with = |actions: Value| json!({"actions": actions, "before": old["change"]["before"]});
    for (member, value) in [
        ("deposed", json!("00000001")),
        ("mode", json!("data")),
        ("provider_name", json!("example.com/other/b")),
        ("change", with(json!(["delete", "create"]))),
        ("change", with(json!(["forget"]))),
    ] {
        let mut old = old.clone();
        old[member] = value;
        assert_eq!(pairs_of(&[old, new.clone()]), json!({}), "{member}");
    }
    let mut plan = plan_of(&[old.clone(), new]);
    let tainted = json!({"address": "b_c.old", "mode": "managed", "type": "b_c", "name": "old", "tainted": true});
    plan["prior_state"] = json!({"values": {"root_module": {"resources": [tainted]}}});
    assert_eq!(pairs(&run_on(&plan, "moves --format json")), json!({}));
}

#[test]
fn a_review_counts_both_sides_and_shows_the_differences() {
    let sandbox = case("aws-refactor-unmoved");
    let text = sandbox.run("review plan.bin").stdout;
    for part in [
        "8 to destroy, 1 to replace, 8 to create",
        "aws_s3_bucket.bucket (probably moved to aws_s3_bucket.invoices",
        "aws_s3_bucket.invoices (probably moved from aws_s3_bucket.bucket",
        "the lines are the differences from the old object",
        "taken to stay the same: redrive_policy",
        "tags.team",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
    let bucket = "review plan.bin --only create --address aws_s3_bucket.invoices";
    assert!(!sandbox.run(bucket).stdout.contains("force_destroy"));
    let all = sandbox.run(&format!("{bucket} --context all")).stdout;
    assert!(all.contains("force_destroy") && all.contains("tags.team"));
}

#[test]
fn secrets_are_compared_and_not_printed() {
    let sandbox = case("unmoved-secrets");
    for words in ["moves", "review", "review --context all --format json"] {
        let run = sandbox.run(&format!("{words} plan.bin"));
        assert!(run.code == 0 && !has_canary(&run.stdout) && !has_canary(&run.stderr));
    }
    let text = sandbox.run("review plan.bin --address *.rotated_v2").stdout;
    assert!(
        text.contains("~ input: (sensitive value) changes"),
        "{text}"
    );

    sandbox.write(
        "redacted.json",
        sandbox.run("show -json --redact plan.bin").stdout,
    );
    let found = pairs(&sandbox.run("moves --format json redacted.json"));
    assert_eq!(found.get("terraform_data.other"), None);
}

#[test]
fn what_only_the_new_object_marks_is_hidden_in_the_old() {
    let old = change(
        "b_c.old",
        "delete",
        json!({"name": "n", "word": "CANARY-1"}),
    );
    let mut new = change(
        "b_c.new",
        "create",
        json!({"name": "n", "word": "CANARY-2"}),
    );
    new["change"]["after_sensitive"] = json!({"word": true});
    let text = run_on(&plan_of(&[old, new]), "review --only create").stdout;
    assert!(text.contains("~ word") && !has_canary(&text), "{text}");
}

#[test]
fn a_secret_key_gets_a_warning_and_no_block() {
    let changes = [
        ("a_b.old[\"CANARY-k3y-9000\"]", "delete"),
        ("a_b.new[\"x\"]", "create"),
    ];
    let changes = changes.map(|(address, action)| {
        let mut change = change(
            address,
            action,
            json!({"name": "n", "value": "CANARY-k3y-9000"}),
        );
        change["change"]["before_sensitive"] = json!({"value": true});
        change["change"]["after_sensitive"] = json!({"value": true});
        change
    });
    let text = run_on(&plan_of(&changes), "moves");
    assert_eq!(text.stdout, "");
    assert!(text.stderr.contains("a key holds a secret") && !text.stderr.contains("CANARY"));
    assert_eq!(
        pairs_of(&changes),
        json!({"a_b.old[\"(sensitive key 1)\"]": "a_b.new[\"x\"]"})
    );
}

#[test]
fn thousands_of_one_type_are_paired() {
    let changes = (0..5000).flat_map(|at| {
        let values = json!({"name": format!("n{at}"), "zone": "a"});
        [
            change(&format!("b_c.old[{at}]"), "delete", values.clone()),
            change(&format!("b_c.new[\"k{at}\"]"), "create", values),
        ]
    });
    let found = pairs_of(&changes.collect::<Vec<_>>());
    assert_eq!(found.as_object().unwrap().len(), 5000);
    assert_eq!(found["b_c.old[4321]"], "b_c.new[\"k4321\"]");
}

#[test]
fn no_move_is_no_output_and_a_state_is_refused() {
    let run = run_on(&plan_of(&[]), "moves");
    assert_eq!((run.code, &*run.stdout), (0, ""));
    assert!(run.stderr.contains("No moves were found."));
    let sandbox = Sandbox::new();
    let state = json!({"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "a", "resources": []});
    sandbox.write("a.tfstate", state.to_string());
    assert!(
        sandbox
            .run("moves a.tfstate")
            .refused()
            .contains("this is a state")
    );
}
