//! A redacted value in one spelling: documents opened, sets sorted, and nothing unset or ignored.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use super::Filters;
use crate::analysis::edits::{Labeller, same, spelling};
use crate::embedded::{self, Layer};
use crate::schema::value_schema::ValueSchema;
use crate::text::visible;
use crate::value::{Path, Step, Value, quote};

pub const UNKNOWN: &str = "(known after apply)";

/// Members that name the elements of a set, the best first.
const LABELS: [&str; 5] = ["name", "key", "id", "device_name", "description"];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    Leaf(String),
    /// An unknown that the provider may fill in. `is_settable` if the configuration can too.
    Computed {
        is_settable: bool,
    },
    /// By the text that each adds to the path, such as `.name` or `(json)`.
    Members(BTreeMap<String, Node>),
    List(Vec<Node>),
    /// A sorted set of scalars.
    Set(Vec<Node>),
    /// The lines of a text.
    Text(Vec<Node>),
}

#[derive(Clone, Copy)]
struct Place<'s> {
    value_schema: ValueSchema<'s>,
    layer: Layer,
    is_in_document: bool,
}

pub struct Builder<'b> {
    pub filters: &'b Filters,
    pub address: &'b str,
    pub is_legacy_sdk: bool,
    /// The paths that force replacement, which are never ignored.
    pub forcing: &'b [Path],
}

/// Where the walk is, in the two spellings that `review` lets a glob match.
#[derive(Default)]
struct Trail {
    steps: Vec<Step>,
    spelt: String,
}

pub fn quoted(text: &str) -> String {
    visible(&quote::to_string(quote::go, text)).into()
}

