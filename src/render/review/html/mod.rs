//! A review as one HTML file. All of it is in the markup; the script only hides and folds.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::lines::{ERRORED, Line, Tone};
use crate::review::{EditKind, Facet, Item, PlanReport, Report, Subject, Totals};
use crate::text::{count, visible};

/// Columns that the short attributes of a new object may share.
const WIDTH: usize = 120;
/// A long list is cut into runs of this many, which the browser lays out only when they are in view.
const RUN: usize = 50;
/// More addresses than this start folded, so that their change stays in view.
const OPEN_ADDRESSES: usize = 20;

pub fn html(report: &Report) -> String {
    let mut page = Page::default();
    page.report(report).expect("a string takes any text");
    page.out
}

/// Users' text, for an element's content. None of it goes into an attribute.
struct Text<'t>(&'t str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        visible(self.0)
            .chars()
            .try_for_each(|character| match character {
                '&' => out.write_str("&amp;"),
                '<' => out.write_str("&lt;"),
                '>' => out.write_str("&gt;"),
                _ => out.write_char(character),
            })
    }
}

/// An inline style or script, and the hash by which the page's policy allows it.
fn asset(source: &str) -> (String, String) {
    // Browsers drop carriage returns before they hash, and a checkout may have added some.
    let source = source.replace('\r', "");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&source));
    (source, hash)
}

/// A facet's name in the style sheet and the script.
fn class(facet: Facet) -> String {
    format!("{facet:?}").to_lowercase()
}

#[derive(Default)]
struct Page<'r> {
    out: String,
    plan: usize,
    /// A number for each subject, so that one in several items is counted once.
    numbers: HashMap<(usize, &'r Subject), usize>,
}

impl<'r> Page<'r> {
    fn report(&mut self, report: &'r Report) -> fmt::Result {
        let (style, style_hash) = asset(include_str!("page.css"));
        let (script, script_hash) = asset(include_str!("page.js"));
        let title = match &report.plans[..] {
            [plan] => plan.title(&plan.name),
            plans => count(plans.len(), "plan"),
        };
        let (title, totals) = (Text(&title), report.totals.sentence());
        writeln!(
            self.out,
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: {totals}</title>
<style>{style}</style>
</head>
<body>
<header>
<h1>Review of {title}</h1>"#
        )?;
        self.totals(&report.totals)?;
        let is_one = report.plans.len() == 1;
        if !is_one {
            self.contents(&report.plans)?;
        }
        self.out += "</header>\n";
        if report.plans.iter().any(|plan| !plan.items.is_empty()) {
            self.out += include_str!("tools.html");
        }
        self.out += "<main>\n";
        for (number, plan) in report.plans.iter().enumerate() {
            self.plan = number;
            if is_one {
                self.plan(plan, "h2")?;
                continue;
            }
            let (title, totals) = (plan.title(&plan.name), plan.totals.sentence());
            let title = Text(&title);
            writeln!(
                self.out,
                r#"<details class="plan" id="plan-{number}" open><summary><h2>{title}</h2> <span class="faint">{totals}</span></summary>"#
            )?;
            self.plan(plan, "h3")?;
            self.out += "</details>\n";
        }
        writeln!(
            self.out,
            "</main>\n<script>{script}</script>\n</body>\n</html>"
        )
    }

    /// The totals are the filter's buttons too, once the script enables them.
    fn totals(&mut self, totals: &Totals) -> fmt::Result {
        self.out += r#"<div id="totals" role="group" aria-label="Totals, and filter by action">"#;
        for (&facet, &number) in &totals.0 {
            let (class, heading, counted) = (class(facet), facet.heading(), facet.counted(number));
            writeln!(
                self.out,
                r#"<button class="{class}" value="{class}" data-heading="{heading}" aria-pressed="false" disabled>{counted}</button>"#
            )?;
        }
        if totals.0.is_empty() {
            self.out += "No changes.";
        }
        writeln!(self.out, "</div>")
    }

    fn contents(&mut self, plans: &[PlanReport]) -> fmt::Result {
        self.out += "<table>\n";
        for (number, plan) in plans.iter().enumerate() {
            let title = plan.title(&plan.name);
            let totals = plan.totals.0.iter().map(|(&facet, &number)| {
                format!(
                    r#"<span class="{}">{}</span>"#,
                    class(facet),
                    facet.counted(number)
                )
            });
            let totals = totals
                .reduce(|all, one| all + ", " + &one)
                .unwrap_or_else(|| plan.totals.sentence());
            writeln!(
                self.out,
                r##"<tr><th scope="row"><a href="#plan-{number}">{}</a></th><td>{totals}</td></tr>"##,
                Text(&title)
            )?;
        }
        writeln!(self.out, "</table>")
    }

