//! The further questions that answer each question, found in the configuration.

use super::index::{Declaration, Index};
use super::question::{Combine, Node, Sort, Step, Want};
use crate::address::reference::{ResourceName, Target, steps};
use crate::model::{Argument, DynamicBlock, Expression};

const NOTHING: Step = Step(Combine::FirstFound, Vec::new());

/// The instance whose `each` and `count` an expression sees.
#[derive(Clone, Copy)]
enum Owner {
    None,
    Resource(usize),
    Call(usize),
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|other| other == name)
}

impl<'a> Declaration<'a> {
    fn dynamic_blocks(self, name: &str) -> impl Iterator<Item = &'a DynamicBlock<'a>> {
        let blocks = self
            .source
            .into_iter()
            .flat_map(|source| &source.dynamic_blocks);
        blocks.filter(move |block| {
            block
                .path
                .first()
                .is_some_and(|outermost| outermost == name)
        })
    }

    pub fn references(self, name: &str) -> Vec<&'a str> {
        let mut expressions = self
            .config
            .expressions
            .get(name)
            .map_or(Vec::new(), Argument::expressions);
        for block in self.dynamic_blocks(name) {
            expressions.extend(block.expressions.values().flat_map(Argument::expressions));
            expressions.push(&block.for_each);
        }
        expressions.into_iter().flat_map(Expression::uses).collect()
    }

    pub fn sets(self, name: &str) -> bool {
        self.config.expressions.contains_key(name) || self.dynamic_blocks(name).next().is_some()
    }
}

impl<'a> Index<'a> {
    pub fn step(&mut self, node: Node<'a>) -> Step<'a> {
        match node {
            Node::Reason(at) => self.reason(at),
            Node::Attribute(at, name, sort) => self.attribute(at, name, sort),
            Node::Source(at, name, want) => self.source(at, name, want),
            Node::Resource(scope, name, attribute, want) => {
                let all = self.resources.all(scope, name).iter();
                Step(
                    Combine::SameRoot,
                    all.map(|&at| Node::Source(at, attribute, want)).collect(),
                )
            }
            Node::Call(scope, name, output, want) => {
                let all = self.calls.all(scope, name).iter();
                Step(
                    Combine::SameRoot,
                    all.map(|&inner| Node::Output(inner, output, want))
                        .collect(),
                )
            }
            Node::Output(scope, Some(name), want) => {
                let output = self.config(scope).outputs.get(name);
                self.expression(
                    scope,
                    Owner::None,
                    output.and_then(|output| output.expression.as_ref()),
                    want,
                )
            }
            Node::Output(scope, None, want) => self.some_output(scope, want),
            Node::Local(scope, name, want) => {
                self.expression(scope, Owner::None, self.local(scope, name), want)
            }
            Node::Variable(scope, name, want) => {
                self.scopes[scope].caller.map_or(NOTHING, |(outer, call)| {
                    let argument = call.expressions.get(name).and_then(Argument::as_expression);
                    self.expression(outer, Owner::Call(scope), argument, want)
                })
            }
            Node::CallEach(scope, want) => {
                self.scopes[scope].caller.map_or(NOTHING, |(outer, call)| {
                    self.expression(outer, Owner::None, call.for_each.as_ref(), want)
                })
            }
            Node::ResourceEach(at, want) => self.declarations[at].map_or(NOTHING, |declaration| {
                self.expression(
                    declaration.scope,
                    Owner::None,
                    declaration.config.for_each.as_ref(),
                    want,
                )
            }),
        }
    }

    fn reason(&mut self, at: usize) -> Step<'a> {
        let (change, Some(declaration)) = (&self.changes[at], self.declarations[at]) else {
            return NOTHING;
        };
        let (attributes, listed) = if change.is_replaced {
            let triggers = declaration
                .source
                .map(|source| &source.lifecycle.replace_triggered_by);
            (&change.forcing[..], triggers.filter(|_| change.by_trigger))
        } else if change.is_read {
            (&change.unknown[..], Some(&declaration.config.depends_on))
        } else if change.is_new {
            return NOTHING;
        } else {
            (&change.changed[..], None)
        };
        let set = attributes.iter().filter(|name| declaration.sets(name));
        let mut inputs: Vec<_> = set
            .map(|name| Node::Attribute(at, name, self.sort(at, name)))
            .collect();
        let listed: Vec<_> = listed.into_iter().flatten().map(String::as_str).collect();
        let want = Want {
            key: declaration.key,
            ..Want::new(Sort::Any, "")
        };
        for is_loose in [false, true] {
            inputs.extend(self.follow(
                declaration.scope,
                Owner::None,
                &listed,
                Want { is_loose, ..want },
            ));
        }
        Step(Combine::FirstFound, inputs)
    }

