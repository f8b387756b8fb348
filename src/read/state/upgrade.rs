//! State format version 3, of Terraform 0.7 to 0.11, read as version 4.

use std::collections::BTreeMap;

use super::read::{fields, list};
use super::{Instance, Output, Resource, StateFile};
use crate::error::{Error, Result};
use crate::limits::{Count, STATE_OBJECTS};
use crate::value::json::Reader;
use crate::value::{Text, Type, Value};

/// `modules` is the text of that member.
pub fn read<'a>(modules: &'a str, version: Text<'a>) -> Result<StateFile<'a>> {
    let (mut state, mut objects) = (StateFile::default(), STATE_OBJECTS.count());
    state.terraform_version = if version.is_empty() {
        "0.0.0".into()
    } else {
        version
    };
    Reader::new(modules).elements(|reader| module(reader, &mut state, &mut objects))?;
    Ok(state)
}

fn module<'a>(
    reader: &mut Reader<'a>,
    state: &mut StateFile<'a>,
    objects: &mut Count,
) -> Result<()> {
    let (mut path, mut outputs, mut resources) = (None, Value::Null, BTreeMap::new());
    fields(reader, |reader, name| {
        match name {
            "path" => path = Some(list(reader, Reader::string)?),
            "outputs" => outputs = reader.value(0)?,
            "resources" => reader.members(|reader, key| {
                let resource = resource(reader, &key, objects)?;
                resources.insert(key, resource);
                Ok(())
            })?,
            _ => _ = reader.skip()?,
        }
        Ok(())
    })?;
    // A path starts with `root`.
    let path = path.ok_or_else(|| Error::invalid("a module lacks its `path`"))?;
    let calls: Vec<_> = path
        .iter()
        .skip(1)
        .map(|it| format!("module.{it}"))
        .collect();
    let address = calls.join(".");
    for mut resource in resources.into_values() {
        objects.add(address.len() / 1024 * resource.instances.len().max(1))?;
        resource.module = address.clone().into();
        state.resources.push(resource);
    }
    for (name, stored) in outputs.members().iter().filter(|_| calls.is_empty()) {
        let (Some(value), Value::Null | Value::Bool(_)) =
            (stored.get("value"), stored.at("sensitive"))
        else {
            return Err(Error::invalid("an output is malformed"));
        };
        let output = Output {
            ty: implied_type(value).to_value(),
            value: value.clone(),
            sensitive: stored.at("sensitive").is_true(),
            deprecated: Text::default(),
        };
        state.outputs.insert(name.to_string(), output);
    }
    Ok(())
}

/// `key` is `[data.]TYPE.NAME[.INDEX]`.
fn resource<'a>(reader: &mut Reader<'a>, key: &str, objects: &mut Count) -> Result<Resource<'a>> {
    let malformed = || Error::invalid("a resource's key is malformed");
    let parts: Vec<_> = key.split('.').collect();
    let (mode, type_name, name, index) = match parts[..] {
        ["data", type_name, name, ref index @ ..] => ("data", type_name, name, index),
        [type_name, name, ref index @ ..] => ("managed", type_name, name, index),
        _ => return Err(malformed()),
    };
    let index = match index {
        [] => Value::Null,
        [index] => Value::Int(index.parse().map_err(|_| malformed())?),
        _ => return Err(malformed()),
    };
    let (mut provider, mut primary, mut deposed) = (Text::default(), None, Vec::new());
    objects.add(1)?;
    fields(reader, |reader, name| {
        match name {
            "provider" => provider = reader.string()?,
            "primary" => primary = Some(instance(reader)?),
            "deposed" => deposed = list(reader, |it| objects.add(1).and_then(|()| instance(it)))?,
            _ => _ = reader.skip()?,
        }
        Ok(())
    })?;
    objects.add((key.len() + provider.len()) / 1024 * deposed.len())?;
    for (object, number) in deposed.iter_mut().zip(1..) {
        object.deposed = format!("{number:08x}").into();
    }
    let instances = primary.into_iter().chain(deposed).map(|object| Instance {
        index_key: index.clone(),
        ..object
    });
    Ok(Resource {
        module: Text::default(),
        mode: mode.into(),
        type_name: type_name.to_owned().into(),
        name: name.to_owned().into(),
        provider: match &*provider {
            "" => format!(
                "provider.{}",
                type_name.split('_').next().unwrap_or_default()
            )
            .into(),
            written if written.contains("provider.") => provider,
            name => format!("provider.{name}").into(),
        },
        instances: instances.collect(),
    })
}

fn instance<'a>(reader: &mut Reader<'a>) -> Result<Instance<'a>> {
    let (mut instance, start) = (Instance::default(), reader.position());
    fields(reader, |reader, name| {
        match name {
            "id" => instance.flat_id = reader.string()?,
            "attributes" => instance.attributes_flat = Some(reader.skip()?),
            "tainted" if reader.peek() == Some(b't') => {
                instance.status = reader.skip().map(|_| "tainted")?.into()
            }
            "meta" => {
                let version = match reader.value(0)?.at("schema_version") {
                    Value::Int(number) => u64::try_from(*number).ok(),
                    other => other.as_str().and_then(|digits| digits.parse().ok()),
                };
                instance.schema_version = version.unwrap_or(0);
            }
            _ => _ = reader.skip()?,
        }
        Ok(())
    })?;
    instance.attributes_flat.get_or_insert("{}");
    instance.text = reader.since(start);
    Ok(instance)
}

/// Elements of one type make a list or a map, since that is all that 0.11 had.
fn implied_type(value: &Value) -> Type {
    let members = value.members().iter();
    let (collection, loose): (fn(_) -> _, _) = match value {
        Value::Null | Value::Unknown(_) | Value::Hidden(_) => return Type::Dynamic,
        Value::Bool(_) => return Type::Bool,
        Value::Int(_) | Value::Decimal(_) => return Type::Number,
        Value::String(_) => return Type::String,
        Value::Array(all) => (
            Type::List,
            Type::Tuple(all.iter().map(implied_type).collect()),
        ),
        Value::Object(_) => {
            let types = members.map(|(name, member)| (name.to_string(), implied_type(member)));
            (Type::Map, Type::Object(types.collect()))
        }
    };
    let first = loose.children().next();
    let shared = first.filter(|first| loose.children().all(|ty| ty == *first));
    shared
        .map(|ty| collection(Box::new(ty.clone())))
        .unwrap_or(loose)
}
