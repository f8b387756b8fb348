//! A redacted value in one spelling: documents opened, sets sorted, and nothing unset or ignored.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use foldhash::HashMap;

use super::Filters;
use crate::analysis::edits::{EditPath, Element, Label, Labeller, Segment, same, spelling};
use crate::embedded::{self, Layer};
use crate::schema::value_schema::ValueSchema;
use crate::text::visible;
use crate::value::{Path, Step, Value, quote};

pub const UNKNOWN: &str = "(known after apply)";

/// The members by which a path names a set's element, the best first. Stored files have these
/// names, so the list is part of the format and can't follow the one in `edits`.
const LABELS: [&str; 5] = ["name", "key", "id", "device_name", "description"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tree {
    Leaf(String),
    /// An unknown that the provider may fill in. `is_settable` if the configuration can too.
    Computed {
        is_settable: bool,
    },
    /// By the text that each adds to the path, such as `.name` or `(json)`.
    Members(BTreeMap<String, Tree>),
    List(Vec<Tree>),
    /// A sorted set of scalars.
    Set(Vec<Tree>),
    /// The lines of a text.
    Text(Vec<Tree>),
}

#[derive(Clone, Copy)]
struct Place<'s> {
    value_schema: ValueSchema<'s>,
    layer: Layer,
    is_in_document: bool,
    /// The value before redaction. Only globs see it.
    clear: &'s Value<'s>,
}

pub struct Builder<'b> {
    pub filters: &'b Filters,
    /// What globs see as the address.
    pub address: &'b str,
    pub is_legacy_sdk: bool,
    /// The paths that force replacement, which are never ignored.
    pub forcing: &'b [Path],
    /// The attributes that have a finding, which are never ignored.
    pub judged: &'b [String],
}

/// The path to the value that is being built.
#[derive(Default)]
struct Trail {
    /// With redacted keys, as in `Builder::forcing`.
    steps: Vec<Step>,
    /// With clear keys and labels. For a set's only block, the first has its label, as the file
    /// prints it, and the second leaves it out, as `review` does.
    paths: [EditPath; 2],
}

pub fn quoted(text: &str) -> String {
    visible(&quote::to_string(quote::go, text)).into()
}

