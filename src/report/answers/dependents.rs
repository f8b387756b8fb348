//! What depends on a resource or a module. Like the engines, it relates blocks and not instances.

use foldhash::{HashMap, HashSet};

use super::inventory::Entry;
use super::{Views, nearest};
use crate::address::reference::{split_key, steps, without_keys};
use crate::error::{Error, Result};
use crate::model::{
    Argument, ConfigModule, ConfigResource, Expression, Expressions, Plan, SourceModule,
    SourceResource,
};
use crate::parallel;
use crate::warnings::Warnings;

/// Each holds an address from the root, without instance keys.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Resource(String),
    /// A variable, a local or an output.
    Value(String),
    /// What a whole module waits for: its call's `count`, `for_each` and `depends_on`.
    Call(String),
    /// All of a module's outputs.
    Outputs(String),
    /// All that a module declares, which is what `depends_on` means by it.
    Contents(String),
    /// By its key in the configuration.
    Provider(String),
}

/// For each node, those that use it.
#[derive(Default)]
struct Graph(HashMap<Node, HashSet<Node>>);

/// The blocks outside `target` that depend on it, directly or not.
pub fn of(
    target: &str,
    views: &Views,
    entries: &[Entry],
    warnings: &Warnings,
) -> Result<HashSet<String>> {
    let (mut graph, model) = (Graph::default(), views.clear.model);
    for module in model.state().iter().flat_map(|state| state.modules()) {
        let resources = &module.resources;
        for (user, used) in parallel::map(resources.len(), |index| {
            let resource = resources.get(index)?;
            Ok((without_keys(&resource.address), resource.depends_on))
        })? {
            let used = used.iter().map(|used| Node::Resource(without_keys(used)));
            graph.add(&Node::Resource(user), used);
        }
    }
    if let Some(plan) = model.as_plan() {
        graph.add_configuration(plan);
        if plan
            .extension
            .as_ref()
            .is_none_or(|more| more.modules.is_none())
        {
            warnings.add("a plan's JSON lacks locals and dynamic blocks, so --depends-on may miss a new dependency through one; the saved plan has them");
        }
    }

    let block = without_keys(target);
    let is_inside = |address: &str| {
        let rest = address.strip_prefix(&block);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let blocks: HashSet<_> = entries
        .iter()
        .map(|entry| without_keys(entry.address()))
        .collect();
    let mut pending: Vec<_> = graph.0.keys().collect();
    pending.retain(|node| match node {
        Node::Resource(address) | Node::Value(address) => is_inside(address),
        Node::Outputs(address) | Node::Contents(address) => is_inside(address),
        Node::Call(_) | Node::Provider(_) => false,
    });
    if pending.is_empty() && !blocks.iter().any(|address| is_inside(address)) {
        let modules = blocks.iter().filter_map(|address| {
            let (before, call) = address.rsplit_once("module.")?;
            Some(&address[..before.len() + "module.".len() + call.find('.')?])
        });
        let hint = nearest::hint(&block, blocks.iter().map(String::as_str).chain(modules));
        return Err(Error::invalid(format!(
            "--depends-on: there is no resource or module {block}{hint}"
        )));
    }
    if block != target {
        warnings.add(format!(
            "dependencies have no instance keys, so this lists what depends on any instance of {block}"
        ));
    }
    let mut reached = HashSet::default();
    while let Some(node) = pending.pop() {
        let users = graph.0.get(node).into_iter().flatten();
        pending.extend(users.filter(|user| reached.insert(*user)));
    }
    let blocks = reached.into_iter().filter_map(|node| match node {
        Node::Resource(address) if !is_inside(address) => Some(address.clone()),
        _ => None,
    });
    Ok(blocks.collect())
}

impl Graph {
    fn add(&mut self, user: &Node, used: impl IntoIterator<Item = Node>) {
        for node in used {
            self.0.entry(node).or_default().insert(user.clone());
        }
    }

    fn add_configuration(&mut self, plan: &Plan) {
        for (key, provider) in &plan.configuration.providers {
            let used = Scope(&provider.module_address).used(arguments(&provider.expressions));
            self.add(&Node::Provider(key.clone()), used);
        }
        for (address, module) in plan.configuration.modules() {
            let source = plan
                .extension
                .as_ref()
                .and_then(|more| more.module(&address));
            self.add_module(Scope(&address), module, source);
        }
    }

    fn add_module(&mut self, scope: Scope, module: &ConfigModule, source: Option<&SourceModule>) {
        let (call, contents) = (Node::Call(scope.0.into()), Node::Contents(scope.0.into()));
        for resource in &module.resources {
            let node = Node::Resource(scope.address(&[&resource.address]));
            let source = source.and_then(|source| source.resources.get(&resource.address));
            self.add(&node, scope.used(expressions(resource, source)));
            self.add(&node, scope.awaited(&resource.depends_on));
            if let Some(source) = source {
                self.add(&node, scope.awaited(&source.lifecycle.replace_triggered_by));
            }
            self.add(
                &node,
                [call.clone(), Node::Provider(resource.provider_key.clone())],
            );
            self.add(&contents, [node]);
        }
        for (name, local) in source.iter().flat_map(|source| &source.locals) {
            self.add(
                &Node::Value(scope.address(&["local", name])),
                scope.used([local]),
            );
        }
        for (name, output) in &module.outputs {
            let node = Node::Value(scope.address(&["output", name]));
            self.add(&node, scope.used(&output.expression));
            self.add(&node, scope.awaited(&output.depends_on));
            self.add(&node, [call.clone()]);
            self.add(&Node::Outputs(scope.0.into()), [node.clone()]);
            self.add(&contents, [node]);
        }
        for (name, block) in &module.calls {
            let inner = scope.address(&["module", name]);
            for (name, argument) in &block.expressions {
                let variable = Node::Value(Scope(&inner).address(&["var", name]));
                self.add(&variable, scope.used(argument.expressions()));
            }
            let node = Node::Call(inner.clone());
            let written = source.and_then(|source| source.calls.get(name));
            let lifecycle = written.iter().flat_map(|call| call.lifecycle.values());
            self.add(
                &node,
                scope.used(block.count.iter().chain(&block.for_each).chain(lifecycle)),
            );
            self.add(&node, scope.awaited(&block.depends_on));
            self.add(&node, [call.clone()]);
            self.add(&contents, [Node::Contents(inner)]);
        }
    }
}

/// The address of the module that a reference is written in.
#[derive(Clone, Copy)]
struct Scope<'s>(&'s str);

