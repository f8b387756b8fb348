//! Terraform's events hold only what its renderer needs. This gives them the form of `show -json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::error::Result;
use crate::limits::check_depth;
use crate::read::input::json_kind::Members;

/// A document's text, and that of its schemas as `providers schema -json` prints them.
pub fn document(body: &RawValue, is_plan: bool, version: &str) -> Result<(String, Option<String>)> {
    let mut members: Members = serde_json::from_str(body.get())?;
    let schemas = members.remove("provider_schemas");
    members.remove("provider_format_version");
    let format = members
        .remove("plan_format_version")
        .or(members.remove("state_format_version"));
    let mut document = BTreeMap::new();
    if is_plan {
        document.insert("planned_values", planned_values(&members, schemas)?);
        let empty = serde_json::json!({"root_module": {}});
        document.insert("configuration", to_raw_value(&empty)?);
        let rest = members.iter();
        document.extend(rest.map(|(name, raw)| (&**name, (*raw).to_owned())));
    } else {
        document.insert("values", to_raw_value(&members)?);
    }
    document.extend(format.map(|format| ("format_version", format.to_owned())));
    document.insert("terraform_version", to_raw_value(version)?);
    let schemas =
        schemas.map(|raw| format!(r#"{{"format_version":"1.0","provider_schemas":{raw}}}"#));
    Ok((serde_json::to_string(&document)?, schemas))
}

#[derive(Default, Serialize)]
struct Module<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<BTreeMap<&'static str, &'a RawValue>>,
    #[serde(skip_serializing_if = "String::is_empty")]
    address: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty", serialize_with = "as_list")]
    child_modules: BTreeMap<String, Self>,
}

fn as_list<S: serde::Serializer>(
    modules: &BTreeMap<String, Module>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(modules.values())
}

#[derive(Serialize)]
struct Output<'a> {
    sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a RawValue>,
}

#[derive(Serialize)]
struct Values<'a> {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    outputs: BTreeMap<String, Output<'a>>,
    root_module: Module<'a>,
}

/// A member that is absent, or of another type, is left for the reader of plans to judge.
fn member<'a, T: Deserialize<'a> + Default>(members: &Members<'a>, name: &str) -> T {
    let read = |raw: &&'a RawValue| serde_json::from_str(raw.get()).ok();
    members.get(name).and_then(read).unwrap_or_default()
}

fn is_removal(delta: &Members) -> bool {
    let actions: Vec<String> = member(delta, "actions");
    actions
        .iter()
        .all(|name| name == "delete" || name == "forget")
}

fn has_true(mask: &serde_json::Value) -> bool {
    match mask {
        serde_json::Value::Array(elements) => elements.iter().any(has_true),
        serde_json::Value::Object(members) => members.values().any(has_true),
        other => *other == true,
    }
}

/// The new side of each change. Without it, a policy on `planned_values` would pass any plan.
fn planned_values<'a>(plan: &Members<'a>, schemas: Option<&'a RawValue>) -> Result<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Provider<'a> {
        #[serde(default, borrow)]
        resource_schemas: BTreeMap<String, Members<'a>>,
        #[serde(default, borrow)]
        data_source_schemas: BTreeMap<String, Members<'a>>,
    }
    let providers: BTreeMap<String, Provider> = schemas
        .and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default();
    let mut root_module = Module::default();
    for change in member::<Vec<Members>>(plan, "resource_changes") {
        let (delta, text) = (member::<Members>(&change, "change"), |name| {
            member::<String>(&change, name)
        });
        if is_removal(&delta) || change.contains_key("deposed") {
            continue;
        }
        let schema = providers.get(&text("provider_name")).and_then(|provider| {
            match &*text("mode") {
                "data" => &provider.data_source_schemas,
                _ => &provider.resource_schemas,
            }
            .get(&text("type"))
        });
        let copied = ["address", "mode", "type", "name", "index", "provider_name"];
        let members = copied
            .map(|name| (name, change.get(name)))
            .into_iter()
            .chain([
                ("schema_version", schema.and_then(|all| all.get("version"))),
                ("values", delta.get("after")),
                ("sensitive_values", delta.get("after_sensitive")),
            ]);
        let resource = members.filter_map(|(name, raw)| Some((name, *raw?)));
        let (address, mut module) = (text("module_address"), &mut root_module);
        for (depth, end) in module_ends(&address).into_iter().enumerate() {
            check_depth(depth * 2)?;
            module = module
                .child_modules
                .entry(address[..end].into())
                .or_default();
            address[..end].clone_into(&mut module.address);
        }
        module.resources.push(resource.collect());
    }
    let outputs = member::<BTreeMap<String, Members>>(plan, "output_changes").into_iter();
    let outputs = outputs
        .filter(|(_, delta)| !is_removal(delta))
        .map(|(name, delta)| {
            let is_known = !has_true(&member(&delta, "after_unknown"));
            let output = Output {
                sensitive: has_true(&member(&delta, "after_sensitive")),
                value: delta.get("after").copied().filter(|_| is_known),
            };
            (name, output)
        });
    Ok(to_raw_value(&Values {
        outputs: outputs.collect(),
        root_module,
    })?)
}

/// Where the address of each module on the way to this one ends. A key may hold any text.
fn module_ends(address: &str) -> Vec<usize> {
    let (mut dots, mut is_quoted, mut is_escaped) = (Vec::new(), false, false);
    for (at, byte) in address.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'.' if !is_quoted => dots.push(at),
            _ => {}
        }
    }
    dots.push(address.len());
    dots.into_iter().skip(1).step_by(2).collect()
}
