//! Follows module calls from the root, wherever the modules are kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::early::{Inputs, Values};
use super::model::{Call, Module};
use super::{CalledModule, Config};
use crate::error::{Error, Result};
use crate::hcl::Evaluator;
use crate::limits::{MODULE_CALLS, MODULE_DEPTH};

pub(super) trait Finder {
    fn find(&mut self, request: &Request, evaluator: &mut Evaluator) -> Result<Found>;
}

pub(super) struct Request<'a> {
    /// The names of the calls that lead here, joined by dots.
    pub(super) key: &'a str,
    pub(super) call: &'a Call,
    /// Or why it could not be evaluated.
    pub(super) source: Result<&'a str, &'a str>,
    /// The directory of the module that makes the call.
    pub(super) caller: &'a str,
}

/// A module, and what the manifest says of it.
#[derive(Default)]
pub(super) struct Found {
    pub(super) directory: String,
    pub(super) source: String,
    pub(super) version: String,
    pub(super) module: Arc<Module>,
}

pub(super) fn grow(
    root: Found,
    inputs: Inputs<'_>,
    finder: &mut dyn Finder,
    evaluator: &mut Evaluator,
) -> Result<Config> {
    let mut walk = TreeBuilder {
        finder,
        evaluator,
        calls: 0,
    };
    let root = walk.node(root, "", String::new(), inputs, 0)?;
    Ok(Config { root })
}

struct TreeBuilder<'a> {
    finder: &'a mut dyn Finder,
    evaluator: &'a mut Evaluator,
    calls: usize,
}

impl TreeBuilder<'_> {
    fn node(
        &mut self,
        found: Found,
        key: &str,
        address: String,
        inputs: Inputs<'_>,
        depth: usize,
    ) -> Result<CalledModule> {
        if depth > MODULE_DEPTH {
            return Err(Error::limit(format!(
                "module calls nest deeper than the limit of {MODULE_DEPTH} levels; the module in {:?} may call itself",
                found.directory
            )));
        }
        self.calls += found.module.calls.len();
        if self.calls > MODULE_CALLS {
            return Err(Error::limit(format!(
                "the configuration has more module calls than the limit of {MODULE_CALLS}"
            )));
        }
        let values = Values::new(&found.module, &found.directory, inputs);
        let mut children = BTreeMap::new();
        for (name, call) in &found.module.calls {
            let (key, address) = match key {
                "" => (name.clone(), format!("module.{name}")),
                _ => (format!("{key}.{name}"), format!("{address}.module.{name}")),
            };
            let source = values.text(&call.source, self.evaluator);
            let request = Request {
                key: &key,
                call,
                source: source.as_deref().map_err(String::as_str),
                caller: &found.directory,
            };
            let mut child = self.finder.find(&request, self.evaluator)?;
            // Where we can't evaluate these, the manifest says what was installed.
            child.source = source.unwrap_or(child.source);
            child.version = match &call.version {
                Some(version) => values
                    .text(version, self.evaluator)
                    .unwrap_or(child.version),
                None => String::new(),
            };
            let child = self.node(child, &key, address, Inputs::Call(call, &values), depth + 1)?;
            children.insert(name.clone(), child);
        }
        Ok(CalledModule {
            address,
            directory: found.directory.clone(),
            source: found.source,
            version: found.version,
            module: Arc::clone(&found.module),
            children,
        })
    }
}
