//! Lines up two lists in linear time. The result decides which lines a stored file has, so it is
//! part of the format and can't follow the pairing in `edits`.

use std::hash::Hash;

use foldhash::HashMap;

/// Every index of each side, in order. Two items share a row if they are equal, or if the old
/// one is being removed just where the new one is being added.
pub fn align<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<(Option<usize>, Option<usize>)> {
    let mut left = HashMap::<&T, [usize; 2]>::default();
    for (side, items) in [old, new].into_iter().enumerate() {
        for item in items {
            left.entry(item).or_default()[side] += 1;
        }
    }
    let (mut rows, mut i, mut j) = (Vec::new(), 0, 0);
    while i < old.len() || j < new.len() {
        let (takes_old, takes_new) = match (old.get(i), new.get(j)) {
            (Some(a), Some(b)) if a == b => (true, true),
            (Some(a), Some(b)) => {
                let is_added = left[b][1] > left[b][0];
                (left[a][0] > left[a][1] || !is_added, is_added)
            }
            (a, b) => (a.is_some(), b.is_some()),
        };
        rows.push((takes_old.then_some(i), takes_new.then_some(j)));
        for (side, is_taken, items, at) in
            [(0, takes_old, old, &mut i), (1, takes_new, new, &mut j)]
        {
            if is_taken {
                left.entry(&items[*at]).or_default()[side] -= 1;
                *at += 1;
            }
        }
    }
    rows
}
