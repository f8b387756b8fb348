//! One plan's changes in full, by action and then by module.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ptr;

use foldhash::HashSet;

use super::super::lines::{Line, Tone};
use super::index::Indexed;
use super::markup::{self, Text, class, runs};
use super::values;
use crate::report::review::{EditKind, Facet, Item, Subject};
use crate::text::count;

/// Columns that the short attributes of a new object may share.
pub const WIDTH: usize = 120;
/// More addresses than this start folded, so that their change stays in view.
const OPEN_ADDRESSES: usize = 20;

pub fn changes(out: &mut String, plan: &Indexed, heading: &str) -> fmt::Result {
    for items in plan.report.shown().chunk_by(|a, b| a.facet == b.facet) {
        let (class, words) = (class(items[0].facet), items[0].facet.heading());
        writeln!(
            out,
            r#"<section class="group {class}"><{heading}>{words}</{heading}>"#
        )?;
        runs(out, &by_module(items), |out, (name, items)| {
            module(out, plan, *name, items)
        })?;
        *out += "</section>\n";
    }
    Ok(())
}

fn module(out: &mut String, plan: &Indexed, name: Option<&str>, items: &[&Item]) -> fmt::Result {
    let name = Text(match name {
        None => "Several modules",
        Some("") => "Root module",
        Some(name) => name,
    });
    let subjects = items.iter().flat_map(|item| &item.subjects);
    let distinct: HashSet<_> = subjects.map(|subject| plan.number_of(subject)).collect();
    let noun = match items[0].facet {
        Facet::Error => "plan",
        Facet::Output => "output",
        Facet::FailedCheck => "check",
        Facet::Invoke => "action",
        _ => "resource",
    };
    let counted = count(distinct.len(), noun);
    writeln!(
        out,
        r#"<details class="group module" open><summary>{name} <span class="faint" data-count>{counted}</span></summary>"#
    )?;
    runs(out, items, |out, each| item(out, plan, each))?;
    writeln!(out, "</details>")
}

fn item(out: &mut String, plan: &Indexed, item: &Item) -> fmt::Result {
    let symbol = Text(item.symbol());
    let order = item.order.map(|order| order.words());
    write!(out, r#"<article><span class="symbol">{symbol}</span>"#)?;
    if let Some(title) = item.group_title() {
        let attributes = match item.subjects.len() {
            ..=OPEN_ADDRESSES => r#"class="addresses" open"#,
            _ => r#"class="addresses many""#,
        };
        let order = order.map(|order| format!(" ({order})")).unwrap_or_default();
        writeln!(
            out,
            r#"<details {attributes}><summary>{}{order} <span class="faint" data-count></span></summary>"#,
            Text(&title)
        )?;
        runs(out, &item.subjects, |out, each| {
            subject(out, plan, item, each, None)
        })?;
        *out += "</details>";
    } else {
        (item.subjects.iter()).try_for_each(|each| subject(out, plan, item, each, order))?;
    }
    let lines = item.lines(WIDTH);
    if !lines.is_empty() {
        *out += r#"<div class="edits">"#;
        runs(out, &lines, line)?;
        *out += "</div>";
    }
    writeln!(out, "</article>")
}

fn subject(
    out: &mut String,
    plan: &Indexed,
    item: &Item,
    subject: &Subject,
    order: Option<&str>,
) -> fmt::Result {
    let resource = &plan.resources[plan.number_of(subject)];
    let number = resource.counted_as;
    let is_home = ptr::eq(resource.subject, subject);
    let others = subject.facets.iter().filter(|&&facet| facet != item.facet);
    let facets: Vec<_> = others.chain([&item.facet]).copied().map(class).collect();
    *out += r#"<div class="subject""#;
    if is_home {
        write!(out, r#" id="{}""#, resource.anchor)?;
    }
    write!(
        out,
        r#" data-resource="{number}" data-facets="{}"><b>{}</b>"#,
        facets.join(" "),
        resource.link()
    )?;
    let remarks: Vec<_> = (order.map(String::from).into_iter())
        .chain(subject.remarks())
        .collect();
    if !remarks.is_empty() {
        write!(out, " <span>{}</span>", Text(&remarks.join("; ")))?;
    }
    match &subject.location {
        Some(location) => *out += &markup::location(location),
        None if subject.is_block_removed => *out += " <cite>its block was removed</cite>",
        None => {}
    }
    if is_home && !plan.report.is_summary {
        values::folds(out, plan, resource)?;
    }
    writeln!(out, "</div>")
}

pub fn line(out: &mut String, line: &Line) -> fmt::Result {
    let kind = match line.kind {
        EditKind::Add => "add",
        EditKind::Remove => "remove",
        EditKind::Change => "change",
        EditKind::Fold | EditKind::Context => "same",
    };
    let inner = if line.depth > 0 { " inner" } else { "" };
    write!(
        out,
        r#"<p class="{kind}{inner}">{}&nbsp;"#,
        line.kind.marker()
    )?;
    for (tone, text) in &line.spans {
        let text = Text(text);
        match tone {
            Tone::Plain | Tone::Path => write!(out, "{text}"),
            Tone::Removed => write!(out, "<del>{text}</del>"),
            Tone::Added => write!(out, "<ins>{text}</ins>"),
            Tone::Faint => write!(out, "<i>{text}</i>"),
            Tone::Alarm => write!(out, "<strong>{text}</strong>"),
        }?;
    }
    writeln!(out, "</p>")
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
