//! Functions on lists, sets, maps and objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{Arguments, converted, list_of, strings, text};
use super::conversions::collected;
use super::{Answer, Function, MANY, Refusal, number};
use crate::hcl::constant::{Collection, Constant};
use crate::hcl::convert::unify;
use crate::value::Type;

pub(super) const FUNCTIONS: &[Function] = &[
    ("alltrue", 1..=1, |call| {
        Ok(Constant::Bool(!truths(call)?.contains(&false)))
    }),
    ("anytrue", 1..=1, |call| {
        Ok(Constant::Bool(truths(call)?.contains(&true)))
    }),
    ("compact", 1..=1, |call| {
        let items = call.items(0)?.iter();
        let texts = items.filter(|item| !matches!(item, Constant::Null(_)));
        let texts = texts.map(text).collect::<Answer<Vec<_>>>()?;
        Ok(strings(texts.iter().filter(|text| !text.is_empty())))
    }),
    ("concat", 1..=MANY, concat),
    ("contains", 2..=2, |call| {
        Ok(Constant::Bool(position(call, call.items(0)?)?.is_some()))
    }),
    ("distinct", 1..=1, |call| {
        let list = collected(&call.values[0], Collection::List)?;
        let mut seen = HashSet::default();
        let firsts = list.children().filter(|item| seen.insert(item.to_value()));
        like(&list, firsts.cloned())
    }),
    ("element", 2..=2, |call| {
        let items = call.ordered(0)?;
        let index = call.whole(1)?.checked_rem_euclid(items.len() as i64);
        Ok(items[index.ok_or(MISSING)? as usize].clone())
    }),
    ("flatten", 1..=1, |call| {
        let mut flat = Vec::new();
        flatten(call.items(0)?, &mut flat);
        Ok(Constant::tuple(flat))
    }),
    ("index", 2..=2, |call| {
        let index = position(call, call.ordered(0)?)?;
        Ok(number(index.ok_or(MISSING)? as i64))
    }),
    ("keys", 1..=1, |call| {
        let names = members(&call.values[0])?.keys().cloned();
        Ok(match &call.values[0] {
            Constant::Mapping(Some(_), _) => strings(names),
            _ => Constant::tuple(names.map(Constant::String).collect()),
        })
    }),
    ("length", 1..=1, |call| match &call.values[0] {
        Constant::String(text) => Ok(number(text.graphemes(true).count() as i64)),
        all @ (Constant::Sequence(..) | Constant::Mapping(..)) => {
            Ok(number(all.children().count() as i64))
        }
        _ => Err(Refusal::Invalid("needs a string or a collection")),
    }),
    ("lookup", 2..=3, lookup),
    ("merge", 0..=MANY, merge),
    ("one", 1..=1, |call| match call.items(0)? {
        [] => Ok(Constant::NULL),
        [only] => Ok(only.clone()),
        _ => Err(Refusal::Invalid("needs at most one element")),
    }),
    ("range", 1..=3, range),
    ("reverse", 1..=1, |call| {
        like(&call.values[0], call.items(0)?.iter().rev().cloned())
    }),
    ("slice", 3..=3, |call| {
        let bound = |at| usize::try_from(call.whole(at)?).map_err(|_| MISSING);
        let part = call.ordered(0)?.get(bound(1)?..bound(2)?);
        like(&call.values[0], part.ok_or(MISSING)?.iter().cloned())
    }),
    ("sort", 1..=1, |call| {
        let mut texts = call.texts(0)?;
        texts.sort();
        Ok(strings(texts))
    }),
    ("values", 1..=1, |call| {
        like(&call.values[0], members(&call.values[0])?.values().cloned())
    }),
    ("zipmap", 2..=2, zipmap),
];

const MISSING: Refusal = Refusal::Invalid("found no such element");

/// The most elements that the engines' `range` makes.
const RANGE_LENGTH: usize = 1024;

fn members(value: &Constant) -> Answer<&BTreeMap<Arc<str>, Constant>> {
    match value {
        Constant::Mapping(_, members) => Ok(members),
        _ => Err(Refusal::Invalid("needs a map or an object")),
    }
}

