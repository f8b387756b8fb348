//! A state's text to its model. Values are passed over here, and parsed with their resource.

use super::{Instance, Output, Resource, StateFile};
use crate::error::{Error, Result};
use crate::limits::{Count, STATE_OBJECTS};
use crate::value::json::Reader;
use crate::value::{Text, Value};

impl<'a> StateFile<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let (mut state, mut reader) = (Self::default(), Reader::new(text));
        let (mut objects, mut is_old, mut modules) = (STATE_OBJECTS.count(), false, "[]");
        fields(&mut reader, |reader, name| {
            match name {
                "version" => is_old = reader.skip()? == "3",
                "modules" => modules = reader.skip()?,
                "terraform_version" => state.terraform_version = reader.string()?,
                "outputs" => reader.members(|reader, name| {
                    state.outputs.insert(name.into(), output(reader)?);
                    Ok(())
                })?,
                "resources" => {
                    state.resources = list(reader, |reader| resource(reader, &mut objects))?
                }
                "check_results" => {
                    state.check_results = serde_json::from_str(reader.skip()?)
                        .map_err(|error| Error::from(error).within("in `check_results`"))?
                }
                _ => _ = reader.skip()?,
            }
            Ok(())
        })?;
        reader.end()?;
        if is_old {
            return super::upgrade::read(modules, state.terraform_version);
        }
        Ok(state)
    }
}

/// Visits the members that are not null, which is how Go writes an empty list or map.
pub(super) fn fields<'a>(
    reader: &mut Reader<'a>,
    mut visit: impl FnMut(&mut Reader<'a>, &str) -> Result<()>,
) -> Result<()> {
    reader.members(|reader, name| match reader.peek() {
        Some(b'n') => reader.skip().map(drop),
        _ => visit(reader, &name),
    })
}

pub(super) fn list<'a, T>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    // Most resources have one instance.
    let mut list = Vec::with_capacity(1);
    reader.elements(|reader| read(reader).map(|element| list.push(element)))?;
    Ok(list)
}

fn version(reader: &mut Reader) -> Result<u64> {
    let digits = reader.skip()?;
    digits
        .parse()
        .map_err(|_| Error::invalid("a schema version is not a whole number"))
}

fn output<'a>(reader: &mut Reader<'a>) -> Result<Output<'a>> {
    let mut stored = reader.value(0)?;
    let malformed = || Error::invalid("an output is malformed");
    Ok(Output {
        value: stored.remove("value").ok_or_else(malformed)?,
        ty: stored.remove("type").ok_or_else(malformed)?,
        sensitive: match stored.at("sensitive") {
            Value::Null => false,
            Value::Bool(sensitive) => *sensitive,
            _ => return Err(malformed()),
        },
        deprecated: match stored.remove("deprecated") {
            Some(Value::String(message)) => message,
            _ => Text::default(),
        },
    })
}

fn resource<'a>(reader: &mut Reader<'a>, objects: &mut Count) -> Result<Resource<'a>> {
    let mut resource = Resource::default();
    fields(reader, |reader, name| {
        match name {
            "module" => resource.module = reader.string()?,
            "mode" => resource.mode = reader.string()?,
            "type" => resource.type_name = reader.string()?,
            "name" => resource.name = reader.string()?,
            "provider" => resource.provider = reader.string()?,
            "instances" => {
                resource.instances = list(reader, |reader| {
                    objects.add(1).and_then(|()| instance(reader))
                })?
            }
            _ => _ = reader.skip()?,
        }
        Ok(())
    })?;
    if resource.mode.is_empty() || resource.type_name.is_empty() || resource.name.is_empty() {
        return Err(Error::invalid("a resource lacks its mode, type or name"));
    }
    let names = [
        &resource.module,
        &resource.type_name,
        &resource.name,
        &resource.provider,
    ];
    let kibibytes = names.iter().map(|name| name.len()).sum::<usize>() / 1024;
    objects.add(kibibytes.saturating_mul(resource.instances.len()))?;
    Ok(resource)
}

fn instance<'a>(reader: &mut Reader<'a>) -> Result<Instance<'a>> {
    let (mut instance, start) = (Instance::default(), reader.position());
    fields(reader, |reader, name| {
        match name {
            "index_key" => instance.index_key = reader.value(0)?,
            "status" => instance.status = reader.string()?,
            "deposed" => instance.deposed = reader.string()?,
            "provider" => instance.provider = reader.string()?,
            "schema_version" => instance.schema_version = version(reader)?,
            "attributes" => instance.attributes = Some(reader.skip()?),
            "attributes_flat" => instance.attributes_flat = Some(reader.skip()?),
            "sensitive_attributes" => instance.sensitive_attributes = Some(reader.skip()?),
            "identity_schema_version" => instance.identity_schema_version = Some(version(reader)?),
            "identity" => instance.identity = Some(reader.skip()?),
            "dependencies" => instance.dependencies = Some(reader.skip()?),
            _ => _ = reader.skip()?,
        }
        Ok(())
    })?;
    instance.text = reader.since(start);
    Ok(instance)
}
