//! Reads a resource's values, however a provider nests them.

use crate::value::Value;

/// A lone value stands for a list of itself, and a block is a list of one.
pub fn each<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    match value {
        Value::Array(elements) => elements,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// The object of a block that appears once.
pub fn only<'v, 'a>(block: &'v Value<'a>) -> &'v Value<'a> {
    each(block).first().unwrap_or(&Value::Null)
}

/// The strings of a list, or the lone string, without the empty ones.
pub fn texts<'v>(value: &'v Value) -> impl Iterator<Item = &'v str> + Clone {
    let all = each(value).iter().filter_map(Value::as_str);
    all.filter(|text| !text.is_empty())
}

/// Whether the file doesn't say what the value is: it is unknown, or the file was redacted.
pub fn is_opaque(value: &Value) -> bool {
    matches!(value, Value::Unknown(_) | Value::Hidden(_))
}
