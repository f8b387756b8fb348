use serde_json::{Value as Json, json};

use super::{Changed, trace};

fn names(list: &[&str]) -> Vec<String> {
    list.iter().map(|&name| name.into()).collect()
}

/// Replaced because of an edit to `name`.
fn edited(address: &str) -> Changed<'_> {
    Changed {
        address,
        is_new: true,
        is_replaced: true,
        forcing: names(&["name"]),
        changed: names(&["id", "name"]),
        unknown: names(&["id"]),
        ..Changed::default()
    }
}

/// Replaced because `input` becomes unknown.
fn forced(address: &str) -> Changed<'_> {
    Changed {
        forcing: names(&["input"]),
        changed: names(&["id", "input"]),
        unknown: names(&["id", "input"]),
        ..edited(address)
    }
}

fn uses(references: &[&str]) -> Json {
    json!({"references": references})
}

fn resource(address: &str, input: &[&str]) -> Json {
    json!({"address": address, "expressions": {"name": {}, "input": uses(input)}})
}

fn resources(list: &[(&str, &[&str])]) -> Json {
    json!({"resources": list.iter().map(|(address, input)| resource(address, input)).collect::<Vec<_>>()})
}

/// The root and the predecessor of each change.
fn traced(module: Json, facts: Json, changes: &[Changed]) -> Vec<Option<(usize, usize)>> {
    let text =
        json!({"configuration": {"root_module": module}, "tfjson": {"modules": facts}}).to_string();
    let plan = crate::read::json::plan(&text, "tofu-1.11.5".parse().unwrap()).unwrap();
    let causes = trace(&plan.configuration, plan.extension.as_ref(), changes);
    causes
        .iter()
        .map(|cause| cause.map(|cause| (cause.root, cause.through)))
        .collect()
}

#[test]
fn passes_through_updates_and_reads() {
    let module = resources(&[
        ("t.a", &[]),
        ("t.b", &["t.a.id", "t.a"]),
        ("data.t.c", &["t.b.input", "t.b"]),
        ("t.d", &["data.t.c.id", "data.t.c"]),
    ]);
    let kept = |address| Changed {
        is_new: false,
        is_replaced: false,
        forcing: vec![],
        ..forced(address)
    };
    let changes = [
        edited("t.a"),
        kept("t.b"),
        Changed {
            is_read: true,
            ..kept("data.t.c")
        },
        forced("t.d"),
    ];
    assert_eq!(
        traced(module, json!({}), &changes),
        [None, None, None, Some((0, 2))]
    );
}

#[test]
fn an_attribute_that_stays_is_no_cause() {
    let module = resources(&[("t.a", &[]), ("t.b", &["t.a.zone", "t.a"])]);
    assert_eq!(
        traced(module, json!({}), &[edited("t.a"), forced("t.b")]),
        [None, None]
    );
}

#[test]
fn a_known_value_follows_only_the_part_that_it_uses() {
    let module = resources(&[
        ("t.a", &[]),
        ("t.b", &["local.all.name", "local.all"]),
        ("t.c", &["local.all.size", "local.all"]),
        ("t.d", &["t.a.id", "t.a"]),
    ]);
    let facts = json!({"": {"locals": {"all": uses(&["t.a.name", "t.a"])}}});
    let known = |address| Changed {
        unknown: names(&["id"]),
        ..forced(address)
    };
    let changes = [edited("t.a"), known("t.b"), known("t.c"), known("t.d")];
    assert_eq!(
        traced(module, facts, &changes),
        [None, Some((0, 0)), None, None]
    );
}

#[test]
fn prefers_the_same_key_and_does_not_choose_among_others() {
    let module = resources(&[
        ("t.a", &[]),
        ("t.b", &["t.a", "count.index"]),
        ("t.c", &["t.a[1].id", "t.a[1]", "t.a"]),
        ("t.d", &["t.a[7].id", "t.a[7]", "t.a"]),
    ]);
    let changes = [
        edited("t.a[0]"),
        edited("t.a[1]"),
        forced("t.b[1]"),
        forced("t.b[2]"),
        forced("t.c"),
        forced("t.d"),
    ];
    assert_eq!(
        traced(module.clone(), json!({}), &changes),
        [None, None, Some((1, 1)), None, Some((1, 1)), None]
    );
    assert_eq!(
        traced(module, json!({}), &[edited("t.a[0]"), forced("t.b[2]")]),
        [None, Some((0, 0))]
    );
}

