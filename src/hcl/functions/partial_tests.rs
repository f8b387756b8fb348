//! Expressions over holes, each with what people are told of its value.

use std::collections::BTreeMap;

use crate::hcl::{Body, Clue, Constant, Constraint, Defaults, Evaluator, Hole, Scope, Spelling};
use crate::value::Type;

fn evaluator() -> Evaluator {
    crate::read::config::evaluator("terraform-1.15.5".parse().unwrap())
}

fn parsed(expression: &str) -> std::sync::Arc<crate::hcl::Expression> {
    let mut body = Body::parse("main.tf", format!("x = {expression}\n").as_bytes()).unwrap();
    body.attributes.remove(0).value
}

/// `id` is an identifier, `text` a string that may be null, `list` a list and `any` has no type.
fn infer(expression: &str) -> Constant {
    let list = Type::List(Type::String.into());
    let holes = [
        ("id", Type::String),
        ("text", Type::String),
        ("list", list),
        ("any", Type::Dynamic),
    ];
    let holes = holes.map(|(name, ty)| {
        let hole = Hole {
            name: Some(name.into()),
            is_identifier: name == "id",
        };
        (name.into(), Constant::Unknown(ty, Clue::Named(hole)))
    });
    let scope: Scope = BTreeMap::from(holes);
    evaluator().infer(&parsed(expression), &scope, None)
}

/// `?` stands for an opaque value.
fn shown(value: &Constant, spelling: Spelling) -> String {
    match (value, value.with_holes(spelling)) {
        _ if value.is_opaque() => "?".into(),
        (Constant::Sequence(..) | Constant::Mapping(..), _) => {
            let parts = Vec::from_iter(value.children().map(|it| shown(it, spelling)));
            format!("[{}]", parts.join(" "))
        }
        (_, spelt) => spelt.as_str().map_or_else(|| spelt.to_string(), Into::into),
    }
}

fn assert_infers(spelling: Spelling, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(
            shown(&infer(expression), spelling),
            *expected,
            "{expression}"
        );
    }
}

#[test]
fn common_idioms_keep_their_holes() {
    assert_infers(
        Spelling::Exact,
        &[
            (r#"try(coalesce(null, "", id, text), null)"#, "${id}"),
            (r#"element(concat([{ a = id }][*].a, [""]), 0)"#, "${id}"),
            ("one([{ a = text }][*].a)", "${text}"),
            ("try(any[0].issuer, null)", "${any[0].issuer}"),
            (r#"flatten([[upper(text)], ["a"]])"#, "[? a]"),
            ("upper(text) != null", "true"),
            (r#"(any ? "a" : id) != null"#, "true"),
            (r#"compact(["", id, null])"#, "[${id}]"),
            (r#"lookup({ a = text }, "a", any)"#, "${text}"),
            (r#"formatlist("%s/*", [id, text])"#, "[${id}/* ${text}/*]"),
            (r#"format("%s/*", any)"#, "${any}/*"),
            (r#"replace("a-NAME", "NAME", text)"#, "a-${text}"),
            (
                r#"replace("_ARN_/${id}/${text}", "_ARN_", id)"#,
                "${id}/${id}/${unknown}",
            ),
            (r#"replace("ab ${id}", "ab", "c")"#, "c ${unknown}"),
            (r#"try([][0].id, [][0]["a"][any], id, "")"#, "${id}"),
            (r#"try(true ? id : [][0], "")"#, "${id}"),
            (r#"replace("a-${id}", "-", "_")"#, "a_${unknown}"),
            (r#"trimprefix("https://${text}", "https://")"#, "${text}"),
            (r#"[for it in [id, ""] : "${it}!" if it != ""]"#, "[${id}!]"),
            ("coalescelist([], [id], list)", "[${id}]"),
            (r#"contains([text, "a"], "a")"#, "true"),
            (r#"setproduct([id], ["a", "b"])"#, "[[${id} a] [${id} b]]"),
            (r#"templatestring("<$${a}>", { a = id })"#, "<${id}>"),
        ],
    );
}

#[test]
fn what_a_hole_could_change_is_opaque() {
    for expression in [
        r#"compact([text, "a"])"#,
        r#"coalesce(text, "a")"#,
        r#"contains([text], "a")"#,
        r#"replace("a-${id}", "-x", "")"#,
        r#"trimprefix("a${text}", "ab")"#,
        "length(setunion([id], [text]))",
        // The hole's type decides whether a number becomes text, and whether a tuple is sorted.
        "tolist([any, 1])",
        "concat(tolist([1]), tolist([any]))",
        "true ? [any, 1] : []",
        r#"true ? ["b", "a"] : any"#,
        "true ? 1 : list[5]",
        // The apply may fail where the plan doesn't.
        "try([any.a, 1][1], 2)",
        r#"try(any.a, "b")"#,
        "can(tostring(any))",
        r#"can(join(text, ["a"]))"#,
        r#"can(formatlist("%s", [text]))"#,
    ] {
        assert!(infer(expression).is_opaque(), "{expression}");
    }
}

#[test]
fn a_layout_that_depends_on_a_hole_is_only_for_people() {
    let yaml = r#"yamlencode({ a = id, b = "x ${text}", c = list, d = "x\n${text}\n" })"#;
    let indented = r#"indent(1, "${id}\n${text}")"#;
    assert_infers(
        Spelling::ForPeople,
        &[
            (
                yaml,
                "\"a\": \"${id}\"\n\"b\": \"x ${text}\"\n\"c\": \"${list}\"\n\"d\": |\n  x\n  ${text}\n",
            ),
            (indented, "${id}\n ${text}"),
        ],
    );
    assert_infers(
        Spelling::Exact,
        &[
            (
                yaml,
                "\"a\": \"${id}\"\n\"b\": ${unknown}\n\"c\":${unknown}\n\"d\": ${unknown}\n",
            ),
            (indented, "${id}\n ${unknown}"),
            (r#"base64gzip("a ${id}")"#, "${unknown}"),
        ],
    );
}

#[test]
fn people_can_unpack_compressed_text() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let packed = shown(&infer(r#"base64gzip("a ${id}")"#), Spelling::ForPeople);
    let packed = BASE64_STANDARD.decode(packed).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..]));
    assert_eq!(text.unwrap(), "a ${id}");
}

#[test]
fn a_variables_type_may_change_what_a_hole_names() {
    let optional = r#"object({ a = optional(string, "b") })"#;
    for (constraint, given, expected) in [
        (optional, "{ a = id }", "[${id}]"),
        (optional, "{ a = text }", "[?]"),
        (optional, "any", "?"),
        ("number", "any", "?"),
        ("list(any)", "[any, 1]", "?"),
        ("list(string)", "[any, 1]", "[${any} 1]"),
    ] {
        let ty = Constraint::read_type(&parsed(constraint), &mut evaluator()).unwrap();
        let value = ty.conform(&infer(given), Defaults::Apply, &mut evaluator());
        let value = value.unwrap().unwrap();
        assert_eq!(
            shown(&value, Spelling::Exact),
            expected,
            "{given} as {constraint}"
        );
    }
}