    fn sort(&self, at: usize, name: &str) -> Sort {
        if has(&self.changes[at].unknown, name) {
            Sort::Unknown
        } else {
            Sort::Known
        }
    }

    fn attribute(&mut self, at: usize, name: &'a str, sort: Sort) -> Step<'a> {
        let Some(declaration) = self.declarations[at] else {
            return NOTHING;
        };
        let (references, want) = (declaration.references(name), Want::new(sort, name));
        let mut inputs = self.follow(declaration.scope, Owner::Resource(at), &references, want);
        if sort == Sort::Unknown {
            // An unknown value comes from somewhere, so failing the same key, another will do.
            let loose = Want {
                is_loose: true,
                ..want
            };
            inputs.extend(self.follow(declaration.scope, Owner::Resource(at), &references, loose));
            // A block's unknown part may be one that the provider computes.
            inputs.push(Node::Attribute(at, name, Sort::Known));
        }
        Step(Combine::FirstFound, inputs)
    }

    fn source(&self, at: usize, named: Option<&'a str>, want: Want<'a>) -> Step<'a> {
        let (change, Some(declaration)) = (&self.changes[at], self.declarations[at]) else {
            return NOTHING;
        };
        let part = want
            .part
            .filter(|part| has(&change.changed, part) || declaration.sets(part));
        let name = match (named.or(part), want.sort) {
            (Some(name), _) => name,
            // References stop at a computed index, so `a.b[count.index].id` names no attribute.
            (None, Sort::Known) => want.part.unwrap_or(want.target),
            (None, Sort::Unknown) if change.unknown.is_empty() => return NOTHING,
            (None, _) => return Step(Combine::RelayOrRoot(at), vec![Node::Reason(at)]),
        };
        let sort = self.sort(at, name);
        let explains = match want.sort {
            Sort::Any => true,
            Sort::Unknown => sort == Sort::Unknown,
            // The part that is used may be another one, which was edited by hand.
            Sort::Known => sort == Sort::Known && want.part.is_none_or(|part| part == name),
        };
        if !explains || !has(&change.changed, name) {
            return NOTHING;
        }
        let is_created = change.is_new && !change.is_replaced;
        if is_created || !declaration.sets(name) {
            return Step(Combine::RelayOrRoot(at), vec![Node::Reason(at)]);
        }
        // A read has no old value, so its arguments only look changed.
        let combine = if change.is_read && sort == Sort::Known {
            Combine::RelayOnly(at)
        } else {
            Combine::RelayOrRoot(at)
        };
        // An argument that is null, or has computed parts, is unknown because the object is new.
        let reason =
            (sort == Sort::Unknown && !has(&change.forcing, name)).then_some(Node::Reason(at));
        let attribute = Node::Attribute(at, name, sort);
        match reason {
            Some(reason) if declaration.references(name).is_empty() => Step(combine, vec![reason]),
            _ => Step(combine, vec![attribute]),
        }
    }

