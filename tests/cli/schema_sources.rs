//! Where schemas come from, and what is printed without them.

use insta::assert_snapshot;

use crate::support::{Sandbox, golden, recordings};

const SECRETS: &str = "terraform-1.15.5/aws-rds-secrets";

#[test]
fn public_providers_need_no_schemas() {
    for case in [SECRETS, "tofu-1.11.5/every-action"] {
        let sandbox = Sandbox::with_case(case);
        assert_eq!(
            sandbox.run("show --exact plan.bin").clean(),
            sandbox.read("plan.txt")
        );
    }
}

#[test]
fn without_a_schema_values_are_withheld() {
    let run = Sandbox::with_case("terraform-1.15.5/shapes-write-only").run("show plan.bin");
    assert_snapshot!(run.stderr + &run.stdout);
}

#[test]
fn trusted_marks_print_the_values() {
    let run =
        Sandbox::with_case("terraform-1.15.5/shapes-write-only").run("show --trust-marks plan.bin");
    assert!(run.stdout.contains(r#""old" -> "new""#) && !run.stdout.contains("withheld"));
    assert!(
        run.stderr
            .contains("a secret that the file doesn't mark is printed")
    );
}

#[test]
fn json_without_a_schema_warns_of_its_masks() {
    let run = Sandbox::with_case(SECRETS).run("show -json --schema-sources=plan plan.bin");
    assert_eq!((run.code, run.stderr.lines().count()), (0, 1));
    assert!(run.stderr.contains("masks may be incomplete") && run.stderr.contains("--schemas"));
}

#[test]
fn exact_refuses_a_missing_schema() {
    let message = Sandbox::with_case(SECRETS)
        .run("show --exact --schema-sources=cache plan.bin")
        .refused();
    assert!(
        message.contains("registry.terraform.io/hashicorp/aws"),
        "{message}"
    );
}

#[test]
fn a_missing_schema_never_shows_what_the_engine_hides() {
    let canaries = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
        words
            .filter(|word| word.contains("CANARY"))
            .map(String::from)
            .collect()
    };
    for recording in recordings("plan.txt") {
        let printed = canaries(&std::fs::read_to_string(&recording).unwrap());
        let run = Sandbox::new()
            .command("show --schema-sources=plan")
            .arg(recording.with_file_name("plan.bin"))
            .output()
            .unwrap();
        assert!(run.status.success());
        for canary in canaries(&String::from_utf8_lossy(&run.stdout)) {
            assert!(
                printed.contains(&canary),
                "{}: {canary}",
                recording.display()
            );
        }
    }
}

#[test]
fn an_attribute_that_the_schema_lacks_is_kept_in_json_and_withheld_in_text() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/shapes-write-only");
    sandbox.write(
        "old.json",
        sandbox
            .read("schemas.json")
            .replace(r#""text":"#, r#""renamed":"#),
    );
    let json = sandbox.run("show -json --schemas old.json plan.bin");
    assert!(
        json.stdout.contains(r#""text":"new""#) && json.stderr.contains("doesn't describe `text`")
    );
    let text = sandbox.run("show --schemas old.json plan.bin").stdout;
    assert!(text.contains("(value withheld)") && !text.contains(r#""old" -> "new""#));
}

#[test]
fn another_version_is_stood_in_for_with_a_warning() {
    let sandbox = Sandbox::new();
    let older = |name: &str, bytes: Vec<u8>| match name {
        ".terraform.lock.hcl" => String::from_utf8(bytes)
            .unwrap()
            .replace("6.46.0", "5.1.0")
            .into(),
        _ => bytes,
    };
    sandbox.write(
        "plan.bin",
        crate::support::repack(&golden(SECRETS).join("plan.bin"), older),
    );
    let run = sandbox.run("show plan.bin");
    assert_eq!(
        run.stdout,
        std::fs::read_to_string(golden(SECRETS).join("plan.txt")).unwrap()
    );
    assert_snapshot!(run.stderr, @"warning: registry.terraform.io/hashicorp/aws 5.1.0 is shown with the schemas of 6.46.0, the nearest version at hand");
    sandbox.run("show --exact plan.bin").refused();
}

#[test]
fn an_exported_file_replaces_every_other_source() {
    for case in [
        "tofu-1.11.5/every-action",
        "terraform-1.15.5/shapes-import-identity",
        "terraform-1.15.5/shapes-nested-attributes",
        "terraform-1.15.5/action-triggers",
    ] {
        let sandbox = Sandbox::with_case(case);
        sandbox.write(
            "small.json",
            sandbox
                .run("cache export --schemas schemas.json plan.bin")
                .clean(),
        );
        for (form, recording) in [("-json", "plan.json"), ("", "plan.txt")] {
            let run = sandbox.run(&format!(
                "show {form} --schemas small.json --schema-sources=plan --exact plan.bin"
            ));
            assert_eq!(run.clean(), sandbox.read(recording));
        }
    }
}

#[test]
fn an_incomplete_export_is_refused() {
    Sandbox::with_case("terraform-1.15.5/shapes-blocks")
        .run("cache export plan.bin")
        .refused();
}

#[test]
fn a_schemas_file_may_have_a_wrappers_lines_around_it() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/shapes-blocks");
    let logged = format!(
        "[command]terraform providers schema -json\n{}::debug::exitcode: 0\n",
        sandbox.read("schemas.json")
    );
    sandbox.write("logged.json", crate::support::utf16(&logged));
    assert_eq!(
        sandbox.run("show --schemas logged.json plan.bin").clean(),
        sandbox.read("plan.txt")
    );
}
