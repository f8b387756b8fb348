//! Declares the model's structs together with their JSON form.
//!
//! A record that was read from JSON is written back as it came. serde's derives can't promise that:
//! they reorder or drop what they don't know, and round numbers on the way through `flatten`.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::json;

use super::json::{Json, Written};
use crate::error::{Error, Result};
use crate::value::{Members, Value};

/// Declares a struct with its [`Json`] and `JsonSchema` implementations.
///
/// Each field has its JSON name, in the engines' order. `always` means that the engines print it even
/// when it is empty, and `if_set` that they don't. The fields in `beside` are not in the JSON.
macro_rules! record {
    (
        $(#[doc = $doc:literal])*
        pub struct $name:ident<'a> as $schema_name:literal {
            $($(#[doc = $field_doc:literal])* $presence:ident $key:literal => $field:ident: $type:ty,)*
        }
        $(beside {
            $($(#[$other_doc:meta])* $other:ident: $other_type:ty,)*
        })?
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Default)]
        pub struct $name<'a> {
            $($(#[doc = $field_doc])* pub(crate) $field: $type,)*
            $($($(#[$other_doc])* pub(crate) $other: $other_type,)*)?
            pub(crate) extra: $crate::model::Extra<'a>,
        }

        const _: () = {
            use $crate::model::json::{Json, Written};
            use $crate::model::record::{self, presence};
            use $crate::value::Value;

            impl<'a> Json<'a> for $name<'a> {
                fn fits(value: &Value) -> bool {
                    matches!(value, Value::Object(_))
                }

                fn read(value: Value<'a>) -> Self {
                    let mut reading = record::Reading::new(value);
                    Self {
                        $($field: reading.take($key, presence::$presence),)*
                        $($($other: Default::default(),)*)?
                        extra: reading.finish(),
                    }
                }

                fn write<'s>(&'s self, out: &mut Written<'s>) {
                    let start = out.open();
                    $(self.extra.write_field(out, start, $key, &self.$field, presence::$presence);)*
                    self.extra.write_rest(out, start);
                }

                fn to_value(&self) -> Value<'a> {
                    let mut members = self.extra.members().cloned().collect::<Vec<_>>();
                    $(if self.extra.get($key).is_none() && self.extra.prints($key, &self.$field, presence::$presence) {
                        members.push(($key.into(), self.$field.to_value()));
                    })*
                    Value::object(members)
                }
            }

            impl<'a> schemars::JsonSchema for $name<'a> {
                fn schema_name() -> std::borrow::Cow<'static, str> {
                    $schema_name.into()
                }

                fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    let mut schema = record::object_schema(&[$($doc),*]);
                    $(record::add_property::<$type>(&mut schema, generator, $key, &[$($field_doc),*], presence::$presence);)*
                    schema
                }
            }
        };
    };
}
pub(super) use record;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Always,
    /// Printed even when it is null, but not when it is unknown.
    IfKnown,
    IfSet,
}

#[allow(non_upper_case_globals, reason = "these are the words of `record!`")]
pub mod presence {
    use super::Presence;

    pub const always: Presence = Presence::Always;
    pub const if_known: Presence = Presence::IfKnown;
    pub const if_set: Presence = Presence::IfSet;
}

/// What a record's JSON had beyond its typed fields. It is empty for what the known engines print.
#[derive(Clone, Default)]
pub struct Extra<'a>(Option<Box<Leftovers<'a>>>);

#[derive(Clone, Default)]
struct Leftovers<'a> {
    /// Members with names that we don't know. They are written last.
    unknown: Members<'a>,
    /// Members with known names and values of another form. Each is written in its field's place.
    misfits: Members<'a>,
    /// Empty fields that were absent though the engines print them, or the other way round.
    unusual: Vec<&'static str>,
}

