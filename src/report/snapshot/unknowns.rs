//! The lines about values that are unknown until apply, which version 1 lacks.
//!
//! `(inferred)` lines hold what the sources tell. A `(refers to)` line holds what a plan's JSON
//! tells too, so that either form of a plan can be checked against the file of the other. It is
//! left out where the inferred lines imply it.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::format::{Block, Line, Section, Side};
use super::lines::Lines;
use super::stored::{has_label, without_key_numbers};
use super::tree::{Builder, Tree};
use crate::analysis::graph::Source;
use crate::analysis::graph::unknowns::{UNTRACED, Unknowns, names};
use crate::model::{Change, Delta, Plan};
use crate::redact::Redactor;
use crate::schema::value_schema::ValueSchema;
use crate::text::visible;
use crate::value::{Step, Value, hole};

pub const INFERRED: &str = "(inferred) ";
pub const REFERS_TO: &str = "(refers to) ";

/// Ends the path of an inferred line that has the references of what stays open.
const REST: &str = "(rest refers to)";

/// A plan's inferred values and references, in clear.
pub struct Inferred<'p, 'a> {
    plan: &'p Plan<'a>,
    /// By address, those that have an inferred value.
    changes: HashMap<String, Change<'a>>,
    /// It knows the secrets in the inferred values too.
    redactor: Arc<Redactor>,
    as_in_json: Unknowns<'p>,
    /// For a saved plan.
    traced: Option<Unknowns<'p>>,
}

impl<'p, 'a> Inferred<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, changes: Vec<Change<'a>>, redactor: Arc<Redactor>) -> Self {
        Self {
            plan,
            changes: changes
                .into_iter()
                .map(|it| (it.address.to_string(), it))
                .collect(),
            redactor,
            as_in_json: Unknowns::new(plan, false),
            traced: plan.origin.plan_writer.map(|_| Unknowns::new(plan, true)),
        }
    }

    /// `shown` and `clear` are the change as it is planned.
    pub fn of_change(
        &self,
        [shown, clear]: [&Change<'a>; 2],
        builder: &Builder,
        schema: ValueSchema,
    ) -> Vec<Line> {
        let inferred = self.changes.get(&*clear.address);
        let redacted = inferred.map(|it| self.redactor.redacted_change(it.clone()).clone());
        let mut all = Vec::new();
        for (name, planned) in clear.after().members() {
            if planned.is_wholly_known() {
                continue;
            }
            let inferred = inferred.filter(|it| it.delta.inferred.iter().any(|it| it == name));
            let last = inferred.unwrap_or(clear);
            let written = self.as_in_json.of_attribute(clear, name, planned);
            let unknowns = self.traced.as_ref().unwrap_or(&self.as_in_json);
            let open = unknowns.of_attribute(last, name, last.after().at(name));
            if inferred.is_none() && written.is_none() && open.is_none() {
                continue;
            }
            // An object with only this attribute, so that globs see its whole path.
            let tree = |shown: &Change, clear: &Change| {
                let [shown, clear] = [shown, clear].map(|it| {
                    let value = it.after().get(name).unwrap_or(it.after());
                    Value::Object(vec![(name.to_string().into(), value.clone().into_owned())])
                });
                match builder.build(&shown, &clear, schema)? {
                    Tree::Members(members) => members.into_values().next(),
                    _ => None,
                }
            };
            let Some(old) = tree(shown, clear) else {
                continue;
            };
            let new = redacted
                .as_ref()
                .zip(inferred)
                .and_then(|(shown, clear)| tree(shown, clear));
            let path = Step::Name(name.to_string()).to_string();
            let path = visible(path.trim_start_matches('.'));
            let traced = || unknowns.of_attribute(clear, name, planned);
            all.extend(self.lines(&path, (old, new), [written, open], traced, builder));
        }
        all
    }

    pub fn of_output(
        &self,
        name: &str,
        [shown, clear]: [&Delta; 2],
        builder: &Builder,
    ) -> Vec<Line> {
        let Some(inferred) = self
            .plan
            .outputs
            .get(name)
            .filter(|_| !clear.after.is_wholly_known())
        else {
            return Vec::new();
        };
        let tree = |shown: &Delta, clear: &Delta| {
            builder.build(&shown.after, &clear.after, ValueSchema::Untyped)
        };
        let Some(old) = tree(shown, clear) else {
            return Vec::new();
        };
        let new = (!inferred.inferred.is_empty())
            .then(|| {
                tree(
                    &self.redactor.redacted_output(name, inferred.clone()),
                    inferred,
                )
            })
            .flatten();
        let unknowns = self.traced.as_ref().unwrap_or(&self.as_in_json);
        let written = self.as_in_json.of_output(name, &clear.after);
        let open = unknowns.of_output(name, &inferred.after);
        let traced = || unknowns.of_output(name, &clear.after);
        self.lines("value", (old, new), [written, open], traced, builder)
    }

    /// `written` is what JSON says that the attribute refers to. `open` is what it refers to if a
    /// part of it can't be inferred, and `traced` gives that in any case.
    fn lines(
        &self,
        attribute: &str,
        (planned, inferred): (Tree, Option<Tree>),
        [written, open]: [Option<Vec<Source<'p>>>; 2],
        traced: impl FnOnce() -> Option<Vec<Source<'p>>>,
        builder: &Builder,
    ) -> Vec<Line> {
        let spelt = |sources: Option<Vec<Source>>| {
            let shown = |it: &str| {
                builder
                    .filters
                    .portable(&builder.filters.redactor.address(it))
                    .into()
            };
            visible(&joined(names(&sources.unwrap_or_default(), shown))).into_owned()
        };
        let path = format!("{INFERRED}{attribute}");
        let flat = |tree: &Tree| {
            let mut out = Lines::default();
            out.whole(Side::Both, &path, tree);
            out.lines
        };
        let mut lines = Vec::new();
        if let Some(inferred) = inferred {
            let known = HashSet::from_iter(flat(&planned));
            lines = flat(&inferred);
            lines.retain(|line| has_label(&line.value) || !known.contains(line));
            for line in &mut lines {
                line.path = without_key_numbers(&line.path);
            }
        }
        let written = spelt(written);
        if open.is_some() || lines.iter().any(|line| has_label(&line.value)) {
            if self.traced.is_none() {
                // A saved plan may tell more of this value, and its file must still match.
                lines.clear();
            }
            let rest = spelt(open.or_else(traced));
            if !rest.is_empty() && (!lines.is_empty() || rest != written) {
                lines.push(line(format!("{path}{REST}"), rest));
            }
        }
        if written != implied(lines.iter()) {
            let written = if written.is_empty() {
                UNTRACED.into()
            } else {
                written
            };
            lines.push(line(format!("{REFERS_TO}{attribute}"), written));
        }
        lines
    }
}

fn line(path: String, value: String) -> Line {
    let side = Side::Both;
    Line { side, path, value }
}

fn joined(names: BTreeSet<String>) -> String {
    Vec::from_iter(names).join(", ")
}

/// The references that one attribute's inferred lines name.
fn implied<'l>(lines: impl Iterator<Item = &'l Line> + Clone) -> String {
    if let Some(rest) = lines.clone().find(|line| line.path.ends_with(REST)) {
        return rest.value.clone();
    }
    let holes = lines.flat_map(|line| hole::find(&line.value));
    joined(
        holes
            .filter_map(|(_, name)| name.map(String::from))
            .collect(),
    )
}

