//! All objects before and after, for the rules that put several resources together.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::types;
use crate::address::{Mode, ResourceAddress};
use crate::analysis::edits::PROVIDER_COPIES;
use crate::analysis::graph::{Dependencies, Source};
use crate::error::Result;
use crate::model::{Action, Change, Listed, Object, Plan};
use crate::parallel;
use crate::value::{Value, hole};

/// The attributes by which objects name each other.
const IDENTITIES: [&str; 6] = ["id", "arn", "name", "self_link", "email", "principal_id"];

/// Which two states of the infrastructure are compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// From now to after the apply.
    Plan,
    /// From the last apply to now.
    Drift,
    /// From the last apply to after this one.
    DriftAndPlan,
}

pub struct Infrastructure<'p, 'a> {
    pub plan: &'p Plan<'a>,
    pub span: Span,
    /// The current objects, and those that have been deleted outside.
    objects: OnceLock<Vec<Object<'p, 'a>>>,
    by_address: OnceLock<HashMap<&'p str, Object<'p, 'a>>>,
    /// Indexes into the plan's drift.
    drifted: HashMap<&'p str, usize>,
}

impl<'p, 'a> Infrastructure<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, span: Span) -> Self {
        let drift = plan
            .drift
            .headings
            .iter()
            .zip(0..)
            .filter(|(it, _)| it.deposed.is_empty());
        Self {
            plan,
            span,
            objects: OnceLock::new(),
            by_address: OnceLock::new(),
            drifted: drift.map(|(heading, at)| (&*heading.address, at)).collect(),
        }
    }

    fn all(&self) -> &[Object<'p, 'a>] {
        self.objects.get_or_init(|| {
            let mut seen = foldhash::HashSet::default();
            let current = self.plan.mentions().filter(|it| it.deposed().is_none());
            current.filter(|it| seen.insert(it.address())).collect()
        })
    }

    fn object(&self, address: &str) -> Option<Object<'p, 'a>> {
        let index = || self.all().iter().map(|it| (it.address(), *it)).collect();
        self.by_address.get_or_init(index).get(address).copied()
    }

    /// Every managed object of the wanted types, changed or not; or none at all if none of them
    /// changes in more than its tags. Deferred changes are among them. A forgotten object stays as it is.
    ///
    /// Objects can be told by their `id`, `arn` and `name`, since holes stand for what they name:
    /// one that names a replaced object has its old value, and a new object's own are holes.
    pub fn of_types(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Result<Vec<Change<'a>>> {
        let mut wanted = HashMap::default();
        let objects = self.all().iter().filter(|it| {
            it.mode() == Mode::Managed
                && *wanted
                    .entry(it.type_name())
                    .or_insert_with(|| is_wanted(it.type_name()))
        });
        let (busy, idle): (Vec<Object>, Vec<_>) = objects.partition(|it| self.may_change(it));
        let decode = |objects: &[Object<'p, 'a>]| {
            parallel::map(objects.len(), |at| self.change(objects[at]))
        };
        let mut changes = decode(&busy)?;
        if changes.iter().all(changes_only_tags) {
            return Ok(Vec::new());
        }
        changes.extend(decode(&idle)?);
        changes.retain(|it| !it.before().is_null() || !it.after().is_null());
        let (mut dependencies, mut olds) = (None, HashMap::default());
        for change in &mut changes {
            self.link(change, &mut dependencies);
            self.settle(change, &mut olds)?;
        }
        Ok(changes)
    }

    /// One object of any type, or a data source, with its holes as they are.
    pub fn get(&self, address: &str) -> Result<Option<Change<'a>>> {
        self.object(address).map(|it| self.change(it)).transpose()
    }

    /// The addresses of the data sources of one type.
    pub fn data_sources(&self, type_name: &str) -> impl Iterator<Item = &'p str> {
        let found = self
            .all()
            .iter()
            .filter(move |it| it.mode() == Mode::Data && it.type_name() == type_name);
        found.map(Object::address)
    }

    fn may_change(&self, object: &Object) -> bool {
        self.span != Span::Drift && !object.action().is_idle()
            || self.span != Span::Plan && self.drifted.contains_key(object.address())
    }

    fn change(&self, object: Object<'p, 'a>) -> Result<Change<'a>> {
        let mut change = object.change()?;
        let delta = &mut change.delta;
        // Only the drift has an object that was deleted outside, and is not planned again.
        if matches!(object.0, Listed::Drift(..)) {
            delta.before = delta.after.clone();
            delta.action = Action::NoOp;
        }
        if self.span == Span::Drift || delta.action == Action::Forget {
            (delta.after, delta.action) = (delta.before.clone(), Action::NoOp);
            (delta.inferred, delta.unknown_arguments) = Default::default();
        }
        if let Some(&at) = self
            .drifted
            .get(object.address())
            .filter(|_| self.span != Span::Plan)
        {
            delta.before = self.plan.drift.get(at)?.delta.before;
            if matches!(delta.action, Action::NoOp | Action::Create) {
                delta.action = if delta.after.is_null() {
                    Action::Delete
                } else {
                    Action::Update
                };
            }
        }
        Ok(change)
    }

    /// Without sources, an argument that refers to one object's ID, ARN or name is taken to be that.
    fn link(&self, change: &mut Change, dependencies: &mut Option<Dependencies<'p>>) {
        let delta = &mut change.delta;
        for argument in delta
            .unknown_arguments
            .iter()
            .filter(|it| it.names_only_resources)
        {
            let is_link = !argument.name.ends_with("policy") && !argument.name.contains("document");
            let Some(value) = delta
                .after
                .get_mut(&argument.name)
                .filter(|it| it.is_unknown() && is_link)
            else {
                continue;
            };
            let dependencies = dependencies.get_or_insert_with(|| Dependencies::new(self.plan));
            let sources = dependencies.sources(&change.address, &argument.name);
            if let [
                Source::Instance {
                    address,
                    attribute: Some(attribute),
                },
            ] = sources[..]
            {
                *value = Value::String(spelt(address, attribute).into());
            }
        }
    }

    fn settle(
        &self,
        change: &mut Change,
        olds: &mut HashMap<String, Option<String>>,
    ) -> Result<()> {
        let delta = &mut change.delta;
        for name in IDENTITIES {
            let is_argument = delta.unknown_arguments.iter().any(|it| it.name == name);
            if let Some(value) = delta
                .after
                .get_mut(name)
                .filter(|it| it.is_unknown() && !is_argument)
            {
                *value = match delta.before.at(name) {
                    old @ Value::String(_) => old.clone(),
                    _ => Value::String(spelt(&change.address, name).into()),
                };
            }
        }
        for argument in &delta.unknown_arguments {
            if let Some(value) = delta.after.get_mut(&argument.name) {
                self.put_old_values(value, olds)?;
            }
        }
        Ok(())
    }

    fn put_old_values(
        &self,
        value: &mut Value,
        olds: &mut HashMap<String, Option<String>>,
    ) -> Result<()> {
        let Value::String(text) = value else {
            return value
                .children_mut()
                .try_for_each(|(_, child)| self.put_old_values(child, olds));
        };
        let (mut settled, mut copied) = (String::new(), 0);
        for (place, name) in hole::find(text) {
            let Some(name) = name else { continue };
            if !olds.contains_key(name) {
                olds.insert(name.into(), self.old_value(name)?);
            }
            if let Some(old) = &olds[name] {
                settled.extend([&text[copied..place.start], old]);
                copied = place.end;
            }
        }
        if copied > 0 {
            *text = (settled + &text[copied..]).into();
        }
        Ok(())
    }

    /// Only of what identifies an object: a policy or a range that is computed anew may be any other.
    fn old_value(&self, hole: &str) -> Result<Option<String>> {
        let Some((address, attribute)) =
            resource_named_by(hole).filter(|(_, name)| is_identity(name))
        else {
            return Ok(None);
        };
        let object = self
            .object(&address)
            .filter(|it| it.action() != Action::Create);
        let old = object.map(|it| self.change(it)).transpose()?;
        let old = old.and_then(|it| it.before().at(attribute).as_str().map(String::from));
        Ok(old.filter(|it| !it.is_empty() && !it.contains(['"', '\\'])))
    }
}