impl Builder<'_> {
    /// `None` if all of it is ignored.
    pub fn build(&self, value: &Value, clear: &Value, value_schema: ValueSchema) -> Option<Tree> {
        if self.has_globs() && value != clear {
            self.filters
                .has_hidden_from_globs
                .store(true, Ordering::Relaxed);
        }
        let place = Place {
            value_schema,
            layer: Layer::default(),
            is_in_document: false,
            clear: if self.sees_clear() { clear } else { value },
        };
        let mut trail = Trail::default();
        (!self.is_ignored(&trail)).then(|| self.tree(value, place, &mut trail))
    }

    /// The two sides of a change. A hidden value is the same on both if only ignored parts of it differ.
    pub fn build_sides(
        &self,
        shown: [&Value; 2],
        clear: [&Value; 2],
        value_schema: ValueSchema,
    ) -> [Option<Tree>; 2] {
        let build = |values: [&Value; 2]| {
            [0, 1].map(|at| {
                self.build(values[at], clear[at], value_schema)
                    .filter(|_| !values[at].is_null())
            })
        };
        let mut sides = build(shown);
        if let [Some(old), Some(new)] = &mut sides
            && self.sees_clear()
            && shown != clear
            && let [Some(clear_old), Some(clear_new)] = build(clear)
        {
            drop_ignored_changes(old, new, [&clear_old, &clear_new]);
        }
        sides
    }

    fn has_globs(&self) -> bool {
        !self.filters.ignored.is_empty()
    }

    fn sees_clear(&self) -> bool {
        self.has_globs() && self.filters.ignores_by_clear_values
    }

    fn forces(&self, trail: &Trail) -> bool {
        let mut paths = self.forcing.iter().map(Path::steps);
        paths.any(|path| path.starts_with(&trail.steps) || trail.steps.starts_with(path))
    }

    fn is_ignored(&self, trail: &Trail) -> bool {
        let [path, other] = &trail.paths;
        let is_covered = |path| self.filters.ignored.cover_edit(self.address, path);
        let is_judged = |name: &String| path.attribute().is_none_or(|own| own == name);
        (is_covered(path) || other != path && is_covered(other))
            && !self.forces(trail)
            && !self.judged.iter().any(is_judged)
    }

    /// Calls `build` one step further down, unless that place is ignored.
    fn below(
        &self,
        trail: &mut Trail,
        step: Step,
        segments: impl FnOnce() -> [Segment; 2],
        build: impl FnOnce(&mut Trail) -> Option<Tree>,
    ) -> Option<Tree> {
        trail.steps.push(step);
        if self.has_globs() {
            (trail.paths.iter_mut().zip(segments()))
                .for_each(|(path, segment)| path.0.push(segment));
        }
        let tree = (!self.is_ignored(trail)).then(|| build(trail)).flatten();
        trail.steps.pop();
        trail.paths.iter_mut().for_each(|path| drop(path.0.pop()));
        tree
    }

    fn tree(&self, value: &Value, mut place: Place, trail: &mut Trail) -> Tree {
        place.value_schema = place.value_schema.checked(value);
        match value {
            Value::Object(_) => self.members(value, place, trail),
            Value::Array(elements) => self.elements(elements, place, trail),
            Value::String(text) => self.string(text, place, trail),
            Value::Unknown(_) => Tree::Leaf(UNKNOWN.into()),
            Value::Hidden(hidden) => {
                self.filters
                    .has_met_withheld
                    .fetch_or(!hidden.is_sensitive(), Ordering::Relaxed);
                Tree::Leaf(hidden.to_string())
            }
            Value::Decimal(digits) => Tree::Leaf(visible(digits).into()),
            scalar => Tree::Leaf(scalar.to_string()),
        }
    }

    fn members(&self, object: &Value, place: Place, trail: &mut Trail) -> Tree {
        let (value_schema, mut members) = (place.value_schema, BTreeMap::new());
        let is_attribute = value_schema.declares_names();
        let renamed = place
            .clear
            .members()
            .iter()
            .filter(|(name, _)| self.sees_clear() && object.get(name).is_none());
        let clear_names: HashMap<_, _> = renamed
            .filter_map(|(name, _)| Some((self.filters.redactor.key(name)?, &**name)))
            .collect();
        for (name, value) in object.members() {
            // Releases of the aws provider disagree on whether a statement with no name has this.
            let is_empty_sid = name == "Sid" && value.is_blank() && object.get("Effect").is_some();
            if is_empty_sid
                || value.is_null() && !place.is_in_document
                || is_attribute && same::is_unset(value, self.is_legacy_sdk)
            {
                continue;
            }
            let clear_name = clear_names.get(&**name).copied().unwrap_or(name);
            let inside = Place {
                clear: place.clear.get(clear_name).unwrap_or(value),
                value_schema: value_schema.member(name).0,
                layer: place.layer.deeper(),
                ..place
            };
            let step = Step::Name(self.filters.portable(name).into());
            let key = visible(&step.to_string()).into_owned();
            let segments =
                || [(); 2].map(|()| Segment::Name(self.filters.portable(clear_name).into()));
            let tree = self.below(trail, step, segments, |trail| {
                if value.is_unknown() && may_compute(value_schema, name) && !self.forces(trail) {
                    let is_settable = !value_schema.computes(name);
                    return Some(Tree::Computed { is_settable });
                }
                // A map whose keys are all ignored is like one that is not set.
                let tree = self.tree(value, inside, trail);
                let is_hidden_map = self.sees_clear() && matches!(value, Value::Hidden(hidden) if hidden.is_map);
                let clear = is_hidden_map.then(|| self.tree(inside.clear, inside, trail));
                let is_emptied = matches!(clear.as_ref().unwrap_or(&tree), Tree::Members(left) if left.is_empty());
                (!is_attribute || !is_emptied || inside.value_schema.declares_names())
                    .then_some(tree)
            });
            members.extend(tree.map(|tree| (key, tree)));
        }
        Tree::Members(members)
    }

    fn elements(&self, elements: &[Value], place: Place, trail: &mut Trail) -> Tree {
        let clear = Some(place.clear.elements())
            .filter(|clear| clear.len() == elements.len())
            .unwrap_or(elements);
        let labeller = self.has_globs().then(|| Labeller::choose(&[], clear));
        let is_only_block =
            elements.len() == 1 && matches!(place.value_schema, ValueSchema::Blocks(..));
        let build = |(index, element): (usize, &Value)| {
            let inside = Place {
                clear: &clear[index],
                value_schema: place.value_schema.element(index),
                layer: place.layer.deeper(),
                ..place
            };
            let segments = || {
                let label = labeller
                    .as_ref()
                    .and_then(|labeller| labeller.of(&clear[index]));
                let labels = match label {
                    Some(_) if is_only_block && place.value_schema.is_set() => {
                        [label, Some(Label::Only)]
                    }
                    _ if is_only_block => [Some(Label::Only), Some(Label::Only)],
                    _ => [label.clone(), label],
                };
                labels.map(|label| {
                    Segment::Element(Element {
                        index,
                        is_positional: label.is_none(),
                        label,
                    })
                })
            };
            self.below(trail, Step::Index(index), segments, |trail| {
                Some(self.tree(element, inside, trail))
            })
            .unwrap_or(Tree::Leaf("(ignored)".into()))
        };
        let mut trees: Vec<_> = elements.iter().enumerate().map(build).collect();
        if !place.value_schema.is_set() {
            return Tree::List(trees);
        }
        trees.sort_by_cached_key(without_computed);
        if trees.iter().all(|tree| matches!(tree, Tree::Leaf(_))) {
            return Tree::Set(trees);
        }
        match LABELS.iter().find_map(|member| labels(&trees, member)) {
            Some(labels) => Tree::Members(labels.into_iter().zip(trees).collect()),
            None => Tree::List(trees),
        }
    }

    fn string(&self, text: &str, place: Place, trail: &mut Trail) -> Tree {
        if let Some((mut inner, encoding)) = embedded::open(text, place.layer) {
            inner.read_labels();
            let clear = place
                .clear
                .as_str()
                .filter(|clear| self.sees_clear() && *clear != text);
            let clear = clear.and_then(|clear| embedded::open(clear, place.layer));
            let inside = Place {
                clear: clear.as_ref().map_or(&inner, |(clear, _)| clear),
                value_schema: ValueSchema::Untyped,
                layer: encoding.inside(place.layer),
                is_in_document: true,
            };
            let key = format!("({})", spelling::encoding(encoding));
            return Tree::Members([(key, self.tree(&inner, inside, trail))].into());
        }
        let text = self.filters.portable(text);
        if text.trim_end_matches('\n').contains('\n') {
            let lines = text.split_inclusive('\n');
            return Tree::Text(lines.map(|line| Tree::Leaf(quoted(line))).collect());
        }
        Tree::Leaf(quoted(&text))
    }
}

