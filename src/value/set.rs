//! The order in which the engines list a set.

use std::cmp::Ordering;

use super::{Number, Type, Value, quote};

/// Sorts and merges equal elements. Nulls come last.
pub fn sort(elements: &mut Vec<Value>, element_type: &Type) {
    // The order then depends on types that are gone by now, and the engine wrote it sorted.
    if elements.len() < 2 || element_type.contains_dynamic() {
        return;
    }
    if element_type.is_primitive() {
        elements.sort_by(compare_primitives);
    } else {
        elements.sort_by_cached_key(|element| {
            let mut text = Vec::with_capacity(128);
            hash_text(&mut text, element, element_type);
            (element.is_null(), text)
        });
    }
    elements.dedup();
}

impl Type {
    /// Does as [`sort`] for items that have their own types. Unknown ones come before the nulls,
    /// and are never merged.
    pub fn arrange_set<T>(items: Vec<T>, view: impl Fn(&T) -> (Value<'static>, Type)) -> Vec<T> {
        let (mut seen, mut keyed) = (foldhash::HashSet::default(), Vec::new());
        for item in items {
            let ((value, ty), mut text) = (view(&item), Vec::new());
            hash_text(&mut text, &value, &ty);
            if !value.is_wholly_known() || seen.insert((text.clone(), value.clone())) {
                keyed.push((value, text, item));
            }
        }
        keyed.sort_by(|(a, a_text, _), (b, b_text, _)| {
            let absence = |value: &Value| (value.is_null(), value.is_unknown());
            // The text also tells `-0` from `0`.
            (absence(a).cmp(&absence(b)))
                .then_with(|| compare_primitives(a, b))
                .then_with(|| a_text.cmp(b_text))
        });
        keyed.into_iter().map(|(.., item)| item).collect()
    }
}

fn compare_primitives(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ => match (as_number(a), as_number(b)) {
            (Some(a), Some(b)) => a.compare(&b),
            _ => rank(a).cmp(&rank(b)),
        },
    }
}

/// Keeps the order total where elements don't fit their type.
fn rank(value: &Value) -> u8 {
    match value {
        Value::Bool(_) => 0,
        Value::Int(_) | Value::Decimal(_) => 1,
        Value::String(_) => 2,
        Value::Null => 4,
        _ => 3,
    }
}

fn as_number(value: &Value) -> Option<Number> {
    match value {
        Value::Int(int) => Some(Number::from_i64(*int)),
        Value::Decimal(digits) => Number::parse(digits),
        _ => None,
    }
}

/// Elements that are not primitives sort by the text that the engines hash, so `{a=10}` is before `{a=9}`.
fn hash_text(out: &mut Vec<u8>, value: &Value, ty: &Type) {
    match value {
        Value::Null => out.push(b'~'),
        Value::Unknown(_) | Value::Hidden(_) => out.push(b'?'),
        Value::Bool(flag) => out.push(if *flag { b'T' } else { b'F' }),
        Value::Int(int) if int.unsigned_abs() < 10_000_000_000 => {
            out.extend_from_slice(itoa::Buffer::new().format(*int).as_bytes());
        }
        Value::Int(_) | Value::Decimal(_) => out.extend(
            as_number(value)
                .iter()
                .flat_map(|n| n.ten_digits().into_bytes()),
        ),
        Value::String(text) => quote::go(out, text),
        Value::Array(elements) => {
            let [open, close] = if matches!(ty, Type::Tuple(_)) {
                *b"<>"
            } else {
                *b"[]"
            };
            out.push(open);
            for (index, element) in elements.iter().enumerate() {
                hash_text(out, element, ty.element(index).unwrap_or(&Type::Dynamic));
                out.push(b';');
            }
            out.push(close);
        }
        Value::Object(members) => {
            let is_map = matches!(ty, Type::Map(_));
            out.push(if is_map { b'{' } else { b'<' });
            for (position, (name, member)) in members.iter().enumerate() {
                if is_map {
                    quote::go(out, name);
                    out.push(b':');
                }
                hash_text(
                    out,
                    member,
                    super::fit::member_type(Some(ty), position, name).unwrap_or(&Type::Dynamic),
                );
                out.push(b';');
            }
            out.push(if is_map { b'}' } else { b'>' });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::parse;

    fn sorted(elements: &'static str, ty: &str) -> Value<'static> {
        let mut elements = parse(elements).unwrap().elements().to_vec();
        sort(&mut elements, &Type::parse(ty).unwrap());
        Value::Array(elements)
    }

    #[test]
    fn collections_sort_by_their_hash_text() {
        let objects = sorted(
            r#"[null,{"a":9},{"a":1},{"a":10}]"#,
            r#"["object",{"a":"number"}]"#,
        );
        assert_eq!(
            objects,
            parse(r#"[{"a":10},{"a":1},{"a":9},null]"#).unwrap()
        );
        assert_eq!(
            sorted(r#"[["a"],["a","b"]]"#, r#"["list","string"]"#),
            parse(r#"[["a","b"],["a"]]"#).unwrap()
        );
    }
}
