//! Finds the rules that look as if they gate a plan, and don't.

use std::collections::BTreeSet;

use regorus::unstable::{Expr, Literal, Rule, RuleBody, RuleHead};

use super::Selection;
use super::definitions::{Definition, Definitions, Kind};
use super::results::gate;
use crate::error::{Error, Result};

/// Fails for a chosen rule that can give no message, and gives warnings for those that won't run.
/// `helpers` are used by a rule that runs, so a name such as `warn_limit` means nothing in them.
pub fn check(
    definitions: &Definitions,
    selection: &Selection,
    helpers: &BTreeSet<usize>,
) -> Result<Vec<String>> {
    let (mut warnings, mut unchosen) = (Vec::new(), BTreeSet::new());
    for indexes in definitions.by_path.values() {
        let first = &definitions.all[indexes[0]];
        if helpers.contains(&indexes[0]) || matches!(first.kind, Kind::Function(_)) {
            continue;
        }
        let (name, package) = (&first.name()[0], first.package().join("."));
        let is_chosen = selection.includes(&package);
        let gives_list = |&index: &usize| can_give_list(definitions.all[index].rule);
        if gate(name).is_none() {
            if is_chosen && first.kind == Kind::Set && is_camel_case_gate(name) {
                warnings.push(format!(
                    "{}: {name} is not run; a suffix needs an underscore, as in deny_public",
                    first.place
                ));
            }
        } else if !is_chosen {
            unchosen.insert(package);
        } else if first.kind == Kind::Object
            || first.name().len() > 1
            || !indexes.iter().any(gives_list)
        {
            return Err(no_message(first));
        }
    }
    if !unchosen.is_empty() {
        warnings.push(format!(
            "the rules in {} were not run; choose them with --namespace or --all-namespaces",
            Vec::from_iter(unchosen).join(", ")
        ));
    }
    Ok(warnings)
}

pub fn no_message(rule: &Definition) -> Error {
    rule.place.error(format!(
        "{} can give no message; write `{} contains msg if`",
        rule.path.join("."),
        rule.name()[0]
    ))
}

fn is_camel_case_gate(name: &str) -> bool {
    name.find(char::is_uppercase)
        .is_some_and(|end| matches!(&name[..end], "deny" | "violation" | "warn"))
}

/// False only if its value is surely neither a set nor an array.
fn can_give_list(rule: &Rule) -> bool {
    let (head, bodies) = match rule {
        Rule::Default { value, .. } => return can_be_list(value, &[]),
        Rule::Spec { head, bodies, .. } => (head, bodies),
    };
    let first = match head {
        RuleHead::Set { key, .. } => return key.is_some(),
        RuleHead::Compr { assign, .. } | RuleHead::Func { assign, .. } => assign,
    };
    (first.iter().chain(bodies.iter().flat_map(|it| &it.assign)))
        .any(|assign| can_be_list(&assign.value, bodies))
}

fn can_be_list(value: &Expr, bodies: &[RuleBody]) -> bool {
    match value {
        Expr::String { .. }
        | Expr::RawString { .. }
        | Expr::Number { .. }
        | Expr::Bool { .. }
        | Expr::Null { .. }
        | Expr::Object { .. }
        | Expr::ObjectCompr { .. }
        | Expr::BoolExpr { .. }
        | Expr::Membership { .. } => false,
        Expr::Call { fcn, .. } => !matches!(fcn.span().text(), "sprintf" | "concat"),
        // As in `deny := msg if { msg := "..." }`.
        Expr::Var { span, .. } if bodies.len() == 1 => {
            bodies[0].query.stmts.iter().all(|statement| {
                let Literal::Expr { expr, .. } = &statement.literal else {
                    return true;
                };
                !matches!(&**expr, Expr::AssignExpr { lhs, rhs, .. }
                    if matches!(&**lhs, Expr::Var { span: set, .. } if set.text() == span.text())
                        && !can_be_list(rhs, &[]))
            })
        }
        _ => true,
    }
}
