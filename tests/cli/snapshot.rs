//! `tfjson snapshot`, and the same through the library.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use tfjson::{Options, SchemaSource, Snapshot, SnapshotOptions};

use crate::support::{Sandbox, golden, has_canary, recordings, utf16};

const PLAN: &str = "tofu-1.11.5/plan.bin";

fn cloud_cases() -> Vec<PathBuf> {
    let cases = recordings("plan.bin").into_iter();
    let cases = cases.map(|plan| plan.parent().unwrap().to_path_buf());
    let is_cloud = |case: &PathBuf| {
        let name = case.file_name().unwrap().to_str().unwrap();
        ["aws-", "gcp-", "helm-", "k8s-"]
            .iter()
            .any(|cloud| name.starts_with(cloud))
    };
    cases.filter(is_cloud).collect()
}

/// A copy of a case. Where the engine's JSON is not kept, ours stands in.
fn with_json(case: &Path) -> Sandbox {
    let sandbox = Sandbox::with_case(case.to_str().unwrap());
    if !sandbox.path("plan.json").exists() {
        sandbox.write("plan.json", sandbox.run("show -json plan.bin").stdout);
    }
    sandbox
}

fn text_of(bytes: Vec<u8>) -> String {
    let mut options = Options::default();
    options.schema_sources = vec![SchemaSource::Bundle];
    let snapshot = Snapshot::from_bytes("plan", bytes, &options, &SnapshotOptions::default());
    snapshot.unwrap().to_string()
}

fn upgrade() -> Sandbox {
    Sandbox::with_fixture("snapshot")
}

/// A plan's JSON with one change of a `terraform_data`.
fn plan_of(actions: &[&str], before: Value, after: Value) -> String {
    let change =
        json!({"actions": actions, "before": {"input": before}, "after": {"input": after}});
    let change = json!({
        "address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a",
        "provider_name": "terraform.io/builtin/terraform", "change": change,
    });
    json!({"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [change]})
        .to_string()
}

#[test]
fn a_cloud_case_matches_its_plan_and_json_and_is_short_and_has_no_secret() {
    for case in cloud_cases() {
        let sandbox = with_json(&case);
        assert_eq!(sandbox.run("snapshot plan.bin a.snap --update").code, 0);
        for plan in ["plan.bin", "plan.json"] {
            let run = sandbox.run(&format!("snapshot {plan} a.snap"));
            assert_eq!((run.code, &*run.stdout), (0, ""), "{case:?} {plan}");
        }
        assert_eq!(sandbox.run("snapshot plan.json b.snap --update").code, 0);
        let run = sandbox.run("snapshot plan.bin b.snap");
        assert_eq!((run.code, &*run.stdout), (0, ""), "{case:?}");
        let text = sandbox.read("a.snap");
        assert!(!has_canary(&text), "{case:?}");
        let json = sandbox.run("show -json --stable --pretty plan.bin").stdout;
        assert!(text.lines().count() * 5 < json.lines().count(), "{case:?}");
    }
}

/// `version-1.snap` and `version-2.snap` are what users have stored. Never write them anew.
#[test]
fn every_release_matches_the_file_of_each_version() {
    let sandbox = upgrade();
    for case in [
        "terraform-1.15.5",
        "tofu-1.11.5",
        "terraform-1.5.7@random-3.5.1",
        "tofu-1.9.1@random-3.5.1",
    ] {
        for plan in ["plan.bin", "plan.json"] {
            let check = |file| sandbox.run(&format!("snapshot {case}/{plan} {file}"));
            let old = check("version-1.snap");
            assert!(
                old.code == 0 && old.stderr.contains("--update makes it stricter"),
                "{old:?}"
            );
            assert_eq!(check("version-2.snap").code, 0, "{case}/{plan}");
            if plan == "plan.json" {
                continue;
            }
            sandbox.write("new.snap", sandbox.read("version-1.snap"));
            assert_eq!(
                sandbox
                    .run(&format!("snapshot {case}/{plan} new.snap --update"))
                    .code,
                0
            );
            assert_eq!(
                sandbox.read("new.snap"),
                sandbox.read("version-2.snap"),
                "{case}"
            );
        }
    }
}

/// The JSON pointers of the scalars in a value.
fn leaves(value: &Value, at: String, out: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| leaves(item, format!("{at}/{index}"), out)),
        Value::Object(members) => members.iter().for_each(|(key, member)| {
            leaves(
                member,
                format!("{at}/{}", key.replace('~', "~0").replace('/', "~1")),
                out,
            )
        }),
        _ => out.push(at),
    }
}

