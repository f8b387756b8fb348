//! Parsing and folding, from source text to the JSON of the value.

use super::*;
use crate::limits::SYNTAX_DEPTH;

const RECENT: Semantics = Semantics {
    short_circuits: true,
    merges_equal_results: true,
    cuts_faulty_templates: true,
};
const OLD: Semantics = Semantics {
    short_circuits: false,
    merges_equal_results: false,
    cuts_faulty_templates: false,
};

fn argument(expression: &str) -> Result<Attribute, Diagnostic> {
    let mut body = Body::parse("main.tf", format!("x = {expression}\n").as_bytes())?;
    Ok(body.attributes.remove(0))
}

fn json(value: &Constant) -> Option<String> {
    let dialect = "tofu-1.11.5".parse().unwrap();
    String::from_utf8(crate::engine::json::write::to_vec(
        &value.to_value()?,
        dialect,
    ))
    .ok()
}

/// The value's JSON or `?`, after a `!` if there was an error.
fn fold(expression: &str, semantics: Semantics) -> String {
    let outcome = Evaluator::new(semantics)
        .attempt(&argument(expression).unwrap().value, None)
        .unwrap();
    let mark = if outcome.error.is_some() { "!" } else { "" };
    format!("{mark}{}", json(&outcome.value).unwrap_or("?".into()))
}

fn assert_folds(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(fold(expression, RECENT), *expected, "{expression}");
    }
}

