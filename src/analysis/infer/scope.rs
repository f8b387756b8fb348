//! Gives an expression the values that it names: variables, locals, resources and modules.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::instances::within;
use super::nodes::{Known, Needs, Node, Owner, Parts};
use super::{Inferrer, Sources};
use crate::address::{Key, ModulePath};
use crate::hcl::{Constant, Defaults, Evaluator, Expression, Files, Mention, Scope, Step};
use crate::limits::INFERENCE_WORK;
use crate::read::config::{self, CalledModule, Meta};
use crate::value::Value;

/// Where an expression is written.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    /// The module instance.
    pub module: &'s str,
    pub called: &'s CalledModule,
    /// The block whose `each` and `count` it may use, and the instance's key.
    pub instance: Option<(&'s Owner, &'s Key<'s>)>,
}

impl Site<'_> {
    fn meta(&self, owner: &Owner) -> Option<&Meta> {
        let module = &self.called.module;
        match owner {
            Owner::Resource(address) => module.resource(address).map(|it| &it.meta),
            Owner::Call(name) => module.calls.get(name).map(|it| &it.meta),
        }
    }
}

impl Inferrer<'_> {
    pub(super) fn site<'s>(&'s self, module: &'s str) -> Option<Site<'s>> {
        let root = &(*self.sources.as_ref()?.config).borrow().root;
        let calls = ModulePath::parse(module).ok()?.calls;
        let called = calls
            .iter()
            .try_fold(root, |outer, it| outer.children.get(it.name))?;
        Some(Site {
            module,
            called,
            instance: None,
        })
    }

    pub(super) fn compute(&self, node: &Node, needs: &mut Needs) -> Known {
        let value = match node {
            Node::Attribute(address, name) => return self.attribute(address, name, needs),
            Node::Variable(module, name) => self.variable(module, name, needs),
            Node::Local(module, name) => self.site(module).and_then(|site| {
                Some(self.evaluate(site, &site.called.module.locals.get(name)?.value, needs))
            }),
            Node::Output(module, name) => self.site(module).and_then(|site| {
                let output = site.called.module.outputs.get(name)?;
                needs.is_secret |= output.notes.sensitive || output.notes.ephemeral;
                Some(self.evaluate(site, &output.value.value, needs))
            }),
            Node::Repetition(module, owner) => self.site(module).and_then(|site| {
                let meta = site.meta(owner)?;
                Some(self.evaluate(
                    site,
                    &meta.count.as_ref().or(meta.for_each.as_ref())?.value,
                    needs,
                ))
            }),
            Node::Block(module, owner, parts) => self
                .site(module)
                .and_then(|site| self.block(site, owner, parts, needs)),
        };
        needs.derived(value.unwrap_or(Constant::UNKNOWN))
    }

    pub(super) fn root_output(&self, name: &str, needs: &mut Needs) -> Known {
        let value = needs.get(Node::Output(String::new(), name.into()));
        needs.derived(value)
    }

    fn evaluate(&self, site: Site, expression: &Expression, needs: &mut Needs) -> Constant {
        let scope = self.scope(site, &[expression], needs);
        match needs.is_met() {
            true => self.evaluator().infer(expression, &scope, self.files()),
            false => Constant::UNKNOWN,
        }
    }

    pub(super) fn evaluator(&self) -> Evaluator {
        config::evaluator(self.dialect).limited_to(INFERENCE_WORK)
    }

    pub(super) fn files(&self) -> Option<&dyn Files> {
        Some(&**self.sources.as_ref()?.files.as_ref()?)
    }

    fn variable(&self, module: &str, name: &str, needs: &mut Needs) -> Option<Constant> {
        let variable = self.site(module)?.called.module.variables.get(name)?;
        needs.is_secret |= variable.notes.sensitive || variable.notes.ephemeral;
        let calls = ModulePath::parse(module).ok()?.calls;
        let given = match calls.split_last() {
            // The apply may give it another value, and the plan doesn't store it.
            None if variable.notes.ephemeral => return None,
            None => self.variables.get(name).cloned(),
            Some((call, outer)) => {
                let owner = Owner::Call(call.name.into());
                let caller = Site {
                    instance: Some((&owner, &call.key)),
                    ..self.site(outer.last().map_or("", |it| it.path))?
                };
                let argument = caller
                    .called
                    .module
                    .calls
                    .get(call.name)?
                    .arguments
                    .attribute(name);
                argument.map(|it| self.evaluate(caller, &it.value, needs))
            }
        };
        let takes_default = !variable.is_nullable && variable.default.is_some();
        match given {
            None => variable.default.clone(),
            Some(Constant::Null(_)) if takes_default => variable.default.clone(),
            Some(given) if takes_default && !given.is_never_null() => None,
            Some(given) => {
                (variable
                    .constraint
                    .conform(&given, Defaults::Apply, &mut self.evaluator()))
                .ok()?
            }
        }
    }

    /// A resource block's or a module call's value: one object, or a list or a map of them.
    fn block(
        &self,
        site: Site,
        owner: &Owner,
        parts: &Parts,
        needs: &mut Needs,
    ) -> Option<Constant> {
        let meta = site.meta(owner)?;
        let is_repeated = meta.count.is_some() || meta.for_each.is_some();
        let mut objects = Vec::new();
        match owner {
            Owner::Resource(block) => {
                needs.is_secret |= block.starts_with("ephemeral.");
                let instances = self.instances.of_block(site.module, block);
                let is_whole = !(is_repeated && self.instances.is_partial)
                    || self
                        .keys(site, owner, needs)?
                        .iter()
                        .eq(instances.iter().map(|it| &it.0));
                (is_whole && !block.starts_with("ephemeral.")).then_some(())?;
                for (key, address) in instances {
                    let all = self.instances.get(address)?.after().members();
                    let names = all.iter().map(|(name, _)| &**name);
                    let object = object(names, parts, |name| {
                        needs.get(Node::Attribute(address.clone(), name.into()))
                    });
                    objects.push((key.clone(), object));
                }
            }
            Owner::Call(call) => {
                // OpenTofu's `enabled` may leave no instance.
                meta.lifecycle.attributes.is_empty().then_some(())?;
                let outputs = &site.called.children.get(call)?.module.outputs;
                let keys = if is_repeated {
                    self.keys(site, owner, needs)?
                } else {
                    vec![Key::None]
                };
                for key in keys {
                    let inner = within(
                        site.module,
                        &format!("module.{call}{}", key.suffix(self.dialect)),
                    );
                    let names = outputs.keys().map(String::as_str);
                    objects.push((
                        key,
                        object(names, parts, |name| {
                            needs.get(Node::Output(inner.clone(), name.into()))
                        }),
                    ));
                }
            }
        }
        let objects = objects.into_iter();
        if meta.for_each.is_some() {
            let members = objects.map(|(key, object)| match key {
                Key::String(key) => Some((Arc::from(&*key), object)),
                _ => None,
            });
            Some(Constant::object(members.collect::<Option<_>>()?))
        } else if meta.count.is_some() {
            let items = objects
                .zip(0..)
                .map(|((key, object), at)| (key == Key::Int(at)).then_some(object));
            Some(Constant::tuple(items.collect::<Option<_>>()?))
        } else {
            objects.map(|(_, object)| object).next()
        }
    }

    /// The keys that `count` or `for_each` gives. They are no secret, since addresses have them.
    fn keys(&self, site: Site, owner: &Owner, needs: &mut Needs) -> Option<Vec<Key<'static>>> {
        let was_secret = needs.is_secret;
        let repetition = needs.get(Node::Repetition(site.module.into(), owner.clone()));
        needs.is_secret = was_secret;
        let key = |text: &str| Key::String(text.to_owned().into());
        match &repetition {
            Constant::Mapping(_, members) => Some(members.keys().map(|it| key(it)).collect()),
            Constant::Sequence(_, items) => items.iter().map(|it| it.as_str().map(key)).collect(),
            count => {
                let count = count
                    .convert(&crate::value::Type::Number)?
                    .to_value()?
                    .as_i64()?;
                (count <= INFERENCE_WORK as i64).then(|| (0..count).map(Key::Int).collect())
            }
        }
    }

    /// What the expressions name. Of a resource or a module, it has only the parts that they use.
    pub(super) fn scope(
        &self,
        site: Site,
        expressions: &[&Expression],
        needs: &mut Needs,
    ) -> Scope {
        let mut values: BTreeMap<Vec<Arc<str>>, Constant> = BTreeMap::new();
        let mut blocks: BTreeMap<Vec<Arc<str>>, (Owner, Parts)> = BTreeMap::new();
        let mut mention = |mention: Mention<'_>| {
            let (root, steps) = match mention {
                Mention::Variable(root, steps) => (root, steps),
                Mention::Function(name) => {
                    return needs.is_secret |= name.trim_start_matches("core::") == "sensitive";
                }
            };
            let length = if matches!(root, "data" | "ephemeral") {
                2
            } else {
                1
            };
            let names = steps.iter().take(length).map_while(name_of);
            let path = Vec::from_iter([root].into_iter().chain(names).map(Arc::<str>::from));
            if path.len() <= length {
                return;
            }
            let owner = match root {
                "var" | "local" | "each" | "count" | "path" | "terraform" | "tofu" => {
                    let value = self.named(site, root, &path[1], needs);
                    return drop(values.insert(path, value.unwrap_or(Constant::UNKNOWN)));
                }
                "module" => Owner::Call(path[1].to_string()),
                _ => Owner::Resource(path.join(".")),
            };
            if let Some(meta) = site.meta(&owner) {
                let (_, parts) = blocks.entry(path).or_insert((owner, Some(Vec::new())));
                match (part_used(meta, &steps[length..]), &mut *parts) {
                    (Some(part), Some(parts)) => parts.push(part.into()),
                    _ => *parts = None,
                }
            }
        };
        expressions
            .iter()
            .for_each(|it| it.mentions_with_all_steps(&mut mention));
        for (path, (owner, mut parts)) in blocks {
            if let Some(parts) = &mut parts {
                parts.sort();
                parts.dedup();
            }
            values.insert(
                path,
                needs.get(Node::Block(site.module.into(), owner, parts)),
            );
        }
        let roots = nested(&Vec::from_iter(values), 0).into_iter();
        roots
            .map(|(root, value)| (root.to_string(), value))
            .collect()
    }

    fn named(&self, site: Site, root: &str, name: &str, needs: &mut Needs) -> Option<Constant> {
        let Sources { workspace, .. } = self.sources.as_ref()?;
        Some(match (root, name) {
            ("var", _) => needs.get(Node::Variable(site.module.into(), name.into())),
            ("local", _) => needs.get(Node::Local(site.module.into(), name.into())),
            ("each", "key") | ("count", "index") => {
                Constant::from(&site.instance?.1.to_value().unwrap_or(Value::Null))
            }
            ("each", "value") => {
                let (owner, Key::String(key)) = site.instance? else {
                    return None;
                };
                match needs.get(Node::Repetition(site.module.into(), owner.clone())) {
                    Constant::Mapping(_, members) => members.get(&**key)?.clone(),
                    Constant::Sequence(..) => Constant::string(key),
                    _ => return None,
                }
            }
            ("path", "module") if !site.called.directory.is_empty() => {
                Constant::string(&site.called.directory)
            }
            ("path", "module" | "root") => Constant::string("."),
            ("terraform" | "tofu", "workspace") => Constant::string(workspace.as_ref()?),
            _ => return None,
        })
    }
}

