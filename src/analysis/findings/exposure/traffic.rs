//! Sets of traffic, and the exact difference between what two lists of rules let in.

use foldhash::HashSet;

/// Past this many steps for each rule, what is left of a comparison counts as a difference.
const STEPS_PER_RULE: usize = 2000;

/// From the first to the last, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(pub u128, pub u128);

impl Span {
    pub const ALL: Self = Self(0, u128::MAX);

    pub fn meet(self, other: Self) -> Option<Self> {
        let met = Self(self.0.max(other.0), self.1.min(other.1));
        (met.0 <= met.1).then_some(met)
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }

    /// Sorts spans, and joins those that touch.
    pub fn merge(spans: &mut Vec<Self>) {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
    }

    /// Its parts that are in some merged spans.
    pub fn within(self, merged: &[Self]) -> impl Iterator<Item = Self> {
        let first = merged.partition_point(|it| it.1 < self.0);
        merged[first..].iter().map_while(move |it| self.meet(*it))
    }
}

/// A span of sources and a span of services.
pub type Area = [Span; 2];

/// A rule, reduced to what decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    /// The lowest decides, and of two equal ones the one that denies.
    pub priority: i64,
    pub allows: bool,
    pub area: Area,
}

/// Traffic that one list lets in and the other doesn't. Pieces may overlap.
pub struct Piece {
    pub area: Area,
    /// Indexes the list that lets it in.
    pub allowed_by: usize,
    /// Indexes the other list.
    pub denied_by: Option<usize>,
}

#[derive(Clone, Copy)]
struct Entry {
    filter: Filter,
    index: usize,
    /// The other list has the same filter.
    is_shared: bool,
}

/// What `new` lets in and `old` doesn't. Swap them for what is no longer let in.
///
/// It halves the plane until the answer for a part is plain, like a k-d tree.
pub fn difference(new: &[Filter], old: &[Filter]) -> Vec<Piece> {
    let mut steps = STEPS_PER_RULE * (new.len() + old.len());
    let mut parts = vec![([Span::ALL; 2], entries(new, old), entries(old, new))];
    let mut pieces = Vec::new();
    while let Some((area, mut new, mut old)) = parts.pop() {
        steps = steps.saturating_sub(new.len() + old.len());
        keep_deciding(&mut old, area);
        keep_deciding(&mut new, area);
        if old.iter().all(|it| it.filter.allows || it.is_shared) {
            new.retain(|it| !(it.filter.allows && it.is_shared));
        }
        let allows = |it: &Entry| it.filter.allows;
        let was_open = old.iter().all(allows) && old.iter().any(|it| covers(it, area));
        if was_open || !new.iter().any(allows) {
            continue;
        }
        let is_plain =
            new.iter().all(allows) && old.iter().all(|it| !allows(it) && covers(it, area));
        match halves(area, &new, &old).filter(|_| !is_plain && steps > 0) {
            Some([low, high]) => parts.extend([(high, new.clone(), old.clone()), (low, new, old)]),
            None => pieces.extend(new.iter().filter(|it| allows(it)).filter_map(|it| {
                Some(Piece {
                    area: meet(it.filter.area, area)?,
                    allowed_by: it.index,
                    denied_by: old.first().filter(|it| !allows(it)).map(|it| it.index),
                })
            })),
        }
    }
    pieces
}

fn entries(filters: &[Filter], others: &[Filter]) -> Vec<Entry> {
    let others: HashSet<_> = others.iter().collect();
    let entry = |(index, filter): (usize, &Filter)| Entry {
        filter: *filter,
        index,
        is_shared: others.contains(filter),
    };
    let mut entries: Vec<_> = filters.iter().enumerate().map(entry).collect();
    entries.sort_by_key(|it| (it.filter.priority, it.filter.allows));
    entries
}

fn meet(a: Area, b: Area) -> Option<Area> {
    Some([a[0].meet(b[0])?, a[1].meet(b[1])?])
}

fn covers(entry: &Entry, area: Area) -> bool {
    (0..2).all(|axis| entry.filter.area[axis].covers(area[axis]))
}

/// Drops those outside the area, and those behind one that covers it.
fn keep_deciding(entries: &mut Vec<Entry>, area: Area) {
    entries.retain(|it| meet(it.filter.area, area).is_some());
    if let Some(last) = entries.iter().position(|it| covers(it, area)) {
        entries.truncate(last + 1);
    }
}

/// Cuts at the median edge, along the axis on which fewer filters are cut in two.
fn halves(area: Area, new: &[Entry], old: &[Entry]) -> Option<[Area; 2]> {
    let cuts = (0..2).filter_map(|axis| {
        let spans = || new.iter().chain(old).map(|it| it.filter.area[axis]);
        let edges = spans().flat_map(|it| [it.0, it.1.wrapping_add(1)]);
        let mut edges = Vec::from_iter(edges.filter(|&it| area[axis].0 < it && it <= area[axis].1));
        let middle = edges.len().checked_sub(1)? / 2;
        let cut = *edges.select_nth_unstable(middle).1;
        Some((
            spans().filter(|it| it.0 < cut && cut <= it.1).count(),
            axis,
            cut,
        ))
    });
    let (_, axis, cut) = cuts.min()?;
    let (mut low, mut high) = (area, area);
    (low[axis].1, high[axis].0) = (cut - 1, cut);
    Some([low, high])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lets_in(filters: &[Filter], point: Area) -> bool {
        let matching = filters.iter().filter(|it| meet(it.area, point).is_some());
        let first = matching.min_by_key(|it| (it.priority, it.allows));
        first.is_some_and(|it| it.allows)
    }

    #[test]
    fn the_difference_is_that_of_trying_every_packet() {
        let mut state = 1u64;
        let mut next = |bound: u64| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            (state >> 33) % bound
        };
        for _ in 0..2000 {
            let filters = [(); 8].map(|()| Filter {
                priority: next(3) as i64,
                allows: next(3) > 0,
                area: [(); 2].map(|()| {
                    let (a, b) = (next(6).into(), next(6).into());
                    Span(u128::min(a, b), u128::max(a, b))
                }),
            });
            let (new, old) = (&filters[..next(9) as usize], &filters[next(9) as usize..]);
            let pieces = difference(new, old);
            for point in (0..36).map(|it| [Span(it / 6, it / 6), Span(it % 6, it % 6)]) {
                assert_eq!(
                    pieces.iter().any(|it| meet(it.area, point).is_some()),
                    lets_in(new, point) && !lets_in(old, point),
                    "{point:?} {new:?} {old:?}"
                );
            }
        }
    }
}
