//! Attributes as old SDK providers stored them: strings under dotted keys, with `#` and `%` counts.

use crate::error::{Error, Result};
use crate::limits::{Count, VALUES, check_depth};
use crate::value::stored::Absent;
use crate::value::{Text, Type, Value};

/// What is left of a key below some value, and its string. Sorted.
type Entries<'e, 'a> = [(&'e str, &'e Value<'a>)];

/// The nested value, with its primitives still strings. Without a type, the keys decide.
pub fn expand<'a>(flat: &Value<'a>, ty: Option<&Type>, absent: Absent) -> Result<Value<'a>> {
    let entries: Vec<_> = flat
        .members()
        .iter()
        .map(|(key, value)| (&**key, value))
        .collect();
    object(&entries, ty, absent, 0, &mut VALUES.count())
}

/// The entries by the first part of their keys: the string stored right there, and those below.
fn children<'e, 'a>(entries: &Entries<'e, 'a>) -> Vec<(&'e str, Child<'e, 'a>)> {
    let mut children = std::collections::BTreeMap::<_, Child>::new();
    for &(key, value) in entries.iter().filter(|(key, _)| !matches!(*key, "#" | "%")) {
        match key.split_once('.') {
            Some((name, rest)) => children.entry(name).or_default().below.push((rest, value)),
            None => children.entry(key).or_default().own = Some(value),
        }
    }
    children.into_iter().collect()
}

#[derive(Default)]
struct Child<'e, 'a> {
    own: Option<&'e Value<'a>>,
    below: Vec<(&'e str, &'e Value<'a>)>,
}

fn owned(name: &str) -> Text<'static> {
    name.to_owned().into()
}

fn object<'a>(
    entries: &Entries<'_, 'a>,
    ty: Option<&Type>,
    absent: Absent,
    depth: usize,
    made: &mut Count,
) -> Result<Value<'a>> {
    // An object is never null, even if nothing in it is set.
    let attributes = match (ty, absent) {
        (Some(Type::Object(attributes)), Absent::Null) => attributes.as_slice(),
        _ => &[],
    };
    let declared = attributes
        .iter()
        .map(|(name, _)| (name.as_str(), Child::default()));
    let members = declared.chain(children(entries)).map(|(name, child)| {
        Ok((
            owned(name),
            value(
                &child,
                ty.and_then(|ty| ty.member(name)),
                absent,
                depth + 1,
                made,
            )?,
        ))
    });
    Ok(Value::object(members.collect::<Result<_>>()?))
}

fn value<'a>(
    child: &Child<'_, 'a>,
    ty: Option<&Type>,
    absent: Absent,
    depth: usize,
    made: &mut Count,
) -> Result<Value<'a>> {
    check_depth(depth)?;
    made.add(1)?;
    let entries = &child.below;
    let count = |sign| {
        entries
            .iter()
            .find(|(key, _)| *key == sign)
            .map(|(_, count)| count.as_str().and_then(|count| count.parse().ok()))
    };
    match (ty, count("#"), count("%")) {
        (Some(Type::Object(_)), ..) if child.own.is_none() => {
            object(entries, ty, absent, depth, made)
        }
        _ if entries.is_empty() => Ok(child.own.cloned().unwrap_or_default()),
        // A map holds only primitives, so a dot is part of its key.
        (Some(Type::Map(_)), ..) | (_, _, Some(_)) => {
            let members = entries.iter().filter(|(key, _)| !matches!(*key, "#" | "%"));
            Ok(Value::object(
                members
                    .map(|&(key, value)| (owned(key), value.clone()))
                    .collect(),
            ))
        }
        (_, Some(count), _) => elements(entries, count, ty, absent, depth, made),
        _ => object(entries, ty, absent, depth, made),
    }
}

fn elements<'a>(
    entries: &Entries<'_, 'a>,
    count: Option<usize>,
    ty: Option<&Type>,
    absent: Absent,
    depth: usize,
    made: &mut Count,
) -> Result<Value<'a>> {
    // A list's keys are positions, and a set's are hashes.
    let mut found = children(entries);
    found.sort_by_key(|(key, _)| key.parse::<u64>().ok());
    // An element with nothing set has no keys, so only the count tells of it.
    let keyless = count.unwrap_or(0).saturating_sub(found.len());
    if keyless > 100 {
        return Err(Error::invalid(
            "a flatmap's count is far above the number of its elements",
        ));
    }
    let is_list = matches!(ty, Some(Type::List(_) | Type::Tuple(_)));
    let mut ordered = Vec::new();
    let length = found.len() + keyless;
    for (key, child) in found {
        if let Some(position) = key
            .parse()
            .ok()
            .filter(|&position| is_list && (ordered.len()..length).contains(&position))
        {
            ordered.resize_with(position, Child::default);
        }
        ordered.push(child);
    }
    if ordered.len() < length && (is_list || ordered.is_empty()) {
        ordered.resize_with(length, Child::default);
    }
    let values = ordered.iter().enumerate().map(|(index, child)| {
        value(
            child,
            ty.and_then(|ty| ty.element(index)),
            absent,
            depth + 1,
            made,
        )
    });
    Ok(Value::Array(values.collect::<Result<_>>()?))
}
