//! What refers to what in a plan's configuration.
//!
//! [`Graph`] places resource instances in the tree of module instances, and takes one step at a
//! time: from a reference to what it names, and from a variable, local or output to its expression.
//! [`links`] follows those steps all the way to instances, and [`Dependencies`] asks that by address.
//! [`blocks`] relates blocks and not instances, as the engines do.

pub mod blocks;
mod declaration;
mod dependencies;
pub mod links;
#[cfg(test)]
mod tests;
pub mod unknowns;

pub use declaration::Declaration;
pub use dependencies::{Dependencies, Source};
use foldhash::HashMap;

use crate::address::reference::{ResourceName, Target, steps};
use crate::address::{Reference, child_module};
use crate::limits::MODULE_DEPTH;
use crate::model::{
    ConfigModule, ConfigResource, Configuration, Expression, Extension, ModuleCall, SourceModule,
};

/// The number of a resource instance, which the user of the graph chooses.
pub type Instance = usize;

/// The number of a module instance. The root is 0.
pub type Scope = usize;

/// An instance key as an address spells it, such as `["a"]`.
pub type KeyText<'a> = Option<&'a str>;

/// Where an expression is evaluated.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Site {
    /// In a module, where there is no `each` and no `count`.
    Module(Scope),
    /// In the block of a resource instance.
    Resource(Instance),
    /// In the `module` block that calls this module instance.
    Call(Scope),
}

/// Something that an expression gives its value to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol<'a> {
    Variable(Scope, &'a str),
    Local(Scope, &'a str),
    Output(Scope, &'a str),
    EachValue(Site),
}

/// What a reference names. The last field is the attribute or the output, if it names one.
///
/// The engines list a reference only up to its first computed index, so `a.b[each.key].id` names
/// just `a.b`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent<'a> {
    Symbol(Symbol<'a>),
    Instance(Instance, Option<&'a str>),
    /// Any or all of a resource's instances.
    Instances(Scope, ResourceName<'a>, Option<&'a str>),
    /// Any or all of a module instance's outputs.
    Outputs(Scope),
    /// Any or all of a module call's instances.
    Calls(Scope, &'a str, Option<&'a str>),
}

impl<'a> Referent<'a> {
    pub fn output(scope: Scope, name: Option<&'a str>) -> Self {
        name.map_or(Self::Outputs(scope), |name| {
            Self::Symbol(Symbol::Output(scope, name))
        })
    }
}

/// What the references of one expression name.
#[derive(Default)]
pub struct Resolved<'a> {
    /// Each with the further steps into its value.
    pub referents: Vec<(Referent<'a>, Vec<&'a str>)>,
    /// The key of the expression's own block, if it uses `each` or `count`. It probably selects
    /// the instance with that key from the others that it names.
    pub own_key: KeyText<'a>,
}

/// A module as it is written.
struct Module<'a> {
    address: String,
    config: &'a ConfigModule<'a>,
    source: Option<&'a SourceModule<'a>>,
    resources: HashMap<ResourceName<'a>, &'a ConfigResource<'a>>,
}

struct ModuleInstance<'a> {
    module: usize,
    caller: Option<(Scope, &'a ModuleCall<'a>)>,
    key: KeyText<'a>,
}

/// The instances of each resource, or of each module call.
pub struct Instances<'a, N> {
    all: HashMap<(Scope, N), Vec<usize>>,
    keyed: HashMap<(Scope, N, KeyText<'a>), usize>,
}

impl<'a, N: Copy + Eq + std::hash::Hash> Instances<'a, N> {
    fn new() -> Self {
        Self {
            all: HashMap::default(),
            keyed: HashMap::default(),
        }
    }

    pub fn all(&self, scope: Scope, name: N) -> &[usize] {
        self.all.get(&(scope, name)).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, scope: Scope, name: N, key: KeyText<'a>) -> Option<usize> {
        self.keyed.get(&(scope, name, key)).copied()
    }
}

/// A module is indexed when an instance or a reference first leads into it.
pub struct Graph<'a> {
    pub resources: Instances<'a, ResourceName<'a>>,
    /// `all` has only the module instances with a resource instance inside.
    pub calls: Instances<'a, &'a str>,
    declarations: Vec<Option<Declaration<'a>>>,
    scopes: Vec<ModuleInstance<'a>>,
    modules: Vec<Module<'a>>,
    called: HashMap<(usize, &'a str), usize>,
    extension: Option<&'a Extension<'a>>,
}

