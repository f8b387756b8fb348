//! Where schemas come from.

use crate::support::Sandbox;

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