impl Scope<'_> {
    fn address(self, names: &[&str]) -> String {
        let dot = if self.0.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.0, names.join("."))
    }

    fn used<'e, 'a: 'e>(self, all: impl IntoIterator<Item = &'e Expression<'a>>) -> Vec<Node> {
        let references = all.into_iter().flat_map(Expression::uses);
        references.filter_map(|text| self.node(text)).collect()
    }

    fn awaited(self, references: &[String]) -> Vec<Node> {
        let nodes = references.iter().filter_map(|text| self.node(text));
        let whole = |node| match node {
            Node::Outputs(module) => Node::Contents(module),
            node => node,
        };
        nodes.map(whole).collect()
    }

    fn node(self, reference: &str) -> Option<Node> {
        let steps = steps(reference);
        Some(match steps[..] {
            ["var" | "local", _, ..] => Node::Value(self.address(&steps[..2])),
            ["module", call, ref rest @ ..] => match split_key(rest).1 {
                [output, ..] if !output.starts_with('[') => {
                    Node::Value(self.address(&["module", call, "output", output]))
                }
                _ => Node::Outputs(self.address(&steps[..2])),
            },
            ["data" | "ephemeral", _, _, ..] => Node::Resource(self.address(&steps[..3])),
            [
                "each" | "count" | "path" | "self" | "terraform" | "tofu",
                ..,
            ]
            | []
            | [_] => return None,
            _ => Node::Resource(self.address(&steps[..2])),
        })
    }
}

fn arguments<'e, 'a>(body: &'e Expressions<'a>) -> impl Iterator<Item = &'e Expression<'a>> {
    body.values().flat_map(Argument::expressions)
}

fn expressions<'e, 'a>(
    resource: &'e ConfigResource<'a>,
    source: Option<&'e SourceResource<'a>>,
) -> Vec<&'e Expression<'a>> {
    let mut all: Vec<_> = arguments(&resource.expressions).collect();
    all.extend(resource.count.iter().chain(&resource.for_each));
    for provisioner in &resource.provisioners {
        all.extend(arguments(&provisioner.expressions));
    }
    let Some(source) = source else {
        return all;
    };
    for block in &source.dynamic_blocks {
        all.extend(arguments(&block.expressions).chain([&block.for_each]));
    }
    let lifecycle = &source.lifecycle;
    all.extend(lifecycle.expressions.values());
    for check in lifecycle
        .preconditions
        .iter()
        .chain(&lifecycle.postconditions)
    {
        all.extend([&check.condition, &check.error_message]);
    }
    all
}
