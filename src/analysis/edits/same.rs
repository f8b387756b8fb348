//! What counts as the same. `docs/review.md` has this list too, and everything else is a change.

use crate::schema::value_schema::ValueSchema;
use crate::value::{Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Same {
    /// An attribute that is null, and one that is an empty collection, or `""` under the old SDK.
    /// Never a map's key, an element or a part of a document.
    NullAndEmpty,
    /// One set in two orders.
    SetOrder,
    /// JSON that differs in whitespace, escapes or the order of keys, and repeats no key.
    JsonLayout,
    /// YAML that differs in indentation, the order of keys, or quotes that no reader needs.
    YamlLayout,
    /// IAM policies that differ in the order of statements or values, a repeated value, a lone
    /// value against a list of it, an empty `Sid`, or quotes around a boolean or a number.
    PolicySpelling,
    /// One text in base64 that is wrapped, padded or compressed anew.
    Packing,
}

/// Whether an attribute with this value is [the same](Same::NullAndEmpty) as one that is null.
pub fn is_unset(value: &Value, is_legacy_sdk: bool) -> bool {
    value.is_blank() && (is_legacy_sdk || value.as_str().is_none())
}

/// Takes out, at any depth, the attributes that are not set. A map keeps all of its keys.
pub fn drop_unset(value: &mut Value, value_schema: ValueSchema, is_legacy_sdk: bool) {
    match (value, value_schema) {
        (_, ValueSchema::Untyped | ValueSchema::Typed(Type::Dynamic)) => {}
        (Value::Array(elements), _) => {
            for (index, element) in elements.iter_mut().enumerate() {
                drop_unset(element, value_schema.element(index), is_legacy_sdk);
            }
        }
        (Value::Object(members), _) => members.retain_mut(|(name, member)| {
            let is_dropped = match value_schema {
                // With no schema, only null is surely no value.
                ValueSchema::Undescribed => member.is_null(),
                _ => value_schema.declares_names() && is_unset(member, is_legacy_sdk),
            };
            if !is_dropped {
                drop_unset(member, value_schema.member(name).0, is_legacy_sdk);
            }
            !is_dropped
        }),
        _ => {}
    }
}