/// A list if the elements of `source` have one type, and otherwise a tuple.
fn like(source: &Constant, items: impl Iterator<Item = Constant>) -> Answer {
    match source {
        Constant::Sequence(Some((_, element)), _) | Constant::Mapping(Some((_, element)), _) => {
            Ok(list_of((**element).clone(), items))
        }
        Constant::Null(_) => Err(Refusal::Invalid("needs a list")),
        _ => Ok(Constant::tuple(items.collect())),
    }
}

fn truths(call: &Arguments) -> Answer<Vec<bool>> {
    let is_true = |item| {
        Ok(matches!(
            converted(item, &Type::Bool)?,
            Constant::Bool(true)
        ))
    };
    call.items(0)?.iter().map(is_true).collect()
}

fn position(call: &Arguments, items: &[Constant]) -> Answer<Option<usize>> {
    // Each comparison walks all of the wanted value.
    fn size(value: &Constant) -> usize {
        1 + value.children().map(size).sum::<usize>()
    }
    let wanted = &call.values[1];
    call.reserve(items.len(), size(wanted))?;
    Ok(items.iter().position(|it| it.equals(wanted) == Some(true)))
}

fn concat(call: &Arguments) -> Answer {
    let mut items = Vec::new();
    for index in 0..call.values.len() {
        items.extend_from_slice(call.ordered(index)?);
    }
    let is_list = |value| matches!(value, &Constant::Sequence(Some(_), _));
    let are_lists = call.values.iter().all(is_list);
    let tuple = Constant::tuple(items);
    match unify(call.values.iter().map(Constant::ty)) {
        Some(shared) if are_lists => converted(&tuple, &shared),
        _ => Ok(tuple),
    }
}

fn flatten(items: &[Constant], flat: &mut Vec<Constant>) {
    for item in items {
        match item {
            Constant::Sequence(_, inner) => flatten(inner, flat),
            other => flat.push(other.clone()),
        }
    }
}

fn lookup(call: &Arguments) -> Answer {
    let default = match (&call.values[0], call.values.get(2)) {
        (Constant::Mapping(Some((_, element)), _), Some(default)) => {
            Some(converted(default, element)?)
        }
        (_, default) => default.cloned(),
    };
    let found = members(&call.values[0])?.get(&call.text(1)?);
    found.cloned().or(default).ok_or(MISSING)
}

/// Maps of one type stay a map.
fn merge(call: &Arguments) -> Answer {
    let mut merged = BTreeMap::new();
    for value in call.values {
        if !matches!(value, Constant::Null(_)) {
            merged.extend(members(value)?.clone());
        }
    }
    let types: HashSet<_> = call.values.iter().map(Constant::ty).collect();
    let uniform = match call.values.first() {
        Some(Constant::Mapping(uniform, _)) if types.len() == 1 => uniform.clone(),
        _ => None,
    };
    Ok(Constant::Mapping(uniform, Arc::new(merged)))
}

fn range(call: &Arguments) -> Answer {
    let (start, end) = match call.values.len() {
        1 => (0, call.whole(0)?),
        _ => (call.whole(0)?, call.whole(1)?),
    };
    let step = match call.values.len() {
        3 => call.whole(2)?,
        _ if end < start => -1,
        _ => 1,
    };
    let goes_on = |next: &i64| end.cmp(next) == step.cmp(&0);
    if step == 0 || start != end && !goes_on(&start) {
        return Err(Refusal::Invalid("has a step that never reaches the end"));
    }
    let all = std::iter::successors(Some(start), |last| last.checked_add(step)).take_while(goes_on);
    if all.clone().nth(RANGE_LENGTH).is_some() {
        return Err(Refusal::Invalid("would make more than 1024 numbers"));
    }
    Ok(list_of(Type::Number, all.map(number)))
}

fn zipmap(call: &Arguments) -> Answer {
    let (names, values) = (call.texts(0)?, call.ordered(1)?);
    if names.len() != values.len() {
        return Err(Refusal::Invalid("needs lists of one length"));
    }
    let uniform = match &call.values[1] {
        Constant::Sequence(Some((_, element)), _) => Some((Collection::Map, element.clone())),
        _ => None,
    };
    let members = names.into_iter().zip(values.iter().cloned()).collect();
    Ok(Constant::Mapping(uniform, Arc::new(members)))
}
