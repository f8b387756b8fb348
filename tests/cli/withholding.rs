//! What is printed of values that no schema describes.

use insta::assert_snapshot;

use crate::support::{Sandbox, recordings};

const OLD_ENGINE: &str = "terraform-1.7.5/marks-own-state";

fn canaries(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
    words.filter(|word| word.contains("CANARY")).collect()
}

#[test]
fn a_missing_schema_never_shows_what_the_engine_hides() {
    let plans = recordings("plan.txt")
        .into_iter()
        .map(|text| (text, "plan.bin"));
    let states = recordings("state.txt")
        .into_iter()
        .map(|text| (text, "terraform.tfstate"));
    for (recording, input) in plans.chain(states) {
        let printed = std::fs::read_to_string(&recording).unwrap();
        let is_marks_case = recording.to_str().unwrap().contains("marks-");
        let forms = ["show", "show -json --redact", "show --redact"];
        for form in &forms[..if is_marks_case { 3 } else { 1 }] {
            let run = Sandbox::new()
                .command(&format!("{form} --schema-sources=plan"))
                .arg(recording.with_file_name(input))
                .output()
                .unwrap();
            assert!(run.status.success());
            for canary in canaries(&String::from_utf8_lossy(&run.stdout)) {
                assert!(
                    printed.contains(canary),
                    "{form} {}: {canary}",
                    recording.display()
                );
            }
        }
    }
}

#[test]
fn only_what_marks_may_miss_is_withheld() {
    let run =
        Sandbox::with_case("terraform-1.15.5/marks-old-state-unrefreshed").run("show plan.bin");
    assert_snapshot!(run.stderr + &run.stdout);
}

#[test]
fn complete_marks_leave_nothing_to_withhold() {
    for case in [
        "terraform-1.15.5/aws-drift-import",
        "terraform-1.15.5/aws-destroy-preview",
    ] {
        let sandbox = Sandbox::with_case(case);
        let run = sandbox.run("show --schema-sources=plan plan.bin");
        assert!(!run.stdout.contains("withheld"), "{}", run.stdout);
        assert!(run.stderr.contains("layout may differ") && !run.stderr.contains("withheld"));
        let review = sandbox.run("review --schema-sources=plan plan.bin").clean();
        assert!(!review.contains("withheld"), "{review}");
    }
}

#[test]
fn an_old_engine_shows_only_plain_names() {
    let run = Sandbox::with_case(OLD_ENGINE).run("show plan.bin");
    let is_withheld = |name: &str| {
        let mut lines = run
            .stdout
            .lines()
            .filter(|line| line.contains(&format!("+ {name} ")));
        lines.any(|line| line.contains("(value withheld)"))
    };
    assert!(
        is_withheld("secret") && !is_withheld("name"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains(r#"= "created""#), "{}", run.stdout);
}

#[test]
fn trusted_marks_print_the_values() {
    let run = Sandbox::with_case(OLD_ENGINE).run("show --trust-marks plan.bin");
    assert!(run.stdout.contains("CANARY") && !run.stdout.contains("withheld"));
    assert!(
        run.stderr
            .contains("a secret that the file doesn't mark is printed")
    );
}

#[test]
fn a_review_warns_only_if_it_withholds() {
    let run = Sandbox::with_case(OLD_ENGINE).run("review plan.bin");
    assert!(run.stdout.contains("(value withheld)") && run.stderr.contains("are withheld"));
    assert_eq!(run.stderr.lines().count(), 1);

    let run = Sandbox::with_fixture("faults").run("review false-warning.json");
    assert!(run.clean().contains(r#"image = "web:2""#));
}

#[test]
fn an_attribute_that_the_schema_lacks_is_kept_in_json_and_withheld_where_marks_may_miss_it() {
    let sandbox = Sandbox::with_case(OLD_ENGINE);
    sandbox.write(
        "old.json",
        sandbox
            .read("schemas.json")
            .replace(r#""secret":"#, r#""renamed":"#),
    );
    let json = sandbox.run("show -json --schemas old.json plan.bin");
    assert!(json.stdout.contains(r#""secret":"CANARY"#));
    assert!(json.stderr.contains("shapes_sensitive.secret") && json.stderr.lines().count() == 1);
    let text = sandbox.run("show --schemas old.json plan.bin").stdout;
    assert!(text.contains("(value withheld)") && !text.contains("CANARY"));
}

#[test]
fn a_boolean_is_never_withheld_and_a_withheld_name_hides_no_copy() {
    let resource = |kind: &str, provider: &str, attributes| {
        serde_json::json!({
            "mode": "managed", "type": kind, "name": "a", "provider": format!("provider[\"{provider}\"]"),
            "instances": [{"schema_version": 0, "attributes": attributes}],
        })
    };
    let unknown =
        serde_json::json!({"zz_open": true, "zz_peer": "billing-api", "zz_seed": "CANARY-1"});
    let copies =
        serde_json::json!({"id": "billing-api", "input": {"value": "CANARY-1", "type": "string"}});
    let state = serde_json::json!({
        "version": 4, "terraform_version": "1.7.5", "serial": 1, "lineage": "a",
        "resources": [
            resource("odd_thing", "example.test/odd/odd", unknown),
            resource("terraform_data", "terraform.io/builtin/terraform", copies),
        ],
    });
    let sandbox = Sandbox::new();
    sandbox.write("in", state.to_string());
    for form in ["show in", "show --redact in"] {
        let text = sandbox.run(form).stdout;
        for line in [
            "zz_open = true",
            "zz_peer = (value withheld)",
            "\"billing-api\"",
        ] {
            assert!(text.contains(line), "{form}: {text}");
        }
    }
    assert!(!sandbox.run("show --redact in").stdout.contains("CANARY"));
}
