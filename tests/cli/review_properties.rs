//! What holds for the text of any review. The plans are random, with a fixed seed.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// How an item says that some of its edits are in a common one.
const REMINDER: &str = "(and the common edit";

/// No two count as the same, and many differ only in what is easy to lose.
const STRINGS: &[&str] = &[
    "",
    "0",
    "a",
    "a ",
    "a, b",
    "null",
    "a\n",
    "a\nb",
    "a\nb\n",
    "a\nb\n\n",
    "a \nb\n",
    "\"a \"\nb\n",
    "a\r\nb\r\n",
    "a\r\nb\n",
    "a\\r\nb\n",
    "a\nc\n",
    "a\r\nc\r\n",
    "[]",
    "[0]",
    "{\"a\":0}",
    "{\"a\":1}",
    "{\"a\":0,\"a\":1}",
    "{\"a\":null}",
    "a: 0\n",
    "a: 1\n",
    "a: no\n",
    "a: 'no'\n",
    "on: 0\n",
    "'on': 0\n",
    "#cloud-config\na: 0\n",
    "a: 0\n#cloud-config\n",
    "- a: 0\n- a: 1\n",
    "a: 0\n---\na: 1\n",
    "YSBsb25nZXIgdGV4dA==",
    "YSBsb25nZXIgdGVzdA==",
    "a longer text",
    "a longer test",
];

fn leaf() -> impl Strategy<Value = Value> {
    let others = vec![
        Value::Null,
        json!(false),
        json!(0),
        json!(1),
        json!([]),
        json!({}),
    ];
    prop_oneof![
        3 => prop::sample::select(STRINGS).prop_map(Value::from),
        1 => prop::sample::select(others),
    ]
}

fn value() -> impl Strategy<Value = Value> {
    leaf().prop_recursive(2, 8, 3, |inner| {
        let key = prop::sample::select(&["a", "b", "0"][..]);
        let names = prop::sample::subsequence(&["p", "q", "r", "0"][..], 0..4).prop_shuffle();
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((key, inner.clone()), 0..3).prop_map(Value::from_iter),
            (names, inner).prop_map(|(names, a)| names
                .iter()
                .map(|name| json!({"name": name, "a": a}))
                .collect()),
        ]
    })
}

/// Follows `way` down, and there inserts, removes, reorders or replaces.
fn mutated(mut root: Value, (way, new): &(Vec<usize>, Value)) -> Value {
    fn mutate(value: &mut Value, way: &[usize], new: Value) {
        match (value, way) {
            (Value::Array(elements), [last]) => match last % 3 {
                0 => elements.insert(last % (elements.len() + 1), new),
                1 => drop(elements.pop()),
                _ => elements.reverse(),
            },
            (Value::Array(elements), [step, rest @ ..]) if !elements.is_empty() => {
                let index = step % elements.len();
                mutate(&mut elements[index], rest, new);
            }
            (Value::Object(members), [step, rest @ ..]) if !members.is_empty() => {
                let index = step % members.len();
                mutate(members.values_mut().nth(index).unwrap(), rest, new);
            }
            (value, _) => *value = new,
        }
    }
    mutate(&mut root, way, new.clone());
    root
}

/// Families of changes, each a change and a few that are nearly it.
fn changes(families: usize) -> Vec<Value> {
    let mutation = || (prop::collection::vec(0..12_usize, 0..4), leaf());
    let family = (value(), mutation(), mutation(), mutation());
    let mut runner = TestRunner::deterministic();
    let change = |action: &str, before: Value, after: Value| json!({"actions": [action], "before": before, "after": after});
    let object = |input: &Value| json!({"input": input});
    let mut changes = Vec::new();
    for _ in 0..families {
        let (before, edit, first, second) = family.new_tree(&mut runner).unwrap().current();
        let after = mutated(before.clone(), &edit);
        changes.push(change("update", object(&before), object(&after)));
        for variation in [first, second] {
            let [old, new] = [&before, &after].map(|side| mutated(side.clone(), &variation));
            for (old, new) in [(&old, &after), (&before, &new), (&old, &new)] {
                changes.push(change("update", object(old), object(new)));
            }
            changes.push(change("create", Value::Null, object(&new)));
            changes.push(change("delete", object(&old), Value::Null));
        }
    }
    changes
}

fn plan<'c>(changes: impl IntoIterator<Item = (usize, &'c Value)>) -> String {
    let resources = changes.into_iter().map(|(number, change)| {
        json!({"address": format!("terraform_data.r{number}"), "mode": "managed", "type": "terraform_data", "name": format!("r{number}"), "provider_name": "terraform.io/builtin/terraform", "change": change})
    });
    json!({"format_version": "1.2", "resource_changes": Vec::from_iter(resources)}).to_string()
}

/// The report of a plan with nothing but the change, for each change.
fn review_each(changes: &[Value], flags: &str) -> Vec<String> {
    let plans: String = changes
        .iter()
        .map(|change| plan([(0, change)]) + "\n")
        .collect();
    let text = Sandbox::new()
        .write("in", plans)
        .run(&format!("review {flags} in"))
        .clean();
    let reports = text.split("\n=== ").skip(1);
    let mut reports: Vec<String> = reports
        .map(|report| report.split_once('\n').unwrap().1.into())
        .collect();
    for index in 0..reports.len() {
        if let Some(rest) = reports[index].strip_prefix("The same changes as in (") {
            let first: usize = rest.split(' ').next().unwrap().parse().unwrap();
            reports[index] = reports[first - 1].clone();
        }
    }
    assert_eq!(reports.len(), changes.len());
    reports
}

