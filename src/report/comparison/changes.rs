//! Compares what two plans do to resources and outputs.

use std::collections::BTreeMap;

use super::against_redacted::AgainstRedacted;
use super::effect::Effect;
use super::excerpts::LoneChange;
use super::unknowns::{Comparer, Found};
use super::values::{Ignoring, Reporter, either, path};
use super::{ComparedItem, ComparedKind, ComparedSide, Difference, Side};
use crate::analysis::edits::Globs;
use crate::analysis::graph::unknowns::names;
use crate::error::{Error, Result};
use crate::model::{Change, Delta, Items, Plan};
use crate::parallel;
use crate::redact::Redactor;
use crate::schema::value_schema::ValueSchema;
use crate::value::{Step, Value};

/// One resource or output that differs. Its values are read again when it is described.
pub struct Pair {
    kind: ComparedKind,
    /// Its index in each plan's list of that kind.
    indexes: [Option<usize>; 2],
    /// For an output, its name.
    output: String,
}

/// Those that differ, and how many unknown values are taken to be equal.
pub fn unequal<'s, 'a>(
    sides: [Side<'s, 'a>; 2],
    unknowns: &Comparer<'s, 'a>,
) -> Result<(Vec<Pair>, usize)> {
    let [a, b] = sides;
    let mut pairs = listed(
        ComparedKind::Resource,
        sides,
        [Some(&a.plan.changes), Some(&b.plan.changes)],
    )?;
    // Only a refresh-only plan applies its drift.
    let drift = [
        a.is_refresh_only(b).then_some(&a.plan.drift),
        b.is_refresh_only(a).then_some(&b.plan.drift),
    ];
    pairs.extend(listed(ComparedKind::Drift, sides, drift)?);

    // Several deferred changes can have one address.
    let mut deferred = BTreeMap::<_, [Vec<usize>; 2]>::new();
    let mut outputs = BTreeMap::<_, [Option<usize>; 2]>::new();
    for (position, side) in sides.iter().enumerate() {
        for (index, each) in side.plan.deferred.iter().enumerate() {
            deferred
                .entry((
                    AgainstRedacted::address(side.against_redacted, &each.change.address),
                    &each.change.deposed,
                ))
                .or_default()[position]
                .push(index);
        }
        for (index, name) in side.plan.outputs.keys().enumerate() {
            outputs.entry(name).or_default()[position] = Some(index);
        }
    }
    for [a, b] in deferred.into_values() {
        let indexes =
            (0..a.len().max(b.len())).map(|nth| [a.get(nth).copied(), b.get(nth).copied()]);
        pairs.extend(indexes.map(|indexes| Pair {
            kind: ComparedKind::Deferred,
            indexes,
            output: String::new(),
        }));
    }
    pairs.extend(outputs.into_iter().map(|(name, indexes)| Pair {
        kind: ComparedKind::Output,
        indexes,
        output: name.clone(),
    }));

    let differ = parallel::map(pairs.len(), |index| pairs[index].differs(sides, unknowns))?;
    let assumed = differ.iter().map(|(_, assumed)| assumed).sum();
    let pairs = pairs.into_iter().zip(differ);
    let pairs = pairs.filter_map(|(pair, (differs, _))| differs.then_some(pair));
    Ok((pairs.collect(), assumed))
}

