//! A review for the terminal.

use std::fmt::Write;

use owo_colors::{OwoColorize, Style};

use super::lines::{ERRORED, Line, Tone};
use super::wrapping::{columns, row_length};
use super::{addresses, findings};
use crate::analysis::findings::Severity;
use crate::report::review::{EditKind, Facet, Item, PlanReport, Report, Subject, Totals};
use crate::text::{count, visible, without_ci_commands};

/// Narrower than this, the indents would leave no room.
const MIN_WIDTH: usize = 30;
/// The column of an edit's marker.
const EDITS: usize = 6;

type Span = (Style, String);

/// Lines longer than `width` are wrapped between tokens, never cut.
pub fn text(report: &Report, width: usize, color: bool) -> String {
    let mut page = Page {
        out: String::new(),
        width: width.max(MIN_WIDTH),
        color,
    };
    if let [plan] = &report.plans[..] {
        page.totals(&plan.title("Plan"), &plan.totals, 0);
        page.alarm(plan.is_errored().then(|| ERRORED.into()));
        page.cause(plan, 0);
        page.findings(report);
        page.plan(plan);
        return page.finished();
    }
    page.totals(&count(report.plans.len(), "plan"), &report.totals, 0);
    let failed = report.plans.iter().filter(|plan| plan.is_errored());
    let failed: Vec<_> = failed.map(|plan| visible(&plan.name)).collect();
    page.alarm((!failed.is_empty()).then(|| {
        format!(
            "PLANNING FAILED for {}, which can't be applied.",
            failed.join(", ")
        )
    }));
    for plan in &report.plans {
        page.totals(&plan.title(&plan.name), &plan.totals, 2);
        page.cause(plan, 4);
    }
    page.findings(report);
    for plan in &report.plans {
        if !plan.items.is_empty() || plan.omissions().is_some() {
            let title = format!("=== {} ===", plan.title(&plan.name));
            page.out.push('\n');
            page.put(0, 4, &[(Style::new().bold(), title)]);
            page.alarm(plan.is_errored().then(|| ERRORED.into()));
            page.plan(plan);
        }
    }
    page.finished()
}

/// The findings alone, with no heading.
pub fn findings_text(report: &Report, width: usize, color: bool) -> String {
    let mut page = Page {
        out: String::new(),
        width: width.max(MIN_WIDTH),
        color,
    };
    findings::groups(report)
        .iter()
        .for_each(|group| page.finding(group));
    page.finished()
}

pub struct Page {
    pub out: String,
    pub width: usize,
    pub color: bool,
}

impl Page {
    fn finished(self) -> String {
        without_ci_commands(self.out).into()
    }

    fn totals(&mut self, title: &str, totals: &Totals, indent: usize) {
        let mut spans = vec![(Style::new().bold(), format!("{title}: "))];
        for (&facet, &number) in &totals.0 {
            spans.extend((spans.len() > 1).then(|| plain(", ")));
            spans.push((facet_style(facet), facet.counted(number)));
        }
        spans.extend(totals.0.is_empty().then(|| plain(totals.sentence())));
        self.put(indent, indent + 4, &spans);
    }

    fn cause(&mut self, plan: &PlanReport, indent: usize) {
        if let Some(words) = plan.cause().filter(|_| plan.same_as.is_none()) {
            self.put(indent, indent + 4, &[(facet_style(Facet::Replace), words)]);
        }
    }

    fn alarm(&mut self, words: Option<String>) {
        if let Some(words) = words {
            self.put(0, 0, &[(Style::new().red().bold().reversed(), words)]);
        }
    }

    fn findings(&mut self, report: &Report) {
        let groups = findings::groups(report);
        for groups in groups.chunk_by(|a, b| a.heading() == b.heading()) {
            self.out.push('\n');
            self.put(0, 0, &[(Style::new().bold(), groups[0].heading().into())]);
            groups.iter().for_each(|group| self.finding(group));
        }
    }

