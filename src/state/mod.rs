//! A state file. Attributes stay as raw JSON until their resource is printed.

mod flatmap;
mod object;
mod upgrade;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

pub use object::Object;
pub use upgrade::upgrade;

use crate::address::{Mode, split_provider_config};
use crate::error::{Error, Result};
use crate::provider::Needs;
use crate::value::{Text, Value};

/// Format version 4.
#[derive(Default, Deserialize)]
pub struct State<'a> {
    #[serde(borrow, default)]
    pub terraform_version: Text<'a>,
    #[serde(default, deserialize_with = "or_default")]
    pub outputs: BTreeMap<String, Output<'a>>,
    #[serde(default, deserialize_with = "or_default")]
    pub resources: Vec<Resource<'a>>,
    #[serde(default, deserialize_with = "or_default")]
    pub check_results: Vec<Check>,
}

#[derive(Deserialize)]
pub struct Output<'a> {
    #[serde(borrow)]
    pub value: Value<'a>,
    #[serde(rename = "type")]
    pub ty: Value<'a>,
    #[serde(default)]
    pub sensitive: bool,
    #[serde(default)]
    pub deprecated: Text<'a>,
}

#[derive(Deserialize)]
pub struct Resource<'a> {
    #[serde(borrow, default)]
    pub module: Text<'a>,
    #[serde(borrow)]
    pub mode: Text<'a>,
    #[serde(borrow, rename = "type")]
    pub type_name: Text<'a>,
    #[serde(borrow)]
    pub name: Text<'a>,
    /// Absent where each instance names its own.
    #[serde(borrow, default)]
    pub provider: Text<'a>,
    #[serde(default, deserialize_with = "or_default")]
    pub instances: Vec<Instance<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instance<'a> {
    #[serde(borrow)]
    pub index_key: Value<'a>,
    pub status: Text<'a>,
    pub deposed: Text<'a>,
    pub provider: Text<'a>,
    pub schema_version: u64,
    pub attributes: Option<&'a RawValue>,
    pub attributes_flat: Option<&'a RawValue>,
    pub sensitive_attributes: Option<&'a RawValue>,
    pub identity_schema_version: Option<u64>,
    pub identity: Option<&'a RawValue>,
    pub dependencies: Option<&'a RawValue>,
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

/// Go writes an empty list or map as `null`.
fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

impl<'a> State<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        Ok(serde_json::from_str(text)?)
    }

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
