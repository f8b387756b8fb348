//! The schemas that one run has, and the list of those it wants.

use std::collections::{BTreeMap, BTreeSet};

use super::{Block, Schema};
use crate::address::Mode;

/// What a schema describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The provider's own block. Its type name is empty.
    Provider,
    Managed,
    Data,
    Ephemeral,
    Action,
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Provider,
        Self::Managed,
        Self::Data,
        Self::Ephemeral,
        Self::Action,
    ];
}

impl From<Mode> for Kind {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Managed => Self::Managed,
            Mode::Data => Self::Data,
            Mode::Ephemeral => Self::Ephemeral,
        }
    }
}

/// What names a schema.
#[derive(Clone, Copy)]
pub struct TypeOf<'a> {
    pub provider: &'a str,
    pub kind: Kind,
    pub name: &'a str,
}

/// The types in use, by provider source address. Only these are loaded.
#[derive(Debug, Default)]
pub struct Needs(BTreeMap<String, [BTreeSet<String>; Kind::ALL.len()]>);

impl Needs {
    /// For [`Kind::Provider`], the type name is empty.
    pub fn add(&mut self, provider: &str, kind: Kind, type_name: &str) {
        if !self.contains(provider, kind, type_name) {
            self.0.entry(provider.into()).or_default()[kind as usize].insert(type_name.into());
        }
    }

    pub fn contains(&self, provider: &str, kind: Kind, type_name: &str) -> bool {
        self.0
            .get(provider)
            .is_some_and(|types| types[kind as usize].contains(type_name))
    }

    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn types<'a>(&'a self, provider: &str) -> impl Iterator<Item = (Kind, &'a str)> + use<'a> {
        let by_kind = self
            .0
            .get(provider)
            .into_iter()
            .flat_map(|types| Kind::ALL.into_iter().zip(types));
        by_kind.flat_map(|(kind, names)| names.iter().map(move |name| (kind, name.as_str())))
    }
}

/// One provider's schemas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProviderSchemas([BTreeMap<String, Schema>; Kind::ALL.len()]);

impl ProviderSchemas {
    pub fn get(&self, kind: Kind, type_name: &str) -> Option<&Schema> {
        self.0[kind as usize].get(type_name)
    }

    /// Keeps the schema that is already there, if any.
    pub fn insert(&mut self, kind: Kind, type_name: &str, schema: Schema) {
        self.0[kind as usize]
            .entry(type_name.into())
            .or_insert(schema);
    }

    pub fn remove(&mut self, kind: Kind, type_name: &str) -> Option<Schema> {
        self.0[kind as usize].remove(type_name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Kind, &str, &Schema)> {
        let by_kind = Kind::ALL.into_iter().zip(&self.0);
        by_kind.flat_map(|(kind, types)| {
            types
                .iter()
                .map(move |(name, schema)| (kind, name.as_str(), schema))
        })
    }
}

/// Schemas by provider source address.
#[derive(Clone, Debug, Default)]
pub struct Schemas(BTreeMap<String, ProviderSchemas>);

impl Schemas {
    /// For [`Kind::Provider`], the type name is empty.
    pub fn get(&self, provider: &str, kind: Kind, type_name: &str) -> Option<&Schema> {
        self.0.get(provider)?.get(kind, type_name)
    }

    pub fn block(&self, of: TypeOf) -> Option<&Block> {
        Some(&self.get(of.provider, of.kind, of.name)?.block)
    }

    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn missing<'n>(&self, needs: &'n Needs, provider: &str) -> Vec<(Kind, &'n str)> {
        let types = needs.types(provider);
        types
            .filter(|&(kind, name)| self.get(provider, kind, name).is_none())
            .collect()
    }

    /// A sentence about the needed schemas that these lack.
    pub fn describe_gap(&self, needs: &Needs) -> Option<String> {
        let gaps = needs.providers().filter_map(|provider| {
            let mut names: Vec<_> = self
                .missing(needs, provider)
                .into_iter()
                .map(|(_, name)| {
                    if name.is_empty() {
                        "its own block"
                    } else {
                        name
                    }
                })
                .collect();
            if names.len() > 3 {
                names.splice(3.., ["..."]);
            }
            (!names.is_empty()).then(|| format!("{provider} ({})", names.join(", ")))
        });
        let gaps = gaps.collect::<Vec<_>>().join(", ");
        (!gaps.is_empty()).then(|| format!("no schema of the version in use was found for {gaps}; run tfjson in the initialised directory, or pass the output of `providers schema -json` as --schemas"))
    }

    /// Adds the schemas that these lack.
    pub fn extend(&mut self, other: &Self) {
        for (provider, schemas) in &other.0 {
            schemas.iter().for_each(|(kind, name, schema)| {
                self.provider_mut(provider)
                    .insert(kind, name, schema.clone())
            });
        }
    }

    pub fn provider_mut(&mut self, provider: &str) -> &mut ProviderSchemas {
        self.0.entry(provider.into()).or_default()
    }
}
