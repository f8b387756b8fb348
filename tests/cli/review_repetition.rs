//! What a review says only once, and the typed members of its JSON.

use serde_json::{Value, json};

use crate::support::{Sandbox, has_canary};

fn update(before: Value, after: Value) -> Value {
    json!({"actions": ["update"], "before": before, "after": after})
}

fn input(before: Value, after: Value) -> Value {
    update(json!({"input": before}), json!({"input": after}))
}

/// Reviews `terraform_data` resources. Each `@` in an address stands for the type.
fn review(changes: impl IntoIterator<Item = (impl AsRef<str>, Value)>, flags: &str) -> String {
    let resources = changes.into_iter().map(|(address, change)| {
        let (module, rest) = address.as_ref().split_once("@.").unwrap();
        let (name, key) = rest.split_once('[').unwrap_or((rest, "null]"));
        let mut resource = json!({"address": format!("{module}terraform_data.{rest}"), "mode": "managed", "type": "terraform_data", "name": name, "provider_name": "terraform.io/builtin/terraform", "change": change});
        if key != "null]" {
            resource["index"] = serde_json::from_str(&key[..key.len() - 1]).unwrap();
        }
        resource
    });
    let plan = json!({"format_version": "1.2", "resource_changes": Vec::from_iter(resources)});
    let sandbox = Sandbox::new();
    sandbox.write("in", plan.to_string());
    sandbox.run(&format!("review {flags} in")).clean()
}

fn items(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["plans"][0]["items"].take()
}

#[track_caller]
fn assert_counts(text: &str, expected: &[(&str, usize)]) {
    for (part, count) in expected {
        assert_eq!(text.matches(part).count(), *count, "{part} in\n{text}");
    }
}

#[test]
fn a_noisy_release_says_each_thing_once() {
    let sandbox = Sandbox::with_fixture("faults");
    let text = sandbox.run("review noisy-release.bin").clean();
    let expected = [
        ("~ tags.release: \"41\" -> \"42\"", 1),
        ("-> \"setting <key> for release 42\"", 1),
        ("~ deletion_protection_enabled: true -> false", 1),
        ("tags_all.release", 0),
    ];
    assert_counts(&text, &expected);
    assert!(text.find("\"k2\"").unwrap() < text.find("\"k10\"").unwrap());
    assert!(text.lines().count() <= 55, "{text}");

    let whole = sandbox
        .run("review --context all noisy-release.bin")
        .clean();
    assert_counts(&whole, &[("<key>", 0), ("common", 0)]);
    let json = sandbox
        .run("review --format json noisy-release.bin")
        .clean();
    assert_counts(&json, &[("<key>", 0), ("setting k7 for release 42", 2)]);
    let subjects = |item: &Value| item["subjects"].as_array().unwrap().len();
    assert_eq!(
        items(&json)
            .as_array()
            .unwrap()
            .iter()
            .map(subjects)
            .sum::<usize>(),
        35
    );
}

/// Resources that change `own` in their own way, and `shared` as `shared` says.
fn sharing(count: usize, shared: impl Fn(usize, &mut Value)) -> String {
    let changes = (0..count).map(|n| {
        let mut change = update(
            json!({"input": "old", "triggers_replace": "own"}),
            json!({"input": "new", "triggers_replace": format!("own {n}")}),
        );
        shared(n, &mut change);
        (format!("@.r{n}"), change)
    });
    review(changes, "")
}

#[test]
fn a_common_edit_comes_last_and_only_where_many_share_it() {
    let text = sharing(6, |n, change| {
        if n == 3 {
            change["after"]["input"] = json!("other");
        }
    });
    let expected = [
        ("\"new\"", 1),
        ("\"other\"", 1),
        ("common edit below: input", 5),
    ];
    assert_counts(&text, &expected);
    let (own, common) = text.split_once("common to these 5").unwrap();
    assert!(own.contains("own 5") && !common.contains("r3"), "{text}");
    assert_counts(&sharing(2, |_, _| {}), &[("\"new\"", 2), ("common", 0)]);
}

