//! `recorded.txt` has expressions, each above what OpenTofu 1.11.5's `jsonencode` made of it.

use std::path::Path;

use super::encodings::json_text;
use crate::hcl::{Body, Gap, Scope};

/// The value's JSON, or why there is none.
fn compute(expression: &str, directory: Option<&Path>) -> Result<String, String> {
    let body = Body::parse("main.tf", format!("x = {expression}\n").as_bytes()).unwrap();
    let mut evaluator = crate::read::config::evaluator("tofu-1.11.5".parse().unwrap());
    let files = directory.map(crate::read::config::LocalFiles);
    let files = files.as_ref().map(|it| it as _);
    match evaluator.compute(&body.attributes[0].value, &Scope::new(), files) {
        Ok(value) => Ok(json_text(&value).unwrap()),
        Err(Gap::Fault(cause)) => Err(cause),
        Err(Gap::Unknown) => panic!("{expression} has no cause"),
    }
}

#[test]
fn results_and_failures_are_the_engines() {
    let directory = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(directory.path().join(name), text).unwrap();
    write("key", "secret\n");
    write(
        "template",
        "%{ for name in names }${upper(name)};%{ endfor }",
    );
    let lines = include_str!("recorded.txt").lines();
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    for case in lines.chunks(2) {
        // `try` tells a failure from something that we lack.
        let expression = format!("try({}, \"error\")", case[0]);
        let expected = case[1].replace("error", "\"error\"");
        let result = compute(&expression, Some(directory.path()));
        assert_eq!(result, Ok(expected), "{}", case[0]);
    }
}

#[test]
fn what_we_lack_is_not_taken_for_a_failure() {
    for (call, name) in [
        ("log(8, 2)", "log"),
        ("pow(2, 0.5)", "pow"),
        ("timestamp()", "timestamp"),
        (r#"base64gzip("a")"#, "base64gzip"),
        (r#"format("%e", 1)"#, "format"),
        (r#"regex("\\pL", "a")"#, "regex"),
        (r#"yamldecode("a: yes")"#, "yamldecode"),
    ] {
        for expression in [format!("try({call}, 1)"), format!("can({call})")] {
            let cause = compute(&expression, None).unwrap_err();
            assert!(
                cause.contains(&format!("lacks the function `{name}`")),
                "{cause}"
            );
        }
    }
}

#[test]
fn without_a_directory_nothing_is_learned_of_the_machine() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    let on_files = super::files::FUNCTIONS.iter().map(|row| row.0);
    let calls = on_files
        .filter(|name| !matches!(*name, "basename" | "dirname"))
        .map(|name| format!("{name}({path:?})"));
    for call in calls.chain([format!("templatefile({path:?}, {{}})")]) {
        let cause = compute(&format!("can({call})"), None).unwrap_err();
        assert!(cause.ends_with("in a saved plan"), "{call}: {cause}");
    }
}

#[test]
fn a_call_that_would_fill_the_memory_reaches_the_limit() {
    let long = r#"format("%100000s", "")"#;
    for expression in [
        r#"format("%99999999999s", "")"#.into(),
        format!(r#"replace({long}, " ", {long})"#),
        format!(r#"replace({long}, "/ /", {long})"#),
        format!(r#"join({long}, split("", {long}))"#),
    ] {
        let result = compute(&format!("try({expression}, 1)"), None);
        assert_eq!(result, Err(crate::hcl::TOO_LARGE.into()), "{expression}");
    }
}
