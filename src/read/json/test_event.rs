//! The plans and states in Terraform's `test -json -verbose`, which hold only what its renderer needs.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::lists::{self, Lists, ModuleTexts};
use crate::address::{Mode, ModulePath};
use crate::error::Result;
use crate::model::{Action, Change, Heading, Items, Plan, PlannedOutput, Resource, mask};
use crate::read::tree::Tree;
use crate::value::Value;
use crate::value::json::Reader;

/// An event has one of these members in place of `format_version`.
pub const PLAN_FORMAT: &str = "plan_format_version";
pub const STATE_FORMAT: &str = "state_format_version";
pub const SCHEMAS: &str = "provider_schemas";

#[derive(Deserialize)]
struct Provider {
    #[serde(default)]
    resource_schemas: BTreeMap<String, Versioned>,
    #[serde(default)]
    data_source_schemas: BTreeMap<String, Versioned>,
}

#[derive(Deserialize)]
struct Versioned {
    #[serde(default)]
    version: u64,
}

/// Gives an event's members the names of `show -json`. Returns whether it is an event.
pub(super) fn normalize(object: &mut Value, format: &str) -> bool {
    if object.get("format_version").is_some() {
        return false;
    }
    let Some(version) = object.remove(format) else {
        return false;
    };
    object.insert("format_version", version);
    object.remove("provider_format_version");
    object.remove(SCHEMAS);
    true
}

pub(super) fn is_state(text: &str) -> bool {
    let mut names = Vec::new();
    // The search spares any other state a pass over its members.
    memchr::memmem::find(text.as_bytes(), STATE_FORMAT.as_bytes()).is_some()
        && (Reader::new(text).members(|reader, name| reader.skip().map(|_| names.push(name))))
            .is_ok()
        && names.iter().any(|name| name == STATE_FORMAT)
        && !names.iter().any(|name| name == "format_version")
}

/// An event has at its top what `show -json` has in `values`.
pub(super) fn state<'a>(
    text: &'a str,
    lists: &mut Lists<'a>,
    root: &mut ModuleTexts<'a>,
) -> Result<Value<'a>> {
    let mut values = lists::object(&mut Reader::new(text), 0, |reader, name| {
        match (name, reader.peek()) {
            (SCHEMAS, _) => reader.skip().map(|_| Some(Value::Null)),
            ("root_module", Some(b'{')) => lists.module(reader, root, 0).map(Some),
            _ => Ok(None),
        }
    })?;
    normalize(&mut values, STATE_FORMAT);
    let versions = ["format_version", "terraform_version"]
        .map(|name| (name.into(), values.remove(name).unwrap_or_default()));
    Ok(Value::object(
        versions
            .into_iter()
            .chain([("values".into(), values)])
            .collect(),
    ))
}

/// Adds the new side of each change as `planned_values`. Without them, a policy on those would pass any plan.
pub(super) fn complete(plan: &mut Plan, schemas: Option<&str>) -> Result<()> {
    let stays = |action| !matches!(action, Action::Delete | Action::Forget);
    let mut tree = Tree::new();
    for (position, heading) in plan.changes.headings.iter().enumerate() {
        if stays(heading.action) && heading.deposed.is_empty() {
            let module = ModulePath::split(&heading.address)?.0;
            tree.resources(&module).push(Heading {
                position,
                is_routine: false,
                ..heading.clone()
            });
        }
    }
    let providers: BTreeMap<String, Provider> =
        (schemas.and_then(|text| serde_json::from_str(text).ok())).unwrap_or_default();
    let changes = plan.changes.clone();
    let objects = Items::new(Vec::new(), move |at| {
        Ok(new_side(changes.get(at)?, &providers))
    });
    plan.planned_values.root = tree.build(usize::MAX, &objects);
    for (name, delta) in plan.outputs.iter().filter(|(_, it)| stays(it.action)) {
        let output = PlannedOutput {
            is_sensitive: mask::any_true(&delta.after_sensitive),
            value: delta.after.is_wholly_known().then(|| delta.after.clone()),
            ..PlannedOutput::default()
        };
        plan.planned_values.outputs.insert(name.clone(), output);
    }
    plan.extra.reset("planned_values");
    plan.extra.reset("configuration");
    Ok(())
}

fn new_side<'a>(change: Change<'a>, providers: &BTreeMap<String, Provider>) -> Resource<'a> {
    let schemas = providers
        .get(change.provider())
        .map(|it| match change.mode {
            Mode::Data => &it.data_source_schemas,
            _ => &it.resource_schemas,
        });
    let schema = schemas.and_then(|all| all.get(change.type_name()));
    Resource {
        schema_version: schema.map_or(0, |it| it.version),
        address: change.address,
        mode: change.mode,
        type_name: change.type_name,
        name: change.name,
        index: change.index,
        provider: change.provider,
        values: change.delta.after,
        sensitive: change.delta.after_sensitive,
        ..Resource::default()
    }
}
