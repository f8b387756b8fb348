//! Writes each rule again, in the part of Rego v1 on which regorus and OPA agree.
//!
//! Imports and the names of rules become paths under `data`, since regorus shares imports between
//! a package's files. Each variable gets a name of its own, so that none hides another.

mod statements;
mod terms;

use std::collections::{BTreeMap, BTreeSet};

use regorus::unstable::{Expr, Query, Ref, Rule, RuleBody, RuleHead, Span};

use crate::analysis::rego::definitions::{Definition, Definitions, Kind, Step, names};
use crate::analysis::rego::sources::Place;
use crate::error::{Error, Result};

/// Comes before the number that makes a name unique.
pub const MARK: &str = "__tfjson";

/// A line of rewritten Rego, and where it came from.
pub type Line = (String, Place);

/// A reference that starts from `input` or `data`.
pub struct Read {
    /// With `None` for a step that isn't a constant string.
    pub path: Vec<Option<String>>,
    pub place: Place,
    pub is_negated: bool,
}

#[derive(Default)]
pub struct Rewritten {
    pub reads: Vec<Read>,
    /// The targets of its `with` modifiers.
    pub replaced: Vec<Vec<String>>,
    pub lines: Vec<Line>,
    /// The first definitions of the rules and functions that it uses.
    pub uses: BTreeSet<usize>,
    /// Something that OPA may have and we don't. It matters only if the rule is to run.
    pub lacks: Option<Error>,
}

/// Where the rule with this first definition is written: the package, and its name there. A
/// name can't start with a keyword, so `not.allowed` is `allowed` in a package that ends in `not`.
pub fn home<'a>(first: &'a Definition) -> (&'a [String], &'a [String]) {
    let keywords = first.name().iter().position(|name| is_word(name));
    let is_function = matches!(first.kind, Kind::Function(_));
    let keywords = keywords.filter(|_| !is_function).unwrap_or(0);
    first.path.split_at(first.package().len() + keywords)
}

/// The paths that are objects even when no rule puts anything in them, each as a package and a
/// line for it.
pub fn empty_objects(definitions: &Definitions) -> Vec<(Vec<String>, Line)> {
    let packages = definitions.modules.iter().map(|module| {
        let place = Place::of(&module.package.span);
        (names(&module.package.refr).0, (String::new(), place))
    });
    let mut found: Vec<_> = packages.collect();
    let mut seen = BTreeSet::new();
    for (path, indexes) in &definitions.by_path {
        let first = &definitions.all[indexes[0]];
        let object = &path[..path.len() - usize::from(first.kind != Kind::Object)];
        // Under a rule with keys, such as `p[k]`, only results make objects.
        let is_under_rule =
            (1..path.len()).any(|end| definitions.by_path.contains_key(&path[..end]));
        if object == first.package() || is_under_rule || !seen.insert(object) {
            continue;
        }
        let names = &object[first.package().len()..];
        let keywords = names.iter().take_while(|name| !is_word(name)).count();
        let (package, name) = object.split_at(first.package().len() + keywords);
        let line = name.split_first().map(|(start, rest)| {
            format!(
                "{}[key] := 0 if {{ some key in [] }}",
                path_text(start, rest)
            )
        });
        found.push((
            package.to_vec(),
            (line.unwrap_or_default(), first.place.clone()),
        ));
    }
    found
}

/// Rewrites the definitions that share a path.
pub fn rule(definitions: &Definitions, indexes: &[usize]) -> Result<Rewritten> {
    let mut rewritten = Rewritten::default();
    for &index in indexes {
        let mut writer = Writer {
            definitions,
            definition: &definitions.all[index],
            out: &mut rewritten,
            names_as_keys: &[],
            scopes: Vec::new(),
            variables: 0,
            implicit: BTreeMap::new(),
            unset: BTreeSet::new(),
            names_wildcards: false,
            modifiers: String::new(),
            undeclared: BTreeMap::new(),
            bound: BTreeSet::new(),
        };
        writer.definition(indexes[0])?;
        // regorus would notice only on a plan that reaches the variable.
        if let Some((name, place)) = writer
            .undeclared
            .iter()
            .find(|(name, _)| !writer.bound.contains(*name))
        {
            return Err(place.error(format!("the variable `{name}` is unsafe: nothing sets it")));
        }
    }
    Ok(rewritten)
}

/// Takes the marks off the names in an error.
pub fn original_names(text: &str) -> String {
    let mut parts = text.split(MARK);
    let first = parts.next();
    let rest = parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    first.into_iter().chain(rest).collect()
}

/// `start.a["b-c"]`.
pub fn path_text(start: &str, names: &[String]) -> String {
    names
        .iter()
        .fold(start.to_owned(), |text, name| text + &step_text(name))
}

pub fn is_keyword(name: &str) -> bool {
    let keywords =
        "as contains default else every false if import in not null package some true with";
    keywords.split(' ').any(|keyword| keyword == name)
}

/// Whether it can stand without quotes.
fn is_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_keyword(name)
}

fn step_text(name: &str) -> String {
    if is_word(name) {
        format!(".{name}")
    } else {
        format!("[{}]", serde_json::Value::from(name))
    }
}

/// A v0 function may have a name that v1 keeps for itself, such as `contains`.
fn function_name(definition: &Definition, first: usize) -> String {
    format!("{}{MARK}{first}", definition.name()[0])
}

