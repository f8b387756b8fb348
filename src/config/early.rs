//! Values that are known before any planning: variables, and locals made from them. A module's
//! `source` and `version`, and the `encryption` block, may use these.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::model::{Call, Module};
use crate::hcl::{Attribute, Constant, Defaults, Evaluator, Mention, Scope, Shape, Step};
use crate::limits::VALUE_DEPTH;
use crate::value::Value;

/// Where a module's variables get their values.
#[derive(Clone, Copy)]
pub(crate) enum Inputs<'a> {
    Root(&'a BTreeMap<String, Value<'a>>),
    /// The call, and the values of the module that makes it.
    Call(&'a Call, &'a Values<'a>),
}

/// One module's values, each worked out when it is first asked for.
pub(crate) struct Values<'a> {
    module: &'a Module,
    inputs: Inputs<'a>,
    /// By `var` or `local`, and name. `None` while it is being worked out, which ends cycles.
    known: RefCell<BTreeMap<(String, String), Option<Constant>>>,
}

impl<'a> Values<'a> {
    pub(crate) fn new(module: &'a Module, inputs: Inputs<'a>) -> Values<'a> {
        Values {
            module,
            inputs,
            known: RefCell::default(),
        }
    }

    /// An argument as text, empty if it is null. `None` if it needs more than these values.
    pub(crate) fn text(&self, argument: &Attribute, evaluator: &mut Evaluator) -> Option<String> {
        let text = self
            .value(argument, &Scope::new(), evaluator)?
            .convert(&Shape::String)?;
        Some(text.as_str().unwrap_or("").into())
    }

    /// An argument that may also use the names in `others`.
    pub(crate) fn value(
        &self,
        argument: &Attribute,
        others: &Scope,
        evaluator: &mut Evaluator,
    ) -> Option<Constant> {
        self.evaluate(argument, others, evaluator, 0)
    }

    fn evaluate(
        &self,
        argument: &Attribute,
        others: &Scope,
        evaluator: &mut Evaluator,
        depth: usize,
    ) -> Option<Constant> {
        // Each link of a chain of locals takes stack, and the last needs room for its own nesting.
        if depth > VALUE_DEPTH / 2 {
            return None;
        }
        let mut names = Vec::new();
        argument.value.mentions(&mut |mention| {
            if let Mention::Variable(root, [Step::Attribute(name), ..]) = mention {
                names.push((root.to_owned(), name.clone()));
            }
        });
        let mut roots: BTreeMap<String, BTreeMap<Arc<str>, Constant>> = BTreeMap::new();
        for (root, name) in names {
            if let Some(value) = self.get(&root, &name, evaluator, depth + 1) {
                roots.entry(root).or_default().insert(name.into(), value);
            }
        }
        let scope: Scope = roots
            .into_iter()
            .map(|(root, members)| (root, Constant::object(members)))
            .chain(others.clone())
            .collect();
        evaluator.evaluate(&argument.value, Some(&scope)).ok()
    }

    fn get(
        &self,
        root: &str,
        name: &str,
        evaluator: &mut Evaluator,
        depth: usize,
    ) -> Option<Constant> {
        let key = (root.to_owned(), name.to_owned());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        self.known.borrow_mut().insert(key.clone(), None);
        let value = match root {
            "var" => self.variable(name, evaluator, depth),
            "local" => self.evaluate(
                self.module.locals.get(name)?,
                &Scope::new(),
                evaluator,
                depth,
            ),
            _ => None,
        };
        self.known.borrow_mut().insert(key, value.clone());
        value
    }

    fn variable(&self, name: &str, evaluator: &mut Evaluator, depth: usize) -> Option<Constant> {
        let variable = self.module.variables.get(name)?;
        let given = match self.inputs {
            Inputs::Root(values) => values.get(name).map(Constant::from),
            Inputs::Call(call, caller) => match call.arguments.attribute(name) {
                Some(argument) => {
                    Some(caller.evaluate(argument, &Scope::new(), evaluator, depth)?)
                }
                None => None,
            },
        };
        match given {
            Some(given) => variable
                .constraint
                .conform(&given, Defaults::Apply, evaluator)
                .ok()?,
            None => variable.default.clone(),
        }
    }
}
