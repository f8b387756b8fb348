//! All the schemas of one provider version in a few hundred kilobytes, each quick to reach.
//!
//! A pack is [`MAGIC`], the header's length and CRC-32, the header, and then gzip chunks of sorted
//! entries. The header names each chunk's first entry, so a lookup inflates one small chunk.

use std::io::{Read, Write};

use flate2::{Compression, Crc};
use prost::Message;
use prost::bytes::{Buf, Bytes};

use super::lock::Locked;
use super::{Kind, ProviderSchemas, record};

/// Ends in the format version. A pack of another version reads as damaged.
const MAGIC: &[u8] = b"tfjson schemas\n\x01";

/// A chunk is closed once its entries have this many bytes. Larger ones compress better.
const CHUNK_SIZE: usize = 24 << 10;

pub struct Pack {
    header: Header,
    chunks: Bytes,
}

#[derive(Message)]
struct Header {
    #[prost(string, tag = "1")]
    provider: String,
    #[prost(string, tag = "2")]
    version: String,
    #[prost(string, repeated, tag = "3")]
    hashes: Vec<String>,
    #[prost(bytes = "bytes", repeated, tag = "4")]
    first_keys: Vec<Bytes>,
    #[prost(uint32, repeated, tag = "5")]
    chunk_ends: Vec<u32>,
}

#[derive(Message)]
struct Chunk {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    keys: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    records: Vec<Bytes>,
}

