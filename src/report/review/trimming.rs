//! Copies the part of a change that its review needs. Keeping all would take most of the memory.

use std::mem::take;

use super::wording;
use crate::model::mask::any_true;
use crate::model::{Change, Delta};
use crate::redact::depends_on_sibling;
use crate::value::{Members, Text, Value};

/// Which attributes of a change outlive its decoding.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Nothing,
    Changed,
    All,
}

/// The change is left as it was.
pub fn trimmed<'a>(change: &mut Change<'a>, keep: Keep) -> Change<'a> {
    let sides = match keep {
        Keep::Nothing => Some(Default::default()),
        Keep::Changed => changed_attributes(&change.delta),
        Keep::All => None,
    };
    let Some([before, after]) = sides else {
        return change.clone();
    };
    let whole = values(&mut change.delta).map(take);
    let mut copy = change.clone();
    for (place, whole) in values(&mut change.delta).into_iter().zip(whole) {
        *place = whole;
    }
    let (delta, kept) = (&change.delta, &mut copy.delta);
    let object = |whole: &Value<'a>, members| match whole {
        Value::Object(_) => Value::Object(members),
        other => other.clone(),
    };
    (kept.before, kept.after) = (object(&delta.before, before), object(&delta.after, after));
    if keep == Keep::Changed && !delta.inferred.is_empty() {
        kept.after_unknown = delta.after_unknown.clone();
    }
    if keep == Keep::Changed && is_marked(delta) {
        kept.before_sensitive = delta.before_sensitive.clone();
        kept.after_sensitive = delta.after_sensitive.clone();
    }
    copy
}

fn values<'d, 'a>(delta: &'d mut Delta<'a>) -> [&'d mut Value<'a>; 5] {
    [
        &mut delta.before,
        &mut delta.after,
        &mut delta.before_sensitive,
        &mut delta.after_sensitive,
        &mut delta.after_unknown,
    ]
}

fn is_marked(delta: &Delta) -> bool {
    any_true(&delta.before_sensitive) || any_true(&delta.after_sensitive)
}

/// Of each side. `None` if redaction needs the others too: whether `value` is a secret depends on
/// the `name` beside it.
fn changed_attributes<'a>(delta: &Delta<'a>) -> Option<[Members<'a>; 2]> {
    let (is_marked, is_replaced) = (is_marked(delta), delta.action.replaces());
    let mut sides = [Vec::new(), Vec::new()];
    for (name, old, new) in named_pairs(&delta.before, &delta.after) {
        let mut paths = delta.replace_paths.iter();
        let forces = paths.any(|path| path.first().and_then(Value::as_str) == Some(name));
        let differs = old.unwrap_or(&Value::Null) != new.unwrap_or(&Value::Null);
        if differs
            || forces
            || delta.inferred.iter().any(|it| it == name)
            || is_replaced && wording::may_be_fact(name)
            || is_marked && delta.before_sensitive.at(name) != delta.after_sensitive.at(name)
        {
            (!depends_on_sibling(name)).then_some(())?;
            let values = match old
                .zip(new)
                .filter(|_| differs && !forces && delta.inferred.is_empty())
                .and_then(changed_keys)
            {
                Some(maps) => maps.map(|members| Some(Value::Object(members))),
                None => [old.cloned(), new.cloned()],
            };
            for (side, value) in sides.iter_mut().zip(values) {
                side.extend(value.map(|value| (name.clone(), value)));
            }
        }
    }
    Some(sides)
}

/// For two maps of strings, such as tags: the keys that differ, and one that doesn't, so that
/// neither map seems empty.
fn changed_keys<'a>((old, new): (&Value<'a>, &Value<'a>)) -> Option<[Members<'a>; 2]> {
    matches!((old, new), (Value::Object(_), Value::Object(_))).then_some(())?;
    let (mut sides, mut has_unchanged) = ([Vec::new(), Vec::new()], false);
    for (key, old, new) in named_pairs(old, new) {
        let is_text = |value: Option<&Value>| value.is_none_or(|it| it.as_str().is_some());
        if old != new || !std::mem::replace(&mut has_unchanged, true) {
            (is_text(old) && is_text(new) && !depends_on_sibling(key)).then_some(())?;
            for (side, value) in sides.iter_mut().zip([old, new]) {
                side.extend(value.map(|value| (key.clone(), value.clone())));
            }
        }
    }
    Some(sides)
}

/// [`Value::pairs`], with names that can be cloned without copying them.
fn named_pairs<'v, 'a>(
    old: &'v Value<'a>,
    new: &'v Value<'a>,
) -> impl Iterator<Item = (&'v Text<'a>, Option<&'v Value<'a>>, Option<&'v Value<'a>>)> {
    let (mut olds, mut news) = (old.members().iter(), new.members().iter());
    old.pairs(new).filter_map(move |(_, old, new)| {
        let names = [old.and_then(|_| olds.next()), new.and_then(|_| news.next())];
        Some((&names[0].or(names[1])?.0, old, new))
    })
}