impl<'a> Graph<'a> {
    /// Of several instances with one address, references lead to the first. The extension has the
    /// locals, dynamic blocks and triggers, which a plan's JSON lacks.
    pub fn new(
        configuration: &'a Configuration<'a>,
        extension: Option<&'a Extension<'a>>,
        instances: impl IntoIterator<Item = (Instance, &'a str)>,
    ) -> Self {
        let mut graph = Self {
            resources: Instances::new(),
            calls: Instances::new(),
            declarations: Vec::new(),
            scopes: vec![ModuleInstance {
                module: 0,
                caller: None,
                key: None,
            }],
            modules: Vec::new(),
            called: HashMap::default(),
            extension,
        };
        graph.add_module(String::new(), &configuration.root);
        for (instance, address) in instances {
            let length = graph.declarations.len().max(instance + 1);
            graph.declarations.resize(length, None);
            graph.declarations[instance] = graph.add_instance(instance, address);
        }
        graph
    }

    fn add_module(&mut self, address: String, config: &'a ConfigModule<'a>) -> usize {
        let resources = config.resources.iter().filter_map(|resource| {
            match Target::of(&steps(&resource.address)) {
                Target::Resource { name, .. } => Some((name, resource)),
                _ => None,
            }
        });
        self.modules.push(Module {
            source: self.extension.and_then(|it| it.module(&address)),
            address,
            config,
            resources: resources.collect(),
        });
        self.modules.len() - 1
    }

    fn add_instance(&mut self, instance: Instance, address: &'a str) -> Option<Declaration<'a>> {
        let (mut scope, mut target) = (0, Target::of(&steps(address)));
        for _ in 0..MODULE_DEPTH {
            let Target::Module {
                call,
                key,
                ref path,
            } = target
            else {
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
        let module = self.module(scope);
        let config = *module.resources.get(&name)?;
        let source = (module.source).and_then(|source| source.resources.get(&config.address));
        let Instances { all, keyed } = &mut self.resources;
        if *keyed.entry((scope, name, key)).or_insert(instance) == instance {
            all.entry((scope, name)).or_default().push(instance);
        }
        Some(Declaration {
            scope,
            key,
            config,
            source,
        })
    }

    /// An instance of a call. One without resources may still pass an input to an output.
    pub fn enter(&mut self, scope: Scope, name: &'a str, key: KeyText<'a>) -> Option<Scope> {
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
        let (inner, caller) = (self.scopes.len(), Some((scope, call)));
        self.calls.keyed.insert((scope, name, key), inner);
        self.scopes.push(ModuleInstance {
            module,
            caller,
            key,
        });
        Some(inner)
    }

    fn module(&self, scope: Scope) -> &Module<'a> {
        &self.modules[self.scopes[scope].module]
    }

    pub fn config(&self, scope: Scope) -> &'a ConfigModule<'a> {
        self.module(scope).config
    }

    /// `None` if the configuration has no block for it.
    pub fn declaration(&self, instance: Instance) -> Option<Declaration<'a>> {
        self.declarations[instance]
    }

    /// The module instance whose names a site sees, and the key and `for_each` of its block.
    fn block_at(&self, site: Site) -> Option<(Scope, KeyText<'a>, Option<&'a Expression<'a>>)> {
        match site {
            Site::Module(scope) => Some((scope, None, None)),
            Site::Resource(instance) => (self.declaration(instance))
                .map(|it| (it.scope, it.key, it.config.for_each.as_ref())),
            Site::Call(inner) => (self.scopes[inner].caller)
                .map(|(outer, call)| (outer, self.scopes[inner].key, call.for_each.as_ref())),
        }
    }

    /// The expression that gives a symbol its value, and where it is evaluated.
    pub fn definition(&self, symbol: Symbol) -> Option<(Site, &'a Expression<'a>)> {
        Some(match symbol {
            Symbol::Variable(scope, name) => {
                let argument = self.scopes[scope].caller?.1.expressions.get(name)?;
                (Site::Call(scope), argument.as_expression()?)
            }
            Symbol::Local(scope, name) => (
                Site::Module(scope),
                self.module(scope).source?.locals.get(name)?,
            ),
            Symbol::Output(scope, name) => {
                let output = self.config(scope).outputs.get(name)?;
                (Site::Module(scope), output.expression.as_ref()?)
            }
            Symbol::EachValue(site) => {
                let (scope, _, for_each) = self.block_at(site)?;
                (Site::Module(scope), for_each?)
            }
        })
    }

    /// What some references name at a site. Those to an instance that the graph lacks are left out.
    pub fn resolve(
        &mut self,
        site: Site,
        references: impl IntoIterator<Item = &'a Reference>,
    ) -> Resolved<'a> {
        let mut resolved = Resolved::default();
        let Some((scope, own_key, _)) = self.block_at(site) else {
            return resolved;
        };
        for target in references.into_iter().map(Reference::target) {
            if matches!(target, Target::EachValue { .. } | Target::InstanceKey) {
                resolved.own_key = own_key;
            }
            (resolved.referents).extend(self.referent(site, scope, target));
        }
        resolved
    }

    fn referent(
        &mut self,
        site: Site,
        scope: Scope,
        target: Target<'a>,
    ) -> Option<(Referent<'a>, Vec<&'a str>)> {
        let first = |path: &mut Vec<_>| (!path.is_empty()).then(|| path.remove(0));
        Some(match target {
            Target::Variable { name, path } => {
                (Referent::Symbol(Symbol::Variable(scope, name)), path)
            }
            Target::Local { name, path } => (Referent::Symbol(Symbol::Local(scope, name)), path),
            Target::EachValue { path } => (Referent::Symbol(Symbol::EachValue(site)), path),
            Target::Module {
                call,
                key,
                mut path,
            } => {
                let (block, output) = (self.config(scope).calls.get(call)?, first(&mut path));
                if key.is_none() && (block.for_each.is_some() || block.count.is_some()) {
                    (Referent::Calls(scope, call, output), path)
                } else {
                    (
                        Referent::output(self.enter(scope, call, key)?, output),
                        path,
                    )
                }
            }
            Target::Resource {
                name,
                key,
                mut path,
            } => {
                let attribute = first(&mut path);
                match self.resources.get(scope, name, key) {
                    Some(instance) => (Referent::Instance(instance, attribute), path),
                    None if key.is_some() => return None,
                    None => (Referent::Instances(scope, name, attribute), path),
                }
            }
            Target::InstanceKey | Target::Other => return None,
        })
    }
}
