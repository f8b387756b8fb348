//! The trees of an object before and after, as one value on each line.

use std::collections::{BTreeMap, BTreeSet};

use super::align::align;
use super::format::{Line, Side};
use super::tree::{Tree, UNKNOWN};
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

    pub fn whole(&mut self, side: Side, path: &str, tree: &Tree) {
        let start = self.lines.len();
        match tree {
            Tree::Leaf(value) => self.push(side, path, value),
            Tree::Computed { .. } => return,
            Tree::Members(members) => {
                for key in keys([members, members]) {
                    self.whole(side, &format!("{path}{key}"), &members[key]);
                }
            }
            Tree::List(items) | Tree::Set(items) | Tree::Text(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.whole(side, &item_path(path, tree, index, false), item);
                }
            }
        }
        if self.lines.len() == start && !path.is_empty() {
            let is_object = matches!(tree, Tree::Members(_));
            self.push(side, path, if is_object { "{}" } else { "[]" });
        }
    }

    pub fn changed(&mut self, path: &str, old: Option<&Tree>, new: Option<&Tree>) {
        self.pair(path, old, new, false);
    }

    /// An element among others (`is_element`) keeps its unchanged scalars, such as its name, so that
    /// a reader can tell which one changes.
    fn pair(&mut self, path: &str, old: Option<&Tree>, new: Option<&Tree>, is_element: bool) {
        match (old, new) {
            (Some(old), Some(new)) if old == new => {
                if self.is_replaced {
                    self.whole(Side::Both, path, new);
                }
            }
            (Some(old), Some(Tree::Computed { is_settable: true })) if !self.is_replaced => {
                self.whole(Side::Before, path, old);
                self.push(Side::After, path, UNKNOWN);
            }
            (_, Some(Tree::Computed { .. })) => {}
            (Some(Tree::Members(old)), Some(Tree::Members(new))) => {
                for key in keys([old, new]) {
                    let (path, old, new) = (format!("{path}{key}"), old.get(key), new.get(key));
                    match new {
                        Some(Tree::Leaf(value)) if is_element && old == new => {
                            self.push(Side::Both, &path, value);
                        }
                        _ => self.changed(&path, old, new),
                    }
                }
            }
            (Some(Tree::List(old)), Some(kind @ Tree::List(new)))
            | (Some(Tree::Set(old)), Some(kind @ Tree::Set(new)))
            | (Some(Tree::Text(old)), Some(kind @ Tree::Text(new))) => {
                let is_element = old.len().max(new.len()) > 1;
                for (i, j) in align(old, new) {
                    let index = j.or(i).unwrap_or_default();
                    let path = item_path(path, kind, index, !self.is_replaced);
                    self.pair(&path, i.map(|i| &old[i]), j.map(|j| &new[j]), is_element);
                }
            }
            _ => {
                for (side, tree) in [(Side::Before, old), (Side::After, new)] {
                    if let Some(tree) = tree {
                        self.whole(side, path, tree);
                    }
                }
            }
        }
    }
}

fn keys(sides: [&BTreeMap<String, Tree>; 2]) -> Vec<&String> {
    let keys: BTreeSet<_> = sides.into_iter().flat_map(BTreeMap::keys).collect();
    let mut keys = Vec::from_iter(keys);
    keys.sort_by(|a, b| natural::order(a, b));
    keys
}

/// A set's items and a whole text's lines have no positions, so adding one doesn't renumber the rest.
fn item_path(path: &str, collection: &Tree, index: usize, is_excerpt: bool) -> String {
    match collection {
        Tree::Set(_) => format!("{path}[*]"),
        Tree::Text(_) if is_excerpt => format!("{path}(line {})", index + 1),
        Tree::Text(_) => format!("{path}(line)"),
        _ => format!("{path}[{index}]"),
    }
}
