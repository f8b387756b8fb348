//! Spreads independent resources over threads and keeps their order.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use rayon::prelude::*;

use crate::error::Result;

/// Resources in one piece of work. With fewer than this in all, no thread is started.
const BATCH: usize = 128;

pub fn is_worth_it(resources: usize) -> bool {
    resources > BATCH
}

/// Calls `work` on consecutive ranges of `0..len`. Of several errors, the first in order is returned.
pub fn batches<T: Send>(
    len: usize,
    work: impl Fn(Range<usize>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if !is_worth_it(len) {
        return Ok(vec![work(0..len)?]);
    }
    let results: Vec<Result<T>> = (0..len.div_ceil(BATCH))
        .into_par_iter()
        .map(|batch| work(batch * BATCH..len.min((batch + 1) * BATCH)))
        .collect();
    results.into_iter().collect()
}

/// Calls `work` for each index of `0..len`.
pub fn map<T: Send>(len: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    map_with(len, |index, _| work(index))
}

/// Calls `work` with each item and its index, so that the item is freed on the same thread.
pub fn map_owned<T: Send, R: Send>(items: Vec<T>, work: impl Fn(usize, T) -> R + Sync) -> Vec<R> {
    let work = |(index, item)| work(index, item);
    match is_worth_it(items.len()) {
        true => (items.into_par_iter().enumerate().with_min_len(BATCH / 2))
            .map(work)
            .collect(),
        false => items.into_iter().enumerate().map(work).collect(),
    }
}

/// Like [`map`], and lends `work` a buffer that it may reuse.
pub fn map_with<T: Send>(
    len: usize,
    work: impl Fn(usize, &mut Vec<u8>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let batches = batches(len, |range| {
        let mut scratch = Vec::new();
        range
            .map(|index| work(index, &mut scratch))
            .collect::<Result<Vec<T>>>()
    })?;
    Ok(batches.into_iter().flatten().collect())
}

/// Runs two jobs, side by side if they are large enough to be worth a thread.
pub fn join<A: Send, B: Send>(
    large: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if large { rayon::join(a, b) } else { (a(), b()) }
}

/// [`join`] for any number of jobs.
pub fn each<T: Sync, R: Send>(
    large: bool,
    jobs: &[T],
    work: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    match large {
        true => jobs.par_iter().with_max_len(1).map(work).collect(),
        false => jobs.iter().map(work).collect(),
    }
}

/// A stable sort that makes each key once.
pub fn sort_by_key<T: Send, K: Ord + Send>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    match is_worth_it(items.len()) {
        true => items.par_sort_by_cached_key(key),
        false => items.sort_by_cached_key(key),
    }
}

/// For each index, the first one that has an equal key, or itself if it has no key. The keys are
/// large, and hashing them is most of the work.
pub fn first_equals<K: Hash + Eq>(
    len: usize,
    key: impl Fn(usize) -> Option<K> + Sync,
) -> Result<Vec<usize>> {
    let hasher = RandomState::default();
    let hashes = map(len, |index| Ok(key(index).map(|key| hasher.hash_one(key))))?;
    let mut by_hash = HashMap::<_, Vec<usize>>::default();
    let first = |(index, hash): (usize, Option<u64>)| {
        let Some(hash) = hash else {
            return index;
        };
        let earlier = by_hash.entry(hash).or_default();
        let equal = earlier
            .iter()
            .copied()
            .find(|&other| key(other) == key(index));
        equal.unwrap_or_else(|| {
            earlier.push(index);
            index
        })
    };
    Ok(hashes.into_iter().enumerate().map(first).collect())
}
