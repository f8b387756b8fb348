//! Plans in which a change is easy to hide or to misstate.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// The report, with no indents.
fn unindented(sandbox: &Sandbox, arguments: &str) -> String {
    let run = sandbox.run(&format!("review {arguments}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout
        .lines()
        .map(|line| format!("{}\n", line.trim_start()))
        .collect()
}

fn review(arguments: &str) -> String {
    unindented(
        &Sandbox::with_fixture("faults"),
        &format!("--trust-marks {arguments}"),
    )
}

fn review_inputs(before: Value, after: Value, flags: &str) -> String {
    let change =
        json!({"actions": ["update"], "before": {"input": before}, "after": {"input": after}});
    let resource = json!({"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a", "provider_name": "terraform.io/builtin/terraform", "change": change});
    let plan = json!({"format_version": "1.2", "resource_changes": [resource]});
    unindented(
        Sandbox::new().write("in", plan.to_string()),
        &format!("{flags} in"),
    )
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    for part in present {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
    for part in absent {
        assert!(!text.contains(part), "{part:?} in {text}");
    }
}

#[test]
fn whitespace_in_a_script_gets_a_line_diff() {
    let diffs = [
        "- # disabled: rm -rf /data\n+ # disabled:\n+ rm -rf /data\n",
        "-   /tmp/y\n- ls /data\n+   /tmp/y ls /data\n",
    ];
    assert_has(
        &review("whitespace-that-matters.json"),
        &diffs,
        &["whitespace"],
    );
}

#[test]
fn a_yaml_scalar_that_loses_its_quotes_is_a_change() {
    let edits = [
        "~ values[0].country: \"no\" -> no\n~ values[0].mode: \"0644\" -> 0644\n",
        "~ values[0].debug: \"off\" -> off\n~ values[0].mode: \"0644\" -> 0644\n",
    ];
    assert_has(&review("yaml-unquoted.json"), &edits, &["layout"]);
}

#[test]
fn null_to_false_or_zero_is_shown() {
    let edits = [
        "+ backup_retention_period = 0",
        "+ deletion_protection = false",
    ];
    assert_has(
        &review("null-to-false.json"),
        &edits,
        &["null against empty"],
    );
}

#[test]
fn an_empty_label_and_an_empty_block_are_shown() {
    let values = [
        r#""node-role.kubernetes.io/control-plane" = """#,
        "allow = [{}]",
    ];
    assert_has(&review("empty-label.json"), &values, &[]);
}

#[test]
fn scripts_that_end_differently_are_no_group() {
    let ends = ["+   echo done\n", "+   rm -rf /data\n"];
    assert_has(&review("group-of-cut-values.json"), &ends, &["one change"]);
}

#[test]
fn edits_to_other_elements_are_no_group() {
    let edits = [
        "terraform_data.a\n~ input[r0, r1, r2, r3, r4].p: 1 -> 2",
        "terraform_data.b\n~ input[r5, r6, r7, r8, r9].p: 1 -> 2",
    ];
    assert_has(
        &review("group-of-other-elements.json"),
        &edits,
        &["one change"],
    );
}

#[test]
fn a_new_policy_is_shown_to_its_last_statement() {
    for format in ["text", "markdown"] {
        let text = review(&format!("--format {format} policy-cut-short.json"));
        assert_has(
            &text,
            &[r#"Action = "*", Effect = "Allow", Resource = "*""#],
            &["more line"],
        );
    }
}

#[test]
fn an_insert_says_where_it_goes() {
    assert_has(
        &review("approval-before-deploy.json"),
        &["+ stage[Approve] (at index 2, after Build)"],
        &[],
    );
    assert_has(
        &review("approval-after-deploy.json"),
        &["+ stage[Approve] (at index 3, after Deploy)"],
        &[],
    );
}

#[test]
fn line_endings_are_named_once_beside_the_edited_line() {
    let text = review("--address null_resource.crlf_and_edit crlf-and-edit.bin");
    assert_eq!(
        text.matches("line endings change from LF to CRLF").count(),
        1
    );
    let edited = Vec::from_iter(
        text.lines()
            .filter(|line| line.starts_with("- ") || line.starts_with("+ ")),
    );
    assert_eq!(edited, ["- echo two", "+ echo 2"]);
}

#[test]
fn a_reordering_names_what_moves() {
    let text = review_inputs(json!(["a", "b", "c"]), json!(["b", "c", "a"]), "");
    assert_has(
        &text,
        &[r#"~ input[2]: "a" (moves from index 0 to 2)"#],
        &[r#""b""#],
    );
}

#[test]
fn a_cut_says_how_much_is_missing_and_what_shows_it() {
    let script = json!(
        (0..600)
            .map(|number| format!("echo {number}\n"))
            .collect::<String>()
    );
    let cut = review_inputs(Value::Null, script.clone(), "");
    assert_has(
        &cut,
        &["... 102 more lines, shown by --context all"],
        &["echo 599"],
    );
    assert_has(
        &review_inputs(Value::Null, script, "--context all"),
        &["echo 599"],
        &["more lines"],
    );
}

#[test]
fn dropped_defaults_do_not_force_a_replacement() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-rds-secrets");
    let text = unindented(
        &sandbox,
        "--trust-marks --only replace --address *.mailer plan.bin",
    );
    assert_eq!(text.matches("# forces replacement").count(), 1, "{text}");
    assert_has(
        &text,
        &[
            "mailer:1.0.4\"  # forces replacement",
            ".essential = true\n",
        ],
        &[],
    );
}

#[test]
fn an_output_says_when_its_sensitivity_changes() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/outputs-only");
    for file in ["plan.bin", "plan.json"] {
        let of = |name| unindented(&sandbox, &format!("--address output.{name} {file}"));
        assert_has(&of("becomes_hidden"), &["~ becomes sensitive"], &[]);
        assert_has(&of("becomes_visible"), &["~ is no longer sensitive"], &[]);
        assert_has(
            &of("hidden_changed"),
            &["stays hidden"],
            &["becomes", "no longer"],
        );
    }
}