fn values() -> impl Strategy<Value = Value> {
    let scalars = prop_oneof![
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        "[ab\" =\n]{0,4}".prop_map(Value::from),
    ];
    scalars.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::btree_map("[a.\" =]{1,3}", inner, 0..4).prop_map(|map| json!(map)),
        ]
    })
}

fn edit(value: &mut Value) {
    *value = match &*value {
        Value::Bool(flag) => json!(!flag),
        Value::String(text) => json!(format!("{text}x")),
        number => json!(number.as_i64().map_or(7, |number| number + 1)),
    };
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn any_edit_to_a_visible_value_of_a_real_plan_changes_it(case: Index, leaf: Index) {
        let case = case.get(&cloud_cases()).clone();
        let sandbox = with_json(&case);
        let bytes = sandbox.read("plan.json").into_bytes();
        let mut plan: Value = serde_json::from_slice(&bytes).unwrap();
        let redacted = sandbox.run("show -json --redact plan.json");
        let redacted: Value = serde_json::from_str(&redacted.stdout).unwrap();
        let mut visible = Vec::new();
        for (index, change) in plan["resource_changes"].as_array().unwrap().iter().enumerate() {
            if change["change"]["actions"] != json!(["no-op"]) {
                leaves(&change["change"]["after"], format!("/resource_changes/{index}/change/after"), &mut visible);
            }
        }
        visible.retain(|at| plan.pointer(at) == redacted.pointer(at));
        prop_assume!(!visible.is_empty());
        let at = leaf.get(&visible);
        edit(plan.pointer_mut(at).unwrap());
        prop_assert!(text_of(bytes) != text_of(plan.to_string().into()), "{case:?} {at}");
    }

    #[test]
    fn any_edit_to_any_change_fails_the_check(
        actions in prop::sample::select(vec![&["create"][..], &["update"], &["delete", "create"]]),
        before in values(),
        other in prop::option::of(values()),
        leaf: Index,
    ) {
        let mut after = other.unwrap_or(before.clone());
        let sandbox = Sandbox::new();
        sandbox.write("a.json", plan_of(actions, before.clone(), after.clone()));
        let mut places = Vec::new();
        leaves(&after, String::new(), &mut places);
        prop_assume!(!places.is_empty());
        edit(after.pointer_mut(leaf.get::<String>(&places)).unwrap());
        sandbox.write("b.json", plan_of(actions, before, after));
        let codes = ["a.json s --update", "a.json s", "b.json s"].map(|words| sandbox.run(&format!("snapshot {words}")).code);
        prop_assert_eq!(codes, [0, 0, 2]);
    }
}

#[test]
fn a_mismatch_names_the_block_and_the_value() {
    let sandbox = upgrade();
    let stored = sandbox
        .read("version-1.snap")
        .replace("length = 24", "length = 16\n    old = true");
    sandbox.write(
        "a.snap",
        stored
            .replace("    lower = true\n", "")
            .replace("destroy terraform", "forget terraform"),
    );
    let run = sandbox.run(&format!("snapshot {PLAN} a.snap"));
    let expected = "\
a.snap does not match. From the file to the input:

~ == plan
  ~ create random_password.database
      - old = true
      ~ length: 16 -> 24
      + lower = true
  ~ destroy terraform_data.gone
      ~ (action): forget -> destroy

To accept this, run the same command with --update.
";
    assert_eq!((run.code, &*run.stdout), (2, expected));
}

