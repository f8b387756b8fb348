//! The longest common subsequence that the engines choose, without their quadratic table.
//!
//! Of the many longest subsequences, theirs is the one found by walking back from the ends of both
//! lists: take equal elements, else drop the last new element if that loses nothing, else drop
//! the last old one. The walk asks only "does this new element add to the length?", and two
//! cheaper structures can answer that: Myers' frontiers when the lists are alike, and rows of bits
//! when they are not.

use foldhash::{HashMap, HashSet};

use super::Symbol;

/// Frontiers take memory in the square of the number of edits: 16 MB at this many.
const MAX_FRONTIER_EDITS: usize = 2048;

/// How many rows of bits are kept at each level of the walk; the others are computed again.
const KEPT_ROWS: usize = 256;

/// The elements that both lists keep, in order.
pub(super) fn longest_common(before: &[Symbol], after: &[Symbol]) -> Vec<Symbol> {
    let (before, after) = without_strangers(before, after);
    let mut walk = EditSearch::new(&before, &after);
    if !walk.by_frontiers(MAX_FRONTIER_EDITS) {
        walk.by_bit_rows(KEPT_ROWS);
    }
    walk.finish()
}

/// Drops elements that the other list lacks, which makes a complete rewrite cheap.
///
/// An old stranger sends the walk back through the new list, and so decides ties. The first of
/// each run stays for that reason.
fn without_strangers(before: &[Symbol], after: &[Symbol]) -> (Vec<Symbol>, Vec<Symbol>) {
    let in_before: HashSet<Symbol> = before.iter().copied().collect();
    let in_after: HashSet<Symbol> = after.iter().copied().collect();
    let (mut before, mut after) = (before.to_vec(), after.to_vec());
    before.dedup_by(|next, kept| !in_after.contains(next) && !in_after.contains(kept));
    after.retain(|symbol| in_before.contains(symbol));
    (before, after)
}

/// The walk from the ends of both lists. Its slices are what is still to be walked.
struct EditSearch<'a> {
    before: &'a [Symbol],
    after: &'a [Symbol],
    taken: Vec<Symbol>,
}

impl<'a> EditSearch<'a> {
    fn new(before: &'a [Symbol], after: &'a [Symbol]) -> Self {
        Self {
            before,
            after,
            taken: Vec::new(),
        }
    }

    fn finish(mut self) -> Vec<Symbol> {
        self.taken.reverse();
        self.taken
    }

    /// Walks until `stop` old elements remain. `needs_last` is given the remaining lengths, and
    /// says whether their common subsequence would be shorter without the last new element.
    fn back_to(&mut self, stop: usize, mut needs_last: impl FnMut(usize, usize) -> bool) {
        while self.before.len() > stop
            && let ([before @ .., old], [after @ .., new]) = (self.before, self.after)
        {
            if old == new {
                self.taken.push(*old);
                (self.before, self.after) = (before, after);
            } else if needs_last(self.before.len(), self.after.len()) {
                self.before = before;
            } else {
                self.after = after;
            }
        }
    }

    /// Does the whole walk, or nothing if the lists are more than `max_edits` apart.
    fn by_frontiers(&mut self, max_edits: usize) -> bool {
        let Some(mut frontiers) = frontiers(self.before, self.after, max_edits) else {
            return false;
        };
        // Each dropped element is one edit, so each question goes to the next frontier down.
        self.back_to(0, |old, new| {
            !frontiers
                .pop()
                .is_some_and(|frontier| frontier.reaches(old, new - 1))
        });
        true
    }

    fn by_bit_rows(&mut self, kept_rows: usize) {
        let mut matches = Matches::new(self.after);
        let first = vec![u64::MAX; self.after.len().div_ceil(64)];
        self.through_rows(0, first, &mut matches, kept_rows);
    }

