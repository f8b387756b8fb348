//! A configuration: its source files read into a tree of modules.

mod backend;
mod declarations;
mod decode;
mod directory;
mod early;
mod files;
mod model;
mod moved;
mod overriding;
mod sources;
mod traversal;
mod tree;
mod variables;
mod version;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use backend::Backend;
pub(crate) use directory::Directory;
pub(crate) use files::LocalFiles;
pub(crate) use model::{Call, Meta, Module, Notes, Resource, ResourceKind, Variable};
pub(crate) use sources::Sources;
pub(crate) use traversal::Traversal;
pub use variables::VariableSource;
#[cfg(feature = "decrypt")]
pub(crate) use {
    early::{Inputs, Values},
    overriding::replace as override_body,
};

use crate::dialect::Dialect;
use crate::error::Result;
use crate::hcl::{Body, Evaluator, Semantics};
use crate::schema::{Kind, Needs, Samples};
use crate::value::Value;

/// The root module and every module that it calls, directly or not.
#[derive(Debug)]
pub(crate) struct Config {
    pub(crate) root: CalledModule,
}

/// A module at one place in the tree. Places with the same files share one [`Module`].
#[derive(Debug)]
pub(crate) struct CalledModule {
    /// `module.a.module.b`; empty for the root.
    pub(crate) address: String,
    /// Where its files were, from the root module's directory.
    pub(crate) directory: String,
    /// The `source` and `version` of the call that leads here, evaluated.
    pub(crate) source: String,
    pub(crate) version: String,
    pub(crate) module: Arc<Module>,
    /// One for each of the module's calls, by the call's name.
    pub(crate) children: BTreeMap<String, CalledModule>,
}

impl Config {
    /// `variables` are the root module's, which a module's `source` or `version` may use.
    pub(crate) fn load(
        sources: &Sources,
        dialect: Dialect,
        variables: &BTreeMap<String, Value>,
    ) -> Result<Config> {
        let mut evaluator = evaluator(dialect);
        let mut snapshot = sources::Snapshot::new(sources, dialect);
        let root = snapshot.module("", &mut evaluator)?;
        let inputs = early::Inputs::Root(variables, None);
        tree::grow(root, inputs, &mut snapshot, &mut evaluator)
    }

    /// Every place in the tree, callers first.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &CalledModule> {
        let mut pending = vec![&self.root];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.values().rev());
            Some(node)
        })
    }

    /// Every provider that a block requires, configures or uses.
    #[cfg(feature = "plugin")]
    pub(crate) fn providers(&self) -> impl Iterator<Item = &crate::address::ProviderAddress> {
        self.nodes()
            .flat_map(|node| node.module.requirements.keys())
    }

    /// Adds the schemas that the configuration's JSON depends on.
    pub(crate) fn schema_needs(&self, needs: &mut Needs) {
        for (provider, kind, type_name, _) in self.bodies() {
            needs.add(&provider, kind, type_name);
        }
    }

    /// Adds what the arguments and blocks show of their schemas.
    pub(crate) fn sample(&self, samples: &mut Samples) {
        for (provider, kind, type_name, body) in self.bodies() {
            if let Some(sample) = samples.of_type(&provider, kind, type_name) {
                sample.add_body(body);
            }
        }
    }

    /// Each body that a schema describes, after the provider, the kind and the type that name it.
    fn bodies(&self) -> impl Iterator<Item = (String, Kind, &str, &Body)> {
        self.nodes().flat_map(|CalledModule { module, .. }| {
            let providers = (module.providers.values())
                .filter(|block| !block.body.attributes.is_empty() || !block.body.blocks.is_empty())
                .map(|block| (block.address.to_string(), Kind::Provider, "", &block.body));
            // An action's arguments are not printed.
            let resources = module
                .resources
                .iter()
                .filter(|found| found.kind != ResourceKind::Action);
            providers.chain(resources.map(|found| {
                (
                    found.provider.to_string(),
                    found.kind.schema_kind(),
                    &*found.type_name,
                    &found.body,
                )
            }))
        })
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