fn object<'n>(
    names: impl Iterator<Item = &'n str>,
    parts: &Parts,
    mut get: impl FnMut(&str) -> Constant,
) -> Constant {
    let used = names.filter(|name| {
        parts
            .as_ref()
            .is_none_or(|parts| parts.iter().any(|it| it == name))
    });
    Constant::object(used.map(|name| (name.into(), get(name))).collect())
}

fn name_of(step: &Step) -> Option<&str> {
    match step {
        Step::Attribute(name) => Some(name),
        Step::Key(key) => key.as_str(),
        Step::Index(_) | Step::Splat(_) => None,
    }
}

/// The one attribute or output that the steps after a block's name pick, such as `arn` in `[0].arn`.
fn part_used<'s>(meta: &Meta, steps: &'s [Step]) -> Option<&'s str> {
    match steps {
        [Step::Splat(each), ..] => name_of(each.first()?).filter(|_| meta.for_each.is_none()),
        [_, part, ..] if meta.count.is_some() || meta.for_each.is_some() => name_of(part),
        [part, ..] if meta.count.is_none() && meta.for_each.is_none() => name_of(part),
        _ => None,
    }
}

/// Makes objects of values that are sorted by their paths, from one depth on.
fn nested(values: &[(Vec<Arc<str>>, Constant)], depth: usize) -> BTreeMap<Arc<str>, Constant> {
    let members = values
        .chunk_by(|a, b| a.0[depth] == b.0[depth])
        .map(|alike| {
            let (path, value) = &alike[0];
            let value = match path.len() == depth + 1 {
                true => value.clone(),
                false => Constant::object(nested(alike, depth + 1)),
            };
            (path[depth].clone(), value)
        });
    members.collect()
}
