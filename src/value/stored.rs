//! Values as a state stores them, in JSON, to values as the engines hold them.

use std::mem::take;

use super::fit::member_type;
use super::{Misfits, Shape, Type, Value, scalar, set};
use crate::error::Result;
use crate::limits::{Count, VALUES};

/// What becomes of an attribute that the type has and the stored object lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absent {
    /// It is added as null, as the engines do.
    Null,
    /// The type is a guess, and the provider may never have had the attribute.
    LeftOut,
}

/// Unwraps dynamic values, converts primitives and sorts sets. What the type doesn't describe is kept.
pub fn refine(
    value: &mut Value,
    ty: Option<&Type>,
    absent: Absent,
    misfits: &mut Misfits,
) -> Result<()> {
    let mut added = VALUES.count();
    refine_within(value, ty, absent, misfits, &mut added)?;
    misfits.added += added.used();
    Ok(())
}

/// `added` counts what the text didn't spell out: absent attributes, and the digits of exponents.
fn refine_within(
    value: &mut Value,
    ty: Option<&Type>,
    absent: Absent,
    misfits: &mut Misfits,
    added: &mut Count,
) -> Result<()> {
    if matches!(ty, None | Some(Type::Dynamic))
        && let Some(stored) = unwrap_dynamic(value)
    {
        return refine_within(value, Some(&stored), Absent::Null, misfits, added);
    }
    match value {
        Value::Null | Value::Unknown(_) => return Ok(()),
        Value::Array(elements) => {
            for (index, element) in elements.iter_mut().enumerate() {
                refine_within(
                    element,
                    ty.and_then(|ty| ty.element(index)),
                    absent,
                    misfits,
                    added,
                )?;
            }
            if let Some(Type::Set(element)) = ty {
                set::sort(elements, element);
            }
        }
        Value::Object(_) => refine_members(value, ty, absent, misfits, added)?,
        _ => convert_primitive(value, ty)?,
    }
    if let Value::Decimal(digits) = value {
        added.add_digits(digits)?;
    }
    if ty.is_some_and(|ty| !has_kind(value, ty)) {
        misfits.wrong_kind();
    }
    Ok(())
}

fn refine_members(
    object: &mut Value,
    ty: Option<&Type>,
    absent: Absent,
    misfits: &mut Misfits,
    added: &mut Count,
) -> Result<()> {
    let Value::Object(members) = object else {
        return Ok(());
    };
    let (mut described, mut renamed) = (0, false);
    for (position, (name, member)) in members.iter_mut().enumerate() {
        renamed |= !name.is_ascii();
        scalar::normalize(name);
        let member_type = member_type(ty, position, name);
        refine_within(member, member_type, absent, misfits, added)?;
        misfits.after_member(ty, name, member_type.is_some());
        described += usize::from(member_type.is_some());
    }
    if let Some(Type::Object(attributes)) = ty
        && described < attributes.len()
        && absent == Absent::Null
    {
        added.add(2 * (attributes.len() - described))?;
        let absent = attributes
            .iter()
            .map(|(name, _)| (name.clone().into(), Value::Null));
        *object = Value::object(absent.chain(take(members)).collect());
    } else if renamed {
        *object = Value::object(take(members));
    }
    Ok(())
}

/// A dynamic value is stored as `{"value": ..., "type": ...}`.
fn unwrap_dynamic(value: &mut Value) -> Option<Type> {
    let Value::Object(members) = value else {
        return None;
    };
    let [(first, ty), (second, inner)] = members.as_mut_slice() else {
        return None;
    };
    if first != "type" || second != "value" {
        return None;
    }
    let ty = Type::from_value(ty).ok()?;
    *value = take(inner);
    Some(ty)
}

fn convert_primitive(value: &mut Value, ty: Option<&Type>) -> Result<()> {
    *value = match (&mut *value, ty) {
        (Value::Int(int), Some(Type::String)) => Value::String(int.to_string().into()),
        (Value::Bool(flag), Some(Type::String)) => Value::String(flag.to_string().into()),
        (Value::Decimal(digits), Some(Type::String)) => Value::String(take(digits)),
        (Value::Decimal(digits), _) => scalar::number(take(digits))?,
        (Value::String(text), Some(Type::Number)) => {
            scalar::number(text.clone()).unwrap_or(Value::String(take(text)))
        }
        (Value::String(text), Some(Type::Bool)) if matches!(&**text, "true" | "1") => {
            Value::Bool(true)
        }
        (Value::String(text), Some(Type::Bool)) if matches!(&**text, "false" | "0") => {
            Value::Bool(false)
        }
        (Value::String(text), _) => {
            scalar::normalize(text);
            return Ok(());
        }
        _ => return Ok(()),
    };
    Ok(())
}

fn has_kind(value: &Value, ty: &Type) -> bool {
    match (value, ty) {
        (_, Type::Dynamic)
        | (Value::String(_), Type::String)
        | (Value::Int(_) | Value::Decimal(_), Type::Number)
        | (Value::Bool(_), Type::Bool) => true,
        (Value::Array(_), _) => ty.shape() == Shape::Array,
        (Value::Object(_), _) => ty.shape() == Shape::Object,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::parse;

    #[test]
    fn a_stored_object_is_brought_to_its_type() {
        let ty = Type::parse(
            r#"["object",{"absent":"bool","any":"dynamic","n":"number","s":"string","set":["set","number"]}]"#,
        );
        let mut value = parse(r#"{"any":{"value":"e\u0301","type":"string"},"n":"1.50","s":7,"set":[10,9,9],"old":1}"#).unwrap();
        let mut misfits = Misfits::default();
        refine(&mut value, Some(&ty.unwrap()), Absent::Null, &mut misfits).unwrap();
        assert_eq!(
            value,
            parse(r#"{"absent":null,"any":"é","n":1.5,"old":1,"s":"7","set":[9,10]}"#).unwrap()
        );
        assert_eq!(misfits.names, ["old"]);
    }
}