#[test]
fn a_file_saved_on_windows_matches_and_is_left_alone() {
    let sandbox = upgrade();
    let text = sandbox.read("version-2.snap");
    for bytes in [
        utf16(&text),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    ] {
        sandbox.write("a.snap", &bytes);
        for flag in ["", "--update"] {
            assert_eq!(
                sandbox
                    .run(&format!("snapshot {PLAN} a.snap {flag}"))
                    .clean(),
                ""
            );
        }
        assert_eq!(std::fs::read(sandbox.path("a.snap")).unwrap(), bytes);
    }
}

#[test]
fn only_a_snapshot_of_this_version_is_read_or_replaced() {
    let sandbox = upgrade();
    let refused = |words: &str| sandbox.run(&format!("snapshot {PLAN} {words}")).refused();
    assert!(refused("missing.snap").contains("--update"));
    assert!(refused(&format!("./{PLAN} --update")).contains("the input itself"));
    for (text, cause) in [
        ("CANARY\n", "not a snapshot"),
        ("tfjson snapshot, version 3\n", "has version 3"),
    ] {
        sandbox.write("a.snap", text);
        for words in ["a.snap", "a.snap --update"] {
            let message = refused(words);
            assert!(
                message.contains(cause) && !has_canary(&message),
                "{message}"
            );
        }
        assert_eq!(sandbox.read("a.snap"), text);
    }
    sandbox.write("a.snap", "tfjson snapshot, version 1\n<<<<<<< HEAD\n");
    assert!(refused("a.snap").contains("a.snap: line 2"));
    assert_eq!(
        sandbox
            .run(&format!("snapshot {PLAN} a.snap --update"))
            .clean(),
        "Wrote a.snap.\n"
    );
}

#[test]
fn filters_are_said_and_never_hide_an_action_or_its_cause() {
    let sandbox = upgrade();
    let text = |flags: &str| {
        sandbox
            .run(&format!("snapshot {PLAN} a.snap --update {flags}"))
            .clean();
        sandbox.read("a.snap")
    };
    let all = text("--ignore *");
    for kept in [
        "ignore \"*\"",
        "update terraform_data.settings",
        "+ max = 3000",
    ] {
        assert!(all.contains(kept), "{all}");
    }
    assert!(!all.contains("length") && !all.contains("min"), "{all}");
    assert_eq!(sandbox.run(&format!("snapshot {PLAN} a.snap")).code, 2);
    for glob in ["*.input.document.ports", "*.document(json).ports"] {
        let some = text(&format!("--ignore {glob}"));
        assert!(
            !some.contains("ports[1]") && some.contains("script"),
            "{some}"
        );
    }
    let one = text("--address random_password.*");
    assert!(one.contains("only \"random_password.*\"") && !one.contains("terraform_data"));
}

#[test]
fn the_working_directory_is_not_named() {
    let texts = [Sandbox::new(), Sandbox::new()].map(|sandbox| {
        let path = sandbox.path("").canonicalize().unwrap().join("out.zip");
        sandbox.write("a.json", plan_of(&["create"], Value::Null, json!(path)));
        sandbox.run("snapshot a.json a.snap --update").clean();
        sandbox.read("a.snap")
    });
    assert!(texts[0].contains("(working directory)") && texts[0] == texts[1]);
}

#[test]
fn an_errored_plan_says_so() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/errored-partial");
    assert!(
        sandbox
            .run("snapshot plan.bin a.snap --update")
            .stderr
            .contains("incomplete")
    );
    sandbox.write(
        "a.snap",
        sandbox.read("a.snap").replace("errored plan\n", ""),
    );
    let run = sandbox.run("snapshot plan.json a.snap");
    assert!(
        run.code == 2 && run.stdout.contains("+ errored plan"),
        "{run:?}"
    );
}

#[test]
fn a_state_matches_its_json() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/state-modules");
    sandbox
        .run("snapshot terraform.tfstate a.snap --update")
        .clean();
    assert_eq!(sandbox.run("snapshot state.json a.snap").clean(), "");
    assert!(sandbox.read("a.snap").contains("\nhas module."));
}