    fn finding(&mut self, group: &findings::Group) {
        let style = match group.weight() {
            Some(Severity::High) => Style::new().red().bold(),
            Some(Severity::Medium) => Style::new().yellow(),
            Some(Severity::Low) | None => Style::new().dimmed(),
        };
        let (mut spans, places) = (
            vec![(style, format!("{:7}", group.label()))],
            group.places(),
        );
        let mut about = vec![group.rule()];
        for (index, (address, location)) in places.iter().enumerate() {
            spans.extend((index > 0).then(|| plain(", ")));
            spans.push((Style::new().bold(), address.clone()));
            match location {
                Some(location) if places.len() > 1 => spans.push(faint(format!(" ({location})"))),
                _ => about.extend(location.clone()),
            }
        }
        if !group.plans.is_empty() {
            let word = if places.is_empty() { "In" } else { " in" };
            spans.push(plain(format!(
                "{word} {}",
                visible(&group.plans.join(", "))
            )));
        }
        spans.extend((spans.len() > 1).then(|| plain(": ")));
        spans.extend([
            plain(group.message()),
            faint(format!(" ({})", about.join(", "))),
        ]);
        self.put(2, 9, &spans);
    }

    pub fn plan(&mut self, plan: &PlanReport) {
        if let Some(words) = plan.repetition() {
            self.put(0, 2, &[plain(words)]);
        }
        let shown = if plan.same_as.is_some() {
            &[]
        } else {
            plan.shown()
        };
        for items in shown.chunk_by(|a, b| a.facet == b.facet) {
            let facet = items[0].facet;
            self.out.push('\n');
            self.put(0, 0, &[(facet_style(facet).bold(), facet.heading().into())]);
            // Without their edits, most items of a summary are mere addresses, which share lines.
            let is_bare = |item: &&Item| {
                plan.is_summary
                    && matches!(
                        facet,
                        Facet::Update | Facet::Create | Facet::Read | Facet::Drift
                    )
                    && item.notes.is_empty()
                    && item.subjects.iter().all(|it| it.remarks().is_empty())
            };
            let (bare, others): (Vec<_>, Vec<_>) = items.iter().partition(is_bare);
            others.into_iter().for_each(|item| self.item(item));
            let symbol = (facet_style(facet), format!("{:>3} ", items[0].symbol()));
            self.addresses(&symbol, bare.iter().flat_map(|item| &item.subjects));
        }
        if let Some(omissions) = plan.omissions() {
            self.out.push('\n');
            self.put(0, 2, &[(Style::new().italic(), omissions)]);
        }
    }

    fn item(&mut self, item: &Item) {
        let mut head = vec![(facet_style(item.facet), format!("{:>3} ", item.symbol()))];
        let order = item.order.map(|order| order.words().to_string());
        let mut lines = item.lines(self.width - EDITS);
        let Some(title) = item.group_title() else {
            head.extend(
                item.subjects
                    .iter()
                    .flat_map(|subject| subject_spans(subject, order.clone())),
            );
            // A reminder of the common edits takes no line of its own, if there is room.
            let has_reminder = item.edits.last().is_some_and(|edit| edit.is_reminder);
            let fits = |line: &mut Line| {
                let texts = head
                    .iter()
                    .map(|(_, text)| text)
                    .chain(line.spans.iter().map(|(_, text)| text));
                texts
                    .flat_map(|text| text.chars())
                    .map(columns)
                    .sum::<usize>()
                    + 2
                    <= self.width
            };
            if let Some(reminder) = lines.pop_if(|line| has_reminder && fits(line)) {
                head.extend(
                    reminder
                        .spans
                        .into_iter()
                        .map(|(_, text)| faint(format!("  {text}"))),
                );
            }
            self.put(0, EDITS + 4, &head);
            return self.edits(lines);
        };
        head.push(plain(title));
        head.extend(order.map(|order| plain(format!(" ({order})"))));
        head.push(plain(":"));
        self.put(0, EDITS + 4, &head);

        // One with remarks gets a line to itself.
        let (remarked, others): (Vec<_>, Vec<_>) = item
            .subjects
            .iter()
            .partition(|subject| !subject.remarks().is_empty());
        for subject in remarked {
            self.put(EDITS - 2, EDITS + 4, &subject_spans(subject, None));
        }
        self.addresses(&plain(" ".repeat(EDITS - 2)), others.into_iter());
        self.edits(lines);
    }