/// The objects of two lists, less those that are stored alike and have no unknown value.
fn listed<'a>(
    kind: ComparedKind,
    sides: [Side; 2],
    lists: [Option<&Items<'a, Change<'a>>>; 2],
) -> Result<Vec<Pair>> {
    let mut objects = BTreeMap::<_, [Option<usize>; 2]>::new();
    for (position, list) in lists.into_iter().enumerate() {
        for (index, heading) in list
            .into_iter()
            .flat_map(|list| list.headings.iter())
            .enumerate()
        {
            if objects
                .entry((
                    AgainstRedacted::address(sides[position].against_redacted, &heading.address),
                    &heading.deposed,
                ))
                .or_default()[position]
                .replace(index)
                .is_some()
            {
                return Err(Error::invalid("the plan has two changes for one object")
                    .in_file(sides[position].name));
            }
        }
    }
    let objects: Vec<_> = objects.into_values().collect();
    let pairs = parallel::map(objects.len(), |at| {
        let is_alike = match (lists, objects[at]) {
            // Equal bytes say nothing of the sources of an unknown value, which a create always has.
            ([Some(a), Some(b)], [Some(i), Some(j)])
                if !a.headings[i].action.creates() && a.is_stored_as(i, b, j) =>
            {
                // Two copies of a damaged value must not pass for the same plan.
                let change = a.get(i).map_err(|error| error.in_file(sides[0].name))?;
                change.delta.inferred.is_empty() && change.after().is_wholly_known()
            }
            _ => false,
        };
        Ok((!is_alike).then_some(Pair {
            kind,
            indexes: objects[at],
            output: String::new(),
        }))
    })?;
    Ok(pairs.into_iter().flatten().collect())
}

