//! Objects that only change their index, because an element enters or leaves a counted list.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::identity::{self, Role};
use super::pool::hash;
use crate::address::{self, Mode, reference};
use crate::error::Result;
use crate::model::{Action, Change, Expression, Heading, Plan};
use crate::value::Value;

/// A list that keeps its length is looked at only in a plan with at most so many replacements.
const MOST_REORDERED: usize = 2000;

/// The resources and module calls that count one list, and what happens to its elements.
pub struct Shift<'a> {
    /// Addresses without the index.
    pub counted: Vec<String>,
    /// For each new index whose object is now at another one, that one.
    pub origins: BTreeMap<usize, usize>,
    /// The old indexes that leave.
    pub leaving: Vec<Element<'a>>,
    /// The new indexes that no old object is for.
    pub entering: Vec<Element<'a>>,
    /// The instances that the plan destroys or creates for it, or else replaces.
    pub affected: Vec<String>,
    /// No old or new instance has this index, or a higher one.
    free: usize,
}

/// An index, and a change whose attribute says best what the element is.
pub struct Element<'a> {
    pub index: usize,
    pub label: Option<(Change<'a>, String)>,
}

impl Shift<'_> {
    /// Moves from index to index, each to a place that is free by then. What leaves ends beyond the
    /// count, where the engine destroys it.
    pub fn steps(&self) -> Vec<(usize, usize)> {
        let (mut steps, mut origins, mut free) = (Vec::new(), self.origins.clone(), self.free..);
        let mut park = |index, steps: &mut Vec<_>| {
            let place = free.next().expect("the range has no end");
            steps.push((index, place));
            place
        };
        let is_entered = |index| self.entering.iter().any(|it| it.index == index);
        for element in &self.leaving {
            if origins.contains_key(&element.index) || is_entered(element.index) {
                park(element.index, &mut steps);
            }
        }
        let sources: HashSet<_> = origins.values().copied().collect();
        let (vacant, taken): (Vec<_>, Vec<_>) =
            origins.keys().partition(|it| !sources.contains(it));
        // What the chains from the vacant places leave is cycles.
        for start in vacant.into_iter().chain(taken) {
            let is_cycle = sources.contains(&start) && origins.contains_key(&start);
            let parked = is_cycle.then(|| park(start, &mut steps));
            let mut to = start;
            while let Some(from) = origins.remove(&to) {
                steps.push((parked.filter(|_| from == start).unwrap_or(from), to));
                to = from;
            }
        }
        steps
    }
}

/// The instances whose addresses differ in one index, as places in the plan's changes.
type Column = BTreeMap<usize, usize>;

/// Each index in an address, with the text before and after it.
fn indexes(address: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    let steps = reference::steps(address).into_iter();
    steps.filter_map(move |step| {
        let index = step.strip_prefix('[')?.strip_suffix(']')?.parse().ok()?;
        let start = step.as_ptr() as usize - address.as_ptr() as usize;
        Some((&address[..start], index, &address[start + step.len()..]))
    })
}

/// The module instance that declares a counted address, and its name there.
fn split(counted: &str) -> (&str, &str) {
    match counted.rmatch_indices('.').nth(1) {
        Some((dot, _)) => (&counted[..dot], &counted[dot + 1..]),
        None => ("", counted),
    }
}

/// What each `count` refers to, by address without keys. Equal references count one list.
fn lists(plan: &Plan) -> HashMap<String, u64> {
    let mut all = HashMap::default();
    for (path, module) in plan.configuration.modules() {
        let resources = module
            .resources
            .iter()
            .map(|it| (it.address.clone(), &it.count));
        let calls = (module.calls.iter()).map(|(name, it)| (format!("module.{name}"), &it.count));
        let counts = resources
            .chain(calls)
            .filter_map(|(name, it)| Some((name, it.as_ref()?)));
        let counts: HashMap<String, &Expression> = counts.collect();
        for (name, count) in &counts {
            // `length(a.b)` counts what `a.b` does.
            let other = count.references.iter().find_map(|it| counts.get(&it.0));
            let references = &other.unwrap_or(count).references;
            if !references.is_empty() {
                let texts = Vec::from_iter(references.iter().map(|it| &it.0));
                all.insert(address::in_module(&path, name), hash(texts));
            }
        }
    }
    all
}

