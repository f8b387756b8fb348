//! `diff`, and `show --detailed-exitcode`.

use std::fs::File;

use serde_json::{Value, json};

use crate::schemas::assert_valid;
use crate::support::{Run, Sandbox, golden};

const EVERY: &str = "terraform-1.15.5/every-action";
const PET: &str = "random_pet.create_first";

/// Compares a recorded plan with an edited copy of its JSON.
fn edited(case: &str, edit: impl FnOnce(&mut Value)) -> Run {
    let sandbox = Sandbox::with_case(case);
    let mut plan = serde_json::from_str(&sandbox.read("plan.json")).unwrap();
    edit(&mut plan);
    sandbox.write("edited.json", plan.to_string());
    let json = sandbox.run("diff plan.json edited.json --schemas schemas.json --format json");
    assert_valid(
        "diff",
        [(case.into(), serde_json::from_str(&json.stdout).unwrap())],
    );
    let text = sandbox.run("diff plan.bin edited.json --schemas schemas.json");
    assert_eq!(text.code, json.code);
    for run in [&json, &text] {
        assert!(!format!("{run:?}").contains("CANARY"), "{run:?}");
    }
    text
}

#[track_caller]
fn differs(case: &str, place: &str, edit: impl FnOnce(&mut Value)) {
    let run = edited(case, edit);
    assert!(
        run.code == 2 && run.stdout.contains(place),
        "{place}: {}{}",
        run.stdout,
        run.stderr
    );
}

fn entry<'a>(plan: &'a mut Value, address: &str) -> &'a mut Value {
    let mut changes = plan["resource_changes"].as_array_mut().unwrap().iter_mut();
    changes.find(|change| change["address"] == address).unwrap()
}

#[test]
fn an_edit_of_a_change_is_named() {
    for (name, value, place) in [
        ("actions", json!(["update"]), "actions"),
        (
            "actions",
            json!(["delete", "create"]),
            "actions\n    - [\"create\",\"delete\"]\n    + [\"delete\",\"create\"]",
        ),
        ("actions", json!(["transmute"]), "actions"),
        (
            "after_unknown",
            json!({"id": true, "prefix": true}),
            "after.prefix\n    - null\n    + \"(known after apply)\"",
        ),
        ("replace_paths", json!([["prefix"]]), "replace_paths"),
        ("importing", json!({"id": "parrot"}), "importing"),
        ("novelty", json!("CANARY-new"), "novelty"),
    ] {
        differs(EVERY, &format!("resource {PET}\n  {place}"), |plan| {
            entry(plan, PET)["change"][name] = value
        });
    }
    for (side, old) in [("before", 1), ("after", 2)] {
        differs(
            EVERY,
            &format!("{side}.length\n    - {old}\n    + 7"),
            |plan| entry(plan, PET)["change"][side]["length"] = json!(7),
        );
    }
}

#[test]
fn an_edit_elsewhere_is_named() {
    differs(EVERY, "previous_address", |plan| {
        entry(plan, PET)["previous_address"] = json!("random_pet.old")
    });
    differs(EVERY, "; deposed object 00000001;", |plan| {
        entry(plan, PET)["deposed"] = json!("00000001")
    });
    differs(EVERY, "output gone\n  before", |plan| {
        plan["output_changes"]["gone"]["before"] = json!("late")
    });
    differs(EVERY, "plan\n  errored", |plan| {
        plan["errored"] = json!(true)
    });
    differs(EVERY, "plan\n  novelty", |plan| {
        plan["novelty"] = json!("CANARY-new")
    });
    differs(EVERY, "Only in the second plan: 1 deferred", |plan| {
        plan["deferred_changes"] =
            json!([{"reason": "absent_prereq", "resource_change": entry(plan, PET).clone()}]);
    });
    differs(
        "terraform-1.15.5/action-triggers",
        "Only in the first plan: 1 to invoke",
        |plan| _ = plan["action_invocations"].as_array_mut().unwrap().pop(),
    );
    differs(
        "tofu-1.11.5/refresh-only-drift",
        "Only in the first plan: 1 to move",
        |plan| _ = plan["resource_drift"].as_array_mut().unwrap().pop(),
    );
    differs(
        "terraform-1.15.5/provisioner-blocks",
        "provisioners[0].local-exec.command",
        |plan| {
            plan["configuration"]["root_module"]["resources"][0]["provisioners"][0]["expressions"]
                ["command"]["constant_value"] = json!("false");
        },
    );
    differs(EVERY, "provider null\n  region", |plan| {
        plan["configuration"]["provider_config"]["null"] = json!({"full_name": "registry.terraform.io/hashicorp/null", "expressions": {"region": {"constant_value": "far"}}});
    });
}

