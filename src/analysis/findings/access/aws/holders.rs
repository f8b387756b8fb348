//! What each role, user, bucket and so on has before and after, and which resources give it that.

use foldhash::HashMap;

use super::documents::{DocumentId, Documents, Source, short};
use crate::analysis::findings::values::only;
use crate::model::{Action, Change};
use crate::value::{Value, hole};

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// The attributes by which other resources name a holder. Findings use the first that is set.
const NAMES: [&str; 9] = [
    "name",
    "bucket",
    "domain_name",
    "function_name",
    "id",
    "key_id",
    "url",
    "arn",
    "group_name",
];

/// What a holder's policies mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// They say what it may do.
    Identity,
    /// They say who may use it.
    Resource,
    /// The same, for a resource that only its own network reaches.
    PrivateResource,
    /// They say who may assume a role.
    Trust,
    /// They only limit what others grant.
    Organization,
}

/// A top-level attribute of one of the changes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'c> {
    pub change: usize,
    pub attribute: &'c str,
}

/// A policy that a holder has.
#[derive(Clone)]
pub struct Held<'c> {
    pub document: DocumentId,
    /// From the policy's text to the holder: a policy, its attachment to a group, a membership.
    pub places: Vec<Place<'c>>,
    pub is_boundary: bool,
}

pub struct Holder<'c> {
    pub kind: Kind,
    /// As the plan has it, if it does.
    pub name: Option<&'c str>,
    /// The change that has the name.
    pub named_in: usize,
    /// The plan has the holder itself, and not only its name.
    pub is_shown: bool,
    pub is_gone: bool,
    pub sides: [Vec<Held<'c>>; 2],
}

/// Names are distinct within a family, such as `role` or `sqs`.
type Name<'c> = (&'c str, String);

pub struct Holders<'c, 'a> {
    pub changes: &'c [Change<'a>],
    pub documents: Documents,
    pub all: Vec<Holder<'c>>,
    /// Several holders have one name if they are in different accounts or regions.
    by_name: HashMap<Name<'c>, Vec<usize>>,
    by_module: HashMap<(Name<'c>, &'c str), usize>,
}

impl<'c, 'a> Holders<'c, 'a> {
    pub fn new(changes: &'c [Change<'a>]) -> Self {
        Self {
            changes,
            documents: Documents::default(),
            all: Vec::new(),
            by_name: HashMap::default(),
            by_module: HashMap::default(),
        }
    }

    pub fn side(&self, change: usize, side: usize) -> &'c Value<'a> {
        [self.changes[change].before(), self.changes[change].after()][side]
    }

    pub fn add(&mut self, kind: Kind, name: Option<&'c str>, named_in: usize) -> usize {
        self.all.push(Holder {
            kind,
            name: name.filter(|it| hole::find(it).next().is_none()).map(short),
            named_in,
            is_shown: false,
            is_gone: false,
            sides: Default::default(),
        });
        self.all.len() - 1
    }

    /// The holder that a change is. One that is destroyed and created under another address with
    /// the same name stays one holder, so those that are created must be declared last.
    pub fn declare(&mut self, kind: Kind, family: &'c str, at: usize) -> usize {
        let change = &self.changes[at];
        let names = [change.after(), change.before()]
            .into_iter()
            .flat_map(|side| NAMES.map(|it| side.text_at(it)));
        let names = Vec::from_iter(names.filter(|it| !it.is_empty()));
        let own = names.first().copied();
        let namesakes = own.and_then(|it| self.by_name.get(&(family, it.into())));
        let former = (namesakes.into_iter().flatten().copied())
            .find(|&it| change.before().is_null() && self.all[it].is_gone);
        let holder = former.unwrap_or_else(|| self.add(kind, own, at));
        self.all[holder].is_shown = true;
        self.all[holder].is_gone = change.after().is_null();
        let holes = NAMES.iter().filter_map(|name| {
            let is_unknown = change.after().get(name).is_some() && change.action() != Action::NoOp;
            let path = is_unknown.then(|| hole::name(&format!("{}.{name}", change.address())))?;
            Some(hole::spell(Some(&path?)))
        });
        for name in names.into_iter().map(String::from).chain(holes) {
            let known = self.by_name.entry((family, name.clone())).or_default();
            if known.last() != Some(&holder) {
                known.push(holder);
            }
            self.by_module
                .insert(((family, name), change.module()), holder);
        }
        holder
    }

    /// The declared holder of this name, as the change `at` means it.
    pub fn find(&self, family: &'c str, name: &str, at: usize) -> Option<usize> {
        let name = (family, String::from(name));
        match self.by_name.get(&name)?[..] {
            [only] => Some(only),
            _ => (self.by_module.get(&(name, self.changes[at].module()))).copied(),
        }
    }

    /// The holder that the change `at` names. If it can't be told, the change stands alone.
    pub fn named(&mut self, kind: Kind, family: &'c str, name: &'c str, at: usize) -> usize {
        let is_told = !name.is_empty() && !name.contains(&hole::spell(None));
        if let Some(found) = self.find(family, name, at).filter(|_| is_told) {
            return found;
        }
        let is_ambiguous = self.by_name.contains_key(&(family, name.into()));
        let key = match is_told && !is_ambiguous {
            true => name,
            false => self.changes[at].address(),
        };
        self.find(family, key, at).unwrap_or_else(|| {
            let holder = self.add(kind, is_told.then_some(name), at);
            self.by_name.insert((family, key.into()), vec![holder]);
            holder
        })
    }

    /// An attribute on one side. What can't be read afterwards is taken to stay as it was:
    /// `unknown-value` reports it if the configuration sets it.
    pub fn value(&self, place: Place, side: usize) -> &'c Value<'a> {
        match self.side(place.change, side).at(place.attribute) {
            Value::Unknown(_) | Value::Hidden(_) => self.side(place.change, BEFORE),
            Value::String(text) if hole::is_whole(text) && place.attribute.ends_with("policy") => {
                self.side(place.change, BEFORE)
            }
            _ => self.side(place.change, side),
        }
        .at(place.attribute)
    }

    /// The policy that an attribute has as text, itself or in its only block.
    pub fn written(&mut self, place: Place<'c>, side: usize) -> Option<Held<'c>> {
        let value = self.value(place, side);
        self.held(only(value).get("policy").unwrap_or(value).as_str()?, place)
    }

    pub fn held(&mut self, text: &str, place: Place<'c>) -> Option<Held<'c>> {
        text.contains("\"Statement\"")
            .then(|| self.hold(Source::Text(text.into()), vec![place]))
    }

    pub fn hold(&mut self, source: Source, places: Vec<Place<'c>>) -> Held<'c> {
        Held {
            document: self.documents.add(source),
            places,
            is_boundary: false,
        }
    }

    pub fn give(&mut self, holder: usize, side: usize, held: impl IntoIterator<Item = Held<'c>>) {
        self.all[holder].sides[side].extend(held);
    }

    pub fn is_changed(&self, place: Place) -> bool {
        let change = &self.changes[place.change];
        change.before().at(place.attribute) != change.after().at(place.attribute)
    }

    /// The changes, with those that create an object last.
    pub fn in_order(&self) -> Vec<(usize, &'c str)> {
        let mut order = Vec::from_iter(self.changes.iter().map(Change::type_name).enumerate());
        order.sort_by_key(|&(at, _)| self.changes[at].before().is_null());
        order
    }
}
