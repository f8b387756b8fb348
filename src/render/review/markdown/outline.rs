//! Every line that the Markdown could have, each with whether it is shown.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};

use super::super::lines::{ERRORED, Tone};
use super::findings::{self, FindingLine};
use super::{code, summary};
use crate::report::review::{EditKind, Facet, Item, PlanReport, Report, Subject};
use crate::text::visible;

/// About what a comment shows without scrolling.
const WIDTH: usize = 100;

/// Ends an item that has lines which are not shown.
pub const GAP: &str = "    …\n";

/// What is cut from the lines themselves.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// A line of more bytes loses its middle.
    pub longest: usize,
    /// Whether addresses go without their objects' attributes and their locations.
    pub facts: bool,
}

pub struct Outline<'r> {
    pub cuts: Cuts,
    pub report: &'r Report,
    /// The most severe first.
    pub findings: Vec<FindingLine>,
    /// A paragraph for each plan that has the same changes as another.
    pub repeats: Vec<Part>,
    /// The table's head, and a row for each plan. There is none for a single plan.
    pub table: Option<(String, Vec<Part>)>,
    /// What goes around the warnings.
    pub warnings_frame: [String; 2],
    pub warnings: Vec<Part>,
    /// A heading for each plan.
    pub headings: Vec<Part>,
    pub sections: Vec<Section<'r>>,
}

/// Whole lines.
pub struct Part {
    pub text: String,
    pub is_shown: bool,
    pub is_clipped: bool,
}

/// One plan's items of one facet, in one fence.
pub struct Section<'r> {
    pub plan: usize,
    pub facet: Facet,
    pub frame: [String; 2],
    pub is_shown: bool,
    /// Distinct ones, as an updated resource may be in several items.
    pub subjects: usize,
    pub entries: Vec<Entry<'r>>,
}

pub struct Entry<'r> {
    pub item: &'r Item,
    /// One for each subject, then the notes and the edits.
    pub lines: Vec<Part>,
    /// For each [`Detail`], the lines not yet shown, the most telling first.
    pub waiting: [VecDeque<usize>; 3],
}

#[derive(Clone, Copy)]
pub enum Detail {
    Addresses,
    /// With the edits that force a replacement or undo drift.
    Notes,
    Edits,
}

/// These are never folded away.
pub fn is_dangerous(facet: Facet) -> bool {
    facet <= Facet::Forget || facet == Facet::FailedCheck
}

impl<'r> Outline<'r> {
    /// Nothing is shown yet.
    pub fn new(report: &'r Report, cuts: Cuts) -> Self {
        let longest = cuts.longest;
        let mut told = HashSet::new();
        let warnings = report.plans.iter().flat_map(|plan| &plan.warnings);
        let warnings: Vec<_> = warnings
            .filter(|warning| told.insert(*warning))
            .map(|warning| Part::clipped(&format!("* {}", visible(warning)), longest))
            .collect();
        let fence = code::fence(warnings.iter().map(|line| &*line.text));
        let is_single = report.plans.len() == 1;
        let name = |plan: &PlanReport| code::span(&code::clip(&plan.title(&plan.name), longest));
        let heading = |plan: &PlanReport| {
            let mut text = format!("\n### {}: {}\n", name(plan), plan.totals.sentence());
            text.extend(plan.is_errored().then(|| format!("\n> **{ERRORED}**\n")));
            text.extend(summary::cause(plan));
            Part::new(if is_single { String::new() } else { text })
        };
        let row = |plan| Part::new(summary::row(report, &name(plan), &plan.totals));
        let repeat = |plan: &PlanReport| {
            let first = code::span(&code::clip(&visible(plan.same_as.as_ref()?), longest));
            Some(Part::new(format!(
                "\n{} has the same changes as {first}.\n",
                name(plan)
            )))
        };
        let distinct = report
            .plans
            .iter()
            .enumerate()
            .filter(|(_, plan)| plan.same_as.is_none());
        let sections = distinct.flat_map(|(index, plan)| {
            let by_facet = plan.shown().chunk_by(|a, b| a.facet == b.facet);
            by_facet.map(move |items| Section::new(index, items, cuts))
        });
        Self {
            cuts,
            report,
            findings: findings::lines(report, longest),
            repeats: report.plans.iter().filter_map(repeat).collect(),
            table: (!is_single).then(|| {
                (
                    summary::table_head(report),
                    report.plans.iter().map(row).collect(),
                )
            }),
            warnings_frame: [
                format!("\n#### Warnings\n\n{fence}text\n"),
                format!("{fence}\n"),
            ],
            warnings,
            headings: report.plans.iter().map(heading).collect(),
            sections: sections.collect(),
        }
    }

    /// What is shown, between the totals and the footer.
    pub fn body(&self) -> String {
        let mut out = String::new();
        let mut heading = "";
        for line in self.findings.iter().filter(|line| line.part.is_shown) {
            if std::mem::replace(&mut heading, &line.heading) != line.heading {
                out += heading;
            }
            out += &line.part.text;
        }
        if let Some((head, rows)) = &self.table
            && rows.iter().any(|row| row.is_shown)
        {
            out += head;
            out.extend(shown(rows));
            out += &summary::last_row(self.report, rows);
        }
        out.extend(shown(&self.repeats));
        if self.warnings.iter().any(|line| line.is_shown) {
            out += &self.warnings_frame[0];
            out.extend(shown(&self.warnings));
            out += &self.warnings_frame[1];
        }
        let sections: Vec<_> = self
            .sections
            .iter()
            .filter(|section| section.is_shown)
            .collect();
        for sections in sections.chunk_by(|a, b| a.plan == b.plan) {
            out += &self.headings[sections[0].plan].text;
            sections.iter().for_each(|section| section.write(&mut out));
        }
        out
    }
}

