//! Runs each stage as a process of its own, and reads what that cost from the system.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use wait4::Wait4;

use crate::Result;

const TFJSON: &str = env!("CARGO_BIN_EXE_tfjson");

/// Each stage's name and command line. `open` is no command of `tfjson`; this program has it.
pub const STAGES: &[(&str, &str)] = &[
    ("open", "open"),
    ("json", "show --json plan.bin"),
    ("text", "show plan.bin"),
    ("redact", "show --json --redact plan.bin"),
    ("redact-text", "show --redact plan.bin"),
    ("stable", "show --json --stable plan.bin"),
    ("extended", "show --json --extended plan.bin"),
    ("infer", "show --json --infer plan.bin"),
    ("review", "review plan.bin"),
    ("markdown", "review --format markdown plan.bin"),
    ("html", "review --format html plan.bin"),
    ("diff", "diff plan.bin other.bin"),
    ("json-input", "show plan.json"),
    ("state-json", "show --json state.json"),
    ("state-text", "show state.json"),
];

/// Measuring stops after this many rounds, or once a stage has had its share of CPU time.
const ROUNDS: usize = 5;
const SHARE: Duration = Duration::from_millis(600);

pub struct Cost {
    /// User and system time, over all threads.
    pub cpu: Duration,
    pub peak_bytes: u64,
    pub output_bytes: u64,
}

pub fn tfjson(directory: &Path, line: &str) -> Command {
    let mut command = Command::new(TFJSON);
    command.current_dir(directory).args(line.split(' '));
    command.args(["--schemas", "schemas.json", "--schema-sources", "plan"]);
    command
}

/// The files of one axis at one size.
pub struct Inputs(TempDir);

impl Inputs {
    /// A child's peak memory starts at its parent's, so another process makes the files.
    pub fn new(axis: &str, size: usize) -> Result<Self> {
        let directory = TempDir::new()?;
        let mut writer = Command::new(std::env::current_exe()?);
        writer.args(["write", axis, &size.to_string()]);
        if !writer.arg(directory.path()).status()?.success() {
            return Err(format!("could not write {axis} at size {size}").into());
        }
        Ok(Self(directory))
    }

    fn run(&self, line: &str) -> Result<Cost> {
        let directory = self.0.path();
        let mut command = tfjson(directory, line);
        if line == "open" {
            command = Command::new(std::env::current_exe()?);
            command.current_dir(directory).arg(line);
        }
        let log = directory.join("stderr");
        command.stdout(Stdio::piped()).stderr(File::create(&log)?);
        let mut child = command.spawn()?;
        let output_bytes = io::copy(child.stdout.as_mut().expect("piped"), &mut io::sink())?;
        let ended = child.wait4()?;
        // A warning means that the input is not what it is meant to be.
        let messages = fs::read_to_string(log)?;
        let expected = if line.starts_with("diff") { 2 } else { 0 };
        if ended.status.code() != Some(expected) || !messages.is_empty() {
            return Err(format!("`{line}` ended with {}: {messages}", ended.status).into());
        }
        Ok(Cost {
            cpu: ended.rusage.utime + ended.rusage.stime,
            peak_bytes: ended.rusage.maxrss,
            output_bytes,
        })
    }
}

/// The mean time and the highest peak of a stage on each of `inputs`. A round runs them in the
/// order of `turns`, so that a busy spell on the machine slows them all alike.
pub fn measure<const N: usize>(
    line: &str,
    inputs: [&Inputs; N],
    turns: &[usize],
) -> Result<[Cost; N]> {
    let mut runs: [Vec<Cost>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..ROUNDS {
        for &turn in turns {
            runs[turn].push(inputs[turn].run(line)?);
        }
        if runs.iter().flatten().map(|run| run.cpu).sum::<Duration>() > SHARE {
            break;
        }
    }
    Ok(runs.map(|runs| Cost {
        cpu: runs.iter().map(|run| run.cpu).sum::<Duration>() / runs.len() as u32,
        peak_bytes: runs.iter().map(|run| run.peak_bytes).max().unwrap_or(0),
        output_bytes: runs[0].output_bytes,
    }))
}