impl<'a> Extra<'a> {
    fn leftovers(&mut self) -> &mut Leftovers<'a> {
        self.0.get_or_insert_default()
    }

    pub fn members(&self) -> impl Iterator<Item = &(crate::value::Text<'a>, Value<'a>)> {
        self.0
            .iter()
            .flat_map(|rest| rest.misfits.iter().chain(&rest.unknown))
    }

    pub fn members_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value<'a>)> {
        let members = self
            .0
            .iter_mut()
            .flat_map(|rest| rest.misfits.iter_mut().chain(&mut rest.unknown));
        members.map(|(name, value)| (&**name, value))
    }

    pub fn unknown(&self) -> &[(crate::value::Text<'a>, Value<'a>)] {
        self.0.as_ref().map_or(&[], |rest| &rest.unknown)
    }

    /// What stands in a field's place.
    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        let mut misfits = self.0.as_ref()?.misfits.iter();
        misfits
            .find(|(each, _)| each == name)
            .map(|(_, value)| value)
    }

    /// Has `value` written in a field's place.
    pub fn set(&mut self, name: &'static str, value: Value<'a>) {
        self.leftovers().misfits.push((name.into(), value));
    }

    /// Has a member written straight after the fields.
    pub fn append(&mut self, name: &'static str, value: Value<'a>) {
        self.leftovers().unknown.insert(0, (name.into(), value));
    }

    /// Whether the JSON lacked a member that the engines always print.
    pub fn lacks(&self, name: &str) -> bool {
        self.is_unusual(name) || self.get(name).is_some_and(Value::is_null)
    }

    fn is_unusual(&self, name: &str) -> bool {
        self.0
            .as_ref()
            .is_some_and(|rest| rest.unusual.contains(&name))
    }

    /// Forgets how the JSON had a field.
    pub fn reset(&mut self, name: &str) {
        if let Some(rest) = &mut self.0 {
            rest.misfits.retain(|(each, _)| each != name);
            rest.unusual.retain(|each| *each != name);
        }
    }

    /// Fails if a field's value had the wrong type, so that its absence doesn't pass for the truth.
    pub fn check_types(&self, is_tolerated: impl Fn(&str, &Value) -> bool) -> Result<()> {
        let mut misfits = self.0.iter().flat_map(|rest| &rest.misfits);
        match misfits.find(|(name, value)| !value.is_null() && !is_tolerated(name, value)) {
            Some((name, _)) => Err(Error::invalid(format!(
                "the JSON's `{name}` has the wrong type"
            ))),
            None => Ok(()),
        }
    }

    #[inline]
    pub(super) fn prints(&self, name: &str, field: &impl Json<'a>, presence: Presence) -> bool {
        !field.is_left_out()
            && match presence {
                Presence::Always => !self.is_unusual(name),
                _ => !field.is_unset() || (presence != Presence::IfSet) != self.is_unusual(name),
            }
    }

    #[inline]
    pub(super) fn write_field<'s>(
        &'s self,
        out: &mut Written<'s>,
        start: usize,
        name: &str,
        field: &'s impl Json<'a>,
        presence: Presence,
    ) {
        if let Some(misfit) = self.get(name) {
            out.key(start, name);
            misfit.write(out);
        } else if self.prints(name, field, presence) {
            out.key(start, name);
            field.write(out);
        }
    }

    pub(super) fn write_rest<'s>(&'s self, out: &mut Written<'s>, start: usize) {
        for (name, value) in self.unknown() {
            out.key(start, name);
            value.write(out);
        }
        out.text.push(b'}');
    }
}

/// An object whose members are moved out one by one.
pub struct Reading<'a> {
    object: Value<'a>,
    extra: Extra<'a>,
}

impl<'a> Reading<'a> {
    pub fn new(object: Value<'a>) -> Self {
        Self {
            object,
            extra: Extra::default(),
        }
    }

    pub fn take<T: Json<'a> + Default>(&mut self, name: &'static str, presence: Presence) -> T {
        let (field, is_unusual) = match self.object.remove(name) {
            None => (T::default(), presence != Presence::IfSet),
            Some(value) if T::fits(&value) => {
                let field = T::read(value);
                let is_unusual = presence == Presence::IfSet && field.is_unset();
                (field, is_unusual)
            }
            Some(value) => {
                self.extra.set(name, value);
                (T::default(), false)
            }
        };
        if is_unusual {
            self.extra.leftovers().unusual.push(name);
        }
        field
    }

    pub fn finish(mut self) -> Extra<'a> {
        if let Value::Object(members) = self.object
            && !members.is_empty()
        {
            self.extra.leftovers().unknown = members;
        }
        self.extra
    }
}

pub fn object_schema(docs: &[&str]) -> Schema {
    described(
        schemars::json_schema!({"type": "object", "properties": {}}),
        docs,
    )
}

pub fn add_property<T: JsonSchema>(
    object: &mut Schema,
    generator: &mut SchemaGenerator,
    name: &str,
    docs: &[&str],
    presence: Presence,
) {
    let property = described(generator.subschema_for::<T>(), docs);
    let object = object.ensure_object();
    object["properties"][name] = property.to_value();
    if presence == Presence::Always
        && let Some(required) = object.entry("required").or_insert(json!([])).as_array_mut()
    {
        required.push(name.into());
    }
}

/// The first paragraph of a doc comment describes the JSON. The rest is about the Rust type.
fn described(mut schema: Schema, docs: &[&str]) -> Schema {
    let paragraph: Vec<_> = docs
        .iter()
        .map(|line| line.trim())
        .take_while(|line| !line.is_empty())
        .collect();
    if !paragraph.is_empty() {
        schema.insert("description".into(), paragraph.join(" ").into());
    }
    schema
}