impl Builder<'_> {
    /// `None` if all of it is ignored.
    pub fn build(&self, value: &Value, value_schema: ValueSchema) -> Option<Node> {
        let place = Place {
            value_schema,
            layer: Layer::default(),
            is_in_document: false,
        };
        let mut trail = Trail::default();
        (!self.is_ignored(&trail)).then(|| self.node(value, place, &mut trail))
    }

    fn forces(&self, trail: &Trail) -> bool {
        let mut paths = self.forcing.iter().map(Path::steps);
        paths.any(|path| path.starts_with(&trail.steps) || trail.steps.starts_with(path))
    }

    fn is_ignored(&self, trail: &Trail) -> bool {
        let globs = &self.filters.ignored;
        !globs.is_empty()
            && (globs.cover_path(self.address, &trail.steps)
                || globs.cover_spelt(self.address, trail.spelt.trim_start_matches('.')))
            && !self.forces(trail)
    }

    /// Calls `build` one step further down, unless that place is ignored.
    fn below(
        &self,
        trail: &mut Trail,
        (step, spelt): (Step, &str),
        build: impl FnOnce(&mut Trail) -> Option<Node>,
    ) -> Option<Node> {
        let length = trail.spelt.len();
        trail.steps.push(step);
        trail.spelt += spelt;
        let node = (!self.is_ignored(trail)).then(|| build(trail)).flatten();
        trail.steps.pop();
        trail.spelt.truncate(length);
        node
    }

    fn node(&self, value: &Value, mut place: Place, trail: &mut Trail) -> Node {
        place.value_schema = place.value_schema.checked(value);
        match value {
            Value::Object(_) => self.members(value, place, trail),
            Value::Array(elements) => self.elements(elements, place, trail),
            Value::String(text) => self.string(text, place, trail),
            Value::Unknown(_) => Node::Leaf(UNKNOWN.into()),
            Value::Hidden(hidden) => {
                self.filters
                    .has_met_withheld
                    .fetch_or(!hidden.is_sensitive(), Ordering::Relaxed);
                Node::Leaf(hidden.to_string())
            }
            Value::Decimal(digits) => Node::Leaf(visible(digits).into()),
            scalar => Node::Leaf(scalar.to_string()),
        }
    }

    fn members(&self, object: &Value, place: Place, trail: &mut Trail) -> Node {
        let (value_schema, mut members) = (place.value_schema, BTreeMap::new());
        let is_attribute = value_schema.declares_names();
        for (name, value) in object.members() {
            // Releases of the aws provider disagree on whether a statement with no name has this.
            let is_empty_sid = name == "Sid" && value.is_blank() && object.get("Effect").is_some();
            if is_empty_sid
                || value.is_null() && !place.is_in_document
                || is_attribute && same::is_unset(value, self.is_legacy_sdk)
            {
                continue;
            }
            let inside = Place {
                value_schema: value_schema.member(name).0,
                layer: place.layer.deeper(),
                ..place
            };
            let step = Step::Name(self.filters.portable(name).into());
            let key = visible(&step.to_string()).into_owned();
            let node = self.below(trail, (step, &key), |trail| {
                if value.is_unknown() && may_compute(value_schema, name) && !self.forces(trail) {
                    let is_settable = !value_schema.computes(name);
                    return Some(Node::Computed { is_settable });
                }
                // A map whose keys are all ignored is like one that is not set.
                let node = self.node(value, inside, trail);
                let is_emptied = matches!(&node, Node::Members(left) if left.is_empty());
                (!is_attribute || !is_emptied || inside.value_schema.declares_names())
                    .then_some(node)
            });
            members.extend(node.map(|node| (key, node)));
        }
        Node::Members(members)
    }

    fn elements(&self, elements: &[Value], place: Place, trail: &mut Trail) -> Node {
        let has_globs = !self.filters.ignored.is_empty();
        let labeller = has_globs.then(|| Labeller::choose(&[], elements));
        let build = |(index, element): (usize, &Value)| {
            let inside = Place {
                value_schema: place.value_schema.element(index),
                layer: place.layer.deeper(),
                ..place
            };
            let is_only_block =
                elements.len() == 1 && matches!(place.value_schema, ValueSchema::Blocks(..));
            let spelt = match labeller.as_ref().and_then(|labeller| labeller.of(element)) {
                _ if is_only_block && !place.value_schema.is_set() => String::new(),
                Some(label) => format!("[{}]", spelling::label(&label)),
                None if is_only_block => String::new(),
                None => format!("[{index}]"),
            };
            self.below(trail, (Step::Index(index), &spelt), |trail| {
                Some(self.node(element, inside, trail))
            })
            .unwrap_or(Node::Leaf("(ignored)".into()))
        };
        let mut nodes: Vec<_> = elements.iter().enumerate().map(build).collect();
        if !place.value_schema.is_set() {
            return Node::List(nodes);
        }
        nodes.sort_by_cached_key(without_computed);
        if nodes.iter().all(|node| matches!(node, Node::Leaf(_))) {
            return Node::Set(nodes);
        }
        match LABELS.iter().find_map(|member| labels(&nodes, member)) {
            Some(labels) => Node::Members(labels.into_iter().zip(nodes).collect()),
            None => Node::List(nodes),
        }
    }

    fn string(&self, text: &str, place: Place, trail: &mut Trail) -> Node {
        if let Some((mut inner, encoding)) = embedded::open(text, place.layer) {
            inner.read_labels();
            let inside = Place {
                value_schema: ValueSchema::Untyped,
                layer: encoding.inside(place.layer),
                is_in_document: true,
            };
            let key = format!("({})", spelling::encoding(encoding));
            return Node::Members([(key, self.node(&inner, inside, trail))].into());
        }
        let text = self.filters.portable(text);
        if text.trim_end_matches('\n').contains('\n') {
            let lines = text.split_inclusive('\n');
            return Node::Text(lines.map(|line| Node::Leaf(quoted(line))).collect());
        }
        Node::Leaf(quoted(&text))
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

/// The order of a set must not depend on what is never written.
fn without_computed(node: &Node) -> Node {
    match node {
        Node::Members(members) => Node::Members(
            members
                .iter()
                .filter(|(_, member)| !matches!(member, Node::Computed { .. }))
                .map(|(key, member)| (key.clone(), without_computed(member)))
                .collect(),
        ),
        Node::List(nodes) => Node::List(nodes.iter().map(without_computed).collect()),
        other => other.clone(),
    }
}

/// A step such as `[https]` for each element, if this member tells them all apart.
fn labels(nodes: &[Node], member: &str) -> Option<Vec<String>> {
    let key = format!(".{member}");
    let label = |node: &Node| {
        let Node::Members(members) = node else {
            return None;
        };
        let Node::Leaf(text) = members.get(&key)? else {
            return None;
        };
        let name = text.strip_prefix('"')?.strip_suffix('"')?;
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (name.bytes()).all(|c| c.is_ascii_alphanumeric() || b"-_./:".contains(&c));
        (name.len() <= 80).then(|| format!("[{}]", if is_plain { name } else { text }))
    };
    let labels: Vec<_> = nodes.iter().map(label).collect::<Option<_>>()?;
    let distinct: foldhash::HashSet<_> = labels.iter().collect();
    (distinct.len() == labels.len()).then_some(labels)
}
