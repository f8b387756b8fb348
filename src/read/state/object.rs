//! The objects of a state, in the engines' order, and their decoded parts.

use super::{Instance, StateFile, flatmap};
use crate::address::{self, Key, ModulePath, ResourceAddress};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::schema::Schema;
use crate::value::stored::{self, Absent};
use crate::value::{Marks, Misfits, Text, Value, json};

/// The current or a deposed object of a resource instance.
pub struct Object<'a> {
    pub address: ResourceAddress<'a>,
    pub address_text: String,
    /// The provider's source address.
    pub provider: Text<'a>,
    /// The address of the provider's configuration.
    pub provider_config: &'a str,
    pub stored: &'a Instance<'a>,
    /// The indexes of its resource in the file, and of itself in that.
    pub position: (usize, usize),
}

impl StateFile<'_> {
    pub fn objects(&self, dialect: Dialect) -> Result<Vec<Object<'_>>> {
        let mut objects = Vec::with_capacity(self.resources.len());
        for (resource_index, resource) in self
            .resources
            .iter()
            .enumerate()
            .filter(|(_, resource)| !resource.instances.is_empty())
        {
            let (module, mode) = (ModulePath::parse(&resource.module)?, resource.mode()?);
            let (type_name, name, provider) = (
                &*resource.type_name,
                &*resource.name,
                resource.provider_source()?,
            );
            if !address::is_name(type_name) || !address::is_name(name) {
                let module = match &*resource.module {
                    "" => String::new(),
                    module => format!(" in {module:?}"),
                };
                return Err(Error::invalid(format!(
                    "a resource's type or name is malformed: type {type_name:?}, name {name:?}{module}"
                )));
            }
            for (instance_index, stored) in resource.instances.iter().enumerate() {
                let key = match &stored.index_key {
                    Value::Null => Key::None,
                    Value::Int(index) => Key::Int(*index),
                    Value::String(key) => Key::String(Text::Borrowed(key)),
                    _ => {
                        return Err(Error::invalid(
                            "an instance's key is neither a whole number nor a string",
                        ));
                    }
                };
                objects.push(Object {
                    address_text: address::join(
                        &resource.module,
                        mode,
                        type_name,
                        name,
                        &key,
                        dialect,
                    ),
                    address: ResourceAddress {
                        module: module.clone(),
                        mode,
                        type_name,
                        name,
                        key,
                    },
                    provider: provider.clone(),
                    provider_config: if stored.provider.is_empty() {
                        &resource.provider
                    } else {
                        &stored.provider
                    },
                    stored,
                    position: (resource_index, instance_index),
                });
            }
        }
        objects.sort_by(|a, b| {
            let by_address = if dialect.sorts_by_address_parts() {
                a.address.cmp(&b.address)
            } else {
                a.address_text.cmp(&b.address_text)
            };
            by_address.then_with(|| a.stored.deposed.cmp(&b.stored.deposed))
        });
        Ok(objects)
    }
}

fn parse(raw: Option<&str>) -> Result<Value<'_>> {
    raw.map_or(Ok(Value::Null), json::parse)
}

fn absent(schema: Option<&Schema>) -> Absent {
    match schema {
        Some(schema) if schema.is_guess => Absent::LeftOut,
        _ => Absent::Null,
    }
}

impl<'a> Instance<'a> {
    pub fn attributes(&self, schema: Option<&Schema>, misfits: &mut Misfits) -> Result<Value<'a>> {
        let (ty, absent) = (schema.map(Schema::ty), absent(schema));
        let mut value = match (self.attributes, self.attributes_flat) {
            (None, Some(flat)) => {
                let mut flat = json::parse(flat)?;
                if !self.flat_id.is_empty() && flat.at("id").is_blank() {
                    flat.insert("id", Value::String(self.flat_id.clone()));
                }
                flatmap::expand(&flat, ty, absent)?
            }
            (attributes, _) => parse(attributes)?,
        };
        stored::refine(&mut value, ty, absent, misfits)?;
        Ok(value)
    }

    pub fn identity(&self, schema: Option<&Schema>, misfits: &mut Misfits) -> Result<Value<'a>> {
        let ty = schema.and_then(|schema| Some(&schema.identity.as_ref()?.ty));
        let mut value = parse(self.identity)?;
        stored::refine(&mut value, ty, absent(schema), misfits)?;
        Ok(value)
    }

    pub fn has_marks(&self) -> bool {
        self.sensitive_attributes.is_some_and(|paths| paths != "[]")
    }

    pub fn marks(&self) -> Result<Marks<'a>> {
        let mut marks = Marks::default();
        for path in parse(self.sensitive_attributes)?.elements() {
            let steps = path.elements().iter().map(|step| {
                let mut key = step
                    .get("value")
                    .cloned()
                    .ok_or_else(|| Error::invalid("a sensitive path is malformed"))?;
                stored::refine(&mut key, None, Absent::Null, &mut Misfits::default())?;
                Ok(key)
            });
            marks.add(steps.collect::<Result<_>>()?)?;
        }
        Ok(marks)
    }

    pub fn dependencies(&self) -> Result<Vec<Text<'a>>> {
        let Value::Array(addresses) = parse(self.dependencies)? else {
            return Ok(Vec::new());
        };
        let texts = addresses.into_iter().map(|address| match address {
            Value::String(text) => Ok(text),
            _ => Err(Error::invalid("a dependency is not an address")),
        });
        texts.collect()
    }
}
