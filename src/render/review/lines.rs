//! A report's words and lines, which the text, Markdown and HTML formats share.
//!
//! Control characters are spelt out here. Each format still has to escape its own syntax.

use crate::analysis::findings::Location;
use crate::report::review::{
    Edit, EditKind, Facet, Item, Order, PlanReport, Subject, TextLine, Totals,
};
use crate::text::{count, visible};
use crate::value::quote;

/// One line of an item's edits.
#[derive(Debug)]
pub struct Line {
    /// What the line as a whole is. Markers and colours come from this, never from the text.
    pub kind: EditKind,
    /// 0 for an edit, and 1 for the lines of its value or text.
    pub depth: usize,
    pub spans: Vec<(Tone, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Path,
    Removed,
    Added,
    Faint,
    Alarm,
}

impl EditKind {
    pub fn marker(self) -> char {
        match self {
            Self::Add => '+',
            Self::Remove => '-',
            Self::Change => '~',
            Self::Fold | Self::Context => ' ',
        }
    }
}

impl Facet {
    /// Above its items.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Error => "Errors",
            Self::Unknown => "Unknown actions",
            Self::Destroy => "Destroy",
            Self::Replace => "Replace",
            Self::Forget => "Forget",
            Self::Update => "Update",
            Self::Create => "Create",
            Self::Import => "Import",
            Self::Move => "Move",
            Self::Invoke => "Invoke",
            Self::Defer => "Deferred",
            Self::Read => "Read",
            Self::Output => "Outputs",
            Self::FailedCheck => "Failed checks",
            Self::Drift => "Changed outside",
        }
    }

    /// `3 to destroy`.
    pub fn counted(self, number: usize) -> String {
        match self {
            Self::Error => count(number, "failed plan"),
            Self::Unknown => count(number, "unknown action"),
            Self::Output => count(number, "output"),
            Self::FailedCheck => count(number, "failed check"),
            Self::Defer | Self::Drift => format!("{number} {}", self.heading().to_lowercase()),
            _ => format!("{number} to {}", self.heading().to_lowercase()),
        }
    }
}

impl Totals {
    /// `1 to destroy, 2 to update`, or `no changes`.
    pub fn sentence(&self) -> String {
        let parts: Vec<_> = self
            .0
            .iter()
            .map(|(facet, &number)| facet.counted(number))
            .collect();
        if parts.is_empty() {
            "no changes".into()
        } else {
            parts.join(", ")
        }
    }
}

/// Stands above an errored plan, whatever the filters.
pub const ERRORED: &str = "PLANNING FAILED: this plan is incomplete and can't be applied.";

impl PlanReport {
    pub fn is_errored(&self) -> bool {
        self.totals.0.contains_key(&Facet::Error)
    }

    /// `name`, the mode if it is not the normal one, and whether this is a summary.
    pub fn title(&self, name: &str) -> String {
        let mode = self.mode.map(|mode| format!(" ({mode} mode)"));
        let is_summary = self.is_summary && !self.items.is_empty();
        let summary = if is_summary { " (summary)" } else { "" };
        format!("{}{}{summary}", visible(name), mode.unwrap_or_default())
    }

    /// The one edit behind most of its replacements.
    pub fn cause(&self) -> Option<String> {
        const MOST_ATTRIBUTES: usize = 4;
        let (cause, all) = (
            self.common_cause.as_ref()?,
            *self.totals.0.get(&Facet::Replace)?,
        );
        let share = match cause.replacements {
            some if some < all => format!("{some} of the {all}"),
            _ => format!("all {all}"),
        };
        let [before, after] =
            [&cause.before, &cause.after].map(|it| quote::to_string(quote::hcl, it));
        let edit = match (&*cause.before, &*cause.after) {
            ("", _) => format!("{after} is added to"),
            (_, "") => format!("{before} is taken out of"),
            _ => format!("{before} becomes {after} in"),
        };
        let mut places = Vec::from_iter(cause.attributes.iter().take(MOST_ATTRIBUTES).cloned());
        let more = cause.attributes.len() - places.len();
        places.extend((more > 0).then(|| format!("and {more} more")));
        let mut words = format!(
            "One edit causes {share} replacements: {edit} {}",
            places.join(", ")
        );
        words.extend(cause.address.as_ref().map(|it| format!(" of {it}")));
        Some(visible(&(words + ".")).into())
    }

    /// What the filters left out, and the drift that nobody caused.
    pub fn omissions(&self) -> Option<String> {
        omissions(std::slice::from_ref(self))
    }

    /// What stands in place of its items, if an earlier plan has them.
    pub fn repetition(&self) -> Option<String> {
        Some(format!(
            "The same changes as {}.",
            visible(self.same_as.as_ref()?)
        ))
    }
}

