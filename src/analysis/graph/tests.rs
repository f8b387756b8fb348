use serde_json::{Value as Json, json};

use super::{Dependencies, Source};

fn uses(references: &[&str]) -> Json {
    json!({"references": references})
}

/// `t.a[N]` feeds `module.m[N]`, whose outputs feed `t.c[N]`. `t.d` takes every `t.a` through a local.
fn plan_text(count: usize, has_locals: bool) -> String {
    let inner = json!({
        "resources": [{"address": "t.b", "expressions": {"input": uses(&["var.id"])}}],
        "outputs": {"id": {"expression": uses(&["t.b.id", "t.b"])}},
    });
    let root = json!({
        "resources": [
            {"address": "t.a"},
            {"address": "t.c", "expressions": {"input": uses(&["module.m", "count.index"])}},
            {"address": "t.d", "expressions": {"input": uses(&["local.all"])}},
            {"address": "t.e", "depends_on": ["t.a[1]"]},
        ],
        "module_calls": {"m": {
            "count_expression": {}, "expressions": {"id": uses(&["t.a", "count.index"])}, "module": inner,
        }},
    });
    let counted = (0..count).flat_map(|at| {
        [
            format!("t.a[{at}]"),
            format!("module.m[{at}].t.b"),
            format!("t.c[{at}]"),
        ]
    });
    let changes: Vec<_> = (counted.chain(["t.d".into(), "t.e".into()]))
        .map(|address| json!({"address": address, "change": {"actions": ["no-op"]}}))
        .collect();
    let locals = has_locals.then(|| json!({"": {"locals": {"all": uses(&["t.a"])}}}));
    json!({
        "resource_changes": changes, "configuration": {"root_module": root}, "tfjson": {"modules": locals},
    })
    .to_string()
}

fn ask(text: &str, check: impl FnOnce(&mut Dependencies)) {
    let plan = crate::read::json::plan(text, "tofu-1.11.5".parse().unwrap()).unwrap();
    check(&mut Dependencies::new(&plan));
}

fn instance<'a>(address: &'a str, attribute: Option<&'a str>) -> Source<'a> {
    Source::Instance { address, attribute }
}

#[test]
fn sources_are_found_through_inputs_outputs_and_locals() {
    ask(&plan_text(2, true), |it| {
        assert_eq!(
            it.sources("module.m[1].t.b", "input"),
            [instance("t.a[1]", None)]
        );
        assert_eq!(
            it.sources("t.c[0]", "input"),
            [instance("module.m[0].t.b", Some("id"))]
        );
        assert_eq!(
            it.sources("t.d", "input"),
            [instance("t.a[0]", None), instance("t.a[1]", None)]
        );
        assert_eq!(it.sources("t.d", "other"), []);
        assert_eq!(it.sources("t.none", "input"), []);
    });
}

#[test]
fn a_local_that_the_plan_lacks_is_reported() {
    ask(&plan_text(2, false), |it| {
        assert_eq!(it.sources("t.d", "input"), [Source::Untraced])
    });
}

#[test]
fn each_of_many_instances_has_its_own_dependents() {
    ask(&plan_text(3000, true), |it| {
        assert_eq!(it.dependents("t.a[1]"), ["module.m[1].t.b", "t.d", "t.e"]);
        for at in 2..3000 {
            let inner = format!("module.m[{at}].t.b");
            assert_eq!(it.dependents(&format!("t.a[{at}]")), [&inner, "t.d"]);
            assert_eq!(it.dependents(&inner), [format!("t.c[{at}]")]);
        }
    });
}
