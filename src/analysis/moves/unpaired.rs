//! Why a destroy is not paired, although the plan creates an object of its type.

use foldhash::HashMap;

use super::pairing::Matcher;
use crate::model::{Action, Change};

/// How many creates of each kind a destroy is compared with, to find the nearest.
const COMPARED: usize = 8;

pub enum Reason {
    /// The nearest create, and the attributes that must agree and don't.
    Differs(usize, Vec<String>),
    /// The nearest create has no value that could tell.
    Blank(usize),
    NoCreateLeft,
    Tainted,
    OtherProviderConfiguration,
}

/// `open` has the destroys and the creates that are left, and have a pool.
pub fn reasons(matcher: &Matcher, changes: &[Change], open: &[usize]) -> Vec<(usize, Reason)> {
    // From the likeliest to the least likely: the same name and key, the same name, any.
    let shelves = |at: usize| {
        let (change, pool) = (&changes[at], matcher.pool_of[at]);
        let key = change.index.as_ref().map(ToString::to_string);
        let name = Some(&*change.name);
        [
            (pool, name, Some(key)),
            (pool, name, None),
            (pool, None, None),
        ]
    };
    let with = |action| {
        open.iter()
            .copied()
            .filter(move |&at| changes[at].action() == action)
    };
    let mut creates: HashMap<_, Vec<usize>> = HashMap::default();
    for at in with(Action::Create) {
        (shelves(at).into_iter()).for_each(|it| creates.entry(it).or_default().push(at));
    }
    let reason = |from: usize| {
        let near = shelves(from).map(|it| creates.get(&it));
        let near = near
            .into_iter()
            .flatten()
            .flat_map(|it| it.iter().take(COMPARED));
        let compared = near.map(|&to| (to, matcher.obstacles(from, to)));
        match compared.min_by_key(|(_, names)| names.len()) {
            Some((to, names)) if names.is_empty() => Reason::Blank(to),
            Some((to, names)) => Reason::Differs(to, names),
            None => Reason::NoCreateLeft,
        }
    };
    with(Action::Delete).map(|at| (at, reason(at))).collect()
}
