//! Pairs the texts of two values that are at the same place and differ.

use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::model::{Delta, Plan};
use crate::parallel;
use crate::value::Value;

pub type Revision = [String; 2];

/// What differs between the changes that two plans make to the same objects and outputs.
pub fn between<'a>(a: &Plan<'a>, b: &Plan<'a>) -> Result<Vec<Revision>> {
    let of_deltas = |a: &Delta, b: &Delta, out: &mut Vec<Revision>| {
        collect(&a.before, &b.before, out);
        collect(&a.after, &b.after, out);
    };
    let mut out = Vec::new();
    for (ours, theirs) in [(&a.changes, &b.changes), (&a.drift, &b.drift)] {
        let headings = ours.headings.iter().enumerate();
        let indexes: HashMap<_, _> = headings
            .map(|(index, heading)| ((&heading.address, &heading.deposed), index))
            .collect();
        let batches = parallel::batches(theirs.len(), |range| {
            let mut out = Vec::new();
            for index in range {
                let heading = &theirs.headings[index];
                if let Some(&twin) = indexes.get(&(&heading.address, &heading.deposed))
                    && !ours.is_stored_as(twin, theirs, index)
                {
                    of_deltas(&ours.get(twin)?.delta, &theirs.get(index)?.delta, &mut out);
                }
            }
            Ok(out)
        })?;
        out.extend(batches.into_iter().flatten());
    }
    for (name, ours) in &a.outputs {
        if let Some(theirs) = b.outputs.get(name) {
            of_deltas(ours, theirs, &mut out);
        }
    }
    Ok(out)
}

pub fn collect(before: &Value, after: &Value, out: &mut Vec<Revision>) {
    match (before, after) {
        (Value::String(old), Value::String(new))
            if old != new && !old.is_empty() && !new.is_empty() =>
        {
            out.push([old.to_string(), new.to_string()]);
        }
        (Value::Object(_), Value::Object(_)) => {
            for (_, old, new) in before.pairs(after) {
                if let (Some(old), Some(new)) = (old, new) {
                    collect(old, new, out);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => match (&old[..], &new[..]) {
            ([old], [new]) => collect(old, new, out),
            _ if old == new => {}
            _ => elements(old, new, out),
        },
        _ => {}
    }
}

/// Elements that changed go together by their names, else by the element before them, as a flag's
/// values do, and else in their order.
fn elements(before: &[Value], after: &[Value], out: &mut Vec<Revision>) {
    fn key<'v>(
        list: &'v [Value],
        index: usize,
        by_neighbour: bool,
    ) -> (Option<&'v str>, Option<&'v str>) {
        let name = ["name", "key", "path", "filename"]
            .iter()
            .find_map(|member| list[index].at(member).as_str());
        let neighbour = list[..index].last().and_then(Value::as_str);
        (name, neighbour.filter(|_| by_neighbour))
    }
    let changed = |list: &[Value], others: &[Value]| -> Vec<usize> {
        let others: HashSet<_> = others.iter().collect();
        (0..list.len())
            .filter(|&index| !others.contains(&list[index]))
            .collect()
    };
    let (mut old, mut new) = (changed(before, after), changed(after, before));
    for by_neighbour in [true, false] {
        let mut by_key = HashMap::<_, Vec<_>>::default();
        for &index in new.iter().rev() {
            by_key
                .entry(key(after, index, by_neighbour))
                .or_default()
                .push(index);
        }
        old.retain(|&index| {
            let twin = by_key
                .get_mut(&key(before, index, by_neighbour))
                .and_then(Vec::pop);
            twin.inspect(|&twin| collect(&before[index], &after[twin], out))
                .is_none()
        });
        new = by_key.into_values().flatten().collect();
        new.sort_unstable();
    }
}

/// A secret that is written into JSON may be read as a number.
pub fn with_numbers_as_text(mut document: Value) -> Value {
    if matches!(document, Value::Int(_) | Value::Decimal(_)) {
        return Value::String(document.to_string().into());
    }
    for (_, child) in document.children_mut() {
        *child = with_numbers_as_text(std::mem::take(child));
    }
    document
}
