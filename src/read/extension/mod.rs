//! What a file knows and the engines don't print, which `--extended` adds to a document.

mod aliases;

use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::limits::PATH_LENGTH;
use crate::model::{Extension, Model};
use crate::read::config::Config;
use crate::read::describe::sources;
use crate::read::plan::{PlanFile, names};
use crate::read::state::StateFile;
use crate::schema::Schemas;
use crate::schema::lock::LockFile;
use crate::value::Path;

const BY_REQUEST: &str = "replace_by_request";

pub fn of_plan(
    plan: &PlanFile,
    config: &Config,
    schemas: &Schemas,
    dialect: Dialect,
) -> Result<Extension<'static>> {
    let wire = &plan.wire;
    // The format has a field for `-replace`, but the engines leave it empty.
    let reasons = names::reasons(plan.writer);
    let changes = wire.resource_changes.iter();
    let requested = changes
        .filter(|change| reasons.get(change.reason) == BY_REQUEST)
        .map(|change| &change.address);
    Ok(Extension {
        mode: Some(plan.mode()),
        targets: Some(sorted(wire.targets.iter().chain(&wire.action_targets))),
        excludes: Some(sorted(&wire.excludes)),
        forced_replacements: Some(sorted(requested.chain(&wire.forced_replacements))),
        provider_aliases: Some(aliases::of_plan(plan)?),
        ..of_config(
            config,
            LockFile::parse(plan.lock_file.as_bytes())?,
            schemas,
            dialect,
        )?
    })
}

pub fn of_config(
    config: &Config,
    lock_file: LockFile,
    schemas: &Schemas,
    dialect: Dialect,
) -> Result<Extension<'static>> {
    let locked = lock_file.0.into_iter();
    Ok(Extension {
        provider_versions: Some(locked.map(|(name, lock)| (name, lock.version)).collect()),
        modules: Some(sources::describe(config.nodes(), schemas, dialect)?),
        ..Extension::default()
    })
}

/// The root module without its expressions, which `-module` leaves out everywhere.
pub fn of_declarations(config: &Config, dialect: Dialect) -> Result<Extension<'static>> {
    let mut modules = sources::describe([&config.root], &Schemas::default(), dialect)?;
    modules.values_mut().for_each(sources::clear_expressions);
    Ok(Extension {
        modules: Some(modules),
        ..Extension::default()
    })
}

pub fn of_state(state: &StateFile, dialect: Dialect) -> Result<Extension<'static>> {
    Ok(Extension {
        provider_aliases: Some(aliases::of_state(state, dialect)?),
        ..Extension::default()
    })
}

/// The little that an engine's JSON implies.
pub fn of_json(model: &Model) -> Result<Extension<'static>> {
    let Model::Plan(plan) = model else {
        return Ok(Extension::default());
    };
    let mut requested = Vec::new();
    for (index, _) in plan
        .changes
        .headings
        .iter()
        .enumerate()
        .filter(|(_, change)| change.action.replaces())
    {
        let change = plan.changes.get(index)?;
        requested.extend((change.reason == BY_REQUEST).then(|| change.address.into_owned()));
    }
    Ok(Extension {
        forced_replacements: Some(sorted(&requested)),
        provider_aliases: (!plan.extra.lacks("configuration")).then(|| aliases::of_json(plan)),
        ..Extension::default()
    })
}

/// A path as a key of the JSON.
pub fn path_key(path: &Path) -> Result<String> {
    let key = path.to_string();
    if key.len() > PATH_LENGTH {
        return Err(Error::limit(format!(
            "an attribute's path is longer than the limit of {PATH_LENGTH} bytes"
        )));
    }
    Ok(key)
}

/// The plan stores these as sets, in the order of the command line.
fn sorted<'a>(addresses: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut addresses: Vec<_> = addresses.into_iter().cloned().collect();
    addresses.sort();
    addresses.dedup();
    addresses
}
