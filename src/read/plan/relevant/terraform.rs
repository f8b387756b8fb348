//! The odd order that Terraform gives `relevant_attributes`.
//!
//! Terraform runs Go's stable sort over the list it prints, but compares the entries at the same
//! positions of the original list, which never moves. The result is repeatable and not sorted, and
//! depends on each step of that sort: insertion in runs of 20, then Kim and Kutzner's SymMerge.

use std::ops::Range;

use crate::address::{Key, Mode, ResourceAddress};
use crate::error::Result;
use crate::read::plan::{self, wire};
use crate::value::{Value, quote};

/// `items` has one entry for each of `stored`.
pub fn shuffle<T>(items: &mut [T], stored: &[wire::RelevantAttribute]) -> Result<()> {
    let keys = stored.iter().map(sort_key).collect::<Result<Vec<_>>>()?;
    Shuffle { keys: &keys, items }.run();
    Ok(())
}

/// Text that orders as Go's debug form of the entry does. What all entries share is left out.
fn sort_key(stored: &wire::RelevantAttribute) -> Result<String> {
    let quoted = |text: &str| quote::to_string(quote::go, text);
    let key = |key: &Key| match key {
        Key::Int(index) => index.to_string(),
        Key::String(text) => quoted(text),
        Key::None | Key::Unknown => "addrs".into(),
    };
    let address = ResourceAddress::parse(&stored.resource)?;
    let calls: Vec<_> = address
        .module
        .calls
        .iter()
        .map(|call| format!("{}{}}}", quoted(call.name), key(&call.key)))
        .collect();
    let module = if calls.is_empty() {
        "(nil)".into()
    } else {
        format!("{{{}}}", calls.join(", "))
    };
    let mode = match address.mode {
        Mode::Data => 'D',
        Mode::Ephemeral => 'E',
        Mode::Managed => 'M',
    };
    let steps = stored
        .path
        .steps
        .iter()
        .zip(plan::path(&stored.path)?)
        .map(|(step, value)| match value {
            Value::String(name) if step.name.is_some() => format!("cty.Get{}", quoted(&name)),
            Value::String(key) => format!("cty.IndexString{}", quoted(&key)),
            Value::Int(index) => format!("cty.IndexNumber{index})"),
            _ => "cty.Index".into(),
        });
    let (type_name, name, path) = (
        quoted(address.type_name),
        quoted(address.name),
        steps.collect::<Vec<_>>().join(", "),
    );
    Ok(format!(
        "{module}{mode}{type_name}{name}{}}}{{{path}}}",
        key(&address.key)
    ))
}

struct Shuffle<'a, T> {
    keys: &'a [String],
    items: &'a mut [T],
}

impl<T> Shuffle<'_, T> {
    fn less(&self, a: usize, b: usize) -> bool {
        self.keys[a] < self.keys[b]
    }

    fn run(&mut self) {
        let (length, mut run) = (self.items.len(), 20);
        for next in 0..length {
            let mut at = next;
            while at % run > 0 && self.less(at, at - 1) {
                self.items.swap(at, at - 1);
                at -= 1;
            }
        }
        while run < length {
            for start in (0..length - run).step_by(2 * run) {
                self.merge(start, start + run, length.min(start + 2 * run));
            }
            run *= 2;
        }
    }

    fn merge(&mut self, start: usize, split: usize, end: usize) {
        if start == split || split == end {
            return;
        }
        if split - start == 1 {
            let to = search(split..end, |at| self.less(at, start));
            return self.items[start..to].rotate_left(1);
        }
        if end - split == 1 {
            let to = search(start..split, |at| !self.less(split, at));
            return self.items[to..end].rotate_right(1);
        }
        let middle = start.midpoint(end);
        let mirror = middle + split;
        let candidates = if split > middle {
            mirror - end..middle
        } else {
            start..split
        };
        let left = search(candidates, |at| !self.less(mirror - 1 - at, at));
        let right = mirror - left;
        self.items[left..right].rotate_left(split - left);
        self.merge(start, left, middle);
        self.merge(middle, right, end);
    }
}

/// A binary search whose probes are fixed, since `is_before` is not monotonic here.
fn search(mut range: Range<usize>, is_before: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let probe = range.start.midpoint(range.end);
        if is_before(probe) {
            range.start = probe + 1
        } else {
            range.end = probe
        }
    }
    range.start
}
