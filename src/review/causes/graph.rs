//! The further questions that answer each question, found in the configuration.

use super::index::{Declaration, Index, Name};
use super::question::{Combine, Node, Sort, Step, Want};
use super::references::{collect, split_key, steps};
use crate::value::Value;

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

fn references<'a>(expression: &'a Value<'a>) -> Vec<&'a str> {
    let mut found = Vec::new();
    collect(expression, &mut found);
    found
}

impl<'a> Declaration<'a> {
    fn dynamic_blocks(self, name: &str) -> impl Iterator<Item = &'a Value<'a>> {
        let blocks = self.facts.at("dynamic_blocks").elements().iter();
        blocks.filter(move |block| {
            block.at("path").elements().first().and_then(Value::as_str) == Some(name)
        })
    }

    fn references(self, name: &str) -> Vec<&'a str> {
        let mut found = references(self.config.at("expressions").at(name));
        for block in self.dynamic_blocks(name) {
            collect(block.at("expressions"), &mut found);
            collect(block.at("for_each"), &mut found);
        }
        found
    }

    fn sets(self, name: &str) -> bool {
        self.config.at("expressions").get(name).is_some()
            || self.dynamic_blocks(name).next().is_some()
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
                let output = self.config(scope).at("outputs").at(name);
                self.expression(scope, Owner::None, output.at("expression"), want)
            }
            Node::Output(scope, None, want) => self.some_output(scope, want),
            Node::Local(scope, name, want) => {
                self.expression(scope, Owner::None, self.local(scope, name), want)
            }
            Node::Variable(scope, name, want) => {
                let inner = self.scopes[scope];
                let argument = inner.call.at("expressions").at(name);
                inner.parent.map_or(NOTHING, |outer| {
                    self.expression(outer, Owner::Call(scope), argument, want)
                })
            }
            Node::CallEach(scope, want) => {
                let inner = self.scopes[scope];
                let each = inner.call.at("for_each_expression");
                inner.parent.map_or(NOTHING, |outer| {
                    self.expression(outer, Owner::None, each, want)
                })
            }
            Node::ResourceEach(at, want) => self.declarations[at].map_or(NOTHING, |declaration| {
                self.expression(
                    declaration.scope,
                    Owner::None,
                    declaration.config.at("for_each_expression"),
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
            let triggers = declaration.facts.at("lifecycle").at("replace_triggered_by");
            (&change.forcing[..], change.by_trigger.then_some(triggers))
        } else if change.is_read {
            (
                &change.unknown[..],
                Some(declaration.config.at("depends_on")),
            )
        } else if change.is_new {
            return NOTHING;
        } else {
            (&change.changed[..], None)
        };
        let set = attributes.iter().filter(|name| declaration.sets(name));
        let mut inputs: Vec<_> = set
            .map(|name| Node::Attribute(at, name, self.sort(at, name)))
            .collect();
        let listed = listed.map_or(&[][..], Value::elements);
        let listed: Vec<_> = listed.iter().filter_map(Value::as_str).collect();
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
        let outputs = self.config(scope).at("outputs");
        let output = |name| Node::Output(scope, Some(name), Want { part: None, ..want });
        if let Some(part) = want.part.filter(|part| outputs.get(part).is_some()) {
            return Step(Combine::FirstFound, vec![output(part)]);
        }
        let names = outputs.members().iter().map(|(name, _)| &**name);
        let names = names.filter(|&name| want.sort != Sort::Known || name == want.target);
        Step(Combine::SameRoot, names.map(output).collect())
    }

    fn expression(
        &mut self,
        scope: usize,
        owner: Owner,
        expression: &'a Value<'a>,
        want: Want<'a>,
    ) -> Step<'a> {
        Step(
            want.combine(),
            self.follow(scope, owner, &references(expression), want),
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
        if references
            .iter()
            .any(|text| text.starts_with("each.") || *text == "count.index")
        {
            want.key = key.or(want.key);
        }
        let nodes = references.iter().filter_map(|text| match steps(text)[..] {
            ["var", name, ref path @ ..] => Some(Node::Variable(scope, name, want.under(path))),
            ["local", name, ref path @ ..] => Some(Node::Local(scope, name, want.under(path))),
            ["each", "value", ref path @ ..] => {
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
            ["module", name, ref path @ ..] => self.call(scope, name, path, want),
            ref steps => self.resource(scope, steps, want),
        });
        nodes.collect()
    }

    fn call(
        &mut self,
        scope: usize,
        name: &'a str,
        path: &[&'a str],
        want: Want<'a>,
    ) -> Option<Node<'a>> {
        let (key, path) = split_key(path);
        let (output, path) = path
            .split_first()
            .map_or((None, path), |(name, path)| (Some(*name), path));
        let call = self.config(scope).at("module_calls").get(name)?;
        let is_repeated = call
            .get("for_each_expression")
            .or(call.get("count_expression"))
            .is_some();
        if key.is_some() || !is_repeated {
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

    fn resource(&self, scope: usize, steps: &[&'a str], want: Want<'a>) -> Option<Node<'a>> {
        let (name, path) = Name::split(steps)?;
        let (key, path) = split_key(path);
        let attribute = path.first().copied();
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