/// What the values of one column say.
struct Reading<'a> {
    changes: BTreeMap<usize, Change<'a>>,
    origins: BTreeMap<usize, usize>,
    /// The attribute that tells its elements apart best.
    label: String,
    is_name: bool,
    /// A name stays with the index, as a subnet's range may. No move then keeps the object.
    is_bound: bool,
}

fn read<'a>(plan: &Plan<'a>, column: &Column) -> Result<Option<Reading<'a>>> {
    let mut changes = BTreeMap::new();
    for (&index, &at) in column
        .iter()
        .filter(|it| !plan.changes.headings[*it.1].is_routine)
    {
        changes.insert(index, plan.changes.get(at)?);
    }
    let is_plain = |value: &Value| value.is_wholly_known() && !value.is_blank();
    let mut names = BTreeSet::new();
    for change in changes.values() {
        names.extend(change.after().members().iter().filter_map(|(name, new)| {
            let old = change.before().at(name);
            let is_inferred = change.delta.inferred.iter().any(|it| it == name);
            (is_plain(new) && is_plain(old) && new != old && !is_inferred).then_some(&**name)
        }));
    }
    let sides = |side: for<'c> fn(&'c Change<'a>) -> &'c Value<'a>| {
        let all = changes.iter().map(move |(&index, it)| (index, side(it)));
        all.filter(|(_, value)| !value.is_null())
    };
    // An edit of every element, made at the same time, tells none apart.
    names.retain(|name| {
        let old: HashSet<_> = sides(|it| it.before()).map(|it| it.1.at(name)).collect();
        sides(|it| it.after()).any(|(_, new)| old.contains(new.at(name)))
    });
    let key = |value: &Value| hash(Vec::from_iter(names.iter().map(|name| value.at(name))));
    let mut old: HashMap<u64, Option<usize>> = HashMap::default();
    for (index, value) in sides(|it| it.before()) {
        (old.entry(key(value)).and_modify(|it| *it = None)).or_insert(Some(index));
    }
    let found = sides(|it| it.after()).filter_map(|(to, it)| Some((to, (*old.get(&key(it))?)?)));
    let origins: BTreeMap<_, _> = found.filter(|(to, from)| to != from).collect();
    let is_one_to_one = HashSet::from_iter(origins.values()).len() == origins.len();
    let Some(first) = changes
        .values()
        .next()
        .filter(|_| is_one_to_one && !origins.is_empty())
    else {
        return Ok(None);
    };
    let is_name = |name: &str| identity::role(&first.type_name, None, name) == Role::Name;
    let is_bound = changes.values().any(|it| it.moved_from().is_some())
        || origins.iter().any(|(to, from)| {
            let (old, new) = (changes[from].before(), &changes[to]);
            new.after().members().iter().any(|(name, value)| {
                let is_inferred = new.delta.inferred.iter().any(|it| it == name);
                is_name(name) && is_plain(value) && !is_inferred && value != old.at(name)
            })
        });
    let Some(label) = names.iter().min_by_key(|it| (!is_name(it), **it != "tags")) else {
        return Ok(None);
    };
    Ok(Some(Reading {
        label: label.to_string(),
        is_name: is_name(label),
        is_bound,
        origins,
        changes,
    }))
}

