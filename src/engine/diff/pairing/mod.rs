//! Which old element of a list or set goes with which new one, as the engines decide it.
//!
//! Pairing works on symbols: small numbers that are equal exactly when the elements are.

mod subsequence;
mod symbols;

use foldhash::{HashMap, HashSet};

pub(crate) use symbols::{Fingerprints, Symbol, symbols};

use crate::dialect::Dialect;

/// One line of a comparison, by positions in the old and the new collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair {
    Removed(usize),
    Added(usize),
    Both(usize, usize),
}

/// The rules for lists that differ between releases.
#[derive(Clone, Copy)]
pub(crate) struct ListRules {
    equal_lengths_by_index: bool,
    additions_take_kept_elements: bool,
}

impl ListRules {
    pub(crate) fn of(dialect: Dialect) -> Self {
        Self {
            equal_lengths_by_index: dialect.pairs_equal_length_lists_by_index(),
            additions_take_kept_elements: dialect.pairs_additions_with_kept_elements(),
        }
    }
}

/// Pairs elements that have the same position.
pub(crate) fn by_index(before: usize, after: usize) -> impl Iterator<Item = Pair> {
    (0..before.max(after)).map(move |index| match (index < before, index < after) {
        (true, true) => Pair::Both(index, index),
        (true, false) => Pair::Removed(index),
        (false, _) => Pair::Added(index),
    })
}

/// Pairs the elements of two lists. `related` says whether two unequal elements that face each
/// other are one element, edited.
pub(crate) fn list(
    before: &[Symbol],
    after: &[Symbol],
    rules: ListRules,
    related: impl Fn(usize, usize) -> bool,
) -> Vec<Pair> {
    let same_length = before.len() == after.len();
    if before == after || rules.equal_lengths_by_index && same_length && loses_any(before, after) {
        return by_index(before.len(), after.len()).collect();
    }
    let mut pairs = Vec::with_capacity(before.len().max(after.len()));
    let (mut old, mut new) = (0, 0);
    let common = subsequence::longest_common(before, after);
    for anchor in common.into_iter().map(Some).chain([None]) {
        let in_gap = |list: &[Symbol], index: usize| {
            list.get(index)
                .is_some_and(|&symbol| Some(symbol) != anchor)
        };
        while in_gap(before, old) {
            if in_gap(after, new) && related(old, new) {
                pairs.push(Pair::Both(old, new));
                new += 1;
            } else {
                pairs.push(Pair::Removed(old));
            }
            old += 1;
        }
        while in_gap(after, new) {
            if rules.additions_take_kept_elements && old < before.len() && related(old, new) {
                pairs.push(Pair::Both(old, new));
                old += 1;
            } else {
                pairs.push(Pair::Added(new));
            }
            new += 1;
        }
        if anchor.is_some() {
            // An addition may have taken the anchor's old element, and every one after it.
            pairs.push(if old < before.len() {
                Pair::Both(old, new)
            } else {
                Pair::Added(new)
            });
            (old, new) = (old + 1, new + 1);
        }
    }
    pairs
}

fn loses_any(before: &[Symbol], after: &[Symbol]) -> bool {
    let kept: HashSet<Symbol> = after.iter().copied().collect();
    before.iter().any(|symbol| !kept.contains(symbol))
}

/// Pairs the equal elements of two sets: old ones in order, then additions. A new element that is
/// `None` equals nothing.
///
/// Elements can look alike once their unknown parts are left out. The first old one then stands
/// for all the new ones, and is paired with the last.
pub(crate) fn set(before: &[Symbol], after: &[Option<Symbol>]) -> Vec<Pair> {
    let mut unpaired: HashMap<Symbol, usize> = (after.iter().enumerate())
        .filter_map(|(index, symbol)| Some(((*symbol)?, index)))
        .collect();
    let mut pairs = Vec::with_capacity(before.len().max(after.len()));
    for (old, symbol) in before.iter().enumerate() {
        pairs.push(
            unpaired
                .remove(symbol)
                .map_or(Pair::Removed(old), |new| Pair::Both(old, new)),
        );
    }
    for (new, symbol) in after.iter().enumerate() {
        if symbol.is_none_or(|symbol| unpaired.contains_key(&symbol)) {
            pairs.push(Pair::Added(new));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::Pair::{Added, Both, Removed};
    use super::*;

    fn rules(equal_lengths_by_index: bool, additions_take_kept_elements: bool) -> ListRules {
        ListRules {
            equal_lengths_by_index,
            additions_take_kept_elements,
        }
    }

    /// The definition: every old element is tried against every new one.
    fn set_by_every_pair(before: &[Symbol], after: &[Option<Symbol>]) -> Vec<Pair> {
        let mut taken = vec![false; after.len()];
        let mut pairs = Vec::new();
        for (old, &symbol) in before.iter().enumerate() {
            let mut pair = Removed(old);
            for new in 0..after.len() {
                if !taken[new] && after[new] == Some(symbol) {
                    (taken[new], pair) = (true, Both(old, new));
                }
            }
            pairs.push(pair);
        }
        pairs.extend((0..after.len()).filter(|&new| !taken[new]).map(Added));
        pairs
    }

    proptest! {
        #[test]
        fn sets_agree_with_trying_every_pair(
            before in vec(0..8usize, 0..10),
            after in vec(proptest::option::of(0..8usize), 0..10),
        ) {
            prop_assert_eq!(set(&before, &after), set_by_every_pair(&before, &after));
        }

        #[test]
        fn lists_show_each_element_once_and_in_order(
            before in vec(0..5usize, 0..10),
            after in vec(0..5usize, 0..10),
            (by_index, take_kept, related) in any::<(bool, bool, bool)>(),
        ) {
            let (mut olds, mut news) = (Vec::new(), Vec::new());
            for pair in list(&before, &after, rules(by_index, take_kept), |_, _| related) {
                if let Removed(old) | Both(old, _) = pair {
                    olds.push(old);
                }
                if let Added(new) | Both(_, new) = pair {
                    news.push(new);
                }
            }
            prop_assert!(olds.into_iter().eq(0..before.len()));
            prop_assert!(news.into_iter().eq(0..after.len()));
        }
    }

    #[test]
    fn equal_lengths_pair_by_index_unless_nothing_is_lost() {
        let pairs = |after| list(&[1, 2], after, rules(true, false), |_, _| false);
        assert_eq!(pairs(&[2, 3]), [Both(0, 0), Both(1, 1)]);
        assert_eq!(pairs(&[2, 1]), [Removed(0), Both(1, 0), Added(1)]);
    }

    #[test]
    fn an_addition_can_take_the_element_that_follows_it() {
        let pairs = |take_kept| list(&[1], &[2, 1], rules(false, take_kept), |_, _| true);
        assert_eq!(pairs(false), [Added(0), Both(0, 1)]);
        assert_eq!(pairs(true), [Both(0, 0), Added(1)]);
    }
}