#[test]
fn secrets_are_a_common_edit_only_if_they_are_the_same() {
    for (kinds, lines) in [(1, 1), (6, 6)] {
        let text = sharing(6, |n, change| {
            change["before"]["input"] = json!({"a": "CANARY-old", "b": "CANARY-old"});
            change["after"]["input"] =
                json!({"a": "CANARY-new", "c": format!("CANARY-{}", n % kinds)});
            for side in ["before_sensitive", "after_sensitive"] {
                change[side] = json!({"input": {"a": true, "b": true, "c": true}});
            }
        });
        assert_counts(&text, &[("+ input.c", lines), ("CANARY", 0)]);
    }
}

#[test]
fn a_replacement_keeps_its_item_and_its_cause() {
    let text = sharing(6, |_, change| {
        change["actions"] = json!(["delete", "create"]);
        change["replace_paths"] = json!([["input"]]);
    });
    assert_counts(
        &text,
        &[("\"new\"  # forces replacement", 6), ("common", 0)],
    );
}

#[test]
fn instances_are_one_item_only_where_their_keys_explain_the_difference() {
    let changes = (0..12).map(|n| {
        let after = json!({"net": format!("10.0.{}.0/24", if n == 7 { 8 } else { n }), "rank": n});
        (format!("@.a[{n}]"), input(json!({}), after))
    });
    let expected = [
        ("\"10.0.<index>.0/24\"", 1),
        ("rank = <index>", 1),
        ("these 11 resources", 1),
        ("\"10.0.8.0/24\"", 1),
        ("<index> stands for", 1),
    ];
    assert_counts(&review(changes, ""), &expected);
}

#[test]
fn the_keys_of_modules_have_placeholders_of_their_own() {
    let changes = ["eu", "us"].into_iter().flat_map(|region| {
        (0..3).map(move |n| {
            let change = input(json!("eu"), json!(format!("{region}-{n}")));
            (format!("module.m[\"{region}\"].@.a[{n}]"), change)
        })
    });
    let expected = [("\"eu\" -> \"<key:module.m>-<index>\"", 1), ("these 6", 1)];
    assert_counts(&review(changes, ""), &expected);
}

#[test]
fn text_that_looks_like_a_placeholder_is_never_templated() {
    let changes = ["a", "b"].map(|key| {
        let change = input(json!("<key>"), json!(format!("app-{key}")));
        (format!("@.a[\"{key}\"]"), change)
    });
    assert_counts(
        &review(changes, ""),
        &[("app-a", 1), ("app-b", 1), ("stands for", 0)],
    );
}

/// The review of a change to the tags of a VPC.
fn tagged(before: Option<[Value; 2]>, after: [Value; 2]) -> String {
    let action = if before.is_some() { "update" } else { "create" };
    let object = |[tags, all]: [Value; 2]| json!({"tags": tags, "tags_all": all});
    let change = json!({"actions": [action], "before": before.map(object), "after": object(after)});
    let resource = json!({"address": "aws_vpc.a", "mode": "managed", "type": "aws_vpc", "name": "a", "provider_name": "registry.terraform.io/hashicorp/aws", "change": change});
    let plan = json!({"format_version": "1.2", "resource_changes": [resource]});
    let sandbox = Sandbox::new();
    sandbox
        .write("in", plan.to_string())
        .run("review in")
        .stdout
}

#[test]
fn tags_all_is_shown_only_where_it_differs() {
    let to = |all| {
        tagged(
            Some([json!({"a": "1"}), json!({"a": "1"})]),
            [json!({"a": "2"}), all],
        )
    };
    assert_counts(&to(json!({"a": "2"})), &[("tags.a", 1), ("tags_all", 0)]);
    assert_counts(&to(json!({"a": "3"})), &[("tags_all.a: \"1\" -> \"3\"", 1)]);
    assert_counts(
        &to(json!({"a": "2", "b": "x"})),
        &[("tags_all.b", 1), ("tags_all", 1)],
    );
    assert_counts(&to(json!({"a": "1"})), &[("tags_all doesn't follow", 1)]);

    let new = |all| tagged(None, [json!({"a": "1"}), all]);
    assert_counts(&new(json!({"a": "1"})), &[("tags = ", 1), ("tags_all", 0)]);
    assert_counts(
        &new(json!({"a": "1", "b": "x"})),
        &[("tags_all.b = \"x\"", 1), ("\"1\"", 1)],
    );
    assert_counts(&new(json!({"b": "x"})), &[("tags_all = { b = \"x\" }", 1)]);
}

