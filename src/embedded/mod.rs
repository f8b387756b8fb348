//! What users put inside strings: JSON and YAML documents, and base64 with or without gzip.

mod line_ending;
pub mod packed;
mod written_yaml;
mod yaml;

pub use line_ending::LineEnding;
pub use written_yaml::WrittenYaml;
pub use yaml::parse as yaml;

use crate::limits::{EMBEDDING_DEPTH, VALUE_DEPTH};
use crate::value::{Value, json};

/// An object or an array, if all of the text is one.
pub fn json(text: &str) -> Option<Value<'_>> {
    text.trim_start()
        .starts_with(['{', '['])
        .then(|| json::parse(text).ok())?
}

/// Like [`json`], but `None` if an object repeats a key: readers disagree on which one counts.
pub fn lossless_json(text: &str) -> Option<Value<'_>> {
    fn members(value: &Value) -> usize {
        let own = value
            .members()
            .iter()
            .map(|(_, member)| 1 + members(member));
        own.chain(value.elements().iter().map(members)).sum()
    }
    let document = json(text)?;
    let (mut bytes, mut in_string, mut colons) = (text.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b':' if !in_string => colons += 1,
            _ => {}
        }
    }
    (colons == members(&document)).then_some(document)
}

/// What a string at `layer` holds: a JSON or YAML document, or the text in base64. `None` if
/// opening it would lose more than its layout, such as a comment or a repeated key.
pub fn open(text: &str, layer: Layer) -> Option<(Value<'_>, Encoding)> {
    layer.has_room().then_some(())?;
    let packed = || {
        let (inner, encoding) = packed_text(text, layer)?;
        Some((Value::String(inner.into()), encoding))
    };
    let yaml = || {
        let found = WrittenYaml::read(text).filter(WrittenYaml::is_all_in_value)?;
        Some((found.value, found.encoding))
    };
    let json = lossless_json(text).map(|value| (value, Encoding::Json));
    json.or_else(packed)
        .or_else(yaml)
        .filter(|(value, _)| layer.admits(value))
}

/// The text in base64, unless the string is so short that it may be base64 by chance.
pub fn packed_text(text: &str, layer: Layer) -> Option<(String, Encoding)> {
    match (text.len() >= 16).then(|| packed::unpack(text, layer))? {
        packed::Unpacked::Text(inner, packing) if packing.is_gzipped => {
            Some((inner, Encoding::Base64Gzip))
        }
        packed::Unpacked::Text(inner, _) => Some((inner, Encoding::Base64)),
        _ => None,
    }
}

/// How a string holds a document or a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    Json,
    Yaml,
    /// Several YAML documents, read as a list of them.
    YamlStream,
    Base64,
    Base64Gzip,
}

impl Encoding {
    pub const ALL: [Self; 5] = [
        Self::Json,
        Self::Yaml,
        Self::YamlStream,
        Self::Base64,
        Self::Base64Gzip,
    ];

    /// The layer of what the string holds, given the string's.
    pub fn inside(self, mut layer: Layer) -> Layer {
        layer.gzips += usize::from(self == Self::Base64Gzip);
        layer.inside()
    }
}

/// How far inside strings something is. The default is outside any.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layer {
    strings: usize,
    gzips: usize,
    /// The arrays and objects around it, in all layers together.
    levels: usize,
    is_packed: bool,
}

impl Layer {
    /// Whether a string here may be looked into.
    pub fn has_room(self) -> bool {
        self.strings < EMBEDDING_DEPTH
    }

    /// Whether it is inside base64, where the engines' own output shows nothing.
    pub fn is_packed(self) -> bool {
        self.is_packed
    }

    pub fn inside(self) -> Self {
        Self {
            strings: self.strings + 1,
            ..self
        }
    }

    /// For an element or a member.
    pub fn deeper(mut self) -> Self {
        self.levels += 1;
        self
    }

    /// Whether to descend into a document in a string here. All layers share one limit on depth,
    /// since they share the stack.
    pub fn admits(self, document: &Value) -> bool {
        fn fits(value: &Value, levels: usize) -> bool {
            let members = value.members().iter().map(|(_, member)| member);
            let mut children = members.chain(value.elements());
            children.all(|child| levels > 0 && fits(child, levels - 1))
        }
        fits(document, VALUE_DEPTH.saturating_sub(self.levels))
    }
}
