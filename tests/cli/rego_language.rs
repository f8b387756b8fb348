//! Rego that regorus alone would refuse, or answer differently. Each result is what conftest
//! printed with OPA 1.15.

use serde_json::Value;

use crate::support::{Run, Sandbox};

/// A line of `---` starts another file.
fn check(rules: &str) -> Run {
    let sandbox = Sandbox::new();
    for (number, text) in format!("package main\n{rules}")
        .split("\n---\n")
        .enumerate()
    {
        sandbox.write(&format!("policy/{number}.rego"), text);
    }
    sandbox.write(
        "policy/deny.rego",
        "package main\ndeny contains json.marshal(result)",
    );
    sandbox.write("data.json", r#"{"ports": {"80": true}}"#);
    sandbox.write("plan.json", r#"{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {"root_module": {}}}"#);
    sandbox.run("check plan.json --no-builtin --format json --policy policy --data data.json")
}

#[track_caller]
fn gives(rules: &str, result: &str) {
    let run = check(rules);
    assert_eq!(run.code, 2, "{rules}: {}", run.stderr);
    let json: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        json["plans"][0]["findings"][0]["message"], result,
        "{rules}"
    );
}

#[test]
fn a_rule_with_keys_is_an_object_even_with_no_result() {
    gives(
        "p[k] contains 1 if some k in []
result := p",
        "{}",
    );
    gives(
        "p[k].a := 1 if some k in []
result := p",
        "{}",
    );
    gives(
        "p[k][j] := 1 if some k, j in []
result := p",
        "{}",
    );
    gives(
        r#"p[k].a := 1 if some k in ["x"]
result := p"#,
        r#"{"x":{"a":1}}"#,
    );
    gives(
        "p.a.b := 1 if false
result := p",
        r#"{"a":{}}"#,
    );
    gives(
        "p.a.f(x) := x
p.b := 1
result := p",
        r#"{"a":{},"b":1}"#,
    );
    gives(
        "result := data.empty
---
package empty",
        "{}",
    );
}

#[test]
fn rules_whose_names_overlap_are_all_read() {
    gives(
        r#"p[k].s contains 1 if some k in ["a", "b"]
p.a.s contains 2
result := p.a.s"#,
        "[1,2]",
    );
    gives(
        r#"p[k] := 1 if some k in ["a"]
p.b := 2
result := [p.a, p.b, p]"#,
        r#"[1,2,{"a":1,"b":2}]"#,
    );
    gives(
        r#"p[k].s contains 1 if some k in ["a"]
p.b.s contains 2 if false
result := p"#,
        r#"{"a":{"s":[1]}}"#,
    );
    gives(
        "result := data.a.b.c
---
package a
b.c contains 1
---
package a.b
c contains 2
d := c",
        "[1,2]",
    );
}

#[test]
fn a_number_is_not_a_string_key() {
    gives(
        r#"p := json.unmarshal(`{"1": true}`)
result := [x | x := p[1]]"#,
        "[]",
    );
    gives(
        r#"p contains "80"
result := [n | some n in [80, "80"]; not p[n]]"#,
        "[80]",
    );
    gives(
        r#"p[k] := json.unmarshal(`{"1": true}`) if some k in ["a"]
result := [x | x := p[_][1]]"#,
        "[]",
    );
    gives("result := [x | x := data.ports[80]]", "[true]");
    gives("result := [n | some n in [80, 81]; data.ports[n]]", "[80]");
}

#[test]
fn template_strings_are_filled() {
    gives(
        r#"result := $"{1 + 1} \{a} {input.planned_values.missing} {{"k": ["}"]}} {$"{input.format_version}!"}\t#""#,
        r#""2 {a} \u003cundefined\u003e {\"k\": [\"}\"]} 1.2!\t#""#,
    );
    gives(
        r#"result := [$`"{x}"\n
{x # }
}` | some x in [1, "a"]]"#,
        r#"["\"1\"\\n\n1","\"a\"\\n\na"]"#,
    );
    gives(
        r#"w := input.format_version
result := [$"{w with input.format_version as 1}", "$\"{w}\"", `$"{w}"`]"#,
        r#"["1","$\"{w}\"","$\"{w}\""]"#,
    );
}

#[test]
fn a_reference_may_start_with_a_keyword() {
    gives(
        "as.holes contains 1
not.allowed := true
default if.f(_) := 2
else.in.x := 3
result := data.main.as if {
not.allowed
as.holes[1]
if.f(0) == 2
else.in.x == 3
}",
        r#"{"holes":[1]}"#,
    );
    gives(
        r#"result := data.a.in.b
---
package a.in
b := "not.b""#,
        r#""not.b""#,
    );
}

#[test]
fn a_head_may_have_several_bodies() {
    gives(
        r#"p[x] { x := 1 } { x := 2 } # {
{
x := 3
}
q[{"a": x, # b
}] { x := 1 } { x := 2 }
f(x) = 1 { x } { not x }
result := [p, q, f(false)]"#,
        r#"[[1,2,3],[{"a":1},{"a":2}],1]"#,
    );
    gives(
        r#"import future.keywords.contains
import future.keywords.if
result contains {"a": x} if { x := 1 } { x := 2 }"#,
        r#"[{"a":1},{"a":2}]"#,
    );
}

#[test]
fn a_last_argument_takes_the_result() {
    gives(
        r#"result := [a, b] if { array.flatten([[1]], a); trace("", b) }"#,
        "[[1],true]",
    );
    gives(
        r#"unused := x if io.jwt.decode("", [x, _, _])
result := 1"#,
        "1",
    );
}

#[test]
fn statements_run_in_their_order() {
    gives(
        r#"s := {"a"}
result := [a | z = ["a", "b"][_]; a = z; not s[a]]"#,
        r#"["b"]"#,
    );
    gives(
        r#"s := {"a"}
result := [a | not s[a]; a = ["a", "b"][_]]"#,
        r#"["b"]"#,
    );
    gives(
        r#"s := {"a"}
result := [a | some z in ["a", "b"]; a := {"id": z}; not s[a.id]]"#,
        r#"[{"id":"b"}]"#,
    );
    gives(
        "s := {[1, 2], [2, 3]}
result := [[a, b] | some z in [1, 2]; a := z; s[[a, b]]]",
        "[[1,2],[2,3]]",
    );
    gives(
        "s := {1: {2: true}}
result := [c | a := 1; b := 2; c := b; s[a][c]]",
        "[2]",
    );
    gives(
        "result := [[z, a] | some z in [1, 2]; some a in [3, 4]]",
        "[[1,3],[1,4],[2,3],[2,4]]",
    );
    gives(
        "result := [[z, a] | [1, 2][z]; [3, 4][a]]",
        "[[0,0],[0,1],[1,0],[1,1]]",
    );
    gives(
        r#"c := {"a": x} if some x in [1, 2]
result := [1 | some k in ["a"]; k == "b"; c[k]]"#,
        "[]",
    );
    gives(
        r#"c := {"a": 1} if false
result := [k | some k in ["a"]; not c[k]]"#,
        r#"["a"]"#,
    );
}

#[test]
fn trace_needs_its_argument() {
    gives("result := [1 | trace(input.planned_values.missing)]", "[]");
}

#[test]
fn what_has_no_one_answer_is_an_error_with_its_line() {
    let nested = format!(
        "result := {}1{}",
        "$\"{".repeat(50_000),
        "}\"".repeat(50_000)
    );
    for (rules, line, cause) in [
        (
            "c := x if some x in [1, 2]\nf(_) := 1\nf(_) := c\nresult := f(0)",
            2,
            "multiple outputs",
        ),
        (
            "a := $`\n{1}\n`\nresult := nowhere(a)",
            5,
            "nowhere is not defined",
        ),
        ("a := [1, 2]\nresult := $\"{a[_]}\"", 3, "several values"),
        (
            "result := x if io.jwt.decode(\"\", x)",
            2,
            "the function io.jwt.decode",
        ),
        ("result := $\"{1\"", 2, ""),
        (&nested, 2, ""),
    ] {
        let error = check(rules).refused();
        assert!(
            error.contains(&format!("0.rego:{line}: ")) && error.contains(cause),
            "{rules:.80}: {error:.300}"
        );
    }
}

#[test]
fn a_long_chain_of_rules_gives_its_value() {
    let chain: String = (0..100)
        .map(|n| format!("r{} := r{n} + 1\n", n + 1))
        .collect();
    gives(&format!("r0 := 0\n{chain}result := r100"), "100");
    let run = check(&format!("r0 := 0\n{chain}result := 1 if r100 == 99"));
    assert_eq!(run.code, 0, "{}", run.stderr);
}
