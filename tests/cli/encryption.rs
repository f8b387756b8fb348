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