/// The attribute that a line with this prefix is about.
fn attribute<'l>(line: &'l Line, prefix: &str) -> Option<&'l str> {
    line.path
        .strip_prefix(prefix)?
        .split(['.', '[', '('])
        .next()
}

/// Leaves in a stored file and in a snapshot the lines that both can tell. Returns how many inferred
/// attributes only the file has, and how many only the snapshot. A saved plan (`is_saved`, by
/// section) that lacks one of the file's has changed, so that one stays.
pub fn keep_comparable(
    stored: &mut [Section],
    actual: &mut [Section],
    is_saved: impl Fn(&str) -> bool,
) -> [usize; 2] {
    let mut counts = [0, 0];
    for new in actual {
        let Some(old) = stored.iter_mut().find(|it| it.title == new.title) else {
            continue;
        };
        let key = |block: &Block| (block.address.clone(), block.action.clone());
        let mut twins = HashMap::from_iter(old.blocks.iter_mut().map(|it| (key(it), it)));
        for block in &mut new.blocks {
            if let Some(twin) = twins.remove(&key(block)).filter(|twin| *twin != block) {
                keep_in_blocks([twin, block], is_saved(&new.title), &mut counts);
            }
        }
    }
    counts
}

fn keep_in_blocks(mut blocks: [&mut Block; 2], is_saved: bool, counts: &mut [usize; 2]) {
    let inferred = blocks.each_ref().map(|block| {
        let names = block.lines.iter().filter_map(|it| attribute(it, INFERRED));
        BTreeSet::from_iter(names.map(String::from))
    });
    for name in inferred[0].union(&inferred[1]) {
        let is_about = |line: &Line, prefix| attribute(line, prefix) == Some(name);
        let richer = match inferred.each_ref().map(|names| names.contains(name)) {
            [true, true] => None,
            [true, false] if is_saved => continue,
            [is_stored, _] => Some(usize::from(!is_stored)),
        };
        if let Some(at) = richer {
            counts[at] += 1;
            let lines = &mut blocks[at].lines;
            let own = implied(lines.iter().filter(|it| is_about(it, INFERRED)));
            if !own.is_empty() && !lines.iter().any(|it| is_about(it, REFERS_TO)) {
                let place = lines.iter().position(|it| is_about(it, INFERRED));
                lines.insert(
                    place.unwrap_or_default(),
                    line(format!("{REFERS_TO}{name}"), own),
                );
            }
            lines.retain(|it| !is_about(it, INFERRED));
        }
        for block in &mut blocks {
            (block.lines)
                .retain(|it| !is_about(it, REFERS_TO) || richer.is_some() && it.value != UNTRACED);
        }
    }
}