    /// `module.a[each.key].id` is listed as `module.a`, which leaves the output to be inferred.
    fn some_output(&self, scope: usize, want: Want<'a>) -> Step<'a> {
        let outputs = &self.config(scope).outputs;
        let output = |name| Node::Output(scope, Some(name), Want { part: None, ..want });
        if let Some(part) = want.part.filter(|part| outputs.contains_key(*part)) {
            return Step(Combine::FirstFound, vec![output(part)]);
        }
        let names = outputs.keys().map(String::as_str);
        let names = names.filter(|&name| want.sort != Sort::Known || name == want.target);
        Step(Combine::SameRoot, names.map(output).collect())
    }

    fn expression(
        &mut self,
        scope: usize,
        owner: Owner,
        expression: Option<&'a Expression<'a>>,
        want: Want<'a>,
    ) -> Step<'a> {
        Step(
            want.combine(),
            self.follow(
                scope,
                owner,
                &expression
                    .into_iter()
                    .flat_map(Expression::uses)
                    .collect::<Vec<_>>(),
                want,
            ),
        )
    }

    fn follow(
        &mut self,
        scope: usize,
        owner: Owner,
        references: &[&'a str],
        mut want: Want<'a>,
    ) -> Vec<Node<'a>> {
        let key = match owner {
            Owner::None => None,
            Owner::Resource(at) => self.declarations[at].and_then(|declaration| declaration.key),
            Owner::Call(inner) => self.scopes[inner].key,
        };
        let steps: Vec<_> = references.iter().map(|text| steps(text)).collect();
        let targets = || steps.iter().map(|steps| Target::of(steps));
        if targets().any(|target| matches!(target, Target::EachValue { .. } | Target::InstanceKey))
        {
            want.key = key.or(want.key);
        }
        let nodes = targets().filter_map(|target| match target {
            Target::Variable { name, path } => Some(Node::Variable(scope, name, want.under(path))),
            Target::Local { name, path } => Some(Node::Local(scope, name, want.under(path))),
            Target::EachValue { path } => {
                let want = Want {
                    key,
                    ..want.under(path).under(&["[]"])
                };
                match owner {
                    Owner::None => None,
                    Owner::Resource(at) => Some(Node::ResourceEach(at, want)),
                    Owner::Call(inner) => Some(Node::CallEach(inner, want)),
                }
            }
            Target::Module { call, key, path } => self.call(scope, call, key, path, want),
            Target::Resource { name, key, path } => {
                self.resource(scope, name, key, path.first().copied(), want)
            }
            Target::InstanceKey | Target::Other => None,
        });
        nodes.collect()
    }

    fn call(
        &mut self,
        scope: usize,
        name: &'a str,
        key: Option<&'a str>,
        path: &[&'a str],
        want: Want<'a>,
    ) -> Option<Node<'a>> {
        let (output, path) = path
            .split_first()
            .map_or((None, path), |(name, path)| (Some(*name), path));
        let call = self.config(scope).calls.get(name)?;
        if key.is_some() || call.for_each.is_none() && call.count.is_none() {
            return Some(Node::Output(
                self.enter(scope, name, key)?,
                output,
                want.under(path),
            ));
        }
        // The key is spent here. Without it, all who ask share one answer.
        let rest = Want { key: None, ..want };
        if want.key.is_none() || want.is_loose {
            return Some(Node::Call(scope, name, output, rest));
        }
        Some(Node::Output(
            self.enter(scope, name, want.key)?,
            output,
            rest,
        ))
    }

    fn resource(
        &self,
        scope: usize,
        name: ResourceName<'a>,
        key: Option<&'a str>,
        attribute: Option<&'a str>,
        want: Want<'a>,
    ) -> Option<Node<'a>> {
        let rest = Want {
            key: None,
            is_loose: false,
            ..want
        };
        let at = match self.resources.get(scope, name, key) {
            Some(at) => at,
            None if key.is_some() => return None,
            None if want.key.is_none() || want.is_loose => {
                return Some(Node::Resource(scope, name, attribute, rest));
            }
            None => self.resources.get(scope, name, want.key)?,
        };
        Some(Node::Source(at, attribute, rest))
    }
}
