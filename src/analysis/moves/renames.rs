//! What the pairs that are certain say about the addresses of all other objects.

use std::hash::Hash;

use foldhash::HashMap;

use crate::address::{self, Key, ResourceAddress};
use crate::model::Change;

/// From the new to the old. `None` where pairs disagree.
type Origins<New, Old> = HashMap<New, Option<Old>>;

fn learn<New: Hash + Eq, Old: PartialEq + Clone>(all: &mut Origins<New, Old>, new: New, old: Old) {
    let known = all.entry(new).or_insert_with(|| Some(old.clone()));
    known.take_if(|known| *known != old);
}

/// For each open create, the open destroy whose address becomes its own in the way that those of
/// `pairs` do: by the same change of module, and of `[0]` to `["a"]`.
pub fn counterparts(
    changes: &[Change],
    pairs: impl Iterator<Item = (usize, usize)>,
    [destroys, creates]: [&[usize]; 2],
) -> HashMap<usize, usize> {
    let parsed = |at: usize| ResourceAddress::parse(&changes[at].address).ok();
    let (mut modules, mut keys) = (Origins::default(), Origins::default());
    for (old, new) in pairs.filter_map(|(from, to)| parsed(from).zip(parsed(to))) {
        let (mut from, mut to) = (&old.module.calls[..], &new.module.calls[..]);
        while let Some((call, outer)) = to.split_last() {
            learn(
                &mut modules,
                call.path,
                from.last().map_or("", |it| it.path),
            );
            match from.split_last() {
                Some((it, rest)) if (it.name, &it.key) == (call.name, &call.key) => {
                    (from, to) = (rest, outer);
                }
                _ => break,
            }
        }
        if matches!((&old.key, &new.key), (Key::Int(_), Key::String(_))) {
            learn(&mut keys, (new.module.text(), new.key), old.key);
        }
    }
    let open = destroys.iter().filter_map(|&at| {
        let it = parsed(at)?;
        Some(((it.module.text().to_string(), it.block(), it.key), at))
    });
    let open: HashMap<_, _> = open.collect();
    let counterpart = |at: usize| {
        let new = parsed(at)?;
        let path = new.module.text();
        let mut calls = new.module.calls.iter().rev();
        let module = match calls.find_map(|it| Some((it.path, modules.get(it.path)?))) {
            Some((outer, old)) => match path[outer.len()..].strip_prefix('.') {
                Some(inner) => address::in_module((*old)?, inner),
                None => (*old)?.to_string(),
            },
            None => path.to_string(),
        };
        let with = |key: &Key<'_>| {
            let key = match key {
                Key::String(text) => Key::String(text.to_string().into()),
                Key::Int(index) => Key::Int(*index),
                _ => Key::None,
            };
            open.get(&(module.clone(), new.block(), key)).copied()
        };
        let from =
            with(&new.key).or_else(|| with(keys.get(&(path, new.key.clone()))?.as_ref()?))?;
        Some((at, from))
    };
    creates.iter().filter_map(|&at| counterpart(at)).collect()
}
