//! The rules and functions of all the files, and the paths under `data` that name them.

use std::collections::BTreeMap;

use regorus::Value;
use regorus::unstable::{Expr, Module, Ref, Rule, RuleHead};

use super::sources::Place;
use super::workarounds::rewrite::MARK;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Single,
    Set,
    Object,
    Function(usize),
}

/// One rule as it is written. Several may have the same path.
pub struct Definition<'a> {
    pub module: &'a Module,
    pub rule: &'a Rule,
    pub place: Place,
    /// The package, and then the rule's name up to its first part that isn't a string.
    pub path: Vec<String>,
    package_length: usize,
    /// The rest of the name.
    pub keys: Vec<Step<'a>>,
    pub kind: Kind,
}

impl Definition<'_> {
    pub fn package(&self) -> &[String] {
        &self.path[..self.package_length]
    }

    pub fn name(&self) -> &[String] {
        &self.path[self.package_length..]
    }
}

/// A part of a reference after its start.
#[derive(Clone)]
pub enum Step<'a> {
    Name(String),
    Index(&'a Expr),
}

/// Splits `a.b[c]` into `a` and its steps.
pub fn split(mut expr: &Expr) -> (&Expr, Vec<Step<'_>>) {
    let mut steps = Vec::new();
    loop {
        match expr {
            Expr::RefDot { refr, field, .. } => {
                steps.push(Step::Name(field.0.text().into()));
                expr = refr;
            }
            Expr::RefBrack { refr, index, .. } => {
                steps.push(match &**index {
                    Expr::String {
                        value: Value::String(name),
                        ..
                    } => Step::Name(name.to_string()),
                    other => Step::Index(other),
                });
                expr = refr;
            }
            _ => break,
        }
    }
    steps.reverse();
    (expr, steps)
}

/// The name that a reference starts with, without the mark that `syntax` gives a keyword.
pub fn start_name(start: &Expr) -> &str {
    let text = start.span().text();
    text.strip_suffix(MARK).unwrap_or(text)
}

/// The names that a reference starts with, and the steps after them.
pub fn names(expr: &Expr) -> (Vec<String>, Vec<Step<'_>>) {
    let (start, mut steps) = split(expr);
    let mut names = vec![start_name(start).to_owned()];
    while let Some(Step::Name(name)) = steps.first() {
        names.push(name.clone());
        steps.remove(0);
    }
    (names, steps)
}

pub struct Definitions<'a> {
    pub all: Vec<Definition<'a>>,
    pub by_path: BTreeMap<Vec<String>, Vec<usize>>,
    pub modules: &'a [Ref<Module>],
}

impl<'a> Definitions<'a> {
    pub fn of(modules: &'a [Ref<Module>]) -> Result<Self> {
        let mut all: Vec<Definition> = Vec::new();
        let mut by_path: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for module in modules {
            for rule in &module.policy {
                let new = define(module, rule);
                let same = by_path.entry(new.path.clone()).or_default();
                if let Some(first) = same.first().map(|&index| &all[index])
                    && first.kind != new.kind
                {
                    let (name, place) = (new.path.join("."), &first.place);
                    return Err(new
                        .place
                        .error(format!("{name} conflicts with its definition at {place}")));
                }
                same.push(all.len());
                all.push(new);
            }
        }
        Ok(Self {
            all,
            by_path,
            modules,
        })
    }

    /// The paths that start with `prefix`, each with its definitions.
    pub fn under<'b>(
        &'b self,
        prefix: &'b [String],
    ) -> impl Iterator<Item = (&'b Vec<String>, &'b Vec<usize>)> {
        self.by_path
            .range(prefix.to_vec()..)
            .take_while(move |(path, _)| path.starts_with(prefix))
    }

    /// The first definition of the function at `path`, and how many arguments it takes.
    pub fn function(&self, path: &[String]) -> Option<(usize, usize)> {
        let first = self.by_path.get(path)?[0];
        match self.all[first].kind {
            Kind::Function(arity) => Some((first, arity)),
            _ => None,
        }
    }

    /// The rules that a reference to `data` may read, each as its first definition.
    pub fn read_by(&self, steps: &[Step]) -> Vec<usize> {
        let known: Vec<_> = steps
            .iter()
            .map_while(|step| match step {
                Step::Name(name) => Some(name.clone()),
                Step::Index(_) => None,
            })
            .collect();
        let above = (1..known.len()).filter_map(|end| self.by_path.get_key_value(&known[..end]));
        let fits = |(name, step): (&String, &Step)| !matches!(step, Step::Name(own) if own != name);
        above
            .chain(self.under(&known))
            .filter(|(path, _)| path.iter().zip(steps).all(fits) && self.function(path).is_none())
            .map(|(_, indexes)| indexes[0])
            .collect()
    }
}

fn define<'a>(module: &'a Module, rule: &'a Rule) -> Definition<'a> {
    let (span, refr, kind) = match rule {
        Rule::Default {
            span, refr, args, ..
        } if args.is_empty() => (span, refr, Kind::Single),
        Rule::Default {
            span, refr, args, ..
        } => (span, refr, Kind::Function(args.len())),
        Rule::Spec { span, head, .. } => match head {
            RuleHead::Compr { refr, .. } => (span, refr, Kind::Single),
            // `f()` is another way to write `f`.
            RuleHead::Func { refr, args, .. } if args.is_empty() => (span, refr, Kind::Single),
            RuleHead::Func { refr, args, .. } => (span, refr, Kind::Function(args.len())),
            RuleHead::Set {
                refr, key: None, ..
            } => (span, refr, Kind::Single),
            RuleHead::Set { refr, .. } => (span, refr, Kind::Set),
        },
    };
    let (mut path, _) = names(&module.package.refr);
    let package_length = path.len();
    let (name, keys) = names(refr);
    path.extend(name);
    Definition {
        module,
        rule,
        place: Place::of(span),
        path,
        package_length,
        kind: if keys.is_empty() { kind } else { Kind::Object },
        keys,
    }
}
