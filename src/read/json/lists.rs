//! Sets a document's lists of resources aside as text, and makes them the model's lists.

use std::sync::Arc;

use foldhash::HashSet;

use super::resources::{self, Scanned};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::limits::{Count, JSON_RESOURCES, check_depth};
use crate::model::{Change, Items, Module};
use crate::parallel;
use crate::value::json::Reader;
use crate::value::{Text, Value};

/// The texts of a module's resources, and of those of its children.
#[derive(Default)]
pub struct ModuleTexts<'a> {
    resources: Vec<&'a str>,
    children: Vec<Self>,
}

pub struct Lists<'a> {
    pub has_labels: bool,
    dialect: Dialect,
    count: Count,
    /// The type and the text of each side of each change.
    sides: HashSet<(Text<'a>, &'a str)>,
}

/// An object, some of whose members `special` reads in its own way.
pub fn object<'a>(
    reader: &mut Reader<'a>,
    depth: usize,
    mut special: impl FnMut(&mut Reader<'a>, &str) -> Result<Option<Value<'a>>>,
) -> Result<Value<'a>> {
    check_depth(depth)?;
    let mut members = Vec::new();
    reader.members(|reader, name| {
        reader.count.add(2)?;
        let value = special(reader, &name)?.map_or_else(|| reader.value(0), Ok)?;
        members.push((name, value));
        Ok(())
    })?;
    Ok(Value::object(members))
}

/// Returns what takes the place of what is set aside.
pub fn set_aside<'a, T>(place: &mut T, aside: T, stand_in: Value<'a>) -> Option<Value<'a>> {
    *place = aside;
    Some(stand_in)
}

impl<'a> Lists<'a> {
    pub fn new(text: &str, dialect: Dialect) -> Self {
        Self {
            has_labels: super::is_redacted(text),
            dialect,
            count: JSON_RESOURCES.count(),
            sides: HashSet::default(),
        }
    }

    pub fn texts(&mut self, reader: &mut Reader<'a>) -> Result<Vec<&'a str>> {
        let mut texts = Vec::new();
        reader.elements(|reader| {
            self.count.add(1)?;
            texts.push(reader.skip()?);
            Ok(())
        })?;
        Ok(texts)
    }

    pub fn state(
        &mut self,
        reader: &mut Reader<'a>,
        root: &mut ModuleTexts<'a>,
    ) -> Result<Value<'a>> {
        object(reader, 0, |reader, name| {
            (name == "values" && reader.peek() == Some(b'{'))
                .then(|| self.values(reader, root))
                .transpose()
        })
    }

    pub fn values(
        &mut self,
        reader: &mut Reader<'a>,
        root: &mut ModuleTexts<'a>,
    ) -> Result<Value<'a>> {
        object(reader, 0, |reader, name| {
            (name == "root_module" && reader.peek() == Some(b'{'))
                .then(|| self.module(reader, root, 0))
                .transpose()
        })
    }

    pub fn module(
        &mut self,
        reader: &mut Reader<'a>,
        texts: &mut ModuleTexts<'a>,
        depth: usize,
    ) -> Result<Value<'a>> {
        *texts = ModuleTexts::default();
        object(reader, depth, |reader, name| match (name, reader.peek()) {
            ("resources", Some(b'[')) => Ok(set_aside(
                &mut texts.resources,
                self.texts(reader)?,
                Value::Array(vec![]),
            )),
            ("child_modules", Some(b'[')) => {
                let (mut modules, mut children) = (Vec::new(), Vec::new());
                reader.elements(|reader| {
                    let mut child = ModuleTexts::default();
                    reader.count.add(2)?;
                    modules.push(self.module(reader, &mut child, depth + 2)?);
                    children.push(child);
                    Ok(())
                })?;
                Ok(set_aside(
                    &mut texts.children,
                    children,
                    Value::Array(modules),
                ))
            }
            _ => Ok(None),
        })
    }

    pub fn changes(
        &mut self,
        texts: Vec<&'a str>,
        are_planned: bool,
    ) -> Result<Items<'a, Change<'a>>> {
        let (dialect, has_labels) = (self.dialect, self.has_labels);
        let mut headings = Vec::with_capacity(texts.len());
        for Scanned { heading, values } in parallel::map(texts.len(), |position| {
            resources::scan_change(texts[position], position, dialect)
        })? {
            let sides = values.into_iter().filter(|_| are_planned);
            self.sides
                .extend(sides.map(|side| (heading.type_name.clone(), side)));
            headings.push(heading);
        }
        let texts = Arc::new(texts);
        let same_texts = texts.clone();
        let items = Items::new(headings, move |position| {
            resources::change(texts[position], dialect, has_labels)
        });
        Ok(items.with_stored(move |position| same_texts[position].as_bytes().into()))
    }

    /// Gives a tree of modules its resources. The changes have been read.
    pub fn fill(&self, root: &mut Module<'a>, texts: ModuleTexts<'a>) -> Result<()> {
        let (mut all, mut lengths, mut pending) = (Vec::new(), Vec::new(), vec![texts]);
        while let Some(module) = pending.pop() {
            lengths.push(module.resources.len());
            all.extend(module.resources);
            pending.extend(module.children.into_iter().rev());
        }
        let headings = parallel::map(all.len(), |position| {
            let Scanned {
                mut heading,
                values: [values, mask],
            } = resources::scan_resource(all[position], position)?;
            heading.is_routine = !values.is_empty()
                && !mask.contains("true")
                && self.sides.contains(&(heading.type_name.clone(), values));
            Ok(heading)
        })?;
        let (all, has_labels) = (Arc::new(all), self.has_labels);
        let same_texts = all.clone();
        let items = Items::new(Vec::new(), move |position| {
            resources::resource(all[position], has_labels)
        });
        let items = items.with_stored(move |position| same_texts[position].as_bytes().into());
        let (mut headings, mut lengths, mut outcome) =
            (headings.into_iter(), lengths.into_iter(), Ok(()));
        root.edit_all(&mut |module| {
            module.resources = items.with_headings(
                headings
                    .by_ref()
                    .take(lengths.next().unwrap_or(0))
                    .collect(),
            );
            outcome =
                std::mem::replace(&mut outcome, Ok(())).and(module.extra.check_types(|_, _| false));
        });
        outcome
    }
}