#[test]
fn a_changed_secret_counts_and_is_not_shown() {
    for (address, place) in [
        ("terraform_data.changed", "/change/after/input"),
        ("terraform_data.nested", "/change/after/input/word"),
    ] {
        let run = edited("terraform-1.15.5/sensitive-changes", |plan| {
            *entry(plan, address).pointer_mut(place).unwrap() = json!("CANARY-another")
        });
        assert_eq!(run.code, 2);
        assert!(
            run.stdout
                .contains(&format!("resource {address}\n  after.input")),
            "{run:?}"
        );
        assert!(!run.stdout.contains("hidden-two"), "{run:?}");
    }
}

#[test]
fn values_do_not_steer_the_terminal() {
    let run = edited(EVERY, |plan| {
        entry(plan, PET)["change"]["after"]["prefix"] = json!(["\u{1b}[2J\u{202e}"])
    });
    assert!(run.code == 2 && !run.stdout.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn what_the_apply_would_not_do_does_not_count() {
    let run = edited(EVERY, |plan| {
        *plan = serde_json::from_str(
            &plan
                .to_string()
                .replace("registry.terraform.io", "registry.opentofu.org"),
        )
        .unwrap();
        plan["timestamp"] = json!("2001-01-01T00:00:00Z");
        plan["terraform_version"] = json!("1.11.5");
        plan["variables"] = json!({"unread": {"value": 1}});
        plan["resource_drift"] = json!([entry(plan, PET).clone()]);
        entry(plan, PET)["change"]["after_sensitive"] = json!({"keepers": {}});
        let changes = plan["resource_changes"].as_array_mut().unwrap();
        changes.retain(|change| change["address"] != "null_resource.unchanged");
        changes.reverse();
    });
    assert_eq!(
        (run.code, &*run.stdout),
        (
            0,
            "The plans would do the same thing. Unknown until apply, and taken to be equal: 3 values.\n"
        )
    );
}

#[test]
fn a_plan_equals_its_json_with_no_schema() {
    for case in [
        "terraform-1.15.5/number-values",
        "tofu-1.11.5/shapes-collections",
        "tofu-1.11.5/refresh-only-drift",
    ] {
        let sandbox = Sandbox::with_case(case);
        let mut command = sandbox.command("diff plan.bin - --schema-sources plan");
        let run = Run::from(
            command
                .stdin(File::open(sandbox.path("plan.json")).unwrap())
                .output()
                .unwrap(),
        );
        assert_eq!(run.code, 0, "{case}: {run:?}");
    }
}

#[test]
fn a_state_does_not_pass_for_a_plan() {
    let sandbox = Sandbox::with_case(EVERY);
    sandbox.write("state", r#"{"format_version":"1.0"}"#);
    for words in ["diff plan.bin state", "show --detailed-exitcode state"] {
        assert!(
            sandbox
                .run(words)
                .refused()
                .contains("state: this is a state")
        );
    }
    assert!(sandbox.run("diff - -").refused().contains("only one"));
}

#[test]
fn the_detailed_exit_code_tells_of_changes() {
    for (case, code) in [
        ("no-changes", 0),
        ("every-action", 2),
        ("outputs-only", 2),
        ("moved-blocks", 2),
        ("import-blocks", 2),
        ("removed-blocks", 2),
        ("action-invoke", 2),
        ("refresh-only-drift", 2),
        ("errored-partial", 1),
    ] {
        let sandbox = Sandbox::with_case(&format!("terraform-1.15.5/{case}"));
        for file in ["plan.bin", "plan.json"] {
            let run = sandbox.run(&format!(
                "show --detailed-exitcode --schemas schemas.json {file}"
            ));
            assert_eq!(
                (run.code, run.stdout.is_empty()),
                (code, false),
                "{case}/{file}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let sandbox = Sandbox::with_case(EVERY);
    sandbox.write(
        "other",
        std::fs::read(golden("terraform-1.15.5/no-changes/plan.bin")).unwrap(),
    );
    for words in ["show --detailed-exitcode plan.bin", "diff plan.bin other"] {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(
            sandbox
                .command(words)
                .stdout(closed)
                .output()
                .unwrap()
                .status
                .code(),
            Some(2),
            "{words}"
        );
    }
}

#[test]
fn a_redacted_input_gets_a_warning() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/sensitive-changes");
    let redacted = sandbox.run("show -json --redact plan.bin").clean();
    sandbox.write("redacted.json", redacted);
    let warns = |file| {
        let run = sandbox.run(&format!("diff {file} {file}"));
        assert_eq!(run.code, 0);
        run.stderr.contains(&format!("{file} looks redacted"))
    };
    assert!(warns("redacted.json") && !warns("plan.json"));
}

/// A plan's JSON with these changes of `terraform_data`: the name, the action and the new input.
fn small_plan(changes: &[(&str, &str, &str)]) -> Value {
    let changes = changes.iter().map(|(name, action, input)| {
        let before = (*action != "create").then(|| json!({"input": "old"}));
        let after = (*action != "delete").then(|| json!({"input": input}));
        json!({
            "address": format!("terraform_data.{name}"), "mode": "managed", "type": "terraform_data",
            "name": name, "provider_name": "terraform.io/builtin/terraform",
            "change": {"actions": [action], "before": before, "after": after, "after_unknown": {},
                "before_sensitive": {}, "after_sensitive": {}}
        })
    });
    json!({
        "format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {"root_module": {}},
        "resource_changes": Vec::from_iter(changes), "configuration": {"root_module": {}}
    })
}

#[test]
fn a_change_of_one_side_is_shown_as_in_a_review_without_either_sides_secrets() {
    let mut a = small_plan(&[
        ("key", "create", "CANARY-7f3a9c1e5b"),
        ("idle", "no-op", "old"),
    ]);
    entry(&mut a, "terraform_data.key")["change"]["after_sensitive"] = json!({"input": true});
    let b = small_plan(&[
        ("copy", "create", "is CANARY-7f3a9c1e5b"),
        ("idle", "update", "new"),
    ]);
    let sandbox = Sandbox::new();
    sandbox
        .write("a.json", a.to_string())
        .write("b.json", b.to_string());
    for format in ["text", "markdown"] {
        let run = sandbox.run(&format!("diff a.json b.json --format {format}"));
        assert_eq!(run.code, 2);
        for expected in [
            "Only in the first plan: 1 to create",
            "Only in the second plan: 1 to update, 1 to create",
            "terraform_data.copy",
            "\"new\"",
            "differ in 3 places",
        ] {
            assert!(run.stdout.contains(expected), "{expected}\n{}", run.stdout);
        }
        assert!(
            !run.stdout.contains("[\"create\"]") && !run.stdout.contains("CANARY"),
            "{run:?}"
        );
    }
}

#[test]
fn directories_are_paired_by_path() {
    let sandbox = Sandbox::new();
    let plan = |input| small_plan(&[("it", "update", input)]).to_string();
    let recorded = |name| std::fs::read(golden(EVERY).join(name)).unwrap();
    sandbox
        .write("a/net/plan.json", recorded("plan.json"))
        .write("b/net/tfplan", recorded("plan.bin"))
        .write("a/unit/.terragrunt-cache/x/y/plan.json", plan("1"))
        .write("b/unit/.terragrunt-cache/z/y/plan.json", plan("1"));
    let run = sandbox.run("diff a ./b/");
    assert!(
        run.code == 0 && run.stdout.contains("same thing (2 plans)"),
        "{run:?}"
    );

    sandbox
        .write("a/app/plan.json", plan("1"))
        .write("b/app/plan.json", plan("2"))
        .write("a/env/dev.json", plan("1"))
        .write("b/env/prod.json", plan("1"));
    let run = sandbox.run("diff a b");
    assert_eq!(run.code, 2);
    for expected in [
        "=== app/plan.json ===\nresource terraform_data.it\n  after.input",
        "=== env/dev.json ===\nOnly in the first directory: 1 to update",
        "=== env/prod.json ===\nOnly in the second directory: 1 to update",
        "The directories differ in 3 of 5 plans",
    ] {
        assert!(run.stdout.contains(expected), "{expected}\n{}", run.stdout);
    }
    let json: Value = serde_json::from_str(&sandbox.run("diff a b --format json").stdout).unwrap();
    assert_eq!(
        json["plans"][1],
        json!({"path": "env/dev.json", "same": false, "only_in": "a"})
    );
    assert_eq!(json["items"][0]["plan"], "app/plan.json");
    assert_valid("diff", [("directories".into(), json)]);

    sandbox.write("empty/notes.txt", "none");
    for files in ["empty empty", "a empty", "a b/app/plan.json", "a missing"] {
        let run = sandbox.run(&format!("diff {files}"));
        assert!(run.code == 1 && run.stdout.is_empty(), "{run:?}");
    }
}

#[test]
fn markdown_fits_and_names_a_destroy_first() {
    let names = Vec::from_iter((0..40).map(|it| format!("n{it}")));
    let plan = |input, last| {
        let mut changes = Vec::from_iter(names.iter().map(|it| (&**it, "update", input)));
        changes.push(("zone", last, "old"));
        small_plan(&changes).to_string()
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("a.json", plan("1", "no-op"))
        .write("b.json", plan("```\n@team <b> ##[error]", "delete"));
    let whole = sandbox.run("diff a.json b.json --format markdown").stdout;
    assert!(
        whole.contains("\n````diff\n") && !whole.contains("Shortened"),
        "{whole}"
    );
    assert!(!whole.contains("##["), "{whole}");
    for most in [300, 700, 1500, whole.len() - 1] {
        let text = sandbox
            .run(&format!(
                "diff a.json b.json --format markdown --max-bytes {most}"
            ))
            .stdout;
        assert!(text.len() <= most && text.contains("Not shown: "), "{text}");
        assert!(text.contains("- Destroy: terraform_data.zone"), "{text}");
    }
    assert_eq!(
        sandbox
            .run("diff a.json b.json --format markdown --max-bytes 20")
            .code,
        1
    );
}
