//! Text in base64, gzipped first or not.

use std::borrow::Cow;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::{
    STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE, URL_SAFE_PAD_INDIFFERENT,
};

use super::Layer;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    pub is_gzipped: bool,
    is_url_safe: bool,
    utf16: Option<ByteOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ByteOrder {
    Little,
    Big,
}

pub enum Unpacked {
    Text(String, Packing),
    /// Gzip that is past the limit. Anything may be in it.
    TooLarge,
    /// Not base64, or not of text.
    Other,
}

/// Line breaks in the base64 are skipped.
pub fn unpack(encoded: &str, layer: Layer) -> Unpacked {
    decode(encoded, layer, false)
}

/// The same, and text in UTF-16 too, as `textencodebase64` and PowerShell write it.
pub fn unpack_with_utf16(encoded: &str, layer: Layer) -> Unpacked {
    decode(encoded, layer, true)
}

fn decode(encoded: &str, layer: Layer, takes_utf16: bool) -> Unpacked {
    let mut joined = Cow::from(encoded.as_bytes());
    if memchr::memchr2(b'\n', b'\r', &joined).is_some() {
        joined
            .to_mut()
            .retain(|byte| !matches!(byte, b'\n' | b'\r'));
    }
    let is_url_safe = memchr::memchr2(b'-', b'_', &joined).is_some();
    let Ok(mut bytes) = if is_url_safe {
        URL_SAFE_PAD_INDIFFERENT
    } else {
        STANDARD_PAD_INDIFFERENT
    }
    .decode(&joined) else {
        return Unpacked::Other;
    };
    let is_gzipped = bytes.starts_with(b"\x1f\x8b");
    if is_gzipped {
        let (limit, mut inflated) = (limits::unpacked_size(bytes.len(), layer.gzips), Vec::new());
        let outcome = flate2::bufread::MultiGzDecoder::new(&*bytes)
            .take(limit as u64 + 1)
            .read_to_end(&mut inflated);
        match outcome {
            Ok(size) if size > limit => return Unpacked::TooLarge,
            Ok(_) => bytes = inflated,
            Err(_) => return Unpacked::Other,
        }
    }
    let (text, utf16) = match takes_utf16.then(|| from_utf16(&bytes)).flatten() {
        Some((text, order)) => (Some(text), Some(order)),
        None => (String::from_utf8(bytes).ok(), None),
    };
    let packing = Packing {
        is_gzipped,
        is_url_safe,
        utf16,
    };
    text.filter(|text| is_gzipped || !text.contains(|c: char| c.is_control() && !c.is_whitespace()))
        .map_or(Unpacked::Other, |text| Unpacked::Text(text, packing))
}

/// Almost any bytes are valid UTF-16, so it takes some ASCII, whose zero bytes also tell the order.
fn from_utf16(bytes: &[u8]) -> Option<(String, ByteOrder)> {
    memchr::memchr(0, bytes)?;
    let (pairs, []) = bytes.as_chunks::<2>() else {
        return None;
    };
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let (order, unit): (_, fn([u8; 2]) -> u16) = match zeros(0) > zeros(1) {
        true => (ByteOrder::Big, u16::from_be_bytes),
        false => (ByteOrder::Little, u16::from_le_bytes),
    };
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    units
        .windows(4)
        .find(|four| four.iter().all(|unit| (1..128).contains(unit)))?;
    Some((String::from_utf16(&units).ok()?, order))
}

impl Packing {
    /// The layer of the text, given that of its base64.
    pub fn inside(self, mut layer: Layer) -> Layer {
        layer.gzips += usize::from(self.is_gzipped);
        layer.is_packed = true;
        layer.inside()
    }

    pub fn pack(self, text: &str) -> String {
        let engine = if self.is_url_safe { URL_SAFE } else { STANDARD };
        let units = text.encode_utf16();
        let bytes: Cow<[u8]> = match self.utf16 {
            None => text.as_bytes().into(),
            Some(ByteOrder::Little) => units.flat_map(u16::to_le_bytes).collect(),
            Some(ByteOrder::Big) => units.flat_map(u16::to_be_bytes).collect(),
        };
        if !self.is_gzipped {
            return engine.encode(bytes);
        }
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        engine.encode(
            encoder
                .write_all(&bytes)
                .and_then(|()| encoder.finish())
                .expect("a Vec takes any write"),
        )
    }
}
