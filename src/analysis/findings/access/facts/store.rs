//! Looks facts up in `bundle/access.bin`, whose form `bundle/update-access` describes.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

pub const SOUND: &str = "the bundled facts are well formed";

static FILE: &[u8] = include_bytes!("../../../../../bundle/access.bin");

static CHUNKS: LazyLock<Vec<Chunk>> = LazyLock::new(|| {
    let end = memchr::memmem::find(FILE, b"\n\n").expect(SOUND);
    let mut rest = &FILE[end + 2..];
    pairs(str::from_utf8(&FILE[..end]).expect(SOUND))
        .map(|(first_key, length)| Chunk {
            first_key,
            packed: rest.split_off(..length.parse().expect(SOUND)).expect(SOUND),
            text: OnceLock::new(),
            entries: OnceLock::new(),
        })
        .collect()
});

struct Chunk {
    first_key: &'static str,
    packed: &'static [u8],
    text: OnceLock<String>,
    entries: OnceLock<Vec<(&'static str, &'static str)>>,
}

impl Chunk {
    fn entries(&'static self) -> &'static [(&'static str, &'static str)] {
        let inflate = || {
            let mut text = String::with_capacity(8 * self.packed.len());
            let mut decoder = flate2::bufread::ZlibDecoder::new(self.packed);
            decoder.read_to_string(&mut text).expect(SOUND);
            text
        };
        self.entries
            .get_or_init(|| pairs(self.text.get_or_init(inflate)).collect())
    }
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().map(|line| line.split_once('\t').expect(SOUND))
}

pub fn get(key: &str) -> Option<&'static str> {
    let key = &*key.to_lowercase();
    let chunk = CHUNKS
        .partition_point(|chunk| chunk.first_key <= key)
        .checked_sub(1)?;
    let entries = CHUNKS[chunk].entries();
    let place = entries.binary_search_by_key(&key, |entry| entry.0).ok()?;
    Some(entries[place].1)
}

/// The words of a list that the bundle always has.
pub fn words(key: &str) -> impl Iterator<Item = &'static str> + use<> {
    get(key).expect(SOUND).split_ascii_whitespace()
}

/// Every key that starts with `prefix`, without it.
#[cfg(test)]
pub fn names(prefix: &str) -> impl Iterator<Item = &'static str> {
    let entries = CHUNKS.iter().flat_map(Chunk::entries);
    entries.filter_map(move |entry| entry.0.strip_prefix(prefix))
}

/// What was decoded from the bundle, by name. It is kept until the process ends, like the bundle itself.
pub struct Decoded<T: 'static>(Mutex<BTreeMap<String, &'static T>>);

impl<T> Decoded<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get(&self, key: &str, decode: impl FnOnce(&'static str) -> T) -> Option<&'static T> {
        let text = get(key)?;
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some(
            known
                .entry(key.to_lowercase())
                .or_insert_with(|| Box::leak(Box::new(decode(text)))),
        )
    }
}