/// Makes `new` equal to `old` wherever the trees of their clear values are equal.
fn drop_ignored_changes(old: &Tree, new: &mut Tree, clear: [&Tree; 2]) {
    match (old, &mut *new, clear) {
        (_, _, [a, b]) if a == b => new.clone_from(old),
        (Tree::Members(old), Tree::Members(new), [Tree::Members(a), Tree::Members(b)]) => {
            for (key, new) in new {
                if let (Some(old), Some(a), Some(b)) = (old.get(key), a.get(key), b.get(key)) {
                    drop_ignored_changes(old, new, [a, b]);
                }
            }
        }
        _ => {}
    }
}

/// Whether the provider may be the one that left this member unknown.
fn may_compute(value_schema: ValueSchema, name: &str) -> bool {
    match value_schema {
        ValueSchema::Blocks(_, block) if value_schema.declares_names() => {
            block.attribute(name).is_none_or(|found| found.computed)
        }
        _ => value_schema.declares_names(),
    }
}

/// The sort key of a set's element. Computed members are not written, so they must not decide the order.
fn without_computed(tree: &Tree) -> Tree {
    match tree {
        Tree::Members(members) => Tree::Members(
            members
                .iter()
                .filter(|(_, member)| !matches!(member, Tree::Computed { .. }))
                .map(|(key, member)| (key.clone(), without_computed(member)))
                .collect(),
        ),
        Tree::List(trees) => Tree::List(trees.iter().map(without_computed).collect()),
        other => other.clone(),
    }
}

/// A step such as `[https]` for each element, if this member tells them all apart.
fn labels(trees: &[Tree], member: &str) -> Option<Vec<String>> {
    let key = format!(".{member}");
    let label = |tree: &Tree| {
        let Tree::Members(members) = tree else {
            return None;
        };
        let Tree::Leaf(text) = members.get(&key)? else {
            return None;
        };
        let name = text.strip_prefix('"')?.strip_suffix('"')?;
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (name.bytes()).all(|c| c.is_ascii_alphanumeric() || b"-_./:".contains(&c));
        (name.len() <= 80).then(|| format!("[{}]", if is_plain { name } else { text }))
    };
    let labels: Vec<_> = trees.iter().map(label).collect::<Option<_>>()?;
    let distinct: foldhash::HashSet<_> = labels.iter().collect();
    (distinct.len() == labels.len()).then_some(labels)
}
