//! State files: where they are found, and their old forms.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const CASE: &str = "tofu-1.11.5/every-action";
const SHOW: &str = "show --schemas schemas.json";

#[test]
fn with_no_file_the_workspaces_state_is_shown() {
    let sandbox = Sandbox::with_case(CASE);
    let expected = sandbox.read("state.txt");
    assert_eq!(sandbox.run(SHOW).clean(), expected);

    sandbox.write(".terraform/environment", "staging");
    assert_eq!(sandbox.run(SHOW).clean(), "No state.\n");
    assert_eq!(
        sandbox.run("show -json -state").clean(),
        "{\"format_version\":\"1.0\"}\n"
    );
    sandbox.write(
        "terraform.tfstate.d/staging/terraform.tfstate",
        sandbox.read("terraform.tfstate"),
    );
    assert_eq!(
        sandbox
            .run("-chdir=.terraform/.. show -state --schemas schemas.json")
            .clean(),
        expected
    );
}

#[test]
fn a_remote_backend_is_not_taken_for_no_state() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".terraform/terraform.tfstate",
        r#"{"version":3,"backend":{"type":"s3","config":{}}}"#,
    );
    assert!(sandbox.run("show").refused().contains("state pull"));
}

#[test]
fn a_state_can_be_piped_in() {
    let sandbox = Sandbox::with_case(CASE);
    let input = std::fs::File::open(sandbox.path("terraform.tfstate")).unwrap();
    let run = Run::from(
        sandbox
            .command("show -json --schemas schemas.json -")
            .stdin(input)
            .output()
            .unwrap(),
    );
    assert_eq!(run.clean(), sandbox.read("state.json"));
}

#[test]
fn the_plan_flag_takes_only_a_plan() {
    let sandbox = Sandbox::with_case(CASE);
    assert_eq!(
        sandbox.run("show -plan=plan.bin").clean(),
        sandbox.read("plan.txt")
    );
    sandbox.run("show -plan=terraform.tfstate").refused();
}

#[test]
fn secrets_are_shown_on_request() {
    let sandbox = Sandbox::with_case("tofu-1.11.5/sensitive-changes");
    assert_eq!(
        sandbox.run("show -show-sensitive plan.bin").clean(),
        sandbox.read("plan.sensitive")
    );
}

fn version_3() -> Sandbox {
    let rule = json!({"id": "sg-1", "ingress.#": "1", "ingress.214.from_port": "22", "ingress.214.self": "false", "ingress.214.cidr_blocks.#": "1", "ingress.214.cidr_blocks.0": "10.0.0.0/8", "tags.%": "1", "tags.a.b": "c"});
    let state = json!({"version": 3, "terraform_version": "0.11.14", "serial": 1, "modules": [
        {"path": ["root"], "outputs": {"zones": {"sensitive": false, "type": "list", "value": ["a", "b"]}}, "resources": {
            "random_password.db.1": {"provider": "provider.random", "deposed": [{"id": "old"}],
                "primary": {"id": "none", "tainted": true, "meta": {"schema_version": "3"}, "attributes": {"length": "8", "result": "CANARY"}}},
        }},
        {"path": ["root", "net"], "resources": {"aws_security_group.ssh": {"primary": {"id": "sg-1", "meta": {"schema_version": "1"}, "attributes": rule}}}},
    ]});
    let sandbox = Sandbox::new();
    sandbox.write("old.tfstate", state.to_string());
    sandbox
}

#[test]
fn version_3_is_upgraded_and_its_secrets_masked() {
    assert_snapshot!(version_3().run("show old.tfstate").stdout);
}

#[test]
fn a_flatmap_is_nested_without_a_schema_too() {
    let json: Value = serde_json::from_str(
        &version_3()
            .run("show -json --schema-sources=plan old.tfstate")
            .stdout,
    )
    .unwrap();
    assert_eq!(
        json["values"]["root_module"]["child_modules"][0]["resources"][0]["values"],
        json!({"id": "sg-1", "ingress": [{"cidr_blocks": ["10.0.0.0/8"], "from_port": "22", "self": "false"}], "tags": {"a.b": "c"}})
    );
}

