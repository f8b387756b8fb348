//! State format version 3, of Terraform 0.7 to 0.11, to version 4.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::limits::STATE_OBJECTS;

/// Go writes an empty list or map as `null`.
fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

#[derive(Deserialize)]
struct OldState {
    terraform_version: Option<String>,
    modules: Vec<Module>,
}

#[derive(Deserialize)]
struct Module {
    /// Starts with `root`.
    path: Vec<String>,
    #[serde(default, deserialize_with = "or_default")]
    outputs: BTreeMap<String, Output>,
    /// By `[data.]TYPE.NAME[.INDEX]`.
    #[serde(default, deserialize_with = "or_default")]
    resources: BTreeMap<String, Resource>,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    sensitive: bool,
    value: Value,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(default)]
    provider: String,
    primary: Option<Object>,
    #[serde(default, deserialize_with = "or_default")]
    deposed: Vec<Object>,
}

#[derive(Deserialize)]
struct Object {
    #[serde(default)]
    id: String,
    #[serde(default, deserialize_with = "or_default")]
    attributes: BTreeMap<String, String>,
    #[serde(default)]
    meta: Value,
    #[serde(default)]
    tainted: bool,
}

pub fn upgrade(text: &str) -> Result<String> {
    // serde knows nothing of our limits.
    crate::value::json::parse(text)?;
    let mut objects = STATE_OBJECTS.count();
    let old: OldState = serde_json::from_str(text)?;
    let (mut outputs, mut resources) = (json!({}), Vec::new());
    for module in old.modules {
        let calls: Vec<_> = module
            .path
            .iter()
            .skip(1)
            .map(|name| format!("module.{name}"))
            .collect();
        for (name, Output { sensitive, value }) in
            module.outputs.into_iter().filter(|_| calls.is_empty())
        {
            outputs[name] =
                json!({"type": implied_type(&value), "value": value, "sensitive": sensitive});
        }
        let path = calls.join(".");
        for (key, old) in module.resources {
            objects.add(1 + old.deposed.len() + path.len() / 1024)?;
            resources.push(resource(&path, &key, old)?);
        }
    }
    let version = old
        .terraform_version
        .filter(|version| !version.is_empty())
        .unwrap_or("0.0.0".into());
    Ok(
        json!({"terraform_version": version, "outputs": outputs, "resources": resources})
            .to_string(),
    )
}

fn resource(module: &str, key: &str, old: Resource) -> Result<Value> {
    let malformed = || Error::invalid("a resource's key is malformed");
    let parts: Vec<_> = key.split('.').collect();
    let (mode, type_name, name, index) = match parts[..] {
        ["data", type_name, name, ref index @ ..] => ("data", type_name, name, index),
        [type_name, name, ref index @ ..] => ("managed", type_name, name, index),
        _ => return Err(malformed()),
    };
    let index = match index {
        [] => None,
        [index] => Some(index.parse::<i64>().map_err(|_| malformed())?),
        _ => return Err(malformed()),
    };
    let provider = match &*old.provider {
        "" => format!(
            "provider.{}",
            type_name.split('_').next().unwrap_or(type_name)
        ),
        written if written.contains("provider.") => written.into(),
        name => format!("provider.{name}"),
    };
    let deposed = old
        .deposed
        .into_iter()
        .zip(1..)
        .map(|(object, number)| (object, format!("{number:08x}")));
    let objects = old
        .primary
        .map(|object| (object, String::new()))
        .into_iter()
        .chain(deposed);
    let instances: Vec<_> = objects
        .map(|(object, deposed)| instance(object, index, &deposed))
        .collect();
    Ok(
        json!({"module": module, "mode": mode, "type": type_name, "name": name, "provider": provider, "instances": instances}),
    )
}

fn instance(mut old: Object, index: Option<i64>, deposed: &str) -> Value {
    if !old.id.is_empty() && old.attributes.get("id").is_none_or(String::is_empty) {
        old.attributes.insert("id".into(), old.id);
    }
    let version = &old.meta["schema_version"];
    json!({
        "index_key": index,
        "status": if old.tainted { "tainted" } else { "" },
        "deposed": deposed,
        "schema_version": version.as_u64().or_else(|| version.as_str()?.parse().ok()).unwrap_or(0),
        "attributes_flat": old.attributes,
    })
}

/// Elements of one type make a list or a map, since that is all that 0.11 had.
fn implied_type(value: &Value) -> Value {
    let only = |types: Vec<&Value>| {
        types
            .first()
            .filter(|first| types.iter().all(|ty| ty == *first))
            .map(|&ty| ty.clone())
    };
    match value {
        Value::Null => json!("dynamic"),
        Value::Bool(_) => json!("bool"),
        Value::Number(_) => json!("number"),
        Value::String(_) => json!("string"),
        Value::Array(elements) => {
            let types: Vec<_> = elements.iter().map(implied_type).collect();
            only(types.iter().collect())
                .map_or_else(|| json!(["tuple", types]), |ty| json!(["list", ty]))
        }
        Value::Object(members) => {
            let types: BTreeMap<_, _> = members
                .iter()
                .map(|(name, member)| (name, implied_type(member)))
                .collect();
            only(types.values().collect())
                .map_or_else(|| json!(["object", types]), |ty| json!(["map", ty]))
        }
    }
}
