//! What `--extended` adds to a document, all under one top-level key.

mod aliases;
mod bodies;
mod documents;
mod lifecycle;
mod modules;
mod path;
mod types;

use std::collections::BTreeMap;

pub use documents::with_documents;
pub use types::Extension;
use types::Mode;

use super::{Outline, Section, write};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::read::config::Config;
use crate::read::plan::{Plan, names};
use crate::read::state::State;
use crate::schema::Schemas;
use crate::schema::lock::LockFile;
use crate::value::Value;
use crate::value::json::{self, Reader};

/// The top-level key.
pub const KEY: &str = "tfjson";

const BY_REQUEST: &str = "replace_by_request";

impl Extension {
    pub fn of_plan(
        plan: &Plan,
        config: &Config,
        schemas: &Schemas,
        dialect: Dialect,
    ) -> Result<Self> {
        let wire = &plan.wire;
        // The format has a field for `-replace`, but the engines leave it empty.
        let reasons = names::reasons(plan.writer);
        let changes = wire.resource_changes.iter();
        let requested = changes
            .filter(|change| reasons.get(change.reason) == BY_REQUEST)
            .map(|change| &change.address);
        let lock_file = LockFile::parse(plan.lock_file.as_bytes())?;
        Ok(Self {
            mode: Some(if plan.is_destroy() {
                Mode::Destroy
            } else if plan.is_refresh_only() {
                Mode::RefreshOnly
            } else {
                Mode::Normal
            }),
            targets: Some(sorted(wire.targets.iter().chain(&wire.action_targets))),
            excludes: Some(sorted(&wire.excludes)),
            forced_replacements: Some(sorted(requested.chain(&wire.forced_replacements))),
            provider_aliases: Some(aliases::of_plan(plan)?),
            ..Self::of_config(config, lock_file, schemas, dialect)?
        })
    }

    pub fn of_config(
        config: &Config,
        lock_file: LockFile,
        schemas: &Schemas,
        dialect: Dialect,
    ) -> Result<Self> {
        let locked = lock_file.0.into_iter();
        Ok(Self {
            provider_versions: Some(locked.map(|(name, lock)| (name, lock.version)).collect()),
            modules: Some(modules::describe(config.nodes(), schemas, dialect)?),
            ..Self::default()
        })
    }

    /// The root module without its expressions, which `-module` leaves out everywhere.
    pub fn of_one_module(config: &Config, dialect: Dialect) -> Result<Self> {
        let mut modules = modules::describe([&config.root], &Schemas::default(), dialect)?;
        modules.values_mut().for_each(modules::clear_expressions);
        Ok(Self {
            modules: Some(modules),
            ..Self::default()
        })
    }

    pub fn of_state(state: &State, dialect: Dialect) -> Result<Self> {
        Ok(Self {
            provider_aliases: Some(aliases::of_state(state, dialect)?),
            ..Self::default()
        })
    }

    /// The little that an engine's JSON implies. `None` if it has been extended already.
    pub fn of_json(text: &str, is_plan: bool) -> Result<Option<Self>> {
        let outline = Outline::parse(text)?;
        if outline.root.get(KEY).is_some() {
            return Ok(None);
        }
        let mut requested = Vec::new();
        for (section, text) in &outline.resources {
            if *section == Section::Changes && text.contains(BY_REQUEST) {
                let change = Reader::new(text).pick(&["address", "action_reason"])?;
                if change.at("action_reason").as_str() == Some(BY_REQUEST) {
                    requested.extend(change.at("address").as_str().map(String::from));
                }
            }
        }
        Ok(Some(Self {
            forced_replacements: is_plan.then(|| sorted(&requested)),
            provider_aliases: aliases::of_json(&outline)?,
            ..Self::default()
        }))
    }

    pub fn to_value(&self, dialect: Dialect) -> Result<Value<'static>> {
        let text = write::into_text(write::to_vec(self, dialect));
        json::parse(&text).map(Value::into_owned)
    }
}

/// A compact document with `extension` under its key. No other byte changes.
pub fn with_extension(text: &str, extension: &Value, dialect: Dialect) -> Result<String> {
    let (mut earlier, mut is_empty) = (None, true);
    Reader::new(text).members(|reader, name| {
        let value = reader.skip()?;
        is_empty = false;
        if name == KEY {
            earlier = Some(value);
        }
        Ok(())
    })?;
    let (head, opening, tail) = match earlier {
        Some(value) => {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            (&text[..start], String::new(), &text[start + value.len()..])
        }
        None => {
            let (head, tail) = text.split_at(text.trim_end().len() - 1);
            let comma = if is_empty { "" } else { "," };
            (head, format!("{comma}\"{KEY}\":"), tail)
        }
    };
    let extension = write::into_text(write::to_vec(extension, dialect));
    Ok([head, &opening, &extension, tail].concat())
}

/// The plan stores these as sets, in the order of the command line.
fn sorted<'a>(addresses: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut addresses: Vec<_> = addresses.into_iter().cloned().collect();
    addresses.sort();
    addresses.dedup();
    addresses
}

type ByName<T> = BTreeMap<String, T>;
