//! Takes out of a document what differs from run to run.

use std::collections::{BTreeMap, BTreeSet};

use super::{Outline, Section, write};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::parallel;
use crate::value::Value;
use crate::value::json::Reader;

/// The document with no time and no engine version, and with a fixed order in every shuffled list.
pub fn stabilize(text: &str, dialect: Dialect) -> Result<String> {
    let mut outline = Outline::parse(text)?;
    let objects = parallel::map(outline.resources.len(), |index| {
        Reader::new(outline.resources[index].1).pick(&["address", "deposed", "deposed_key"])
    })?;
    document(&mut outline.root, &objects);
    outline.to_text(dialect, |section, resource| match section {
        Section::Changes | Section::Drift => change(resource),
        Section::Planned | Section::State => sort(resource, "depends_on"),
    })
}

/// A plan, a state or a configuration. `objects` says which object each resource's number stands for.
fn document(root: &mut Value, objects: &[Value]) {
    root.remove("timestamp");
    root.remove("terraform_version");
    for name in ["prior_state", "configuration"] {
        if let Some(inner) = root.get_mut(name) {
            document(inner, objects);
        }
    }
    for name in ["planned_values", "values"] {
        if let Some(top) = root
            .get_mut(name)
            .and_then(|values| values.get_mut("root_module"))
        {
            module(top, objects);
        }
    }
    for name in ["resource_changes", "resource_drift"] {
        sort_deposed(root, name, objects);
    }
    for deferred in children(root, "deferred_changes") {
        deferred
            .get_mut("resource_change")
            .into_iter()
            .for_each(change);
    }
    for check in children(root, "checks") {
        children(check, "instances").for_each(|instance| sort(instance, "problems"));
        sort(check, "instances");
    }
    for name in [
        "deferred_changes",
        "action_invocations",
        "deferred_action_invocations",
        "relevant_attributes",
        "condition_results",
        "checks",
    ] {
        sort(root, name);
    }
    let mut used = BTreeSet::new();
    if let Some(top) = root.get_mut("root_module") {
        configuration(top, &mut used);
    }
    if let Some(Value::Object(providers)) = root.get_mut("provider_config") {
        drop_contested(providers, &used);
        for (_, provider) in providers {
            provider
                .get_mut("expressions")
                .into_iter()
                .for_each(references);
        }
    }
}

fn change(resource: &mut Value) {
    if let Some(change) = resource.get_mut("change") {
        sort(change, "replace_paths");
    }
}

fn module(parent: &mut Value, objects: &[Value]) {
    sort_deposed(parent, "resources", objects);
    if let Some(Value::Array(modules)) = parent.get_mut("child_modules") {
        modules.sort_by(|a, b| a.at("address").as_str().cmp(&b.at("address").as_str()));
        modules.iter_mut().for_each(|child| module(child, objects));
    }
}

/// Instances come in a fixed order. The objects of one instance don't, in older releases.
fn sort_deposed(parent: &mut Value, name: &str, objects: &[Value]) {
    let Some(Value::Array(resources)) = parent.get_mut(name) else {
        return;
    };
    let text = |resource: &Value, name| match resource {
        Value::Int(index) => objects.get(*index as usize)?.at(name).as_str(),
        _ => None,
    };
    for instance in resources.chunk_by_mut(|a, b| text(a, "address") == text(b, "address")) {
        instance.sort_by_key(|object| text(object, "deposed").or(text(object, "deposed_key")));
    }
}

/// Sorts a module's references, and notes the provider configurations that it uses.
fn configuration(module: &mut Value, used: &mut BTreeSet<String>) {
    for list in ["outputs", "resources", "actions", "module_calls"] {
        for block in children(module, list) {
            used.extend(block.at("provider_config_key").as_str().map(String::from));
            for (name, member) in block.children_mut() {
                match name {
                    "module" => configuration(member, used),
                    _ if name == "provisioners" || name.contains("expression") => {
                        references(member)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// Only an attribute written as blocks is shuffled, but the JSON doesn't say which those are.
fn references(expressions: &mut Value) {
    for (name, member) in expressions.children_mut() {
        match (name, member) {
            ("constant_value", _) => {}
            ("references", Value::Array(list))
                if list.iter().all(|each| each.as_str().is_some()) =>
            {
                list.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
            }
            (_, member) => references(member),
        }
    }
}

/// The engines add an entry under each provider's type name, and where two providers have one type
/// name, either may get it. Nothing refers to such an entry.
fn drop_contested(providers: &mut crate::value::Members, used: &BTreeSet<String>) {
    let mut sources = BTreeMap::<String, BTreeSet<String>>::new();
    for (_, provider) in &*providers {
        if let Some((owner, name)) = provider
            .at("full_name")
            .as_str()
            .and_then(|source| source.rsplit_once('/'))
        {
            sources.entry(name.into()).or_default().insert(owner.into());
        }
    }
    providers.retain(|(key, provider)| {
        let owners = provider
            .at("name")
            .as_str()
            .and_then(|name| sources.get(name));
        owners.is_none_or(|owners| owners.len() < 2)
            || used.contains(&**key)
            || ["alias", "expressions", "version_constraint"]
                .iter()
                .any(|name| provider.get(name).is_some())
    });
}

fn children<'v, 'a>(
    parent: &'v mut Value<'a>,
    name: &str,
) -> impl Iterator<Item = &'v mut Value<'a>> {
    parent
        .get_mut(name)
        .into_iter()
        .flat_map(|list| list.children_mut().map(|(_, child)| child))
}

/// Sorts a list by the text of its elements.
pub fn sort(parent: &mut Value, name: &str) {
    if let Some(Value::Array(list)) = parent.get_mut(name) {
        let dialect = Dialect::newest_of(crate::dialect::Product::Terraform);
        list.sort_by_cached_key(|element| write::to_vec(element, dialect));
    }
}
