//! Texts with `*` and `?`, their intersections, and the most general text that each matches.
//!
//! Where a pattern has `*`, its most general text has a character that no pattern spells. Another
//! pattern matches that text only if it matches all of the first one's. So a few texts stand for all,
//! where an automaton for a list of ARNs would have a state for each subset of them.

use foldhash::{HashMap, HashSet};

use super::{Budget, TooComplex};
use crate::value::hole;

const MANY: char = '\u{1}';
const ONE: char = '\u{2}';
/// In a request, any text that no pattern spells.
const FRESH: char = '\u{3}';
/// Between the parts of an ARN, an action or a principal. No wildcard matches it.
const PART: char = '\u{4}';
/// Around the name of a policy variable or a hole, which is equal only to itself.
const OPEN: char = '\u{5}';
const CLOSE: char = '\u{6}';
/// A colon inside such a name.
const COLON: char = '\u{7}';

pub const ARN_PARTS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern(String);

/// How a policy's text is read.
#[derive(Clone, Copy)]
pub struct Syntax {
    pub has_wildcards: bool,
    /// `${aws:username}` is a variable, as it is from version 2012-10-17 on.
    pub has_variables: bool,
}

impl Pattern {
    pub fn new(text: &str, syntax: Syntax) -> Self {
        let (mut pattern, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(first) = rest.chars().next() {
            let name = rest.strip_prefix("${").and_then(|it| it.split_once('}'));
            if let Some((name, after)) = name
                && (syntax.has_variables || hole::is_whole(&rest[..name.len() + 3]))
            {
                match name {
                    "*" | "?" | "$" => pattern += name,
                    // A key's name has no case.
                    _ if name.contains(':') => pattern.extend(
                        [OPEN]
                            .into_iter()
                            .chain(name.replace(':', &COLON.to_string()).to_lowercase().chars())
                            .chain([CLOSE]),
                    ),
                    _ => pattern.extend([OPEN].into_iter().chain(name.chars()).chain([CLOSE])),
                }
                rest = after;
                continue;
            }
            match first {
                '*' if syntax.has_wildcards && pattern.ends_with(MANY) => {}
                '*' if syntax.has_wildcards => pattern.push(MANY),
                '?' if syntax.has_wildcards => pattern.push(ONE),
                MANY..=COLON => pattern.push(char::REPLACEMENT_CHARACTER),
                other => pattern.push(other),
            }
            rest = &rest[first.len_utf8()..];
        }
        Self(pattern)
    }

    /// `*`, in each of this many parts.
    pub fn any(parts: usize) -> Self {
        Self(MANY.into()).in_parts(parts)
    }

    /// Splits it at its first colons. AWS completes a short ARN with `*` for each missing part.
    pub fn in_parts(self, parts: usize) -> Self {
        let mut text = in_parts(&self.0, parts);
        let missing = parts - 1 - text.matches(PART).count();
        if missing == parts - 1 && text.starts_with(OPEN) && parts == ARN_PARTS {
            // A hole for a whole ARN. Only a bucket's has a known form.
            let name = &text[..text.find(CLOSE).map_or(0, |at| at + 1)];
            let [service, place] = if name.contains("aws_s3_bucket.") {
                ["s3", ""]
            } else {
                [name, name]
            };
            text = ["arn", "aws", service, place, place, &text].join(&PART.to_string());
        } else if text.ends_with(MANY) || parts == ARN_PARTS && text.starts_with("arn") {
            (0..missing).for_each(|_| text.extend([PART, MANY]));
        }
        Self(text)
    }

    pub fn lowercase(self) -> Self {
        Self(self.0.to_lowercase())
    }

    pub fn is_literal(&self) -> bool {
        !self.0.contains([MANY, ONE])
    }

    /// `value` has been split into as many parts.
    pub fn matches(&self, value: &str) -> bool {
        let mut values = value.split(PART);
        let mut parts = self.0.split(PART);
        parts.all(|part| values.next().is_some_and(|value| part_matches(part, value)))
            && values.next().is_none()
    }

    /// Whether it matches all that the other does.
    pub fn covers(&self, other: &Self) -> bool {
        match self.0.contains(ONE) {
            true => self == other || other.is_literal() && self.matches(&other.0),
            false => self.matches(&other.most_general()),
        }
    }

    pub fn most_general(&self) -> String {
        self.0.replace([MANY, ONE], &FRESH.to_string())
    }

    /// Texts that stand for all of its own, where other patterns have up to `most_ones` times `?`,
    /// which can tell lengths apart.
    pub(super) fn samples(
        &self,
        most_ones: usize,
        budget: &Budget,
    ) -> Result<Vec<String>, TooComplex> {
        if most_ones == 0 {
            return Ok(vec![self.most_general()]);
        }
        let mut pieces = self
            .0
            .split(MANY)
            .map(|it| it.replace(ONE, &FRESH.to_string()));
        let mut samples = Vec::from_iter(pieces.next());
        for piece in pieces {
            budget.spend(samples.len() * (most_ones + 2))?;
            let fillings = (0..=most_ones + 1)
                .rev()
                .map(|length| FRESH.to_string().repeat(length));
            let longer = samples
                .iter()
                .flat_map(|start| fillings.clone().map(|it| [start, &it, &*piece].concat()));
            samples = longer.collect();
        }
        Ok(samples)
    }

    pub(super) fn ones(&self) -> usize {
        self.0.matches(ONE).count()
    }

    /// Patterns that together match what both do.
    pub(super) fn meet(&self, other: &Self, budget: &Budget) -> Result<Vec<Self>, TooComplex> {
        budget.spend(1)?;
        if self.covers(other) || other.covers(self) {
            return Ok(vec![if self.covers(other) { other } else { self }.clone()]);
        }
        if self.is_literal()
            || other.is_literal()
            || self.0.matches(PART).count() != other.0.matches(PART).count()
        {
            return Ok(Vec::new());
        }
        let mut wholes = vec![String::new()];
        for (at, (a, b)) in self.0.split(PART).zip(other.0.split(PART)).enumerate() {
            let parts = meet_parts(a, b, budget)?;
            budget.spend(wholes.len() * parts.len())?;
            let gap = if at == 0 { String::new() } else { PART.into() };
            let longer = wholes
                .iter()
                .flat_map(|start| parts.iter().map(|it| [&**start, &gap, &it.0].concat()));
            wholes = longer.collect();
        }
        Ok(wholes.into_iter().map(Self).collect())
    }

    /// Without its division into parts.
    pub(super) fn whole(&self) -> Self {
        Self(joined(&self.0))
    }

    fn first_part(&self) -> &str {
        self.0.split(PART).next().unwrap_or_default()
    }
}

pub(super) fn in_parts(text: &str, parts: usize) -> String {
    text.replacen(':', &PART.to_string(), parts - 1)
}

pub(super) fn joined(text: &str) -> String {
    text.replace(PART, ":")
}

/// A request's value as a policy would write it, with `*` where it could be anything.
pub fn readable(value: &str) -> String {
    let pieces = value.chars().map(|it| match it {
        FRESH | MANY => "*".into(),
        ONE => "?".into(),
        PART | COLON => ":".into(),
        OPEN => "${".into(),
        CLOSE => "}".into(),
        other => other.to_string(),
    });
    pieces.collect()
}

/// Whether some of a request's value could be anything.
pub fn is_open(value: &str) -> bool {
    value.contains(FRESH)
}

fn part_matches(mut pattern: &str, mut text: &str) -> bool {
    // Where to go on if what follows the last `*` fails.
    let mut retry: Option<(&str, &str)> = None;
    loop {
        let (mut symbols, mut letters) = (pattern.chars(), text.chars());
        match (symbols.next(), letters.next()) {
            (None, None) => return true,
            (Some(MANY), _) if symbols.as_str().is_empty() => return true,
            (Some(MANY), _) => {
                (pattern, retry) = (symbols.as_str(), Some((symbols.as_str(), text)))
            }
            (Some(symbol), Some(letter)) if symbol == letter || symbol == ONE => {
                (pattern, text) = (symbols.as_str(), letters.as_str());
            }
            _ => {
                let Some((after_star, rest)) = retry.filter(|(_, rest)| !rest.is_empty()) else {
                    return false;
                };
                (pattern, text) = (after_star, &rest[rest.ceil_char_boundary(1)..]);
                retry = Some((pattern, text));
            }
        }
    }
}

fn meet_parts(a: &str, b: &str, budget: &Budget) -> Result<Vec<Pattern>, TooComplex> {
    let [a, b] = [a, b].map(|it| Vec::from_iter(it.chars()));
    budget.spend(a.len() * b.len() / 8)?;
    // Row `i` and column `j` hold what both `a[i..]` and `b[j..]` match.
    let mut below: Vec<Vec<Pattern>> = Vec::new();
    for i in (0..=a.len()).rev() {
        let mut row = vec![Vec::new(); b.len() + 1];
        for j in (0..=b.len()).rev() {
            let after = |first: char, rests: &[Pattern]| {
                Vec::from_iter(rests.iter().map(|rest| {
                    match first == MANY && rest.0.starts_with(MANY) {
                        true => rest.clone(),
                        false => Pattern(format!("{first}{}", rest.0)),
                    }
                }))
            };
            let found = match (a.get(i).copied(), b.get(j).copied()) {
                (None, None) => vec![Pattern(String::new())],
                (Some(MANY), Some(MANY)) => {
                    [after(MANY, &below[j]), after(MANY, &row[j + 1])].concat()
                }
                (Some(MANY), None) => below[j].clone(),
                (None, Some(MANY)) => row[j + 1].clone(),
                (Some(MANY), Some(next)) => [below[j].clone(), after(next, &row[j + 1])].concat(),
                (Some(next), Some(MANY)) => [row[j + 1].clone(), after(next, &below[j])].concat(),
                (Some(ONE), Some(next)) | (Some(next), Some(ONE)) => after(next, &below[j + 1]),
                (Some(ours), Some(theirs)) if ours == theirs => after(ours, &below[j + 1]),
                _ => Vec::new(),
            };
            budget.spend(found.len() * found.len())?;
            row[j] = widest(found);
        }
        below = row;
    }
    Ok(below.swap_remove(0))
}

/// Without the patterns that another covers.
fn widest(patterns: Vec<Pattern>) -> Vec<Pattern> {
    let mut kept: Vec<Pattern> = Vec::new();
    for pattern in patterns {
        if !kept.iter().any(|it| it.covers(&pattern)) {
            kept.retain(|it| !pattern.covers(it));
            kept.push(pattern);
        }
    }
    kept
}

/// A list of patterns, of which one must match. A managed policy lists thousands of actions.
#[derive(Debug, Default)]
pub struct Patterns {
    pub all: Vec<Pattern>,
    /// The most times that one has `?`.
    pub most_ones: usize,
    literals: HashSet<String>,
    /// The others, by their first part if that has no wildcard, and else under the empty text.
    by_start: HashMap<String, Vec<usize>>,
}

/// Up to this many, trying each is faster than an index.
const FEW: usize = 8;

impl Patterns {
    pub fn new(all: Vec<Pattern>) -> Self {
        let mut patterns = Self::default();
        for (at, pattern) in all.iter().enumerate().filter(|_| all.len() > FEW) {
            let start = Some(pattern.first_part()).filter(|it| !it.contains([MANY, ONE]));
            match pattern.is_literal() {
                true => drop(patterns.literals.insert(pattern.0.clone())),
                false => patterns
                    .by_start
                    .entry(start.unwrap_or_default().into())
                    .or_default()
                    .push(at),
            }
        }
        let most_ones = all.iter().map(Pattern::ones).max().unwrap_or(0);
        Self {
            all,
            most_ones,
            ..patterns
        }
    }

