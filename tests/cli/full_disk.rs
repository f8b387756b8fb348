//! Output that could not be written is exit 1, whatever the command would have said.

use crate::support::{Run, Sandbox};

#[test]
fn every_command_reports_a_full_disk() {
    let sandbox = Sandbox::with_case("terraform-1.15.5/every-action");
    sandbox.write("main.tf", "variable \"v\" {}\n");
    let reading = [
        "show plan.bin",
        "show --detailed-exitcode plan.bin",
        "show --redact plan.bin",
        "show -json plan.bin",
        "show -json plan.json",
        "show -json --redact --extended --stable --pretty plan.bin",
        "show -json -config",
        "show -state",
        "review --detailed-exitcode plan.bin",
        "review --format markdown plan.bin",
        "review --format html plan.bin",
        "review --format json plan.bin",
        "diff plan.bin plan.json",
        "diff --format json plan.bin plan.json",
        "cache export plan.bin",
    ];
    let reading = reading.map(|words| format!("{words} --schemas schemas.json"));
    let others = [
        "schema plan",
        "cache clear",
        "completions bash",
        "man",
        "--help",
        "--version",
        #[cfg(feature = "plugin")]
        "providers schema -json",
    ];
    for words in reading.iter().map(String::as_str).chain(others) {
        let full = std::fs::File::create("/dev/full").unwrap();
        let run = Run::from(sandbox.command(words).stdout(full).output().unwrap());
        let cause = "error: the output could not be written: No space left on device";
        assert!(
            run.code == 1 && run.stderr.contains(cause),
            "{words}: {run:?}"
        );
    }
}
