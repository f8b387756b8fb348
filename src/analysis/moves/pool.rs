//! The destroyed objects of one type, indexed by their values so that no create is compared with all.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};

use super::identity::{self, Role};
use crate::embedded;
use crate::model::Change;
use crate::schema::Schema;
use crate::schema::value_schema::ValueSchema;
use crate::value::{Hidden, Type, Value};

pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A condition on an old object.
#[derive(Clone)]
pub struct Clause {
    /// Equal for equal conditions.
    pub key: u64,
    /// Numbers of changes, in order.
    pub objects: Rc<Vec<usize>>,
    /// The object must not be among them.
    pub is_negated: bool,
}

impl Clause {
    pub fn admits(&self, object: usize) -> bool {
        self.objects.binary_search(&object).is_ok() != self.is_negated
    }
}

/// Whether the file was redacted before we read it, and lacks this value or a part of it.
fn is_missing(value: &Value) -> bool {
    matches!(value, Value::Hidden(_)) || value.as_str().is_some_and(Hidden::is_in)
}

/// The text of each scalar in a value, as it would show in another object that refers to it.
pub fn scalars(value: &Value, out: &mut Vec<String>) {
    match value {
        Value::Array(all) => all.iter().for_each(|each| scalars(each, out)),
        Value::Object(all) => all.iter().for_each(|(_, each)| scalars(each, out)),
        _ if value.is_blank() || is_missing(value) => {}
        Value::String(text) => out.push(text.to_string()),
        _ => out.push(value.to_string()),
    }
}

#[derive(Hash)]
enum Fact<'f> {
    IsSet(u64),
    Equals(u64, u64),
    /// The length of an array, or the keys of a map.
    Outline(u64, u64),
    Holds(&'f str),
    Word(&'f str),
}

/// A place in an attribute's value.
#[derive(Clone, Copy)]
struct Place<'s> {
    path: u64,
    value_schema: ValueSchema<'s>,
    /// The schema names it, so the old SDK may have stored `""`, `0` or `false` for null.
    is_declared: bool,
    is_in_set: bool,
    /// JSON may be laid out in another way.
    is_lenient: bool,
    /// The number of the change.
    owner: usize,
}

impl Place<'_> {
    fn member(self, name: &str) -> Self {
        Self {
            path: hash((self.path, name)),
            value_schema: self.value_schema.member(name).0,
            is_declared: self.value_schema.declares_names(),
            ..self
        }
    }

    fn element(self, index: usize) -> Self {
        let is_set = self.value_schema.is_set();
        Self {
            path: hash((self.path, (!is_set).then_some(index))),
            value_schema: self.value_schema.element(index),
            is_declared: false,
            is_in_set: self.is_in_set || is_set,
            ..self
        }
    }

    fn is_unset(self, value: &Value) -> bool {
        let is_zero = value.is_blank() || matches!(value, Value::Bool(false) | Value::Int(0));
        let is_typed =
            self.is_declared && !matches!(self.value_schema, ValueSchema::Typed(Type::Dynamic));
        value.is_null() || is_typed && is_zero
    }

    /// Equal for values that are the same.
    fn summary(self, value: &Value) -> u64 {
        match value {
            Value::Array(elements) => {
                let each = elements.iter().enumerate();
                let mut all: Vec<_> = each.map(|(at, it)| self.element(at).summary(it)).collect();
                if self.value_schema.is_set() {
                    all.sort_unstable();
                }
                hash(all)
            }
            Value::Object(members) => {
                let set = members.iter().filter_map(|(name, member)| {
                    let place = self.member(name);
                    (!place.is_unset(member)).then(|| (name, place.summary(member)))
                });
                hash(set.collect::<Vec<_>>())
            }
            // What is missing can't be said to equal anything.
            _ if is_missing(value) => hash((value, self.owner)),
            Value::String(text) if self.is_lenient => {
                embedded::lossless_json(text).map_or_else(|| hash(value), hash)
            }
            _ => hash(value),
        }
    }

    fn outline(self, value: &Value) -> Fact<'static> {
        let keys = value.members().iter().map(|(key, _)| key);
        let keys: Vec<_> = keys
            .filter(|_| !self.value_schema.declares_names())
            .collect();
        Fact::Outline(self.path, hash((value.elements().len(), keys)))
    }

    fn children(self, value: &Value, mut visit: impl FnMut(Self, &Value)) {
        for (index, element) in value.elements().iter().enumerate() {
            visit(self.element(index), element);
        }
        for (name, member) in value.members() {
            visit(self.member(name), member);
        }
    }

    /// All that is true of an old value.
    fn facts(self, value: &Value, out: &mut Vec<u64>) {
        if !self.is_unset(value) {
            let equals = Fact::Equals(self.path, self.summary(value));
            out.extend([Fact::IsSet(self.path), equals, self.outline(value)].map(hash));
            self.children(value, |place, child| place.facts(child, out));
        }
    }

    /// The facts that the known parts of a new value ask for, each with whether it is negated.
    fn demands(self, value: &Value, out: &mut Vec<(u64, bool)>) {
        if self.is_unset(value) {
            // A set's elements share a path, so another one may have a value there.
            out.extend((!self.is_in_set).then(|| (hash(Fact::IsSet(self.path)), true)));
        } else if value.is_wholly_known() {
            out.push((hash(Fact::Equals(self.path, self.summary(value))), false));
        } else if !value.is_unknown() {
            out.push((hash(self.outline(value)), false));
            self.children(value, |place, child| place.demands(child, out));
        }
    }
}

