//! A configuration: its source files read into a tree of modules.

mod declarations;
mod decode;
mod early;
mod model;
mod overriding;
mod reference;
mod sources;
mod version;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use model::{Call, Meta, Module, Notes, Resource, ResourceKind, Variable};
pub(crate) use reference::Reference;
#[cfg(feature = "plugin")]
pub(crate) use sources::ModuleSource;
pub(crate) use sources::Sources;

use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::hcl::{Evaluator, Semantics};
use crate::limits::MODULE_DEPTH;
use crate::provider::{Kind, Needs};
use crate::value::Value;

/// The root module and every module that it calls, directly or not.
#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) root: Node,
}

/// A module at one place in the tree. Places with the same files share one [`Module`].
#[derive(Debug)]
pub(crate) struct Node {
    /// `module.a.module.b`; empty for the root.
    pub(crate) address: String,
    /// Where its files were, from the root module's directory.
    pub(crate) directory: String,
    /// The `source` and `version` of the call that leads here, evaluated.
    pub(crate) source: String,
    pub(crate) version: String,
    pub(crate) module: Arc<Module>,
    /// One for each of the module's calls, by the call's name.
    pub(crate) children: BTreeMap<String, Node>,
}

impl Config {
    /// `variables` are the root module's, which a module's `source` or `version` may use.
    pub(crate) fn load(
        sources: &Sources,
        dialect: Dialect,
        variables: &BTreeMap<String, Value>,
    ) -> Result<Config> {
        let mut loader = Loader {
            sources,
            dialect,
            evaluator: evaluator(dialect),
            decoded: HashMap::default(),
        };
        let root = loader.node("", String::new(), early::Inputs::Root(variables), 0)?;
        Ok(Config { root })
    }

    /// Every place in the tree, callers first.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![&self.root];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.values().rev());
            Some(node)
        })
    }

    /// Adds the schemas that the configuration's JSON depends on.
    pub(crate) fn schema_needs(&self, needs: &mut Needs) {
        for Node { module, .. } in self.nodes() {
            for block in module.providers.values() {
                if !block.body.attributes.is_empty() || !block.body.blocks.is_empty() {
                    needs.add(&block.address.to_string(), Kind::Provider, "");
                }
            }
            // An action's arguments are not printed.
            for resource in module
                .resources
                .iter()
                .filter(|found| found.kind != ResourceKind::Action)
            {
                needs.add(
                    &resource.provider.to_string(),
                    resource.kind.schema_kind(),
                    &resource.type_name,
                );
            }
        }
    }

    /// The root variables that have a default, by name, with the default converted to their type.
    pub(crate) fn variable_defaults(&self) -> Vec<(String, Value<'static>)> {
        let variables = self.root.module.variables.iter();
        variables
            .filter_map(|(name, variable)| {
                Some((name.clone(), variable.default.as_ref()?.to_value()?))
            })
            .collect()
    }
}

/// An evaluator that behaves as this release's does.
pub(crate) fn evaluator(dialect: Dialect) -> Evaluator {
    Evaluator::new(Semantics {
        short_circuits: dialect.logic_short_circuits(),
        merges_equal_results: dialect.conditionals_merge_equal_results(),
        cuts_faulty_templates: dialect.errors_cut_templates_short(),
    })
}

struct Loader<'a> {
    sources: &'a Sources,
    dialect: Dialect,
    evaluator: Evaluator,
    /// A plan stores a directory once for every call of it.
    decoded: HashMap<&'a [sources::File], Arc<Module>>,
}

impl<'a> Loader<'a> {
    fn node(
        &mut self,
        key: &str,
        address: String,
        inputs: early::Inputs<'_>,
        depth: usize,
    ) -> Result<Node> {
        if depth > MODULE_DEPTH {
            return Err(Error::limit(format!(
                "module calls nest deeper than the limit of {MODULE_DEPTH} levels"
            )));
        }
        let missing = || Error::invalid(format!("the sources of module {key:?} are missing"));
        let found = self.sources.modules.get(key).ok_or_else(missing)?;
        let module = self.module(found)?;
        let values = early::Values::new(&module, inputs);
        let mut children = BTreeMap::new();
        for (name, call) in &module.calls {
            let (key, address) = match key {
                "" => (name.clone(), format!("module.{name}")),
                _ => (format!("{key}.{name}"), format!("{address}.module.{name}")),
            };
            let mut child =
                self.node(&key, address, early::Inputs::Call(call, &values), depth + 1)?;
            // Where it takes a function to evaluate these, the manifest says what was installed.
            if let Some(source) = values.text(&call.source, &mut self.evaluator) {
                child.source = source;
            }
            child.version = match &call.version {
                Some(version) => values
                    .text(version, &mut self.evaluator)
                    .unwrap_or(child.version),
                None => String::new(),
            };
            children.insert(name.clone(), child);
        }
        Ok(Node {
            address,
            directory: found.dir.clone(),
            source: found.source.clone(),
            version: found.version.clone().unwrap_or_default(),
            module: Arc::clone(&module),
            children,
        })
    }

    fn module(&mut self, source: &'a sources::ModuleSource) -> Result<Arc<Module>> {
        if let Some(module) = self.decoded.get(source.files.as_slice()) {
            return Ok(Arc::clone(module));
        }
        let module = decode::module(&source.files, self.dialect, &mut self.evaluator);
        let module = Arc::new(module.map_err(|error| error.in_directory(&source.dir))?);
        self.decoded.insert(&source.files, Arc::clone(&module));
        Ok(module)
    }
}
