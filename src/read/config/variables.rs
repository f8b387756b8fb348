//! The values that the user gives for a root module's variables.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::directory::Directory;
use super::model::Module;
use crate::error::{Error, Result};
use crate::hcl::{Body, Evaluator, Expression};
use crate::host::{environment, file};
use crate::value::Value;

/// Values for the root module's variables.
///
/// ```
/// use tfjson::{Options, VariableSource};
///
/// // As `-var-file=prod.tfvars -var passphrase=correct-horse`.
/// let mut options = Options::default();
/// options.variables = vec![
///     VariableSource::File("prod.tfvars".into()),
///     VariableSource::Value("passphrase".into(), "correct-horse".into()),
/// ];
/// assert!(!format!("{options:?}").contains("correct-horse"));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VariableSource {
    /// A name and its value, as `-var` takes them.
    Value(String, String),
    /// A file, as `-var-file` takes it.
    File(PathBuf),
}

/// Leaves out the value, which may be a passphrase.
impl fmt::Debug for VariableSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(name, _) => f.debug_tuple("Value").field(name).finish_non_exhaustive(),
            Self::File(path) => f.debug_tuple("File").field(path).finish(),
        }
    }
}

enum Given<'a> {
    Text(&'a str),
    Value(Value<'static>),
}

/// Later sources win: the environment, the directory's own files, then those of the caller.
pub(super) fn gather(
    directory: &Directory,
    module: &Module,
    evaluator: &mut Evaluator,
) -> Result<BTreeMap<String, Value<'static>>> {
    let implied = implied(directory)?;
    let mut given = BTreeMap::new();
    for source in implied.iter().chain(directory.variables) {
        match source {
            VariableSource::Value(name, text) => _ = given.insert(name.clone(), Given::Text(text)),
            VariableSource::File(path) => {
                let bytes = directory.read(path)?;
                let body = Body::parse(&path.to_string_lossy(), &bytes)
                    .map_err(|error| error.in_directory(""))?;
                if let Some(block) = body.blocks.first() {
                    let error = block.place.error("a variables file takes no blocks");
                    return Err(error.in_directory(""));
                }
                for found in body.attributes {
                    let value = constant(&found.value, evaluator).ok_or_else(|| {
                        found
                            .place
                            .error("expected a constant value")
                            .in_directory("")
                    })?;
                    given.insert(found.name, Given::Value(value));
                }
            }
        }
    }
    let mut values = BTreeMap::new();
    for (name, variable) in &module.variables {
        let value = match given.remove(name) {
            None => continue,
            Some(Given::Value(value)) => value,
            Some(Given::Text(text)) if !variable.takes_expression => {
                Value::String(text.to_owned().into())
            }
            Some(Given::Text(text)) => Expression::parse(text)
                .and_then(|expression| constant(&expression, evaluator))
                .ok_or_else(|| {
                    Error::invalid(format!(
                        "the value given for variable {name:?} is not a constant expression"
                    ))
                })?,
        };
        values.insert(name.clone(), value);
    }
    Ok(values)
}

fn constant(expression: &Expression, evaluator: &mut Evaluator) -> Option<Value<'static>> {
    evaluator.evaluate(expression, None).ok()?.to_value()
}

/// The sources that need no flag.
fn implied(directory: &Directory) -> Result<Vec<VariableSource>> {
    let environment = environment::variables_with_prefix("TF_VAR_")
        .map(|(name, value)| VariableSource::Value(name, value));
    let names = file::names_in(directory.path)?;
    let with_stem = |test: fn(&str) -> bool| {
        let names = names.iter();
        names.filter(move |name| test(name.strip_suffix(".json").unwrap_or(name)))
    };
    let files = with_stem(|stem| stem == "terraform.tfvars")
        .chain(with_stem(|stem| stem.ends_with(".auto.tfvars")))
        .map(|name| VariableSource::File(directory.path.join(name)));
    Ok(environment.chain(files).collect())
}
