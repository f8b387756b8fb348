//! Which old element of a list or set is which new one, and what to call it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use crate::value::Value;

/// Members that say which object this is. Two objects that differ in one are seldom the same.
const NAMES: [&str; 6] = ["name", "Name", "Sid", "key", "Key", "id"];

/// Endings of members that are worth calling an object by, the best first.
const LABELS: [&str; 10] = [
    "name",
    "Name",
    "description",
    "role",
    "_no",
    "number",
    "priority",
    "port",
    "key",
    "type",
];

/// A leaf that more elements than this have says nothing about which is which.
const COMMON: usize = 24;

/// For each new element, its old one.
pub struct Pairs {
    pub old_of: Vec<Option<usize>>,
    pub is_kept: Vec<bool>,
}

impl Pairs {
    /// Pairs only equal elements.
    pub fn equal(before: &[Value], after: &[Value]) -> Self {
        let mut pairs = Self {
            old_of: vec![None; after.len()],
            is_kept: vec![false; before.len()],
        };
        pairs.by_key(|old| Some(&before[old]), |new| Some(&after[new]));
        pairs
    }

    /// Pairs equal elements, then those of one name, then those that are alike.
    pub fn new(before: &[Value], after: &[Value], naming: &Naming) -> Self {
        // Lone elements are one whatever they hold, so lists inside lists aren't read at each level.
        if before.len() == 1 && after.len() == 1 && !naming.is_identity {
            return Self {
                old_of: vec![Some(0)],
                is_kept: vec![true],
            };
        }
        let mut pairs = Self::equal(before, after);
        if naming.is_identity {
            pairs.by_key(|old| naming.of(&before[old]), |new| naming.of(&after[new]));
        }
        pairs.by_likeness(before, after, if naming.is_identity { 0.75 } else { 0.5 });
        pairs
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.is_kept.len()).filter(|&old| !self.is_kept[old])
    }

    pub fn added(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.old_of.len()).filter(|&new| self.old_of[new].is_none())
    }

    pub fn is_reordered(&self) -> bool {
        !self.old_of.iter().flatten().is_sorted()
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.old_of[new], self.is_kept[old]) = (Some(old), true);
    }

    fn by_key<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
        for (key, old) in self.removed().filter_map(|old| Some((old_key(old)?, old))) {
            waiting.entry(key).or_default().push_back(old);
        }
        for new in self.added().collect::<Vec<_>>() {
            if let Some(old) = new_key(new).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    /// The most alike first. Only elements that share an uncommon leaf are compared, which keeps this linear.
    fn by_likeness(&mut self, before: &[Value], after: &[Value], threshold: f64) {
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
                let likeness = 2.0 * own.intersection(&old_leaves[&old]).count() as f64
                    / (own.len() + old_leaves[&old].len()) as f64;
                candidates.extend((likeness >= threshold).then_some((likeness, old, new)));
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

/// What tells the elements of one collection apart.
pub struct Naming {
    /// The members that make up an element's name; none if only its position does.
    paths: Vec<Vec<String>>,
    is_identity: bool,
}

impl Naming {
    pub fn choose(before: &[Value], after: &[Value]) -> Self {
        let naming = |paths: &[&[&str]], is_identity| Self {
            paths: paths
                .iter()
                .map(|path| path.iter().map(|&name| name.into()).collect())
                .collect(),
            is_identity,
        };
        let members = after
            .first()
            .or(before.first())
            .map_or(&[][..], Value::members);
        let labels = LABELS.iter().flat_map(|ending| {
            members
                .iter()
                .filter(move |(name, _)| name.ends_with(ending))
                .take(3)
        });
        let candidates = [naming(&[&["kind"], &["metadata", "name"]], true)]
            .into_iter()
            .chain(NAMES.iter().map(|name| naming(&[&[name]], true)))
            .chain(labels.map(|(name, _)| naming(&[&[name]], false)));
        let tells_apart = |naming: &Self, side: &[Value]| {
            let mut seen = HashSet::default();
            side.iter()
                .all(|element| naming.of(element).is_some_and(|name| seen.insert(name)))
        };
        candidates
            .into_iter()
            .find(|naming| tells_apart(naming, before) && tells_apart(naming, after))
            .unwrap_or(naming(&[], false))
    }

    pub fn of(&self, element: &Value) -> Option<String> {
        let part =
            |path: &Vec<String>| match path.iter().fold(element, |value, name| value.at(name)) {
                value if value.is_blank() => None,
                Value::String(text) if text.len() <= 80 && !text.contains('\n') => {
                    Some(text.to_string())
                }
                Value::Int(number) => Some(format!("{}={number}", path.last()?)),
                _ => None,
            };
        self.paths
            .iter()
            .map(part)
            .collect::<Option<Vec<_>>>()
            .filter(|parts| !parts.is_empty())
            .map(|parts| parts.join("/"))
    }
}
