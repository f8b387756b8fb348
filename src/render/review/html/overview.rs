//! The first screen: failed plans, findings, and a line for each destroy and replacement.

use std::fmt::{self, Write};

use super::super::lines::ERRORED;
use super::cascade::{self, DEEPEST, Row, is_lost};
use super::index::{Indexed, Resource};
use super::markup::{self, Text, class, runs};
use crate::analysis::findings::{Finding, Severity};
use crate::report::review::{Edit, Facet};
use crate::text::count;

/// More low findings than this start folded, so that the destroys stay in view.
const OPEN_LOW_FINDINGS: usize = 10;
/// The bytes of an old and a new value that fit beside an address.
const SHORT_PAIR: usize = 60;
/// A row names this many of the paths that force a replacement, and counts the rest.
const MOST_PATHS: usize = 3;

pub fn failures(out: &mut String, plans: &[Indexed]) -> fmt::Result {
    let failed = Vec::from_iter(plans.iter().filter(|plan| plan.report.is_errored()));
    if failed.is_empty() {
        return Ok(());
    }
    *out += r#"<div id="failures">"#;
    for plan in failed {
        let name = match plans {
            [_] => String::new(),
            _ => plan.link() + ": ",
        };
        writeln!(out, r#"<p class="notice error">{name}{ERRORED}</p>"#)?;
    }
    writeln!(out, "</div>")
}

/// A plan's name, above or beside what is gathered from it.
fn source(plan: &Indexed) -> String {
    match plan.copies {
        0 => plan.link(),
        copies => format!("{} and {} like it", plan.link(), count(copies, "plan")),
    }
}

/// The one edit behind most of a plan's replacements.
pub fn causes(out: &mut String, plans: &[Indexed]) -> fmt::Result {
    for plan in plans.iter().filter(|plan| plan.original.is_none()) {
        let Some(cause) = plan.report.cause() else {
            continue;
        };
        let name = match plans {
            [_] => String::new(),
            _ => source(plan) + ": ",
        };
        writeln!(
            out,
            r#"<p class="notice replace">{name}{}</p>"#,
            Text(&cause)
        )?;
    }
    Ok(())
}

/// A finding, and the place in its plan's resources of what it is about.
type Listed<'l, 'r> = (&'l Indexed<'r>, &'r Finding, Option<usize>);

fn listed<'l, 'r>(plan: &'l Indexed<'r>) -> impl Iterator<Item = Listed<'l, 'r>> {
    let findings = plan.report.findings.iter().enumerate();
    findings.map(move |(at, finding)| {
        let is_drift = plan.report.drift_findings.binary_search(&at).is_ok();
        let drift = plan.find_drift(&finding.address).filter(|_| is_drift);
        (plan, finding, drift.or(plan.find(&finding.address)))
    })
}

pub fn findings(out: &mut String, plans: &[Indexed]) -> fmt::Result {
    let printed = plans.iter().filter(|plan| plan.original.is_none());
    let mut findings = Vec::from_iter(printed.flat_map(listed));
    findings.sort_by_key(|(_, finding, _)| finding.rank());
    for findings in findings.chunk_by(|a, b| a.1.heading() == b.1.heading()) {
        let id = match findings[0].1.is_listed_apart() {
            true => "new-access",
            false => "findings",
        };
        list(out, findings, id, plans.len() > 1)?;
    }
    Ok(())
}

fn list(out: &mut String, findings: &[Listed], id: &str, is_named: bool) -> fmt::Result {
    let (urgent, low) = findings
        .split_at(findings.partition_point(|(_, each, _)| each.weight() > Some(Severity::Low)));
    let row = |out: &mut String, each: &Listed| finding(out, *each, is_named);
    let heading = findings[0].1.heading();
    writeln!(
        out,
        r#"<section id="{id}" class="group"><h2>{heading}</h2>"#
    )?;
    runs(out, urgent, row)?;
    if low.len() > OPEN_LOW_FINDINGS {
        let title = count(low.len(), "low finding");
        write!(
            out,
            r#"<details class="group"><summary class="faint"><span data-count>{title}</span></summary>"#
        )?;
        runs(out, low, row)?;
        *out += "</details>";
    } else {
        runs(out, low, row)?;
    }
    writeln!(out, "</section>")
}

fn finding(out: &mut String, (plan, finding, resource): Listed, is_named: bool) -> fmt::Result {
    let (severity, message) = (
        finding.weight().map_or("waived", Severity::name),
        finding.with_reason(),
    );
    let place = place(plan, resource);
    write!(
        out,
        r#"<p class="finding {severity}" {place}><span class="severity">{severity}</span> "#
    )?;
    match resource {
        Some(number) => write!(out, "<code>{}</code> ", plan.resources[number].link())?,
        None if finding.address.is_empty() => {}
        None => write!(out, "<code>{}</code> ", Text(&finding.address))?,
    }
    let (message, rule) = (Text(&message), Text(&finding.rule));
    write!(out, "{message} <small>{rule}")?;
    out.extend(finding.location.as_ref().map(markup::location));
    if is_named {
        write!(out, r#" <span class="source">in {}</span>"#, source(plan))?;
    }
    writeln!(out, "</small></p>")
}

/// The attributes by which the script ties a row to its resource.
fn place(plan: &Indexed, resource: Option<usize>) -> String {
    let resource = resource.map(|number| plan.resources[number].counted_as);
    let resource = resource.map(|number| format!(r#" data-resource="{number}""#));
    let resource = resource.unwrap_or_default();
    format!(r#"data-plan="{}"{resource}"#, plan.number)
}

pub fn losses(out: &mut String, plans: &[Indexed]) -> fmt::Result {
    let trees = plans.iter().map(|plan| (plan, cascade::rows(plan)));
    let trees: Vec<_> = trees.filter(|(_, rows)| !rows.is_empty()).collect();
    if trees.is_empty() {
        return Ok(());
    }
    *out += "<section id=\"losses\" class=\"group\"><h2>Destroyed or replaced</h2>\n";
    for (plan, rows) in &trees {
        *out += r#"<div class="group">"#;
        if plans.len() > 1 {
            writeln!(out, "<h3>{}</h3>", source(plan))?;
        }
        runs(out, rows, |out, row| loss(out, plan, row))?;
        *out += "</div>\n";
    }
    writeln!(out, "</section>")
}

fn loss(out: &mut String, plan: &Indexed, row: &Row) -> fmt::Result {
    let resource = row.resource.map(|number| &plan.resources[number]);
    let (class, symbol, name, mut words) = match resource {
        Some(resource) => (
            class(resource.item.facet),
            resource.item.symbol(),
            resource.link(),
            reasons(plan, resource),
        ),
        None => (
            "absent".into(),
            "",
            Text(row.address).to_string(),
            vec!["a cause that this report leaves out".into()],
        ),
    };
    if row.depth > DEEPEST {
        let cause = resource.and_then(|resource| resource.subject.caused_by.as_ref());
        words.splice(..0, cause.map(|cause| format!("follows {cause}")));
    }
    writeln!(
        out,
        r#"<p class="loss {class}" {} data-depth="{}"><span class="branch">{}<b>{}</b> </span><span class="what"><code>{name}</code> <span class="why">{}</span></span></p>"#,
        place(plan, row.resource),
        row.depth,
        row.branch,
        Text(&format!("{symbol:>3}")),
        Text(&words.join("; ")),
    )
}

/// What happens to it and why, in few words.
fn reasons<'r>(plan: &Indexed<'r>, resource: &Resource<'r>) -> Vec<String> {
    let subject = resource.subject;
    let item = plan.complete_item(subject).unwrap_or(resource.item);
    let action = item.facet.heading().to_lowercase();
    if !is_lost(item.facet) {
        return vec![format!("{action}, which causes what is below")];
    }
    let mut words = vec![action];
    words.extend((subject.deposed.iter()).map(|key| format!("deposed object {key}")));
    words.extend((subject.probably_moved_to.iter()).map(|to| format!("probably moved to {to}")));
    // What forces a replacement comes first among the edits.
    let forcing = item.edits.iter().take_while(|edit| edit.forces_replacement);
    match forced_by(&forcing.collect::<Vec<_>>()) {
        Some(cause) => words.push(cause),
        // The tree already says what the note of a cascade does.
        None if subject.caused_by.is_some() => {}
        None => words.extend(item.notes.first().cloned()),
    }
    if item.facet == Facet::Destroy {
        words.extend(subject.facts.iter().cloned());
    }
    words
}

fn forced_by(edits: &[&Edit]) -> Option<String> {
    if let [edit] = edits
        && let ([path], Some(before), Some(after)) = (&edit.paths[..], &edit.before, &edit.after)
        && before.len() + after.len() <= SHORT_PAIR
        && !before.contains('\n')
        && !after.contains('\n')
    {
        return Some(format!("{path}: {before} -> {after}"));
    }
    let mut paths = edits.iter().flat_map(|edit| &edit.paths);
    let named: Vec<_> = paths.by_ref().take(MOST_PATHS).cloned().collect();
    let rest = match paths.count() {
        0 => String::new(),
        rest => format!(" and {rest} more"),
    };
    (!named.is_empty()).then(|| format!("because of {}{rest}", named.join(", ")))
}
