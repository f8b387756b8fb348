//! Chooses the lines that are shown. Each is paid for, with whatever must stand around it, so the
//! result fits without being measured again.

use std::collections::BTreeMap;

use super::outline::{Detail, Entry, GAP, Outline, Part, Section, is_dangerous};
use super::summary;
use crate::analysis::findings::Severity;
use crate::report::review::Facet;

/// The bytes that one item may spend on one sort of detail before the others have had theirs.
const SHARE: usize = 2048;

/// Shows as much as fits in `room` bytes, the most dangerous first. Tells whether every
/// dangerous item is named.
pub fn choose(outline: &mut Outline, room: usize) -> bool {
    let mut by_facet: BTreeMap<Facet, Vec<Place>> = BTreeMap::new();
    for (index, section) in outline.sections.iter().enumerate() {
        let places = (0..section.entries.len()).map(|entry| (index, entry));
        by_facet.entry(section.facet).or_default().extend(places);
    }
    let (dangerous, others): (Vec<_>, Vec<_>) = by_facet
        .iter()
        .partition(|(facet, _)| is_dangerous(**facet));
    let mut purse = Purse { outline, room };

    if !purse.findings(Severity::Medium) {
        return false;
    }
    purse.warnings(purse.room / 10);
    purse.rows(purse.room / 4);
    purse.repeats(purse.room / 10);
    for share in [SHARE, usize::MAX] {
        let mut is_all_named = true;
        for (_, places) in &dangerous {
            is_all_named &= purse.deal(places, Detail::Addresses, share);
        }
        // What little is left must not go to something less dangerous.
        if !is_all_named && share == usize::MAX {
            return false;
        }
    }
    purse.findings(Severity::Low);
    for share in [SHARE, usize::MAX] {
        for detail in [Detail::Notes, Detail::Edits] {
            for (_, places) in &dangerous {
                purse.deal(places, detail, share);
            }
        }
        for (_, places) in &others {
            if purse.deal(places, Detail::Addresses, share) {
                purse.deal(places, Detail::Notes, share);
                purse.deal(places, Detail::Edits, share);
            }
        }
        purse.warnings(usize::MAX);
        purse.rows(usize::MAX);
        purse.repeats(usize::MAX);
    }
    true
}

/// A section, and an entry in it.
type Place = (usize, usize);

struct Purse<'o, 'r> {
    outline: &'o mut Outline<'r>,
    room: usize,
}

impl Purse<'_, '_> {
    /// Tells whether there was room for all that are at least so severe.
    fn findings(&mut self, least: Severity) -> bool {
        let mut heading = "";
        for line in self
            .outline
            .findings
            .iter_mut()
            .take_while(|line| line.severity >= least)
        {
            if !line.part.is_shown {
                let cost = line.part.text.len()
                    + if heading == line.heading {
                        0
                    } else {
                        line.heading.len()
                    };
                let Some(room) = self.room.checked_sub(cost) else {
                    return false;
                };
                (self.room, line.part.is_shown) = (room, true);
            }
            heading = &line.heading;
        }
        true
    }

    fn repeats(&mut self, most: usize) {
        let lines = &mut self.outline.repeats;
        let order = (0..lines.len()).collect();
        self.room -= show_list(lines, order, 0, most.min(self.room));
    }

    fn warnings(&mut self, most: usize) {
        let frame = self.outline.warnings_frame.iter().map(String::len).sum();
        let lines = &mut self.outline.warnings;
        let order = (0..lines.len()).collect();
        self.room -= show_list(lines, order, frame, most.min(self.room));
    }

    fn rows(&mut self, most: usize) {
        let report = self.outline.report;
        let Some((head, rows)) = &mut self.outline.table else {
            return;
        };
        let frame = head.len() + summary::last_row(report, rows).len();
        let mut order: Vec<_> = (0..rows.len()).collect();
        order.sort_by_key(|&plan| {
            let worst = report.plans[plan].totals.0.keys().next();
            (worst.is_none(), worst)
        });
        self.room -= show_list(rows, order, frame, most.min(self.room));
    }

    /// Deals lines to the entries in rounds of growing size, so that the short ones are whole
    /// before a long one has much. Tells whether there was room for every line within the share.
    fn deal(&mut self, places: &[Place], detail: Detail, share: usize) -> bool {
        let mut hands: Vec<_> = places.iter().map(|&place| (place, 0)).collect();
        let (mut allowance, mut had_room) = (1, true);
        while !hands.is_empty() {
            hands.retain_mut(|(place, spent)| {
                while *spent < allowance {
                    let entry = &self.outline.sections[place.0].entries[place.1];
                    let Some(&line) = entry.waiting[detail as usize].front() else {
                        return false;
                    };
                    // Detail makes no sense without an address above it.
                    if line > 0 && !entry.is_shown() {
                        return false;
                    }
                    *spent += entry.lines[line].text.len();
                    if !self.show(*place, detail, line) {
                        had_room = false;
                        return false;
                    }
                }
                allowance < share
            });
            allowance = allowance.saturating_mul(2).max(64);
        }
        had_room
    }

    fn show(&mut self, (section, entry): Place, detail: Detail, line: usize) -> bool {
        let section = &mut self.outline.sections[section];
        let heading = &mut self.outline.headings[section.plan];
        let mut cost = if heading.is_shown {
            0
        } else {
            heading.text.len()
        };
        if !section.is_shown {
            cost += section.frame.iter().map(String::len).sum::<usize>();
            cost += Section::more(section.subjects).len();
        }
        let entry: &mut Entry = &mut section.entries[entry];
        let is_last = entry.waiting.iter().map(|lines| lines.len()).sum::<usize>() == 1;
        cost += entry.lines[line].text.len() + if is_last { 0 } else { GAP.len() };
        // Its gap is paid for already.
        let room = self.room + if entry.is_shown() { GAP.len() } else { 0 };
        let Some(room) = room.checked_sub(cost) else {
            return false;
        };
        self.room = room;
        entry.waiting[detail as usize].pop_front();
        (
            entry.lines[line].is_shown,
            section.is_shown,
            heading.is_shown,
        ) = (true, true, true);
        true
    }
}

/// Shows parts in `order` until `most` bytes are spent, and returns what was. The first one shown
/// also pays for the `frame`.
fn show_list(parts: &mut [Part], order: Vec<usize>, frame: usize, most: usize) -> usize {
    let mut owed = if parts.iter().any(|part| part.is_shown) {
        0
    } else {
        frame
    };
    let mut spent = 0;
    for index in order {
        let part = &mut parts[index];
        if part.is_shown {
            continue;
        }
        if spent + owed + part.text.len() > most {
            break;
        }
        spent += std::mem::take(&mut owed) + part.text.len();
        part.is_shown = true;
    }
    spent
}
