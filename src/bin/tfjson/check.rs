//! `tfjson check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::{Document, Gate, Result, Severity};

use super::Terminal;
use super::policy::PolicyFlags;
use super::reading::Reading;
use super::settings::SettingsFile;

#[derive(Args)]
pub struct Check {
    /// Saved plans, their `show -json`, or directories to search; `-` is standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit 2 if a finding is at least this severe; a policy's `deny` is high, and its `warn` low [default: high]
    #[arg(long, value_name = "SEVERITY", hide_possible_values = true)]
    fail_on: Option<Severity>,
    #[command(flatten)]
    policies: PolicyFlags,
    #[command(flatten)]
    settings: SettingsFile,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
    Junit,
}

pub fn run(check: &Check, terminal: &mut Terminal) -> Result<ExitCode> {
    let settings = check.settings.load()?;
    let mut rules = check.policies.options(&settings)?;
    rules.fail_on = check.fail_on.unwrap_or(rules.fail_on);
    let options = settings.added_to(check.reading.options());
    let verdict = Gate::new(&rules)?.check(Document::search(&check.paths, &options))?;
    if !verdict.passed() {
        terminal.verdict = ExitCode::from(2);
    }
    let output = match check.format {
        Format::Text => verdict.to_text(terminal.width(), terminal.has_color()),
        Format::Json => verdict.to_json(),
        Format::Sarif => verdict.to_sarif(),
        Format::Github => {
            // These commands are ours.
            terminal.defuses_ci_commands = false;
            verdict.to_github()
        }
        Format::Gitlab => verdict.to_gitlab(),
        Format::Junit => verdict.to_junit(),
    };
    terminal.write_all(output.as_bytes())?;
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    verdict
        .warnings()
        .iter()
        .for_each(|text| terminal.warn(text));
    Ok(terminal.verdict)
}