fn shown(parts: &[Part]) -> impl Iterator<Item = &str> {
    parts
        .iter()
        .filter(|part| part.is_shown)
        .map(|part| &*part.text)
}

impl Part {
    pub fn new(text: String) -> Self {
        Self {
            text,
            is_shown: false,
            is_clipped: false,
        }
    }

    fn clipped(line: &str, longest: usize) -> Self {
        let line = code::clip(line, longest);
        Self {
            is_clipped: matches!(line, Cow::Owned(_)),
            ..Self::new(format!("{line}\n"))
        }
    }
}

impl<'r> Section<'r> {
    fn new(plan: usize, items: &'r [Item], cuts: Cuts) -> Self {
        let facet = items[0].facet;
        let entries: Vec<_> = items.iter().map(|item| Entry::new(item, cuts)).collect();
        let subjects = distinct(items.iter().flat_map(|item| &item.subjects));
        let fence = code::fence(
            entries
                .iter()
                .flat_map(|entry| &entry.lines)
                .map(|line| &*line.text),
        );
        let title = format!("{} ({subjects})", facet.heading());
        let frame = if is_dangerous(facet) {
            [
                format!("\n#### {title}\n\n{fence}diff\n"),
                format!("{fence}\n"),
            ]
        } else {
            [
                format!("\n<details><summary><b>{title}</b></summary>\n\n{fence}diff\n"),
                format!("{fence}\n\n</details>\n"),
            ]
        };
        Self {
            plan,
            facet,
            frame,
            is_shown: false,
            subjects,
            entries,
        }
    }

    /// How many of its subjects are named nowhere.
    pub fn unnamed(&self) -> usize {
        let lines = self
            .entries
            .iter()
            .flat_map(|entry| entry.item.subjects.iter().zip(&entry.lines));
        self.subjects
            - distinct(
                lines
                    .filter(|(_, line)| line.is_shown)
                    .map(|(subject, _)| subject),
            )
    }

    /// The last line of a fence that doesn't name every subject.
    pub fn more(number: usize) -> String {
        format!("# … and {number} more\n")
    }

    fn write(&self, out: &mut String) {
        *out += &self.frame[0];
        for entry in self.entries.iter().filter(|entry| entry.is_shown()) {
            out.extend(shown(&entry.lines));
            out.extend((!entry.is_whole()).then_some(GAP));
        }
        out.extend(
            Some(self.unnamed())
                .filter(|&number| number > 0)
                .map(Self::more),
        );
        *out += &self.frame[1];
    }
}

fn distinct<'s>(subjects: impl Iterator<Item = &'s Subject>) -> usize {
    let keys: HashSet<_> = subjects
        .map(|subject| (&subject.address, &subject.deposed))
        .collect();
    keys.len()
}

impl<'r> Entry<'r> {
    /// A line's first column decides its colour, so users' text never gets there.
    pub fn new(item: &'r Item, cuts: Cuts) -> Self {
        let longest = cuts.longest;
        let marker = match item.facet {
            Facet::Destroy => '-',
            Facet::Create => '+',
            facet if is_dangerous(facet) => '!',
            _ => '#',
        };
        let order = item.order.map(|order| order.words().to_string());
        let title = item.group_title();
        let address = |subject: &Subject| {
            let order = order.clone().filter(|_| title.is_none());
            let mut remarks: Vec<_> = order.into_iter().chain(subject.remarks()).collect();
            if cuts.facts {
                remarks.retain(|remark| !subject.facts.iter().any(|fact| visible(fact) == *remark));
            }
            let indent = if title.is_some() { "  " } else { "" };
            let mut line = format!("{marker} {indent}{}", visible(&subject.address));
            line.extend((!remarks.is_empty()).then(|| format!(" ({})", remarks.join("; "))));
            line.extend(
                subject
                    .source()
                    .filter(|_| !cuts.facts)
                    .map(|source| format!("  {source}")),
            );
            Part::clipped(&line, longest)
        };
        let mut lines: Vec<_> = item.subjects.iter().map(address).collect();
        if let Some(title) = &title {
            let order = order
                .as_ref()
                .map(|order| format!(" ({order})"))
                .unwrap_or_default();
            lines[0]
                .text
                .insert_str(0, &format!("{marker} {title}{order}:\n"));
        }

        let addresses = (0..lines.len()).collect();
        let notes_end = lines.len() + item.notes.iter().flat_map(|note| note.lines()).count();
        let (mut notes, mut edits, mut values) = (VecDeque::new(), VecDeque::new(), Vec::new());
        for line in item.lines(WIDTH) {
            let index = lines.len();
            if index < notes_end || line.spans.iter().any(|(tone, _)| *tone == Tone::Alarm) {
                notes.push_back(index);
            } else if line.depth == 0 {
                edits.push_back(index);
            } else {
                values.push(index);
            }
            let marker = match line.kind {
                EditKind::Change => '!',
                kind => kind.marker(),
            };
            let mut text = format!("{marker}{}", " ".repeat(5 + 2 * line.depth));
            text.extend(line.spans.iter().map(|(_, text)| &**text));
            lines.push(Part::clipped(&text, longest));
        }
        // Every path comes before the lines of any one long value.
        edits.extend(values);
        Self {
            item,
            lines,
            waiting: [addresses, notes, edits],
        }
    }

    pub fn is_shown(&self) -> bool {
        self.lines[0].is_shown
    }

    pub fn is_whole(&self) -> bool {
        self.waiting.iter().all(VecDeque::is_empty)
    }
}
