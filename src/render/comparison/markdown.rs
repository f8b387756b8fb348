//! A comparison for a pull request's comment, within a number of bytes. As in a review, users' text
//! is only ever put in a code fence or a code span.

use super::rows::{self, Role};
use super::{chapters, legend, reservations, title, verdict};
use crate::error::{Error, Result};
use crate::render::review::markdown::outline::{self, Cuts, GAP, is_dangerous};
use crate::render::review::markdown::{LONG_LINE, code};
use crate::report::comparison::{ComparedItem, Comparison};
use crate::report::review::Item;
use crate::text::{count, visible, without_ci_commands};

impl Comparison {
    /// A pull-request comment of at most `max_bytes`. It says what it had to leave out.
    ///
    /// # Errors
    ///
    /// Fails if not even the verdict fits.
    pub fn to_markdown(&self, max_bytes: usize) -> Result<String> {
        let mut head = format!("## {}\n", verdict(self));
        head.extend(reservations(self).iter().map(|it| format!("\n_{it}_\n")));
        let mut whole = sections(self, usize::MAX);
        choose(&mut whole, usize::MAX);
        let whole = head.clone() + &body(&whole);
        if whole.len() <= max_bytes {
            return Ok(whole);
        }
        let mut sections = sections(self, LONG_LINE);
        // With nothing chosen yet, the footer is at its longest.
        let least = head.len() + footer(&sections, max_bytes).len();
        let Some(room) = max_bytes.checked_sub(least) else {
            return Err(Error::limit(format!(
                "--max-bytes {max_bytes} can't hold this comparison's verdict, which takes {} bytes",
                least.min(whole.len())
            )));
        };
        choose(&mut sections, room);
        Ok(head + &body(&sections) + &footer(&sections, max_bytes))
    }
}

/// A heading and one fence.
struct Section {
    frame: [String; 2],
    entries: Vec<Entry>,
    is_shown: bool,
}

/// One change, or one warning.
struct Entry {
    lines: Vec<String>,
    /// How many of the first lines name something. The others are detail.
    names: usize,
    rank: Rank,
    /// How many of the first lines are shown.
    shown: usize,
    is_clipped: bool,
}

/// The order in which entries get room.
#[derive(Clone, Copy, PartialEq)]
enum Rank {
    Dangerous,
    Warning,
    Other,
}

/// `longest` is the most bytes of a line.
fn sections(comparison: &Comparison, longest: usize) -> Vec<Section> {
    let mut sections = Vec::new();
    for (path, chapter) in chapters(comparison) {
        let name = match path {
            "" => String::new(),
            _ => format!("{}: ", code::span(&code::clip(&visible(path), longest))),
        };
        for excerpt in chapter.excerpts {
            let items = excerpt.review.shown().iter();
            let mut entries = Vec::from_iter(items.map(|it| Entry::reviewed(it, longest)));
            if entries.is_empty() {
                entries.push(Entry::new(["# no changes".into()], Rank::Other, longest));
            }
            sections.push(Section::new(&format!("{name}{}", title(excerpt)), entries));
        }
        if !chapter.items.is_empty() {
            let entries = chapter.items.iter().map(|it| Entry::compared(it, longest));
            let heading = format!("{name}Differences ({})", legend(comparison));
            sections.push(Section::new(&heading, entries.collect()));
        }
    }
    if !comparison.warnings().is_empty() {
        let entry =
            |it: &String| Entry::new([format!("* {}", visible(it))], Rank::Warning, longest);
        let entries = comparison.warnings().iter().map(entry);
        sections.push(Section::new("Warnings", entries.collect()));
    }
    sections
}

impl Section {
    fn new(heading: &str, mut entries: Vec<Entry>) -> Self {
        // Before anything is measured, since the escapes take room.
        let heading = without_ci_commands(heading);
        for line in entries.iter_mut().flat_map(|it| &mut it.lines) {
            *line = without_ci_commands(std::mem::take(line)).into();
        }
        let fence = code::fence(entries.iter().flat_map(|it| &it.lines).map(String::as_str));
        Self {
            frame: [
                format!("\n### {heading}\n\n{fence}diff\n"),
                format!("{fence}\n"),
            ],
            entries,
            is_shown: false,
        }
    }
}

impl Entry {
    fn new(lines: impl IntoIterator<Item = String>, rank: Rank, longest: usize) -> Self {
        let mut is_clipped = false;
        let lines = Vec::from_iter(lines.into_iter().map(|line| {
            is_clipped |= line.len() > longest;
            format!("{}\n", code::clip(&line, longest))
        }));
        Self {
            lines,
            names: 1,
            rank,
            shown: 0,
            is_clipped,
        }
    }

