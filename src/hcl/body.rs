//! Bodies: the arguments and blocks of a file or a block, in either syntax.

use std::sync::Arc;

use super::constant::Constant;
use super::source::{Diagnostic, FileSpan, Source};
use super::syntax::{Expression, Kind};
use super::{json, parse};

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) value: Arc<Expression>,
    pub(crate) place: FileSpan,
    /// JSON does not tell arguments from blocks, so this may yet be read as blocks.
    pub(crate) is_json: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) name: String,
    pub(crate) labels: Vec<String>,
    pub(crate) body: Body,
    pub(crate) place: FileSpan,
}

impl Body {
    /// Parses a file: as JSON if its name ends in `.json`, otherwise as native syntax.
    pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<Body, Diagnostic> {
        Body::parse_as(name, bytes, name.ends_with(".json"))
    }

    pub(crate) fn parse_as(name: &str, bytes: &[u8], is_json: bool) -> Result<Body, Diagnostic> {
        let source = Source::new(name, bytes);
        let body = if is_json {
            json::file(&source).map(|root| Body::from_json(&root))
        } else {
            parse::file(&source)
        };
        body.map_err(|fault| fault.locate(&source))
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    /// Removes an argument.
    pub(crate) fn take_attribute(&mut self, name: &str) -> Option<Attribute> {
        let index = self
            .attributes
            .iter()
            .position(|attribute| attribute.name == name)?;
        Some(self.attributes.remove(index))
    }

    /// Removes the blocks of one type, which must have this many labels.
    pub(crate) fn take_blocks(
        &mut self,
        name: &str,
        labels: usize,
    ) -> Result<Vec<Block>, Diagnostic> {
        let mut blocks: Vec<Block> = self
            .blocks
            .extract_if(.., |block| block.name == name)
            .collect();
        if let Some(block) = blocks.iter().find(|block| block.labels.len() != labels) {
            return Err(block
                .place
                .error(format!("a {name} block takes {labels} label(s)")));
        }
        for property in self
            .attributes
            .extract_if(.., |found| found.is_json && found.name == name)
        {
            blocks.append(&mut property.as_blocks(labels)?);
        }
        Ok(blocks)
    }

    pub(crate) fn append(&mut self, mut other: Body) {
        self.attributes.append(&mut other.attributes);
        self.blocks.append(&mut other.blocks);
    }

    fn from_json(value: &Expression) -> Body {
        let attributes = properties(value).filter(|property| property.name != "//");
        Body {
            attributes: attributes.cloned().collect(),
            blocks: Vec::new(),
        }
    }
}

impl Attribute {
    /// Whether parentheses enclose the whole value.
    pub(crate) fn is_parenthesized(&self) -> bool {
        let first = self.place.source.text.as_bytes().get(self.value.span.start);
        matches!(self.value.kind, Kind::Wrapped(_)) && first == Some(&b'(')
    }

    /// Reads a JSON property as blocks: one level of objects for each label, then the bodies.
    pub(crate) fn as_blocks(&self, labels: usize) -> Result<Vec<Block>, Diagnostic> {
        let misshapen = |at: &Attribute| at.place.error("expected an object for this block");
        let mut level = vec![(Vec::new(), self)];
        for _ in 0..labels {
            let mut next = Vec::new();
            for (path, parent) in level {
                if !matches!(parent.value.kind, Kind::JsonObject(_) | Kind::Tuple(_)) {
                    return Err(misshapen(parent));
                }
                next.extend(properties(&parent.value).map(|property| {
                    (
                        path.iter().chain([&property.name]).cloned().collect(),
                        property,
                    )
                }));
            }
            level = next;
        }
        let mut blocks = Vec::new();
        for (labels, property) in level {
            let bodies = match &property.value.kind {
                Kind::Literal(Constant::Null(_)) => &[],
                Kind::JsonObject(_) => std::slice::from_ref(&*property.value),
                Kind::Tuple(elements) => elements.as_slice(),
                _ => return Err(misshapen(property)),
            };
            blocks.extend(bodies.iter().map(|body| Block {
                name: self.name.clone(),
                labels: labels.clone(),
                body: Body::from_json(body),
                place: property.place.clone(),
            }));
        }
        Ok(blocks)
    }
}

impl Block {
    /// A label by position; empty if there is none.
    pub(crate) fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", String::as_str)
    }
}

/// The properties of an object, or of every object in an array.
fn properties(value: &Expression) -> impl Iterator<Item = &Attribute> {
    let objects = value.elements().unwrap_or(std::slice::from_ref(value));
    objects.iter().flat_map(|object| match &object.kind {
        Kind::JsonObject(members) => members.as_slice(),
        _ => &[],
    })
}
