//! A review as one HTML file. All of it is in the markup; the script only hides, folds and marks.

mod cascade;
mod changes;
mod index;
mod markup;
mod overview;
#[cfg(test)]
mod tests;
mod values;

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use self::index::Indexed;
use self::markup::{Text, class};
use crate::report::review::{PlanReport, Report, Totals};
use crate::text::count;

const SCRIPT: &str = concat!(
    include_str!("filter.js"),
    include_str!("marks.js"),
    include_str!("scroll.js"),
    include_str!("page.js")
);

pub fn html(report: &Report) -> String {
    let mut out = String::new();
    page(&mut out, report).expect("a string takes any text");
    out
}

/// An inline style or script, and the hash by which the page's policy allows it.
fn asset(source: &str) -> (String, String) {
    // Browsers drop carriage returns before they hash, and a checkout may have added some.
    let source = source.replace('\r', "");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&source));
    (source, hash)
}

fn page(out: &mut String, report: &Report) -> fmt::Result {
    let (style, style_hash) = asset(include_str!("page.css"));
    let (script, script_hash) = asset(SCRIPT);
    let title = match &report.plans[..] {
        [plan] => plan.title(&plan.name),
        plans => count(plans.len(), "plan"),
    };
    let (title, sentence) = (Text(&title), report.totals.sentence());
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: {sentence}</title>
<style>{style}</style>
</head>
<body>
<h1>Review of {title}</h1>"#
    )?;
    let plans = index::index(report);
    overview::failures(out, &plans)?;
    *out += "<header>\n";
    totals(out, &report.totals)?;
    if report.plans.iter().any(|plan| !plan.shown().is_empty()) {
        *out += include_str!("tools.html");
    }
    *out += "<p id=\"missing\" class=\"notice\" role=\"alert\" hidden></p>\n</header>\n<main>\n";
    overview::causes(out, &plans)?;
    overview::findings(out, &plans)?;
    if let [plan] = &plans[..] {
        notices(out, plan.report)?;
        overview::losses(out, &plans)?;
        *out += r#"<div class="plan" id="plan-0">"#;
        changes::changes(out, plan, "h2")?;
        *out += "</div>\n";
    } else {
        overview::losses(out, &plans)?;
        contents(out, &plans)?;
        (plans.iter()).try_for_each(|plan| one_of_many(out, plan, &plans))?;
    }
    writeln!(out, "</main>\n<script>{script}</script>\n</body>\n</html>")
}

/// The totals are the filter's buttons too, once the script enables them.
fn totals(out: &mut String, totals: &Totals) -> fmt::Result {
    *out += r#"<div id="totals" role="group" aria-label="Totals, and filter by action">"#;
    for (&facet, &number) in &totals.0 {
        let (class, heading, counted) = (class(facet), facet.heading(), facet.counted(number));
        writeln!(
            out,
            r#"<button class="{class}" value="{class}" data-heading="{heading}" aria-pressed="false" disabled>{counted}</button>"#
        )?;
    }
    if totals.0.is_empty() {
        *out += "No changes.";
    }
    writeln!(out, "</div>")
}

fn contents(out: &mut String, plans: &[Indexed]) -> fmt::Result {
    *out += "<section id=\"contents\"><h2>Plans</h2><table>\n";
    for plan in plans {
        let (link, totals) = (plan.link(), markup::totals(&plan.report.totals));
        writeln!(
            out,
            r#"<tr><th scope="row">{link}</th><td>{totals}</td></tr>"#
        )?;
    }
    writeln!(out, "</table></section>")
}

fn notices(out: &mut String, plan: &PlanReport) -> fmt::Result {
    let warnings = (plan.warnings.iter()).map(|warning| format!("Warning: {warning}"));
    warnings
        .chain(plan.omissions())
        .try_for_each(|notice| writeln!(out, r#"<p class="notice">{}</p>"#, Text(&notice)))
}

fn one_of_many(out: &mut String, plan: &Indexed, plans: &[Indexed]) -> fmt::Result {
    let (number, report) = (plan.number, plan.report);
    let title = report.title(&report.name);
    let (title, prefix) = (Text(&title), index::slug(&report.name) + "/");
    if let Some(original) = plan.original {
        writeln!(
            out,
            r#"<div class="plan" id="plan-{number}" data-prefix="{prefix}" data-same-as="{original}"><h2>{title}</h2> has the same changes as {}."#,
            plans[original].link()
        )?;
        notices(out, report)?;
        return writeln!(out, "</div>");
    }
    writeln!(
        out,
        r#"<details class="plan" id="plan-{number}" data-prefix="{prefix}" open><summary><h2>{title}</h2> <span class="faint">{}</span></summary>"#,
        markup::totals(&report.totals)
    )?;
    notices(out, report)?;
    changes::changes(out, plan, "h3")?;
    writeln!(out, "</details>")
}
