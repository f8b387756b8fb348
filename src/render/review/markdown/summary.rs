//! The parts of the Markdown that count: the totals, the table of plans, and what was dropped.

use super::super::lines::{ERRORED, omissions};
use super::code;
use super::outline::{Outline, Part};
use crate::report::review::{Facet, PlanReport, Report, Totals};
use crate::text::count;

/// What is always printed. It holds no text of the user's, so it is short.
pub fn head(report: &Report) -> String {
    let title = match &report.plans[..] {
        [plan] => plan.title("Plan"),
        plans => count(plans.len(), "plan"),
    };
    let mut head = format!("## {title}: {}\n", report.totals.sentence());
    match report.plans.iter().filter(|plan| plan.is_errored()).count() {
        0 => {}
        _ if report.plans.len() == 1 => head += &format!("\n> **{ERRORED}**\n"),
        failed => {
            let plans = count(failed, "plan");
            head += &format!("\n> **PLANNING FAILED for {plans}, which can't be applied.**\n");
        }
    }
    head.extend(omissions(&report.plans).map(|words| format!("\n_{words}_\n")));
    head
}

/// A paragraph on the one edit behind most replacements. It quotes the user's text.
pub fn cause(plan: &PlanReport) -> Option<String> {
    Some(format!("\n{}\n", code::span(&plan.cause()?)))
}

pub fn table_head(report: &Report) -> String {
    let (mut names, mut rule) = ("\n| Plan |".to_string(), "|:--|".to_string());
    for facet in report.totals.0.keys() {
        names += &format!(" {} |", facet.heading());
        rule += "--:|";
    }
    format!("{names}\n{rule}\n")
}

pub fn row(report: &Report, name: &str, totals: &Totals) -> String {
    let cell = |facet: &Facet| match totals.0.get(facet) {
        Some(number) if *facet <= Facet::Replace => format!(" **{number}** |"),
        Some(number) => format!(" {number} |"),
        None => " |".into(),
    };
    format!(
        "| {name} |{}\n",
        report.totals.0.keys().map(cell).collect::<String>()
    )
}

/// Adds up the plans whose rows are not shown, if there are any.
pub fn last_row(report: &Report, rows: &[Part]) -> String {
    let (mut totals, mut plans) = (Totals::default(), 0);
    for (plan, _) in report
        .plans
        .iter()
        .zip(rows)
        .filter(|(_, row)| !row.is_shown)
    {
        totals.merge(&plan.totals);
        plans += 1;
    }
    match plans {
        0 => String::new(),
        _ => row(report, &count(plans, "more plan"), &totals),
    }
}

/// Says what is not shown. It never grows when more is.
pub fn footer(outline: &Outline, max_bytes: usize) -> String {
    let hidden = |parts: &[Part]| parts.iter().filter(|part| !part.is_shown).count();
    let (mut unnamed, mut details) = (Totals::default(), 0);
    let mut is_clipped = outline.warnings.iter().any(|line| line.is_clipped);
    for section in &outline.sections {
        if let number @ 1.. = section.unnamed() {
            unnamed.add(section.facet, number);
        }
        for entry in &section.entries {
            details += hidden(&entry.lines[entry.item.subjects.len()..]);
            is_clipped |= entry.lines.iter().any(|line| line.is_clipped);
        }
    }
    let rows = outline.table.as_ref().map_or(0, |(_, rows)| hidden(rows));
    let counted = |number, noun, rest| (number > 0).then(|| count(number, noun) + rest);
    let findings = outline.findings.iter().filter(|line| !line.part.is_shown);
    is_clipped |= outline.findings.iter().any(|line| line.part.is_clipped);
    let dropped = [
        counted(findings.map(|line| line.count).sum(), "finding", ""),
        (!unnamed.0.is_empty()).then(|| format!("the addresses of {}", unnamed.sentence())),
        counted(details, "line", " of notes and edits"),
        counted(
            hidden(&outline.repeats),
            "plan",
            " with the same changes as another",
        ),
        counted(rows, "row", " of the table"),
        counted(hidden(&outline.warnings), "warning", ""),
        outline
            .cuts
            .facts
            .then(|| "the attributes beside addresses".into()),
        is_clipped.then(|| "the middles of very long lines".into()),
    ];
    let dropped: Vec<_> = dropped.into_iter().flatten().collect();
    let mut footer = format!("\n**Shortened to fit {max_bytes} bytes.**");
    footer.extend((!dropped.is_empty()).then(|| format!(" Not shown: {}.", dropped.join("; "))));
    footer + " `tfjson review` prints it all.\n"
}
