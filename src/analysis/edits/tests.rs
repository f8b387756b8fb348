//! No difference is lost, and only what is on the list counts as the same.

use proptest::prelude::*;

use super::*;
use crate::embedded::Encoding;
use crate::value::{Type, json::parse};

fn differ(mode: Mode) -> Differ<'static> {
    Differ {
        mode,
        ..Differ::default()
    }
}

fn between_strings(before: &str, after: &str) -> Vec<Edit> {
    Differ::default().edits(&Value::String(before.into()), &Value::String(after.into()))
}

fn value() -> impl Strategy<Value = Value<'static>> {
    let texts = prop::sample::select(vec![
        "",
        "a",
        "b",
        "a\nb\n",
        "a\r\nb\r\n",
        "a\nb",
        "[1]",
        "[ 1 ]",
        "a: 1\n",
        "a:  1\n",
        "a: 1 # b\n",
        "YSBsb25nZXIgdGV4dA==",
        "YSBsb25nZXIgdGV4dA",
        r#"{"Statement":{"Effect":"Allow","Action":["a","b"]}}"#,
        r#"{"Statement":[{"Effect":"Allow","Action":["b","a"]}]}"#,
    ]);
    let leaf =
        prop_oneof![6 => texts.prop_map(|text| Value::String(text.into())), 1 => Just(Value::Null)];
    leaf.prop_recursive(2, 8, 3, |inner| {
        let name = prop::sample::select(vec!["name", "a"]).prop_map(Into::into);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::Array),
            prop::collection::vec((name, inner), 0..3).prop_map(Value::object),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn unequal_values_have_an_edit(before in value(), after in value()) {
        for mode in [Mode::Changes, Mode::Exact, Mode::WithUnchanged] {
            let edits = differ(mode).edits(&before, &after);
            prop_assert_eq!(edits.iter().any(Edit::is_change), before != after);
        }
    }

    #[test]
    fn a_lists_edits_lead_to_the_new_list(
        before in prop::collection::vec(0..5_i64, 0..8),
        after in prop::collection::vec(0..5_i64, 0..8),
    ) {
        let list = |numbers: &[i64]| numbers.iter().copied().map(Value::Int).collect::<Vec<_>>();
        let mut left: Vec<_> = list(&before).into_iter().map(Some).collect();
        let (mut placed, mut changed) = (vec![None; after.len()], Vec::new());
        for edit in Differ::default().edits(&Value::Array(list(&before)), &Value::Array(list(&after))) {
            let [Segment::Element(Element { index, .. })] = edit.path.0[..] else { panic!() };
            match edit.kind {
                Kind::Remove => left[index] = None,
                Kind::Add => placed[index] = edit.after,
                Kind::Move { from, to } => placed[to] = left[from].take(),
                _ => changed.push((index, edit.after)),
            }
        }
        let mut left = left.into_iter().flatten();
        placed.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = left.next());
        changed.into_iter().for_each(|(index, value)| placed[index] = value);
        prop_assert_eq!(left.next(), None);
        prop_assert_eq!(placed.into_iter().flatten().collect::<Vec<_>>(), list(&after));
    }
}

#[test]
fn a_path_goes_on_into_a_document() {
    let document = |port| {
        let text = format!(r#"{{"rules":[{{"name":"web","port":{port}}}]}}"#);
        Value::object(vec![("policy".into(), Value::String(text.into()))])
    };
    let [edit] = &Differ::default().edits(&document(80), &document(443))[..] else {
        panic!()
    };
    assert_eq!(edit.path.to_path().to_string(), "policy.rules[0].port");
    assert_eq!(Vec::from_iter(edit.path.encodings()), [Encoding::Json]);
    assert_eq!(
        (&edit.before, &edit.after),
        (&Some(Value::Int(80)), &Some(Value::Int(443)))
    );
}

#[test]
fn a_set_has_no_order_and_a_list_has() {
    let before = parse(r#"[{"name":"a"},{"name":"b"},{"name":"c"}]"#).unwrap();
    let after = parse(r#"[{"name":"b"},{"name":"c"},{"name":"a"}]"#).unwrap();
    let kinds = Vec::from_iter(
        Differ::default()
            .edits(&before, &after)
            .iter()
            .map(|edit| edit.kind),
    );
    assert_eq!(kinds, [Kind::Move { from: 0, to: 2 }]);

    let ty = Type::parse(r#"["set","dynamic"]"#).unwrap();
    let of_set = |mode| {
        Differ {
            value_schema: ValueSchema::Typed(&ty),
            ..differ(mode)
        }
        .edits(&before, &after)
    };
    assert_eq!(of_set(Mode::Changes), []);
    assert_eq!(
        of_set(Mode::Exact)[0].note,
        Some(Note::Same(Same::SetOrder))
    );
}

#[test]
fn layout_counts_as_the_same() {
    for (before, after, same) in [
        (
            r#"{"a":1,"b":"c:"}"#,
            r#"{ "b": "\u0063:", "a": 1 }"#,
            Same::JsonLayout,
        ),
        (
            "a: [x]\nb: 1\n",
            "\"b\": 1\na:\n  - 'x'\n",
            Same::YamlLayout,
        ),
        (
            "YSBsb25nZXIgdGV4dA==",
            "YSBsb25n\nZXIgdGV4dA",
            Same::Packing,
        ),
    ] {
        let notes = Vec::from_iter(
            between_strings(before, after)
                .into_iter()
                .map(|edit| edit.note),
        );
        assert_eq!(notes, [Some(Note::Same(same))]);
    }
}

#[test]
fn what_a_reader_may_act_on_is_a_change() {
    for (before, after) in [
        ("a b", "a  b"),
        (r#"{"a":2}"#, r#"{"a":1,"a":2}"#),
        (r#"{"a":null}"#, r#"{"a":[]}"#),
        (r#"{}"#, r#"{"a":null}"#),
        ("{\"a\":1}\n", "a: 1\n"),
        ("a: '12:30'\n", "a: 12:30\n"),
        ("a: '2024-01-02'\n", "a: 2024-01-02\n"),
        ("a: 'True'\n", "a: True\n"),
        ("'on': 1\n", "on: 1\n"),
        ("- a: 1\n- b: 2\n", "a: 1\n---\nb: 2\n"),
        ("#cloud-config\na: 1\n", "a: 1\n#cloud-config\n"),
        ("#cloud-config\na: 1\n", "\n#cloud-config\na: 1\n"),
        ("a: 1 # keep\nb: 2\n", "a: 1\nb: 2 # keep\n"),
        ("#!/bin/sh\necho: a b\n", "#!/bin/sh\necho: a\n b\n"),
        ("a: 1\nb: 2\n", "a: 1\r\nb: 2\r\n"),
    ] {
        let edits = between_strings(before, after);
        assert!(
            edits.iter().any(|edit| !edit.is_minor()),
            "{before:?} to {after:?}"
        );
    }
}
