//! Files that can't be shown, and output that can't be written.

use std::process::Stdio;

use insta::assert_snapshot;

use crate::support::{Run, Sandbox, golden};

fn plan() -> Vec<u8> {
    std::fs::read(golden("terraform-1.15.5/every-action/plan.bin")).unwrap()
}

fn refusal(contents: &[u8]) -> String {
    Sandbox::new()
        .write("plan.bin", contents)
        .run("show -json plan.bin")
        .refused()
}

#[test]
fn a_missing_file_is_named() {
    let message = Sandbox::new().run("show plan.bin").refused();
    assert!(
        message.starts_with("error: plan.bin: ") && message.contains("os error 2"),
        "{message}"
    );
}

#[test]
fn an_empty_file_is_refused() {
    assert_snapshot!(refusal(b""), @"error: plan.bin: the file is empty");
}

#[test]
fn a_truncated_plan_is_refused() {
    assert_snapshot!(refusal(&plan()[..2000]), @"error: plan.bin: the zip archive is cut short or damaged");
}

#[test]
fn a_changed_byte_is_caught_by_the_checksum() {
    let mut plan = plan();
    plan[500] ^= 1;
    assert_snapshot!(refusal(&plan), @r#"error: plan.bin: the archive's entry "tfplan" is damaged"#);
}

#[test]
fn a_foreign_file_is_refused() {
    assert_snapshot!(refusal(b"\x89PNG\r\n"), @"error: plan.bin: this is not a saved plan");
}

#[test]
fn a_plan_given_as_schemas_is_refused() {
    let run = Sandbox::with_case("terraform-1.15.5/every-action")
        .run("show --schemas plan.json plan.bin");
    assert_snapshot!(run.refused(), @"error: plan.json: this is not the output of `providers schema -json`");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/every-action");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command("show --schemas schemas.json plan.bin");
    Run::from(command.stdout(Stdio::from(writer)).output().unwrap()).clean();
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/every-action");
    let full = std::fs::File::create("/dev/full").unwrap();
    let run = Run::from(
        sandbox
            .command("show --schemas schemas.json plan.bin")
            .stdout(full)
            .output()
            .unwrap(),
    );
    assert_snapshot!(run.refused(), @"error: the output could not be written: No space left on device (os error 28)");
}
