//! Files that OpenTofu 1.11.5 encrypted.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn fixture(name: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/encrypted");
    std::fs::read_to_string(root.join(name)).unwrap()
}

fn simple() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["main.tf", "plan.bin", "terraform.tfstate"] {
        sandbox.write(name, fixture(&format!("simple/{name}")));
    }
    sandbox
}

fn show(sandbox: &Sandbox, file: &str, settings: &str) -> Run {
    let mut command = sandbox.command(&format!("show -json {file}"));
    command
        .env("TF_ENCRYPTION", settings)
        .output()
        .unwrap()
        .into()
}

#[test]
fn the_block_takes_variables_and_locals() {
    for (file, expected) in [("plan.bin", "plan"), ("terraform.tfstate", "state")] {
        let run = simple().run(&format!(
            "show -json --as=tofu-1.11.5 -var passphrase=battery-staple {file}"
        ));
        assert_eq!(run.clean(), fixture(&format!("simple/{expected}.json")));
    }
}

#[test]
fn the_environment_is_merged_over_the_block() {
    for settings in [
        r#"key_provider "pbkdf2" "main" { passphrase = "correct-horse-battery-staple" }"#,
        r#"{"key_provider": {"pbkdf2": {"main": {"passphrase": "correct-horse-battery-staple"}}},
            "method": {"aes_gcm": {"main": {"keys": "${key_provider.pbkdf2.main}"}}},
            "plan": {"method": "method.aes_gcm.main"}}"#,
    ] {
        assert_eq!(
            show(&simple(), "plan.bin", settings).clean(),
            fixture("simple/plan.json")
        );
    }
}

#[test]
fn a_fallback_with_a_chain_an_alias_and_associated_data() {
    let sandbox = Sandbox::new();
    sandbox.write("old", fixture("fallback/terraform.tfstate"));
    let settings = fixture("fallback/encryption.hcl");
    assert_eq!(
        show(&sandbox, "--as=tofu-1.11.5 old", &settings).clean(),
        fixture("fallback/state.json")
    );
    let message = show(&sandbox, "old", &settings.replace("[1, 2, 3]", "[1]")).refused();
    assert!(message.contains("`aad`"), "{message}");
}

#[test]
fn each_failure_has_its_own_message() {
    let sandbox = simple();
    let wrong = sandbox
        .run("show plan.bin -var passphrase=CANARY")
        .refused();
    assert!(
        wrong.contains("passphrase is wrong") && !wrong.contains("CANARY"),
        "{wrong}"
    );
    assert!(
        sandbox
            .run("show plan.bin")
            .refused()
            .contains("`passphrase` has no value")
    );
    let broken = show(&sandbox, "plan.bin", "canary = \"x\" y").refused();
    assert!(
        broken.contains("TF_ENCRYPTION:1") && !broken.contains("canary"),
        "{broken}"
    );
    sandbox.write("main.tf", "");
    assert!(
        sandbox
            .run("show plan.bin")
            .refused()
            .contains("no passphrase is set")
    );
    sandbox.write(
        "plan.bin",
        fixture("simple/plan.bin").replace(".pbkdf2.", ".aws_kms."),
    );
    assert!(
        sandbox
            .run("show plan.bin")
            .refused()
            .contains("key provider \"aws_kms\"")
    );
}

#[test]
fn costly_keys_are_refused() {
    let sandbox = simple();
    for (iterations, length) in [(u64::MAX, 32), (10_000_000, 1024), (200_000, 1u64 << 40)] {
        let stored = json!({"salt": "AAAA", "iterations": iterations, "hash_function": "sha512", "key_length": length});
        let mut envelope: Value = serde_json::from_str(&fixture("simple/plan.bin")).unwrap();
        envelope["meta"]["key_provider.pbkdf2.main"] =
            BASE64_STANDARD.encode(stored.to_string()).into();
        sandbox.write("costly", envelope.to_string());
        assert!(
            sandbox
                .run("show costly -var passphrase=x")
                .refused()
                .contains("than the limit")
        );
    }
    let circle = r#"key_provider "pbkdf2" "main" { chain = key_provider.pbkdf2.main }"#;
    assert!(
        show(&sandbox, "plan.bin", circle)
            .refused()
            .contains("limit of 16 keys")
    );
}

#[test]
fn a_passphrase_uses_functions_paths_and_the_workspace() {
    let sandbox = Sandbox::with_fixture("encrypted/early");
    let run = || sandbox.run("show -json plan.bin");
    assert_eq!(run().clean(), sandbox.read("plan.json"));
    sandbox.write(".terraform/environment", "blue");
    assert!(run().refused().contains("passphrase is wrong"));
    std::fs::remove_file(sandbox.path("key")).unwrap();
    let message = run().refused();
    assert!(
        message.contains("`file` found no file at that path, at main.tf:2"),
        "{message}"
    );
}

#[test]
fn the_configuration_in_a_plan_reads_no_file() {
    let sandbox = Sandbox::with_fixture("encrypted/early");
    // A module's source in the plan names this file.
    sandbox.write("modules/outer/choice", "CANARY");
    assert_eq!(
        sandbox.run("show -json plan.bin").clean(),
        sandbox.read("plan.json")
    );
}

#[test]
fn the_environment_neither_adds_nor_changes_an_alias() {
    let alias = r#"key_provider "pbkdf2" "main" { encrypted_metadata_alias = "second" }"#;
    assert_eq!(
        show(&simple(), "-var passphrase=battery-staple plan.bin", alias).clean(),
        fixture("simple/plan.json")
    );
    assert_eq!(
        show(&Sandbox::with_fixture("encrypted/early"), "plan.bin", alias).clean(),
        fixture("early/plan.json")
    );
}

#[test]
fn review_takes_the_json_beside_a_plan_that_it_cannot_decrypt() {
    for sealed in [fixture("simple/plan.bin"), "age-encryption.org/v1\n".into()] {
        let sandbox = Sandbox::new();
        sandbox.write("plans/prod.json", fixture("simple/plan.json"));
        let expected = sandbox.run("review plans").clean();
        sandbox.write("plans/prod.tfplan", &sealed);
        let run = sandbox.run("review plans");
        assert_eq!((run.code, run.stdout), (0, expected), "{}", run.stderr);
        assert!(
            run.stderr.contains("prod.json is reviewed in place of"),
            "{}",
            run.stderr
        );

        sandbox.write("plans/test.tfplan", &sealed);
        assert!(
            sandbox
                .run("review plans")
                .refused()
                .contains("test.tfplan")
        );
    }
}