pub fn omissions(plans: &[PlanReport]) -> Option<String> {
    let mut left_out = Totals::default();
    plans.iter().for_each(|plan| left_out.merge(&plan.left_out));
    let counted = |of: fn(&PlanReport) -> usize, noun| {
        Some(plans.iter().map(of).sum())
            .filter(|&sum| sum > 0)
            .map(|sum| count(sum, noun))
    };
    let findings = counted(|plan| plan.findings_left_out, "finding")
        .map(|findings| format!(", with {findings}"));
    let has_drift = (plans.iter()).any(|plan| plan.totals.0.contains_key(&Facet::Drift));
    let incidental = counted(|plan| plan.incidental_drift.len(), "resource").map(|resources| {
        let opening = match has_drift {
            true => "Not counted: incidental changes outside",
            false => "No changes outside but incidental ones",
        };
        format!("{opening}, such as null against empty, in {resources}. --all-drift shows them.")
    });
    let parts = [
        (!left_out.0.is_empty()).then(|| {
            format!(
                "Left out by the filters: {}{}.",
                left_out.sentence(),
                findings.unwrap_or_default()
            )
        }),
        counted(|plan| plan.ignored, "edit").map(|edits| format!("Ignored: {edits}.")),
        incidental,
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

impl Order {
    pub fn words(self) -> &'static str {
        match self {
            Self::DestroyThenCreate => "destroy, then create",
            Self::CreateThenDestroy => "create, then destroy",
            Self::CreateThenForget => "create, then forget",
            Self::ForgetThenCreate => "forget, then create",
        }
    }
}

impl Subject {
    /// Its file and line, or why it has none.
    pub fn source(&self) -> Option<String> {
        let removed = || self.is_block_removed.then(|| "block removed".into());
        self.location.as_ref().map(Location::spelt).or_else(removed)
    }

    /// What stands after the address.
    pub fn remarks(&self) -> Vec<String> {
        let remarks = [
            self.deposed
                .as_ref()
                .map(|key| format!("deposed object {key}")),
            self.moved_from
                .as_ref()
                .map(|address| format!("moved from {address}")),
            (self.probably_moved_from.as_ref())
                .map(|address| format!("probably moved from {address}")),
            (self.probably_moved_to.as_ref()).map(|address| format!("probably moved to {address}")),
            self.imported_from
                .as_ref()
                .map(|source| format!("imported from {source}")),
        ];
        remarks
            .iter()
            .flatten()
            .chain(&self.facts)
            .map(|remark| visible(remark).into_owned())
            .collect()
    }
}

impl Item {
    /// The engines' symbol, where they have one.
    pub fn symbol(&self) -> &'static str {
        match (self.order, self.facet) {
            (Some(Order::DestroyThenCreate), _) => "-/+",
            (Some(Order::CreateThenDestroy), _) => "+/-",
            (Some(Order::CreateThenForget), _) => "+/.",
            (Some(Order::ForgetThenCreate), _) => "./+",
            (_, Facet::Destroy) => "-",
            (_, Facet::Create) => "+",
            (_, Facet::Forget) => ".",
            (_, Facet::Read) => "<=",
            (_, Facet::Import) => "<-",
            (_, Facet::Move) => "->",
            (_, Facet::Invoke) => ">",
            (_, Facet::Unknown | Facet::Defer) => "?",
            (_, Facet::Error | Facet::FailedCheck) => "!",
            _ => "~",
        }
    }

    /// What introduces the addresses of an item that has several.
    pub fn group_title(&self) -> Option<String> {
        let noun = match self.facet {
            Facet::Output => "output",
            Facet::FailedCheck => "check",
            Facet::Invoke => "action",
            _ => "resource",
        };
        let subjects = count(self.subjects.len(), noun);
        (self.subjects.len() > 1).then(|| match self.is_common {
            true => format!("common to these {subjects}, beside any other edits"),
            false => format!("one change, on these {subjects}"),
        })
    }

    /// Its notes, then its edits. Short attributes of a new object share lines of up to `width` columns.
    pub fn lines(&self, width: usize) -> Vec<Line> {
        let notes = self.notes.iter().flat_map(|note| note.lines());
        let mut lines: Vec<_> = notes
            .map(|note| line(EditKind::Context, 0, [(Tone::Plain, note)]))
            .collect();
        let mut room = 0;
        for edit in &self.edits {
            let start = lines.len();
            edit.push_lines(&mut lines);
            let columns = lines[start]
                .spans
                .iter()
                .map(|(_, text)| text.chars().count())
                .sum::<usize>()
                + 2;
            let shares = matches!(self.facet, Facet::Create | Facet::Read | Facet::Invoke)
                && edit.kind == EditKind::Add
                && lines.len() == start + 1;
            if shares && columns <= room {
                let spans = lines.remove(start).spans;
                lines[start - 1]
                    .spans
                    .extend([(Tone::Faint, ", ".into())].into_iter().chain(spans));
                room -= columns;
            } else {
                room = if shares {
                    width.saturating_sub(columns)
                } else {
                    0
                };
            }
        }
        lines
    }
}