#[test]
fn follows_each_value_to_its_instance() {
    let mut module = resources(&[("t.a", &[]), ("t.b", &["each.value.id", "each.value"])]);
    module["resources"][1]["for_each_expression"] = uses(&["t.a"]);
    let changes = [
        edited(r#"t.a["x.\"["]"#),
        edited(r#"t.a["y"]"#),
        forced(r#"t.b["y"]"#),
        forced(r#"t.b["x.\"["]"#),
    ];
    assert_eq!(
        traced(module, json!({}), &changes),
        [None, None, Some((1, 1)), Some((0, 0))]
    );
}

#[test]
fn follows_dynamic_blocks_locals_and_triggers() {
    let module = resources(&[("t.a", &[]), ("t.b", &[]), ("t.c", &[])]);
    let facts = json!({"": {
        "locals": {"ids": uses(&["t.a.id", "t.a"])},
        "resources": {
            "t.b": {"dynamic_blocks": [{"path": ["input"], "for_each": uses(&["local.ids"]), "expressions": {"id": uses(&["input.value"])}}]},
            "t.c": {"lifecycle": {"replace_triggered_by": ["t.a.zone", "t.b"]}},
        },
    }});
    let changes = [
        edited("t.a"),
        forced("t.b"),
        Changed {
            by_trigger: true,
            forcing: vec![],
            ..edited("t.c")
        },
    ];
    assert_eq!(
        traced(module.clone(), facts, &changes),
        [None, Some((0, 0)), Some((0, 1))]
    );
    assert_eq!(traced(module, Json::Null, &changes), [None; 3]);
}

#[test]
fn cycles_end() {
    let module = resources(&[
        ("t.a", &["t.b.id"]),
        ("t.b", &["t.a.id"]),
        ("t.c", &["local.x", "t.c.id"]),
    ]);
    let facts = json!({"": {"locals": {"x": uses(&["local.x"])}}});
    assert_eq!(
        traced(
            module,
            facts,
            &[forced("t.a"), forced("t.b"), forced("t.c")]
        ),
        [None, Some((0, 0)), None]
    );
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let addresses: Vec<_> = (0..50_000).map(|at| format!("t.r{at}")).collect();
    let list: Vec<_> = addresses
        .iter()
        .enumerate()
        .map(|(at, address)| resource(address, &[&format!("t.r{}.id", at + 1)]))
        .collect();
    let changes: Vec<_> = addresses.iter().map(|address| forced(address)).collect();
    let causes = traced(json!({"resources": list}), json!({}), &changes);
    assert_eq!([causes[0], causes[49_999]], [Some((49_999, 1)), None]);
}

#[test]
fn stays_in_each_of_many_module_instances() {
    let mut inner = resources(&[("t.b", &["var.id"])]);
    inner["outputs"] = json!({"id": {"expression": uses(&["t.b.id", "t.b"])}});
    let mut module = resources(&[
        ("t.a", &[]),
        ("t.c", &["module.m", "count.index"]),
        ("t.d", &["module.m"]),
    ]);
    module["module_calls"] = json!({"m": {"count_expression": {}, "expressions": {"id": uses(&["t.a", "count.index"])}, "module": inner}});
    let addresses: Vec<_> = (0..10_000)
        .map(|at| {
            [
                format!("t.a[{at}]"),
                format!("module.m[{at}].t.b"),
                format!("t.c[{at}]"),
                format!("t.d[{at}]"),
            ]
        })
        .collect();
    let changes: Vec<_> = addresses
        .iter()
        .flat_map(|[a, b, c, d]| [edited(a), forced(b), forced(c), forced(d)])
        .collect();
    for (at, causes) in traced(module, json!({}), &changes).chunks(4).enumerate() {
        let root = 4 * at;
        assert_eq!(
            causes,
            [None, Some((root, root)), Some((root, root + 1)), None]
        );
    }
}
