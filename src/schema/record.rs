//! Schemas as protobuf: the form of a plan's `tfschemas` entry, which our packs use too.

use std::collections::BTreeMap;

use prost::Message;
use prost::bytes::Bytes;

use super::{
    Attribute, AttributeKind, Block, Identity, Kind, Needs, NestedBlock, Nesting, Schema, Schemas,
};
use crate::error::{Error, Result};
use crate::value::Type;

#[derive(Message)]
struct Embedded {
    #[prost(btree_map = "string, message", tag = "1")]
    providers: BTreeMap<String, EmbeddedProvider>,
}

#[derive(Clone, PartialEq, Message)]
struct EmbeddedProvider {
    #[prost(message, optional, tag = "1")]
    config: Option<Versioned>,
    #[prost(btree_map = "string, message", tag = "2")]
    managed: BTreeMap<String, Record>,
    #[prost(btree_map = "string, message", tag = "3")]
    data: BTreeMap<String, Record>,
}

#[derive(Clone, PartialEq, Message)]
struct Record {
    #[prost(message, required, tag = "1")]
    schema: Versioned,
    #[prost(message, optional, tag = "2")]
    identity: Option<VersionedObject>,
}

#[derive(Clone, PartialEq, Message)]
struct Versioned {
    #[prost(uint64, tag = "1")]
    version: u64,
    #[prost(message, required, tag = "2")]
    block: BlockRecord,
}

#[derive(Clone, PartialEq, Message)]
struct VersionedObject {
    #[prost(uint64, tag = "1")]
    version: u64,
    #[prost(message, required, tag = "2")]
    object: ObjectRecord,
}

#[derive(Clone, PartialEq, Message)]
struct BlockRecord {
    #[prost(message, repeated, tag = "1")]
    attributes: Vec<AttributeRecord>,
    #[prost(message, repeated, tag = "2")]
    blocks: Vec<NestedRecord>,
}

#[derive(Clone, PartialEq, Message)]
struct ObjectRecord {
    #[prost(message, repeated, tag = "1")]
    attributes: Vec<AttributeRecord>,
    #[prost(int32, tag = "2")]
    nesting: i32,
}

#[derive(Clone, PartialEq, Message)]
struct AttributeRecord {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(bytes = "bytes", tag = "2")]
    type_json: Bytes,
    #[prost(message, optional, tag = "3")]
    nested: Option<ObjectRecord>,
    #[prost(bool, tag = "4")]
    required: bool,
    #[prost(bool, tag = "5")]
    optional: bool,
    #[prost(bool, tag = "6")]
    computed: bool,
    #[prost(bool, tag = "7")]
    sensitive: bool,
    #[prost(bool, tag = "8")]
    write_only: bool,
}

#[derive(Clone, PartialEq, Message)]
struct NestedRecord {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, required, tag = "2")]
    block: BlockRecord,
    #[prost(int32, tag = "3")]
    nesting: i32,
    /// Ours: OpenTofu has no computed blocks.
    #[prost(bool, tag = "1000")]
    computed: bool,
}

/// By number, from one.
const NESTINGS: [Nesting; 5] = [
    Nesting::Single,
    Nesting::Group,
    Nesting::List,
    Nesting::Set,
    Nesting::Map,
];

fn damaged<E>(_: E) -> Error {
    Error::invalid("a stored schema is damaged")
}

impl Schemas {
    /// Adds the needed schemas from a plan's `tfschemas` entry: all that it has, or none.
    pub fn add_embedded(&mut self, bytes: Vec<u8>, needs: &Needs) -> Result<()> {
        crate::protobuf::check_counts(&bytes)?;
        let mut found = Vec::new();
        for (address, provider) in Embedded::decode(Bytes::from(bytes))
            .map_err(damaged)?
            .providers
        {
            let config = provider.config.map(|schema| {
                (
                    String::new(),
                    Record {
                        schema,
                        identity: None,
                    },
                )
            });
            let sections = [
                (Kind::Provider, config.into_iter().collect()),
                (Kind::Managed, provider.managed),
                (Kind::Data, provider.data),
            ];
            for (kind, records) in sections {
                for (name, record) in records
                    .into_iter()
                    .filter(|(name, _)| needs.contains(&address, kind, name))
                {
                    found.push((address.clone(), kind, name, record.into_schema()?));
                }
            }
        }
        for (address, kind, name, schema) in found {
            self.provider_mut(&address).insert(kind, &name, schema);
        }
        Ok(())
    }
}

pub fn decode(bytes: Bytes) -> Result<Schema> {
    Record::decode(bytes).map_err(damaged)?.into_schema()
}

pub fn encode(schema: &Schema) -> Vec<u8> {
    let identity = schema.identity.as_ref().map(|identity| VersionedObject {
        version: identity.version,
        object: ObjectRecord::new(Nesting::Single, &identity.block()),
    });
    Record {
        schema: Versioned {
            version: schema.version,
            block: BlockRecord::new(&schema.block),
        },
        identity,
    }
    .encode_to_vec()
}