fn is_identity(attribute: &str) -> bool {
    IDENTITIES.contains(&attribute)
        || ["_arn", "_id", "_ip", "member"]
            .iter()
            .any(|it| attribute.ends_with(it))
}

fn spelt(address: &str, attribute: &str) -> String {
    hole::spell(hole::name(&format!("{address}.{attribute}")).as_deref())
}

/// The address and the attribute, if a hole names an object in a cloud, and so stands for that object.
pub fn resource_named_by(hole: &str) -> Option<(String, &str)> {
    let text = hole.replace('\'', "\"");
    let ends = text.rmatch_indices('.').map(|(at, _)| at);
    let mut addresses =
        ends.filter_map(|end| Some((end, ResourceAddress::parse(&text[..end]).ok()?)));
    let (end, address) = addresses.next()?;
    let is_in_cloud = address.mode == Mode::Managed && !types::LOCAL.contains(&address.type_name);
    is_in_cloud.then(|| (text[..end].into(), &hole[end + 1..]))
}

fn changes_only_tags(change: &Change) -> bool {
    let is_tags = |name: &str| {
        PROVIDER_COPIES
            .iter()
            .any(|&(copy, original)| name == copy || name == original)
    };
    let mut pairs = change.before().pairs(change.after());
    change.action() == Action::Update && pairs.all(|(name, old, new)| old == new || is_tags(name))
}
