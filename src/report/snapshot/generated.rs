//! What providers make up when a test run applies, such as IDs. It differs each time that the tests run.

use aho_corasick::{AhoCorasick, MatchKind};

use crate::error::{Error, Result};
use crate::model::{Resource, State};
use crate::schema::Block;
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

/// A mock provider's strings have this length. A shorter one could be part of any text.
const SHORTEST: usize = 8;

/// The values that only a provider sets, where a configuration may have copied them.
pub fn texts(states: &[State]) -> Result<Option<AhoCorasick>> {
    let mut texts = Vec::new();
    for state in states {
        for resource in state.resources() {
            let resource = resource?;
            let value_schema = ValueSchema::of(state.origin.schemas.block(resource.type_of()));
            let members = resource.values.members().iter();
            let strings = members.filter_map(|(name, value)| Some((name, value.as_str()?)));
            let (made, given): (Vec<_>, Vec<_>) =
                strings.partition(|(name, _)| *name == "id" || value_schema.computes(name));
            // An ID is often just the name that the configuration gave.
            let is_new = |text: &&str| {
                text.len() >= SHORTEST && given.iter().all(|(_, other)| other != text)
            };
            texts.extend(
                made.iter()
                    .map(|(_, text)| *text)
                    .filter(is_new)
                    .map(String::from),
            );
        }
    }
    let built = (!texts.is_empty()).then(|| {
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(texts)
    });
    built
        .transpose()
        .map_err(|_| Error::limit("the test runs have too many generated values"))
}

/// A state doesn't tell whether the configuration set an attribute that the provider may compute.
pub fn drop_computed(resource: &mut Resource, schema: Option<&Block>) {
    let is_computed = |name: &str| {
        name == "id"
            || schema
                .and_then(|block| block.attribute(name))
                .is_some_and(|attribute| attribute.computed)
    };
    if let Value::Object(members) = &mut resource.values {
        members.retain(|(name, _)| !is_computed(name));
    }
}
