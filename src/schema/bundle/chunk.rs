//! A few neighbouring types of one provider, in all its releases.
//!
//! The bundle is part of the binary and its tests read every chunk, so damage here is a bug.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::schema::{
    Attribute, AttributeKind, Block, Identity, Kind, NestedBlock, Nesting, Schema,
};
use crate::value::Type;

const SOUND: &str = "the bundle is sound";

/// Only the parts that are asked for are parsed.
pub struct Chunk<'a> {
    types: Vec<&'a str>,
    blocks: Vec<&'a str>,
    members: Vec<&'a str>,
    built: BTreeMap<usize, Arc<Block>>,
}

/// The schema version, the block, and the identity's version and block.
pub type StoredSchema = (u64, usize, Option<(u64, usize)>);

/// The name, the flags, and either the type or the nesting and the block.
type StoredMember<'a> = (String, &'a str, &'a RawValue, Option<(&'a str, usize)>);

pub fn key(kind: Kind, type_name: &str) -> String {
    let kind = match kind {
        Kind::Provider => "provider",
        Kind::Managed => "managed",
        Kind::Data => "data",
        Kind::Ephemeral => "ephemeral",
        Kind::Action => "action",
    };
    format!("{type_name} {kind}")
}

pub fn inflate(stored: &[u8]) -> String {
    let mut text = String::with_capacity(8 * stored.len());
    flate2::bufread::ZlibDecoder::new(stored)
        .read_to_string(&mut text)
        .expect(SOUND);
    text
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> T {
    serde_json::from_str(text).expect(SOUND)
}

impl<'a> Chunk<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut lines = text.lines();
        let (types, blocks) = parse(lines.next().expect(SOUND));
        Self {
            types: lines.by_ref().take(types).collect(),
            blocks: lines.by_ref().take(blocks).collect(),
            members: lines.collect(),
            built: BTreeMap::new(),
        }
    }

    /// Each release that changed the type, with the schema from then on. `None` removes the type.
    pub fn eras(&self, key: &str) -> Vec<(usize, Option<StoredSchema>)> {
        let start = format!("[\"{key}\",");
        let line = self.types.iter().find(|line| line.starts_with(&start));
        line.map_or(Vec::new(), |line| parse::<(&str, _)>(line).1)
    }

    pub fn schema(&mut self, (version, block, identity): StoredSchema) -> Schema {
        let mut schema = Schema::new(version, self.block(block));
        schema.identity = identity.map(|(version, block)| Identity {
            version,
            ty: self.block(block).implied_type(),
        });
        schema
    }

    fn block(&mut self, index: usize) -> Block {
        let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
        for member in parse::<Vec<usize>>(self.blocks[index]) {
            let (name, flags, ty, nested): StoredMember = parse(self.members[member]);
            let nested = nested.map(|(mode, body)| (Nesting::parse(mode).expect(SOUND), body));
            let kind = match nested {
                Some((nesting, body)) if flags.contains('b') => {
                    blocks.push(NestedBlock {
                        name,
                        nesting,
                        block: self.shared_block(body),
                        computed: flags.contains('c'),
                    });
                    continue;
                }
                Some((nesting, body)) => AttributeKind::Nested(nesting, self.block(body)),
                None => AttributeKind::Typed(Type::parse(ty.get()).expect(SOUND)),
            };
            attributes.push(Attribute {
                name,
                kind,
                required: flags.contains('r'),
                optional: flags.contains('o'),
                computed: flags.contains('c'),
                sensitive: flags.contains('s'),
                write_only: flags.contains('w'),
            });
        }
        Block::new(attributes, blocks)
    }

    /// A firewall rule's statements nest the same blocks thousands of times.
    fn shared_block(&mut self, index: usize) -> Arc<Block> {
        if let Some(block) = self.built.get(&index) {
            return block.clone();
        }
        let block = Arc::new(self.block(index));
        self.built.insert(index, block.clone());
        block
    }
}
