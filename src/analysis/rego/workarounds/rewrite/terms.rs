//! Rewrites terms, and notes the rules and functions that they use.

use regorus::Value;
use regorus::unstable::{ArithOp, BUILTINS, BinOp, BoolOp, Expr, Query, Ref, Span};

use super::statements::has_object;
use super::{MARK, Writer, function_name, is_scalar, path_text, step_text};
use crate::analysis::rego::definitions::{Kind, Step, names, split, start_name};
use crate::analysis::rego::sources::Place;
use crate::analysis::rego::workarounds::functions;
use crate::error::Result;

#[derive(Clone, Copy)]
pub enum Operands<'a> {
    InPlace,
    /// Each is worked out by a statement of its own, with these `with` modifiers.
    Held(&'a str),
}

impl<'a> Writer<'a> {
    pub(super) fn term(&mut self, expr: &'a Expr) -> Result<String> {
        self.term_with(expr, Operands::InPlace)
    }

    pub(super) fn operand(&mut self, expr: &'a Expr, how: Operands) -> Result<String> {
        let text = self.term(expr)?;
        let is_variable = matches!(expr, Expr::Var { .. }) && text.contains(MARK);
        match how {
            Operands::Held(_) if text == "_" => {
                Err(Place::of(expr.span()).error("`_` is unsafe after `not`"))
            }
            Operands::Held(with) if !is_scalar(expr) && !is_variable => {
                Ok(self.hold(expr.span(), &text, with))
            }
            _ => Ok(text),
        }
    }

    fn list(
        &mut self,
        items: impl IntoIterator<Item = &'a Ref<Expr>>,
        how: Operands,
    ) -> Result<String> {
        let items = items.into_iter().map(|item| self.operand(item, how));
        Ok(items.collect::<Result<Vec<_>>>()?.join(", "))
    }

    pub(super) fn term_with(&mut self, expr: &'a Expr, how: Operands) -> Result<String> {
        Ok(match expr {
            Expr::String {
                value: Value::String(text),
                ..
            }
            | Expr::RawString {
                value: Value::String(text),
                ..
            } => serde_json::Value::from(&**text).to_string(),
            Expr::Number { span, .. } => span.text().into(),
            Expr::String { value, .. }
            | Expr::RawString { value, .. }
            | Expr::Bool { value, .. }
            | Expr::Null { value, .. } => value.to_string(),
            Expr::Var { .. } | Expr::RefDot { .. } | Expr::RefBrack { .. } => {
                self.reference(expr, how)?
            }
            Expr::Array { items, .. } => format!("[{}]", self.list(items, how)?),
            Expr::Set { items, .. } if items.is_empty() => "set()".into(),
            Expr::Set { items, .. } => format!("{{{}}}", self.list(items, how)?),
            Expr::Object { fields, .. } => {
                let mut members = Vec::new();
                for (_, key, value) in fields {
                    members.push(format!(
                        "{}: {}",
                        self.operand(key, how)?,
                        self.operand(value, how)?
                    ));
                }
                format!("{{{}}}", members.join(", "))
            }
            Expr::ArrayCompr { term, query, .. } => {
                format!("[{}]", self.comprehension(&[term], query)?)
            }
            Expr::SetCompr { term, query, .. } => {
                format!("{{{}}}", self.comprehension(&[term], query)?)
            }
            Expr::ObjectCompr {
                key, value, query, ..
            } => format!("{{{}}}", self.comprehension(&[key, value], query)?),
            Expr::Call {
                span, fcn, params, ..
            } => self.call(span, fcn, params, how)?,
            Expr::UnaryExpr { expr, .. } => {
                format!("tfjson.minus(0, {})", self.operand(expr, how)?)
            }
            Expr::BinExpr { op, lhs, rhs, .. } => {
                let name = match op {
                    BinOp::Intersection => "intersection",
                    BinOp::Union => "union",
                };
                format!("tfjson.{name}({})", self.list([lhs, rhs], how)?)
            }
            Expr::ArithExpr { op, lhs, rhs, .. } => {
                let name = match op {
                    ArithOp::Add => "plus",
                    ArithOp::Sub => "minus",
                    ArithOp::Mul => "times",
                    ArithOp::Div => "divide",
                    ArithOp::Mod => "remainder",
                };
                format!("tfjson.{name}({})", self.list([lhs, rhs], how)?)
            }
            Expr::BoolExpr { op, lhs, rhs, .. } => {
                let sign = match op {
                    BoolOp::Lt => "<",
                    BoolOp::Le => "<=",
                    BoolOp::Eq => "==",
                    BoolOp::Ge => ">=",
                    BoolOp::Gt => ">",
                    BoolOp::Ne => "!=",
                };
                format!(
                    "({} {sign} {})",
                    self.operand(lhs, how)?,
                    self.operand(rhs, how)?
                )
            }
            Expr::Membership {
                key,
                value,
                collection,
                ..
            } => {
                let name = if key.is_some() { "member_at" } else { "member" };
                format!(
                    "tfjson.{name}({})",
                    self.list(key.iter().chain([value, collection]), how)?
                )
            }
            Expr::AssignExpr { span, .. } => {
                return Err(Place::of(span).error("an assignment cannot be a value"));
            }
        })
    }

