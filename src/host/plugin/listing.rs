//! The document that `providers schema -json` prints. Members are in the engines' order.

use std::collections::BTreeMap;
use std::ops::Not;

use bytes::Bytes;
use serde::{Serialize, Serializer};

use super::function::Function;
use super::{Reply, reply, wire};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::limits::check_depth;
use crate::schema::Nesting;
use crate::value::{Type, Value, json};

type Named<T> = BTreeMap<String, T>;

#[derive(Serialize)]
pub struct Listing {
    format_version: &'static str,
    #[serde(skip_serializing_if = "Named::is_empty")]
    provider_schemas: Named<Provider>,
    #[serde(skip)]
    dialect: Dialect,
}

#[derive(Serialize)]
struct Provider {
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<Schema>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    resource_schemas: Named<Schema>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    data_source_schemas: Named<Schema>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    ephemeral_resource_schemas: Named<Schema>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    list_resource_schemas: Named<Schema>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    functions: Named<Function>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    resource_identity_schemas: Named<Identity>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    action_schemas: Named<Action>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    state_store_schemas: Named<Schema>,
}

#[derive(Serialize)]
struct Schema {
    version: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<Block>,
}

#[derive(Serialize)]
struct Action {
    block: Block,
}

#[derive(Serialize)]
struct Block {
    #[serde(skip_serializing_if = "Named::is_empty")]
    attributes: Named<Attribute>,
    #[serde(skip_serializing_if = "Named::is_empty")]
    block_types: Named<NestedBlock>,
    #[serde(flatten)]
    notes: Notes,
}

#[derive(Serialize)]
struct Notes {
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    description_kind: &'static str,
    #[serde(skip_serializing_if = "Not::not")]
    deprecated: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    deprecation_message: String,
}

#[derive(Serialize)]
struct NestedBlock {
    nesting_mode: &'static str,
    block: Block,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_items: Option<i64>,
}

#[derive(Serialize)]
struct Attribute {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    ty: Option<TypeText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nested_type: Option<NestedType>,
    #[serde(flatten)]
    notes: Notes,
    #[serde(skip_serializing_if = "Not::not")]
    required: bool,
    #[serde(skip_serializing_if = "Not::not")]
    optional: bool,
    #[serde(skip_serializing_if = "Not::not")]
    computed: bool,
    #[serde(skip_serializing_if = "Not::not")]
    sensitive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    write_only: bool,
}

#[derive(Serialize)]
struct NestedType {
    #[serde(skip_serializing_if = "Named::is_empty")]
    attributes: Named<Attribute>,
    nesting_mode: &'static str,
}

#[derive(Serialize)]
struct Identity {
    version: u64,
    #[serde(skip_serializing_if = "Named::is_empty")]
    attributes: Named<IdentityAttribute>,
}

#[derive(Serialize)]
struct IdentityAttribute {
    #[serde(rename = "type")]
    ty: TypeText,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(skip_serializing_if = "Not::not")]
    required_for_import: bool,
    #[serde(skip_serializing_if = "Not::not")]
    optional_for_import: bool,
}

/// A valid type as the provider wrote it. Unlike [`Type`], it keeps optional attributes.
pub(super) struct TypeText {
    text: String,
    keeps_outer_optionals: bool,
}

impl TypeText {
    pub(super) fn new(text: &str, keeps_outer_optionals: bool) -> Result<Self> {
        Type::parse(text)?;
        Ok(Self {
            text: text.into(),
            keeps_outer_optionals,
        })
    }
}

impl Serialize for TypeText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut value = json::parse(&self.text).map_err(serde::ser::Error::custom)?;
        if let (Value::Array(parts), false) = (&mut value, self.keeps_outer_optionals) {
            parts.truncate(2);
        }
        value.serialize(serializer)
    }
}

impl Listing {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            format_version: "1.0",
            provider_schemas: Named::new(),
            dialect,
        }
    }

    pub fn add(&mut self, reply: &Reply) -> Result<()> {
        let (address, dialect) = (&reply.provider, self.dialect);
        let provider = Lister { reply, dialect }.provider();
        let provider = provider.map_err(|error| error.within(format!("provider {address}")))?;
        self.provider_schemas.insert(address.into(), provider);
        Ok(())
    }
}

/// The section's entries, or none if this release does not have the section.
fn section<A, B>(
    listed: bool,
    entries: &Named<A>,
    list: impl Fn(&A) -> Result<B>,
) -> Result<Named<B>> {
    let entries = entries.iter().filter(|_| listed).map(|(name, entry)| {
        let entry = list(entry).map_err(|error| error.within(name))?;
        Ok((name.clone(), entry))
    });
    entries.collect()
}

struct Lister<'a> {
    reply: &'a Reply,
    dialect: Dialect,
}

