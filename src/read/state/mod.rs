//! A state file. Attributes stay as raw JSON until their resource is printed.

mod flatmap;
mod model;
mod object;
mod read;
mod upgrade;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use object::Object;

use crate::address::{Mode, split_provider_config};
use crate::error::{Error, Result};
use crate::schema::{Needs, Samples};
use crate::value::{Text, Value, json};

/// Format version 4, or version 3 read as that.
#[derive(Default)]
pub struct StateFile<'a> {
    pub terraform_version: Text<'a>,
    pub outputs: BTreeMap<String, Output<'a>>,
    pub resources: Vec<Resource<'a>>,
    pub check_results: Vec<Check>,
}

pub struct Output<'a> {
    pub value: Value<'a>,
    pub ty: Value<'a>,
    pub sensitive: bool,
    pub deprecated: Text<'a>,
}

#[derive(Default)]
pub struct Resource<'a> {
    pub module: Text<'a>,
    pub mode: Text<'a>,
    pub type_name: Text<'a>,
    pub name: Text<'a>,
    /// Absent where each instance names its own.
    pub provider: Text<'a>,
    pub instances: Vec<Instance<'a>>,
}

/// Each `str` is JSON text.
#[derive(Default)]
pub struct Instance<'a> {
    /// All of it.
    pub text: &'a str,
    pub index_key: Value<'a>,
    pub status: Text<'a>,
    pub deposed: Text<'a>,
    pub provider: Text<'a>,
    pub schema_version: u64,
    pub attributes: Option<&'a str>,
    pub attributes_flat: Option<&'a str>,
    /// Version 3 keeps the `id` beside the attributes too.
    pub flat_id: Text<'a>,
    pub sensitive_attributes: Option<&'a str>,
    pub identity_schema_version: Option<u64>,
    pub identity: Option<&'a str>,
    pub dependencies: Option<&'a str>,
}

/// The results of one resource's, output's, variable's or check block's conditions.
#[derive(Deserialize)]
pub struct Check {
    #[serde(rename = "object_kind")]
    pub kind: String,
    #[serde(rename = "config_addr")]
    pub address: String,
    pub status: String,
    pub objects: Option<Vec<CheckedObject>>,
}

#[derive(Deserialize)]
pub struct CheckedObject {
    #[serde(rename = "object_addr")]
    pub address: String,
    pub status: String,
    #[serde(rename = "failure_messages")]
    pub messages: Option<Vec<String>>,
}

impl StateFile<'_> {
    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.outputs.is_empty()
    }

    pub fn schema_needs(&self, needs: &mut Needs) -> Result<()> {
        for resource in self
            .resources
            .iter()
            .filter(|resource| !resource.instances.is_empty())
        {
            needs.add(
                &resource.provider_source()?,
                resource.mode()?.into(),
                &resource.type_name,
            );
        }
        Ok(())
    }

    /// Adds what the objects show of their schemas.
    pub fn sample(&self, samples: &mut Samples) -> Result<()> {
        for resource in self
            .resources
            .iter()
            .filter(|resource| !resource.instances.is_empty())
        {
            let (provider, kind) = (resource.provider_source()?, resource.mode()?.into());
            for stored in &resource.instances {
                let Some(sample) = samples.of_object(&provider, kind, &resource.type_name) else {
                    break;
                };
                sample.add_schema_version(stored.schema_version);
                if stored.identity.is_some_and(|identity| identity != "null") {
                    sample.add_identity();
                }
                // What can't be parsed is reported later, with the object's address.
                let parse = |text: Option<_>| {
                    text.and_then(|text| json::parse(text).ok())
                        .unwrap_or_default()
                };
                sample.add_value(&parse(stored.attributes));
                for (key, _) in parse(stored.attributes_flat).members() {
                    sample.add_name(key.split('.').next().unwrap_or(key));
                }
            }
        }
        Ok(())
    }
}

impl Resource<'_> {
    fn mode(&self) -> Result<Mode> {
        Mode::parse(&self.mode)
            .ok_or_else(|| Error::invalid("a resource's mode is neither `managed` nor `data`"))
    }

    fn provider_source(&self) -> Result<Text<'_>> {
        let config = match self.instances.first() {
            Some(instance) if self.provider.is_empty() => &instance.provider,
            _ => &self.provider,
        };
        Ok(split_provider_config(config)?.0)
    }
}