/// `paired` has the addresses that a `moved` block is for.
pub fn find<'a>(plan: &Plan<'a>, paired: &HashSet<&str>) -> Result<Vec<Shift<'a>>> {
    let headings = &plan.changes.headings;
    let is_object = |it: &Heading| it.mode == Mode::Managed && it.deposed.is_empty();
    let may_reorder = headings.iter().filter(|it| it.action.replaces()).count() <= MOST_REORDERED;
    let is_end = |it: &Heading| matches!(it.action, Action::Create | Action::Delete);
    let is_edit = |it: &Heading| it.action == Action::Update || it.action.replaces();
    let has = |test: &dyn Fn(&Heading) -> bool| {
        (headings.iter()).any(|it| test(it) && it.address.contains('['))
    };
    if !has(&is_edit) || !has(&|it| is_end(it) || may_reorder && it.action.replaces()) {
        return Ok(Vec::new());
    }
    let mut counted: BTreeMap<&str, BTreeMap<&str, Column>> = BTreeMap::new();
    for (at, heading) in headings.iter().enumerate().filter(|it| is_object(it.1)) {
        for (start, index, rest) in indexes(&heading.address) {
            let columns = counted.entry(start).or_default();
            columns.entry(rest).or_default().insert(index, at);
        }
    }

    // By module instance, old indexes and new indexes; and then by list.
    let (lists, mut families) = (lists(plan), BTreeMap::<_, BTreeMap<_, Vec<_>>>::new());
    for (&start, columns) in &counted {
        let all = || {
            columns
                .values()
                .flatten()
                .map(|(&index, &at)| (index, &headings[at]))
        };
        let without = |action| all().filter(move |it| it.1.action != action).map(|it| it.0);
        let [old, new] =
            [Action::Create, Action::Delete].map(|it| BTreeSet::from_iter(without(it)));
        if !all().any(|it| paired.contains(&*it.1.address)) {
            let list = lists.get(&reference::without_keys(start)).ok_or(start);
            let family = families.entry((split(start).0, old, new)).or_default();
            family.entry(list).or_default().push(start);
        }
    }

    let mut shifts = Vec::new();
    for ((_, old, new), family) in families {
        let (mut found, mut is_bound) = (Vec::new(), false);
        for starts in family.into_values() {
            let columns = || starts.iter().flat_map(|it| counted[it].values());
            let mut readings = Vec::new();
            for column in columns() {
                let count = |test: &dyn Fn(&Heading) -> bool| {
                    column.values().filter(|&&at| test(&headings[at])).count()
                };
                let is_reordered = may_reorder && count(&|it| it.action.replaces()) > 1;
                if old != new && count(&is_edit) > 0 || is_reordered {
                    readings.extend(read(plan, column)?.filter(|it| old != new || it.is_name));
                }
            }
            is_bound |= readings.iter().any(|it| it.is_bound);
            let Some(mut shift) = agreed(&readings, &old, &new) else {
                continue;
            };
            let members = columns()
                .flat_map(|it| it.values())
                .map(|&at| &headings[at]);
            let shown = members.filter(|it| if old == new { is_edit(it) } else { is_end(it) });
            shift.affected = shown.map(|it| it.address.to_string()).collect();
            shift.counted = starts.iter().map(|it| it.to_string()).collect();
            found.push(shift);
        }
        shifts.extend(found.into_iter().filter(|_| !is_bound));
    }
    // A module that shifts takes all that is in it along.
    let outer: HashSet<_> = shifts.iter().flat_map(|it| it.counted.clone()).collect();
    shifts.retain(|it| !indexes(&it.counted[0]).any(|(start, ..)| outer.contains(start)));
    Ok(shifts)
}

/// The shift that all columns of one list agree on.
fn agreed<'a>(
    readings: &[Reading<'a>],
    old: &BTreeSet<usize>,
    new: &BTreeSet<usize>,
) -> Option<Shift<'a>> {
    let origins = &readings.iter().max_by_key(|it| it.origins.len())?.origins;
    let mut all = readings.iter().flat_map(|it| &it.origins);
    if !all.all(|(to, from)| origins.get(to) == Some(from)) {
        return None;
    }
    let sources: HashSet<_> = origins.values().collect();
    let element = |index: usize, is_old: bool| {
        let named = readings.iter().filter_map(|it| {
            let change = it.changes.get(&index)?;
            let side = if is_old {
                change.before()
            } else {
                change.after()
            };
            let length = label(side, &it.label)?.len();
            Some(((!it.is_name, length), change, &it.label))
        });
        let best = named.min_by_key(|it| it.0);
        let label = best.map(|(_, change, name)| (change.clone(), name.clone()));
        Element { index, label }
    };
    let leaves =
        |it: &&usize| !sources.contains(it) && (origins.contains_key(it) || !new.contains(it));
    let enters =
        |it: &&usize| !origins.contains_key(it) && (sources.contains(it) || !old.contains(it));
    Some(Shift {
        counted: Vec::new(),
        leaving: old
            .iter()
            .filter(leaves)
            .map(|&it| element(it, true))
            .collect(),
        entering: new
            .iter()
            .filter(enters)
            .map(|&it| element(it, false))
            .collect(),
        affected: Vec::new(),
        free: old.last().max(new.last())? + 1,
        origins: origins.clone(),
    })
}

/// The text of an attribute, or of its `Name` if it holds tags.
pub fn label<'v>(object: &'v Value, attribute: &str) -> Option<&'v str> {
    let value = object.at(attribute);
    value.as_str().or_else(|| value.at("Name").as_str())
}
