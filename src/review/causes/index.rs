//! Finds changes by their place in the module tree, and the configuration of each.

use foldhash::HashMap;

use super::Changed;
use super::references::{split_key, steps};
use crate::limits::MODULE_DEPTH;
use crate::value::Value;

/// A resource's address in its module, without a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    is_data: bool,
    type_name: &'a str,
    name: &'a str,
}

impl<'a> Name<'a> {
    pub fn split<'s>(steps: &'s [&'a str]) -> Option<(Self, &'s [&'a str])> {
        let is_data = steps.first() == Some(&"data");
        let [type_name, name, rest @ ..] = &steps[usize::from(is_data)..] else {
            return None;
        };
        Some((
            Self {
                is_data,
                type_name,
                name,
            },
            rest,
        ))
    }
}

/// A module as it is written.
struct Module<'a> {
    path: String,
    config: &'a Value<'a>,
    facts: &'a Value<'a>,
    /// The entry in `configuration`, and the one in `tfjson.modules`.
    resources: HashMap<Name<'a>, (&'a Value<'a>, &'a Value<'a>)>,
}

/// A module instance. The root is number 0.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    module: usize,
    pub parent: Option<usize>,
    pub call: &'a Value<'a>,
    pub key: Option<&'a str>,
}

/// Where a change is, and how it is configured.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub scope: usize,
    pub key: Option<&'a str>,
    pub config: &'a Value<'a>,
    pub facts: &'a Value<'a>,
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
    pub resources: Instances<'a, Name<'a>>,
    /// Numbers of scopes. `all` has only those with a change inside.
    pub calls: Instances<'a, &'a str>,
    modules: Vec<Module<'a>>,
    called: HashMap<(usize, &'a str), usize>,
    facts: &'a Value<'a>,
}

impl<'a> Index<'a> {
    pub fn new(root: &'a Value<'a>, changes: &'a [Changed<'a>]) -> Self {
        let mut index = Self {
            changes,
            declarations: vec![None; changes.len()],
            scopes: vec![Scope {
                module: 0,
                parent: None,
                call: &Value::Null,
                key: None,
            }],
            resources: Instances::new(),
            calls: Instances::new(),
            modules: Vec::new(),
            called: HashMap::default(),
            facts: root.at("tfjson").at("modules"),
        };
        index.add_module(String::new(), root.at("configuration").at("root_module"));
        // A deposed object has the address of the current one, which is the one that is referred to.
        let mut order: Vec<_> = (0..changes.len()).collect();
        order.sort_by_key(|&at| (!changes[at].is_new, changes[at].unknown.is_empty()));
        for at in order {
            index.declarations[at] = index.add_change(at);
        }
        index
    }

    fn add_module(&mut self, path: String, config: &'a Value<'a>) -> usize {
        let facts = self.facts.at(&path);
        let resources = config
            .at("resources")
            .elements()
            .iter()
            .filter_map(|resource| {
                let address = resource.at("address").as_str()?;
                let (name, _) = Name::split(&steps(address))?;
                Some((name, (resource, facts.at("resources").at(address))))
            });
        self.modules.push(Module {
            path,
            config,
            facts,
            resources: resources.collect(),
        });
        self.modules.len() - 1
    }

    fn add_change(&mut self, at: usize) -> Option<Declaration<'a>> {
        let steps = steps(self.changes[at].address);
        let (mut scope, mut rest) = (0, &steps[..]);
        for _ in 0..MODULE_DEPTH {
            let ["module", name, after @ ..] = rest else {
                break;
            };
            let (key, after) = split_key(after);
            let is_first = self.calls.get(scope, name, key).is_none();
            let inner = self.enter(scope, name, key)?;
            if is_first {
                self.calls.all.entry((scope, name)).or_default().push(inner);
            }
            (scope, rest) = (inner, after);
        }
        let (name, rest) = Name::split(rest)?;
        let (key, _) = split_key(rest);
        let &(config, facts) = self.modules[self.scopes[scope].module]
            .resources
            .get(&name)?;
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
            facts,
        })
    }

    /// An instance of a call. One without changes may still pass a value from an input to an output.
    pub fn enter(&mut self, scope: usize, name: &'a str, key: Option<&'a str>) -> Option<usize> {
        if let Some(inner) = self.calls.get(scope, name, key) {
            return Some(inner);
        }
        let call = self.config(scope).at("module_calls").get(name)?;
        let outer = self.scopes[scope].module;
        let module = self.called.get(&(outer, name)).copied().unwrap_or_else(|| {
            let path = &self.modules[outer].path;
            let dot = if path.is_empty() { "" } else { "." };
            self.add_module(format!("{path}{dot}module.{name}"), call.at("module"))
        });
        self.called.insert((outer, name), module);
        self.calls
            .keyed
            .insert((scope, name, key), self.scopes.len());
        self.scopes.push(Scope {
            module,
            parent: Some(scope),
            call,
            key,
        });
        Some(self.scopes.len() - 1)
    }

    pub fn config(&self, scope: usize) -> &'a Value<'a> {
        self.modules[self.scopes[scope].module].config
    }

    pub fn local(&self, scope: usize, name: &str) -> &'a Value<'a> {
        self.modules[self.scopes[scope].module]
            .facts
            .at("locals")
            .at(name)
    }
}
