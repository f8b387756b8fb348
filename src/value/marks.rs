//! The paths inside a value that a plan or a state marks as sensitive.

use std::collections::BTreeMap;

use super::{Text, Value};
use crate::error::Result;
use crate::limits::check_depth;

/// A set of paths as a tree, so that a walk over the value finds each in one step.
#[derive(Debug, Default)]
pub struct Marks<'a> {
    /// The value here is marked as a whole.
    pub marked: bool,
    by_name: BTreeMap<Text<'a>, Marks<'a>>,
    by_index: BTreeMap<i64, Marks<'a>>,
    /// The step into a set is the element itself.
    by_value: foldhash::HashMap<Value<'a>, Marks<'a>>,
}

impl<'a> Marks<'a> {
    /// A step is an attribute's name or an element's key.
    pub fn add(&mut self, path: Vec<Value<'a>>) -> Result<()> {
        check_depth(path.len())?;
        let end = path.into_iter().fold(self, |marks, step| match step {
            Value::String(name) => marks.by_name.entry(name).or_default(),
            Value::Int(index) => marks.by_index.entry(index).or_default(),
            element => marks.by_value.entry(element).or_default(),
        });
        end.marked = true;
        Ok(())
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        self.by_name.get(name)
    }

    pub fn list_element(&self, index: usize) -> Option<&Self> {
        self.by_index.get(&(index as i64))
    }

    pub fn set_element(&self, element: &Value<'a>) -> Option<&Self> {
        match element {
            Value::String(text) => self.by_name.get(text),
            _ if self.by_value.is_empty() => None,
            _ => self.by_value.get(element),
        }
    }
}