    fn plan(&mut self, plan: &'r PlanReport, heading: &str) -> fmt::Result {
        if plan.is_errored() {
            writeln!(self.out, r#"<p class="notice error">{ERRORED}</p>"#)?;
        }
        let warnings = plan
            .warnings
            .iter()
            .map(|warning| format!("Warning: {warning}"));
        for notice in warnings.chain(plan.omissions()) {
            writeln!(self.out, r#"<p class="notice">{}</p>"#, Text(&notice))?;
        }
        for items in plan.items.chunk_by(|a, b| a.facet == b.facet) {
            let (class, words) = (class(items[0].facet), items[0].facet.heading());
            writeln!(
                self.out,
                r#"<section class="group {class}"><{heading}>{words}</{heading}>"#
            )?;
            self.runs(&by_module(items), |page, (module, items)| {
                page.module(*module, items)
            })?;
            self.out += "</section>\n";
        }
        Ok(())
    }

    fn runs<'l, T>(
        &mut self,
        list: &'l [T],
        each: impl Fn(&mut Self, &'l T) -> fmt::Result,
    ) -> fmt::Result {
        if list.len() <= RUN {
            return list.iter().try_for_each(|entry| each(self, entry));
        }
        for run in list.chunks(RUN) {
            self.out += r#"<div class="group run">"#;
            run.iter().try_for_each(|entry| each(self, entry))?;
            self.out += "</div>\n";
        }
        Ok(())
    }

    fn module(&mut self, module: Option<&str>, items: &[&'r Item]) -> fmt::Result {
        let name = match module {
            None => "Several modules",
            Some("") => "Root module",
            Some(name) => name,
        };
        let changes = count(items.len(), "change");
        writeln!(
            self.out,
            r#"<details class="group module" open><summary>{} <span class="faint">{changes}</span></summary>"#,
            Text(name)
        )?;
        self.runs(items, |page, item| page.item(item))?;
        writeln!(self.out, "</details>")
    }

    fn item(&mut self, item: &'r Item) -> fmt::Result {
        let symbol = Text(item.symbol());
        let order = item.order.map(|order| order.words());
        write!(self.out, r#"<article><span class="symbol">{symbol}</span>"#)?;
        if let Some(title) = item.group_title() {
            let is_open = item.subjects.len() <= OPEN_ADDRESSES;
            let open = if is_open { " open" } else { "" };
            let order = order.map(|order| format!(" ({order})")).unwrap_or_default();
            writeln!(
                self.out,
                r#"<details class="addresses"{open}><summary>{title}{order}</summary>"#
            )?;
            self.runs(&item.subjects, |page, subject| {
                page.subject(item, subject, None)
            })?;
            self.out += "</details>";
        } else {
            item.subjects
                .iter()
                .try_for_each(|subject| self.subject(item, subject, order))?;
        }
        let lines = item.lines(WIDTH);
        if !lines.is_empty() {
            self.out += r#"<div class="edits">"#;
            self.runs(&lines, Self::line)?;
            self.out += "</div>";
        }
        writeln!(self.out, "</article>")
    }

    fn subject(&mut self, item: &Item, subject: &'r Subject, order: Option<&str>) -> fmt::Result {
        let next = self.numbers.len();
        let number = *self.numbers.entry((self.plan, subject)).or_insert(next);
        let others = subject.facets.iter().filter(|&&facet| facet != item.facet);
        let facets: Vec<_> = others
            .chain([&item.facet])
            .map(|&facet| class(facet))
            .collect();
        let (facets, address) = (facets.join(" "), Text(&subject.address));
        write!(
            self.out,
            r#"<div class="subject" data-number="{number}" data-facets="{facets}"><b>{address}</b>"#
        )?;
        let remarks: Vec<_> = order
            .map(String::from)
            .into_iter()
            .chain(subject.remarks())
            .collect();
        if !remarks.is_empty() {
            write!(self.out, " <span>{}</span>", Text(&remarks.join("; ")))?;
        }
        writeln!(self.out, "</div>")
    }

    fn line(&mut self, line: &Line) -> fmt::Result {
        let kind = match line.kind {
            EditKind::Add => "add",
            EditKind::Remove => "remove",
            EditKind::Change => "change",
            EditKind::Fold | EditKind::Context => "same",
        };
        let inner = if line.depth > 0 { " inner" } else { "" };
        write!(
            self.out,
            r#"<p class="{kind}{inner}">{}&nbsp;"#,
            line.kind.marker()
        )?;
        for (tone, text) in &line.spans {
            let text = Text(text);
            match tone {
                Tone::Plain | Tone::Path => write!(self.out, "{text}"),
                Tone::Removed => write!(self.out, "<del>{text}</del>"),
                Tone::Added => write!(self.out, "<ins>{text}</ins>"),
                Tone::Faint => write!(self.out, "<i>{text}</i>"),
                Tone::Alarm => write!(self.out, "<strong>{text}</strong>"),
            }?;
        }
        writeln!(self.out, "</p>")
    }
}

/// Items by their module instance, in the order in which those first occur. `None` is several.
fn by_module(items: &[Item]) -> Vec<(Option<&str>, Vec<&Item>)> {
    let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
    for item in items {
        let mut modules = item.subjects.iter().map(|subject| &*subject.module);
        let module = modules
            .next()
            .filter(|&first| modules.all(|other| other == first));
        let place = *places.entry(module).or_insert_with(|| {
            groups.push((module, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
