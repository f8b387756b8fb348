//! Works on several plans at once, in their order and in bounded memory.

use std::borrow::Borrow;
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::{Content, Document};
use crate::error::{Error, Result};

/// A batch ends with the item that brings it to this many bytes of plans, or to this many items.
/// So a large plan is nearly alone, and spreads its own resources over the cores.
const BYTES: u64 = 32 << 20;
const ITEMS: usize = 64;
/// As much as a main thread has, which the limits on nesting assume.
const STACK_SIZE: usize = 8 << 20;

pub fn batches<T>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> u64,
) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter().fuse();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0_u64);
        while bytes < BYTES
            && batch.len() < ITEMS
            && let Some(item) = items.next()
        {
            bytes = bytes.saturating_add(size(&item));
            batch.push(item);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

/// These are not rayon's threads: a job may wait for a lock, a plugin or a policy, and one of
/// rayon's that waits inside a job would start another plan on the same stack.
pub fn side_by_side<T: Send, R: Send>(jobs: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    if jobs.len() < 2 {
        return jobs.into_iter().map(work).collect();
    }
    let count = jobs.len().min(rayon::current_num_threads());
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run = || Vec::from_iter(std::iter::from_fn(next).map(|(at, job)| (at, work(job))));
    let mut results = thread::scope(|scope| {
        let start = |_| {
            thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, run)
                .ok()
        };
        let others = Vec::from_iter((1..count).filter_map(start));
        let mut results = run();
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|it| std::panic::resume_unwind(it)),
            );
        }
        results
    });
    results.sort_by_key(|it| it.0);
    results.into_iter().map(|it| it.1).collect()
}

impl Document {
    /// Calls `work` on each plan. The error names every plan that can't be opened. After a first
    /// error, no further batch is worked on.
    pub(crate) fn map_all<R: Send>(
        plans: impl IntoIterator<Item = Result<impl Borrow<Self>>>,
        work: impl Fn(&Self) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (mut results, mut errors) = (Vec::new(), Vec::new());
        for batch in batches(plans, |plan| {
            plan.as_ref().map_or(0, |it| Self::size(it.borrow()))
        }) {
            errors.extend(batch.iter().filter_map(|it| it.as_ref().err().cloned()));
            if errors.is_empty() {
                let plans: Vec<&Self> = batch.iter().flatten().map(|it| it.borrow()).collect();
                match side_by_side(plans, &work)
                    .into_iter()
                    .collect::<Result<Vec<_>>>()
                {
                    Ok(done) => results.extend(done),
                    Err(error) => errors.push(error),
                }
            }
        }
        Error::if_any(errors).map(|()| results)
    }

    /// Roughly that of its JSON.
    fn size(&self) -> u64 {
        match &self.content {
            Content::Json(json) => json.text.len() as u64,
            Content::Plan(saved) => saved.file.wire.resource_changes.len() as u64 * 4096,
            Content::State(_) | Content::Config(_) => 0,
        }
    }
}

impl Error {
    /// One error with a line for each, and the kind of the first.
    pub(crate) fn if_any(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        let mut errors =
            Vec::from_iter(errors.into_iter().filter(|it| seen.insert(it.to_string())));
        if errors.len() < 2 {
            return errors.pop().map_or(Ok(()), Err);
        }
        let lines = Vec::from_iter(errors.iter().map(Self::to_string));
        Err(Self::new(errors[0].kind(), lines.join("\n")))
    }
}
