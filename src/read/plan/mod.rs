//! A saved plan: the archive, its `tfplan` entry, and who wrote it.

mod archive;
mod change;
mod decode;
mod drift;
mod model;
pub mod names;
mod relevant;
mod schemas;
pub mod wire;

use std::collections::BTreeMap;

use prost::Message;
use prost::bytes::Bytes;

pub use archive::Archive;
pub use change::{Instance, marks, path};
pub use model::Parts;

use crate::address::{Key, Mode, ModulePath};
use crate::dialect::{Dialect, Product, Version};
use crate::error::{Error, Result};
use crate::model::{Action, PlanMode};
use crate::read::state::{Check, CheckedObject};
use crate::text;
use crate::value::{Value, msgpack};
use crate::warnings::Warnings;

/// The only format that 0.12 and later have written.
const FORMAT_VERSION: u64 = 3;

pub struct PlanFile {
    /// The release that wrote the file, which decides what its numbers mean.
    pub writer: Dialect,
    pub wire: wire::Plan,
    /// The text of the dependency lock file; empty before Terraform 1.1.
    pub lock_file: String,
    pub relevant_attributes: Vec<wire::RelevantAttribute>,
    pub checks: Vec<Check>,
    /// What Terraform 1.2 had in place of checks.
    pub conditions: Vec<wire::ConditionResult>,
    /// What Terraform 0.15.4 to 1.0 had in place of drift.
    pub refresh: Option<Refresh>,
}

/// The texts of the state before and after the refresh.
pub struct Refresh {
    pub before: String,
    pub after: String,
}

impl Refresh {
    fn read(archive: &Archive) -> Result<Option<Self>> {
        let states = archive.read("tfstate-prev")?.zip(archive.read("tfstate")?);
        Ok(states.map(|(before, after)| Self {
            before: text::decode(&before).into(),
            after: text::decode(&after).into(),
        }))
    }
}

fn decode<M: Message + Default>(bytes: &Bytes) -> Result<M> {
    M::decode(bytes.clone()).map_err(|_| Error::invalid("the plan's `tfplan` entry is damaged"))
}

/// A field that we don't know is skipped, which leaves the message shorter than its bytes.
fn warn_of_unknown_fields(message: &impl Message, bytes: &Bytes, warnings: &Warnings) {
    if message.encoded_len() < bytes.len() {
        warnings.add("the plan holds fields that this release of tfjson doesn't know, and they are not shown");
    }
}

fn decode_all<'a, M: Message + Default>(
    stored: impl IntoIterator<Item = &'a Bytes>,
    warnings: &Warnings,
) -> Result<Vec<M>> {
    let messages = stored.into_iter().map(|bytes| {
        decode(bytes).inspect(|message| warn_of_unknown_fields(message, bytes, warnings))
    });
    messages.collect()
}

impl PlanFile {
    pub fn workspace(&self) -> Option<String> {
        let backend = wire::Backend::decode(self.wire.backend.clone()?).ok()?;
        Some(backend.workspace).filter(|name| !name.is_empty())
    }

    pub fn read(archive: &Archive, warnings: &Warnings) -> Result<Self> {
        let Some(bytes) = archive.read("tfplan")?.map(Bytes::from) else {
            return Err(Error::unsupported(
                "this is a zip archive but not a saved plan; if a plan is inside it, unzip it first",
            ));
        };
        crate::protobuf::check_counts(&bytes)?;
        let mut wire: wire::Plan = decode(&bytes)?;
        if wire.format_version != FORMAT_VERSION {
            let found = wire.format_version;
            return Err(Error::unsupported(format!(
                "the plan has format {found}, and tfjson reads only format {FORMAT_VERSION}"
            )));
        }
        warn_of_unknown_fields(&wire, &bytes, warnings);
        let lock_file =
            String::from_utf8_lossy(&archive.read(".terraform.lock.hcl")?.unwrap_or_default())
                .into_owned();
        let version = Version::parse(&wire.engine_version);
        let version =
            version.ok_or_else(|| Error::invalid("the plan doesn't say which release wrote it"))?;
        // Both products store a bare version, but the lock file's first line names the command.
        let writer = Dialect::new(Product::of_lock_file(&lock_file), version);

        if let Some(warning) = writer.newer_than_known() {
            warnings.add(warning);
        }

        wire.resource_changes
            .iter_mut()
            .for_each(|change| join_address(change, writer));
        let mut plan = Self {
            writer,
            wire,
            lock_file,
            relevant_attributes: vec![],
            checks: vec![],
            conditions: vec![],
            refresh: if writer.stores_drift() {
                None
            } else {
                Refresh::read(archive)?
            },
        };
        plan.decode_reused_fields(warnings)?;
        plan.warn_of_unknown_numbers(warnings);
        Ok(plan)
    }

