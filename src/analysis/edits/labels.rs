//! What to call the elements of a list or set.

use foldhash::HashSet;

use super::Label;
use crate::value::Value;

/// Members that say which object this is. Two objects that differ in one are seldom the same.
const IDENTIFIERS: [&str; 9] = [
    "name",
    "Name",
    "Sid",
    "key",
    "Key",
    "id",
    "rule_name",
    "device_name",
    "category",
];

/// The first member that says which object this is, and its text. `type` is the last resort: many
/// objects in one list may have the same.
pub fn identifier<'v>(element: &'v Value) -> Option<(&'static str, &'v str)> {
    let mut names = IDENTIFIERS.into_iter().chain(["type"]);
    names.find_map(|name| {
        Some((
            name,
            element.at(name).as_str().filter(|text| !text.is_empty())?,
        ))
    })
}

/// Endings of members that are worth calling an object by, the best first.
const LABELS: [&str; 10] = [
    "name",
    "Name",
    "description",
    "role",
    "_no",
    "number",
    "priority",
    "port",
    "key",
    "type",
];

/// What tells the elements of one collection apart.
pub struct Labeller {
    /// The members that make up an element's label; none if only its position does.
    paths: Vec<Vec<String>>,
    /// The label is an identifier such as `name`, so a new label most likely means a new element.
    pub is_identity: bool,
}

impl Labeller {
    pub fn choose(before: &[Value], after: &[Value]) -> Self {
        let labeller = |paths: &[&[&str]], is_identity| Self {
            paths: paths
                .iter()
                .map(|path| path.iter().map(|&name| name.into()).collect())
                .collect(),
            is_identity,
        };
        let members = after
            .first()
            .or(before.first())
            .map_or(&[][..], Value::members);
        let labels = LABELS.iter().flat_map(|ending| {
            members
                .iter()
                .filter(move |(name, _)| name.ends_with(ending))
                .take(3)
        });
        let candidates = [labeller(&[&["kind"], &["metadata", "name"]], true)]
            .into_iter()
            .chain(IDENTIFIERS.iter().map(|name| labeller(&[&[name]], true)))
            .chain(labels.map(|(name, _)| labeller(&[&[name]], false)));
        let tells_apart = |labeller: &Self, side: &[Value]| {
            let mut seen = HashSet::default();
            side.iter()
                .all(|element| labeller.of(element).is_some_and(|label| seen.insert(label)))
        };
        candidates
            .into_iter()
            .find(|labeller| tells_apart(labeller, before) && tells_apart(labeller, after))
            .unwrap_or(labeller(&[], false))
    }

    pub fn has_labels(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn of(&self, element: &Value) -> Option<Label> {
        let part =
            |path: &Vec<String>| match path.iter().fold(element, |value, name| value.at(name)) {
                Value::String(text) if (1..=80).contains(&text.len()) && !text.contains('\n') => {
                    Some(Label::Name(text.to_string()))
                }
                Value::Int(number) => Some(Label::Number(path.last()?.clone(), *number)),
                _ => None,
            };
        match &self.paths[..] {
            [only] => part(only),
            [kind, name] => match (part(kind)?, part(name)?) {
                (Label::Name(kind), Label::Name(name)) => {
                    Some(Label::Name(format!("{kind}/{name}")))
                }
                _ => None,
            },
            _ => None,
        }
    }
}
