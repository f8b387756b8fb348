//! Finds what stands in a secret's place on the other side of an edit.
//!
//! A plan knows only the new value of a rotated secret. In `agent join OLD` against
//! `agent join NEW`, nothing but its place says that `OLD` was one too.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::alignment::{self, is_break};
use super::copies::{Copies, merged};
use super::names::is_stand_in;
use super::walk::Scrubber;
use super::{Redactor, ordinary, revisions, runs};
use crate::embedded::packed::Unpacked;
use crate::embedded::{self, Layer};

/// Texts, decoded if they were in base64, and the places in each to hide.
pub type Counterparts = Vec<(String, Vec<Range<usize>>)>;

pub fn texts_of(found: &Counterparts) -> impl Iterator<Item = &str> {
    found
        .iter()
        .flat_map(|(text, places)| places.iter().map(|place| &text[place.clone()]))
}

struct Side<'t> {
    text: &'t str,
    layer: Layer,
    secrets: Vec<Range<usize>>,
    /// The runs of base64, with their texts and the layers of those.
    packed: Vec<(Range<usize>, String, Layer)>,
}

impl<'t> Side<'t> {
    fn new(redactor: &Redactor, text: &'t str, layer: Layer) -> Self {
        let runs = runs::find(text, layer).into_iter();
        let packed: Vec<_> = runs
            .filter_map(|(run, unpacked)| match unpacked {
                Unpacked::Text(inner, packing) if layer.has_room() => {
                    Some((run, inner, packing.inside(layer)))
                }
                _ => None,
            })
            .collect();
        let copies = &redactor.hunted.copies;
        let mut hits = copies.find_encoded(text);
        hits.retain(|(hit, _)| {
            let next = packed.partition_point(|(run, ..)| run.end <= hit.start);
            packed
                .get(next)
                .is_none_or(|(run, ..)| run.start >= hit.end)
        });
        hits.extend(copies.find_in(text, layer));
        hits.extend(
            redactor
                .hunted
                .counterparts
                .get(text)
                .into_iter()
                .flatten()
                .map(|place| (place.clone(), 0)),
        );
        let secrets = merged(hits).into_iter();
        Self {
            text,
            layer,
            secrets: secrets
                .map(|(hit, _)| {
                    text.floor_char_boundary(hit.start)..text.ceil_char_boundary(hit.end)
                })
                .collect(),
            packed,
        }
    }

    fn packed_in(&self, place: &Range<usize>) -> &[(Range<usize>, String, Layer)] {
        let rest = &self.packed[self
            .packed
            .partition_point(|(run, ..)| run.start < place.start)..];
        &rest[..rest.partition_point(|(run, ..)| run.end <= place.end)]
    }

    fn secrets_in(&self, place: &Range<usize>) -> &[Range<usize>] {
        let rest = &self.secrets[self
            .secrets
            .partition_point(|secret| secret.end <= place.start)..];
        &rest[..rest.partition_point(|secret| secret.start < place.end)]
    }

    /// What it holds, if all of it is base64.
    fn unwrapped(&self) -> Option<(&str, Layer)> {
        match &self.packed[..] {
            [(run, inner, layer)]
                if run.len() == self.text.trim().len() && self.secrets.is_empty() =>
            {
                Some((inner, *layer))
            }
            _ => None,
        }
    }

    fn tokens(&self) -> Vec<Range<usize>> {
        let wholes = self
            .secrets
            .iter()
            .chain(self.packed.iter().map(|(run, ..)| run));
        let wholes = merged(wholes.map(|whole| (whole.clone(), 0)).collect());
        alignment::tokens(
            self.text,
            &wholes
                .into_iter()
                .map(|(whole, _)| whole)
                .collect::<Vec<_>>(),
        )
    }
}