    pub fn matches(&self, value: &str) -> bool {
        if self.all.len() <= FEW {
            return self.all.iter().any(|it| it.matches(value));
        }
        let starts = [value.split(PART).next().unwrap_or_default(), ""];
        let mut candidates = starts
            .into_iter()
            .filter_map(|it| self.by_start.get(it))
            .flatten();
        self.literals.contains(value) || candidates.any(|&at| self.all[at].matches(value))
    }

    /// About how many patterns one match tries.
    pub fn cost(&self) -> usize {
        self.all.len().min(FEW)
            + (self.all.len() - self.literals.len().min(self.all.len()))
                / self.by_start.len().max(1)
    }
}

/// Patterns for all the ways to pick at most one pattern from each group, inside `start`.
pub(super) fn regions<'p>(
    start: Pattern,
    groups: impl IntoIterator<Item = Vec<&'p Pattern>>,
    budget: &Budget,
) -> Result<Vec<Pattern>, TooComplex> {
    let (mut seen, mut regions) = (HashSet::from_iter([start.clone()]), vec![start]);
    for group in groups {
        let mut narrower = Vec::new();
        for region in regions.iter().filter(|it| !it.is_literal()) {
            for pattern in &group {
                narrower.extend(
                    region
                        .meet(pattern, budget)?
                        .into_iter()
                        .filter(|it| seen.insert(it.clone())),
                );
            }
        }
        regions.append(&mut narrower);
    }
    Ok(regions)
}
