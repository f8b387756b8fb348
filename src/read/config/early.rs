//! Values that are known before any planning: variables, paths, the workspace, and what locals and
//! functions make of them. A module's `source` and `version`, the backend and the `encryption`
//! block may use these.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::directory::Directory;
use super::model::{Call, Module};
use crate::hcl::{Attribute, Constant, Defaults, Evaluator, Gap, Mention, Scope, Step};
use crate::limits::VALUE_DEPTH;
use crate::value::{Type, Value};

/// A value, or why there is none, in words that hold no value.
pub(crate) type Early<T = Constant> = Result<T, String>;

/// Where a module's variables get their values.
#[derive(Clone, Copy)]
pub(crate) enum Inputs<'a> {
    /// A saved plan has no directory: it may be a stranger's, so it learns nothing of this machine.
    Root(&'a BTreeMap<String, Value<'a>>, Option<&'a Directory<'a>>),
    /// The call, and the values of the module that makes it.
    Call(&'a Call, &'a Values<'a>),
}

/// One module's values, each worked out when it is first asked for.
pub(crate) struct Values<'a> {
    module: &'a Module,
    /// `path.module`.
    path: &'a str,
    inputs: Inputs<'a>,
    root: Option<&'a Directory<'a>>,
    /// By root, such as `var`, and name. An error while it is being worked out, which ends cycles.
    known: RefCell<BTreeMap<(String, String), Early>>,
}

impl<'a> Values<'a> {
    pub(crate) fn new(module: &'a Module, path: &'a str, inputs: Inputs<'a>) -> Values<'a> {
        Values {
            module,
            path,
            inputs,
            root: match inputs {
                Inputs::Root(_, root) => root,
                Inputs::Call(_, caller) => caller.root,
            },
            known: RefCell::default(),
        }
    }

    /// An argument as text, empty if it is null.
    pub(crate) fn text(&self, argument: &Attribute, evaluator: &mut Evaluator) -> Early<String> {
        let value = self.value(argument, &Scope::new(), evaluator)?;
        let text = value.convert(&Type::String).ok_or("it is not a string")?;
        Ok(text.as_str().unwrap_or("").into())
    }

    /// An argument that may also use the names in `others`.
    pub(crate) fn value(
        &self,
        argument: &Attribute,
        others: &Scope,
        evaluator: &mut Evaluator,
    ) -> Early {
        self.evaluate(argument, others, evaluator, 0)
    }

    fn evaluate(
        &self,
        argument: &Attribute,
        others: &Scope,
        evaluator: &mut Evaluator,
        depth: usize,
    ) -> Early {
        // Each link of a chain of locals takes stack, and the last needs room for its own nesting.
        if depth > VALUE_DEPTH / 2 {
            return Err("its chain of locals and variables is longer than the limit".into());
        }
        let mut names = Vec::new();
        argument.value.mentions(&mut |mention| {
            if let Mention::Variable(root, [Step::Attribute(name), ..]) = mention
                && !others.contains_key(root)
            {
                names.push((root.to_owned(), name.clone()));
            }
        });
        let mut roots: BTreeMap<String, BTreeMap<Arc<str>, Constant>> = BTreeMap::new();
        let mut missing = None;
        for (root, name) in names {
            // Unknown and not absent, or `try` would pass over a variable that is merely unset.
            let value = self.get(&root, &name, evaluator, depth + 1);
            let value = value.unwrap_or_else(|cause| {
                missing.get_or_insert(cause);
                Constant::UNKNOWN
            });
            roots.entry(root).or_default().insert(name.into(), value);
        }
        let scope: Scope = roots
            .into_iter()
            .map(|(root, members)| (root, Constant::object(members)))
            .chain(others.clone())
            .collect();
        let directory = self.root.map(|root| root.path);
        let files = directory.map(super::LocalFiles);
        let value = evaluator.compute(&argument.value, &scope, files.as_ref().map(|it| it as _));
        value.map_err(|gap| match gap {
            Gap::Unknown => missing.unwrap_or("it is not known before planning".into()),
            Gap::Fault(cause) if depth == 0 => cause,
            Gap::Fault(cause) => {
                let (file, line) = (&argument.place.source.name, argument.place.line());
                format!("{cause}, at {}:{line}", file.escape_debug())
            }
        })
    }

    fn get(&self, root: &str, name: &str, evaluator: &mut Evaluator, depth: usize) -> Early {
        let key = (root.to_owned(), name.to_owned());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let cycle = format!("`{root}.{name}` depends on itself");
        self.known.borrow_mut().insert(key.clone(), Err(cycle));
        let value = match (root, name, self.root) {
            ("var", ..) => self.variable(name, evaluator, depth),
            ("local", ..) => match self.module.locals.get(name) {
                Some(local) => self.evaluate(local, &Scope::new(), evaluator, depth),
                None => Err(format!("`local.{name}` is not declared")),
            },
            ("path", "module", _) => Ok(Constant::string(self.path)),
            ("path", "root", _) => Ok(Constant::string(".")),
            ("path", "cwd", Some(directory)) => as_constant(directory.absolute()),
            ("terraform" | "tofu", "workspace", Some(directory)) => {
                as_constant(directory.workspace())
            }
            _ => Err(format!("`{root}.{name}` is not known before planning")),
        };
        self.known.borrow_mut().insert(key, value.clone());
        value
    }

    fn variable(&self, name: &str, evaluator: &mut Evaluator, depth: usize) -> Early {
        let variable = self.module.variables.get(name);
        let variable = variable.ok_or_else(|| format!("`var.{name}` is not declared"))?;
        let (given, advice) = match self.inputs {
            Inputs::Root(values, _) => (
                values.get(name).map(Constant::from),
                "with -var, -var-file or TF_VAR_NAME",
            ),
            Inputs::Call(call, caller) => {
                let argument = call.arguments.attribute(name);
                let given = argument.map(|it| caller.evaluate(it, &Scope::new(), evaluator, depth));
                (given.transpose()?, "in the module's call")
            }
        };
        let unset = || format!("`var.{name}` is not set; set it {advice}");
        let Some(given) = given else {
            return variable.default.clone().ok_or_else(unset);
        };
        let value = variable
            .constraint
            .conform(&given, Defaults::Apply, evaluator)
            .map_err(|failure| failure.message())?;
        value.ok_or_else(|| format!("`var.{name}` does not fit its type; set it {advice}"))
    }
}

fn as_constant(text: crate::Result<String>) -> Early {
    Ok(Constant::string(&text.map_err(|error| error.to_string())?))
}
