//! Which old element of a list or set is which new one.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::labels::{Labeller, identifier};
use crate::value::Value;

/// Up to this many elements, two lists are aligned by an algorithm that may take quadratic time.
const MOST_ALIGNED: usize = 500;

/// A leaf that more elements than this have says nothing about which is which.
const COMMON: usize = 24;

/// Each element of two sets of objects once, with its counterpart if it has one. Those that only
/// `before` has come first.
pub fn pair_elements<'v, 'a>(
    before: &'v [Value<'a>],
    after: &'v [Value<'a>],
) -> Vec<(Option<&'v Value<'a>>, Option<&'v Value<'a>>)> {
    Pairs::of_collections(before, after, &Labeller::choose(before, after), false)
        .rows(before, after)
}

/// The same for any items: those with equal keys are paired, in their order.
pub fn pair_by_key<'t, T, K: Eq + Hash>(
    before: &'t [T],
    after: &'t [T],
    key: impl Fn(&'t T) -> K,
) -> Vec<(Option<&'t T>, Option<&'t T>)> {
    let mut pairs = Pairs::none(before.len(), after.len());
    pairs.by_key(before, after, |item| Some(key(item)));
    pairs.rows(before, after)
}

/// For each new element, its old one.
pub struct Pairs {
    pub old_of: Vec<Option<usize>>,
    is_kept: Vec<bool>,
}

impl Pairs {
    pub fn none(before: usize, after: usize) -> Self {
        Self {
            old_of: vec![None; after],
            is_kept: vec![false; before],
        }
    }

