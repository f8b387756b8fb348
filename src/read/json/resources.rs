//! One change or one object of a `show -json` document.

use crate::address::{self, Key, ResourceAddress};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::model::json::Json;
use crate::model::{Change, Delta, Heading, Invocation, Resource};
use crate::value::json::{self, Reader};
use crate::value::{Shape, Value};

/// What is seen of a resource when its values are passed over.
pub struct Scanned<'a> {
    pub heading: Heading<'a>,
    /// The text of `before` and `after`, or of `values` and `sensitive_values`.
    pub values: [&'a str; 2],
}

/// An object with null for each of its collections. It gives the texts of the two in `wanted`.
fn scan<'a>(
    reader: &mut Reader<'a>,
    wanted: [&str; 2],
    texts: &mut [&'a str; 2],
) -> Result<Value<'a>> {
    if reader.peek() != Some(b'{') {
        return Err(Error::invalid("a resource is not a JSON object"));
    }
    super::lists::object(reader, 0, |reader, name| {
        if name == "change"
            && wanted[0] == "before"
            && reader.peek() == Some(b'{')
            && texts[0].is_empty()
        {
            return super::lists::object(reader, 0, |reader, name| {
                pass_over(reader, name, wanted, texts)
            })
            .map(Some);
        }
        pass_over(reader, name, wanted, texts)
    })
}

fn pass_over<'a>(
    reader: &mut Reader<'a>,
    name: &str,
    wanted: [&str; 2],
    texts: &mut [&'a str; 2],
) -> Result<Option<Value<'a>>> {
    if matches!(name, "actions" | "importing") || !matches!(reader.peek(), Some(b'{' | b'[')) {
        return Ok(None);
    }
    let text = reader.skip()?;
    if let Some(index) = wanted.iter().position(|each| *each == name) {
        texts[index] = text;
    }
    Ok(Some(Value::Null))
}

pub fn scan_change(text: &str, position: usize, dialect: Dialect) -> Result<Scanned<'_>> {
    let mut values = [""; 2];
    let mut change = Change::read(scan(
        &mut Reader::new(text),
        ["before", "after"],
        &mut values,
    )?);
    complete_address(&mut change, dialect);
    Ok(Scanned {
        heading: Heading::of_change(&change, position),
        values,
    })
}

pub fn scan_resource(text: &str, position: usize) -> Result<Scanned<'_>> {
    let mut values = [""; 2];
    let resource = Resource::read(scan(
        &mut Reader::new(text),
        ["values", "sensitive_values"],
        &mut values,
    )?);
    let Resource {
        address,
        deposed,
        provider,
        mode,
        type_name,
        ..
    } = resource;
    Ok(Scanned {
        heading: Heading {
            address,
            deposed,
            provider,
            mode,
            type_name,
            position,
            ..Heading::default()
        },
        values,
    })
}

/// A mode that we don't know is no reason to refuse a document.
fn is_new_mode(name: &str, value: &Value) -> bool {
    name == "mode" && value.as_str().is_some()
}

pub fn change(text: &str, dialect: Dialect, has_labels: bool) -> Result<Change<'_>> {
    let mut change = Change::read(json::parse(text)?);
    change.extra.check_types(is_new_mode)?;
    complete_address(&mut change, dialect);
    finish_delta(&mut change.delta, has_labels)?;
    Ok(change)
}

/// Other tools leave out the address or its parts. Each is made from the other, and is not written back.
fn complete_address(change: &mut Change, dialect: Dialect) {
    if change.extra.lacks("address") {
        let key = match &change.index {
            Some(Value::Int(index)) => Key::Int(*index),
            Some(Value::String(key)) => Key::String(key.clone()),
            _ => Key::None,
        };
        change.address = address::join(
            &change.module_address,
            change.mode,
            &change.type_name,
            &change.name,
            &key,
            dialect,
        )
        .into();
    } else if (change.extra.lacks("type") || change.extra.lacks("name"))
        && let Ok(parts) = ResourceAddress::parse(&change.address)
    {
        (change.mode, change.type_name, change.name) = (
            parts.mode,
            parts.type_name.to_owned().into(),
            parts.name.to_owned().into(),
        );
    }
}

pub fn finish_delta(delta: &mut Delta, has_labels: bool) -> Result<()> {
    delta
        .extra
        .check_types(|name, value| name == "actions" && Vec::<String>::fits(value))?;
    if let Some(importing) = &delta.importing {
        importing.extra.check_types(|_, _| false)?;
    }
    if has_labels {
        delta.before.read_labels();
        delta.after.read_labels();
    }
    if delta.after_unknown.is_true() && delta.after.is_null() {
        if !delta.extra.lacks("after") {
            delta.extra.set("after", Value::Null);
        }
        delta.after = Value::unknown(Shape::Scalar);
    }
    delta.after.restore_unknowns(&delta.after_unknown);
    Ok(())
}

pub fn finish_invocation(invocation: &mut Invocation, has_labels: bool) -> Result<()> {
    invocation.extra.check_types(|_, _| false)?;
    if let Some(config) = &mut invocation.config {
        if has_labels {
            config.read_labels();
        }
        config.restore_unknowns(&invocation.config_unknown);
    }
    Ok(())
}

pub fn resource(text: &str, has_labels: bool) -> Result<Resource<'_>> {
    let mut resource = Resource::read(json::parse(text)?);
    resource.extra.check_types(is_new_mode)?;
    if has_labels {
        resource.values.read_labels();
    }
    Ok(resource)
}
