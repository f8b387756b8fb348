//! Destroys and creates that are one object under a new address.

pub mod blocks;
mod identity;
mod inferred;
mod order;
pub mod pairing;
mod pool;
mod twins;

use foldhash::{HashMap, HashSet};
use inferred::Inferred;
use pairing::{Matcher, Pair};
use pool::Pool;

use super::graph::Graph;
use super::graph::links::{Links, Relevance};
use crate::address::Mode;
use crate::error::Result;
use crate::model::{Action, Change, Heading, Plan};
use crate::parallel;

/// What has probably moved in a plan.
#[derive(Default)]
pub struct Moves<'a> {
    /// What the numbers below stand for.
    pub changes: Vec<Change<'a>>,
    /// In the order of their destroys.
    pub pairs: Vec<Pair>,
    /// The destroys and creates that fit, but not one to one.
    pub ambiguous: Vec<usize>,
}

fn is_candidate(heading: &Heading, action: Action) -> bool {
    heading.action == action && heading.mode == Mode::Managed && heading.deposed.is_empty()
}

/// Pairs the destroys and creates of a plan whose values are in clear.
pub fn find<'a>(plan: &Plan<'a>) -> Result<Moves<'a>> {
    let headings = &plan.changes.headings;
    let with = |action| headings.iter().filter(move |it| is_candidate(it, action));
    let destroyed: HashSet<_> = (with(Action::Delete))
        .map(|it| (&it.provider, &it.type_name))
        .collect();
    if !with(Action::Create).any(|it| destroyed.contains(&(&it.provider, &it.type_name))) {
        return Ok(Moves::default());
    }

    let mut places: Vec<_> = (0..headings.len()).collect();
    places.retain(|&at| !headings[at].is_routine && headings[at].deposed.is_empty());
    let mut changes = parallel::map(places.len(), |at| plan.changes.get(places[at]))?;
    let headings: Vec<_> = places.iter().map(|&at| &headings[at]).collect();
    let inferred = Vec::from_iter(changes.iter_mut().map(inferred::take));
    let (pairs, ambiguous) = pair(
        plan,
        &headings,
        &changes,
        &Inferred::new(&changes, &inferred),
    )?;
    for (change, attributes) in changes.iter_mut().zip(inferred) {
        for (name, value) in attributes {
            change.delta.after.insert(name, value);
        }
    }
    Ok(Moves {
        changes,
        pairs,
        ambiguous,
    })
}

fn pair<'p>(
    plan: &'p Plan,
    headings: &[&Heading],
    changes: &'p [Change<'p>],
    inferred: &'p Inferred<'p>,
) -> Result<(Vec<Pair>, Vec<usize>)> {
    let instances = changes.iter().map(Change::address).enumerate();
    let graph = Graph::new(&plan.configuration, plan.extension.as_ref(), instances);
    let mut links = Links::new(graph, |(at, attribute)| {
        let after = changes[at].after();
        if attribute.map_or(after, |it| after.at(it)).is_wholly_known() {
            // Only unknown values are followed, and those can't come from a known one.
            Relevance::Ignored
        } else if changes[at].action() == Action::Read {
            // What a data source will read can't be compared with anything.
            Relevance::Untraced
        } else {
            Relevance::Source
        }
    });
    let references: Vec<_> = (changes.iter().enumerate())
        .map(|change| order::references(&mut links, plan, inferred, change))
        .collect();

    let (pools, pool_of) = pools(plan, headings, changes)?;
    let mut matcher = Matcher::new(changes, inferred, &links.all, &references, pools, pool_of);
    for round in order::rounds(&links, &references) {
        matcher.round(&round);
    }
    matcher.pairs.sort_by_key(|pair| pair.from);
    let ambiguous = (0..changes.len()).filter(|&at| matcher.is_ambiguous[at]);
    let ambiguous = ambiguous.collect();
    Ok((matcher.pairs, ambiguous))
}

/// The destroys of each type and provider configuration, and the pool of each destroy and create.
fn pools<'p>(
    plan: &'p Plan,
    headings: &[&Heading],
    changes: &'p [Change],
) -> Result<(Vec<Pool<'p>>, Vec<Option<usize>>)> {
    // JSON doesn't say which configuration a removed block had.
    let extension = plan.origin.plan_writer.and(plan.extension.as_ref());
    let aliases = extension.and_then(|it| it.provider_aliases.as_ref());
    let kind = |at: usize| {
        let change = &changes[at];
        let alias = aliases.and_then(|aliases| aliases.get(&*change.address));
        (&change.provider, &change.type_name, alias)
    };
    let with = |action| (0..changes.len()).filter(move |&at| is_candidate(headings[at], action));
    let tainted = tainted(plan, with(Action::Delete).map(|at| &*headings[at].address))?;
    let mut kinds: HashMap<_, [Vec<usize>; 2]> = HashMap::default();
    for at in with(Action::Delete).filter(|&at| !tainted.contains(&*headings[at].address)) {
        kinds.entry(kind(at)).or_default()[0].push(at);
    }
    for at in with(Action::Create) {
        kinds.entry(kind(at)).and_modify(|sides| sides[1].push(at));
    }
    let (mut pools, mut pool_of) = (Vec::new(), vec![None; changes.len()]);
    for [destroys, creates] in kinds.into_values().filter(|sides| !sides[1].is_empty()) {
        (destroys.iter().chain(&creates)).for_each(|&at| pool_of[at] = Some(pools.len()));
        let of = changes[destroys[0]].type_of();
        let schema = plan.origin.schemas.get(of.provider, of.kind, of.name);
        pools.push(Pool::new(changes, destroys, schema));
    }
    Ok((pools, pool_of))
}

/// The engine replaces a tainted object wherever it is moved to.
fn tainted<'t>(plan: &Plan, addresses: impl Iterator<Item = &'t str>) -> Result<HashSet<&'t str>> {
    let (addresses, mut tainted): (HashSet<_>, _) = (addresses.collect(), HashSet::default());
    for module in plan.prior_state.iter().flat_map(|state| state.modules()) {
        for (at, heading) in module.resources.headings.iter().enumerate() {
            if let Some(&address) = addresses.get(&*heading.address)
                && heading.deposed.is_empty()
                && module.resources.get(at)?.is_tainted
            {
                tainted.insert(address);
            }
        }
    }
    Ok(tainted)
}
