//! `tfjson review`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use tfjson::{Document, Facet, Gate, Result, ReviewOptions};

use super::Terminal;
use super::policy::PolicyFlags;
use super::reading::Reading;
use super::settings::{Ignoring, SettingsFile};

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
    /// Also show the drift that nobody caused, such as null against empty or a new etag
    #[arg(long)]
    all_drift: bool,
    /// The most that the Markdown may take
    #[arg(long, value_name = "N", default_value = "65000")]
    max_bytes: usize,
    /// Exit 2 if any plan has changes, and 1 if any is errored. Drift counts only in a refresh-only plan, and there all of it does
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
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Facet>())
}

pub fn run(review: &Review, terminal: &mut Terminal) -> Result<ExitCode> {
    let mut options = ReviewOptions::default();
    options.summary = review.summary;
    options.all_drift = review.all_drift;
    options.only = review.only.clone();
    options.addresses = review.address.clone();
    options.context = review.context.0;
    if !matches!(review.format, Format::Html) {
        options.skip_html();
    }
    let settings = review.settings.load()?;
    let gate = Gate::new(&review.policies.options(&settings)?)?;
    let mut reading = settings.added_to(review.reading.options());
    reading.ignore.extend_from_slice(&review.ignoring.ignore);
    let mut has_changes = false;
    let plans = Document::search(&review.paths, &reading).map(|plan| {
        let plan = plan?;
        has_changes = has_changes || review.detailed_exitcode && plan.has_changes()?;
        Ok(plan)
    });
    let report = gate.review(plans, &options)?;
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
    report.warnings().for_each(|text| terminal.warn(text));
    // The process is about to end, and freeing a large report takes as long as printing it.
    std::mem::forget(report);
    if is_errored {
        terminal.fail("planning failed, so a plan is incomplete and can't be applied");
    }
    Ok(terminal.verdict)
}
