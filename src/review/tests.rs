//! No change is ever lost.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::edits::{Place, finish};
use super::{Edit, EditKind};
use crate::schema::guide::Guide;
use crate::value::{Shape, Type, Value};

/// Strings are tokens such as `t12.`, alone or inside documents, so that each can be looked for.
fn value() -> impl Strategy<Value = Value<'static>> {
    let token = || (0..40).prop_map(|number: i32| format!("t{number}."));
    let text =
        |strategy: BoxedStrategy<String>| strategy.prop_map(|text| Value::String(text.into()));
    let leaf = prop_oneof![
        4 => text(token().boxed()),
        1 => Just(Value::Null),
        1 => Just(Value::String("".into())),
        1 => text(prop::collection::vec(token(), 1..6).prop_map(|lines| lines.join("\n")).boxed()),
        1 => text((token(), token()).prop_map(|(a, b)| format!("a: {a} # {b}\nb: 1\n")).boxed()),
        1 => text((token(), token()).prop_map(|(a, b)| format!(r#"{{"Statement":{{"Effect":"Allow","Action":["{a}","{b}"]}}}}"#)).boxed()),
        1 => text(token().prop_map(|word| format!("{0} {word} {0}", "long ".repeat(20))).boxed()),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let name = prop::sample::select(vec!["name", "a", "b"]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::Array),
            prop::collection::vec((name, inner), 0..3).prop_map(|members| Value::object(
                members
                    .into_iter()
                    .map(|(name, value)| (name.into(), value))
                    .collect()
            )),
        ]
    })
}

/// Follows `way` down, and there replaces, inserts, removes or reorders.
fn mutate(value: &mut Value<'static>, way: &[usize], new: Value<'static>) {
    match (value, way) {
        (Value::Array(elements), [last]) => match last % 3 {
            0 => elements.insert(last % (elements.len() + 1), new),
            1 => drop(elements.pop()),
            _ => elements.reverse(),
        },
        (value, [step, rest @ ..]) if value.elements().len() + value.members().len() > 0 => {
            let count = value.children_mut().count();
            mutate(value.children_mut().nth(step % count).unwrap().1, rest, new);
        }
        (value, _) => *value = new,
    }
}

fn tokens(text: &str) -> BTreeSet<String> {
    (0..40)
        .map(|number| format!("t{number}."))
        .filter(|token| text.contains(token))
        .collect()
}

fn edits(guide: Guide, before: &Value<'static>, after: &Value<'static>) -> Vec<Edit> {
    let wrap = |value: &Value<'static>| Value::object(vec![("x".into(), value.clone())]);
    finish(Place::new(guide, Some(0)).members(&wrap(before), &wrap(after)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_change_shows(before in value(), changes in prop::collection::vec((prop::collection::vec(0..12_usize, 0..4), value()), 1..3)) {
        let mut after = before.clone();
        changes.into_iter().for_each(|(way, new)| mutate(&mut after, &way, new));
        let edits = edits(Guide::Free, &before, &after);
        prop_assert_eq!(edits.is_empty(), before == after);

        let (old, new, shown) = (tokens(&format!("{before:?}")), tokens(&format!("{after:?}")), format!("{edits:?}"));
        if !shown.contains("more line") {
            let lost: Vec<_> = old.symmetric_difference(&new).filter(|token| !shown.contains(*token)).collect();
            prop_assert!(lost.is_empty(), "{lost:?} not in {edits:#?}");
        }
    }

    #[test]
    fn whatever_becomes_unknown_is_named(before in value()) {
        let edits = edits(Guide::Free, &before, &Value::unknown(Shape::Scalar));
        prop_assert_eq!(&edits[0].paths, &["x"]);
    }
}

#[test]
fn a_set_has_no_order_and_a_list_has() {
    let parse = |text| crate::value::json::parse(text).unwrap();
    let (before, after) = (
        parse(r#"[{"name":"a"},{"name":"b"}]"#),
        parse(r#"[{"name":"b"},{"name":"a"}]"#),
    );
    let listed = edits(Guide::Free, &before, &after);
    assert_eq!(
        (listed[0].kind, listed[0].after.as_deref()),
        (EditKind::Change, Some("[b, a]"))
    );
    let ty = Type::parse(r#"["map",["set","dynamic"]]"#).unwrap();
    assert_eq!(edits(Guide::Typed(&ty), &before, &after), []);
}
