//! The zip file around a plan. An entry is inflated only when it is asked for, and is then
//! counted against the plan's budget of memory.

mod weight;

use std::io::Read;
use std::sync::Once;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::error::{Error, Result};
use crate::limits::{ARCHIVE_ENTRIES, Budget, check_inflation};

pub struct Archive {
    zip: ZipSliceArchive<Vec<u8>>,
    entries: Vec<Entry>,
    budget: Budget,
}

struct Entry {
    name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    size: u64,
    checksum: u32,
    /// An entry counts against the budget once, however often it is read.
    weighed: Once,
}

const DAMAGED: &str = "the zip archive is cut short or damaged";

/// The zip reader's errors hold only offsets, sizes and signatures.
fn damaged(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::invalid(DAMAGED).caused_by(cause)
}

impl Archive {
    /// Refuses an archive whose entries would inflate to more than `max_size` bytes in all.
    pub fn new(bytes: Vec<u8>, max_size: u64) -> Result<Self> {
        let packed_size = bytes.len() as u64;
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut entries = Vec::new();
        let mut records = zip.entries();
        while let Some(record) = records.next_entry().map_err(damaged)? {
            if entries.len() == ARCHIVE_ENTRIES {
                return Err(Error::limit(format!(
                    "the archive has more than the limit of {ARCHIVE_ENTRIES} entries"
                )));
            }
            entries.push(Entry {
                name: String::from_utf8_lossy(record.file_path().as_ref()).into_owned(),
                place: record.wayfinder(),
                method: record.compression_method(),
                size: record.uncompressed_size_hint(),
                checksum: record.crc32(),
                weighed: Once::new(),
            });
        }
        if entries.len() as u64 != zip.entries_hint() {
            return Err(Error::invalid(DAMAGED));
        }
        check_inflation(
            packed_size,
            entries
                .iter()
                .fold(0, |sum, entry| entry.size.saturating_add(sum)),
            max_size,
        )?;
        let archive = Self {
            zip,
            entries,
            budget: Budget::new(packed_size, max_size),
        };
        archive
            .entries
            .iter()
            .try_for_each(|entry| archive.check_name(entry))?;
        Ok(archive)
    }

    /// No checksum covers a name, and a damaged one would hide a file. It is stored twice, though.
    fn check_name(&self, entry: &Entry) -> Result<()> {
        let local = self.zip.get_entry(entry.place).map_err(damaged)?;
        let same = String::from_utf8_lossy(local.local_header().file_path().as_ref()) == entry.name;
        if same {
            Ok(())
        } else {
            Err(Error::invalid(DAMAGED))
        }
    }

    pub fn size(&self, name: &str) -> u64 {
        self.find(name).map_or(0, |entry| entry.size)
    }

    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.find(name).map(|entry| self.inflate(entry)).transpose()
    }

    /// Names and contents of the files below a directory.
    pub fn read_all(&self, prefix: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let files = self
            .entries
            .iter()
            .filter(|entry| entry.name.starts_with(prefix) && !entry.name.ends_with('/'));
        files
            .map(|entry| Ok((entry.name.clone(), self.inflate(entry)?)))
            .collect()
    }

    fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    fn inflate(&self, entry: &Entry) -> Result<Vec<u8>> {
        let stored = self.zip.get_entry(entry.place).map_err(damaged)?;
        let mut bytes = vec![0; usize::try_from(entry.size).map_err(damaged)?];
        let outcome = match entry.method {
            CompressionMethod::DEFLATE => {
                flate2::bufread::DeflateDecoder::new(stored.data()).read_exact(&mut bytes)
            }
            _ => stored.data().read_exact(&mut bytes),
        };
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes);
        if outcome.is_err() || checksum.sum() != entry.checksum {
            let error = Error::invalid(format!("the archive's entry {:?} is damaged", entry.name));
            return Err(match outcome {
                Err(cause) => error.caused_by(cause),
                Ok(()) => error,
            });
        }
        let budget = &self.budget;
        entry
            .weighed
            .call_once(|| budget.spend(weight::of_entry(&entry.name, &bytes, budget.most)));
        budget.check()?;
        Ok(bytes)
    }
}