    fn comprehension(&mut self, heads: &[&'a Ref<Expr>], query: &'a Query) -> Result<String> {
        let start = self.out.lines.len();
        let names_wildcards = std::mem::take(&mut self.names_wildcards);
        let modifiers = std::mem::take(&mut self.modifiers);
        self.body(Some(query))?;
        let heads = heads
            .iter()
            .map(|head| self.result(head))
            .collect::<Result<Vec<_>>>()?;
        self.scopes.pop();
        self.modifiers = modifiers;
        self.names_wildcards = names_wildcards;
        let lines: Vec<_> = self.out.lines.drain(start..).map(|line| line.0).collect();
        Ok(format!(
            "{} | {}",
            heads.join(": "),
            lines.join(" ").trim_end_matches(';')
        ))
    }

    /// The path from `data` or `input` that a name stands for, unless it is a variable.
    fn global(&self, name: &str) -> Option<Vec<String>> {
        let imported = self.definition.module.imports.iter().find_map(|import| {
            let (path, _) = names(&import.refr);
            let alias = import
                .r#as
                .as_ref()
                .map_or(path.last()?.as_str(), Span::text);
            (alias == name && matches!(&*path[0], "data" | "input")).then_some(path)
        });
        imported.or_else(|| {
            if matches!(name, "data" | "input") {
                return Some(vec![name.into()]);
            }
            let package = self.definition.package();
            let path = [package, &[name.into()]].concat();
            let is_rule = self
                .definitions
                .under(&path)
                .flat_map(|(_, found)| found)
                .any(|&index| self.definitions.all[index].package() == package);
            is_rule.then(|| [&["data".into()], &path[..]].concat())
        })
    }

    fn local(&self, name: &str) -> Option<String> {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.get(name))
            .cloned()
    }

    fn reference(&mut self, expr: &'a Expr, how: Operands) -> Result<String> {
        let (start, mut steps) = split(expr);
        let name = start_name(start);
        let mut whole = None;
        let mut text = if !matches!(start, Expr::Var { .. }) {
            self.operand(start, how)?
        } else if name == "_" {
            if self.names_wildcards {
                self.fresh("any")
            } else {
                "_".into()
            }
        } else if let Some(local) = self.local(name) {
            local
        } else if let Some(mut path) = self.global(name) {
            steps.splice(..0, path.drain(1..).map(Step::Name));
            let names = steps.iter().map(|step| match step {
                Step::Name(name) => Some(name.clone()),
                Step::Index(_) => None,
            });
            self.out.reads.push(super::Read {
                path: [Some(path[0].clone())].into_iter().chain(names).collect(),
                place: Place::of(start.span()),
                is_negated: matches!(how, Operands::Held(_)),
            });
            if path[0] == "data" {
                whole = self.read_data(start.span(), &steps);
            }
            path.remove(0)
        } else {
            self.undeclared
                .entry(name.into())
                .or_insert_with(|| Place::of(start.span()));
            let new = self.fresh(name);
            self.implicit.entry(name.into()).or_insert(new).clone()
        };
        for (position, step) in steps.into_iter().enumerate() {
            if whole == Some(position) {
                // A statement of its own adds nothing to how deep regorus goes, which it limits.
                text = match how {
                    Operands::InPlace => self.hold(start.span(), &text, &self.modifiers.clone()),
                    Operands::Held(_) => format!("[{text}][0]"),
                };
            }
            if let (Step::Index(index), Operands::InPlace) = (&step, how) {
                self.bind(index);
            }
            text += &match step {
                Step::Name(name) => step_text(&name),
                Step::Index(index) if has_object(index) && matches!(how, Operands::InPlace) => {
                    format!("[{}]", self.receiver(index, &[])?)
                }
                Step::Index(index) => format!("[{}]", self.key(index, how)?),
            };
        }
        Ok(text)
    }

    /// regorus takes `a[k]` to set `k`, and may run it before the statement that does. So a
    /// variable that gets its value elsewhere is written as `[k][0]`.
    fn key(&mut self, index: &'a Expr, how: Operands) -> Result<String> {
        if let (Expr::Array { items, .. }, Operands::InPlace) = (index, how) {
            let items = items.iter().map(|item| self.key(item, how));
            return Ok(format!(
                "[{}]",
                items.collect::<Result<Vec<_>>>()?.join(", ")
            ));
        }
        let text = self.operand(index, how)?;
        let is_set = match how {
            Operands::Held(_) => !is_scalar(index),
            Operands::InPlace => {
                self.local(index.span().text()).as_ref() == Some(&text)
                    && !self.unset.contains(&text)
            }
        };
        Ok(if is_set { format!("[{text}][0]") } else { text })
    }

