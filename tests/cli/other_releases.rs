//! Files that other releases of a provider made, with nothing but the file at hand.

use crate::support::{Sandbox, golden, recordings, repack};

fn cases() -> Vec<String> {
    let plans = recordings("plan.bin").into_iter();
    let cases = plans.map(|plan| {
        plan.parent()
            .unwrap()
            .strip_prefix(golden(""))
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    });
    let cases: Vec<_> = cases.filter(|case| case.contains('@')).collect();
    assert!(cases.len() >= 3);
    cases
}

/// The case's plan, with a release in its lock file that was never made.
fn unheard_of(case: &str) -> Vec<u8> {
    let version = case.rsplit('-').next().unwrap();
    let later = format!("{}.99", version.rsplit_once('.').unwrap().0);
    repack(&golden(case).join("plan.bin"), |name, bytes| match name {
        ".terraform.lock.hcl" => {
            let lock = String::from_utf8(bytes).unwrap();
            assert!(lock.contains(version));
            lock.replace(version, &later).into()
        }
        _ => bytes,
    })
}

#[test]
fn a_bundled_release_is_exact() {
    for case in cases() {
        let sandbox = Sandbox::with_case(&case);
        assert_eq!(
            sandbox.run("show -json --exact plan.bin").clean(),
            sandbox.read("plan.json")
        );
        assert_eq!(
            sandbox.run("show --exact plan.bin").clean(),
            sandbox.read("plan.txt")
        );
    }
}

#[test]
fn a_release_that_the_bundle_lacks_is_matched_by_fit() {
    for case in cases() {
        let sandbox = Sandbox::with_case(&case);
        sandbox.write("plan.bin", unheard_of(&case));
        assert_eq!(
            sandbox.run("show -json plan.bin").clean(),
            sandbox.read("plan.json")
        );
        assert_eq!(
            sandbox.run("show plan.bin").clean(),
            sandbox.read("plan.txt")
        );
        assert!(
            sandbox
                .run("show --exact plan.bin")
                .refused()
                .contains("no schema of the version in use")
        );
        assert!(
            sandbox
                .run("cache export plan.bin")
                .stderr
                .contains("may not fit another")
        );
    }
}

#[test]
fn a_state_and_a_plans_json_name_no_release() {
    for case in cases() {
        let sandbox = Sandbox::with_case(&case);
        assert_eq!(
            sandbox.run("show plan.json").clean(),
            sandbox.read("plan.txt")
        );
        if sandbox.path("terraform.tfstate").exists() {
            assert_eq!(
                sandbox.run("show -json terraform.tfstate").clean(),
                sandbox.read("state.json")
            );
            assert_eq!(
                sandbox.run("show terraform.tfstate").clean(),
                sandbox.read("state.txt")
            );
        }
    }
}

#[test]
fn a_guess_adds_no_attribute_and_hides_one_that_it_does_not_know() {
    let object = |name: &str, attributes: &str| {
        format!(
            r#"{{"mode":"managed","type":"aws_sqs_queue","name":"{name}","provider":"provider[\"registry.terraform.io/hashicorp/aws\"]","instances":[{{"schema_version":0,"attributes":{attributes}}}]}}"#
        )
    };
    let (a, b) = (
        r#"{"delay_seconds":5,"id":"a"}"#,
        r#"{"future":"CANARY","id":"b"}"#,
    );
    let state = format!(
        r#"{{"version":4,"terraform_version":"1.9.8","serial":1,"lineage":"","resources":[{},{}]}}"#,
        object("a", a),
        object("b", b)
    );
    let sandbox = Sandbox::new();
    sandbox.write("s.tfstate", state);
    let json = sandbox.run("show -json s.tfstate");
    assert!(
        json.stdout.contains(a) && json.stdout.contains(b),
        "{}",
        json.stdout
    );
    assert!(json.stderr.contains("hashicorp/aws (aws_sqs_queue.future)"));
    let text = sandbox.run("show s.tfstate").stdout;
    assert!(text.contains("delay_seconds = 5") && text.contains("future = (value withheld)"));
}

#[test]
fn a_guess_drops_no_expression() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.tf",
        "resource \"aws_sqs_queue\" \"a\" {\n  future = 1\n  later {\n    on = true\n  }\n}\n",
    );
    let json = sandbox.run("show -json -config").stdout;
    let expressions = r#"{"future":{"constant_value":1},"later":[{"on":{"constant_value":true}}]}"#;
    assert!(json.contains(expressions), "{json}");
}