#[test]
fn several_documents_are_numbered_and_not_named_by_their_file() {
    let case = golden("terraform-1.15.5/every-action");
    let text = text_of(std::fs::read(case.join("plan.json")).unwrap().repeat(2));
    let titles: Vec<_> = text.lines().filter(|line| line.starts_with("==")).collect();
    assert_eq!(titles, ["== plan 1", "== plan 2"]);
}

/// Release 0.1.0 wrote the `.snap` files there. Never write them anew.
fn stored() -> Sandbox {
    Sandbox::with_fixture("snapshot/stored")
}

#[test]
fn a_file_that_hides_words_matches_until_it_is_updated() {
    let sandbox = stored();
    let run = sandbox.run("snapshot words.json words.snap");
    assert!(
        run.code == 0 && run.stderr.contains("--update makes it stricter"),
        "{run:?}"
    );

    let plan = sandbox.read("words.json");
    for (old, new) in [
        ("\"replicas\": 3", "\"replicas\": 4"),
        ("example.com", "example.org"),
        ("\"a\": \"acme-shop-prod\"", "\"a\": \"acme-shop-test\""),
        ("\"a\": \"acme-shop-prod\"", "\"a\": \"billing-api\""),
        ("\"b\": \"CANARY-x7Kq92mZ\"", "\"b\": \"guest\""),
    ] {
        sandbox.write("changed.json", plan.replace(old, new));
        let run = sandbox.run("snapshot changed.json words.snap");
        assert!(run.code == 2 && !has_canary(&run.stdout), "{new}: {run:?}");
    }

    assert_eq!(
        sandbox.run("snapshot words.json words.snap --update").code,
        0
    );
    let text = sandbox.read("words.snap");
    assert!(
        text.contains("input.a = \"acme-shop-prod\"") && text.contains("+ is_public = true"),
        "{text}"
    );
    let run = sandbox.run("snapshot words.json words.snap");
    assert!(run.code == 0 && !run.stderr.contains("stricter"), "{run:?}");
}

#[test]
fn a_file_that_holds_a_secret_fails_and_the_secret_is_not_printed() {
    let sandbox = stored();
    let plan = sandbox.read("credentials.json");
    assert!(has_canary(&sandbox.read("credentials.snap")));
    for plan in [
        plan.replace("CANARYq8", "CANARYa1"),
        plan.replace("app", "other"),
        plan,
    ] {
        sandbox.write("a.json", plan);
        let run = sandbox.run("snapshot a.json credentials.snap");
        assert!(
            run.code == 2 && run.stdout.contains("holds in clear"),
            "{run:?}"
        );
        assert!(!has_canary(&format!("{run:?}")), "{run:?}");
    }
}

/// A plan's JSON with one update, whose mask is the same before and after.
fn update_of(address: &str, before: Value, after: Value, mask: &Value) -> String {
    let change = json!({
        "address": address, "mode": "managed", "type": address.split('.').next(), "name": "a",
        "provider_name": "registry.terraform.io/hashicorp/aws",
        "change": {"actions": ["update"], "before": before, "after": after, "before_sensitive": mask, "after_sensitive": mask},
    });
    json!({"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": [change]})
        .to_string()
}

#[test]
fn a_value_that_becomes_sensitive_is_not_printed_from_the_file() {
    let sandbox = Sandbox::new();
    for (file, mask) in [("a.json", json!({})), ("b.json", json!({"tags": true}))] {
        let after = json!({"tags": {"pin": "4711"}});
        sandbox.write(file, update_of("aws_vpc.a", json!({}), after, &mask));
    }
    sandbox.run("snapshot a.json s --update --trust-marks");
    let run = sandbox.run("snapshot b.json s --trust-marks");
    assert!(
        run.code == 2 && !run.stdout.contains("4711") && !run.stdout.contains("pin"),
        "{run:?}"
    );
}

