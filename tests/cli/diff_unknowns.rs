//! What `diff`, `snapshot` and `moves` make of values that are unknown until apply.
#![cfg(feature = "bundle")]

use serde_json::{Value, json};

use crate::schemas::assert_valid;
use crate::support::{Sandbox, entries, has_canary, repack};

const GROUPS: &str = "[aws_security_group.app.id]";
const SUBNET: &str = "aws_subnet.a.id";

/// `b.bin` gives the instance of `a.bin` another group, and its policy another action.
fn rewired() -> Sandbox {
    let sandbox = Sandbox::with_fixture("rewired");
    for name in ["a", "b"] {
        let json = sandbox.run(&format!("show -json {name}.bin")).stdout;
        sandbox.write(&format!("{name}.json"), json);
    }
    sandbox
}

/// Writes `a.bin` with other sources and the same stored changes.
fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str, added: &str) {
    let plan = repack(
        &sandbox.path("a.bin"),
        |name, bytes| match String::from_utf8_lossy(&bytes) {
            text if name.ends_with(".tf") && text.contains(old) => {
                format!("{}\n{added}\n", text.replace(old, new)).into()
            }
            _ => bytes.clone(),
        },
    );
    sandbox.write(file, plan);
}

/// The exit statuses of `diff`, and of checking the second file against the first one's snapshot.
fn verdicts(sandbox: &Sandbox, a: &str, b: &str) -> [i32; 2] {
    assert_eq!(sandbox.run(&format!("snapshot {a} s --update")).code, 0);
    [format!("diff {a} {b}"), format!("snapshot {b} s")].map(|words| {
        let run = sandbox.run(&words);
        assert!(
            !has_canary(&format!("{run:?}{}", sandbox.read("s"))),
            "{run:?}"
        );
        run.code
    })
}

#[test]
fn either_form_of_a_plan_matches_the_other_and_not_a_rewired_one() {
    let sandbox = rewired();
    for first in ["a.bin", "a.json"] {
        for (second, code) in [("a.bin", 0), ("a.json", 0), ("b.bin", 2), ("b.json", 2)] {
            assert_eq!(
                verdicts(&sandbox, first, second),
                [code; 2],
                "{first} {second}"
            );
        }
    }
}

#[test]
fn what_was_not_compared_is_said() {
    let sandbox = rewired();
    assert_eq!(
        sandbox.run("diff a.bin a.bin").stdout,
        "The plans would do the same thing.\n"
    );
    let text = sandbox.run("diff a.bin a.json").stdout;
    assert!(text.contains("taken to be equal: 9 values"), "{text}");
    for (made, checked, note) in [
        ("bin", "json", "give the saved plan"),
        ("json", "bin", "stricter"),
    ] {
        sandbox.run(&format!("snapshot a.{made} s --update"));
        let run = sandbox.run(&format!("snapshot a.{checked} s"));
        assert!(
            run.stderr.contains("9 inferred values") && run.stderr.contains(note),
            "{run:?}"
        );
    }
}

#[test]
fn a_difference_says_what_was_compared() {
    let sandbox = rewired();
    let first = |words: &str| {
        let report: Value = serde_json::from_str(&sandbox.run(words).stdout).unwrap();
        assert_valid("diff", [(words.into(), report.clone())]);
        report["items"][0]["differences"][0].clone()
    };
    assert_eq!(
        first("diff a.bin b.bin --format json"),
        json!({"path": "after.policy.Statement[0].Action", "a": "sqs:SendMessage", "b": "*", "inferred": true})
    );
    assert_eq!(
        first("diff a.json b.json --format json"),
        json!({
            "path": "after.vpc_security_group_ids", "references": true,
            "a": ["aws_security_group.app.id"], "b": ["aws_security_group.admin.id"],
        })
    );
    assert_eq!(
        sandbox
            .run("diff a.json b.json --ignore *.vpc_security_group_ids")
            .code,
        0
    );
}

#[test]
fn only_an_edit_that_changes_the_value_counts() {
    let sandbox = rewired();
    let groups = |a, b| format!("[aws_security_group.{a}.id, aws_security_group.{b}.id]");
    let local = "locals { x = md5(aws_subnet.a.id) }";
    for (old, new, added, code) in [
        (
            SUBNET,
            ["local.x", SUBNET],
            ["locals { x = aws_subnet.a.id }", ""],
            0,
        ),
        (
            GROUPS,
            [&groups("app", "admin"), &groups("admin", "app")],
            ["", ""],
            0,
        ),
        (SUBNET, ["md5(aws_subnet.a.id)", SUBNET], ["", ""], 2),
        (
            SUBNET,
            ["md5(aws_vpc.main.id)", "md5(aws_subnet.a.id)"],
            ["", ""],
            2,
        ),
        (
            SUBNET,
            [
                "\"x${md5(aws_vpc.main.id)}\"",
                "\"x${md5(aws_subnet.a.id)}\"",
            ],
            ["", ""],
            2,
        ),
        (
            SUBNET,
            ["local.x"; 2],
            ["locals { x = md5(aws_vpc.main.id) }", local],
            2,
        ),
    ] {
        edit(&sandbox, "x.bin", old, new[0], added[0]);
        edit(&sandbox, "y.bin", old, new[1], added[1]);
        assert_eq!(verdicts(&sandbox, "y.bin", "x.bin"), [code; 2], "{new:?}");
    }
}

#[test]
fn the_sources_on_disk_do_not_vouch_for_older_json() {
    let sandbox = rewired();
    edit(&sandbox, "x.bin", "sqs:SendMessage", "*", "");
    for (name, bytes) in entries(&std::fs::read(sandbox.path("a.bin")).unwrap()) {
        if let Some(name) = name.strip_prefix("tfconfig/m-/") {
            let text = String::from_utf8(bytes).unwrap();
            sandbox.write(name, text.replace("sqs:SendMessage", "*"));
        }
    }
    let text = sandbox.run("diff a.json x.bin").stdout;
    assert!(text.contains("taken to be equal: 9 values"), "{text}");
}

#[test]
fn a_hole_takes_the_old_value_of_what_its_resource_is_paired_with() {
    let sandbox = Sandbox::with_fixture("rewired");
    // Nothing shows that the renamed pet is the same, so the blocks are commented out.
    let text = sandbox.run("moves renamed.bin").stdout.replace("# ", "");
    for (from, to) in [("a", "y"), ("b", "x")] {
        let block = format!("from = null_resource.{from}\n  to   = null_resource.{to}\n");
        assert!(text.contains(&block), "{text}");
    }
}

#[test]
fn an_inferred_secret_is_compared_and_not_printed() {
    let sandbox = rewired();
    for (file, secret) in [("x.bin", "CANARY-x7Kq92mZ"), ("y.bin", "CANARY-p3Lw85nV")] {
        let value = format!("\"${{sensitive(\"{secret}\")}}${{aws_subnet.a.id}}\"");
        edit(&sandbox, file, SUBNET, &value, "");
    }
    assert_eq!(verdicts(&sandbox, "x.bin", "y.bin"), [2, 0]);
    assert_eq!(verdicts(&sandbox, "sensitive.bin", "exposed.bin"), [2, 2]);
}
