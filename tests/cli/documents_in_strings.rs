//! Generated JSON and YAML documents, through every output.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Sandbox;

/// Scalars as they are written. The first `IN_JSON` are valid in JSON too.
#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "1", "-0", "1.10", "1e999", "99999999999999999999", "true", "null", "\"yes\"", "\"é\\n<\\u0000\"",
    "\"(sensitive value 2)\"", "\"{\\\"a\\\":1}\"", "\"a: 0644\\nb: on\\n\"", "[]", "{}",
    "0644", "0o7", "0x1F", "yes", "No", "on", "True", "NULL", "~", "+1", ".5", "1.", "1_000", "12:30",
    "2024-01-02", "2024-01-02T03:04:05Z", ".inf", "-.inf", ".nan", "=", "<<", "1.2.3", "'0644'", "a b",
];
const IN_JSON: usize = 14;

/// Two documents of one shape, which differ in some scalars and members.
fn documents() -> impl Strategy<Value = [String; 2]> {
    any::<bool>().prop_flat_map(|is_json| {
        let scalar =
            prop::sample::select(&SCALARS[..if is_json { IN_JSON } else { SCALARS.len() }]);
        let scalars = [scalar.clone(), scalar].prop_map(|pair| pair.map(String::from));
        let value = scalars.prop_recursive(2, 6, 3, |inner| {
            (
                prop::collection::vec(inner, 1..4),
                any::<bool>(),
                0..2_usize,
            )
                .prop_map(|(items, is_list, skipped)| {
                    [0, 1].map(|side| {
                        let items = items.iter().zip(["name", "on", "a.b"]).skip(side * skipped);
                        let items = items.map(|(item, key)| match is_list {
                            true => item[side].clone(),
                            false => format!("\"{key}\": {}", item[side]),
                        });
                        let items = Vec::from_iter(items).join(", ");
                        if is_list {
                            format!("[{items}]")
                        } else {
                            format!("{{{items}}}")
                        }
                    })
                })
        });
        prop::collection::vec(value, 4..9).prop_map(move |values| {
            [0, 1].map(|side| {
                let members = values.iter().enumerate();
                let members = Vec::from_iter(
                    members.map(|(at, value)| format!("\"k{at}\": {}\n", value[side])),
                );
                if is_json {
                    format!("{{{}}}", members.join(","))
                } else {
                    members.concat()
                }
            })
        })
    })
}

/// A plan that updates one `terraform_data` for each pair of documents.
fn plan(pairs: &[[String; 2]], old: usize, new: usize) -> String {
    let changes = pairs.iter().enumerate().map(|(at, pair)| {
        json!({
            "address": format!("terraform_data.a[{at}]"), "mode": "managed", "type": "terraform_data",
            "name": "a", "index": at, "provider_name": "terraform.io/builtin/terraform",
            "change": {"actions": ["update"], "before": {"input": pair[old]}, "after": {"input": pair[new]}},
        })
    });
    json!({
        "format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
        "resource_changes": Vec::from_iter(changes),
    })
    .to_string()
}

fn with_plans(pairs: &[[String; 2]]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", plan(pairs, 0, 0));
    sandbox.write("b.json", plan(pairs, 0, 1));
    sandbox
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, max_shrink_iters: 20, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_output_takes_any_document(pairs in prop::collection::vec(documents(), 60)) {
        let sandbox = with_plans(&pairs);
        for (words, code) in [
            ("review b.json", 0),
            ("review b.json --context all", 0),
            ("review b.json --format markdown", 0),
            ("review b.json --format html", 0),
            ("review b.json --format json", 0),
            ("review b.json --format json --context all", 0),
            ("check b.json", 0),
            ("check b.json --format json", 0),
            ("check b.json --format sarif", 0),
            ("check b.json --format github", 0),
            ("diff a.json b.json", 2),
            ("diff a.json b.json --format json", 2),
            ("diff a.json b.json --ignore *.input", 0),
            ("snapshot b.json b.snap --update", 0),
            ("snapshot b.json b.snap", 0),
            ("snapshot a.json b.snap", 2),
            ("show b.json", 0),
            ("show b.json --redact", 0),
            ("show b.json -json --redact", 0),
            ("show b.json -json --extended", 0),
            ("get b.json terraform_data.a[0].input", 0),
        ] {
            let run = sandbox.run(words);
            prop_assert_eq!(run.code, code, "{}: {}", words, run.stderr);
            if [" json", "-json", "sarif"].iter().any(|format| words.contains(format)) {
                let parsed = serde_json::from_str::<serde::de::IgnoredAny>(&run.stdout);
                prop_assert!(parsed.is_ok(), "{words}: {parsed:?}");
            }
        }
    }
}

#[test]
fn json_has_a_bare_yaml_word_as_a_string() {
    let sandbox =
        with_plans(&[["mode: 0644\nrun: yes\n", "mode: 0600\nrun: +1\n"].map(String::from)]);
    let report: Value =
        serde_json::from_str(&sandbox.run("diff a.json b.json --format json").stdout).unwrap();
    let expected = json!([
        {"path": "after.input.mode", "a": "0644", "b": "0600"},
        {"path": "after.input.run", "a": "yes", "b": "+1"},
    ]);
    assert_eq!(report["items"][0]["differences"], expected);
    let review = sandbox.run("review b.json --format json").stdout;
    assert!(
        review.contains("\"0600\"") && review.contains("\"yes\""),
        "{review}"
    );
}

#[test]
fn diff_shows_that_a_word_loses_its_quotes() {
    let sandbox = with_plans(&[["a: 'yes'\nb: 1\n", "a: yes\nb: 2\n"].map(String::from)]);
    let text = sandbox.run("diff a.json b.json").stdout;
    assert!(
        text.contains("- a: 'yes'") && text.contains("+ a: yes"),
        "{text}"
    );
}
