//! Compares each function with OPA's recorded results.

use regorus::Value;

use crate::analysis::rego::{Policies, Selection};

const EXPRESSIONS: &str =
    include_str!("../../../../../tests/fixtures/rego-functions/expressions.txt");
const RECORDED: &str = include_str!("../../../../../tests/fixtures/rego-functions/opa.tsv");
const INPUT: &str =
    r#"{"null": null, "number": 1, "string": "a", "array": [1, "a"], "object": {"a": 1}}"#;

/// The expression's results as a JSON array, which is empty if it is undefined.
fn evaluate(expression: &str) -> Result<Value, String> {
    run(&format!("results := [v | v := {expression}]"))
}

fn run(rules: &str) -> Result<Value, String> {
    let directory = tempfile::tempdir().unwrap();
    let policy = format!("package main\n{rules}\ndeny[text] {{ text := json.marshal(results) }}\n");
    std::fs::write(directory.path().join("policy.rego"), policy).unwrap();
    let selection = Selection {
        policies: vec![directory.path().into()],
        data: Vec::new(),
        namespaces: None,
        time_limit: std::time::Duration::from_secs(600),
        ..Selection::default()
    };
    let verdicts = Policies::load(&selection).and_then(|policies| policies.run(INPUT));
    let verdicts = verdicts.map_err(|error| error.to_string())?;
    let first = verdicts.first().ok_or("no result")?;
    Ok(Value::from_json_str(&first.message).unwrap())
}

fn recorded() -> impl Iterator<Item = (&'static str, &'static str)> {
    RECORDED.lines().map(|row| row.split_once('\t').unwrap())
}

#[test]
fn every_expression_is_recorded() {
    let written = EXPRESSIONS
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    assert!(written.eq(recorded().map(|(expression, _)| expression)));
}

#[test]
fn results_are_those_of_opa_but_for_the_known_differences() {
    let (_, known) = EXPRESSIONS.split_once("# Known differences").unwrap();
    let mut wrong = Vec::new();
    for (expression, opa) in recorded() {
        let ours = evaluate(expression);
        let differs = ours != Ok(Value::from_json_str(opa).unwrap());
        if differs != known.lines().any(|line| line == expression) {
            let ours = ours.map_or_else(|error| error, |value| value.to_string());
            wrong.push(format!("{expression}\n  OPA  {opa}\n  ours {ours}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_limit_stops_the_policy_even_inside_a_function() {
    for (call, message) in [
        (
            r#"net.cidr_expand("::/0")"#,
            "net.cidr_expand is past its limit of 1048576 values",
        ),
        (
            "numbers.range(0, 1048576)",
            "numbers.range is past its limit of 1048576 values",
        ),
        (
            "numbers.range_step(1e18, 0, 2)",
            "numbers.range_step is past its limit",
        ),
        (
            r#"units.parse("1e999999999")"#,
            "units.parse is past its limit of 308 digits",
        ),
        (
            "bits.lsh(1, 4000000000)",
            "bits.lsh is past its limit of 4096 bits",
        ),
        (
            r#"regex.match("(.{1000}){1000}", "")"#,
            "regex.match is past its limit",
        ),
        (
            r#"parse_config("hcl2", "")"#,
            "parse_config reads only JSON",
        ),
    ] {
        let error = run(&format!("f(x) {{ {call} }}\nresults {{ not f(1) }}")).unwrap_err();
        assert!(error.contains(message), "{call}: {error}");
    }
}

#[test]
fn nothing_reaches_outside_the_process() {
    for name in [
        "http.send",
        "net.lookup_ip_addr",
        "opa.runtime",
        "parse_config_file",
    ] {
        assert!(
            super::arity(name).is_none() && !regorus::unstable::BUILTINS.contains_key(name),
            "{name}"
        );
    }
}

#[test]
fn every_function_is_compared_with_opa() {
    // These are recorded as Rego v0, which has no template strings.
    for (name, ..) in super::all().filter(|function| function.0 != "tfjson.template") {
        let call = format!("{name}(");
        assert!(
            recorded().any(|(expression, _)| expression.starts_with(&call)),
            "{name}"
        );
    }
}
