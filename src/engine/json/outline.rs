//! A `show -json` document as plain JSON, so that members we don't know are kept.
//!
//! Resources are nearly all of a large document. They stay as text, and are parsed one at a time.

use std::io::Write;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::layout::{self, Layout};
use super::{Rendered, write};
use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::limits::{JSON_RESOURCES, check_depth};
use crate::parallel;
use crate::value::Value;
use crate::value::json::{self, Reader};

pub struct Outline<'a> {
    /// Each resource in it is a number: its position in `resources`.
    pub root: Value<'a>,
    pub resources: Vec<(Section, &'a str)>,
}

/// Where in a document a resource is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Changes,
    Drift,
    Planned,
    /// A state, or a plan's prior state.
    State,
}

impl Section {
    fn named(name: &str) -> Option<Self> {
        match name {
            "resource_changes" => Some(Self::Changes),
            "resource_drift" => Some(Self::Drift),
            "planned_values" => Some(Self::Planned),
            "values" => Some(Self::State),
            _ => None,
        }
    }
}

impl<'a> Outline<'a> {
    /// `text` is known to be one JSON value.
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut outline = Self {
            root: Value::Null,
            resources: Vec::new(),
        };
        outline.root =
            outline.read(&mut Reader::new(text), &layout::DOCUMENT, Section::State, 0)?;
        Ok(outline)
    }

    fn read(
        &mut self,
        reader: &mut Reader<'a>,
        layout: &Layout,
        section: Section,
        depth: usize,
    ) -> Result<Value<'a>> {
        check_depth(depth)?;
        reader.count.add(2)?;
        match (layout, reader.peek()) {
            (Layout::Resource, _) => {
                self.resources.push((section, reader.skip()?));
                JSON_RESOURCES.count().add(self.resources.len())?;
                Ok(Value::Int(self.resources.len() as i64 - 1))
            }
            (Layout::Record(..) | Layout::Each(_), Some(b'{')) => {
                let mut members = Vec::new();
                reader.members(|reader, name| {
                    let value = self.read(
                        reader,
                        layout.child(&name),
                        Section::named(&name).unwrap_or(section),
                        depth + 1,
                    )?;
                    members.push((name, value));
                    Ok(())
                })?;
                Ok(Value::object(members))
            }
            (Layout::Each(layout), Some(b'[')) => {
                let mut elements = Vec::new();
                reader.elements(|reader| {
                    self.read(reader, layout, section, depth + 1)
                        .map(|element| elements.push(element))
                })?;
                Ok(Value::Array(elements))
            }
            _ => reader.value(0),
        }
    }

    /// What [`Self::write`] would write.
    pub fn to_text(
        &self,
        dialect: Dialect,
        edit: impl Fn(Section, &mut Value<'a>) + Sync,
    ) -> Result<String> {
        let mut bytes =
            Vec::with_capacity(self.resources.iter().map(|(_, text)| text.len() + 64).sum());
        self.write(&mut bytes, dialect, edit)?;
        Ok(write::into_text(bytes))
    }

    /// Writes it as the engine would have, with each resource passed through `edit`.
    pub fn write(
        &self,
        out: impl Write,
        dialect: Dialect,
        edit: impl Fn(Section, &mut Value<'a>) + Sync,
    ) -> Result<()> {
        let layout = if dialect.identity_before_version() {
            &layout::TOFU_RESOURCE
        } else {
            &layout::TERRAFORM_RESOURCE
        };
        let resources = parallel::map_with(self.resources.len(), |index, scratch| {
            let (section, text) = self.resources[index];
            let mut value = json::parse(text)?;
            edit(section, &mut value);
            Ok(Rendered::new(
                &Ordered {
                    value: &value,
                    layout,
                    resources: &[],
                },
                dialect,
                scratch,
            ))
        })?;
        let document = Ordered {
            value: &self.root,
            layout: &layout::DOCUMENT,
            resources: &resources,
        };
        write::to_writer(out, &document, dialect).map_err(Error::in_output)
    }
}

#[derive(Clone, Copy)]
struct Ordered<'v> {
    value: &'v Value<'v>,
    layout: &'v Layout,
    resources: &'v [Rendered<()>],
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.layout, self.value) {
            (Layout::Resource, Value::Int(index)) => {
                self.resources[*index as usize].serialize(serializer)
            }
            (Layout::Each(layout), Value::Array(elements)) => {
                serializer.collect_seq(elements.iter().map(|value| Self {
                    value,
                    layout,
                    ..*self
                }))
            }
            (Layout::Each(_) | Layout::Record(..), Value::Object(members)) => {
                let first = if let Layout::Record(names, _) = self.layout {
                    *names
                } else {
                    &[]
                };
                let known = first
                    .iter()
                    .filter_map(|&name| Some((name, self.value.get(name)?)));
                let last =
                    std::ptr::eq(self.layout, &layout::DOCUMENT).then_some(super::extended::KEY);
                let others = members
                    .iter()
                    .map(|(name, value)| (&**name, value))
                    .filter(|(name, _)| !first.contains(name) && Some(*name) != last)
                    .chain(last.and_then(|name| Some((name, self.value.get(name)?))));
                let mut object = serializer.serialize_map(None)?;
                for (name, value) in known.chain(others) {
                    object.serialize_entry(
                        name,
                        &Self {
                            value,
                            layout: self.layout.child(name),
                            ..*self
                        },
                    )?;
                }
                object.end()
            }
            _ => self.value.serialize(serializer),
        }
    }
}
