//! Destroys and creates that are one object under a new address.

pub mod blocks;
pub mod doubts;
mod identity;
mod inferred;
mod order;
pub mod pairing;
mod pool;
mod renames;
pub mod shifts;
mod twins;
pub mod unpaired;

use foldhash::{HashMap, HashSet};
use inferred::Inferred;
use pairing::{Matcher, Pair};
use pool::Pool;
use shifts::Shift;
use unpaired::Reason;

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
    /// The pairs that too little speaks for, in the same order.
    pub doubtful: Vec<Pair>,
    /// The destroys and creates that fit, but not one to one.
    pub ambiguous: Vec<usize>,
    /// The other destroys of a type that is created.
    pub unpaired: Vec<(usize, Reason)>,
    pub shifts: Vec<Shift<'a>>,
}

fn is_candidate(heading: &Heading, action: Action) -> bool {
    heading.action == action && heading.mode == Mode::Managed && heading.deposed.is_empty()
}

/// Finds the moves and the shifts of a plan whose values are in clear.
pub fn find<'a>(plan: &Plan<'a>) -> Result<Moves<'a>> {
    let mut moves = renamed(plan)?;
    let paired = moves.pairs.iter().flat_map(|it| [it.from, it.to]);
    let paired = paired.map(|at| moves.changes[at].address()).collect();
    moves.shifts = shifts::find(plan, &paired)?;
    let shifted: HashSet<_> = moves
        .shifts
        .iter()
        .flat_map(|it| &it.affected)
        .map(|it| &**it)
        .collect();
    (moves.unpaired).retain(|(at, _)| !shifted.contains(moves.changes[*at].address()));
    Ok(moves)
}

/// Pairs the destroys and creates.
fn renamed<'a>(plan: &Plan<'a>) -> Result<Moves<'a>> {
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
    let found = pair(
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
    Ok(Moves { changes, ..found })
}

fn pair<'p>(
    plan: &'p Plan,
    headings: &[&Heading],
    changes: &'p [Change<'p>],
    inferred: &'p Inferred<'p>,
) -> Result<Moves<'static>> {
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

    let destroys = (0..changes.len()).filter(|&at| is_candidate(headings[at], Action::Delete));
    let tainted = tainted(plan, destroys.clone().map(|at| &*headings[at].address))?;
    let (pools, pool_of) = pools(plan, headings, changes, &tainted);
    let mut matcher = Matcher::new(changes, inferred, &links.all, &references, pools, pool_of);
    let rounds = order::rounds(&links, &references);
    rounds.iter().for_each(|round| matcher.round(round));
    doubts::judge(changes, &links.all, &references, &mut matcher.pairs);

    // What the values left open may follow the rest of its module.
    let (old, new): (Vec<_>, Vec<_>) =
        (matcher.open()).partition(|&at| changes[at].action() == Action::Delete);
    if !old.is_empty() && !new.is_empty() {
        let certain = matcher.pairs.iter().filter(|it| it.doubt.is_none());
        let certain = certain.map(|it| (it.from, it.to));
        let counterparts = renames::counterparts(changes, certain, [&old, &new]);
        if !counterparts.is_empty() {
            matcher.follow(counterparts);
            rounds.iter().for_each(|round| matcher.round(round));
            doubts::judge(changes, &links.all, &references, &mut matcher.pairs);
        }
    }

    let (ambiguous, open): (Vec<_>, Vec<_>) =
        matcher.open().partition(|&at| matcher.is_ambiguous[at]);
    let mut unpaired = unpaired::reasons(&matcher, changes, &open);
    let creates = headings
        .iter()
        .filter(|it| is_candidate(it, Action::Create));
    let created: HashSet<_> = creates.map(|it| (&it.provider, &it.type_name)).collect();
    for at in destroys.filter(|&at| matcher.pool_of[at].is_none()) {
        let heading = headings[at];
        if created.contains(&(&heading.provider, &heading.type_name)) {
            unpaired.push(match tainted.contains(&*heading.address) {
                true => (at, Reason::Tainted),
                false => (at, Reason::OtherProviderConfiguration),
            });
        }
    }
    unpaired.sort_by_key(|it| it.0);
    matcher.pairs.sort_by_key(|pair| pair.from);
    let (pairs, doubtful) = (matcher.pairs.into_iter()).partition(|it| it.doubt.is_none());
    Ok(Moves {
        pairs,
        doubtful,
        ambiguous,
        unpaired,
        ..Moves::default()
    })
}

/// The destroys of each type and provider configuration, and the pool of each destroy and create.
fn pools<'p>(
    plan: &'p Plan,
    headings: &[&Heading],
    changes: &'p [Change],
    tainted: &HashSet<&str>,
) -> (Vec<Pool<'p>>, Vec<Option<usize>>) {
    // JSON doesn't say which configuration a removed block had.
    let extension = plan.origin.plan_writer.and(plan.extension.as_ref());
    let aliases = extension.and_then(|it| it.provider_aliases.as_ref());
    let kind = |at: usize| {
        let change = &changes[at];
        let alias = aliases.and_then(|aliases| aliases.get(&*change.address));
        (&change.provider, &change.type_name, alias)
    };
    let with = |action| (0..changes.len()).filter(move |&at| is_candidate(headings[at], action));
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
    (pools, pool_of)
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
