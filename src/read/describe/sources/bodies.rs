//! Walks a block's body for the place of each argument, and for its `dynamic` blocks.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::error::Result;
use crate::hcl::{Attribute, Block, Body, Diagnostic, FileSpan};
use crate::model::{ByName, DynamicBlock, Location};
use crate::read::describe::Describer;
use crate::read::extension::path_key;
use crate::schema::{self, Nesting};
use crate::value::{Path, Step};

pub(super) fn locate(directory: &str, place: &FileSpan) -> Location<'static> {
    let name = &place.source.name;
    Location {
        file: match directory {
            "" | "." => name.clone(),
            _ => format!("{}/{name}", directory.replace('\\', "/")),
        },
        line: place.line() as u64,
        ..Location::default()
    }
}

/// The blocks of one type that take no label, in either syntax.
pub(crate) fn blocks_named<'b>(body: &'b Body, name: &str) -> Vec<Cow<'b, Block>> {
    let native = body.blocks.iter().filter(|block| block.name == name);
    let properties = body
        .attributes
        .iter()
        .filter(|found| found.is_json && found.name == name);
    let json = properties.flat_map(|found| found.as_blocks(0).unwrap_or_default());
    native
        .map(Cow::Borrowed)
        .chain(json.map(Cow::Owned))
        .collect()
}

pub(super) struct BodyDescriber<'a> {
    pub attributes: ByName<Location<'static>>,
    pub dynamic_blocks: Vec<DynamicBlock<'static>>,
    /// Whether the body's schema is a guess, which may lack an argument.
    pub is_guess: bool,
    directory: &'a str,
    describer: &'a mut Describer,
    path: Path,
    /// The types of the blocks around the current place.
    enclosing: Vec<String>,
}

impl<'a> BodyDescriber<'a> {
    pub fn new(directory: &'a str, describer: &'a mut Describer) -> Self {
        Self {
            attributes: ByName::new(),
            dynamic_blocks: Vec::new(),
            is_guess: false,
            directory,
            describer,
            path: Path::default(),
            enclosing: Vec::new(),
        }
    }

    pub fn body(&mut self, body: &Body, schema: Option<&schema::Block>) -> Result<()> {
        let mut json_blocks = Vec::new();
        for attribute in &body.attributes {
            match json_labels(attribute, schema).map(|labels| attribute.as_blocks(labels)) {
                Some(Ok(mut blocks)) => json_blocks.append(&mut blocks),
                _ => self.argument(attribute)?,
            }
        }
        let mut counts: HashMap<&str, usize> = HashMap::default();
        for block in body.blocks.iter().chain(&json_blocks) {
            let is_dynamic = block.name == "dynamic" && !block.labels.is_empty();
            let name = if is_dynamic {
                block.label(0)
            } else {
                &block.name
            };
            let nested = schema.and_then(|schema| schema.block(name));
            let nested = nested.map(|nested| &*nested.block);
            let count = counts.entry(name).or_default();
            self.path.0.push(Step::Name(name.into()));
            if *count == 0 {
                self.note(&block.place)?;
            }
            self.path.0.push(Step::Index(*count));
            *count += 1;
            self.note(&block.place)?;
            self.enclosing.push(name.into());
            if is_dynamic {
                self.dynamic(block, nested)?;
            } else {
                self.body(&block.body, nested)?;
            }
            self.enclosing.pop();
            self.path.0.pop();
            self.path.0.pop();
        }
        Ok(())
    }

    pub fn argument(&mut self, attribute: &Attribute) -> Result<()> {
        self.path.0.push(Step::Name(attribute.name.clone()));
        self.note(&attribute.place)?;
        self.path.0.pop();
        Ok(())
    }

    fn note(&mut self, place: &FileSpan) -> Result<()> {
        self.attributes
            .insert(path_key(&self.path)?, locate(self.directory, place));
        Ok(())
    }

    fn dynamic(&mut self, block: &Block, schema: Option<&schema::Block>) -> Result<()> {
        let directory = self.directory;
        let name_file = |error: Diagnostic| error.in_directory(directory);
        let iterator = block.body.attribute("iterator");
        let iterator = iterator.and_then(|found| found.value.dotted_name());
        let iterator = iterator.unwrap_or_else(|| block.label(0).into());
        let for_each = self.describer.optional(block.body.attribute("for_each"));
        let (contents, empty) = (blocks_named(&block.body, "content"), Body::default());
        let content = contents.first().map_or(&empty, |content| &content.body);
        self.describer.iterators.push(iterator.clone());
        self.dynamic_blocks.push(DynamicBlock {
            path: self.enclosing.clone(),
            iterator,
            for_each: for_each.map_err(name_file)?,
            expressions: self
                .describer
                .body(content, schema, self.is_guess)
                .map_err(name_file)?,
            location: locate(directory, &block.place),
            ..DynamicBlock::default()
        });
        self.body(content, schema)?;
        self.describer.iterators.pop();
        Ok(())
    }
}

/// How many labels the blocks take, if this is a JSON property that stands for blocks.
pub(crate) fn json_labels(attribute: &Attribute, schema: Option<&schema::Block>) -> Option<usize> {
    let name = attribute.is_json.then_some(&*attribute.name)?;
    match schema.and_then(|schema| schema.block(name)) {
        Some(nested) => Some(usize::from(nested.nesting == Nesting::Map)),
        None if schema.is_some_and(|schema| schema.attribute(name).is_some()) => None,
        None => match name {
            "dynamic" | "provisioner" => Some(1),
            "lifecycle" | "connection" | "precondition" | "postcondition" | "action_trigger" => {
                Some(0)
            }
            _ => None,
        },
    }
}
