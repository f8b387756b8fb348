//! The trees of an object before and after, as one value on each line.

use std::collections::{BTreeMap, BTreeSet};

use super::align::align;
use super::format::{Line, Side};
use super::tree::{Node, UNKNOWN};
use crate::report::review::natural;

#[derive(Default)]
pub struct Lines {
    pub lines: Vec<Line>,
    /// A replacement makes a new object from all of its values, so all of them count.
    pub is_replaced: bool,
}

impl Lines {
    pub fn push(&mut self, side: Side, path: &str, value: &str) {
        let path = path.strip_prefix('.').unwrap_or(path);
        self.lines.push(Line {
            side,
            path: path.into(),
            value: value.into(),
        });
    }

    pub fn whole(&mut self, side: Side, path: &str, node: &Node) {
        let start = self.lines.len();
        match node {
            Node::Leaf(value) => self.push(side, path, value),
            Node::Computed { .. } => return,
            Node::Members(members) => {
                for key in keys([members, members]) {
                    self.whole(side, &format!("{path}{key}"), &members[key]);
                }
            }
            Node::List(items) | Node::Set(items) | Node::Text(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.whole(side, &item_path(path, node, index, false), item);
                }
            }
        }
        if self.lines.len() == start && !path.is_empty() {
            let is_object = matches!(node, Node::Members(_));
            self.push(side, path, if is_object { "{}" } else { "[]" });
        }
    }

    pub fn changed(&mut self, path: &str, old: Option<&Node>, new: Option<&Node>) {
        self.pair(path, old, new, false);
    }

    /// `is_element`: only its unchanged scalars tell which of several elements this is.
    fn pair(&mut self, path: &str, old: Option<&Node>, new: Option<&Node>, is_element: bool) {
        match (old, new) {
            (Some(old), Some(new)) if old == new => {
                if self.is_replaced {
                    self.whole(Side::Both, path, new);
                }
            }
            (Some(old), Some(Node::Computed { is_settable: true })) if !self.is_replaced => {
                self.whole(Side::Before, path, old);
                self.push(Side::After, path, UNKNOWN);
            }
            (_, Some(Node::Computed { .. })) => {}
            (Some(Node::Members(old)), Some(Node::Members(new))) => {
                for key in keys([old, new]) {
                    let (path, old, new) = (format!("{path}{key}"), old.get(key), new.get(key));
                    match new {
                        Some(Node::Leaf(value)) if is_element && old == new => {
                            self.push(Side::Both, &path, value);
                        }
                        _ => self.changed(&path, old, new),
                    }
                }
            }
            (Some(Node::List(old)), Some(kind @ Node::List(new)))
            | (Some(Node::Set(old)), Some(kind @ Node::Set(new)))
            | (Some(Node::Text(old)), Some(kind @ Node::Text(new))) => {
                let is_element = old.len().max(new.len()) > 1;
                for (i, j) in align(old, new) {
                    let index = j.or(i).unwrap_or_default();
                    let path = item_path(path, kind, index, !self.is_replaced);
                    self.pair(&path, i.map(|i| &old[i]), j.map(|j| &new[j]), is_element);
                }
            }
            _ => {
                for (side, node) in [(Side::Before, old), (Side::After, new)] {
                    if let Some(node) = node {
                        self.whole(side, path, node);
                    }
                }
            }
        }
    }
}

fn keys(sides: [&BTreeMap<String, Node>; 2]) -> Vec<&String> {
    let keys: BTreeSet<_> = sides.into_iter().flat_map(BTreeMap::keys).collect();
    let mut keys = Vec::from_iter(keys);
    keys.sort_by(|a, b| natural::order(a, b));
    keys
}

/// Positions are left out where the order says as much, so that one more item is one more line.
fn item_path(path: &str, collection: &Node, index: usize, is_excerpt: bool) -> String {
    match collection {
        Node::Set(_) => format!("{path}[*]"),
        Node::Text(_) if is_excerpt => format!("{path}(line {})", index + 1),
        Node::Text(_) => format!("{path}(line)"),
        _ => format!("{path}[{index}]"),
    }
}
