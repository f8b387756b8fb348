//! Reads the output of `providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    Attribute, AttributeKind, Block, Identity, Kind, Needs, NestedBlock, Nesting, Schema, Schemas,
};
use crate::address::ProviderAddress;
use crate::dialect::Product;
use crate::error::{Error, Result};
use crate::value::{Type, Value, json};

/// Types stay unparsed until they are wanted: the AWS provider's come to 19 MB.
type Types<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Deserialize)]
struct Document<'a> {
    format_version: Option<String>,
    #[serde(borrow, default)]
    provider_schemas: BTreeMap<String, Provider<'a>>,
    terraform_version: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Provider<'a> {
    #[serde(borrow)]
    provider: Option<&'a RawValue>,
    resource_schemas: Types<'a>,
    data_source_schemas: Types<'a>,
    ephemeral_resource_schemas: Types<'a>,
    action_schemas: Types<'a>,
    resource_identity_schemas: Types<'a>,
}

impl Schemas {
    /// Every schema of a document.
    #[cfg(test)]
    pub fn from_json(text: &str) -> Result<Self> {
        let mut schemas = Self::default();
        schemas.add_json(text, None)?;
        Ok(schemas)
    }

    /// Adds a document's schemas: those that `needs` lists, or all.
    pub fn add_json(&mut self, text: &str, needs: Option<&Needs>) -> Result<()> {
        // A CI wrapper's lines may stand before and after the document.
        let log = text
            .split_inclusive('\n')
            .take_while(|line| !line.trim_start().starts_with('{'));
        let foreign = || Error::invalid("this is not the output of `providers schema -json`");
        let mut stream =
            serde_json::Deserializer::from_str(&text[log.map(str::len).sum()..]).into_iter();
        let document: Document = stream.next().ok_or_else(foreign)??;
        if document.format_version.is_none() || document.terraform_version.is_some() {
            return Err(foreign());
        }
        for (mut address, provider) in document.provider_schemas {
            // Terraform 0.12 lists providers by name alone, as its JSON names them.
            if !address.contains('/')
                && needs.is_some_and(|needs| needs.types(&address).next().is_none())
            {
                address =
                    ProviderAddress::implied(&address, Product::Terraform.registry()).to_string();
            }
            let sections = [
                (
                    Kind::Provider,
                    provider
                        .provider
                        .map(|raw| (String::new(), raw))
                        .into_iter()
                        .collect(),
                ),
                (Kind::Managed, provider.resource_schemas),
                (Kind::Data, provider.data_source_schemas),
                (Kind::Ephemeral, provider.ephemeral_resource_schemas),
                (Kind::Action, provider.action_schemas),
            ];
            for (kind, types) in sections {
                for (name, raw) in types {
                    if needs.is_none_or(|needs| needs.contains(&address, kind, &name)) {
                        let identity = provider
                            .resource_identity_schemas
                            .get(&name)
                            .filter(|_| kind == Kind::Managed);
                        let schema = schema(raw, identity.copied())
                            .map_err(|error| error.within(name.escape_debug()))?;
                        self.provider_mut(&address).insert(kind, &name, schema);
                    }
                }
            }
        }
        Ok(())
    }
}

fn schema(raw: &RawValue, identity: Option<&RawValue>) -> Result<Schema> {
    let value = json::parse(raw.get())?;
    let mut schema = Schema::new(version(&value), block(value.at("block"))?);
    if let Some(raw) = identity {
        let value = json::parse(raw.get())?;
        schema.identity = Some(Identity {
            version: version(&value),
            ty: block(&value)?.implied_type(),
        });
    }
    Ok(schema)
}

fn version(schema: &Value) -> u64 {
    match schema.at("version") {
        Value::Int(version) => version.unsigned_abs(),
        _ => 0,
    }
}

fn block(value: &Value) -> Result<Block> {
    let attributes = value
        .at("attributes")
        .members()
        .iter()
        .map(|(name, value)| attribute(name, value));
    let blocks = value
        .at("block_types")
        .members()
        .iter()
        .map(|(name, value)| {
            let body = value.at("block");
            let computed = body.at("computed").is_true() || value.at("computed").is_true();
            Ok(NestedBlock {
                name: name.to_string(),
                nesting: nesting(value)?,
                block: block(body)?.into(),
                computed,
            })
        });
    Ok(Block::new(
        attributes.collect::<Result<_>>()?,
        blocks.collect::<Result<_>>()?,
    ))
}

fn attribute(name: &str, value: &Value) -> Result<Attribute> {
    let flag = |flag| value.at(flag).is_true();
    Ok(Attribute {
        name: name.into(),
        kind: match value.get("nested_type") {
            Some(nested) => AttributeKind::Nested(nesting(nested)?, block(nested)?),
            None => AttributeKind::Typed(Type::from_value(value.at("type"))?),
        },
        required: flag("required"),
        optional: flag("optional"),
        computed: flag("computed"),
        sensitive: flag("sensitive"),
        write_only: flag("write_only"),
    })
}

fn nesting(value: &Value) -> Result<Nesting> {
    Nesting::parse(value.text_at("nesting_mode"))
        .ok_or_else(|| Error::invalid("a nesting mode is missing or not known"))
}