#[test]
fn map_keys_sort_as_people_count() {
    let after = json!({"k10": {"n10": 1, "n9": 2}, "k2": 3});
    let text = review([("@.a", input(json!({}), after))], "");
    let at = |part| text.find(part).unwrap();
    assert!(at("k2") < at("k10") && at("n9") < at("n10"), "{text}");
}

#[test]
fn typed_values_tell_null_from_unknown_and_hidden() {
    let mut change = input(
        json!({}),
        json!({"new": {"none": [null], "secret": "CANARY-1", "n": 1.5}}),
    );
    change["after_unknown"] = json!({"input": {"new": {"later": true}}});
    change["after_sensitive"] = json!({"input": {"new": {"secret": true}}});
    let json = review([("@.a[\"k\"]", change)], "--format json");
    assert!(!has_canary(&json));
    let item = &items(&json)[0];
    let expected = json!([{
        "path": ["input", "new"],
        "after": {"later": null, "n": 1.5, "none": [null], "secret": null},
        "after_unknown": {"later": true},
        "after_hidden": {"secret": true},
    }]);
    assert_eq!(item["edits"][0]["changes"], expected);
    let subject = ["type", "name", "index"].map(|name| &item["subjects"][0][name]);
    assert_eq!(subject, ["terraform_data", "a", "k"]);
}

#[test]
fn a_typed_path_has_an_index_only_if_it_is_that_of_each_subject() {
    let change = |at: usize| {
        let rules = |port| {
            let mut rules = vec![json!({"name": "ssh", "port": 22})];
            rules.insert(at, json!({"name": "web", "port": port}));
            json!(json!(rules).to_string())
        };
        input(rules(80), rules(443))
    };
    for (other, index) in [(1, json!(1)), (0, Value::Null)] {
        let json = review(
            [("@.a", change(1)), ("@.b", change(other))],
            "--format json",
        );
        let expected = json!([{
            "path": ["input", index, "port"],
            "labels": [{"step": 1, "label": "web"}],
            "decoded": [{"steps": 1, "encoding": "json"}],
            "before": 80,
            "after": 443,
        }]);
        assert_eq!(items(&json)[0]["edits"][0]["changes"], expected);
    }
}

#[test]
fn a_fold_has_all_of_its_typed_paths() {
    let sandbox = Sandbox::with_fixture("faults");
    let items = items(
        &sandbox
            .run("review --format json noisy-release.bin")
            .clean(),
    );
    let created = items.as_array().unwrap().last().unwrap();
    let fold = created["edits"].as_array().unwrap().last().unwrap();
    assert_eq!(fold["paths"][5], "and 20 more");
    assert_eq!(fold["changes"].as_array().unwrap().len(), 25);
    assert_eq!(
        fold["changes"][1],
        json!({"path": ["acl"], "note": "computed"})
    );
}

#[test]
fn a_number_that_readers_would_refuse_is_a_marked_string() {
    let digits = "9".repeat(400);
    let plan =
        json!({"format_version": "1.2", "output_changes": {"n": update(json!(1), json!("N"))}});
    let sandbox = Sandbox::new();
    sandbox.write("in", plan.to_string().replace("\"N\"", &digits));
    let items = items(&sandbox.run("review --format json in").clean());
    let expected = json!([{"path": [], "before": 1, "after": digits, "after_huge": true}]);
    assert_eq!(items[0]["edits"][0]["changes"], expected);
}
