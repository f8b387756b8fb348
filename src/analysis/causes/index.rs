//! Finds changes by their place in the module tree, and the configuration of each.

use foldhash::HashMap;

use super::Changed;
use crate::address::child_module;
use crate::address::reference::{ResourceName, Target, steps};
use crate::limits::MODULE_DEPTH;
use crate::model::{
    ConfigModule, ConfigResource, Configuration, Expression, Extension, ModuleCall, SourceModule,
    SourceResource,
};

/// A module as it is written.
struct Module<'a> {
    address: String,
    config: &'a ConfigModule<'a>,
    source: Option<&'a SourceModule<'a>>,
    resources: HashMap<ResourceName<'a>, &'a ConfigResource<'a>>,
}

/// A module instance. The root is number 0.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    module: usize,
    /// The scope that calls it, and the call.
    pub caller: Option<(usize, &'a ModuleCall<'a>)>,
    pub key: Option<&'a str>,
}

/// Where a change is, and how it is configured.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub scope: usize,
    pub key: Option<&'a str>,
    pub config: &'a ConfigResource<'a>,
    pub source: Option<&'a SourceResource<'a>>,
}

/// What a name in a scope stands for. Keys are spelt as in an address, brackets included.
pub struct Instances<'a, N> {
    all: HashMap<(usize, N), Vec<usize>>,
    keyed: HashMap<(usize, N, Option<&'a str>), usize>,
}

impl<'a, N: Copy + Eq + std::hash::Hash> Instances<'a, N> {
    fn new() -> Self {
        Self {
            all: HashMap::default(),
            keyed: HashMap::default(),
        }
    }

    pub fn all(&self, scope: usize, name: N) -> &[usize] {
        self.all.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, scope: usize, name: N, key: Option<&'a str>) -> Option<usize> {
        self.keyed.get(&(scope, name, key)).copied()
    }
}

pub struct Index<'a> {
    pub changes: &'a [Changed<'a>],
    /// For each change, unless the configuration lacks it.
    pub declarations: Vec<Option<Declaration<'a>>>,
    pub scopes: Vec<Scope<'a>>,
    /// Numbers of changes.
    pub resources: Instances<'a, ResourceName<'a>>,
    /// Numbers of scopes. `all` has only those with a change inside.
    pub calls: Instances<'a, &'a str>,
    modules: Vec<Module<'a>>,
    called: HashMap<(usize, &'a str), usize>,
    extension: Option<&'a Extension<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(
        configuration: &'a Configuration<'a>,
        extension: Option<&'a Extension<'a>>,
        changes: &'a [Changed<'a>],
    ) -> Self {
        let mut index = Self {
            changes,
            declarations: vec![None; changes.len()],
            scopes: vec![Scope {
                module: 0,
                caller: None,
                key: None,
            }],
            resources: Instances::new(),
            calls: Instances::new(),
            modules: Vec::new(),
            called: HashMap::default(),
            extension,
        };
        index.add_module(String::new(), &configuration.root);
        // A deposed object has the address of the current one, which is the one that is referred to.
        let mut order: Vec<_> = (0..changes.len()).collect();
        order.sort_by_key(|&at| (!changes[at].is_new, changes[at].unknown.is_empty()));
        for at in order {
            index.declarations[at] = index.add_change(at);
        }
        index
    }

    fn add_module(&mut self, address: String, config: &'a ConfigModule<'a>) -> usize {
        let resources = config.resources.iter().filter_map(|resource| {
            match Target::of(&steps(&resource.address)) {
                Target::Resource { name, .. } => Some((name, resource)),
                _ => None,
            }
        });
        let source = self
            .extension
            .and_then(|extension| extension.module(&address));
        self.modules.push(Module {
            address,
            config,
            source,
            resources: resources.collect(),
        });
        self.modules.len() - 1
    }

    fn add_change(&mut self, at: usize) -> Option<Declaration<'a>> {
        let steps = steps(self.changes[at].address);
        let (mut scope, mut target) = (0, Target::of(&steps));
        for _ in 0..MODULE_DEPTH {
            let Target::Module { call, key, path } = target else {
                break;
            };
            let is_first = self.calls.get(scope, call, key).is_none();
            let inner = self.enter(scope, call, key)?;
            if is_first {
                self.calls.all.entry((scope, call)).or_default().push(inner);
            }
            (scope, target) = (inner, Target::of(path));
        }
        let Target::Resource { name, key, .. } = target else {
            return None;
        };
        let module = &self.modules[self.scopes[scope].module];
        let config = *module.resources.get(&name)?;
        let source = module
            .source
            .and_then(|source| source.resources.get(&config.address));
        if *self.resources.keyed.entry((scope, name, key)).or_insert(at) == at {
            self.resources
                .all
                .entry((scope, name))
                .or_default()
                .push(at);
        }
        Some(Declaration {
            scope,
            key,
            config,
            source,
        })
    }

    /// An instance of a call. One without changes may still pass a value from an input to an output.
    pub fn enter(&mut self, scope: usize, name: &'a str, key: Option<&'a str>) -> Option<usize> {
        if let Some(inner) = self.calls.get(scope, name, key) {
            return Some(inner);
        }
        let call = self.config(scope).calls.get(name)?;
        let (outer, config) = (self.scopes[scope].module, call.module.as_ref()?);
        let known = self.called.get(&(outer, name)).copied();
        let module = known.unwrap_or_else(|| {
            self.add_module(child_module(&self.modules[outer].address, name), config)
        });
        self.called.insert((outer, name), module);
        self.calls
            .keyed
            .insert((scope, name, key), self.scopes.len());
        self.scopes.push(Scope {
            module,
            caller: Some((scope, call)),
            key,
        });
        Some(self.scopes.len() - 1)
    }

    pub fn config(&self, scope: usize) -> &'a ConfigModule<'a> {
        self.modules[self.scopes[scope].module].config
    }

    pub fn local(&self, scope: usize, name: &str) -> Option<&'a Expression<'a>> {
        self.modules[self.scopes[scope].module]
            .source?
            .locals
            .get(name)
    }
}
