//! Access that can't be judged, because who gets it, or from where, is not known until apply.

use super::exposure::{RULE_BLOCKS, SOURCES, is_rule, lets_in};
use super::infrastructure::resource_named_by;
use super::rule::Rule;
use super::sentence::{quote, sentence};
use super::values::each;
use super::{Judgements, Severity};
use crate::embedded;
use crate::model::Change;
use crate::value::{Value, hole};

/// Attributes that hold an AWS or a Google policy as JSON.
const POLICIES: [&str; 9] = [
    "policy",
    "assume_role_policy",
    "inline_policy",
    "policy_document",
    "policy_data",
    "access_policies",
    "access_policy",
    "resource_policy",
    "policy_json",
];
/// Attributes that name who gets a role or a permission.
const HOLDERS: [&str; 4] = ["member", "members", "principal", "principal_id"];

pub fn judge(change: &Change, has_sources: &dyn Fn() -> bool, out: &mut Judgements) {
    let (new, type_name) = (change.after(), change.type_name());
    for argument in &change.delta.unknown_arguments {
        let (name, value) = (&*argument.name, new.at(&argument.name));
        let what = if POLICIES.contains(&name) && is_about_access(type_name) {
            let mut texts = each(value).iter().map(|it| it.get("policy").unwrap_or(it));
            texts
                .any(is_unreadable_policy)
                .then_some("who it gives what")
        } else if argument.names_only_resources {
            None
        } else if HOLDERS.contains(&name) && is_grant(type_name) {
            each(value)
                .iter()
                .any(is_unreadable)
                .then_some("who gets access")
        } else if RULE_BLOCKS.contains(&name) {
            let is_open =
                |rule: &Value| is_unreadable(rule) || lets_in(rule) && has_unreadable_source(rule);
            each(value)
                .iter()
                .any(is_open)
                .then_some("where traffic may come from")
        } else {
            let is_source = SOURCES.contains(&name) && is_rule(type_name) && lets_in(new);
            (is_source && each(value).iter().any(is_unreadable_range))
                .then_some("where traffic may come from")
        };
        if let Some(what) = what {
            let remedy = match has_sources() {
                true => {
                    "Apply what it depends on first, or write it without the value that is not known yet"
                }
                false => "Give the saved plan in place of its JSON, since that has the sources",
            };
            let message = sentence!(
                "{} is not known until apply, so {} can't be judged. {}.",
                quote(name),
                what,
                remedy
            );
            out.add(Rule::UnknownValue, Severity::High, name, message);
        }
    }
}

/// A lifecycle policy and its like give nobody anything.
fn is_about_access(type_name: &str) -> bool {
    let others = [
        "lifecycle",
        "scaling",
        "data_protection",
        "redrive",
        "vpc_endpoint",
    ];
    ["aws_", "google_"]
        .iter()
        .any(|it| type_name.starts_with(it))
        && !others.iter().any(|it| type_name.contains(it))
}

fn is_grant(type_name: &str) -> bool {
    [
        "_iam_member",
        "_iam_binding",
        "_role_assignment",
        "_permission",
    ]
    .iter()
    .any(|it| type_name.ends_with(it))
}

fn names_resource(hole: Option<&str>) -> bool {
    hole.and_then(resource_named_by).is_some()
}

/// Whether it could be anything: all of it, or all after a prefix such as `user:`, is not known.
fn is_unreadable(value: &Value) -> bool {
    let Some(text) = value.as_str() else {
        return value.is_unknown();
    };
    let mut holes = hole::find(text);
    holes.any(|(place, name)| {
        !names_resource(name)
            && place.end == text.len()
            && (place.start == 0 || text[..place.start].ends_with(':'))
    })
}

/// An unknown address with a known length of prefix is that narrow.
fn is_unreadable_range(value: &Value) -> bool {
    is_unreadable(value)
        || value.as_str().is_some_and(|text| {
            hole::find(text).any(|(place, name)| !names_resource(name) && place.end == text.len())
        })
}

fn has_unreadable_source(rule: &Value) -> bool {
    SOURCES
        .iter()
        .flat_map(|name| each(rule.at(name)))
        .any(is_unreadable_range)
}

fn is_unreadable_policy(text: &Value) -> bool {
    let Some(policy) = text.as_str().and_then(embedded::json) else {
        return text.is_unknown()
            || text
                .as_str()
                .is_some_and(|it| hole::find(it).next().is_some());
    };
    let is_hole = |value: &Value| {
        value
            .as_str()
            .is_some_and(|it| hole::find(it).any(|(place, _)| place.len() == it.len()))
    };
    let statements = each(policy.at("Statement"))
        .iter()
        .chain(each(policy.at("bindings")));
    statements
        .filter(|it| it.text_at("Effect") != "Deny")
        .any(|statement| {
            let principal = statement.at("Principal");
            let kinds = principal.members().iter().map(|(_, values)| values);
            let mut holders = kinds
                .chain([principal, statement.at("members")])
                .flat_map(each);
            is_hole(statement)
                || holders.any(is_unreadable)
                || each(statement.at("Action")).iter().any(is_hole)
        })
}