impl Lister<'_> {
    fn provider(&self) -> Result<Provider> {
        let (all, dialect) = (&self.reply.schemas, self.dialect);
        let schemas = |listed, types| section(listed, types, |it| self.schema(it));
        let identities = &self.reply.identities.identities;
        let mut identities = section(dialect.lists_identities(), identities, identity)?;
        identities.retain(|name, _| all.resources.contains_key(name));
        let mut data_sources = schemas(true, &all.data_sources)?;
        if dialect.data_sources_borrow_versions() {
            for (name, schema) in &mut data_sources {
                let namesake = all.resources.get(name);
                schema.version = namesake.map_or(0, |it| it.version.unsigned_abs());
            }
        }
        Ok(Provider {
            provider: all
                .provider
                .as_ref()
                .map(|it| self.schema(it))
                .transpose()?,
            resource_schemas: schemas(true, &all.resources)?,
            data_source_schemas: data_sources,
            ephemeral_resource_schemas: schemas(
                dialect.lists_ephemeral_resources(),
                &all.ephemeral_resources,
            )?,
            list_resource_schemas: schemas(dialect.lists_list_resources(), &all.list_resources)?,
            functions: section(dialect.lists_functions(), &all.functions, |function| {
                Function::new(function, dialect)
            })?,
            resource_identity_schemas: identities,
            action_schemas: section(dialect.lists_actions(), &all.actions, |action| {
                let block = action.schema.as_ref().and_then(|it| it.block.as_ref());
                let block = self.block(block.unwrap_or(&wire::Block::default()))?;
                Ok(Action { block })
            })?,
            state_store_schemas: schemas(dialect.lists_state_stores(), &all.state_stores)?,
        })
    }

    fn schema(&self, schema: &wire::Schema) -> Result<Schema> {
        Ok(Schema {
            version: schema.version.unsigned_abs(),
            block: schema.block.as_ref().map(|it| self.block(it)).transpose()?,
        })
    }

    fn block(&self, block: &wire::Block) -> Result<Block> {
        let blocks = block.blocks.iter().map(|nested| {
            let listed = NestedBlock {
                nesting_mode: nesting_mode(nested.nesting)?,
                block: self.block(nested.block.as_ref().unwrap_or(&wire::Block::default()))?,
                min_items: (nested.min_items != 0).then_some(nested.min_items),
                max_items: (nested.max_items != 0).then_some(nested.max_items),
            };
            Ok((nested.name.clone(), listed))
        });
        Ok(Block {
            attributes: self.attributes(&block.attributes, 0)?,
            block_types: blocks.collect::<Result<_>>()?,
            notes: Notes {
                description: block.description.clone(),
                description_kind: description_kind(block.description_kind),
                deprecated: block.deprecated,
                deprecation_message: self.deprecation(&block.deprecation_message),
            },
        })
    }

    fn attributes(&self, encoded: &[Bytes], depth: usize) -> Result<Named<Attribute>> {
        check_depth(depth)?;
        let attributes = encoded.iter().map(|bytes| {
            let (attribute, rest) = self.reply.attribute(bytes)?;
            let (ty, nested_type) = match rest.nested {
                None => (Some(TypeText::new(&attribute.ty, true)?), None),
                Some(object) => {
                    let nested = NestedType {
                        attributes: self.attributes(&object.attributes, depth + 1)?,
                        nesting_mode: nesting_mode(object.nesting)?,
                    };
                    (None, Some(nested))
                }
            };
            let listed = Attribute {
                ty,
                nested_type,
                notes: Notes {
                    description: attribute.description,
                    description_kind: description_kind(attribute.description_kind),
                    deprecated: attribute.deprecated,
                    deprecation_message: self.deprecation(&rest.deprecation_message),
                },
                required: attribute.required,
                optional: attribute.optional,
                computed: attribute.computed,
                sensitive: attribute.sensitive,
                write_only: rest.write_only && self.dialect.lists_write_only(),
            };
            Ok((attribute.name, listed))
        });
        attributes.collect()
    }

    fn deprecation(&self, message: &str) -> String {
        let listed = self.dialect.lists_deprecation_messages();
        if listed { message } else { "" }.into()
    }
}

fn identity(identity: &wire::Identity) -> Result<Identity> {
    let attributes = identity.attributes.iter().map(|attribute| {
        let listed = IdentityAttribute {
            ty: TypeText::new(&attribute.ty, true)?,
            description: attribute.description.clone(),
            required_for_import: attribute.required_for_import,
            optional_for_import: attribute.optional_for_import,
        };
        Ok((attribute.name.clone(), listed))
    });
    Ok(Identity {
        version: identity.version.unsigned_abs(),
        attributes: attributes.collect::<Result<_>>()?,
    })
}

fn description_kind(number: i32) -> &'static str {
    if number == 1 { "markdown" } else { "plain" }
}

fn nesting_mode(number: i32) -> Result<&'static str> {
    Ok(match reply::nesting(number)? {
        Nesting::Single => "single",
        Nesting::Group => "group",
        Nesting::List => "list",
        Nesting::Set => "set",
        Nesting::Map => "map",
    })
}
