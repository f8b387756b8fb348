//! Makes one entry of the instances whose changes differ only by their keys.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::Entry;
use super::template::{Slot, Widener, has_placeholder, is_like_placeholder};
use crate::address::{Key, ResourceAddress};

/// An instance is tried against this many of the latest groups, which keeps the time linear.
const MOST_TRIES: usize = 8;
/// After this many instances in a row that joined no group, only the latest group is tried.
const PATIENCE: usize = 32;

/// A key in an address.
#[derive(PartialEq)]
struct InstanceKey {
    /// The module call that it belongs to, without keys; empty for the resource's own.
    owner: String,
    is_index: bool,
    text: String,
}

struct Group {
    entry: usize,
    slots: Vec<Slot>,
}

/// Returns whether any entries were merged. Those that joined another lose their subjects.
pub(super) fn merge(entries: &mut [Entry]) -> bool {
    let mut families = HashMap::<_, Vec<_>>::default();
    for (index, entry) in entries.iter().enumerate() {
        if let Some((blocks, keys)) = family(entry) {
            let owners = Vec::from_iter(keys.iter().map(|key| (key.owner.clone(), key.is_index)));
            let family = (entry.facet, entry.order, entry.parts.len(), blocks, owners);
            families.entry(family).or_default().push((index, keys));
        }
    }
    let families = families.into_values().filter(|members| members.len() > 1);
    let merged = families.map(|members| merge_family(entries, &members));
    merged.sum::<usize>() > 0
}

/// Returns how many entries joined another.
fn merge_family(entries: &mut [Entry], members: &[(usize, Vec<InstanceKey>)]) -> usize {
    let (mut groups, mut misses, mut joined) = (Vec::<Group>::new(), 0, 0);
    for (index, keys) in members {
        if is_ambiguous(&entries[*index]) {
            continue;
        }
        let texts = Vec::from_iter(keys.iter().map(|key| key.text.as_str()));
        let tries = if misses < PATIENCE { MOST_TRIES } else { 1 };
        // The largest first, so that an odd one out doesn't draw others from it.
        let mut latest = Vec::from_iter((0..groups.len()).rev().take(tries));
        latest.sort_by_key(|&at| Reverse(entries[groups[at].entry].subjects.len()));
        let mut latest = latest.into_iter();
        if let Some(at) = latest.find(|&at| join(entries, &mut groups[at], *index, &texts)) {
            groups[at..].rotate_left(1);
            (misses, joined) = (0, joined + 1);
        } else {
            misses += 1;
            let slot = |key: &InstanceKey| Slot::new(placeholder(key), &key.text, key.is_index);
            groups.push(Group {
                entry: *index,
                slots: keys.iter().map(slot).collect(),
            });
        }
    }
    for group in groups {
        let slots = group.slots.iter().zip(&members[0].1);
        let used = slots.filter(|(slot, _)| slot.is_used);
        let notes = used.map(|(slot, key)| {
            let noun = if key.is_index { "index" } else { "key" };
            let whose = if key.owner.is_empty() {
                "own"
            } else {
                "module"
            };
            format!("{} stands for each one's {whose} {noun}", slot.placeholder)
        });
        entries[group.entry].notes.extend(notes);
    }
    joined
}

fn placeholder(key: &InstanceKey) -> String {
    let noun = if key.is_index { "index" } else { "key" };
    match key.owner.as_str() {
        "" => format!("<{noun}>"),
        owner => format!("<{noun}:{owner}>"),
    }
}

/// Whether the user's own text could be taken for a placeholder.
fn is_ambiguous(entry: &Entry) -> bool {
    entry.notes.iter().any(|note| is_like_placeholder(note))
        || (entry.parts.iter()).any(|part| part.edits().any(has_placeholder))
}

/// Moves an entry's subjects to the group, if one template can stand for both.
fn join(entries: &mut [Entry], group: &mut Group, index: usize, keys: &[&str]) -> bool {
    let Ok([template, member]) = entries.get_disjoint_mut([group.entry, index]) else {
        return false;
    };
    if !Widener::widen(template, &mut group.slots, member, keys) {
        return false;
    }
    template.subjects.append(&mut member.subjects);
    true
}

/// The blocks that declare an entry's subjects, and the keys that all of them have.
fn family(entry: &Entry) -> Option<(Vec<String>, Vec<InstanceKey>)> {
    if !entry.is_of_resources() || entry.parts.is_empty() && entry.notes.is_empty() {
        return None;
    }
    let (mut blocks, mut shared) = (Vec::new(), None::<Vec<InstanceKey>>);
    for (_, subject) in &entry.subjects {
        let (block, keys) = split(&subject.address)?;
        blocks.push(block);
        match &mut shared {
            Some(shared) => shared.retain(|key| keys.contains(key)),
            None => shared = Some(keys),
        }
        shared.as_ref().filter(|keys| !keys.is_empty())?;
    }
    blocks.sort_unstable();
    blocks.dedup();
    Some((blocks, shared?))
}

/// An address without its keys, and the keys. `None` if it has none.
fn split(address: &str) -> Option<(String, Vec<InstanceKey>)> {
    if !address.contains('[') {
        return None;
    }
    let address = ResourceAddress::parse(address).ok()?;
    let key = |owner: &str, key: &Key| {
        let (is_index, text) = match key {
            Key::Int(index) => (true, index.to_string()),
            Key::String(text) => (false, text.to_string()),
            Key::None | Key::Unknown => return None,
        };
        Some(InstanceKey {
            owner: owner.into(),
            is_index,
            text,
        })
    };
    let (mut block, mut keys) = (String::new(), Vec::new());
    for call in &address.module.calls {
        block.extend(["module.", call.name]);
        keys.extend(key(&block, &call.key));
        block.push('.');
    }
    block.extend([address.mode.prefix(), address.type_name, ".", address.name]);
    keys.extend(key("", &address.key));
    Some((block, keys))
}
