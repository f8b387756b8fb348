//! What a file's own values and arguments show of the schemas that made them.

use std::collections::BTreeMap;

use crate::hcl::Body;
use crate::schema::Kind;
use crate::value::{Value, scalar};

/// Objects that are read for each type. More would rarely show a new attribute.
const OBJECTS_PER_TYPE: usize = 256;

/// The samples of the providers whose release has to be guessed.
#[derive(Default)]
pub struct Samples(BTreeMap<String, BTreeMap<String, [TypeSample; Kind::ALL.len()]>>);

#[derive(Default)]
pub struct TypeSample {
    pub(super) body: Sample,
    pub(super) schema_version: Option<u64>,
    pub(super) has_identity: bool,
    objects: usize,
}

/// All that was seen at one attribute. Arrays are looked through, so that a list of blocks, a single
/// block and the blocks of a configuration all give their names to `members`.
#[derive(Default)]
pub(super) struct Sample {
    /// The forms of the attribute itself.
    pub outer: Forms,
    /// The forms that are left once every array is opened.
    pub inner: Forms,
    pub members: BTreeMap<String, Sample>,
    /// Whether a stored object was seen. It has every attribute, even those that are null.
    pub has_every_member: bool,
}

/// A set of the constants in [`form`].
pub(super) type Forms = u8;

pub(super) mod form {
    use super::Forms;

    pub const TEXT: Forms = 1;
    /// Text that may be a number, as a plan stores `0.1`.
    pub const DIGITS: Forms = 1 << 1;
    pub const NUMBER: Forms = 1 << 2;
    pub const BOOL: Forms = 1 << 3;
    pub const ARRAY: Forms = 1 << 4;
    pub const OBJECT: Forms = 1 << 5;
    /// Written as `name = ...`.
    pub const ARGUMENT: Forms = 1 << 6;
    /// Written as `name { ... }`.
    pub const BLOCK: Forms = 1 << 7;
}

impl Samples {
    pub fn want(&mut self, provider: &str, type_name: &str) {
        let types = self.0.entry(provider.into()).or_default();
        types.entry(type_name.into()).or_default();
    }

    pub(super) fn get(&self, provider: &str, kind: Kind, type_name: &str) -> &TypeSample {
        &self.0[provider][type_name][kind as usize]
    }

    /// Where to add what a block of the configuration shows, if its type is wanted.
    pub fn of_type(
        &mut self,
        provider: &str,
        kind: Kind,
        type_name: &str,
    ) -> Option<&mut TypeSample> {
        Some(&mut self.0.get_mut(provider)?.get_mut(type_name)?[kind as usize])
    }

    /// Where to add what one more object shows, if its type is wanted and has too few.
    pub fn of_object(
        &mut self,
        provider: &str,
        kind: Kind,
        type_name: &str,
    ) -> Option<&mut TypeSample> {
        let sample = self.of_type(provider, kind, type_name)?;
        sample.objects += 1;
        (sample.objects <= OBJECTS_PER_TYPE).then_some(sample)
    }

    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

impl TypeSample {
    /// A stored object, which may be null.
    pub fn add_value(&mut self, object: &Value) {
        self.body.add_value(object);
    }

    /// The `expressions` of a block in a configuration's JSON.
    pub fn add_expressions(&mut self, expressions: &Value) {
        self.body.add_expressions(expressions);
    }

    /// An attribute of which nothing else is known.
    pub fn add_name(&mut self, name: &str) {
        self.body.member(name);
    }

    pub fn add_body(&mut self, body: &Body) {
        self.body.add_body(body);
    }

    /// Objects that no apply has upgraded yet have a lower version than the provider.
    pub fn add_schema_version(&mut self, version: u64) {
        self.schema_version = self.schema_version.max(Some(version));
    }

    pub fn add_identity(&mut self) {
        self.has_identity = true;
    }
}

impl Sample {
    fn member(&mut self, name: &str) -> &mut Self {
        if !self.members.contains_key(name) {
            self.members.insert(name.into(), Self::default());
        }
        self.members.get_mut(name).expect("it was just added")
    }

    fn add_value(&mut self, value: &Value) {
        self.outer |= form_of(value);
        self.add_contents(value);
    }

    fn add_contents(&mut self, value: &Value) {
        if let Value::Array(elements) = value {
            return elements.iter().for_each(|each| self.add_contents(each));
        }
        self.inner |= form_of(value);
        self.has_every_member |= matches!(value, Value::Object(_));
        for (name, member) in value.members() {
            self.member(name).add_value(member);
        }
    }

    fn add_body(&mut self, body: &Body) {
        for attribute in &body.attributes {
            // JSON syntax writes blocks, `dynamic` ones too, as it writes arguments.
            match (attribute.is_json, &*attribute.name) {
                (true, "dynamic") => {}
                (true, name) => _ = self.member(name),
                (false, name) => self.member(name).outer |= form::ARGUMENT,
            }
        }
        for block in &body.blocks {
            if block.name == "dynamic" {
                let member = self.member(block.label(0));
                member.outer |= form::BLOCK;
                let contents = block.body.blocks.iter();
                contents.for_each(|content| member.add_body(&content.body));
            } else {
                let member = self.member(&block.name);
                member.outer |= form::BLOCK;
                let labelled = block
                    .labels
                    .iter()
                    .fold(member, |at, label| at.member(label));
                labelled.add_body(&block.body);
            }
        }
    }

    fn add_expressions(&mut self, expressions: &Value) {
        for (name, argument) in expressions.members() {
            let member = self.member(name);
            for block in argument.elements() {
                member.outer |= form::BLOCK;
                member.add_expressions(block);
            }
        }
    }
}

fn form_of(value: &Value) -> Forms {
    match value {
        Value::String(text) if text.len() < 400 && scalar::number(text.clone()).is_ok() => {
            form::DIGITS
        }
        Value::String(_) => form::TEXT,
        Value::Int(_) | Value::Decimal(_) => form::NUMBER,
        Value::Bool(_) => form::BOOL,
        Value::Array(_) => form::ARRAY,
        Value::Object(_) => form::OBJECT,
        _ => 0,
    }
}
