//! Saved plans from releases that are older or newer than the recorded ones.

use serde_json::Value;

use crate::support::{Run, Sandbox, golden, recordings, repack};

const QUIET: &str = "terraform-1.15.5/no-changes";

/// A case with another `tfplan` entry.
fn edited(case: &str, edit: impl Fn(&mut Vec<u8>)) -> Sandbox {
    let plan = repack(&golden(case).join("plan.bin"), |name, mut bytes| {
        if name == "tfplan" {
            edit(&mut bytes);
        }
        bytes
    });
    let sandbox = Sandbox::with_case(case);
    sandbox.write("plan.bin", plan);
    sandbox
}

fn extended(case: &str, fields: &[u8]) -> Sandbox {
    edited(case, |bytes| bytes.extend(fields))
}

fn field(number: u32, body: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encoding::bytes::encode(number, &body.as_ref().to_vec(), &mut bytes);
    bytes
}

fn written_by(case: &str, version: &str) -> Sandbox {
    let old = field(14, case.split(['-', '/']).nth(1).unwrap());
    edited(case, |bytes| {
        let start = bytes
            .windows(old.len())
            .position(|window| window == old)
            .unwrap();
        bytes.splice(start..start + old.len(), field(14, version));
    })
}

/// A change whose two values are null.
fn change(action: u8) -> Vec<u8> {
    let null = field(2, field(1, [0xc0]));
    [vec![1 << 3, action], null.clone(), null].concat()
}

fn resource(change: Vec<u8>, reason: u8) -> Vec<u8> {
    let provider = field(8, r#"provider["terraform.io/builtin/terraform"]"#);
    let address = field(13, "terraform_data.odd");
    field(
        3,
        [provider, field(9, change), vec![12 << 3, reason], address].concat(),
    )
}

fn show(sandbox: &Sandbox, form: &str) -> Run {
    sandbox.run(&format!("show {form} --schemas=schemas.json plan.bin"))
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The JSON and the text, each of which must come with the warning.
#[track_caller]
fn warned(sandbox: &Sandbox, warning: &str) -> [String; 2] {
    ["-json", "-no-color"].map(|form| {
        let run = show(sandbox, form);
        assert!(run.code == 0 && run.stderr.contains(warning), "{run:?}");
        run.stdout
    })
}

#[test]
fn a_newer_release_follows_the_newest_rules_with_a_warning() {
    for (engine, last, next) in [
        ("terraform-1.15.5", "1.16.9", "1.17.0"),
        ("terraform-1.15.5", "1.16.9", "2.0.0"),
        ("tofu-1.11.5", "1.13.9", "1.14.0"),
    ] {
        let case = format!("{engine}/every-action");
        let known = written_by(&case, last);
        let [json, text] = warned(&written_by(&case, next), &format!("{next} is newer than"));
        assert_eq!(json.replacen(next, last, 1), show(&known, "-json").clean());
        assert_eq!(text, show(&known, "-no-color").clean());
    }
}

#[test]
fn an_unknown_action_is_a_change() {
    let output = field(4, [field(1, "odd"), field(2, change(42))].concat());
    for fields in [resource(change(42), 0), output] {
        let [json, text] = warned(&extended(QUIET, &fields), "unknown-action-42");
        assert!(json.contains(r#""actions":["unknown-action-42"]"#));
        assert!(
            text.contains("unknown-action-42") && !text.contains("No changes"),
            "{text}"
        );
    }
}

#[test]
fn an_unknown_reason_is_named() {
    // 14 has a meaning in OpenTofu only.
    for reason in [14, 99] {
        let name = format!("unknown_reason_{reason}");
        for output in warned(&extended(QUIET, &resource(change(5), reason)), &name) {
            assert!(output.contains(&name), "{output}");
        }
    }
}

#[test]
fn an_unknown_field_is_warned_about_at_any_depth() {
    let odd = || field(99, "x");
    let check = [vec![1 << 3, 2], field(2, "output.odd"), odd()].concat();
    let relevant = [field(1, "terraform_data.odd"), field(2, ""), odd()].concat();
    for fields in [
        odd(),
        resource([change(3), odd()].concat(), 1),
        resource([change(3), field(5, odd())].concat(), 1),
        field(19, check),
        field(15, relevant),
    ] {
        warned(&extended(QUIET, &fields), "holds fields that");
    }
}

#[test]
fn plans_that_crash_their_engine_are_printed() {
    for version in ["1.10.3", "1.11.2", "1.13.5", "1.14.9"] {
        let sandbox = Sandbox::with_case("terraform-1.15.5/ephemeral-values");
        let plan = golden(&format!("terraform-{version}/ephemeral-values/plan.bin"));
        sandbox.write("plan.bin", std::fs::read(plan).unwrap());
        let ours = parse(&show(&sandbox, "-json").clean());
        let fixed = parse(&sandbox.read("plan.json"));
        for section in ["variables", "checks", "output_changes", "planned_values"] {
            assert_eq!(ours[section], fixed[section], "{version}: {section}");
        }
        let text = show(&sandbox, "-no-color").clean();
        assert!(text.contains("Plan: 1 to add, 0 to change, 1 to destroy."));
    }
}

#[test]
fn drift_of_1_0_comes_from_its_two_states() {
    let sandbox = written_by("terraform-1.3.9/drift-relevant", "1.0.11");
    let mut stored = parse(&sandbox.read("plan.json"))["resource_drift"].take();
    let ours = parse(&show(&sandbox, "-json").clean())["resource_drift"].take();
    let text = show(&sandbox, "-no-color").clean();
    for resource in stored.as_array_mut().unwrap() {
        assert!(text.contains(&format!("# {} has ", resource["address"].as_str().unwrap())));
        resource.as_object_mut().unwrap().remove("index");
        resource["change"]
            .as_object_mut()
            .unwrap()
            .remove("after_unknown");
        // The masks of 1.0 take nothing from the schema.
        let mask = resource["change"]["before_sensitive"].as_object_mut();
        mask.unwrap().remove("sensitive_content");
    }
    assert_eq!(ours, stored);
}

/// Each `old-form.json` is what a release before 0.15 printed: the form of 1.0 with no masks.
#[test]
fn plans_before_1_0_hold_what_their_engine_printed() {
    for recording in recordings("old-form.json") {
        let sandbox = Sandbox::with_case(recording.parent().unwrap().to_str().unwrap());
        let mut ours = parse(&show(&sandbox, "-json").clean());
        for resource in ours["resource_changes"].as_array_mut().unwrap() {
            drop_masks(&mut resource["change"]);
        }
        let outputs = ours
            .get_mut("output_changes")
            .and_then(Value::as_object_mut);
        outputs
            .into_iter()
            .flat_map(|outputs| outputs.values_mut())
            .for_each(drop_masks);
        assert_eq!(ours, parse(&sandbox.read("old-form.json")), "{recording:?}");
    }
}

fn drop_masks(change: &mut Value) {
    for mask in ["before_sensitive", "after_sensitive"] {
        change.as_object_mut().unwrap().remove(mask).unwrap();
    }
}