    /// Walks back to `start` old elements, given the row for that many. Bit `j` of a row is clear
    /// where new element `j` lengthens the common subsequence.
    fn through_rows(
        &mut self,
        start: usize,
        mut row: Vec<u64>,
        matches: &mut Matches,
        kept: usize,
    ) {
        if self.after.is_empty() || self.before.len() <= start {
            return;
        }
        row.truncate(self.after.len().div_ceil(64));
        let symbols = &self.before[start..];
        let stride = symbols.len().div_ceil(kept);
        let mut rows = Vec::new();
        for stretch in symbols.chunks(stride) {
            rows.push(row.clone());
            for &symbol in stretch {
                matches.advance(&mut row, symbol);
            }
        }
        if stride == 1 {
            rows.push(row);
            self.back_to(start, |old, new| {
                rows[old - start][(new - 1) / 64] >> ((new - 1) % 64) & 1 == 0
            });
        } else {
            for (index, row) in rows.into_iter().enumerate().rev() {
                self.through_rows(start + index * stride, row, matches, kept);
            }
        }
    }
}

/// How far a fixed number of edits gets. Entry `i` is the most old elements that can be consumed
/// when `i` of the edits are removals and the others additions.
struct Frontier(Vec<usize>);

impl Frontier {
    /// Whether these edits turn the first `old` elements into the first `new` ones.
    fn reaches(&self, old: usize, new: usize) -> bool {
        (self.0.len() - 1 + old)
            .checked_sub(new)
            .filter(|twice_removals| twice_removals % 2 == 0)
            .and_then(|twice_removals| self.0.get(twice_removals / 2))
            .is_some_and(|&furthest| furthest >= old)
    }
}

/// The frontiers for every number of edits that is too few to turn `before` into `after`.
fn frontiers(before: &[Symbol], after: &[Symbol], max_edits: usize) -> Option<Vec<Frontier>> {
    if before.len().abs_diff(after.len()) > max_edits {
        return None;
    }
    let mut frontiers: Vec<Frontier> = Vec::new();
    for edits in 0..=max_edits {
        let previous = frontiers.last().map_or(&[][..], |frontier| &frontier.0);
        let furthest = |removals: usize| {
            let by_addition = previous.get(removals).copied();
            let by_removal = removals.checked_sub(1).map(|fewer| previous[fewer] + 1);
            let old = by_addition.max(by_removal).unwrap_or(0);
            let new = old + edits - 2 * removals;
            let rest = before.iter().skip(old).zip(after.iter().skip(new));
            old + rest.take_while(|(old, new)| old == new).count()
        };
        let frontier = Frontier((0..=edits).map(furthest).collect());
        if frontier.reaches(before.len(), after.len()) {
            return Some(frontiers);
        }
        frontiers.push(frontier);
    }
    None
}

/// Where each symbol stands in the new list.
struct Matches {
    positions: HashMap<Symbol, Vec<usize>>,
    /// Ready-made bits for symbols too frequent to spell out each time; there are at most 64.
    frequent: HashMap<Symbol, Vec<u64>>,
    scratch: Vec<u64>,
}

impl Matches {
    fn new(after: &[Symbol]) -> Self {
        let words = after.len().div_ceil(64);
        let mut positions: HashMap<Symbol, Vec<usize>> = HashMap::default();
        for (position, &symbol) in after.iter().enumerate() {
            positions.entry(symbol).or_default().push(position);
        }
        let frequent = positions
            .extract_if(|_, positions| positions.len() > words)
            .map(|(symbol, positions)| {
                let mut bits = vec![0; words];
                toggle(&mut bits, &positions);
                (symbol, bits)
            })
            .collect();
        Self {
            positions,
            frequent,
            scratch: vec![0; words],
        }
    }

    /// Turns a row into the row for one more old element.
    fn advance(&mut self, row: &mut [u64], symbol: Symbol) {
        if let Some(bits) = self.frequent.get(&symbol) {
            add_matches(row, bits);
        } else if let Some(positions) = self.positions.get(&symbol) {
            toggle(&mut self.scratch, positions);
            add_matches(row, &self.scratch);
            toggle(&mut self.scratch, positions);
        }
    }
}

fn toggle(bits: &mut [u64], positions: &[usize]) {
    for position in positions {
        bits[position / 64] ^= 1 << (position % 64);
    }
}

