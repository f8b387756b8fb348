//! What a plugin said, and the schemas in it.

use bytes::Bytes;
use prost::Message;

use super::grpc::Protocol;
use super::{failure, wire};
use crate::error::Result;
use crate::limits::check_depth;
use crate::schema::{
    Attribute, AttributeKind, Block, Identity, Kind, NestedBlock, Nesting, ProviderSchemas, Schema,
};
use crate::value::Type;

/// A provider's description of itself, which holds no error.
#[derive(Debug)]
pub struct Reply {
    /// The source address.
    pub(super) provider: String,
    pub(super) protocol: Protocol,
    pub(super) schemas: wire::Schemas,
    pub(super) identities: wire::Identities,
}

fn decode<M: Message + Default>(bytes: &Bytes) -> Result<M> {
    M::decode(bytes.clone()).map_err(|error| failure(format!("its reply is malformed: {error}")))
}

impl Reply {
    pub(super) fn decode(
        provider: &str,
        protocol: Protocol,
        (schemas, identities): (Bytes, Bytes),
    ) -> Result<Self> {
        let schemas: wire::Schemas = decode(&schemas)?;
        let identities: wire::Identities = decode(&identities)?;
        let diagnostics = schemas.diagnostics.iter().chain(&identities.diagnostics);
        let errors: Vec<_> = diagnostics
            .filter(|diagnostic| diagnostic.severity == 1)
            .map(|error| match error.detail.trim() {
                "" => error.summary.clone(),
                detail => format!("{}: {detail}", error.summary),
            })
            .collect();
        if !errors.is_empty() {
            let errors = errors.join("\n").replace('\n', "\n  ");
            return Err(failure(format!("it reported an error: {errors}")));
        }
        if schemas.provider.is_none() {
            return Err(failure("its reply lacks the provider's own schema"));
        }
        Ok(Self {
            provider: provider.into(),
            protocol,
            schemas,
            identities,
        })
    }

    /// Every type of every kind.
    pub fn schemas(&self) -> Result<ProviderSchemas> {
        let all = &self.schemas;
        let own = all.provider.iter().map(|it| (Kind::Provider, "", it));
        let types = [
            (Kind::Managed, &all.resources),
            (Kind::Data, &all.data_sources),
            (Kind::Ephemeral, &all.ephemeral_resources),
        ];
        let types = types
            .into_iter()
            .flat_map(|(kind, types)| types.iter().map(move |(name, it)| (kind, &**name, it)));
        let actions = all.actions.iter();
        let actions =
            actions.filter_map(|(name, it)| Some((Kind::Action, &**name, it.schema.as_ref()?)));
        let mut schemas = ProviderSchemas::default();
        for (kind, name, schema) in own.chain(types).chain(actions) {
            let schema = self.schema(kind, name, schema).map_err(|error| {
                failure(format!("provider {}: {name:?}: {error}", self.provider))
            })?;
            schemas.insert(kind, name, schema);
        }
        Ok(schemas)
    }

    fn schema(&self, kind: Kind, name: &str, schema: &wire::Schema) -> Result<Schema> {
        let version = match kind {
            Kind::Action => 0,
            _ => schema.version.unsigned_abs(),
        };
        let mut schema = Schema::new(version, self.block(schema.block.as_ref())?);
        if let (Kind::Managed, Some(identity)) = (kind, self.identities.identities.get(name)) {
            let attributes = identity.attributes.iter();
            let attributes =
                attributes.map(|it| Ok(Attribute::plain(&it.name, Type::parse(&it.ty)?)));
            schema.identity = Some(Identity {
                version: identity.version.unsigned_abs(),
                ty: Block::new(attributes.collect::<Result<_>>()?, vec![]).implied_type(),
            });
        }
        Ok(schema)
    }

    /// The decoder has limited how deep blocks go.
    fn block(&self, block: Option<&wire::Block>) -> Result<Block> {
        let Some(block) = block else {
            return Ok(Block::default());
        };
        let blocks = block.blocks.iter().map(|nested| {
            Ok(NestedBlock {
                name: nested.name.clone(),
                nesting: nesting(nested.nesting)?,
                block: self.block(nested.block.as_ref())?.into(),
                computed: nested.block.as_ref().is_some_and(|body| body.computed),
            })
        });
        let blocks = blocks.collect::<Result<_>>()?;
        Ok(Block::new(self.attributes(&block.attributes, 0)?, blocks))
    }

    fn attributes(&self, encoded: &[Bytes], depth: usize) -> Result<Vec<Attribute>> {
        check_depth(depth)?;
        let attributes = encoded.iter().map(|bytes| {
            let (attribute, rest) = self.attribute(bytes)?;
            let kind = match rest.nested {
                Some(object) => AttributeKind::Nested(
                    nesting(object.nesting)?,
                    Block::new(self.attributes(&object.attributes, depth + 1)?, vec![]),
                ),
                None => AttributeKind::Typed(Type::parse(&attribute.ty)?),
            };
            Ok(Attribute {
                name: attribute.name,
                kind,
                required: attribute.required,
                optional: attribute.optional,
                computed: attribute.computed,
                sensitive: attribute.sensitive,
                write_only: rest.write_only,
            })
        });
        attributes.collect()
    }

    /// An attribute of either protocol, in the form of protocol 6.
    pub(super) fn attribute(
        &self,
        bytes: &Bytes,
    ) -> Result<(wire::Attribute, wire::AttributeRest6)> {
        let rest = match self.protocol {
            Protocol::V6 => decode(bytes)?,
            Protocol::V5 => {
                let rest: wire::AttributeRest5 = decode(bytes)?;
                wire::AttributeRest6 {
                    nested: None,
                    write_only: rest.write_only,
                    deprecation_message: rest.deprecation_message,
                }
            }
        };
        Ok((decode(bytes)?, rest))
    }
}

pub(super) fn nesting(number: i32) -> Result<Nesting> {
    match number {
        1 => Ok(Nesting::Single),
        2 => Ok(Nesting::List),
        3 => Ok(Nesting::Set),
        4 => Ok(Nesting::Map),
        5 => Ok(Nesting::Group),
        _ => Err(failure("a nesting mode is missing or not known")),
    }
}