    /// As many to a line as fit, each line after `margin`.
    fn addresses<'s>(&mut self, margin: &Span, subjects: impl Iterator<Item = &'s Subject>) {
        let (mut row, mut used) = (Vec::new(), 0);
        let places = subjects.map(|subject| (&*subject.address, subject.source()));
        for (address, source) in addresses::by_block(places, usize::MAX) {
            let spans = [
                Some((Style::new().bold(), address)),
                source.map(|source| faint(format!("  {source}"))),
            ];
            let needed = spans
                .iter()
                .flatten()
                .flat_map(|(_, text)| text.chars())
                .map(columns)
                .sum::<usize>()
                + 2;
            if !row.is_empty() && EDITS - 2 + used + needed > self.width {
                self.put(0, EDITS - 2, &std::mem::take(&mut row));
                used = 0;
            }
            row.push(if row.is_empty() {
                margin.clone()
            } else {
                plain(", ")
            });
            row.extend(spans.into_iter().flatten());
            used += needed;
        }
        if !row.is_empty() {
            self.put(0, EDITS - 2, &row);
        }
    }

    fn edits(&mut self, lines: Vec<Line>) {
        for Line { kind, depth, spans } in lines {
            let marker = (kind_style(kind), format!("{} ", kind.marker()));
            let spans = spans
                .into_iter()
                .map(|(tone, text)| (tone_style(tone), text));
            let indent = EDITS + 2 * depth;
            self.put(
                indent,
                indent + 6,
                &[marker].into_iter().chain(spans).collect::<Vec<_>>(),
            );
        }
    }

    /// Writes one line, wrapped. What follows its first row is indented by `hang`.
    fn put(&mut self, mut indent: usize, hang: usize, spans: &[Span]) {
        let whole: String = spans.iter().map(|(_, text)| &**text).collect();
        let (mut at, mut spans, mut span_start) = (0, spans.iter().peekable(), 0);
        loop {
            let row_end = at + row_length(&whole[at..], self.width - indent);
            let is_last = row_end == whole.len();
            // The spaces at a break are not printed, and neither is a blank line's marker.
            let row = whole[at..row_end].trim_end_matches(' ');
            let end = if is_last && !row.is_empty() {
                row_end
            } else {
                at + row.len()
            };
            self.out
                .extend(std::iter::repeat_n(' ', if end > at { indent } else { 0 }));
            while let Some((style, text)) = spans.peek() {
                let span_end = span_start + text.len();
                let part = whole
                    .get(at.max(span_start)..end.min(span_end))
                    .unwrap_or_default();
                if self.color && !part.is_empty() {
                    _ = write!(self.out, "{}", part.style(*style));
                } else {
                    self.out.push_str(part);
                }
                if span_end > row_end {
                    break;
                }
                span_start = span_end;
                spans.next();
            }
            self.out.push('\n');
            if is_last {
                return;
            }
            (at, indent) = (row_end, hang);
        }
    }
}

fn subject_spans(subject: &Subject, order: Option<String>) -> Vec<Span> {
    let remarks: Vec<_> = order.into_iter().chain(subject.remarks()).collect();
    let mut spans = vec![(Style::new().bold(), visible(&subject.address).into_owned())];
    spans.extend((!remarks.is_empty()).then(|| plain(format!(" ({})", remarks.join("; ")))));
    spans.extend(subject.source().map(|source| faint(format!("  {source}"))));
    spans
}

fn plain(text: impl Into<String>) -> Span {
    (Style::new(), text.into())
}

fn faint(text: String) -> Span {
    (Style::new().dimmed(), text)
}

fn facet_style(facet: Facet) -> Style {
    let style = Style::new();
    match facet {
        Facet::Error | Facet::Unknown => style.red().bold(),
        Facet::Destroy | Facet::FailedCheck => style.red(),
        Facet::Replace | Facet::Forget => style.magenta(),
        Facet::Update | Facet::Drift => style.yellow(),
        Facet::Create => style.green(),
        _ => style.cyan(),
    }
}

fn kind_style(kind: EditKind) -> Style {
    match kind {
        EditKind::Add => Style::new().green(),
        EditKind::Remove => Style::new().red(),
        EditKind::Change => Style::new().yellow(),
        EditKind::Fold | EditKind::Context => Style::new(),
    }
}

fn tone_style(tone: Tone) -> Style {
    match tone {
        Tone::Plain | Tone::Path => Style::new(),
        Tone::Removed => Style::new().red(),
        Tone::Added => Style::new().green(),
        Tone::Faint => Style::new().dimmed(),
        Tone::Alarm => Style::new().red().bold(),
    }
}