/// The bit-parallel recurrence `row = (row + (row & matches)) | (row & !matches)`.
fn add_matches(row: &mut [u64], matches: &[u64]) {
    let mut carry = false;
    for (word, &matched) in row.iter_mut().zip(matches) {
        let sum;
        (sum, carry) = word.carrying_add(*word & matched, carry);
        *word = sum | (*word & !matched);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    /// The definition: a full table of lengths, walked from its far corner.
    fn by_table(before: &[Symbol], after: &[Symbol]) -> Vec<Symbol> {
        let mut length = vec![vec![0; after.len() + 1]; before.len() + 1];
        for (x, old) in before.iter().enumerate() {
            for (y, new) in after.iter().enumerate() {
                let without_one = length[x][y + 1].max(length[x + 1][y]);
                length[x + 1][y + 1] = if old == new {
                    length[x][y] + 1
                } else {
                    without_one
                };
            }
        }
        let (mut x, mut y, mut common) = (before.len(), after.len(), Vec::new());
        while x > 0 && y > 0 {
            if before[x - 1] == after[y - 1] {
                common.insert(0, before[x - 1]);
                (x, y) = (x - 1, y - 1);
            } else if length[x - 1][y] > length[x][y - 1] {
                x -= 1;
            } else {
                y -= 1;
            }
        }
        common
    }

    fn lists() -> impl Strategy<Value = (Vec<Symbol>, Vec<Symbol>)> {
        (1..40usize, prop_oneof![Just(12usize), Just(200)]).prop_flat_map(|(symbols, length)| {
            (
                vec(0..symbols + 2, 0..length),
                vec(2..symbols + 4, 0..length),
            )
        })
    }

    /// A list, and the same with a few runs replaced. Repeated symbols make ties around each edit.
    fn edited_lists() -> impl Strategy<Value = (Vec<Symbol>, Vec<Symbol>)> {
        let edit = (
            any::<prop::sample::Index>(),
            0..4usize,
            vec(0..8usize, 0..4),
        );
        let list = (1..7usize).prop_flat_map(|symbols| vec(0..symbols, 0..300));
        (list, vec(edit, 0..5)).prop_map(|(before, edits)| {
            let mut after = before.clone();
            for (place, removed, added) in edits {
                let start = place.index(after.len() + 1);
                after.splice(start..after.len().min(start + removed), added);
            }
            (before, after)
        })
    }

    proptest! {
        #[test]
        fn every_method_agrees_with_the_table((before, after) in prop_oneof![lists(), edited_lists()], kept_rows in 2..20usize) {
            let expected = by_table(&before, &after);
            prop_assert_eq!(&longest_common(&before, &after), &expected);

            let mut walk = EditSearch::new(&before, &after);
            prop_assert!(walk.by_frontiers(usize::MAX));
            prop_assert_eq!(&walk.finish(), &expected);

            let mut walk = EditSearch::new(&before, &after);
            walk.by_bit_rows(kept_rows);
            prop_assert_eq!(&walk.finish(), &expected);
        }
    }

    #[test]
    fn a_few_moves_in_a_long_list_need_few_frontiers() {
        let before: Vec<Symbol> = (0..50_000).collect();
        let mut after = before.clone();
        after.swap(10, 49_000);
        assert_eq!(
            frontiers(&before, &after, MAX_FRONTIER_EDITS).map(|all| all.len()),
            Some(4)
        );
        assert_eq!(longest_common(&before, &after).len(), 49_998);
    }

    #[test]
    fn lists_too_far_apart_for_frontiers_agree_with_the_table() {
        let before: Vec<Symbol> = (0..1500).map(|at| at * at % 251).collect();
        let after: Vec<Symbol> = (0..1600).map(|at| (at + 7) * (at + 7) * 9 % 251).collect();
        let (old, new) = without_strangers(&before, &after);
        assert!(old.len() > KEPT_ROWS && frontiers(&old, &new, MAX_FRONTIER_EDITS).is_none());
        assert_eq!(longest_common(&before, &after), by_table(&before, &after));
    }

    #[test]
    fn a_reversed_list_keeps_its_last_old_element() {
        let before: Vec<Symbol> = (0..3000).collect();
        let after: Vec<Symbol> = (0..3000).rev().collect();
        assert_eq!(longest_common(&before, &after), [2999]);
    }
}