/// The objects that have each fact about one attribute.
type Column = HashMap<u64, Rc<Vec<usize>>>;

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty())
}

pub struct Pool<'p> {
    changes: &'p [Change<'p>],
    type_name: &'p str,
    schema: Option<&'p Schema>,
    pub destroys: Rc<Vec<usize>>,
    /// Each is made when it is first asked for.
    columns: HashMap<&'p str, Column>,
    roles: HashMap<&'p str, Role>,
    nobody: Rc<Vec<usize>>,
}

impl<'p> Pool<'p> {
    pub fn new(changes: &'p [Change], destroys: Vec<usize>, schema: Option<&'p Schema>) -> Self {
        Self {
            changes,
            type_name: &changes[destroys[0]].type_name,
            schema,
            destroys: destroys.into(),
            columns: HashMap::default(),
            roles: HashMap::default(),
            nobody: Rc::default(),
        }
    }

    pub fn role(&mut self, attribute: &'p str) -> Role {
        let role = || identity::role(self.type_name, self.schema, attribute);
        *self.roles.entry(attribute).or_insert_with(role)
    }

    fn place(&mut self, owner: usize, attribute: &'p str) -> Place<'p> {
        let value_schema = ValueSchema::of(self.schema.map(|schema| &schema.block));
        Place {
            path: 0,
            value_schema: value_schema.member(attribute).0,
            is_declared: true,
            is_in_set: false,
            is_lenient: self.role(attribute) == Role::Setting,
            owner,
        }
    }

    fn old_scalars(&self, object: usize, attribute: &str) -> Vec<String> {
        let (change, mut all) = (&self.changes[object], Vec::new());
        let value = change.before().at(attribute);
        scalars(value, &mut all);
        all
    }

    fn having(&mut self, attribute: &'p str, fact: u64) -> Rc<Vec<usize>> {
        if !self.columns.contains_key(attribute) {
            let (mut column, mut facts) = (Column::default(), Vec::new());
            for &object in self.destroys.clone().iter() {
                let place = self.place(object, attribute);
                place.facts(self.changes[object].before().at(attribute), &mut facts);
                for text in self.old_scalars(object, attribute) {
                    facts.push(hash(Fact::Holds(&text)));
                    facts.extend(words(&text).map(|word| hash(Fact::Word(word))));
                }
                for fact in facts.drain(..) {
                    let objects = Rc::make_mut(column.entry(fact).or_default());
                    if objects.last() != Some(&object) {
                        objects.push(object);
                    }
                }
            }
            self.columns.insert(attribute, column);
        }
        let found = self.columns[attribute].get(&fact);
        found.unwrap_or(&self.nobody).clone()
    }

    /// What the known parts of a create's attribute, or of one member of it, ask of an old object.
    pub fn clauses(
        &mut self,
        create: usize,
        (name, mut value): (&'p str, &Value),
        member: Option<&str>,
    ) -> Vec<Clause> {
        let mut place = self.place(create, name);
        if let Some(member) = member {
            if let [block] = value.elements() {
                (place, value) = (place.element(0), block);
            }
            if value.is_unknown() {
                return Vec::new();
            }
            (place, value) = (place.member(member), value.at(member));
        }
        let mut demands = Vec::new();
        place.demands(value, &mut demands);
        let clauses = demands.into_iter().map(|(fact, is_negated)| Clause {
            key: hash((name, fact, is_negated)),
            objects: self.having(name, fact),
            is_negated,
        });
        clauses.collect()
    }

    /// The objects that have this as a whole value somewhere in an attribute.
    pub fn holding(&mut self, attribute: &'p str, text: &str) -> Rc<Vec<usize>> {
        self.having(attribute, hash(Fact::Holds(text)))
    }

    /// The objects whose attribute has a value of one of some sources: whole, or else quoted.
    pub fn mentioning(&mut self, attribute: &'p str, sources: &[Vec<String>]) -> Vec<usize> {
        let (mut objects, mut seen) = (Vec::new(), HashSet::default());
        for texts in sources.iter().filter(|texts| seen.insert(*texts)) {
            let count = objects.len();
            for text in texts {
                objects.extend(self.holding(attribute, text).iter());
            }
            if objects.len() == count {
                objects.extend(texts.iter().flat_map(|it| self.quoting(attribute, it)));
            }
        }
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    /// The objects that have this inside a longer string, such as a policy.
    fn quoting(&mut self, attribute: &'p str, text: &str) -> Vec<usize> {
        /// A text whose every word is this common tells no objects apart.
        const COMMON: usize = 256;
        let lists = words(text).map(|word| self.having(attribute, hash(Fact::Word(word))));
        let rarest = lists.min_by_key(|list| list.len());
        let rarest = rarest.filter(|list| list.len() <= COMMON);
        let quotes = |old: &String| old.contains(text);
        (rarest.iter().flat_map(|list| list.iter().copied()))
            .filter(|&object| self.old_scalars(object, attribute).iter().any(quotes))
            .collect()
    }
}