pub fn find(redactor: &Redactor, texts: [(&str, Layer); 2], found: &mut Counterparts) {
    if texts[0].0 == texts[1].0 {
        return;
    }
    let sides = texts.map(|(text, layer)| Side::new(redactor, text, layer));
    if sides
        .iter()
        .all(|side| side.secrets.is_empty() && side.packed.is_empty())
    {
        return;
    }
    match sides.each_ref().map(Side::unwrapped) {
        [None, None] => {}
        [a, b] => {
            return find(
                redactor,
                [a.unwrap_or(texts[0]), b.unwrap_or(texts[1])],
                found,
            );
        }
    }
    if in_json(redactor, &sides, found).is_none() {
        in_text(redactor, &sides, found);
    }
}

/// JSON's members go together by name, in whatever order they are written.
fn in_json(redactor: &Redactor, sides: &[Side; 2], found: &mut Counterparts) -> Option<()> {
    let read = |side: usize| {
        let Side { text, layer, .. } = sides[side];
        embedded::json(text).filter(|document| layer.has_room() && layer.admits(document))
    };
    let (mut revisions, mut inner) = (Vec::new(), Vec::new());
    let [before, after] = [read(0)?, read(1)?].map(revisions::with_numbers_as_text);
    revisions::collect(&before, &after, &mut revisions);
    for [old, new] in &revisions {
        find(
            redactor,
            [
                (old, sides[0].layer.inside()),
                (new, sides[1].layer.inside()),
            ],
            &mut inner,
        );
    }
    if !inner.is_empty() {
        let secrets: Vec<_> = texts_of(&inner).map(String::from).collect();
        let copies = Copies::exactly(&secrets).ok()?;
        for Side { text, .. } in sides {
            let hits = copies.find(text).into_iter();
            let places: Vec<_> = hits
                .map(|(hit, _)| {
                    text.floor_char_boundary(hit.start)..text.ceil_char_boundary(hit.end)
                })
                .collect();
            found.extend((!places.is_empty()).then(|| (text.to_string(), places)));
        }
        found.append(&mut inner);
    }
    Some(())
}

fn in_text(redactor: &Redactor, sides: &[Side; 2], found: &mut Counterparts) {
    let tokens = sides.each_ref().map(Side::tokens);
    let words = [0, 1].map(|side| {
        tokens[side]
            .iter()
            .map(|token| &sides[side].text[token.clone()])
            .collect::<Vec<_>>()
    });
    let mut hidden = [Vec::new(), Vec::new()];
    for gap in alignment::gaps([&words[0], &words[1]]) {
        let place = |side: usize| {
            let mut tokens = tokens[side][gap[side].clone()]
                .iter()
                .filter(|token| !is_break(&sides[side].text[(*token).clone()]));
            let first = tokens.next()?;
            Some(first.start..tokens.next_back().unwrap_or(first).end)
        };
        let (Some(a), Some(b)) = (place(0), place(1)) else {
            continue;
        };
        let places = [a, b];
        let packed = [0, 1].map(|side| sides[side].packed_in(&places[side]));
        for (a, b) in packed[0].iter().zip(packed[1]) {
            find(redactor, [(&a.1, a.2), (&b.1, b.2)], found);
        }
        for (known, other) in [(0, 1), (1, 0)] {
            let secrets = sides[known].secrets_in(&places[known]);
            let mut unpaired = packed[known].iter().skip(packed[other].len());
            let holds_secret = |(_, text, layer): &(_, String, Layer)| {
                let mut walk = Scrubber {
                    layer: *layer,
                    ..Scrubber::new(redactor)
                };
                walk.scrub(text).is_some()
            };
            if secrets.is_empty() && !unpaired.any(holds_secret) {
                continue;
            }
            let are_words = secrets
                .iter()
                .all(|secret| !sides[known].text[secret.clone()].contains([' ', '\n']));
            let (text, mut place) = (sides[other].text, places[other].clone());
            // A secret of one word that ends its line took the place of no more than a line.
            if let [secret] = secrets
                && !sides[known].text[secret.clone()].contains([' ', '\n', '\\'])
                && !sides[known].text[places[known].start.min(secret.start)..secret.start]
                    .contains('\n')
                && words[known]
                    .get(gap[known].end)
                    .is_none_or(|next| is_break(next) || places[known].end > secret.end)
                && gap[other]
                    .start
                    .checked_sub(1)
                    .is_some_and(|last| !is_break(words[other][last]))
            {
                place.end = end_of_entry(text, &place);
            }
            let is_known = is_accounted_for(&sides[other], &place, are_words);
            if !is_known && !is_stand_in(&text[place.clone()]) {
                hidden[other].push(place);
            }
        }
    }
    for (known, other) in [(0, 1), (1, 0)] {
        let order = [known, other];
        hidden[other].extend(in_moved_lines(
            order.map(|side| &sides[side]),
            order.map(|side| &tokens[side][..]),
            order.map(|side| &words[side][..]),
        ));
    }
    for (side, places) in sides.iter().zip(hidden) {
        // A whole value that is an ordinary word is in too many other places.
        if !places.is_empty()
            && (side.layer != Layer::default() || !ordinary::is_word_or_region(side.text))
        {
            found.push((side.text.into(), places));
        }
    }
}

