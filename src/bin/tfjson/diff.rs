//! `tfjson diff`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::{Document, Result};

use super::Terminal;
use super::reading::{self, Reading};
use super::settings::{Ignoring, SettingsFile};

#[derive(Args)]
pub struct Diff {
    /// A saved plan, a state, the `show -json` of either, or a directory of plans; `-` is standard input
    a: PathBuf,
    /// The plan, state or directory to compare it with
    b: PathBuf,
    /// How to print the differences
    #[arg(long, default_value = "text")]
    format: Format,
    /// The most that the Markdown may take
    #[arg(long, value_name = "N", default_value = "65000")]
    max_bytes: usize,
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
    Markdown,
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
    let is_directory = |path: &Path| path != Path::new("-") && path.is_dir();
    let comparison = if is_directory(&diff.a) || is_directory(&diff.b) {
        Document::compare_directories(&diff.a, &diff.b, &options)?
    } else {
        reading::open(&diff.a, &options)?.compare(&reading::open(&diff.b, &options)?)?
    };
    if !comparison.is_same() {
        terminal.verdict = ExitCode::from(2);
    }
    match diff.format {
        Format::Json => comparison.write_json(&mut *terminal)?,
        Format::Markdown => {
            terminal.write_all(comparison.to_markdown(diff.max_bytes)?.as_bytes())?
        }
        Format::Text if terminal.has_color() => write!(terminal, "{comparison:#}")?,
        Format::Text => write!(terminal, "{comparison}")?,
    }
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    comparison
        .warnings()
        .iter()
        .for_each(|text| terminal.warn(text));
    Ok(terminal.verdict)
}