fn with_backend(block: &str) -> String {
    format!("terraform {{\n  {block}\n}}\n")
}

#[test]
fn before_init_a_remote_backend_is_named() {
    for (block, place) in [
        ("backend \"s3\" { bucket = \"b\" }", "the s3 backend"),
        ("cloud {}", "HCP Terraform"),
    ] {
        // The local state that is lying around is not this configuration's.
        let sandbox = Sandbox::with_case(CASE);
        sandbox.write("backend.tf", with_backend(block));
        let message = sandbox.run("show").refused();
        for wanted in [
            "backend.tf:2",
            place,
            "`terraform state pull | tfjson show -`",
        ] {
            assert!(message.contains(wanted), "{message}");
        }
    }
}

#[test]
fn before_init_the_local_backends_paths_are_followed() {
    let sandbox = Sandbox::with_case(CASE);
    let (state, expected) = (sandbox.read("terraform.tfstate"), sandbox.read("state.txt"));
    std::fs::remove_file(sandbox.path("terraform.tfstate")).unwrap();
    sandbox.write("kept/a.tfstate", &state);
    for path in [
        "\"kept/a.tfstate\"",
        "\"${path.module}/kept/${lower(\"A\")}.tfstate\"",
    ] {
        sandbox.write(
            "backend.tf",
            with_backend(&format!("backend \"local\" {{ path = {path} }}")),
        );
        assert_eq!(sandbox.run(SHOW).clean(), expected);
    }

    sandbox.write("backend.tf", with_backend("backend \"s3\" {}"));
    let local = json!({"terraform": {"backend": {"local": {"workspace_dir": "all"}}}});
    sandbox.write("a_override.tf.json", local.to_string());
    assert_eq!(sandbox.run(SHOW).clean(), "No state.\n");
    sandbox.write(".terraform/environment", "blue");
    sandbox.write("all/blue/terraform.tfstate", &state);
    assert_eq!(sandbox.run(SHOW).clean(), expected);
}

#[test]
fn a_backend_that_cannot_be_parsed_is_not_taken_for_no_state() {
    let sandbox = Sandbox::with_case(CASE);
    sandbox.write("backend.tf", with_backend("backend \"s3\" {"));
    let run = sandbox.run(SHOW);
    assert_eq!((run.code, run.stdout), (0, sandbox.read("state.txt")));
    assert!(run.stderr.contains("may name another"), "{}", run.stderr);
    std::fs::remove_file(sandbox.path("terraform.tfstate")).unwrap();
    assert!(sandbox.run(SHOW).refused().contains("backend.tf"));
}

#[test]
fn another_tools_encryption_is_named() {
    for (start, tool) in [
        (&b"age-encryption.org/v1\n-> X25519 a\n\xff\x00"[..], "age"),
        (b"-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n", "age"),
        (b"{\n\t\"version\": \"ENC[AES256_GCM,data:a]\"\n}", "SOPS"),
    ] {
        let message = Sandbox::new()
            .write("terraform.tfstate", start)
            .run("show")
            .refused();
        assert!(
            message.contains(&format!("is encrypted with {tool}; run")),
            "{message}"
        );
    }
}

#[test]
fn a_malformed_resource_is_named() {
    let state = json!({"version": 4, "terraform_version": "1.9.8", "resources": [{
        "module": "module.net", "mode": "managed", "type": "null_resource", "name": "a\nb",
        "provider": "provider[\"registry.terraform.io/hashicorp/null\"]",
        "instances": [{"attributes": {"id": "1"}}],
    }]});
    let message = Sandbox::new()
        .write("terraform.tfstate", state.to_string())
        .run("show")
        .refused();
    let wanted = r#"malformed: type "null_resource", name "a\nb" in "module.net""#;
    assert!(message.contains(wanted), "{message}");
}
