//! The order that OpenTofu gives `relevant_attributes`.
//!
//! It sorts by resource alone, with Go's unstable sort. Where one resource has several attributes,
//! their order is repeatable but depends on every swap of that sort, Peters's pattern-defeating
//! quicksort with Go's thresholds. No other sort gives the same bytes.

use std::ops::Range;

use super::RelevantAttribute;
use crate::dialect::Dialect;

pub fn sort(items: &mut [RelevantAttribute], dialect: Dialect) {
    let shifts = if dialect.sort_scatters_as_go_1_24() {
        [13, 7, 17]
    } else {
        [13, 17, 5]
    };
    let length = items.len();
    Quicksort { items, shifts }.sort(0..length, bit_length(length));
}

/// From this length on, the pivot is a median of medians, and a few misplaced items are moved.
const LONG: usize = 50;

fn bit_length(number: usize) -> u32 {
    usize::BITS - number.leading_zeros()
}

struct Quicksort<'s, 'a> {
    items: &'s mut [RelevantAttribute<'a>],
    shifts: [u32; 3],
}

impl Quicksort<'_, '_> {
    fn less(&self, a: usize, b: usize) -> bool {
        self.items[a].resource < self.items[b].resource
    }

    /// `patience` is how many lopsided splits are put up with.
    fn sort(&mut self, mut range: Range<usize>, mut patience: u32) {
        let (mut balanced, mut untouched) = (true, true);
        while range.len() > 12 {
            if patience == 0 {
                return self.heapsort(range);
            }
            if !balanced {
                self.scatter(range.clone());
                patience -= 1;
            }
            let (pivot, looks_sorted) = self.pivot(range.clone());
            if balanced && untouched && looks_sorted && self.mend(range.clone()) {
                return;
            }
            let start = range.start;
            let repeats_last_pivot = start > 0 && !self.less(start - 1, pivot);
            self.items.swap(start, pivot);
            if repeats_last_pivot {
                range.start = self
                    .split(start + 1..range.end, |this, at| !this.less(start, at))
                    .0;
                continue;
            }
            let (boundary, swaps) =
                self.split(start + 1..range.end, |this, at| this.less(at, start));
            self.items.swap(start, boundary - 1);
            let (left, right) = (start..boundary - 1, boundary..range.end);
            let left_is_shorter = left.len() <= right.len();
            let shorter = if left_is_shorter {
                left.len()
            } else {
                right.len() + 1
            };
            (balanced, untouched) = (shorter >= range.len() / 8, swaps == 0);
            let (first, rest) = if left_is_shorter {
                (left, right)
            } else {
                (right, left)
            };
            self.sort(first, patience);
            range = rest;
        }
        // Go inserts here, which is stable.
        self.items[range].sort_by(|a, b| a.resource.cmp(&b.resource));
    }

    /// Moves the items that `goes_left` to the front. Returns where the rest start, and the swaps made.
    fn split(
        &mut self,
        mut open: Range<usize>,
        goes_left: impl Fn(&Self, usize) -> bool,
    ) -> (usize, usize) {
        let mut swaps = 0;
        while !open.is_empty() {
            if goes_left(self, open.start) {
                open.start += 1;
            } else if !goes_left(self, open.end - 1) {
                open.end -= 1;
            } else {
                self.items.swap(open.start, open.end - 1);
                (open, swaps) = (open.start + 1..open.end - 1, swaps + 1);
            }
        }
        (open.start, swaps)
    }

    /// The pivot, and whether the samples were in order. A range that looks reversed is turned round.
    fn pivot(&mut self, range: Range<usize>) -> (usize, bool) {
        let mut inversions = 0;
        let mut median = |mut three: [usize; 3]| {
            for first in [0, 1, 0] {
                if self.less(three[first + 1], three[first]) {
                    three.swap(first, first + 1);
                    inversions += 1;
                }
            }
            three[1]
        };
        let mut samples = [1, 2, 3].map(|quarter| range.start + range.len() / 4 * quarter);
        if range.len() >= LONG {
            samples = samples.map(|at| median([at - 1, at, at + 1]));
        }
        let pivot = median(samples);
        if inversions < 12 {
            return (pivot, inversions == 0);
        }
        self.items[range.clone()].reverse();
        (range.start + range.end - 1 - pivot, true)
    }

    /// Puts up to five misplaced pairs right. Returns whether that left the range sorted.
    fn mend(&mut self, range: Range<usize>) -> bool {
        let mut from = range.start + 1;
        for _ in 0..5 {
            let Some(at) = (from..range.end).find(|&at| self.less(at, at - 1)) else {
                return true;
            };
            if range.len() < LONG {
                break;
            }
            self.items.swap(at, at - 1);
            if at - range.start >= 2 {
                self.bubble((1..at).rev());
            }
            self.bubble(at + 1..range.end);
            from = at;
        }
        false
    }

    /// Swaps each position with the one before it, for as long as they are out of order.
    fn bubble(&mut self, positions: impl Iterator<Item = usize>) {
        for at in positions {
            if !self.less(at, at - 1) {
                break;
            }
            self.items.swap(at, at - 1);
        }
    }

    /// Swaps the three middle items with ones that a xorshift generator picks.
    fn scatter(&mut self, range: Range<usize>) {
        let length = range.len();
        let (mut random, middle) = (length as u64, length / 4 * 2);
        for at in middle - 1..=middle + 1 {
            random ^= random << self.shifts[0];
            random ^= random >> self.shifts[1];
            random ^= random << self.shifts[2];
            let other = (random % (1 << bit_length(length))) as usize % length;
            self.items.swap(range.start + at, range.start + other);
        }
    }

    fn heapsort(&mut self, range: Range<usize>) {
        let heap = &mut self.items[range];
        for root in (0..heap.len().div_ceil(2)).rev() {
            sink(heap, root);
        }
        for last in (0..heap.len()).rev() {
            heap.swap(0, last);
            sink(&mut heap[..last], 0);
        }
    }
}

fn sink(heap: &mut [RelevantAttribute], mut root: usize) {
    loop {
        let mut child = 2 * root + 1;
        if child + 1 < heap.len() && heap[child].resource < heap[child + 1].resource {
            child += 1;
        }
        if child >= heap.len() || heap[root].resource >= heap[child].resource {
            return;
        }
        heap.swap(root, child);
        root = child;
    }
}
