//! Finds which object of one state is which of another.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::against_redacted::{self, AgainstRedacted};
use super::states::StateSide;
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
    let mut pairing = Pairing {
        left: [a.iter().collect(), b.iter().collect()],
        pairs: Vec::new(),
    };
    pairing.by(|object| Some((&object.place, object.id()?)));
    pairing.by(|object| Some((&object.place, object.contents(is_one_redacted))));
    // Pairing by address alone comes last: when `a[0]` is removed, `a[1]` takes its address.
    pairing.by(|object| {
        let contents = object.contents(is_one_redacted);
        (!contents.is_blank()).then(|| (object.kind(), contents))
    });
    pairing.by(|object| Some((object.kind(), object.id()?)));
    pairing.by(|object| Some(&object.place));
    let Pairing {
        left: [a, b],
        mut pairs,
    } = pairing;
    pairs.extend(a.into_iter().map(|object| [Some(object), None]));
    pairs.extend(b.into_iter().map(|object| [None, Some(object)]));
    pairs.sort_by_key(|[a, b]| (b.or(*a).map(|object| &object.place), b.is_some()));
    pairs
}

struct Pairing<'o, 'a> {
    left: [Vec<&'o Object<'a>>; 2],
    pairs: Vec<[Option<&'o Object<'a>>; 2]>,
}

impl<'o, 'a> Pairing<'o, 'a> {
    /// Pairs the objects that are left and have equal keys, in their order.
    fn by<K: Eq + Hash>(&mut self, key: impl Fn(&'o Object<'a>) -> Option<K>) {
        let [a, b] = &mut self.left;
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for (index, object) in a.iter().enumerate() {
            if let Some(key) = key(object) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut unpaired: Vec<_> = a.drain(..).map(Some).collect();
        b.retain(|&object| {
            let twin = key(object).and_then(|key| waiting.get_mut(&key)?.pop_front());
            let pair = twin.map(|index| [unpaired[index].take(), Some(object)]);
            self.pairs.extend(pair);
            twin.is_none()
        });
        a.extend(unpaired.into_iter().flatten());
    }
}
