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
    assert_eq!(twins(json!({"description": "worker"})), by_key);
    // A length says nothing of whose objects they are, so these are only in doubt.
    assert_eq!(twins(json!({"length": 8})), json!({}));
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

/// A destroy and a create with the same values.
fn renamed(from: &str, to: &str, values: Value) -> [Value; 2] {
    [
        change(from, "delete", values.clone()),
        change(to, "create", values),
    ]
}

#[test]
fn a_pair_that_nothing_speaks_for_is_commented_out() {
    for (from, to, doubt) in [
        (r#"b_c.user["alice"]"#, r#"b_c.user["bob"]"#, "keys differ"),
        ("b_c.user[0]", r#"b_c.user["bob"]"#, "keys differ"),
        ("b_c.contractor", "b_c.deploy", "names differ"),
        (
            "module.acme.b_c.this",
            "module.globex.b_c.this",
            "names differ",
        ),
    ] {
        let plan = plan_of(&renamed(from, to, json!({"length": 24})));
        let run = run_on(&plan, "moves");
        assert!(run.stdout.lines().all(|it| it.starts_with("# ")), "{from}");
        assert!(run.stdout.contains(to) && run.stdout.contains(doubt));
        assert!(run.stderr.contains("unpaired: 1 of 1"));
        assert_eq!(pairs(&run_on(&plan, "moves --format json")), json!({}));
        let review = run_on(&plan, "review").stdout;
        assert!(review.contains(doubt) && !review.contains("probably moved"));
    }
}

#[test]
fn twins_follow_the_named_objects_of_their_module() {
    let changes = [("a", "y"), ("b", "x")].map(|(old, new)| {
        [
            ("named", json!({"name": old})),
            ("twin", json!({"length": 8})),
        ]
        .map(|(name, values)| {
            let [from, to] = [old, new].map(|it| format!("module.{it}.b_c.{name}"));
            renamed(&from, &to, values)
        })
    });
    let text = run_on(&plan_of(changes.as_flattened().as_flattened()), "moves").stdout;
    assert_eq!(
        blocks(&text),
        ["module.a > module.y", "module.b > module.x"]
    );
}

#[test]
fn a_rule_for_every_protocol_is_paired_whatever_its_ports() {
    let rule = |port| json!({"protocol": "-1", "from_port": port, "to_port": port});
    let changes = [
        change("b_rule.a", "delete", rule(0)),
        change("b_rule.z", "create", rule(-1)),
    ];
    assert_eq!(pairs_of(&changes), json!({"b_rule.a": "b_rule.z"}));
}

#[test]
fn says_what_stays_unpaired_and_what_is_still_replaced() {
    let bucket = |name, lock| json!({"bucket": name, "object_lock_enabled": lock});
    let plan = plan_of(&[
        change("aws_s3_bucket.a", "delete", bucket("logs", false)),
        change("aws_s3_bucket.b", "create", bucket("logs", true)),
        change("aws_s3_bucket.c", "delete", bucket("one", false)),
        change("aws_s3_bucket.d", "create", bucket("two", false)),
    ]);
    let warnings = run_on(&plan, "moves").stderr;
    for part in [
        "aws_s3_bucket.b: even if moved, it will still be replaced, for its object_lock_enabled",
        "unpaired: 1 of 2",
        "aws_s3_bucket.c: the nearest, aws_s3_bucket.d, differs or may differ in bucket",
    ] {
        assert!(warnings.contains(part), "{part}\n{warnings}");
    }
}

/// The plan for a counted list of names, one letter each.
fn counted(old: &str, new: &str) -> Value {
    let changes = (0..old.len().max(new.len())).map(|at| {
        let [before, after] = [old, new].map(|it| it.get(at..=at).map(|it| json!({"name": it})));
        let actions = match (&before, &after) {
            (None, _) => json!(["create"]),
            (_, None) => json!(["delete"]),
            _ if before == after => json!(["no-op"]),
            _ => json!(["delete", "create"]),
        };
        let mut change = change(&format!("b_c.d[{at}]"), "create", Value::Null);
        change["change"] = json!({"actions": actions, "before": before, "after": after});
        change
    });
    plan_of(&changes.collect::<Vec<_>>())
}

#[test]
fn the_commands_for_a_shift_keep_every_object() {
    for (old, new, summary) in [
        ("abc", "bc", r#"shift by one: only "a" need go"#),
        ("abcde", "ade", r#"shift by 2: only "b", "c" need go"#),
        ("bc", "abc", r#"shift by one: only "a" need be created"#),
        ("abcd", "cadb", "shift: only the order changes"),
        (
            "abc",
            "xab",
            r#"shift by one: only "c" need go, and "x" be created"#,
        ),
    ] {
        let plan = counted(old, new);
        assert!(
            run_on(&plan, "review").stdout.contains(summary),
            "{summary}"
        );
        let mut state: std::collections::BTreeMap<usize, char> = old.chars().enumerate().collect();
        let text = run_on(&plan, "moves").stdout;
        for command in text.lines().filter(|it| it.contains(" state mv ")) {
            let indexes = Vec::from_iter(command.split(['[', ']']).flat_map(str::parse::<usize>));
            let object = state.remove(&indexes[0]).unwrap();
            assert_eq!(state.insert(indexes[1], object), None, "{text}");
        }
        for (at, name) in new.chars().enumerate() {
            assert_eq!(
                state.get(&at),
                old.contains(name).then_some(&name),
                "{text}"
            );
        }
    }
    assert_eq!(run_on(&counted("abc", "xy"), "moves").stdout, "");
}

#[test]
fn a_shift_names_no_secret() {
    let mut plan = counted("abc", "bc");
    let first = &mut plan["resource_changes"][0]["change"];
    first["before"]["name"] = json!("CANARY-first-9000");
    first["before_sensitive"] = json!({"name": true});
    for words in ["moves", "review"] {
        let text = run_on(&plan, words).stdout;
        assert!(
            text.contains("only [0] need go") && !has_canary(&text),
            "{text}"
        );
    }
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

#[test]
fn a_block_leads_to_the_start_of_one_with_the_same_destination() {
    let plan = golden("../tests/fixtures/moves/destination-has-a-block.bin");
    let sandbox = Sandbox::new();
    sandbox.write("plan.bin", std::fs::read(plan).unwrap());
    assert_eq!(
        blocks(&sandbox.run("moves plan.bin").clean()),
        ["terraform_data.db > module.db.terraform_data.main"]
    );
}
