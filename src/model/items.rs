//! The lists of resources, which are nearly all of a large file and are decoded one at a time.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::json::{Json, Written};
use super::{Action, Change};
use crate::address::Mode;
use crate::error::Result;
use crate::schema::TypeOf;
use crate::value::{Text, Value};

type Decode<'a, T> = Arc<dyn Fn(usize, Detail) -> Result<T> + Send + Sync + 'a>;
type Stored<'a> = Arc<dyn Fn(usize) -> Cow<'a, [u8]> + Send + Sync + 'a>;

/// How much of an item is decoded.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Whole,
    /// Enough to find its secrets. It may lack its dependencies, its planned values, a mask that
    /// marks no secret, and a new side that repeats the old one.
    Skimmed,
}

/// What is known of an item without decoding its values. Redaction leaves it as the file has it.
#[derive(Clone, Default)]
pub struct Heading<'a> {
    pub address: Text<'a>,
    pub deposed: Text<'a>,
    pub provider: Text<'a>,
    pub mode: Mode,
    pub type_name: Text<'a>,
    /// For a change.
    pub action: Action,
    /// A change that neither does, moves nor imports anything; or an object without marks whose
    /// values are one side of a change.
    pub is_routine: bool,
    /// What the item is decoded by.
    pub position: usize,
}

impl<'a> Heading<'a> {
    pub fn of_change(change: &Change<'a>, position: usize) -> Self {
        Self {
            address: change.address.clone(),
            deposed: change.deposed.clone(),
            provider: change.provider.clone(),
            mode: change.mode,
            type_name: change.type_name.clone(),
            action: change.action(),
            is_routine: change.is_routine(),
            position,
        }
    }

    pub fn type_of(&self) -> TypeOf<'_> {
        TypeOf {
            provider: &self.provider,
            kind: self.mode.into(),
            name: &self.type_name,
        }
    }
}

#[derive(Clone)]
pub struct Items<'a, T> {
    pub headings: Arc<[Heading<'a>]>,
    /// `None` for the planned values of a saved plan. Each is the new side of the change at its position.
    decode: Option<Decode<'a, T>>,
    stored: Option<Stored<'a>>,
    /// The text of each item, which has to be made before the list is written.
    pub written: Vec<Box<[u8]>>,
}

impl<T> Default for Items<'_, T> {
    fn default() -> Self {
        Self {
            headings: Arc::default(),
            decode: None,
            stored: None,
            written: Vec::new(),
        }
    }
}

impl<'a, T: 'a> Items<'a, T> {
    pub fn new(
        headings: Vec<Heading<'a>>,
        decode: impl Fn(usize) -> Result<T> + Send + Sync + 'a,
    ) -> Self {
        Self::with_details(headings, move |position, _| decode(position))
    }

    /// For a reader that decodes an item sooner if it is only skimmed.
    pub fn with_details(
        headings: Vec<Heading<'a>>,
        decode: impl Fn(usize, Detail) -> Result<T> + Send + Sync + 'a,
    ) -> Self {
        Self {
            headings: headings.into(),
            decode: Some(Arc::new(decode)),
            ..Self::default()
        }
    }

    /// Other items of the same file.
    pub fn with_headings(&self, headings: Vec<Heading<'a>>) -> Self {
        Self {
            headings: headings.into(),
            decode: self.decode.clone(),
            stored: self.stored.clone(),
            written: Vec::new(),
        }
    }

    /// `stored` gives bytes that are equal only for equal items, which spares decoding them.
    pub fn with_stored(self, stored: impl Fn(usize) -> Cow<'a, [u8]> + Send + Sync + 'a) -> Self {
        Self {
            stored: Some(Arc::new(stored)),
            ..self
        }
    }

    pub fn len(&self) -> usize {
        self.headings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.headings.is_empty()
    }

    pub fn are_sides_of_changes(&self) -> bool {
        self.decode.is_none()
    }

    pub fn get(&self, index: usize) -> Result<T> {
        self.get_with(index, Detail::Whole)
    }

    pub fn get_with(&self, index: usize, detail: Detail) -> Result<T> {
        let decode = self
            .decode
            .as_ref()
            .expect("only the JSON writer reads planned values that are sides of changes");
        decode(self.headings[index].position, detail)
    }

    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<T>> + DoubleEndedIterator + use<'_, 'a, T> {
        Decoded(0..self.len(), |index| self.get(index))
    }

    pub fn is_stored_as(&self, index: usize, other: &Self, other_index: usize) -> bool {
        let stored = |items: &Self, index: usize| {
            Some(items.stored.as_ref()?(items.headings[index].position))
        };
        stored(self, index).is_some_and(|bytes| Some(bytes) == stored(other, other_index))
    }

    /// Passes each item through `edit` when it is decoded.
    pub fn edit(&mut self, edit: impl Fn(&mut T) + Send + Sync + 'a) {
        self.try_edit(move |item| {
            edit(item);
            Ok(())
        });
    }

    /// The same, for an edit that adds nothing to what skimming needs.
    pub fn edit_unless_skimmed(&mut self, edit: impl Fn(&mut T) + Send + Sync + 'a) {
        if let Some(decode) = self.decode.take() {
            self.decode = Some(Arc::new(move |position, detail| {
                let mut item = decode(position, detail)?;
                if detail == Detail::Whole {
                    edit(&mut item);
                }
                Ok(item)
            }));
        }
    }

    pub fn try_edit(&mut self, edit: impl Fn(&mut T) -> Result<()> + Send + Sync + 'a) {
        self.edit_with_original(move |item, _| edit(item));
    }

    /// `edit` can have the item decoded once more, which spares a copy of those that need none.
    pub fn edit_with_original(
        &mut self,
        edit: impl Fn(&mut T, &dyn Fn() -> Result<T>) -> Result<()> + Send + Sync + 'a,
    ) {
        if let Some(decode) = self.decode.take() {
            self.decode = Some(Arc::new(move |position, _| {
                // An edit may need any part of the item.
                let whole = || decode(position, Detail::Whole);
                let mut item = whole()?;
                edit(&mut item, &whole)?;
                Ok(item)
            }));
        }
    }
}

/// Like `Iterator::map`, but it doesn't decode the items that `nth` and `skip` pass over.
pub struct Decoded<F>(pub Range<usize>, pub F);

impl<T, F: Fn(usize) -> T> Iterator for Decoded<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.0.nth(skipped).map(&self.1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T, F: Fn(usize) -> T> ExactSizeIterator for Decoded<F> {}

impl<T, F: Fn(usize) -> T> DoubleEndedIterator for Decoded<F> {
    fn next_back(&mut self) -> Option<T> {
        self.0.next_back().map(&self.1)
    }
}

/// The reader of JSON sets the items aside as text, and leaves an empty list in their place.
impl<'a, T: Json<'a> + 'a> Json<'a> for Items<'a, T> {
    fn fits(value: &Value) -> bool {
        matches!(value, Value::Array(elements) if elements.is_empty())
    }

    fn read(_: Value) -> Self {
        Self::default()
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }

    fn write<'s>(&'s self, out: &mut Written<'s>) {
        assert_eq!(self.written.len(), self.len(), "items are written ahead");
        out.list(&self.written, |out, json| out.insert(json));
    }

    fn to_value(&self) -> Value<'a> {
        unreachable!("a list of resources is never made into one value")
    }
}

impl<T: JsonSchema> JsonSchema for Items<'_, T> {
    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
