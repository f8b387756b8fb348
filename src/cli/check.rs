//! `tfjson check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::Terminal;
use super::inputs::each_plan;
use super::policy::PolicyFlags;
use super::reading::Reading;
use super::settings::{Settings, SettingsFile};
use crate::render::check::Verdict;
use crate::{Error, Facet, Result, Review, Severity};

#[derive(Args)]
pub struct Check {
    /// Saved plans, their `show -json`, or directories to search; `-` is standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit 2 if a finding is at least this severe; a policy's `deny` is high, and its `warn` low
    #[arg(
        long,
        value_name = "SEVERITY",
        default_value = "high",
        hide_possible_values = true
    )]
    fail_on: Severity,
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
}

pub fn run(check: &Check, terminal: &mut Terminal) -> Result<ExitCode> {
    if !check.policies.has_rules() {
        return Err(Error::invalid(
            "--no-builtin leaves no rule to check; give --policy or --deny",
        ));
    }
    let settings = check.settings.load()?;
    let (rules, reading) = (
        check.policies.rules(&settings)?,
        settings.added_to(check.reading.options()),
    );

    let mut plans = Vec::new();
    each_plan(&check.paths, &reading, &mut |document| {
        let plan = document.findings_report(&rules)?;
        for (facet, cause) in [
            (
                Facet::Error,
                "planning failed, so the plan is incomplete and can't be checked",
            ),
            (
                Facet::Unknown,
                "the plan has an action that this release of tfjson doesn't know, so it can't be checked",
            ),
        ] {
            if plan.totals.0.contains_key(&facet) {
                return Err(Error::invalid(cause).in_file(&plan.name));
            }
        }
        plans.push(plan);
        Ok(())
    })?;
    let review = Review::of_files(plans);
    let verdict = Verdict::new(&review.0, check.fail_on);
    if !verdict.passed {
        terminal.verdict = ExitCode::from(2);
    }
    let output = match check.format {
        Format::Text => verdict.to_text(terminal.width(), terminal.has_color()),
        Format::Json => verdict.to_json(),
        Format::Sarif => verdict.to_sarif(),
        Format::Github => verdict.to_annotations(),
    };
    terminal.write_all(output.as_bytes())?;
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of_plans(&review);
    warn_of_waivers(&settings, &review, terminal);
    Ok(terminal.verdict)
}

fn warn_of_waivers(settings: &Settings, review: &Review, terminal: &Terminal) {
    let mut indexes = 0..;
    for written in &settings.waivers {
        if let Some(last) = written.until.filter(|_| written.is_expired()) {
            terminal.warn(&format!(
                "{written} expired after {last}, and waives nothing"
            ));
        } else if let Some(index) = indexes.next()
            && !review
                .0
                .plans
                .iter()
                .any(|plan| plan.used_waivers.binary_search(&index).is_ok())
        {
            terminal.warn(&format!("{written} is unused: it matches no finding"));
        }
    }
}
