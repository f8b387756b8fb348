//! `tfjson diff`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::Result;

use super::Terminal;
use super::reading::{self, Reading};
use super::settings::{Ignoring, SettingsFile};

#[derive(Args)]
pub struct Diff {
    /// A saved plan, a state, or the `show -json` of either; `-` is standard input
    a: PathBuf,
    /// The plan or state to compare it with
    b: PathBuf,
    /// How to print the differences
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    ignoring: Ignoring,
    #[command(flatten)]
    settings: SettingsFile,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(diff: &Diff, terminal: &mut Terminal) -> Result<ExitCode> {
    if diff.a == Path::new("-") && diff.b == diff.a {
        return Err(super::invalid(
            "only one of the files can be standard input",
        ));
    }
    let mut options = diff.settings.load()?.added_to(diff.reading.options());
    options.ignore.extend_from_slice(&diff.ignoring.ignore);
    let (a, b) = (
        reading::open(&diff.a, &options)?,
        reading::open(&diff.b, &options)?,
    );
    let comparison = a.compare(&b)?;
    if !comparison.is_same() {
        terminal.verdict = ExitCode::from(2);
    }
    match diff.format {
        Format::Json => comparison.write_json(&mut *terminal)?,
        Format::Text if terminal.has_color() => write!(terminal, "{comparison:#}")?,
        Format::Text => write!(terminal, "{comparison}")?,
    }
    terminal.warn_of(&a);
    let told = a.warnings();
    b.warnings()
        .iter()
        .filter(|warning| !told.contains(warning))
        .for_each(|warning| terminal.warn(warning));
    Ok(terminal.verdict)
}