    fn decode_reused_fields(&mut self, warnings: &Warnings) -> Result<()> {
        let wire = &self.wire;
        if self.writer.stores_relevant_attributes() {
            self.relevant_attributes = decode_all(&wire.relevant_attributes, warnings)?;
        }
        if self.writer.stores_checks() {
            self.checks = decode_all(&wire.checks, warnings)?
                .into_iter()
                .map(check)
                .collect();
        } else {
            self.conditions = decode_all(&wire.checks, warnings)?;
        }
        // Imports are decoded with their change; here they are only checked.
        let imports = wire
            .resource_changes
            .iter()
            .filter_map(|resource| resource.change.importing.as_ref());
        if self.writer.import_may_be_unknown() {
            decode_all::<wire::TerraformImporting>(imports, warnings)?;
        } else {
            decode_all::<wire::TofuImporting>(imports, warnings)?;
        }
        Ok(())
    }

    fn warn_of_unknown_numbers(&self, warnings: &Warnings) {
        let resources = || {
            self.wire
                .resource_changes
                .iter()
                .chain(&self.wire.resource_drift)
        };
        let outputs = self.wire.output_changes.iter().map(|output| &output.change);
        for change in resources().map(|resource| &resource.change).chain(outputs) {
            if self.action(change) == Action::Unrecognized {
                let name = names::unrecognized_action(change.action);
                warnings.add(format!(
                    "the plan has an action that tfjson doesn't know; it is shown as {name}"
                ));
            }
        }
        let reasons = names::reasons(self.writer);
        for resource in resources().filter(|resource| !reasons.knows(resource.reason)) {
            let name = reasons.get(resource.reason);
            warnings.add(format!(
                "the plan has a reason that tfjson doesn't know; it is shown as {name}"
            ));
        }
        if !(0..=2).contains(&self.wire.mode) {
            warnings
                .add("the plan has a mode that tfjson doesn't know; it is shown as a normal plan");
        }
    }

    pub fn mode(&self) -> PlanMode {
        match self.wire.mode {
            1 => PlanMode::Destroy,
            2 => PlanMode::RefreshOnly,
            _ => PlanMode::Normal,
        }
    }

    pub fn action(&self, change: &wire::Change) -> Action {
        names::action(change.action, self.writer)
    }

    /// The variables that were given or defaulted when planning.
    pub fn variables(&self) -> Result<BTreeMap<String, Value<'_>>> {
        let stored = self
            .wire
            .variables
            .iter()
            .filter_map(|variable| Some((&*variable.name, variable.value.as_ref()?)));
        stored
            .filter(|(_, value)| !value.msgpack.is_empty())
            .map(
                |(name, value)| match msgpack::decode_with_type(&value.msgpack) {
                    Ok((value, _)) => Ok((name.into(), value)),
                    Err(error) => Err(error.within(format_args!("variable {name:?}"))),
                },
            )
            .collect()
    }
}

impl wire::ActionInvocation {
    pub fn type_and_name(&self) -> Result<(&str, &str)> {
        let local = ModulePath::split(&self.address)?.1;
        let unkeyed = local
            .split('[')
            .next()
            .and_then(|local| local.strip_prefix("action."));
        unkeyed
            .and_then(|rest| rest.split_once('.'))
            .ok_or_else(|| Error::invalid("an action's address is malformed"))
    }
}

fn join_address(change: &mut wire::ResourceChange, writer: Dialect) {
    if !change.address.is_empty() {
        return;
    }
    let key = match (&change.string_key, change.int_key) {
        (Some(key), _) => Key::String(key.into()),
        (_, Some(index)) => Key::Int(index),
        _ => Key::None,
    };
    let mode = if change.is_data {
        Mode::Data
    } else {
        Mode::Managed
    };
    change.address = crate::address::join(
        &change.module,
        mode,
        &change.type_name,
        &change.name,
        &key,
        writer,
    );
}

fn check(results: wire::CheckResults) -> Check {
    let objects = results.objects.into_iter().map(|object| CheckedObject {
        address: object.address,
        status: names::CHECK_STATUSES.get(object.status).into(),
        messages: Some(object.messages),
    });
    Check {
        kind: names::CHECK_KINDS.get(results.kind).into(),
        address: results.address,
        status: names::CHECK_STATUSES.get(results.status).into(),
        objects: Some(objects.collect()),
    }
}
