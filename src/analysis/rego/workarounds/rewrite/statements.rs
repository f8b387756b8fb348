//! Rewrites the statements of a body, one to a line.

use std::collections::BTreeMap;

use regorus::unstable::{AssignOp, BoolOp, Expr, Literal, LiteralStmt, Query, Span};

use super::Writer;
use super::terms::Operands;
use crate::analysis::rego::sources::Place;
use crate::error::Result;

impl<'a> Writer<'a> {
    /// Opens a scope, which the caller closes.
    pub(super) fn body(&mut self, query: Option<&'a Query>) -> Result<()> {
        self.scopes.push(BTreeMap::new());
        for statement in query.iter().flat_map(|query| &query.stmts) {
            self.statement(statement)?;
        }
        Ok(())
    }

    fn declare(&mut self, name: &Span) -> String {
        let new = self.fresh(name.text());
        match self.scopes.last_mut() {
            Some(scope) if name.text() != "_" => {
                scope.entry(name.text().into()).or_insert(new).clone()
            }
            _ => new,
        }
    }

    pub(super) fn declare_pattern(&mut self, pattern: &Expr) {
        match pattern {
            Expr::Var { span, .. } => _ = self.declare(span),
            Expr::Array { items, .. } => items.iter().for_each(|item| self.declare_pattern(item)),
            Expr::Object { fields, .. } => fields
                .iter()
                .for_each(|field| self.declare_pattern(&field.2)),
            _ => {}
        }
    }

    /// Notes the variables that matching `pattern` may bind.
    pub(super) fn bind(&mut self, pattern: &Expr) {
        match pattern {
            Expr::Var { span, .. } => _ = self.bound.insert(span.text().into()),
            Expr::Array { items, .. } => items.iter().for_each(|item| self.bind(item)),
            Expr::Object { fields, .. } => fields.iter().for_each(|field| self.bind(&field.2)),
            _ => {}
        }
    }

    /// A variable to take the value that `pattern` is to match. Unless the pattern is a plain
    /// variable that isn't `taken`, this writes the statements that match it.
    pub(super) fn receiver(&mut self, pattern: &'a Expr, taken: &[String]) -> Result<String> {
        let text = self.repeatable(pattern)?;
        if matches!(pattern, Expr::Var { .. }) && !taken.contains(&text) {
            return Ok(text);
        }
        let variable = self.fresh("value");
        self.line(pattern.span(), format!("{text} = {variable};"));
        if has_object(pattern) {
            self.line(pattern.span(), format!("{text} == {variable};"));
        }
        Ok(variable)
    }

    fn repeatable(&mut self, expr: &'a Expr) -> Result<String> {
        let before = std::mem::replace(&mut self.names_wildcards, true);
        let text = self.term(expr);
        self.names_wildcards = before;
        text
    }

    fn statement(&mut self, statement: &'a LiteralStmt) -> Result<()> {
        let span = &statement.span;
        let mut with = String::new();
        for modifier in &statement.with_mods {
            let target = self.replaced(&modifier.refr)?;
            let value = self.replacement(&modifier.r#as)?;
            with += &format!(" with {target} as {value}");
        }
        let outer = std::mem::replace(&mut self.modifiers, with.clone());
        match &statement.literal {
            Literal::SomeVars { vars, .. } => {
                for name in vars {
                    let variable = self.declare(name);
                    self.unset.insert(variable);
                }
            }
            Literal::SomeIn {
                key,
                value,
                collection,
                ..
            } => {
                let mut collection = format!("tfjson.collection({})", self.term(collection)?);
                if !with.is_empty() {
                    collection = self.hold(span, &collection, &with);
                }
                let at = self.out.lines.len();
                self.line(span, String::new());
                let mut variables = Vec::new();
                for pattern in key.iter().chain([value]) {
                    self.declare_pattern(pattern);
                    let variable = self.receiver(pattern, &variables)?;
                    variables.push(variable);
                }
                self.out.lines[at].0 = format!("some {} in {collection};", variables.join(", "));
            }
            Literal::Every {
                key,
                value,
                domain,
                query,
                ..
            } => {
                let domain = self.term(domain)?;
                let domain = self.hold(span, &domain, &with);
                self.scopes.push(BTreeMap::new());
                let variables: Vec<_> = key
                    .iter()
                    .chain([value])
                    .map(|name| self.declare(name))
                    .collect();
                self.line(
                    span,
                    format!("every {} in {domain} {{", variables.join(", ")),
                );
                self.body(Some(query))?;
                self.close(span);
                self.line(span, format!("{with};"));
                self.scopes.truncate(self.scopes.len() - 2);
            }
            Literal::NotExpr { expr, .. } => {
                let text = self.negated(expr, &with)?;
                self.line(span, format!("not {text}{with};"));
            }
            Literal::Expr { expr, .. } => match &**expr {
                Expr::AssignExpr { op, lhs, rhs, .. } => {
                    self.assignment(span, op, lhs, rhs, &with)?
                }
                _ => {
                    let text = self.term(expr)?;
                    self.line(span, format!("{text}{with};"));
                }
            },
        }
        self.modifiers = outer;
        Ok(())
    }

    /// regorus lets an object pattern match an object that has more keys, so a comparison follows.
    fn assignment(
        &mut self,
        span: &Span,
        op: &AssignOp,
        left: &'a Expr,
        right: &'a Expr,
        with: &str,
    ) -> Result<()> {
        let declares = *op == AssignOp::ColEq;
        if !declares {
            self.bind(left);
            self.bind(right);
        }
        let is_compared = has_object(left) || !declares && has_object(right);
        let write = if is_compared {
            Self::repeatable
        } else {
            Self::term
        };
        let right = write(self, right)?;
        if declares {
            self.declare_pattern(left);
        }
        let left = write(self, left)?;
        let operator = if declares { ":=" } else { "=" };
        self.line(span, format!("{left} {operator} {right}{with};"));
        if is_compared {
            self.line(span, format!("{left} == {right}{with};"));
        }
        Ok(())
    }

    /// OPA works out operands before the `not`, so an undefined one fails the statement. Only a
    /// reference that stands alone, or on one side of an equality, is under the `not`.
    fn negated(&mut self, expr: &'a Expr, with: &str) -> Result<String> {
        let held = Operands::Held(with);
        match expr {
            Expr::AssignExpr {
                op: AssignOp::ColEq,
                span,
                ..
            } => Err(Place::of(span).error("`:=` cannot follow `not`")),
            Expr::AssignExpr { lhs, rhs, .. }
            | Expr::BoolExpr {
                op: BoolOp::Eq,
                lhs,
                rhs,
                ..
            } => {
                let mut side = |side: &'a Expr| match side {
                    Expr::Var { .. } | Expr::RefDot { .. } | Expr::RefBrack { .. } => {
                        self.term_with(side, held)
                    }
                    _ => self.operand(side, held),
                };
                Ok(format!("{} == {}", side(lhs)?, side(rhs)?))
            }
            _ => self.term_with(expr, held),
        }
    }
}

pub(super) fn has_object(pattern: &Expr) -> bool {
    match pattern {
        Expr::Object { .. } => true,
        Expr::Array { items, .. } => items.iter().any(|item| has_object(item)),
        _ => false,
    }
}