#[test]
fn operators_bind_and_convert() {
    assert_folds(&[
        ("1 + 2 * 3 - 4 / 2", "5"),
        ("10 - 3 - 2", "5"),
        ("1 < 2 == 2 < 3 && !false", "true"),
        ("(-\n1)", "-1"),
        ("-0", "-0"),
        (r#""1" + 2"#, "3"),
        (r#""1" == 1"#, "false"),
        ("[null] == [null]", "true"),
        ("5 % 0", "5"),
        ("1 / 0", "?"),
        (r#""=${1 / 0}""#, r#""=+Inf""#),
        ("0 / 0", "!?"),
        ("null + 1", "!?"),
    ]);
}

#[test]
fn conditionals_unify_their_results() {
    assert_folds(&[
        (r#"true ? 1 : "a""#, r#""1""#),
        (r#"true ? [1, true] : ["a"]"#, r#"["1","true"]"#),
        (r#"false ? {a = "x"} : {b = 2}"#, r#"{"b":"2"}"#),
        (r#"true ? 1 : "${var.x}-""#, r#""1""#),
        ("true ? 1 : var.x", "1"),
        ("true ? 1 : false", "!?"),
        ("(true ? [1] : []) == [1]", "false"),
    ]);
}

#[test]
fn errors_leave_what_does_not_depend_on_them() {
    assert_folds(&[
        ("[var.x, 1][1]", "!1"),
        ("upper(1)", "!?"),
        (r#"(true ? ["a", null] : [])[*][*]"#, "!?"),
        (r#"{for v in [1, 2] : "k" => v}"#, r#"!{"k":1}"#),
        ("[for v in [] : v if var.x]", "!?"),
        (r#"[for v in [] : v if "x${v}"[*].b]"#, "!?"),
        ("false ? [1, [{a = 1}]][*][*].a : []", "!?"),
    ]);
}

#[test]
fn releases_differ_in_what_they_fold() {
    for (expression, recent, old) in [
        ("false && var.x", "false", "!?"),
        ("var.x || true", "true", "!?"),
        ("var.x ? 1 : 1", "!1", "!?"),
        (r#""a${null}b""#, r#"!"a""#, r#"!"ab""#),
    ] {
        assert_eq!(
            (&*fold(expression, RECENT), &*fold(expression, OLD)),
            (recent, old)
        );
    }
}

#[test]
fn collections_loops_and_splats() {
    assert_folds(&[
        (
            "{a = 1, a = 2\n null : 3, (1 + 1) = 4}",
            r#"{"2":4,"a":2,"null":3}"#,
        ),
        ("[for k, v in {b = 1, a = 2} : k if v > 0]", r#"["a","b"]"#),
        (
            r#"{for i, v in ["a", "b", "a"] : v => i...}"#,
            r#"{"a":[0,2],"b":[1]}"#,
        ),
        ("[{a = [1]}, {a = [2]}].*.a.0", "[1,2]"),
        ("[{a = [1]}, {a = [2]}].*.a[0]", "[1]"),
        ("[{a = [1]}, {a = [2]}][*].a[0]", "[1,2]"),
        ("{\u{309b} = 1}.\u{309b}", "1"),
        ("null[*]", "[]"),
        ("1[*]", "[1]"),
        (r#"[1, 2]["1"]"#, "2"),
    ]);
}

#[test]
fn templates_and_heredocs() {
    assert_folds(&[
        (
            r#""\u0065\u0301\t\"$${a} %%{b} $ $$ %""#,
            "\"\u{e9}\\t\\\"${a} %{b} $ $$ %\"",
        ),
        (r#""${1}""#, "1"),
        (r#""${1~} ""#, r#""1""#),
        (r#""a ${~ "b" ~} c""#, r#""abc""#),
        (
            r#""%{ for v in [1, 2] }%{ if v > 1 }+%{ else }-%{ endif }${v}%{ endfor }""#,
            r#""-1+2""#,
        ),
        ("<<EOT\nEOT y\n\\n\n  EOT", r#""EOT y\n\\n\n""#),
        ("<<EOT\r\na\r\nEOT\r", r#""a\r\n""#),
        ("<<-EOT\n    a\n \n      b\n  EOT", r#""a\n \n  b\n""#),
        ("<<-EOT\n  a\n${1}\nEOT", r#""  a\n1\n""#),
        ("<<EOT\n$ \n${~1}\nEOT", r#""$ 1\n""#),
        ("<<EOT\n$$\r\n${~1}\nEOT", r#""$$1\n""#),
        ("<<EOT\n${1~} \n\nb\nEOT", r#""1\nb\n""#),
    ]);
}

#[test]
fn a_lone_carriage_return_spoils_a_heredoc_and_ends_a_json_template() {
    for heredoc in ["<<E\na\rb\nE", "<<E\na\n\rE"] {
        assert!(argument(heredoc).is_err(), "{heredoc:?}");
    }
    let template = parse::template("${1}\r${2}").unwrap();
    let value = Evaluator::new(RECENT).evaluate(&template, None).unwrap();
    assert_eq!(value.as_str(), Some("1\r${2}"));
}

#[test]
fn mentions_stop_at_computed_steps() {
    let mut found = Vec::new();
    let expression =
        "[a.b[0].c, d[(0)].e, (f).g, h.i[*].j[k], p::q(l...), [for m in m : m.n if o]]";
    argument(expression)
        .unwrap()
        .value
        .mentions(&mut |mention| {
            found.push(match mention {
                Mention::Variable(name, steps) => format!("{name}{}", steps.len()),
                Mention::Function(name) => name.to_owned(),
            });
        });
    assert_eq!(found.join(" "), "a3 d0 f0 h1 k0 p::q l0 m0 o0");
}

#[test]
fn constraints_convert_and_fill_defaults() {
    for (written, value, expected) in [
        (
            "set(string)",
            r#"[10, "b", 9, "b", null]"#,
            Some(r#"["10","9","b",null]"#),
        ),
        (
            "set(object({a = number}))",
            "[{a = 9}, {a = 1}, {a = 10}]",
            Some(r#"[{"a":10},{"a":1},{"a":9}]"#),
        ),
        ("list(any)", r#"[1, "a"]"#, Some(r#"["1","a"]"#)),
        (
            "map(list(any))",
            r#"{a = [1], b = ["x"]}"#,
            Some(r#"{"a":["1"],"b":["x"]}"#),
        ),
        (
            "object({a = optional(object({b = optional(string, 1), c = optional(bool)}), {})})",
            "{extra = 1}",
            Some(r#"{"a":{"b":"1","c":null}}"#),
        ),
        ("object({a = string})", "{}", None),
        ("number", r#""x""#, None),
        ("set(number)", "[0, -0]", Some("[-0,0]")),
        ("map(tuple([any]))", r#"{a = [1], b = ["x"]}"#, None),
        ("list(string)", r#"true ? null : "x""#, None),
        ("list(object({a = optional(any)}))", "true ? [] : [1]", None),
        (
            "list(object({a = optional(any)}))",
            "true ? [] : [{}]",
            Some("[]"),
        ),
        ("string", "(true ? {a = null, b = {}} : {}).a", None),
        (
            "object({a = optional(string)})",
            "true ? null : {b = 1}",
            Some("null"),
        ),
        ("object({a = optional(string)})", "true ? null : [1]", None),
        (
            "list(any)",
            r#"[true ? ["a"] : [], [1], null]"#,
            Some(r#"[["a"],["1"],null]"#),
        ),
    ] {
        let evaluator = &mut Evaluator::new(RECENT);
        let constraint = Constraint::read(&argument(written).unwrap().value, evaluator).unwrap();
        let value = evaluator
            .evaluate(&argument(value).unwrap().value, None)
            .unwrap();
        let conformed = constraint
            .conform(&value, Defaults::Apply, evaluator)
            .unwrap();
        assert_eq!(
            conformed.as_ref().and_then(json).as_deref(),
            expected,
            "{written}"
        );
    }
}

#[test]
fn json_strings_are_templates_only_in_a_scope() {
    let text = br#"{"//": 0, "b": {"l": [{"x": "${v}\ud800"}, {"x": 1e400}]}}"#;
    let mut body = Body::parse("main.tf.json", text).unwrap();
    let blocks = body.take_blocks("b", 1).unwrap();
    assert!(body.attributes.is_empty());
    assert_eq!((blocks.len(), blocks[1].label(0)), (2, "l"));
    let scope = Scope::from([("v".into(), Constant::Bool(true))]);
    let evaluate = |scope| {
        Evaluator::new(RECENT)
            .evaluate(&blocks[0].body.attributes[0].value, scope)
            .unwrap()
    };
    assert_eq!(evaluate(None).as_str(), Some("${v}\u{fffd}"));
    assert_eq!(evaluate(Some(&scope)).as_str(), Some("true\u{fffd}"));
}

#[test]
fn marks_comments_and_line_endings_are_read_through() {
    let text = b"\xef\xbb\xbf# caf\xe9\r\n/* a\nb */ block label \"two\" { x = 1 } // c\r\ny = 2";
    let body = Body::parse("main.tf", text).unwrap();
    assert_eq!(body.blocks[0].labels, ["label", "two"]);
    assert_eq!(
        (body.blocks[0].place.line(), body.attributes[0].place.line()),
        (3, 4)
    );
}

#[test]
fn errors_give_the_line_and_hide_its_values() {
    for (text, expected) in [
        (
            "a = 1\npassword = \"hunter2\\q\"",
            "main.tf:2: invalid escape sequence, in `password = \"…\"`",
        ),
        (
            "a = <<E\nhunter2 ${\nE",
            "main.tf:3: expected `}` to end the interpolation, in `…`",
        ),
        (
            "a = 1\na = 2",
            "main.tf:2: this argument is already set, in `a = …`",
        ),
        (
            "b {\n a = 1\n",
            "main.tf:1: this block is not closed, in `b {`",
        ),
        (
            "a = \"%{ endif }\"",
            "main.tf:1: the template's directives are not balanced, in `a = \"…\"`",
        ),
    ] {
        assert_eq!(
            Body::parse("main.tf", text.as_bytes())
                .unwrap_err()
                .to_string(),
            expected
        );
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let text = "b \"é\" {\n x = [for k, v in f(a.0, <<-E\n é%{ if !c ~}${-1.5e3}%{ endif }\n E\n) : {\"\\u00e9\" = v[*].w}]\n}";
    assert!(Body::parse("main.tf", text.as_bytes()).is_ok());
    for length in 1..text.len() {
        assert!(
            Body::parse("main.tf", &text.as_bytes()[..length]).is_err(),
            "{length}"
        );
    }
}

/// Runs on the test thread's 2 MB of stack.
#[test]
fn the_deepest_nesting_that_parses_also_evaluates() {
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("{a = ", "}"),
        ("f(", ")"),
        ("-", ""),
        ("\"a${", "}\""),
        ("\"%{ for v in [1] }${", "}%{ endfor }\""),
        ("true ? 1 : ", ""),
        ("true ? [", "] : null"),
        ("[0][", "]"),
        ("", "[*]"),
        ("[for v in [1] : ", "]"),
        ("1 || 1 && 1 == 1 < 1 + 1 * (", ")"),
    ] {
        let nested =
            |depth: usize| argument(&format!("{}0{}", open.repeat(depth), close.repeat(depth)));
        assert_eq!(nested(10_000).unwrap_err().message, TOO_DEEP, "{open}");
        let deepest = (1..=SYNTAX_DEPTH)
            .rev()
            .find_map(|depth| nested(depth).ok())
            .unwrap();
        json(
            &Evaluator::new(RECENT)
                .attempt(&deepest.value, None)
                .unwrap()
                .value,
        );
        deepest.value.mentions(&mut |_| {});
    }
    assert_eq!(
        Body::parse("a.tf", "b {\n".repeat(10_000).as_bytes())
            .unwrap_err()
            .message,
        TOO_DEEP
    );
    assert_eq!(
        Body::parse("a.json", "{\"a\":".repeat(10_000).as_bytes())
            .unwrap_err()
            .message,
        TOO_DEEP
    );
    assert_eq!(
        fold(&format!("0{}", " + 1".repeat(20_000)), RECENT),
        "20000"
    );
}

#[test]
fn values_that_keep_doubling_are_refused() {
    for doubled in ["[v, v]", "true ? null : [v, v]", "\"${v}${v}\""] {
        let wrap = |inner: String, _| format!("[for v in {inner} : {doubled}]");
        let expression = argument(&(0..60).fold("[\"text\"]".into(), wrap)).unwrap();
        let result = Evaluator::new(RECENT).attempt(&expression.value, None);
        assert_eq!(result.err(), Some(evaluate::Failure::TooLarge));
    }
}
