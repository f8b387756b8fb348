//! `tfjson review`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::Terminal;
use super::inputs::each_plan;
use super::policy::PolicyFlags;
use super::reading::Reading;
use super::settings::{Ignoring, SettingsFile};
use crate::{Facet, Result, ReviewOptions};

#[derive(Args)]
pub struct Review {
    /// Saved plans, their `show -json`, or directories to search; `-` is standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// List what changes and why, without the attributes
    #[arg(long)]
    summary: bool,
    /// Keep only these actions, such as destroy,replace
    #[arg(long, value_name = "ACTIONS", value_delimiter = ',', value_parser = facet())]
    only: Vec<Facet>,
    /// Keep only the addresses that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    address: Vec<String>,
    #[command(flatten)]
    ignoring: Ignoring,
    /// Unchanged lines around a change in text; `all` adds unchanged attributes
    #[arg(long, value_name = "N|all", default_value = "2", value_parser = context)]
    context: Context,
    /// The most that the Markdown may take
    #[arg(long, value_name = "N", default_value = "65000")]
    max_bytes: usize,
    /// Exit 2 if any plan has changes, and 1 if any is errored
    #[arg(long)]
    detailed_exitcode: bool,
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
    Markdown,
    Html,
    Json,
}

#[derive(Clone, Copy)]
struct Context(Option<usize>);

fn context(word: &str) -> Result<Context, &'static str> {
    match word.parse() {
        Ok(lines) => Ok(Context(Some(lines))),
        Err(_) if word == "all" => Ok(Context(None)),
        Err(_) => Err("it takes a number of lines, or `all`"),
    }
}

/// Also takes the engines' JSON word for a destroy, and our own JSON's spelling.
pub fn facet() -> impl clap::builder::TypedValueParser<Value = Facet> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    let names = Facet::value_variants().iter().filter_map(|facet| {
        let name = facet.to_possible_value()?.help(None::<&str>);
        Some(match facet {
            Facet::Destroy => name.alias("delete"),
            Facet::FailedCheck => name.alias("failed_check"),
            _ => name,
        })
    });
    PossibleValuesParser::new(names).try_map(|name| facet_named(&name).ok_or("it is no action"))
}

pub fn facet_named(name: &str) -> Option<Facet> {
    Facet::from_str(&name.replace("delete", "destroy").replace('_', "-"), false).ok()
}

pub fn run(review: &Review, terminal: &mut Terminal) -> Result<ExitCode> {
    let options = ReviewOptions {
        summary: review.summary,
        only: review.only.clone(),
        addresses: review.address.clone(),
        context: review.context.0,
        may_be_html: matches!(review.format, Format::Html),
    };
    let (mut plans, mut has_changes) = (Vec::new(), false);
    let settings = review.settings.load()?;
    let rules = review.policies.rules(&settings)?;
    let mut reading = settings.added_to(review.reading.options());
    reading.ignore.extend_from_slice(&review.ignoring.ignore);
    each_plan(&review.paths, &reading, &mut |document| {
        let plan = document.plan_report(&options, &rules)?;
        has_changes = has_changes || review.detailed_exitcode && document.has_changes()?;
        plans.push(plan);
        Ok(())
    })?;
    for glob in &review.address {
        if plans.iter().all(|plan| plan.idle_globs.contains(glob)) {
            plans[0]
                .warnings
                .push(format!("--address {glob} matches no change"));
        }
    }
    let report = crate::Review::of_files(plans);
    let is_errored = review.detailed_exitcode && report.count(Facet::Error) > 0;
    if is_errored {
        terminal.verdict = ExitCode::FAILURE;
    } else if has_changes {
        terminal.verdict = ExitCode::from(2);
    }

    let output = match review.format {
        Format::Text => report.to_text(terminal.width(), terminal.has_color()),
        Format::Markdown => report.to_markdown(review.max_bytes)?,
        Format::Html => report.to_html(),
        Format::Json => report.to_json(),
    };
    terminal.write_all(output.as_bytes())?;
    // So that the warnings come last on a terminal.
    terminal.flush()?;
    terminal.warn_of_plans(&report);
    // The process is about to end, and freeing a large report takes as long as printing it.
    std::mem::forget(report);
    if is_errored {
        terminal.fail("planning failed, so a plan is incomplete and can't be applied");
    }
    Ok(terminal.verdict)
}
