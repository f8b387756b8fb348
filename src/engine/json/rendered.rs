//! A part of a document that is already JSON text.
//!
//! Resources are decoded and serialized one at a time, on any thread. Only their text is kept, and
//! every error has come up before the first byte is written.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use crate::dialect::Dialect;

pub struct Rendered<T> {
    json: Box<[u8]>,
    of: PhantomData<fn() -> T>,
}

impl<T> Rendered<T> {
    /// `value` is a `T` but for its lifetime. `scratch` saves growing a buffer for each one.
    pub fn new(value: &impl Serialize, dialect: Dialect, scratch: &mut Vec<u8>) -> Self {
        scratch.clear();
        super::write::append(scratch, value, dialect);
        Self {
            json: scratch.as_slice().into(),
            of: PhantomData,
        }
    }
}

impl<T> Serialize for Rendered<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.json)
    }
}

impl<T: JsonSchema> JsonSchema for Rendered<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        T::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}