    /// Gives how many steps lead to a rule that must be read whole. Left to itself, regorus would
    /// take a number for a string key, and run only the rules with the longest matching name.
    fn read_data(&mut self, span: &Span, steps: &[Step]) -> Option<usize> {
        let rules = self.definitions.read_by(steps);
        match steps.first() {
            Some(Step::Name(name)) if name == "conftest" && rules.is_empty() => {
                self.lack(span, "data.conftest")
            }
            Some(Step::Index(_)) | None if !rules.is_empty() => {
                self.lack(span, "a way to search all of `data` for rules")
            }
            _ => {}
        }
        let firsts = rules.iter().map(|&index| &self.definitions.all[index]);
        let whole = firsts
            .min_by_key(|first| first.path.len())
            .and_then(|first| {
                let inside = steps.get(first.path.len()..)?;
                let has_index = inside.iter().any(|step| matches!(step, Step::Index(_)));
                (has_index || first.kind == Kind::Object).then_some(first.path.len())
            });
        self.out.uses.extend(rules);
        whole
    }

    fn lack(&mut self, span: &Span, what: &str) {
        let error = || Place::of(span).error(format!("tfjson does not have {what}"));
        self.out.lacks.get_or_insert_with(error);
    }

    /// The whole path that a function's name stands for, if it starts from `data` or `input`.
    fn global_path(&self, expr: &Expr) -> Option<Vec<String>> {
        let (written, _) = names(expr);
        Some([&self.global(&written[0])?, &written[1..]].concat())
    }

    /// The new name of one of the policies' functions, and how many arguments it takes.
    fn own_function(&mut self, expr: &Expr) -> Option<(String, usize)> {
        let path = self.global_path(expr).filter(|path| path[0] == "data")?;
        let (first, arity) = self.definitions.function(&path[1..])?;
        self.out.uses.insert(first);
        let definition = &self.definitions.all[first];
        let package = path_text("data", definition.package());
        Some((
            format!("{package}.{}", function_name(definition, first)),
            arity,
        ))
    }

    fn call(
        &mut self,
        span: &Span,
        callee: &'a Expr,
        arguments: &'a [Ref<Expr>],
        how: Operands,
    ) -> Result<String> {
        let written = names(callee).0.join(".");
        let builtin = functions::arity(&written).or_else(|| Some(BUILTINS.get(&*written)?.1));
        let rule = self
            .global_path(callee)
            .and_then(|path| self.definitions.by_path.get(&path[1..]));
        let (name, arity) = match self.own_function(callee) {
            Some(own) => own,
            None if rule.is_some() && arguments.is_empty() => return self.reference(callee, how),
            // It would show values in the clear.
            None if written == "print" => return Ok("true".into()),
            None if builtin.is_some() => (written.clone(), builtin.map_or(0, usize::from)),
            // The functions of OPA and conftest that we lack have a dot, or start with `parse_`.
            None if self.global_path(callee).is_none()
                && (written.contains('.') || written.starts_with("parse_")) =>
            {
                self.lack(span, &format!("the function {written}"));
                // The last argument may take the result.
                arguments
                    .last()
                    .into_iter()
                    .for_each(|last| self.bind(last));
                (written.clone(), arguments.len())
            }
            None => {
                return Err(Place::of(span).error(format!("the function {written} is not defined")));
            }
        };
        if let Some(output) = arguments.get(arity) {
            self.bind(output);
        }
        match arguments.split_at_checked(arity) {
            // regorus loops over a walk only if its result is an argument.
            Some(([root], [])) if name == "walk" => {
                let (root, node) = (self.term(root)?, self.fresh("node"));
                self.line(span, format!("walk({root}, {node}){};", self.modifiers));
                Ok(node)
            }
            Some((_, [])) => Ok(format!("{name}({})", self.list(arguments, how)?)),
            Some((_, [_])) if name == "walk" => Ok(format!("walk({})", self.list(arguments, how)?)),
            // One more argument takes the result.
            Some((inputs, [output])) => {
                let sign = if matches!(how, Operands::InPlace) {
                    "="
                } else {
                    "=="
                };
                Ok(format!(
                    "{} {sign} {name}({})",
                    self.operand(output, how)?,
                    self.list(inputs, how)?
                ))
            }
            _ => Err(Place::of(span).error(format!(
                "{written} is given the wrong number of arguments; it takes {arity}"
            ))),
        }
    }

    /// What follows `with`. Replacing a rule is not a use of it.
    pub(super) fn replaced(&mut self, target: &'a Expr) -> Result<String> {
        if let Some((name, _)) = self.own_function(target) {
            return Ok(name);
        }
        let path = self.global_path(target).unwrap_or_else(|| names(target).0);
        if !names(target).1.is_empty() {
            return Err(
                Place::of(target.span()).error("the target of `with` must be a path of names")
            );
        }
        self.out.replaced.push(path.clone());
        Ok(path_text(&path[0], &path[1..]))
    }

    /// What follows `as`: a value or a function.
    pub(super) fn replacement(&mut self, value: &'a Expr) -> Result<String> {
        let (written, _) = names(value);
        if matches!(split(value).0, Expr::Var { .. }) && self.local(&written[0]).is_none() {
            if let Some((name, _)) = self.own_function(value) {
                return Ok(name);
            }
            if self.global(&written[0]).is_none() && BUILTINS.contains_key(&*written.join(".")) {
                return Ok(written.join("."));
            }
        }
        self.result(value)
    }
}
