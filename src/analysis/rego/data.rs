//! Builds the `data` document from JSON and YAML files, as OPA's loader does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use regorus::Value;

use super::sources;
use super::workarounds::yaml::{self, members};
use crate::error::{Error, Result};

/// A file's members go under the names of the directories between it and its root.
pub fn load(roots: &[PathBuf], warnings: &mut Vec<String>) -> Result<Value> {
    let mut data = Value::new_object();
    for root in roots {
        let paths = sources::find(root, &["json", "yaml", "yml"])?;
        if paths.is_empty() {
            let root = root.display();
            warnings.push(format!(
                "{root}: no .json, .yaml or .yml file, so it sets no data"
            ));
        }
        for path in paths {
            let mut value = read(&path).map_err(|error| error.in_file(path.display()))?;
            let directories = path.strip_prefix(root).ok().and_then(Path::parent);
            for name in directories.into_iter().flat_map(Path::iter).rev() {
                let name = Value::from(&*name.to_string_lossy());
                value = BTreeMap::from([(name, value)]).into();
            }
            data = merged(&data, &value).ok_or_else(|| {
                Error::invalid("the data is not an object, or sets what another file has set")
                    .in_file(path.display())
            })?;
        }
    }
    Ok(data)
}

fn merged(first: &Value, second: &Value) -> Option<Value> {
    let mut all = members(first)?;
    for (key, mut value) in members(second)? {
        if let Some(earlier) = all.get(&key) {
            value = merged(earlier, &value)?;
        }
        all.insert(key, value);
    }
    Some(all.into())
}

fn read(path: &Path) -> Result<Value> {
    let text = sources::read_text(path)?;
    if path
        .extension()
        .is_some_and(|name| name.eq_ignore_ascii_case("json"))
    {
        Value::from_json_str(&text)
            .map_err(|error| Error::invalid(format!("invalid JSON: {error}")))
    } else {
        Ok(yaml::first_document(&text)?.unwrap_or_else(Value::new_object))
    }
}