#[test]
fn different_plans_never_get_the_same_whole_report() {
    let mut changes = changes(150);
    for before in STRINGS {
        let update = |after| json!({"actions": ["update"], "before": {"input": before}, "after": {"input": after}});
        changes.extend(STRINGS.iter().map(update));
    }
    let mut seen = HashMap::new();
    for (report, change) in review_each(&changes, "--context all")
        .into_iter()
        .zip(&changes)
    {
        assert_eq!(
            *seen.entry(report.clone()).or_insert(change),
            change,
            "{report}"
        );
    }
}

#[test]
fn every_line_under_a_group_is_in_each_members_own_review() {
    let mut changes = changes(40);
    // With a destroy beside it, a create may be a move, which it is not when alone.
    changes.retain(|change| change["actions"] != json!(["delete"]));
    // The same edit, with other folds beside it.
    for (index, change) in changes
        .clone()
        .into_iter()
        .enumerate()
        .filter(|(index, _)| index % 3 == 0)
    {
        let mut twin = change;
        if twin["actions"][0] == "update" && index % 2 == 0 {
            twin["after"]["triggers_replace"] = json!([]);
        }
        changes.push(twin);
    }
    let alone = review_each(&changes, "");
    let sandbox = Sandbox::new();
    let text = sandbox
        .write("in", plan(changes.iter().enumerate()))
        .run("review in")
        .clean();

    let (mut members, mut in_group, mut checked) = (Vec::<usize>::new(), false, 0);
    for line in text.lines() {
        match line.len() - line.trim_start().len() {
            _ if line.is_empty() => {}
            ..4 => {
                in_group = line.contains("one change") || line.contains("common to");
                members.clear();
            }
            _ if line.contains(REMINDER) => {}
            4 if in_group => {
                let numbers = line
                    .trim()
                    .split(", ")
                    .map(|address| &address["terraform_data.r".len()..]);
                members.extend(numbers.map(|number| number.parse::<usize>().unwrap()));
            }
            _ => {
                for own in members.iter().map(|&member| &alone[member]) {
                    assert!(
                        own.lines().any(|found| found == line),
                        "no {line:?} in {own}"
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 200, "{checked}");
}

/// The edits under each address of a text, with the key put back. It can read a list of instances
/// as `a["x"], a["y"]` or as `a["x", "y"]`.
fn edits_by_key(text: &str) -> HashMap<String, Vec<String>> {
    let (mut edits, mut keys) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for line in text.lines().skip(1) {
        let indent = line.len() - line.trim_start().len();
        if indent < 4 {
            keys.clear();
        }
        if indent < 6 {
            keys.extend(line.split('"').skip(1).step_by(2));
        } else if !line.contains(REMINDER) && !line.contains("<key> stands for") {
            for &key in &keys {
                edits
                    .entry(key.into())
                    .or_default()
                    .push(line.replace("<key>", key));
            }
        }
    }
    edits.values_mut().for_each(|lines| lines.sort());
    edits
}

#[test]
fn with_its_key_put_back_each_instance_has_exactly_its_own_edits() {
    let updates = changes(12)
        .into_iter()
        .filter(|change| change["actions"][0] == "update");
    let mut resources = Vec::new();
    for (block, change) in updates.enumerate() {
        for _ in 0..3 {
            let number = resources.len();
            let (key, mut change) = (format!("k{number}"), change.clone());
            // Some have a neighbour's key, or miss the edit that the others share.
            let named = if number % 7 == 0 { "k1" } else { &key };
            let release = if number % 11 == 0 { 41 } else { 42 };
            change["before"]["triggers_replace"] = json!({"name": "k1", "release": 41});
            change["after"]["triggers_replace"] =
                json!({"name": format!("app-{named}"), "release": release});
            resources.push(json!({"address": format!("terraform_data.r{block}[\"{key}\"]"), "mode": "managed", "type": "terraform_data", "name": format!("r{block}"), "index": key, "provider_name": "terraform.io/builtin/terraform", "change": change}));
        }
    }
    let plan = |resources: &[Value]| {
        json!({"format_version": "1.2", "resource_changes": resources}).to_string() + "\n"
    };
    let review = |plans: String| Sandbox::new().write("in", plans).run("review in").clean();
    let together = review(plan(&resources));
    assert!(together.matches("app-<key>").count() > 20, "{together}");
    assert_eq!(together.matches("41 -> 42").count(), 1, "{together}");
    let alone = edits_by_key(&review(resources.chunks(1).map(plan).collect()));
    let together = edits_by_key(&together);
    assert_eq!(alone.len(), resources.len());
    for (key, lines) in &alone {
        assert_eq!(&together[key], lines, "{key}");
    }
}

#[test]
fn secrets_that_differ_are_not_one_change() {
    let rotation = |after| json!({"actions": ["update"], "before": {"input": "CANARY1"}, "after": {"input": after}, "before_sensitive": {"input": true}, "after_sensitive": {"input": true}});
    let changes = [rotation("CANARY2"), rotation("CANARY3")];
    let text = Sandbox::new()
        .write("in", plan(changes.iter().enumerate()))
        .run("review in")
        .clean();
    assert_eq!(text.matches("stays hidden").count(), 2, "{text}");
}
