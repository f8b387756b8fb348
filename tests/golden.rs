//! Every recorded output in `golden/` is a test: the command must print the same bytes.

use std::path::Path;
use std::process::Command;

use similar::TextDiff;

datatest_stable::harness! {
    { test = prints_what_the_engine_printed, root = "golden", pattern = r"/(plan|state)\.(json|txt|ansi)$" },
    { test = prints_the_configuration, root = "golden", pattern = r"/(config|module)\.json$" },
}

fn prints_what_the_engine_printed(recording: &Path) -> datatest_stable::Result<()> {
    let case = recording.parent().unwrap();
    let form = match recording.extension().unwrap().to_str().unwrap() {
        "json" => "-json",
        "txt" => "-no-color",
        _ => "--color=always",
    };
    let input = if recording.file_stem().unwrap() == "plan" {
        "plan.bin"
    } else {
        "terraform.tfstate"
    };
    let mut command = tfjson(case);
    command.args(["show", form, input]);
    if input != "plan.bin" {
        command
            .arg("--as")
            .arg(case.parent().unwrap().file_name().unwrap());
    }
    if case.join("schemas.json").exists() {
        command.arg("--schemas=schemas.json");
    }
    check(command, recording)
}

fn prints_the_configuration(recording: &Path) -> datatest_stable::Result<()> {
    let case = std::path::absolute(recording.parent().unwrap())?;
    let scenario = Path::new("lab/scenarios").join(case.file_name().unwrap());
    let mut command = tfjson(&scenario.join("after"));
    command
        .args(["show", "-json", "--as"])
        .arg(case.parent().unwrap().file_name().unwrap());
    if recording.ends_with("module.json") {
        command.arg("-module=.");
    } else {
        command.arg("-config");
        let schemas = case.join("schemas.json");
        if schemas.exists() {
            command.arg("--schemas").arg(schemas);
        }
    }
    check(command, recording)
}

fn tfjson(directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfjson"));
    command
        .env_clear()
        .env("TFJSON_CACHE_DIR", "no-cache")
        .current_dir(directory);
    command
}

fn check(mut command: Command, recording: &Path) -> datatest_stable::Result<()> {
    let output = command.output()?;
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());

    let expected = std::fs::read(recording)?;
    assert!(
        output.stdout == expected,
        "{}",
        difference(&expected, &output.stdout)
    );
    Ok(())
}

fn difference(expected: &[u8], actual: &[u8]) -> String {
    // JSON is one long line.
    let lines = |bytes| {
        String::from_utf8_lossy(bytes)
            .replace(",\"", ",\n\"")
            .replace('\x1b', "\\e")
    };
    let (expected, actual) = (lines(expected), lines(actual));
    TextDiff::from_lines(&expected, &actual)
        .unified_diff()
        .header("engine", "tfjson")
        .to_string()
}