/// The name comes first, which puts a data source beside the resource that it resembles.
fn key(kind: Kind, type_name: &str) -> Bytes {
    [type_name.as_bytes(), &[kind as u8]].concat().into()
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

pub fn frame(header: &[u8], chunks: &[u8]) -> Vec<u8> {
    let (length, checksum) = (header.len() as u32, checksum(header));
    let numbers = [length, checksum].map(u32::to_be_bytes);
    [MAGIC, numbers.as_flattened(), header, chunks].concat()
}

impl Pack {
    /// Takes one pack off the front of `bytes`.
    pub fn take(bytes: &mut Bytes) -> Option<Self> {
        let front = |bytes: &mut Bytes, length: usize| {
            (length <= bytes.len()).then(|| bytes.split_to(length))
        };
        front(bytes, MAGIC.len()).filter(|magic| magic == MAGIC)?;
        let (length, expected) = (bytes.try_get_u32().ok()?, bytes.try_get_u32().ok()?);
        let header = front(bytes, length as usize).filter(|header| checksum(header) == expected)?;
        let header = Header::decode(header).ok()?;
        let chunks = front(
            bytes,
            header.chunk_ends.last().map_or(0, |&end| end as usize),
        )?;
        Some(Self { header, chunks })
    }

    #[cfg_attr(not(feature = "plugin"), allow(dead_code))]
    pub fn encode(provider: &str, locked: &Locked, schemas: &ProviderSchemas) -> Vec<u8> {
        let mut entries: Vec<_> = schemas
            .iter()
            .map(|(kind, name, schema)| (key(kind, name), record::encode(schema)))
            .collect();
        entries.sort();
        let mut header = Header {
            provider: provider.into(),
            version: locked.version.clone(),
            hashes: locked.hashes.clone(),
            ..Header::default()
        };
        let mut chunks = Vec::new();
        let mut entries = entries.into_iter().peekable();
        while let Some((first, _)) = entries.peek() {
            header.first_keys.push(first.clone());
            let (mut chunk, mut size) = (Chunk::default(), 0);
            // A very large entry gets a chunk to itself, so that its neighbours don't pay for it.
            while let Some((key, record)) = entries.next_if(|(_, record)| {
                size == 0 || size < CHUNK_SIZE && record.len() < 2 * CHUNK_SIZE
            }) {
                size += record.len();
                chunk.keys.push(key);
                chunk.records.push(record.into());
            }
            let mut encoder = flate2::write::GzEncoder::new(&mut chunks, Compression::default());
            encoder
                .write_all(&chunk.encode_to_vec())
                .and_then(|()| encoder.finish())
                .expect("a Vec takes any write");
            header.chunk_ends.push(chunks.len() as u32);
        }
        frame(&header.encode_to_vec(), &chunks)
    }

    pub fn provider(&self) -> &str {
        &self.header.provider
    }

    pub fn version(&self) -> &str {
        &self.header.version
    }

    /// Whether this came from the locked package. A provider's author may rebuild one version many times.
    pub fn has_a_hash_of(&self, locked: &Locked) -> bool {
        locked.hashes.is_empty()
            || locked
                .hashes
                .iter()
                .any(|hash| self.header.hashes.contains(hash))
    }

    /// Those of the types that the pack has, or `None` if it is damaged.
    pub fn unpack(&self, types: &[(Kind, &str)]) -> Option<ProviderSchemas> {
        let mut wanted: Vec<_> = types
            .iter()
            .map(|&(kind, name)| (key(kind, name), kind, name))
            .collect();
        wanted.sort();
        let place = |key: &Bytes| {
            self.header
                .first_keys
                .partition_point(|first| first <= key)
                .checked_sub(1)
        };
        let mut schemas = ProviderSchemas::default();
        for neighbours in wanted.chunk_by(|a, b| place(&a.0) == place(&b.0)) {
            let Some(index) = place(&neighbours[0].0) else {
                continue;
            };
            let chunk = self.chunk(index)?;
            for (key, kind, name) in neighbours {
                if let Ok(found) = chunk.keys.binary_search(key) {
                    schemas.insert(
                        *kind,
                        name,
                        record::decode(chunk.records.get(found)?.clone()).ok()?,
                    );
                }
            }
        }
        Some(schemas)
    }

    fn chunk(&self, index: usize) -> Option<Chunk> {
        let ends = &self.header.chunk_ends;
        let start = index
            .checked_sub(1)
            .map_or(Some(&0), |previous| ends.get(previous))?;
        let stored = self
            .chunks
            .get(*start as usize..*ends.get(index)? as usize)?;
        let mut bytes = Vec::with_capacity(2 * CHUNK_SIZE);
        flate2::bufread::GzDecoder::new(stored)
            .read_to_end(&mut bytes)
            .ok()?;
        Chunk::decode(Bytes::from(bytes)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schemas;

    fn shapes() -> (ProviderSchemas, Vec<u8>) {
        let provider = "example.test/lab/shapes";
        let mut schemas = Schemas::default();
        for case in [
            "shapes-nested-attributes",
            "shapes-blocks",
            "shapes-import-identity",
            "shapes-write-only",
        ] {
            let text =
                std::fs::read_to_string(format!("golden/terraform-1.15.5/{case}/schemas.json"));
            schemas.add_json(&text.unwrap(), None).unwrap();
        }
        let schemas = schemas.provider_mut(provider).clone();
        let bytes = Pack::encode(
            provider,
            &Locked {
                version: "1.0.0".into(),
                hashes: vec![],
            },
            &schemas,
        );
        (schemas, bytes)
    }

    fn unpack(bytes: Vec<u8>, like: &ProviderSchemas) -> Option<ProviderSchemas> {
        let types: Vec<_> = like
            .iter()
            .map(|(kind, name, _)| (kind, name))
            .chain([(Kind::Data, "absent")])
            .collect();
        Pack::take(&mut bytes.into())?.unpack(&types)
    }

    #[test]
    fn every_kind_of_schema_survives() {
        let (schemas, bytes) = shapes();
        assert!(schemas.iter().count() > 4);
        assert_eq!(unpack(bytes, &schemas), Some(schemas));
    }

    #[test]
    fn damage_never_gives_another_schema() {
        let (schemas, bytes) = shapes();
        for at in 0..bytes.len() {
            assert_eq!(unpack(bytes[..at].into(), &schemas), None);
            let mut changed = bytes.clone();
            changed[at] ^= 4;
            assert!(
                unpack(changed, &schemas).is_none_or(|found| found == schemas),
                "byte {at}"
            );
        }
    }
}
