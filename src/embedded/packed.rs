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
    match String::from_utf8(bytes) {
        Ok(text)
            if is_gzipped || !text.contains(|c: char| c.is_control() && !c.is_whitespace()) =>
        {
            Unpacked::Text(
                text,
                Packing {
                    is_gzipped,
                    is_url_safe,
                },
            )
        }
        _ => Unpacked::Other,
    }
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
        if !self.is_gzipped {
            return engine.encode(text);
        }
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        engine.encode(
            encoder
                .write_all(text.as_bytes())
                .and_then(|()| encoder.finish())
                .expect("a Vec takes any write"),
        )
    }
}