fn line<'t>(
    kind: EditKind,
    depth: usize,
    spans: impl IntoIterator<Item = (Tone, &'t str)>,
) -> Line {
    let spans = spans.into_iter().filter(|(_, text)| !text.is_empty());
    Line {
        kind,
        depth,
        spans: spans
            .map(|(tone, text)| (tone, visible(text).into_owned()))
            .collect(),
    }
}

/// Past this, an old and a new value each get a line.
const LONG_PAIR: usize = 90;

impl Edit {
    fn push_lines(&self, lines: &mut Vec<Line>) {
        let (paths, note) = (
            self.paths.join(", "),
            self.note.as_deref().unwrap_or_default(),
        );
        if self.kind == EditKind::Fold {
            let colon = if paths.is_empty() { "" } else { ": " };
            return lines.push(line(
                self.kind,
                0,
                [(Tone::Faint, &*format!("({note}{colon}{paths})"))],
            ));
        }
        let sides = [
            (EditKind::Remove, Tone::Removed, &self.before),
            (EditKind::Add, Tone::Added, &self.after),
        ];
        let sides: Vec<_> = sides
            .iter()
            .filter_map(|(kind, tone, value)| Some((*kind, *tone, value.as_deref()?)))
            .collect();
        let is_inline = sides.iter().all(|(.., value)| !value.contains('\n'))
            && (sides.len() < 2
                || sides.iter().map(|(.., value)| value.len()).sum::<usize>() <= LONG_PAIR);

        let mut spans = vec![(Tone::Path, &*paths)];
        if is_inline {
            let sign = if paths.is_empty() {
                ""
            } else if self.kind == EditKind::Change {
                ": "
            } else {
                " = "
            };
            for (&(_, tone, value), sign) in sides.iter().zip([sign, " -> "]) {
                spans.extend([
                    (Tone::Faint, sign),
                    (
                        if self.kind == EditKind::Context {
                            Tone::Faint
                        } else {
                            tone
                        },
                        value,
                    ),
                ]);
            }
        }
        if !note.is_empty() {
            let is_alone = self.text.is_empty() && sides.is_empty();
            spans.extend(if is_alone {
                [
                    (Tone::Faint, if paths.is_empty() { "" } else { ": " }),
                    (Tone::Plain, note),
                    (Tone::Faint, ""),
                ]
            } else {
                let open = if paths.is_empty() && !is_inline {
                    "("
                } else {
                    " ("
                };
                [(Tone::Faint, open), (Tone::Faint, note), (Tone::Faint, ")")]
            });
        }
        spans.extend(
            self.forces_replacement
                .then_some((Tone::Alarm, "  # forces replacement")),
        );
        spans.extend(
            self.undoes_drift
                .then_some((Tone::Alarm, "  # undoes drift")),
        );
        // An output's whole value has no path to stand under.
        let depth = usize::from(spans.iter().any(|(_, text)| !text.is_empty()));
        lines.extend((depth > 0).then(|| line(self.kind, 0, spans)));

        for (kind, tone, value) in sides.into_iter().filter(|_| !is_inline) {
            let (kind, tone) = if self.kind == EditKind::Context {
                (self.kind, Tone::Faint)
            } else {
                (kind, tone)
            };
            lines.extend(
                value
                    .split('\n')
                    .map(|part| line(kind, depth, [(tone, part)])),
            );
        }
        lines.extend(self.text.iter().map(TextLine::line));
    }
}

impl TextLine {
    /// Changed words are bracketed as `git diff --word-diff` does, so that they show without colour.
    fn line(&self) -> Line {
        let bracketed = |open, close| {
            if self.kind == EditKind::Change {
                [open, close]
            } else {
                ["", ""]
            }
        };
        let spans = self.words.iter().flat_map(|words| {
            let (tone, [open, close]) = match words.kind {
                EditKind::Add => (Tone::Added, bracketed("{+", "+}")),
                EditKind::Remove => (Tone::Removed, bracketed("[-", "-]")),
                EditKind::Fold => (Tone::Faint, ["", ""]),
                EditKind::Change | EditKind::Context => (Tone::Plain, ["", ""]),
            };
            [(tone, open), (tone, &*words.text), (tone, close)]
        });
        line(self.kind, 1, spans)
    }
}