    /// What is only in `before`, then each item of `after` with its counterpart.
    pub fn rows<'t, T>(
        &self,
        before: &'t [T],
        after: &'t [T],
    ) -> Vec<(Option<&'t T>, Option<&'t T>)> {
        let removed = self.removed().map(|old| (Some(&before[old]), None));
        let others = self.old_of.iter().zip(after);
        removed
            .chain(others.map(|(old, new)| (old.map(|old| &before[old]), Some(new))))
            .collect()
    }

    /// Pairs equal elements, then those that take each other's place.
    pub fn of_scalars(before: &[Value], after: &[Value], is_ordered: bool) -> Self {
        let mut pairs = Self::equal(before, after, is_ordered);
        if is_ordered {
            pairs.by_position(after);
        } else if let (&[old], &[new]) = (
            &Vec::from_iter(pairs.removed())[..],
            &Vec::from_iter(pairs.added())[..],
        ) {
            pairs.join(old, new);
        }
        pairs
    }

    /// Pairs equal elements, then those with one label, then those that are alike, then those with
    /// one [`identifier`].
    pub fn of_collections(
        before: &[Value],
        after: &[Value],
        labeller: &Labeller,
        is_ordered: bool,
    ) -> Self {
        // Two lone elements are paired unread, or nested lists would be hashed again at each level.
        if before.len() == 1 && after.len() == 1 && !labeller.is_identity {
            return Self {
                old_of: vec![Some(0)],
                is_kept: vec![true],
            };
        }
        let mut pairs = Self::equal(before, after, is_ordered);
        if labeller.is_identity {
            pairs.by_key(before, after, |element| labeller.of(element));
        }
        pairs.by_similarity(before, after, if labeller.is_identity { 0.75 } else { 0.5 });
        // The labeller uses an identifier only if every element has its own.
        pairs.by_key(before, after, identifier);
        pairs
    }

    /// In a list, the copies of a repeated element are paired so that few of them move.
    fn equal(before: &[Value], after: &[Value], is_ordered: bool) -> Self {
        let mut pairs = Self::none(before.len(), after.len());
        if is_ordered {
            pairs.by_alignment(before, after);
        }
        pairs.by_key(before, after, Some);
        pairs
    }

    fn by_alignment(&mut self, before: &[Value], after: &[Value]) {
        let head = before
            .iter()
            .zip(after)
            .take_while(|(old, new)| old == new)
            .count();
        let ends = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = ends.take_while(|(old, new)| old == new).count();
        (0..head).for_each(|at| self.join(at, at));
        (1..=tail).for_each(|back| self.join(before.len() - back, after.len() - back));
        let (before, after) = (
            &before[head..before.len() - tail],
            &after[head..after.len() - tail],
        );
        if before.len().min(after.len()) < 2 || before.len() + after.len() > MOST_ALIGNED {
            return;
        }
        // Equal elements get one number, so that each is read only once.
        let mut numbers = HashMap::default();
        let numbered = before.iter().chain(after).enumerate();
        let numbered: Vec<usize> = numbered
            .map(|(at, value)| *numbers.entry(value).or_insert(at))
            .collect();
        let (before, after) = numbered.split_at(before.len());
        for operation in capture_diff_slices(Algorithm::Myers, before, after) {
            if let (DiffTag::Equal, old, new) = operation.as_tag_tuple() {
                old.zip(new)
                    .for_each(|(old, new)| self.join(head + old, head + new));
            }
        }
    }

    /// Between two elements that keep their order, pairs what goes with what comes if they are as many.
    fn by_position(&mut self, after: &[Value]) {
        let in_order = self.in_order();
        let anchors = (0..after.len()).filter(|&new| in_order[new]);
        let mut anchors: Vec<_> = anchors
            .filter_map(|new| Some((self.old_of[new]?, new)))
            .collect();
        anchors.push((self.is_kept.len(), after.len()));
        let (mut old_start, mut new_start) = (0, 0);
        for (old_end, new_end) in anchors {
            let going: Vec<_> = (old_start..old_end)
                .filter(|&old| !self.is_kept[old])
                .collect();
            let coming: Vec<_> = (new_start..new_end)
                .filter(|&new| self.old_of[new].is_none())
                .collect();
            // Documents that face each other are more likely edited than exchanged.
            let is_document = |&new: &usize| {
                after[new]
                    .as_str()
                    .is_some_and(|text| text.contains('\n') || text.starts_with('{'))
            };
            if going.len() == coming.len() || coming.iter().any(is_document) {
                going
                    .into_iter()
                    .zip(coming)
                    .for_each(|(old, new)| self.join(old, new));
            }
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.is_kept.len()).filter(|&old| !self.is_kept[old])
    }

    pub fn added(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.old_of.len()).filter(|&new| self.old_of[new].is_none())
    }

    /// For each new element, whether it is among the most that keep their order. The other paired
    /// ones move. This is the longest increasing subsequence of their old positions.
    pub fn in_order(&self) -> Vec<bool> {
        // For each length, the last element of the best sequence of that length.
        let mut ends: Vec<usize> = Vec::new();
        let mut previous = vec![None; self.old_of.len()];
        for (new, old) in self
            .old_of
            .iter()
            .enumerate()
            .filter(|(_, old)| old.is_some())
        {
            let length = ends.partition_point(|&end| self.old_of[end] < *old);
            previous[new] = ends[..length].last().copied();
            match ends.get_mut(length) {
                Some(end) => *end = new,
                None => ends.push(new),
            }
        }
        let mut in_order = vec![false; self.old_of.len()];
        std::iter::successors(ends.last().copied(), |&new| previous[new])
            .for_each(|new| in_order[new] = true);
        in_order
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.old_of[new], self.is_kept[old]) = (Some(old), true);
    }

    /// Pairs the items that are left and have equal keys, in their order.
    pub fn by_key<'t, T, K: Hash + Eq>(
        &mut self,
        before: &'t [T],
        after: &'t [T],
        key: impl Fn(&'t T) -> Option<K>,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
        for (key, old) in self
            .removed()
            .filter_map(|old| Some((key(&before[old])?, old)))
        {
            waiting.entry(key).or_default().push_back(old);
        }
        for new in self.added().collect::<Vec<_>>() {
            if let Some(old) = key(&after[new]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    /// The most alike first. Only elements that share an uncommon leaf are compared, which keeps this linear.
    fn by_similarity(&mut self, before: &[Value], after: &[Value], threshold: f64) {
        let old_leaves: HashMap<_, _> = self
            .removed()
            .map(|old| (old, leaves(&before[old])))
            .collect();
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::default();
        for (&old, leaves) in &old_leaves {
            leaves
                .iter()
                .for_each(|&leaf| holders.entry(leaf).or_default().push(old));
        }
        let mut candidates = Vec::new();
        for new in self.added() {
            let own = leaves(&after[new]);
            let rivals = own
                .iter()
                .filter_map(|leaf| holders.get(leaf))
                .filter(|holders| holders.len() <= COMMON);
            for old in rivals.flatten().copied().collect::<HashSet<_>>() {
                let similarity = 2.0 * own.intersection(&old_leaves[&old]).count() as f64
                    / (own.len() + old_leaves[&old].len()) as f64;
                candidates.extend((similarity >= threshold).then_some((similarity, old, new)));
            }
        }
        let rank = |&(_, old, new): &(f64, usize, usize)| (old.abs_diff(new), old, new);
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then(rank(a).cmp(&rank(b))));
        for (_, old, new) in candidates {
            if !self.is_kept[old] && self.old_of[new].is_none() {
                self.join(old, new);
            }
        }
    }
}

/// Hashes of the values that are set, each with its path but for the indexes.
fn leaves(value: &Value) -> HashSet<u64> {
    fn gather(value: &Value, path: u64, leaves: &mut HashSet<u64>) {
        let hasher = FixedState::default();
        match value {
            Value::Array(elements) => elements
                .iter()
                .for_each(|element| gather(element, path, leaves)),
            Value::Object(members) if !members.is_empty() => members
                .iter()
                .for_each(|(name, member)| gather(member, hasher.hash_one((path, name)), leaves)),
            Value::Null | Value::Unknown(_) | Value::Bool(false) | Value::Int(0) => {}
            Value::String(text) if text.is_empty() => {}
            _ => drop(leaves.insert(hasher.hash_one((path, value)))),
        }
    }
    let mut leaves = HashSet::default();
    gather(value, 0, &mut leaves);
    leaves
}
