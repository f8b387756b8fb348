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
    assert_snapshot!(refusal(b"\x89PNG\r\n"), @"error: plan.bin: this is not a saved plan, a state, or the output of `show -json`");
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

#[test]
fn look_alikes_are_refused_by_name() {
    let json = std::fs::read_to_string(golden("terraform-1.15.5/every-action/plan.json")).unwrap();
    let as_text = String::from_utf8_lossy(&plan()).into_owned();
    let crlf = plan()
        .split(|&byte| byte == b'\n')
        .collect::<Vec<_>>()
        .join(&b"\r\n"[..]);
    let mut other_zip = rawzip::ZipArchiveWriter::new(Vec::new());
    other_zip.new_dir("docs/").create().unwrap();
    let files: [(&str, Vec<u8>); 16] = [
        ("events", "{\"@level\":\"info\",\"@message\":\"Terraform 1.9.8\"}\n".repeat(2).into()),
        ("human text", std::fs::read(golden("terraform-1.15.5/every-action/plan.ansi")).unwrap()),
        ("bookmark", br#"{"remote_plan_format":1,"run_id":"run-1","hostname":"example.test"}"#.into()),
        ("backend stub", br#"{"version":3,"serial":1,"backend":{"type":"s3"},"modules":[{"path":["root"],"resources":{}}]}"#.into()),
        ("0.11 plan", b"tfplan\x02\xff\x81".into()),
        ("state 2", br#"{"version":2,"serial":1,"modules":[]}"#.into()),
        ("state 5", br#"{"version":5,"serial":1}"#.into()),
        ("other zip", other_zip.finish().unwrap()),
        ("LFS", b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n".into()),
        ("recoded", as_text.clone().into()),
        ("PowerShell", crate::support::utf16(&as_text)),
        ("CRLF", crlf),
        ("two plans", json.repeat(2).into()),
        ("cut short", json[..5000].into()),
        ("second cut short", format!("{json}{}", &json[..5000]).into()),
        ("closed early", json.replacen(r#"},"resource_changes""#, r#"}}"resource_changes""#, 1).into()),
    ];
    assert_snapshot!(
        files
            .map(|(name, bytes)| format!("{name}\n  {}", refusal(&bytes)))
            .concat()
    );
}
