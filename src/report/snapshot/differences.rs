//! How a snapshot differs from the stored one, in the style of `review`.

use std::fmt::{self, Display, Formatter};

use foldhash::HashMap;
use owo_colors::{OwoColorize, Style};

use super::align::align;
use super::format::{Block, Line, Section, Side};
use crate::analysis::edits::pair_by_key;
use crate::text::{count, visible};

/// The result of checking a [`Snapshot`](super::Snapshot) against its file.
///
/// `Display` lists what leads from the file to the plan, and `{:#}` adds colour.
#[derive(Clone, Debug, Default)]
#[must_use = "a snapshot that differs is not an error; ask `is_same`"]
pub struct SnapshotDiff {
    rows: Vec<Row>,
    /// How many of the file's lines hold a secret in clear.
    pub(super) secrets: usize,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug)]
struct Row {
    depth: usize,
    sign: char,
    text: String,
}

impl SnapshotDiff {
    /// Whether the file matches.
    pub fn is_same(&self) -> bool {
        self.rows.is_empty() && self.secrets == 0
    }

    /// What the user should know of the check, such as that `--update` would make it stricter.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn between(stored: &[Section], actual: &[Section]) -> Self {
        let mut found = Self::default();
        for (old, new) in pair_by_key(stored, actual, |section| &section.title) {
            let (Some(section), true) = (new.or(old), old != new) else {
                continue;
            };
            found.add(0, sign(old, new), format!("== {}", section.title));
            let [old, new] = [old, new].map(|side| side.map_or(&[][..], |side| &side.blocks));
            for (old, new) in pair_by_key(old, new, |block| &block.address) {
                found.block(old, new);
            }
        }
        if found.is_same() && stored != actual {
            found.add(0, '~', "the sections are in another order".into());
        }
        found
    }

    fn add(&mut self, depth: usize, sign: char, text: String) {
        self.rows.push(Row { depth, sign, text });
    }

    fn block(&mut self, old: Option<&Block>, new: Option<&Block>) {
        let (Some(block), true) = (new.or(old), old != new) else {
            return;
        };
        self.add(
            1,
            sign(old, new),
            format!("{} {}", block.action, block.address),
        );
        let start = self.rows.len();
        if let Some(old) = old.filter(|old| old.action != block.action) {
            self.add(
                3,
                '~',
                format!("(action): {} -> {}", old.action, block.action),
            );
        }
        let [old, new] = [old, new].map(|side| side.map_or(&[][..], |side| &side.lines));
        for (old, new) in pair_by_key(&places(old), &places(new), |place| place.0) {
            let [old, new] = [old, new].map(|side| side.map_or(&[][..], |side| &side.1));
            for (i, j) in align(old, new) {
                self.line(i.map(|i| old[i]), j.map(|j| new[j]));
            }
        }
        if self.rows.len() == start && !old.is_empty() {
            self.add(3, '~', "its lines are in another order".into());
        }
    }

    fn line(&mut self, old: Option<&Line>, new: Option<&Line>) {
        let (Some(line), true) = (new.or(old), old != new) else {
            return;
        };
        let when = if line.side == Side::Before {
            " (before)"
        } else {
            ""
        };
        let (path, value) = (&line.path, &line.value);
        let text = match old.zip(new) {
            None => format!("{path}{when} = {value}"),
            Some((old, _)) if old.value != *value => {
                format!("{path}{when}: {} -> {value}", old.value)
            }
            Some(_) if line.side == Side::Both => format!("{path} = {value}  # no longer an edit"),
            Some(_) => format!("{path} = {value}  # now an edit"),
        };
        self.add(3, sign(old, new), text);
    }
}

/// A path, and whether the values are the old ones.
type Place<'l> = (&'l str, bool);

/// The lines by place. A set or a text has many in one.
fn places(lines: &[Line]) -> Vec<(Place<'_>, Vec<&Line>)> {
    let (mut places, mut indexes) = (Vec::new(), HashMap::default());
    for line in lines {
        let place = (&*line.path, line.side == Side::Before);
        let index = *indexes.entry(place).or_insert(places.len());
        if index == places.len() {
            places.push((place, Vec::new()));
        }
        places[index].1.push(line);
    }
    places
}

fn sign<T>(old: Option<T>, new: Option<T>) -> char {
    match (old, new) {
        (None, _) => '+',
        (_, None) => '-',
        _ => '~',
    }
}

impl Display for SnapshotDiff {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for Row { depth, sign, text } in &self.rows {
            let style = match sign {
                _ if !out.alternate() => Style::new(),
                '+' => Style::new().green(),
                '-' => Style::new().red(),
                _ => Style::new().yellow(),
            };
            let margin = "  ".repeat(*depth);
            writeln!(out, "{margin}{} {}", sign.style(style), visible(text))?;
        }
        if self.secrets > 0 {
            let lines = count(self.secrets, "line");
            writeln!(
                out,
                "\nIn {lines}, the file holds in clear what is now hidden as a secret. --update takes that out of the file,\nbut not out of its history, so change any such secret that is still in use."
            )?;
        }
        Ok(())
    }
}