/// Each plan's change without its values, the effects, and what became of the unknown values.
type Read<'s, 'a> = ([Option<Change<'a>>; 2], [Effect<'a>; 2], Found<'s>);

impl Pair {
    /// An output is given the form of a change, with its name for an address.
    fn change<'a>(&self, plan: &Plan<'a>, index: usize) -> Result<Change<'a>> {
        Ok(match self.kind {
            ComparedKind::Drift => plan.drift.get(index)?,
            ComparedKind::Deferred => Change {
                reason: plan.deferred[index].reason.clone(),
                ..plan.deferred[index].change.clone()
            },
            ComparedKind::Output => Change {
                address: self.output.clone().into(),
                delta: plan.outputs[&self.output].clone(),
                ..Change::default()
            },
            _ => plan.changes.get(index)?,
        })
    }

    fn read<'s, 'a>(
        &self,
        sides: [Side<'s, 'a>; 2],
        unknowns: &Comparer<'s, 'a>,
    ) -> Result<Read<'s, 'a>> {
        let [a, b] = [0, 1].map(|at| {
            let change = self.indexes[at].map(|index| self.change(sides[at].plan, index));
            change
                .transpose()
                .map_err(|error| error.in_file(sides[at].name))
        });
        let mut changes = [a?, b?];
        let mut found = Found::default();
        if let [Some(a), Some(b)] = &mut changes {
            unknowns.align([a, b]);
            found = unknowns.compare([a, b], self.kind == ComparedKind::Output);
        }
        let redacted = [0, 1].map(|at| {
            let redactor = &sides[at].against_redacted?.redactor;
            let mut change = self.redacted(changes[at].clone()?, redactor);
            Some(Effect::of(self.kind, &mut change))
        });
        let [mut a, mut b] = changes.each_mut().map(|change| {
            change
                .as_mut()
                .map(|change| Effect::of(self.kind, change))
                .unwrap_or_default()
        });
        // Only newer releases print identities.
        for name in ["before_identity", "after_identity"] {
            if !a.unmasked.contains_key(name) || !b.unmasked.contains_key(name) {
                a.unmasked.remove(name);
                b.unmasked.remove(name);
            }
        }
        if let ([Some(first), Some(second)], false) = (&changes, self.kind == ComparedKind::Output)
        {
            if sides[0].is_saved() && !first.fits_schema {
                a.adopt_undescribed(&b, first, sides[0]);
            }
            if sides[1].is_saved() && !second.fits_schema {
                b.adopt_undescribed(&a, second, sides[1]);
            }
        }
        if let Some(redacted) = &redacted[0] {
            a.cover(redacted, &b);
        }
        if let Some(redacted) = &redacted[1] {
            b.cover(redacted, &a);
        }
        Ok((changes, [a, b], found))
    }

    /// Whether it differs, and how many of its unknown values are taken to be equal.
    fn differs<'s, 'a>(
        &self,
        sides: [Side<'s, 'a>; 2],
        unknowns: &Comparer<'s, 'a>,
    ) -> Result<(bool, usize)> {
        Ok(match self.read(sides, unknowns)? {
            ([Some(only), None] | [None, Some(only)], ..) => {
                (self.kind == ComparedKind::Deferred || !only.is_routine(), 0)
            }
            (_, [a, b], found) => (a != b || !found.rewired.is_empty(), found.assumed),
        })
    }

    fn redacted<'a>(&self, change: Change<'a>, redactor: &Redactor) -> Change<'a> {
        match self.kind {
            ComparedKind::Output => Change {
                delta: redactor
                    .redacted_output(&change.address, change.delta)
                    .clone(),
                ..change
            },
            _ => redactor.redacted_change(change).clone(),
        }
    }

    /// The attributes that force a replacement, or have a finding, in either plan.
    fn vital_attributes(&self, sides: [Side; 2]) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for (side, index) in sides.iter().zip(self.indexes) {
            let Some(index) = index.filter(|_| self.kind != ComparedKind::Output) else {
                continue;
            };
            let change = self.change(side.plan, index)?;
            let forcing = change
                .delta
                .replace_paths
                .iter()
                .filter_map(|path| path.first()?.as_str());
            names.extend(forcing.map(String::from));
            names.extend_from_slice(side.judged.attributes(&change.address));
        }
        Ok(names)
    }

    /// The change, if one plan has it and the other lacks it or has a no-op.
    pub fn lone_change<'g, 'a>(
        &self,
        sides: [Side<'_, 'a>; 2],
        globs: &'g Globs,
    ) -> Result<Option<LoneChange<'g, 'a>>> {
        let [a, b] = [0, 1].map(|at| {
            let change = self.indexes[at].map(|index| self.change(sides[at].plan, index));
            change.transpose()
        });
        let acts = |change: &Option<Change>| {
            (change.as_ref())
                .is_some_and(|it| self.kind == ComparedKind::Deferred || !it.is_routine())
        };
        let (side, change, other) = match (a?, b?) {
            (a, b) if acts(&a) == acts(&b) => return Ok(None),
            (a, b) if acts(&a) => (ComparedSide::A, a, b),
            (a, b) => (ComparedSide::B, b, a),
        };
        let mut change = change.expect("it acts");
        let mut ignoring = None;
        if let Some(other) = other {
            // A place that the other plan marks sensitive is hidden in this one too.
            let marks = |it: &Delta<'a>| either(&it.before_sensitive, &it.after_sensitive);
            let (ours, theirs) = (marks(&change.delta), marks(&other.delta));
            if either(&ours, &theirs) != either(&ours, &ours) {
                let delta = &mut change.delta;
                delta.before_sensitive = either(&delta.before_sensitive, &theirs);
                delta.after_sensitive = either(&delta.after_sensitive, &theirs);
            }
            if !globs.is_empty() {
                let vital = self.vital_attributes(sides)?;
                ignoring = Some(Ignoring::new(globs, self.kind, &change.address, vital));
            }
        }
        Ok(Some(LoneChange {
            side,
            kind: self.kind,
            change,
            ignoring,
        }))
    }

    pub fn describe<'s, 'a>(
        &self,
        sides: [Side<'s, 'a>; 2],
        unknowns: &Comparer<'s, 'a>,
        globs: &Globs,
        redactor: &Redactor,
    ) -> Result<ComparedItem> {
        let (changes, clear, Found { rewired, .. }) = self.read(sides, unknowns)?;
        let mut found = Vec::new();
        if clear[0].steps != clear[1].steps {
            let shown = changes.clone().map(|change| {
                let redacted = change.map(|change| {
                    Effect::of(self.kind, &mut self.redacted(change, redactor)).steps
                });
                redacted.unwrap_or_default()
            });
            for name in differing([&clear[0].steps, &clear[1].steps]) {
                let [a, b] = shown.each_ref().map(|steps| steps.get(name));
                found.push(if a == b {
                    Difference::new(path(name), None, None)
                } else {
                    Difference::new(path(name), a, b)
                });
            }
        }
        if changes.iter().all(Option::is_some) {
            let settings = [&clear[0].settings, &clear[1].settings];
            found.extend(differing(settings).map(|name| {
                Difference::new(path(name), settings[0].get(name), settings[1].get(name))
            }));
            found.extend(
                differing([&clear[0].unmasked, &clear[1].unmasked])
                    .map(|name| Difference::new(path(name), None, None)),
            );
            found.sort_by(|a, b| a.path.cmp(&b.path));
        }
        let change = changes.iter().flatten().next().expect("one plan has it");
        let mut item = ComparedItem {
            deposed: change.deposed.to_string(),
            ..ComparedItem::new(self.kind, &redactor.address(&change.address), found)
        };
        let [Some(a), Some(b)] = &changes else {
            return Ok(item);
        };
        let vital = if globs.is_empty() {
            Vec::new()
        } else {
            self.vital_attributes(sides)?
        };
        let ignoring = Ignoring::new(globs, self.kind, &change.address, vital);
        let schema = sides
            .iter()
            .find_map(|side| side.plan.origin.schemas.block(change.type_of()));
        for (name, values) in [
            ("before", [&clear[0].before, &clear[1].before]),
            ("after", [&clear[0].after, &clear[1].after]),
        ] {
            if values[0] == values[1] {
                continue;
            }
            let both = self.redacted_together(values, [a, b], redactor);
            let redacted = [&both.before, &both.after];
            let mut reporter = Reporter {
                ignoring: Some(&ignoring),
                ..Reporter::plain(path(name))
            };
            if self.kind == ComparedKind::Output {
                reporter.whole(values.map(Some), redacted.map(Some), &mut item);
            } else {
                reporter.value_schema = ValueSchema::of(schema);
                reporter.attributes(values, redacted, &mut item);
            }
        }
        let is_inferred = |name: &str| {
            [a, b]
                .iter()
                .any(|it| it.delta.inferred.iter().any(|it| it == name))
        };
        for difference in &mut item.differences {
            if let [Step::Name(side), rest @ ..] = difference.path.steps()
                && side == "after"
            {
                difference.inferred =
                    is_inferred("") || matches!(rest, [Step::Name(name), ..] if is_inferred(name));
            }
        }
        for (name, sources) in rewired {
            if ignoring.covers_attribute(&name) {
                item.ignored += 1;
                continue;
            }
            let [a, b] = sources.map(|sources| {
                let names = names(&sources, |it| redactor.address(it).into()).into_iter();
                Value::Array(names.map(|it| Value::String(it.into())).collect())
            });
            let mut place = path("after");
            place
                .0
                .extend((!name.is_empty()).then_some(Step::Name(name)));
            item.differences.push(Difference {
                references: true,
                ..Difference::new(place, Some(&a), Some(&b))
            });
        }
        Ok(item)
    }

    /// Redacts two plans' values as the sides of one change, so that equal secrets get equal labels.
    fn redacted_together<'a>(
        &self,
        clear: [&Value<'a>; 2],
        changes: [&Change<'a>; 2],
        redactor: &Redactor,
    ) -> Delta<'a> {
        // As in the engines' diff, a place that is sensitive before or after is hidden in both.
        let masks = changes.iter().flat_map(|change| {
            [
                &change.delta.before_sensitive,
                &change.delta.after_sensitive,
            ]
        });
        let mask = masks.fold(Value::Null, |all, mask| either(&all, mask));
        let both = Change {
            mode: changes[0].mode,
            type_name: changes[0].type_name.clone(),
            provider: changes[0].provider.clone(),
            address: changes[0].address.clone(),
            fits_schema: changes.iter().all(|change| change.fits_schema),
            delta: Delta {
                before: clear[0].clone(),
                after: clear[1].clone(),
                before_sensitive: mask.clone(),
                after_sensitive: mask,
                ..Delta::default()
            },
            ..Change::default()
        };
        self.redacted(both, redactor).delta
    }
}

fn differing<K: Ord, V: PartialEq>([a, b]: [&BTreeMap<K, V>; 2]) -> impl Iterator<Item = &K> {
    let changed = a
        .iter()
        .filter(move |(key, value)| b.get(key) != Some(value))
        .map(|(key, _)| key);
    changed.chain(b.keys().filter(move |key| !a.contains_key(key)))
}
