//! Functions that combine or regroup collections.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::arguments::{Arguments, converted, list_of, strings, text};
use super::conversions::collected;
use super::{Answer, Function, MANY, Refusal};
use crate::hcl::constant::{Collection, Constant};
use crate::hcl::convert::unify;
use crate::value::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    ("chunklist", 2..=2, chunklist),
    ("matchkeys", 3..=3, matchkeys),
    ("setintersection", 1..=MANY, |call| sift(call, true)),
    ("setproduct", 2..=MANY, setproduct),
    ("setsubtract", 2..=2, |call| sift(call, false)),
    ("setunion", 1..=MANY, |call| {
        let (element, sets) = alike(call.values, Collection::Set)?;
        let all = sets.iter().flat_map(Constant::children).cloned();
        converted(
            &Constant::tuple(all.collect()),
            &Collection::Set.of(element),
        )
    }),
    ("transpose", 1..=1, transpose),
];

/// The type of the elements, and the value as a collection that is not null.
fn uniform(value: &Constant, collection: Collection) -> Answer<(Type, Constant)> {
    let all = collected(value, collection)?;
    match &all {
        Constant::Sequence(Some((_, element)), _) => Ok((Type::clone(element), all.clone())),
        _ => Err(Refusal::Invalid("needs a list")),
    }
}

/// The same for several values, whose elements are converted to one type.
fn alike(values: &[Constant], collection: Collection) -> Answer<(Type, Vec<Constant>)> {
    let all = values.iter().map(|value| uniform(value, collection));
    let all = all.collect::<Answer<Vec<_>>>()?;
    let typed = all
        .iter()
        .filter(|(ty, it)| *ty != Type::Dynamic || it.children().next().is_some());
    let types = Vec::from_iter(typed.map(|it| it.0.clone()));
    let element = match types.is_empty() {
        true => Type::Dynamic,
        false => unify(types).ok_or(Refusal::Invalid("needs elements of one type"))?,
    };
    let ty = collection.of(element.clone());
    let all = all.iter().map(|it| converted(&it.1, &ty));
    Ok((element, all.collect::<Answer<_>>()?))
}

/// The elements of the first set that each of the others has, or that none has.
fn sift(call: &Arguments, keeps_shared: bool) -> Answer {
    let (element, sets) = alike(call.values, Collection::Set)?;
    let mut kept = Vec::from_iter(sets[0].children().cloned());
    for other in &sets[1..] {
        let other: HashSet<_> = other.children().map(Constant::to_value).collect();
        kept.retain(|item| other.contains(&item.to_value()) == keeps_shared);
    }
    converted(&Constant::tuple(kept), &Collection::Set.of(element))
}

fn chunklist(call: &Arguments) -> Answer {
    let (element, list) = uniform(&call.values[0], Collection::List)?;
    let items = Vec::from_iter(list.children().cloned());
    let size = match usize::try_from(call.whole(1)?) {
        Ok(0) => usize::MAX,
        Ok(size) => size,
        Err(_) => return Err(Refusal::Invalid("needs a size that is not negative")),
    };
    let chunks = items
        .chunks(size)
        .map(|it| list_of(element.clone(), it.to_vec()));
    Ok(list_of(list.ty(), chunks))
}

fn matchkeys(call: &Arguments) -> Answer {
    let (element, values) = uniform(&call.values[0], Collection::List)?;
    let (_, lists) = alike(&call.values[1..], Collection::List)?;
    if values.children().count() != lists[0].children().count() {
        return Err(Refusal::Invalid("needs as many keys as values"));
    }
    let wanted: HashSet<_> = lists[1].children().map(Constant::to_value).collect();
    let pairs = values.children().zip(lists[0].children());
    let kept = pairs.filter(|(_, key)| wanted.contains(&key.to_value()));
    Ok(list_of(element, kept.map(|it| it.0.clone())))
}

/// A list, unless an argument is a set.
fn setproduct(call: &Arguments) -> Answer {
    let (mut rows, mut types) = (vec![Vec::new()], Vec::new());
    for value in call.values {
        let (element, factor) = uniform(value, Collection::List)?;
        types.push(element);
        let count = rows.len().saturating_mul(factor.children().count());
        call.reserve(count, types.len() * size_of::<Constant>())?;
        let longer = rows.iter().flat_map(|row: &Vec<Constant>| {
            factor
                .children()
                .map(|item| [row, std::slice::from_ref(item)].concat())
        });
        rows = longer.collect();
    }
    let product = list_of(Type::Tuple(types), rows.into_iter().map(Constant::tuple));
    let is_set = |it: &Constant| matches!(it, Constant::Sequence(Some((Collection::Set, _)), _));
    match call.values.iter().any(is_set) {
        true => {
            // Sorting walks every copy of every element.
            let copied = product.children().flat_map(Constant::children);
            for item in copied {
                call.reserve(1, item.to_value().map_or(1, |it| it.to_string().len()))?;
            }
            collected(&product, Collection::Set)
        }
        false => Ok(product),
    }
}

fn transpose(call: &Arguments) -> Answer {
    let list = Collection::List.of(Type::String);
    let wrong = Refusal::Invalid("needs a map of lists");
    let Constant::Mapping(_, members) =
        converted(&call.values[0], &Collection::Map.of(list.clone()))?
    else {
        return Err(wrong);
    };
    let mut groups: BTreeMap<Arc<str>, Vec<&str>> = BTreeMap::new();
    for (key, names) in members.iter() {
        let Constant::Sequence(_, names) = names else {
            return Err(wrong);
        };
        call.reserve(names.len(), key.len())?;
        for name in names.iter() {
            groups.entry(text(name)?).or_default().push(key);
        }
    }
    let members = groups.into_iter().map(|(name, keys)| (name, strings(keys)));
    let uniform = Some((Collection::Map, Arc::new(list)));
    Ok(Constant::Mapping(uniform, Arc::new(members.collect())))
}
