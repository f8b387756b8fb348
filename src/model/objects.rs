//! Every object of a plan or a state, changed or not, each decoded only when it is asked for.

use std::fmt::{self, Debug, Formatter};

use foldhash::HashSet;

use super::change::if_any;
use super::{Action, Change, Delta, Heading, Items, Plan, Resource, State};
use crate::address::{Mode, ResourceAddress};
use crate::error::Result;
use crate::value::Value;

/// One object that exists before a plan is applied, or after it.
///
/// Only [`Self::change`] decodes values, so choosing objects by type or address is cheap.
///
/// ```
/// use tfjson::{Document, Options};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-rds-secrets/plan.bin", &Options::default())?;
/// let plan = document.plan()?;
/// for object in plan.objects().filter(|object| object.type_name() == "aws_db_instance") {
///     let change = object.change()?;
///     let [old, new] = [change.before(), change.after()].map(|side| side.at("engine"));
///     println!("{}: {old} -> {new}", object.address());
/// }
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Object<'m, 'a>(pub(crate) Listed<'m, 'a>);

/// The list that has an object, and its index there.
#[derive(Clone, Copy)]
pub enum Listed<'m, 'a> {
    Change(&'m Items<'a, Change<'a>>, usize),
    Deferred(&'m Change<'a>),
    State(&'m Items<'a, Resource<'a>>, usize),
    Drift(&'m Items<'a, Change<'a>>, usize),
}

/// Reads a field that a [`Heading`] and a [`Change`] both have.
macro_rules! field {
    ($object:expr, $name:ident) => {
        match $object.0 {
            Listed::Change(list, at) | Listed::Drift(list, at) => &list.headings[at].$name,
            Listed::State(list, at) => &list.headings[at].$name,
            Listed::Deferred(change) => &change.$name,
        }
    };
}

impl<'m, 'a> Object<'m, 'a> {
    /// The instance's address, as the file has it. Even in a redacted plan a key may hold a
    /// secret, so print the address of [`Self::change`].
    pub fn address(&self) -> &'m str {
        field!(self, address)
    }

    /// Whether it is a resource or a data source.
    pub fn mode(&self) -> Mode {
        *field!(self, mode)
    }

    /// Its type, such as `aws_db_instance`.
    pub fn type_name(&self) -> &'m str {
        field!(self, type_name)
    }

    /// Its provider's source address.
    pub fn provider(&self) -> &'m str {
        field!(self, provider)
    }

    /// The key of an old object that an interrupted replacement left behind, if this is one.
    pub fn deposed(&self) -> Option<&'m str> {
        if_any(field!(self, deposed))
    }

    /// What the plan does to it. It is [`Action::NoOp`] if the plan doesn't list it.
    pub fn action(&self) -> Action {
        match self.0 {
            Listed::Change(list, at) => list.headings[at].action,
            Listed::Deferred(change) => change.action(),
            Listed::State(..) | Listed::Drift(..) => Action::NoOp,
        }
    }

    /// Whether its change is put off to a later plan.
    pub fn is_deferred(&self) -> bool {
        matches!(self.0, Listed::Deferred(_))
    }

    /// Its old and new value. An object that the plan doesn't list has its stored value as both.
    ///
    /// # Errors
    ///
    /// Fails if the stored values are damaged.
    pub fn change(&self) -> Result<Change<'a>> {
        match self.0 {
            Listed::Change(list, at) | Listed::Drift(list, at) => list.get(at),
            Listed::Deferred(change) => Ok(change.clone()),
            Listed::State(list, at) => list.get(at).map(unchanged),
        }
    }

    /// The heading of its entry in `resource_changes`, if it has one.
    pub(crate) fn planned(&self) -> Option<&'m Heading<'a>> {
        match self.0 {
            Listed::Change(list, at) => Some(&list.headings[at]),
            _ => None,
        }
    }

    /// Sorts as `state list` does, each current object before its deposed ones.
    pub(crate) fn order(&self) -> impl Ord + Send + Sync + use<'m> {
        let parts = ResourceAddress::parse(self.address()).ok();
        (parts, self.address(), self.deposed())
    }
}

impl Debug for Object<'_, '_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Object")
            .field("type_name", &self.type_name())
            .field("action", &self.action())
            .finish_non_exhaustive()
    }
}

/// The change that leaves a stored object as it is.
pub fn unchanged(resource: Resource) -> Change {
    let module = crate::address::ModulePath::split(&resource.address);
    let module = module.map_or("", |(module, _)| module.text()).to_owned();
    Change {
        module_address: module.into(),
        address: resource.address,
        mode: resource.mode,
        type_name: resource.type_name,
        name: resource.name,
        index: resource.index,
        provider: resource.provider,
        deposed: resource.deposed,
        fits_schema: resource.fits_schema,
        delta: Delta {
            action: Action::NoOp,
            before: resource.values.clone(),
            after: resource.values,
            after_unknown: Value::Object(Vec::new()),
            before_sensitive: resource.sensitive.clone(),
            after_sensitive: resource.sensitive,
            ..Delta::default()
        },
        ..Change::default()
    }
}

impl<'a> Plan<'a> {
    /// Every object that exists before the apply or after it, once each.
    ///
    /// Beside [`Self::changes`], these are the deferred ones and those that only the prior state
    /// has: data sources that were read while planning, and what `-target` left out.
    pub fn objects(&self) -> impl Iterator<Item = Object<'_, 'a>> {
        let mut seen = HashSet::default();
        self.mentions()
            .filter(|object| !matches!(object.0, Listed::Drift(..)))
            .filter(move |object| seen.insert((object.address(), object.deposed())))
    }

    /// Whether the configuration may have instances that the plan doesn't list.
    pub(crate) fn may_lack_instances(&self) -> bool {
        self.is_targeted
            || self.is_errored
            || self.printed_complete == Some(false)
            || !self.deferred.is_empty()
    }

    /// Every list's entries. Where several are of one object, the first says the most.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = Object<'_, 'a>> {
        let changes = (0..self.changes.len()).map(|at| Listed::Change(&self.changes, at));
        let deferred = self.deferred.iter().map(|it| Listed::Deferred(&it.change));
        let drift = (0..self.drift.len()).map(|at| Listed::Drift(&self.drift, at));
        (changes.chain(deferred).map(Object))
            .chain(self.prior_state.iter().flat_map(State::objects))
            .chain(drift.map(Object))
    }
}

impl<'a> State<'a> {
    pub(crate) fn objects(&self) -> impl Iterator<Item = Object<'_, 'a>> {
        let objects = self.values.iter().flat_map(|values| values.root.objects());
        objects.map(|(list, at)| Object(Listed::State(list, at)))
    }
}
