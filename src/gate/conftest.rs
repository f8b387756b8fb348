//! Reads the options that a team keeps in `conftest.toml`.

use std::path::Path;

use toml::{Table, Value};

use super::GateOptions;
use crate::host::file;
use crate::{Error, Result, text};

const LARGEST: u64 = 1 << 20;

impl GateOptions {
    /// Takes `data`, `namespace`, `all-namespaces` and `fail-on-warn` from a `conftest.toml`, where
    /// these options still have their defaults. Its paths start from its own directory.
    ///
    /// # Errors
    ///
    /// Fails if the file can't be read, is not valid, or sets `combine`.
    pub fn read_conftest(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.take_from(path)
            .map_err(|error| error.in_file(path.display()))
    }

    fn take_from(&mut self, path: &Path) -> Result<()> {
        let bytes = file::read(path, LARGEST)?;
        let table = toml::from_str::<Table>(&text::decode(&bytes))
            .map_err(|error| Error::invalid(format!("invalid TOML: {}", error.message())))?;
        if is_on(&table, "combine")? {
            return Err(Error::unsupported(
                "tfjson gives the policies one plan at a time, so it can't follow `combine`",
            ));
        }
        if self.data.is_empty() {
            let directory = path.parent().unwrap_or(Path::new(""));
            let paths = list(&table, "data")?;
            self.data = paths.iter().map(|it| directory.join(it)).collect();
        }
        if self.namespaces == Self::default().namespaces {
            let names = list(&table, "namespace")?;
            if is_on(&table, "all-namespaces")? {
                self.namespaces = None;
            } else if !names.is_empty() {
                self.namespaces = Some(names);
            }
        }
        self.fail_on_warn |= is_on(&table, "fail-on-warn")?;
        Ok(())
    }
}

/// conftest ignores the case of keys.
fn get<'a>(table: &'a Table, name: &str) -> Option<&'a Value> {
    let mut members = table.iter();
    members.find_map(|(key, value)| key.eq_ignore_ascii_case(name).then_some(value))
}

fn is_on(table: &Table, name: &str) -> Result<bool> {
    let is_on = get(table, name).map_or(Some(false), |value| {
        value.as_bool().or_else(|| value.as_str()?.parse().ok())
    });
    is_on.ok_or_else(|| Error::invalid(format!("`{name}` must be true or false")))
}

/// An array, or one string with commas.
fn list(table: &Table, name: &str) -> Result<Vec<String>> {
    let items = match get(table, name) {
        None => Some(Vec::new()),
        Some(Value::String(text)) => Some(text.split_terminator(',').map(Into::into).collect()),
        Some(Value::Array(items)) => items.iter().map(|it| it.as_str().map(Into::into)).collect(),
        Some(_) => None,
    };
    items.ok_or_else(|| Error::invalid(format!("`{name}` must be a string or a list of strings")))
}
