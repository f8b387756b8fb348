//! The output of `test -json -verbose`.

use serde_json::{Value, json};

use crate::support::{Sandbox, utf16};

const STREAMS: [&str; 2] = ["terraform-1.15.5.jsonl", "tofu-1.11.5.jsonl"];

fn sandbox() -> Sandbox {
    Sandbox::with_fixture("test-streams")
}

/// The stream as if its test had only one of its two runs.
fn without_run(stream: &str, run: &str) -> String {
    let tag = format!("\"@testrun\":\"{run}\"");
    let lines = stream
        .split_inclusive('\n')
        .filter(|line| !line.contains(&tag));
    lines
        .collect::<String>()
        .replace("\"passed\":2", "\"passed\":1")
}

#[test]
fn plans_are_reviewed_and_applied_runs_are_named() {
    for stream in STREAMS {
        let run = sandbox().run(&format!("review {stream}"));
        assert_eq!(run.code, 0, "{run:?}");
        assert!(run.stdout.contains("random_password.admin"), "{run:?}");
        assert!(!run.stdout.contains("APWAKZ") && !run.stdout.contains("PIPwx"));
        assert_eq!(
            run.stderr
                .matches("left out: tests/sizes.tftest.hcl/small")
                .count(),
            1
        );
    }
}

#[test]
fn a_failed_assertion_is_a_warning_and_secrets_stay_hidden() {
    for engine in ["terraform-1.7.5", "terraform-1.15.5", "tofu-1.9.1"] {
        let stream = format!("secrets/failed-{engine}.jsonl");
        let run = sandbox().run(&format!("review {stream} --format json"));
        assert_eq!(run.code, 0, "{run:?}");
        for name in ["first", "wrong", "again"] {
            assert!(
                run.stdout
                    .contains(&format!("{stream} (tests/login.tftest.hcl/{name})"))
            );
        }
        assert!(run.stderr.contains("failed: tests/login.tftest.hcl/wrong"));
        assert!(!format!("{run:?}").contains("CANARY"));
    }
}

#[test]
fn a_stream_that_is_not_whole_is_refused() {
    let sandbox = sandbox();
    for engine in ["terraform-1.7.5", "tofu-1.9.1"] {
        let message = sandbox
            .run(&format!("review secrets/errored-{engine}.jsonl"))
            .refused();
        assert!(message.contains("errored: broken/large.tftest.hcl/too_large"));
        assert!(message.contains("skipped: broken/large.tftest.hcl/never"));
    }
    for stream in STREAMS {
        let text = sandbox.read(stream);
        let ends = text.match_indices('\n').map(|(at, _)| at + 1).skip(2);
        for end in ends
            .flat_map(|end| [end - 9, end])
            .filter(|&end| end < text.len())
        {
            let message = sandbox
                .write("cut", &text[..end])
                .run("review cut")
                .refused();
            assert!(message.contains("cut short"), "{message}");
        }
        sandbox.write("headless", text.split_once('\n').unwrap().1);
        assert!(
            sandbox
                .run("review headless")
                .refused()
                .contains("`version`")
        );
    }
}

#[test]
fn a_stream_with_no_plan_says_what_to_do() {
    let sandbox = sandbox();
    let quiet = sandbox.run("review secrets/quiet-terraform-1.15.5.jsonl");
    assert!(quiet.refused().contains("-verbose"));
    for stream in STREAMS {
        sandbox.write("applied", without_run(&sandbox.read(stream), "grown"));
        assert!(
            sandbox
                .run("review applied")
                .refused()
                .contains("`command = plan`")
        );
        assert!(
            sandbox
                .run("show applied")
                .stdout
                .contains("# terraform_data.node[0]:")
        );
    }
}

#[test]
fn one_plan_is_shown_as_plan_json() {
    let sandbox = sandbox();
    let [terraform, tofu] = STREAMS.map(|stream| {
        let message = sandbox.run(&format!("show {stream}")).refused();
        assert!(message.contains("holds 2 plans and states"));
        sandbox.write("planned", without_run(&sandbox.read(stream), "small"));
        serde_json::from_str::<Value>(&sandbox.run("show -json planned").clean()).unwrap()
    });
    assert_eq!(terraform["format_version"], json!("1.2"));
    assert_eq!(terraform["terraform_version"], json!("1.15.5"));
    assert!(terraform.get("provider_schemas").is_none());
    // OpenTofu's planned values are the engine's own.
    for place in [
        "outputs/names/value",
        "root_module/resources/0/values",
        "root_module/resources/0/schema_version",
        "root_module/resources/3/address",
        "root_module/resources/3/values",
    ] {
        let [ours, theirs] = [&terraform, &tofu]
            .map(|plan| plan.pointer(&format!("/planned_values/{place}")).unwrap());
        assert_eq!(ours, theirs);
    }
}

#[test]
fn terraform_brings_its_schemas() {
    let [terraform, tofu] = STREAMS
        .map(|stream| sandbox().run(&format!("review {stream} --exact --schema-sources plan")));
    assert_eq!((terraform.code, tofu.code), (0, 1), "{terraform:?}");
}

#[test]
fn a_stream_is_read_as_it_arrives() {
    let sandbox = sandbox();
    for stream in STREAMS {
        let text = sandbox.read(stream);
        let review = |bytes: Vec<u8>| sandbox.write("ci/test.log", bytes).run("review ci").stdout;
        let expected = review(text.clone().into());
        assert!(expected.contains("terraform_data.node"));
        let stamped = text.lines().map(|line| {
            format!("2026-01-01T10:00:00.1Z {line}\r\n2026-01-01T10:00:00.2Z ::debug::{line}\r\n")
        });
        for variant in [
            utf16(&text),
            format!("\u{feff}{text}").into(),
            format!("[command]terraform test\n{text}Done {{\"in\" 3s}}\n").into(),
            stamped.collect::<String>().into(),
        ] {
            assert_eq!(review(variant), expected);
        }
    }
}

#[test]
fn two_runs_of_the_same_tests_give_one_snapshot() {
    let sandbox = Sandbox::with_fixture("test-streams");
    let stream = sandbox.read("terraform-1.15.5.jsonl");
    let id = "3e34f914-ade2-2e29-8157-9ccda888da0b";
    assert!(stream.contains(id));
    // As if a later run had copied the ID into its own values.
    let copied = stream.replace(r#""name":"node-2""#, &format!(r#""name":"after-{id}""#));
    sandbox
        .write("first", &copied)
        .write("second", copied.replace(id, "58b7e710-another-id"));
    assert_eq!(sandbox.run("snapshot first golden.snap --update").code, 0);
    assert!(sandbox.read("golden.snap").contains("after-(generated)"));
    assert_eq!(sandbox.run("snapshot second golden.snap").code, 0);

    assert_eq!(
        sandbox
            .run("snapshot terraform-1.15.5.jsonl golden.snap --update")
            .code,
        0
    );
    assert_eq!(
        sandbox.run("snapshot tofu-1.11.5.jsonl golden.snap").code,
        0
    );
    sandbox.write("edited", stream.replace("node-0", "node-9"));
    assert_eq!(sandbox.run("snapshot edited golden.snap").code, 2);
}
