//! What users put inside strings: JSON and YAML documents, and base64 with or without gzip.

pub mod packed;
mod yaml;

use crate::value::{Value, json};

/// An object or an array, if all of the text is one.
pub fn json(text: &str) -> Option<Value<'_>> {
    text.trim_start()
        .starts_with(['{', '['])
        .then(|| json::parse(text).ok())?
}

pub use yaml::parse as yaml;
