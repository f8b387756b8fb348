//! How each type of the model is read from JSON and written as it.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::ByName;
use crate::address::{Mode, Reference};
use crate::value::{self, Text, Value};

pub trait Json<'a>: Sized {
    /// Whether [`Self::read`] would lose nothing of the value.
    fn fits(value: &Value) -> bool;

    fn read(value: Value<'a>) -> Self;

    /// Whether the engines leave it out where it is optional.
    fn is_unset(&self) -> bool {
        false
    }

    /// Whether the engines leave it out everywhere.
    fn is_left_out(&self) -> bool {
        false
    }

    fn write<'s>(&'s self, out: &mut Written<'s>);

    /// The same JSON as a plain value, with the members of its records sorted.
    fn to_value(&self) -> Value<'a>;
}

/// JSON text. Resources are written ahead, on any thread, and are not copied again.
#[derive(Default)]
pub struct Written<'s> {
    pub text: Vec<u8>,
    /// What belongs at each place in `text`.
    inserts: Vec<(usize, &'s [u8])>,
}

impl<'s> Written<'s> {
    /// The text of a record with no list of resources. `scratch` saves growing a buffer for each one.
    pub fn of<'a>(record: &impl Json<'a>, scratch: &mut Vec<u8>) -> Box<[u8]> {
        let mut out = Written {
            text: std::mem::take(scratch),
            inserts: Vec::new(),
        };
        out.text.clear();
        record.write(&mut out);
        *scratch = out.text;
        scratch.as_slice().into()
    }

    pub fn insert(&mut self, json: &'s [u8]) {
        self.inserts.push((self.text.len(), json));
    }

    /// The whole text, in pieces that never split a string.
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        let inserts = self
            .inserts
            .iter()
            .copied()
            .chain([(self.text.len(), &[][..])]);
        inserts.flat_map(move |(end, inserted)| {
            [
                &self.text[std::mem::replace(&mut start, end)..end],
                inserted,
            ]
        })
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.text.push(b'[');
        for (index, item) in items.into_iter().enumerate() {
            self.text.extend((index > 0).then_some(b','));
            write(self, item);
        }
        self.text.push(b']');
    }

    /// Starts a member of the object whose brace is at `start`.
    pub fn key(&mut self, start: usize, name: &str) {
        self.text
            .extend((self.text.len() > start + 1).then_some(b','));
        value::write::string(&mut self.text, name);
        self.text.push(b':');
    }

    /// Writes a brace, and returns where it is.
    pub fn open(&mut self) -> usize {
        self.text.push(b'{');
        self.text.len() - 1
    }
}

impl<'a> Json<'a> for Value<'a> {
    fn fits(_: &Value) -> bool {
        true
    }

    fn read(value: Self) -> Self {
        value
    }

    fn is_unset(&self) -> bool {
        self.is_null()
    }

    fn is_left_out(&self) -> bool {
        self.is_unknown()
    }

    fn write(&self, out: &mut Written) {
        value::write::append(&mut out.text, self);
    }

    fn to_value(&self) -> Self {
        self.clone()
    }
}

/// Implements [`Json`] for a type that is one scalar.
macro_rules! scalar {
    ($type:ty, $fitting:pat $(if $guard:expr)? => $read:expr, |$it:ident| $is_unset:expr, $value:expr) => {
        impl<'a> $crate::model::json::Json<'a> for $type {
            #[allow(unused_variables)]
            fn fits(value: &Value) -> bool {
                matches!(value, $fitting $(if $guard)?)
            }

            fn read(value: Value<'a>) -> Self {
                match value {
                    $fitting => $read,
                    _ => Self::default(),
                }
            }

            #[allow(unused_variables)]
            fn is_unset(&self) -> bool {
                let $it = self;
                $is_unset
            }

            fn write(&self, out: &mut $crate::model::json::Written) {
                let $it = self;
                $crate::value::write::append(&mut out.text, &$value);
            }

            fn to_value(&self) -> Value<'a> {
                let $it = self;
                $value.into_owned()
            }
        }
    };
}
pub(super) use scalar;

scalar!(bool, Value::Bool(flag) => flag, |it| !it, Value::Bool(*it));
scalar!(u64, Value::Int(number @ 0..) => number as u64, |it| false, Value::from_digits(itoa::Buffer::new().format(*it).into()));
scalar!(i64, Value::Int(number) => number, |it| false, Value::Int(*it));
scalar!(String, Value::String(text) => text.into(), |it| it.is_empty(), Value::String(it.into()));
scalar!(Reference, Value::String(text) => Reference(text.into()), |it| it.is_empty(), Value::String(Text::Borrowed(it)));
scalar!(Text<'a>, Value::String(text) => text, |it| it.is_empty(), Value::String(Text::Borrowed(it)));
scalar!(Mode, Value::String(name) if Mode::parse(name).is_some() => Mode::parse(&name).unwrap_or_default(), |it| false, Value::String(it.name().into()));

impl<'a, T: Json<'a>> Json<'a> for Option<T> {
    fn fits(value: &Value) -> bool {
        T::fits(value)
    }

    fn read(value: Value<'a>) -> Self {
        Some(T::read(value))
    }

    fn is_unset(&self) -> bool {
        self.is_none()
    }

    fn write<'s>(&'s self, out: &mut Written<'s>) {
        match self {
            Some(inner) => inner.write(out),
            None => out.text.extend(b"null"),
        }
    }

    fn to_value(&self) -> Value<'a> {
        self.as_ref().map(T::to_value).unwrap_or_default()
    }
}

impl<'a, T: Json<'a>> Json<'a> for Vec<T> {
    fn fits(value: &Value) -> bool {
        matches!(value, Value::Array(elements) if elements.iter().all(T::fits))
    }

    fn read(value: Value<'a>) -> Self {
        match value {
            Value::Array(elements) => elements.into_iter().map(T::read).collect(),
            _ => Self::new(),
        }
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }

    fn write<'s>(&'s self, out: &mut Written<'s>) {
        out.list(self, |out, element| element.write(out));
    }

    fn to_value(&self) -> Value<'a> {
        Value::Array(self.iter().map(T::to_value).collect())
    }
}

impl<'a, T: Json<'a>> Json<'a> for ByName<T> {
    fn fits(value: &Value) -> bool {
        matches!(value, Value::Object(members) if members.iter().all(|(_, member)| T::fits(member)))
    }

    fn read(value: Value<'a>) -> Self {
        let Value::Object(members) = value else {
            return Self::new();
        };
        members
            .into_iter()
            .map(|(name, member)| (name.into(), T::read(member)))
            .collect()
    }

    fn is_unset(&self) -> bool {
        self.is_empty()
    }

    fn write<'s>(&'s self, out: &mut Written<'s>) {
        let start = out.open();
        for (name, member) in self {
            out.key(start, name);
            member.write(out);
        }
        out.text.push(b'}');
    }

    fn to_value(&self) -> Value<'a> {
        Value::Object(
            self.iter()
                .map(|(name, member)| (name.clone().into(), member.to_value()))
                .collect(),
        )
    }
}

/// Any text, since a later engine may add a mode.
impl JsonSchema for Mode {
    fn schema_name() -> Cow<'static, str> {
        "Mode".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
