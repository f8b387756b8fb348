//! `tfjson review`: which plans it reads, its flags, and its formats on real plans.

use std::fs;

use serde_json::Value;

use crate::schemas::assert_valid;
use crate::support::{Run, Sandbox, golden, has_canary, recordings, reformatted, repack, utf16};

const BUSY: &str = "terraform-1.15.5/every-action";
const QUIET: &str = "terraform-1.15.5/no-changes";
const ERRORED: &str = "terraform-1.15.5/errored-partial";
const STATE: &str = r#"{"version":4,"serial":1,"lineage":"a","outputs":{},"resources":[]}"#;

fn file(case: &str, name: &str) -> Vec<u8> {
    fs::read(golden(case).join(name)).unwrap()
}

fn report(sandbox: &Sandbox, words: &str) -> Value {
    let run = sandbox.run(&format!("review --format json {words}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn names(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let report = report(sandbox, words);
    let plans = report["plans"].as_array().unwrap().iter();
    plans
        .map(|plan| plan["name"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

#[test]
fn a_directory_is_searched_in_name_order() {
    let (sandbox, plan) = (Sandbox::new(), file(BUSY, "plan.bin"));
    let json = String::from_utf8(file(BUSY, "plan.json")).unwrap();
    for name in [
        "b/.terragrunt-cache/x/any-name",
        "a/tfplan",
        ".git/tfplan",
        "a/.terraform/tfplan",
    ] {
        sandbox.write(name, &plan);
    }
    sandbox
        .write("c/sorted.json", reformatted(&json))
        .write("d/windows.json", utf16(&json))
        .write("e/job.log", format!("starting\n{json}"))
        .write("a/main.tf", "terraform {}")
        .write("a/empty.json", "")
        .write("a/package.json", "{ not even JSON")
        .write("a/terraform.tfstate", STATE)
        .write(
            "a/state.json",
            r#"{"format_version":"1.0","values":{"root_module":{}}}"#,
        )
        .write("a/schemas.json", file(BUSY, "schemas.json"))
        .write("a/plan.txt", file(BUSY, "plan.txt"))
        .write("a/plan.json", r#"{"@level":"info","@message":"an event"}"#)
        .write("a/input.json", include_str!("../../schema/plan.json"))
        .write("a/README.md", format!("An example:\n{json}"))
        .write("a/lambda.zip", b"PK\x03\x04 index.js");
    assert_eq!(
        names(&sandbox, ". a ./a/tfplan"),
        [
            "a/tfplan",
            "b",
            "c/sorted.json",
            "d/windows.json",
            "e/job.log"
        ]
    );
}

#[test]
fn a_plan_and_its_own_json_count_once() {
    let sandbox = Sandbox::new();
    for (name, case) in [
        ("a/dev.tfplan", BUSY),
        ("a/dev.tfplan.json", BUSY),
        ("a/prod.tfplan", BUSY),
        ("a/prod.json", BUSY),
        ("b/tfplan", BUSY),
        ("b/output.json", BUSY),
        ("stale/plan.bin", QUIET),
        ("stale/plan.json", BUSY),
    ] {
        sandbox.write(
            name,
            file(
                case,
                if name.ends_with("json") {
                    "plan.json"
                } else {
                    "plan.bin"
                },
            ),
        );
    }
    assert_eq!(
        names(&sandbox, "."),
        [
            "a/dev.tfplan",
            "a/prod.tfplan",
            "b/tfplan",
            "stale/plan.bin",
            "stale/plan.json"
        ]
    );
}

#[test]
fn a_damaged_plan_in_a_directory_is_an_error() {
    let (plan, json) = (file(BUSY, "plan.bin"), file(BUSY, "plan.json"));
    let gutted = repack(&golden(BUSY).join("plan.bin"), |_, bytes| {
        bytes[..bytes.len() / 2].into()
    });
    for (name, bytes) in [
        ("cut", &plan[..plan.len() / 2]),
        ("gutted", &gutted),
        ("mangled", String::from_utf8_lossy(&plan).as_bytes()),
        ("cut.json", &json[..json.len() / 2]),
        ("early.json", &json[..40]),
        ("plan.json", b""),
        ("prod.tfplan", b"Error: no credentials"),
        ("plan.bin", b"version https://git-lfs.github.com/spec/v1\n"),
        ("remote", br#"{"remote_plan_format":1,"run_id":"run-1"}"#),
        (
            "future.json",
            br#"{"format_version":"2.0","resource_changes":[]}"#,
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("a/tfplan", &plan)
            .write(&format!("b/{name}"), bytes);
        let message = sandbox.run("review .").refused();
        assert!(message.contains(&format!("{name}: ")), "{message}");
    }
}

#[test]
fn what_holds_no_plan_is_refused() {
    let sandbox = Sandbox::with_case(BUSY);
    sandbox.write("old/state", STATE);
    for (words, expected) in [
        ("plan.bin old", "old: there is no saved plan"),
        ("plan.bin old/state", "old/state: this is a state"),
        ("plan.bin absent", "absent: "),
        ("- -", "only once"),
        ("plan.bin --only deleted", "possible values"),
        ("plan.bin --context some", "or `all`"),
        ("plan.bin --format markdown --max-bytes 20", "can't hold"),
    ] {
        let message = sandbox.run(&format!("review {words}")).refused();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn concatenated_json_has_totals_for_each_and_for_all() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all",
        [BUSY, QUIET, BUSY]
            .map(|case| file(case, "plan.json"))
            .concat(),
    );
    let report = report(&sandbox, "all");
    let destroys = report["plans"][0]["totals"]["destroy"].as_u64().unwrap();
    assert_eq!(report["totals"]["destroy"], 2 * destroys);

    let piped = sandbox
        .command("review -")
        .stdin(fs::File::open(sandbox.path("all")).unwrap())
        .output();
    let text = Run::from(piped.unwrap()).stdout;
    assert!(text.starts_with(&format!("3 plans: {} to destroy", 2 * destroys)));
    assert!(
        text.contains("\n  standard input (2 of 3): no changes\n"),
        "{text}"
    );
}

#[test]
fn filters_say_what_they_left_out() {
    let sandbox = Sandbox::with_case(BUSY);
    let only = report(&sandbox, "plan.bin --only delete,failed_check");
    assert_eq!(
        only,
        report(&sandbox, "plan.bin --only destroy --only failed-check")
    );
    assert_eq!(only["totals"], report(&sandbox, "plan.bin")["totals"]);
    for format in ["text", "markdown"] {
        let run = |words| {
            sandbox
                .run(&format!("review plan.bin --format {format} {words}"))
                .clean()
        };
        let (destroys, nothing) = (run("--only delete"), run("--only import --address *"));
        assert!(destroys.contains("Destroy") && !destroys.contains("Create"));
        assert!(
            destroys.contains("Left out by the filters: ")
                && nothing.contains("Left out by the filters: ")
        );
        assert!(!nothing.contains("Destroy") && !nothing.contains("no changes"));
        assert!(run("--summary").contains("Plan (summary): "));
        assert!(!run("").contains("Left out"));
    }
}

#[test]
fn the_detailed_exit_code_is_of_all_the_plans_whatever_the_filters() {
    let sandbox = Sandbox::new();
    for (name, case) in [("busy", BUSY), ("quiet", QUIET), ("errored", ERRORED)] {
        sandbox.write(name, file(case, "plan.bin"));
    }
    for (words, code) in [
        ("quiet", 0),
        ("busy quiet --address nothing", 2),
        ("errored busy", 1),
    ] {
        assert_eq!(
            sandbox
                .run(&format!("review --detailed-exitcode {words}"))
                .code,
            code
        );
        assert_eq!(sandbox.run(&format!("review {words}")).code, 0);
    }
    assert!(
        sandbox
            .run("review errored --only create")
            .stdout
            .contains("PLANNING FAILED")
    );
}

#[test]
fn a_warning_is_in_the_report_and_once_on_standard_error() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/shapes-write-only");
    sandbox.write("copy", fs::read(sandbox.path("plan.bin")).unwrap());
    let run = sandbox.run("review --format json plan.bin copy");
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let warning = report["plans"][1]["warnings"][0].as_str().unwrap();
    assert_eq!(run.stderr.matches(warning).count(), 1);
    assert!(
        sandbox
            .run("review --format markdown plan.bin")
            .stdout
            .contains("#### Warnings")
    );
}

#[test]
fn every_recording_is_found_once_and_its_json_is_valid() {
    let run = Run::from(
        Sandbox::new()
            .command("review --format json")
            .arg(golden(""))
            .output()
            .unwrap(),
    );
    assert_eq!(run.code, 0, "{}", run.stderr);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let plans = report["plans"].as_array().unwrap();
    let names: Vec<_> = plans
        .iter()
        .map(|plan| std::path::PathBuf::from(plan["name"].as_str().unwrap()))
        .collect();
    assert_eq!(names, recordings("plan.bin"));
    assert_valid("review", [("golden".into(), report)]);
}

#[test]
fn the_cloud_cases_take_under_half_the_engines_lines() {
    let (mut ours, mut engines) = (0, 0);
    for recording in recordings("plan.txt") {
        let case = recording.parent().unwrap();
        let name = case.file_name().unwrap().to_str().unwrap();
        if !["aws-", "gcp-", "helm-", "k8s-"]
            .iter()
            .any(|start| name.starts_with(start))
        {
            continue;
        }
        let review = |format| {
            let mut command = Sandbox::new().command(&format!("review plan.bin --format {format}"));
            let printed = Run::from(command.current_dir(case).output().unwrap()).clean();
            assert!(!has_canary(&printed), "{name}");
            printed
        };
        assert!(!review("markdown").contains("Shortened"));
        ours += review("text").lines().count();
        engines += fs::read_to_string(&recording).unwrap().lines().count();
    }
    assert!(ours > 0 && 2 * ours < engines, "{ours} of {engines}");
}