struct Writer<'a> {
    definitions: &'a Definitions<'a>,
    definition: &'a Definition<'a>,
    out: &'a mut Rewritten,
    /// The last parts of the rule's name, if they are to be written as keys that the body sets.
    names_as_keys: &'a [String],
    /// The new names of the declared variables, innermost last.
    scopes: Vec<BTreeMap<String, String>>,
    variables: usize,
    /// The new names of the variables that nothing declares, in this branch.
    implicit: BTreeMap<String, String>,
    /// The new names of those that `some` declares without a value.
    unset: BTreeSet<String>,
    /// Whether `_` is to get a name, because the term will be written twice.
    names_wildcards: bool,
    /// The `with` modifiers of the statement being written.
    modifiers: String,
    /// The variables that nothing declares, and those that something may bind.
    undeclared: BTreeMap<String, Place>,
    bound: BTreeSet<String>,
}

impl<'a> Writer<'a> {
    fn line(&mut self, span: &Span, text: String) {
        self.out.lines.push((text, Place::of(span)));
    }

    /// regorus runs statements in the order of their variables' names, so the number comes first.
    fn fresh(&mut self, name: &str) -> String {
        self.variables += 1;
        format!("{MARK}{:06}{name}", self.variables)
    }

    fn definition(&mut self, first: usize) -> Result<()> {
        let definition = self.definition;
        // Another definition may be in another package, with a shorter or a longer name.
        let leader = &self.definitions.all[first];
        let (package, mut name) = home(leader);
        // Beside `p[k]`, `p.a contains x` with no result must leave no empty set at `a`.
        if matches!(definition.kind, Kind::Set | Kind::Object) {
            let is_rule = |end: &usize| {
                self.definitions
                    .by_path
                    .contains_key(&leader.path[..package.len() + end])
            };
            let end = (1..name.len()).find(is_rule).unwrap_or(name.len());
            (name, self.names_as_keys) = name.split_at(end);
        }
        let name = match definition.kind {
            Kind::Function(_) => function_name(leader, first),
            _ => path_text(&name[0], &name[1..]),
        };
        match definition.rule {
            Rule::Default {
                span, args, value, ..
            } => {
                let value = self.term(value)?;
                let args = parenthesised(&vec!["_".into(); args.len()]);
                self.line(span, format!("default {name}{args} := {value}"));
            }
            Rule::Spec { span, head, bodies } if bodies.is_empty() => {
                self.branch(&name, span, head, None)?
            }
            Rule::Spec { span, head, bodies } => {
                for body in bodies {
                    self.branch(&name, span, head, Some(body))?;
                }
            }
        }
        Ok(())
    }

    /// One body with its head. The head's terms move to the end of the body: where one is
    /// undefined, regorus drops the results that the rule has so far, and skips its `else`.
    fn branch(
        &mut self,
        name: &str,
        span: &Span,
        head: &'a RuleHead,
        body: Option<&'a RuleBody>,
    ) -> Result<()> {
        let (args, operator, mut value): (&[Ref<Expr>], _, _) = match head {
            RuleHead::Compr { assign, .. } => (&[], ":=", assign.as_ref().map(|it| &it.value)),
            RuleHead::Func { args, assign, .. } => {
                (args, ":=", assign.as_ref().map(|it| &it.value))
            }
            RuleHead::Set { key: None, .. } => (&[], ":=", None),
            RuleHead::Set { key, .. } => (&[], "contains", key.as_ref()),
        };
        let otherwise = body.filter(|body| body.is_else);
        if let Some(body) = otherwise {
            value = body.assign.as_ref().map(|assign| &assign.value);
        }
        let heading = self.out.lines.len();
        self.line(otherwise.map_or(span, |body| &body.span), String::new());

        // Each branch numbers its arguments alike, so an `else` sees the same names.
        self.variables = 0;
        self.implicit.clear();
        self.unset.clear();
        self.scopes = vec![BTreeMap::new()];
        let mut arguments = Vec::new();
        for arg in args {
            self.declare_pattern(arg);
        }
        for arg in args {
            let variable = self.receiver(arg, &arguments)?;
            arguments.push(variable);
        }
        let query: Option<&Query> = body.map(|body| &*body.query);
        self.body(query)?;

        let mut target = format!("{name}{}", parenthesised(&arguments));
        for name in self.names_as_keys {
            let name = serde_json::Value::from(name.as_str()).to_string();
            target += &format!("[{}]", self.hold(span, &name, ""));
        }
        for key in &self.definition.keys {
            target += &match key {
                Step::Name(name) => step_text(name),
                Step::Index(index) => format!("[{}]", self.result(index)?),
            };
        }
        let value = value.map_or(Ok("true".into()), |value| self.result(value))?;
        if self.out.lines.len() == heading + 1 {
            self.line(span, "true;".into());
        }
        self.close(span);
        let target = if otherwise.is_some() { "else" } else { &target };
        self.out.lines[heading].0 = format!("{target} {operator} {value} if {{");
        Ok(())
    }

    /// Ends a body, whose last statement needs no `;`.
    fn close(&mut self, span: &Span) {
        if let Some((last, _)) = self.out.lines.last_mut() {
            last.pop();
        }
        self.line(span, "}".into());
    }

    /// A constant as it is, and anything else as a new variable that the body sets.
    fn result(&mut self, expr: &'a Expr) -> Result<String> {
        let text = self.term(expr)?;
        Ok(if is_scalar(expr) {
            text
        } else {
            self.hold(expr.span(), &text, "")
        })
    }

    fn hold(&mut self, span: &Span, term: &str, modifiers: &str) -> String {
        let variable = self.fresh("value");
        self.line(span, format!("{variable} := {term}{modifiers};"));
        variable
    }
}

fn is_scalar(expr: &Expr) -> bool {
    use Expr::{Bool, Null, Number, RawString, String};
    matches!(
        expr,
        String { .. } | RawString { .. } | Number { .. } | Bool { .. } | Null { .. }
    )
}

fn parenthesised(arguments: &[String]) -> String {
    match arguments {
        [] => String::new(),
        _ => format!("({})", arguments.join(", ")),
    }
}
