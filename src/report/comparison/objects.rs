//! Finds which object of one state is which of another.

use std::collections::HashSet;

use super::against_redacted::{self, AgainstRedacted};
use super::states::StateSide;
use crate::analysis::edits::Pairs;
use crate::error::{Error, Result};
use crate::model::{Resource, State};
use crate::parallel;
use crate::value::Value;

/// What providers give as the `id` of objects that have none.
const NO_IDS: [&str; 4] = ["", "-", "none", "static"];

pub struct Object<'a> {
    pub resource: Resource<'a>,
    /// Its address as the other state would have it, and its deposed key.
    pub place: (String, String),
    /// Its values as `--redact` prints them, if the other state looks redacted.
    pub redacted: Option<Value<'a>>,
}

impl<'a> Object<'a> {
    fn id(&self) -> Option<&str> {
        let id = self.resource.values.at("id").as_str();
        id.filter(|id| !NO_IDS.contains(id))
    }

    fn kind(&self) -> (bool, &str) {
        let is_managed = self.resource.mode == crate::address::Mode::Managed;
        (is_managed, &self.resource.type_name)
    }

    fn contents(&self, is_one_redacted: bool) -> Value<'a> {
        match &self.redacted {
            Some(redacted) => against_redacted::unnumbered(redacted),
            None if is_one_redacted => against_redacted::unnumbered(&self.resource.values),
            None => self.resource.values.clone(),
        }
    }
}

fn decode<'a>(state: &State<'a>) -> Result<Vec<Resource<'a>>> {
    let places = state.values.as_ref().map(|values| values.root.objects());
    let places = places.unwrap_or_default();
    parallel::map(places.len(), |at| places[at].0.get(places[at].1))
}

pub fn read<'a>(side: StateSide<'_, 'a>, redacted: Option<&State<'a>>) -> Result<Vec<Object<'a>>> {
    let mut redacted = redacted.map(decode).transpose()?.into_iter().flatten();
    let objects = decode(side.state)?.into_iter().map(|resource| Object {
        place: (
            AgainstRedacted::address(side.against_redacted, &resource.address).into(),
            resource.deposed.to_string(),
        ),
        redacted: redacted.next().map(|resource| resource.values),
        resource,
    });
    let (objects, mut places) = (objects.collect::<Vec<_>>(), HashSet::new());
    if !objects.iter().all(|object| places.insert(&object.place)) {
        return Err(Error::invalid("the state has two objects at one address"));
    }
    Ok(objects)
}

/// Each object once, with its counterpart if it has one, in the order of their addresses.
pub fn pair<'o, 'a>(
    [a, b]: &'o [Vec<Object<'a>>; 2],
    is_one_redacted: bool,
) -> Vec<[Option<&'o Object<'a>>; 2]> {
    let mut pairing = Pairs::none(a.len(), b.len());
    pairing.by_key(a, b, |object| Some((&object.place, object.id()?)));
    pairing.by_key(a, b, |object| {
        Some((&object.place, object.contents(is_one_redacted)))
    });
    // Pairing by address alone comes last: when `a[0]` is removed, `a[1]` takes its address.
    pairing.by_key(a, b, |object| {
        let contents = object.contents(is_one_redacted);
        (!contents.is_blank()).then(|| (object.kind(), contents))
    });
    pairing.by_key(a, b, |object| Some((object.kind(), object.id()?)));
    pairing.by_key(a, b, |object| Some(&object.place));
    let mut pairs = Vec::from_iter(pairing.rows(a, b).into_iter().map(<[_; 2]>::from));
    pairs.sort_by_key(|[a, b]| (b.or(*a).map(|object| &object.place), b.is_some()));
    pairs
}