/// Whether a secret that is known in a place is the counterpart itself, and not one part of it.
fn is_accounted_for(side: &Side, place: &Range<usize>, replaces_words: bool) -> bool {
    let Some(first) = side.secrets_in(place).first() else {
        return false;
    };
    let lead = &side.text[place.start.min(first.start)..first.start];
    side.text[first.clone()].contains('\n')
        || replaces_words && !lead.contains('\n')
        || !side.text[place.clone()].contains('\n') && !lead.contains(char::is_alphanumeric)
}

/// A line that moved is known by the words before its secret, if one line on each side starts so.
fn in_moved_lines(
    [known, other]: [&Side; 2],
    tokens: [&[Range<usize>]; 2],
    words: [&[&str]; 2],
) -> Vec<Range<usize>> {
    const LONGEST_LEAD: usize = 12;
    if known.secrets.is_empty() {
        return Vec::new();
    }
    let lines = words.map(alignment::lines);
    let leads = [0, 1].map(|side| {
        let mut leads = HashMap::default();
        for line in &lines[side] {
            for length in 1..line.len().min(LONGEST_LEAD + 1) {
                let lead = &words[side][line.start..][..length];
                leads
                    .entry(lead)
                    .and_modify(|only| *only = None)
                    .or_insert(Some(line));
            }
        }
        leads
    });
    let ours: HashSet<_> = lines[0]
        .iter()
        .map(|line| &words[0][line.clone()])
        .collect();
    let counterpart = |line: &Range<usize>| {
        let secret = line
            .clone()
            .find(|&at| !known.secrets_in(&tokens[0][at]).is_empty())?;
        let (lead, tail) = (
            &words[0][line.start..secret],
            &words[0][secret + 1..line.end],
        );
        let twin = leads[0].get(lead)?.and(*leads[1].get(lead)?)?;
        let rest = twin.start + lead.len()..twin.end;
        let place = match tail {
            [] => {
                let start = tokens[1][rest.start].start;
                start..end_of_entry(other.text, &(start..other.text.len()))
            }
            _ if rest.len() > tail.len() && words[1][rest.clone()].ends_with(tail) => {
                tokens[1][rest.start].start..tokens[1][rest.end - tail.len() - 1].end
            }
            _ => return None,
        };
        let is_new = alignment::is_anchor(lead) && !ours.contains(&words[1][twin.clone()]);
        (is_new
            && other.secrets_in(&place).is_empty()
            && other.packed_in(&place).is_empty()
            && !is_stand_in(&other.text[place.clone()]))
        .then_some(place)
    };
    lines[0].iter().filter_map(counterpart).collect()
}

/// The end of a place's first line, and of the lines indented under that.
fn end_of_entry(text: &str, place: &Range<usize>) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let own = indent(&text[text[..place.start].rfind('\n').map_or(0, |at| at + 1)..place.end]);
    let mut lines = text[place.clone()].split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    let length = first
        + lines
            .take_while(|line| indent(line) > own)
            .map(str::len)
            .sum::<usize>();
    place.start + text[place.start..][..length].trim_end().len()
}