#[test]
fn the_attribute_of_a_finding_is_never_ignored() {
    let sandbox = Sandbox::new();
    let group = |range| json!({"ingress": [{"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": [range]}]});
    for mask in [json!({}), json!({"ingress": true})] {
        for (file, range) in [
            ("a", "10.1.0.0/16"),
            ("b", "10.2.0.0/16"),
            ("open", "0.0.0.0/0"),
        ] {
            sandbox.write(
                file,
                update_of(
                    "aws_security_group.a",
                    group("10.0.0.0/8"),
                    group(range),
                    &mask,
                ),
            );
        }
        let codes = [
            "snapshot a s --update",
            "snapshot b s",
            "snapshot open s",
            "diff a b",
            "diff a open",
        ]
        .map(|words| sandbox.run(&format!("{words} --ignore *.ingress")).code);
        assert_eq!(codes, [0, 0, 2, 0, 2], "{mask}");
    }
}

#[cfg(feature = "bundle")]
#[test]
fn globs_see_through_redaction() {
    let sandbox = Sandbox::new();
    let address = r#"aws_security_group.a["CANARY-k3y9"]"#;
    let group = |release, range, owner| {
        let rule = |name, range| json!({"description": name, "from_port": 443, "to_port": 443, "protocol": "tcp", "cidr_blocks": [range]});
        json!({"name": "CANARY-k3y9", "tags": {"Release": release, "Owner": owner}, "ingress": [rule("db", "10.0.0.0/8"), rule("web", range)]})
    };
    let globs = r#"--ignore *["CANARY-*"].tags.Release --ignore *.ingress[web].cidr_blocks"#;
    for mask in [
        json!({}),
        json!({"name": true}),
        json!({"name": true, "tags": true}),
        json!({"ingress": true}),
    ] {
        let old = group("1", "10.1.0.0/16", "x");
        for (file, new) in [
            ("a", old.clone()),
            ("b", group("2", "10.2.0.0/16", "x")),
            ("c", group("2", "10.1.0.0/16", "y")),
        ] {
            sandbox.write(file, update_of(address, old.clone(), new, &mask));
        }
        let codes = [
            "diff a b",
            "diff a c",
            "snapshot a s --update",
            "snapshot b s",
            "snapshot c s",
        ]
        .map(|words| sandbox.run(&format!("{words} {globs}")).code);
        assert_eq!(codes, [0, 2, 0, 0, 2], "{mask}");
        assert_eq!(
            sandbox
                .run(r#"snapshot c s --update --address *["CANARY-*"]"#)
                .code,
            0
        );
        assert!(
            sandbox.read("s").contains("update aws_security_group.a["),
            "{mask}"
        );
    }
}

#[test]
fn a_shifted_key_matches_and_another_key_does_not() {
    let sandbox = Sandbox::new();
    let plan = |secrets: &[&str], destroyed| {
        let change = |name, key: &str, action, input| {
            let change = json!({"actions": [action], "before": {"input": input}, "before_sensitive": {"input": true}});
            json!({
                "address": format!("terraform_data.{name}[\"{key}\"]"), "mode": "managed", "type": "terraform_data",
                "name": name, "index": key, "provider_name": "terraform.io/builtin/terraform", "change": change,
            })
        };
        let mut changes = vec![change("a", "all", "no-op", json!(secrets))];
        for key in ["CANARY-x7Kq92mZ", "CANARY-p3Lw85nV"] {
            changes.push(change(
                "b",
                key,
                if key.contains(destroyed) {
                    "delete"
                } else {
                    "no-op"
                },
                Value::Null,
            ));
        }
        json!({"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": changes}).to_string()
    };
    let secrets = ["CANARY-t6Hd41bR", "CANARY-x7Kq92mZ", "CANARY-p3Lw85nV"];
    sandbox.write("a", plan(&secrets[1..], "x7"));
    sandbox.write("shifted", plan(&secrets, "x7"));
    sandbox.write("other", plan(&secrets[1..], "p3"));
    let codes = ["a s --update", "shifted s", "other s"]
        .map(|words| sandbox.run(&format!("snapshot {words}")).code);
    assert_eq!(codes, [0, 0, 2]);
}