fn nesting(number: i32) -> Result<Nesting> {
    NESTINGS
        .into_iter()
        .zip(1..)
        .find_map(|(nesting, known)| (known == number).then_some(nesting))
        .ok_or_else(|| damaged(()))
}

fn number(nesting: Nesting) -> i32 {
    1 + NESTINGS
        .iter()
        .take_while(|&&known| known != nesting)
        .count() as i32
}

fn attributes(records: Vec<AttributeRecord>) -> Result<Vec<Attribute>> {
    records
        .into_iter()
        .map(AttributeRecord::into_attribute)
        .collect()
}

impl Record {
    fn into_schema(self) -> Result<Schema> {
        let mut schema = Schema::new(self.schema.version, self.schema.block.into_block()?);
        if let Some(VersionedObject { version, object }) = self.identity {
            let ty = Block::new(attributes(object.attributes)?, vec![]).implied_type();
            schema.identity = Some(Identity { version, ty });
        }
        Ok(schema)
    }
}

impl BlockRecord {
    fn new(block: &Block) -> Self {
        let blocks = block.blocks.iter().map(|nested| NestedRecord {
            name: nested.name.clone(),
            block: Self::new(&nested.block),
            nesting: number(nested.nesting),
            computed: nested.computed,
        });
        Self {
            attributes: block.attributes.iter().map(AttributeRecord::new).collect(),
            blocks: blocks.collect(),
        }
    }

    fn into_block(self) -> Result<Block> {
        let blocks = self.blocks.into_iter().map(|nested| {
            Ok(NestedBlock {
                name: nested.name,
                nesting: nesting(nested.nesting)?,
                block: nested.block.into_block()?.into(),
                computed: nested.computed,
            })
        });
        Ok(Block::new(
            attributes(self.attributes)?,
            blocks.collect::<Result<_>>()?,
        ))
    }
}

impl ObjectRecord {
    fn new(nesting: Nesting, body: &Block) -> Self {
        Self {
            attributes: body.attributes.iter().map(AttributeRecord::new).collect(),
            nesting: number(nesting),
        }
    }
}

impl AttributeRecord {
    fn new(attribute: &Attribute) -> Self {
        let (type_json, nested) = match &attribute.kind {
            AttributeKind::Typed(ty) => (ty.to_json(), None),
            AttributeKind::Nested(nesting, body) => {
                (Vec::new(), Some(ObjectRecord::new(*nesting, body)))
            }
        };
        let Attribute {
            required,
            optional,
            computed,
            sensitive,
            write_only,
            ..
        } = *attribute;
        Self {
            name: attribute.name.clone(),
            type_json: type_json.into(),
            nested,
            required,
            optional,
            computed,
            sensitive,
            write_only,
        }
    }

    fn into_attribute(self) -> Result<Attribute> {
        let kind = match self.nested {
            Some(object) => AttributeKind::Nested(
                nesting(object.nesting)?,
                Block::new(attributes(object.attributes)?, vec![]),
            ),
            None => AttributeKind::Typed(Type::parse(&String::from_utf8_lossy(&self.type_json))?),
        };
        let Self {
            name,
            required,
            optional,
            computed,
            sensitive,
            write_only,
            ..
        } = self;
        Ok(Attribute {
            name,
            kind,
            required,
            optional,
            computed,
            sensitive,
            write_only,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Field by field from OpenTofu's definition, so that it doesn't depend on our own encoder.
    #[test]
    fn a_plans_own_schemas_are_read() {
        let field = |tag: u8, body: &[u8]| [&[tag << 3 | 2, body.len() as u8], body].concat();
        let password = [
            field(1, b"password"),
            field(2, b"\"string\""),
            vec![7 << 3, 1],
        ]
        .concat();
        let rule = [field(1, b"rule"), field(2, b""), vec![3 << 3, 4]].concat();
        let schema = [
            vec![1 << 3, 2],
            field(2, &[field(1, &password), field(2, &rule)].concat()),
        ]
        .concat();
        let provider = field(2, &[field(1, b"db"), field(2, &field(1, &schema))].concat());
        let entry = field(1, &[field(1, b"a/b/c"), field(2, &provider)].concat());

        let (mut schemas, mut needs) = (Schemas::default(), Needs::default());
        needs.add("a/b/c", Kind::Managed, "db");
        assert!(
            schemas
                .add_embedded(entry[..entry.len() - 1].into(), &needs)
                .is_err()
        );
        schemas.add_embedded(entry, &needs).unwrap();
        let schema = schemas.get("a/b/c", Kind::Managed, "db").unwrap();
        assert_eq!(
            (schema.version, schema.block.blocks[0].nesting),
            (2, Nesting::Set)
        );
        assert!(schema.block.attribute("password").unwrap().sensitive);
    }
}
