//! A resource's `lifecycle` block.

use super::bodies::{blocks_named, locate};
use crate::address::Reference;
use crate::dialect::Dialect;
use crate::hcl::{self, Body, Kind, Mention};
use crate::model::{ActionTrigger, ByName, Condition, Lifecycle};
use crate::read::config::Traversal;
use crate::read::describe::{Described, Describer};
use crate::value::Value;

pub(super) fn describe(
    body: &Body,
    directory: &str,
    describer: &mut Describer,
) -> Described<Lifecycle<'static>> {
    let dialect = describer.dialect;
    let mut expressions = ByName::new();
    for attribute in &body.attributes {
        if !matches!(
            &*attribute.name,
            "ignore_changes"
                | "replace_triggered_by"
                | "precondition"
                | "postcondition"
                | "action_trigger"
        ) {
            expressions.insert(attribute.name.clone(), describer.expression(attribute)?);
        }
    }
    let mut flag = |name: &str| {
        let Some(expression) = expressions.get(name) else {
            return Some(false);
        };
        let flag = match expression.constant_value.as_ref()? {
            Value::Bool(flag) => *flag,
            other => other.as_str()?.parse().ok()?,
        };
        expressions.remove(name);
        Some(flag)
    };
    let mut action_triggers = Vec::new();
    for block in blocks_named(body, "action_trigger") {
        let events = entries(&block.body, "events").iter();
        action_triggers.push(ActionTrigger {
            events: events.filter_map(hcl::Expression::dotted_name).collect(),
            actions: references(&block.body, "actions", dialect),
            condition: describer.optional(block.body.attribute("condition"))?,
            location: locate(directory, &block.place),
            ..ActionTrigger::default()
        });
    }
    let triggers = references(body, "replace_triggered_by", dialect);
    Ok(Lifecycle {
        create_before_destroy: flag("create_before_destroy"),
        prevent_destroy: flag("prevent_destroy"),
        ignore_changes: ignored(body, dialect),
        replace_triggered_by: triggers.into_iter().map(Reference).collect(),
        preconditions: conditions(body, "precondition", directory, describer)?,
        postconditions: conditions(body, "postcondition", directory, describer)?,
        action_triggers,
        expressions,
        ..Lifecycle::default()
    })
}

fn conditions(
    body: &Body,
    name: &str,
    directory: &str,
    describer: &mut Describer,
) -> Described<Vec<Condition<'static>>> {
    let conditions = blocks_named(body, name).into_iter().map(|block| {
        Ok(Condition {
            condition: describer.optional(block.body.attribute("condition"))?,
            error_message: describer.optional(block.body.attribute("error_message"))?,
            location: locate(directory, &block.place),
            ..Condition::default()
        })
    });
    conditions.collect()
}

fn entries<'b>(body: &'b Body, name: &str) -> &'b [hcl::Expression] {
    let list = body
        .attribute(name)
        .and_then(|found| found.value.elements());
    list.unwrap_or_default()
}

/// The paths of `ignore_changes`, or `*` for all.
pub(crate) fn ignored(body: &Body, dialect: Dialect) -> Vec<String> {
    let written = body.attribute("ignore_changes");
    let entries = entries(body, "ignore_changes");
    // `["*"]` is how `all` was written before 0.12.
    if written.is_some_and(|found| found.value.keyword() == Some("all"))
        || entries.iter().any(|entry| entry.text() == Some("*"))
    {
        return vec!["*".into()];
    }
    let path = |entry: &hcl::Expression| match &entry.kind {
        Kind::Access(base, steps) => {
            Some(Traversal::within(base.keyword()?.into(), steps).whole(dialect))
        }
        _ => entry.keyword().map(String::from),
    };
    entries
        .iter()
        .filter_map(|entry| entry.unquoted(path))
        .collect()
}

/// What each entry of a list refers to. Any later mention is inside an index.
fn references(body: &Body, name: &str, dialect: Dialect) -> Vec<String> {
    let first = |entry: &hcl::Expression| {
        let mut first = None;
        entry.mentions(&mut |mention| {
            if let (Mention::Variable(root, steps), None) = (mention, &first) {
                first = Traversal::parse(root, steps, dialect).map(|found| found.whole(dialect));
            }
        });
        first
    };
    let entries = entries(body, name).iter();
    entries.filter_map(|entry| entry.unquoted(first)).collect()
}
