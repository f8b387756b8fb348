//! `diff` of two states, and of a redacted file with a clear one.

use serde_json::{Value, json};

use crate::schemas::assert_valid;
use crate::support::{Run, Sandbox, recordings};

fn object(name: &str, values: Value) -> Value {
    json!({
        "address": format!("terraform_data.{name}"), "mode": "managed", "type": "terraform_data", "name": name,
        "provider_name": "terraform.io/builtin/terraform", "schema_version": 0,
        "values": values, "sensitive_values": {"triggers_replace": true},
    })
}

fn state(objects: &[Value], outputs: Value) -> String {
    let values = json!({"outputs": outputs, "root_module": {"resources": objects}});
    json!({"format_version": "1.0", "terraform_version": "1.15.5", "values": values}).to_string()
}

fn two_states() -> Sandbox {
    let (sandbox, output) = (
        Sandbox::new(),
        |sensitive: bool, value: &str| json!({"sensitive": sensitive, "value": value}),
    );
    let main = |action: &str, secret: &str| {
        let input = json!({"Statement": [{"Action": action}]}).to_string();
        object(
            "main",
            json!({"id": "1", "input": input, "triggers_replace": secret}),
        )
    };
    let before = [
        main("read", "CANARY-old-secret"),
        object("gone", json!({"id": "2"})),
        object("old", json!({"id": "3", "input": 1})),
        object("bare", json!({"input": "no id"})),
        object("same", json!({"id": "5", "output": [{}]})),
    ];
    let after = [
        main("write", "CANARY-new-secret"),
        object("fresh", json!({"id": "4"})),
        object("new", json!({"id": "3", "input": 2})),
        object("renamed", json!({"input": "no id"})),
        object(
            "same",
            json!({"id": "5", "input": null, "output": [{"new": null}]}),
        ),
    ];
    let outputs = json!({"key": output(true, "CANARY-first"), "url": output(false, "a.example")});
    sandbox.write("a", state(&before, outputs));
    sandbox.write(
        "b",
        state(&after, json!({"key": output(true, "CANARY-second")})),
    );
    sandbox
}

#[test]
fn every_kind_of_difference_is_named() {
    let sandbox = two_states();
    let run = sandbox.run("diff a b");
    assert_eq!(run.code, 2, "{run:?}");
    for expected in [
        "resource terraform_data.fresh: added\n",
        "resource terraform_data.gone: removed\n",
        "resource terraform_data.new: moved from terraform_data.old\n  values.input\n    - 1\n    + 2\n",
        "resource terraform_data.renamed: moved from terraform_data.bare\n\n",
        "  values.input.Statement[0].Action\n    - \"read\"\n    + \"write\"\n",
        "  values.triggers_replace\n",
        "output key: changed\n",
        "output url: removed\n  value\n    - \"a.example\"\n    + (absent)\n",
        "(1 added, 2 removed, 2 moved, 2 changed)",
    ] {
        assert!(run.stdout.contains(expected), "{expected}\n{}", run.stdout);
    }
    let json = sandbox.run("diff a b --format json");
    assert!(!format!("{run:?}{json:?}").contains("CANARY"));
    let report: Value = serde_json::from_str(&json.stdout).unwrap();
    assert_eq!(
        report["items"][4],
        json!({"kind": "object", "address": "terraform_data.renamed", "status": "moved",
               "previous_address": "terraform_data.bare", "differences": []})
    );
    assert_valid("diff", [("states".into(), report)]);
}

#[test]
fn only_values_can_be_ignored() {
    let run = two_states().run("diff a b --ignore *");
    assert_eq!(run.code, 2);
    assert!(
        run.stdout.contains("(1 added, 2 removed, 2 moved)"),
        "{run:?}"
    );
    assert!(run.stdout.contains("Ignored: 5 differences"), "{run:?}");
}

#[test]
fn a_state_equals_its_json() {
    for json in recordings("state.json") {
        let (sandbox, file) = (Sandbox::new(), json.with_file_name("terraform.tfstate"));
        // Flatmap attributes need the exact schema, which that case lacks.
        if file.exists() && !file.ends_with("state-flatmap/terraform.tfstate") {
            let mut command = sandbox.command("diff");
            let schemas = json.with_file_name("schemas.json");
            if schemas.exists() {
                command.arg("--schemas").arg(schemas);
            }
            let run = Run::from(command.args([&file, &json]).output().unwrap());
            assert_eq!(run.code, 0, "{}: {run:?}", file.display());
        }
    }
}

#[test]
fn every_recording_equals_its_redacted_copy() {
    let (sandbox, mut failures) = (Sandbox::new(), Vec::new());
    for file in ["plan.bin", "terraform.tfstate"]
        .into_iter()
        .flat_map(recordings)
    {
        let shown = sandbox
            .command("show -json --stable --redact")
            .arg(&file)
            .output()
            .unwrap();
        // An encrypted file needs its key.
        if String::from_utf8_lossy(&shown.stderr).contains("crypt") {
            continue;
        }
        let copy = sandbox
            .write("golden.json", shown.stdout)
            .path("golden.json");
        for files in [[&copy, &file], [&file, &copy]] {
            let run = Run::from(sandbox.command("diff").args(files).output().unwrap());
            if run.code != 0 || run.stderr.matches("secrets were not compared").count() > 1 {
                failures.push(format!("{}: {}{}", file.display(), run.stdout, run.stderr));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn an_edit_beside_a_redacted_secret_is_found() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/aws-rds-secrets");
    let redacted = sandbox.run("show -json --stable --redact plan.bin").stdout;
    sandbox.write(
        "golden.json",
        redacted.replace(r#""engine":"mysql""#, r#""engine":"mariadb""#),
    );
    for words in ["diff golden.json plan.bin", "diff plan.bin golden.json"] {
        let run = sandbox.run(words);
        assert_eq!(run.code, 2);
        let mut places = run
            .stdout
            .lines()
            .filter(|line| line.starts_with("  ") && !line.starts_with("   "));
        assert!(
            run.stdout.contains("mariadb") && places.all(|line| line.ends_with(".engine")),
            "{run:?}"
        );
        assert_eq!(run.stderr.matches("secrets were not compared").count(), 1);
        assert!(!run.stdout.contains("CANARY"));
    }

    let sandbox = two_states();
    sandbox.write("golden.json", sandbox.run("show -json --redact a").stdout);
    let run = sandbox.run("diff golden.json b");
    assert!(run.stdout.contains("Statement[0].Action"), "{run:?}");
    assert!(!run.stdout.contains("triggers_replace") && !run.stdout.contains("output key"));
}

#[test]
fn a_file_that_only_quotes_a_placeholder_has_its_secrets_compared() {
    let sandbox = Sandbox::new();
    for name in ["a", "b"] {
        let values = json!({"input": "prints (sensitive value)", "triggers_replace": format!("CANARY-secret-{name}")});
        sandbox.write(name, state(&[object("main", values)], json!({})));
    }
    let run = sandbox.run("diff a b");
    assert!(run.code == 2 && !run.stdout.contains("CANARY"), "{run:?}");
}