    /// A line's first column decides its colour, so users' text never gets there.
    fn compared(item: &ComparedItem, longest: usize) -> Self {
        let lines = rows::of(item).into_iter().map(|(role, text)| match role {
            Role::Heading => format!("! {text}"),
            Role::Path => format!("      {text}"),
            Role::Value(tag) => format!("{tag}       {text}"),
        });
        // An update that has become a replacement is as dangerous as a new replacement.
        let has_other_actions =
            (item.differences.iter()).any(|it| it.path.to_string() == "actions");
        let rank = if has_other_actions {
            Rank::Dangerous
        } else {
            Rank::Other
        };
        Self::new(lines, rank, longest)
    }

    fn reviewed(item: &Item, longest: usize) -> Self {
        let parts = outline::Entry::new(
            item,
            Cuts {
                longest,
                facts: false,
            },
        )
        .lines;
        let is_clipped = parts.iter().any(|it| it.is_clipped);
        let mut lines = Vec::from_iter(parts.into_iter().map(|it| it.text));
        // A review says this once above all of its items of one sort.
        lines[0].insert_str(2, &format!("{}: ", item.facet.heading()));
        Self {
            lines,
            names: item.subjects.len(),
            rank: if is_dangerous(item.facet) {
                Rank::Dangerous
            } else {
                Rank::Other
            },
            shown: 0,
            is_clipped,
        }
    }
}

/// Shows as much as fits in `room` bytes: all names first, and then the detail, in rounds of
/// growing size, so that short entries are whole before a long one has much.
fn choose(sections: &mut [Section], mut room: usize) {
    let ranks = [Rank::Dangerous, Rank::Warning, Rank::Other];
    for rank in ranks {
        // What little is left must not go to something less dangerous.
        if !deal(sections, &mut room, rank, |it| it.names) && rank == Rank::Dangerous {
            return;
        }
    }
    for detail in [4, 16, 64, 256, usize::MAX] {
        for rank in ranks {
            let lines = |it: &Entry| it.names.saturating_add(detail);
            deal(sections, &mut room, rank, lines);
        }
    }
}

/// Shows the first `wanted` lines of each entry of a rank. Tells whether there was room for all.
fn deal(
    sections: &mut [Section],
    room: &mut usize,
    rank: Rank,
    wanted: impl Fn(&Entry) -> usize,
) -> bool {
    let mut had_room = true;
    for section in sections {
        for entry in section.entries.iter_mut().filter(|it| it.rank == rank) {
            while entry.shown < wanted(entry).min(entry.lines.len()) {
                let mut cost = entry.lines[entry.shown].len();
                if entry.shown == 0 {
                    cost += GAP.len();
                }
                if !section.is_shown {
                    cost += section.frame.iter().map(String::len).sum::<usize>();
                }
                let Some(left) = room.checked_sub(cost) else {
                    had_room = false;
                    break;
                };
                (*room, section.is_shown) = (left, true);
                entry.shown += 1;
                if entry.shown == entry.lines.len() {
                    *room += GAP.len();
                }
            }
        }
    }
    had_room
}

fn body(sections: &[Section]) -> String {
    let mut out = String::new();
    for section in sections.iter().filter(|it| it.is_shown) {
        out += &section.frame[0];
        for entry in section.entries.iter().filter(|it| it.shown > 0) {
            out.extend(entry.lines[..entry.shown].iter().map(String::as_str));
            out.extend((entry.shown < entry.lines.len()).then_some(GAP));
        }
        out += &section.frame[1];
    }
    out
}

/// Says what is not shown. It never grows when more is.
fn footer(sections: &[Section], max_bytes: usize) -> String {
    let (mut changes, mut details, mut warnings, mut is_clipped) = (0, 0, 0, false);
    for entry in sections.iter().flat_map(|it| &it.entries) {
        let unnamed = entry.names.saturating_sub(entry.shown);
        match entry.rank {
            Rank::Warning => warnings += unnamed,
            _ => changes += unnamed,
        }
        details += entry.lines.len() - entry.shown.max(entry.names);
        is_clipped |= entry.is_clipped;
    }
    let counted = |number, noun, rest| (number > 0).then(|| count(number, noun) + rest);
    let dropped = [
        counted(changes, "change", ""),
        counted(details, "line", " of detail"),
        counted(warnings, "warning", ""),
        is_clipped.then(|| "the middles of very long lines".into()),
    ];
    let dropped = Vec::from_iter(dropped.into_iter().flatten());
    let mut footer = format!("\n**Shortened to fit {max_bytes} bytes.**");
    footer.extend((!dropped.is_empty()).then(|| format!(" Not shown: {}.", dropped.join("; "))));
    footer + "\n"
}
