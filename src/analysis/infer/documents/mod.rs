//! Data sources that only turn their arguments into a document. One that is read during the apply
//! is built here, as its provider would build it.

mod aws;
mod google;

use super::Inferrer;
use super::nodes::{Known, Needs, Node};
use crate::address::Mode;
use crate::hcl::{Clue, Constant, Piece};
use crate::model::Change;
use crate::value::Type;

/// Whether this attribute of a data source is its document.
pub fn is_document(type_name: &str, attribute: &str) -> bool {
    matches!(
        (type_name, attribute),
        ("aws_iam_policy_document", "json" | "minified_json")
            | ("google_iam_policy", "policy_data")
    )
}

impl Inferrer<'_> {
    /// `None` if the attribute is no document.
    pub(super) fn document(&self, change: &Change, name: &str, needs: &mut Needs) -> Option<Known> {
        (change.mode == Mode::Data && is_document(change.type_name(), name)).then_some(())?;
        let mut argument = |name: &str| {
            let value = needs.get(Node::Attribute(change.address.to_string(), name.into()));
            without_names_in(&value, &format!("{}.", change.address).replace('"', "'"))
        };
        let text = match name {
            "policy_data" => google::policy(&argument("binding"), &argument("audit_config")),
            _ => {
                let arguments = aws::Arguments {
                    version: argument("version"),
                    id: argument("policy_id"),
                    statements: argument("statement"),
                    sources: argument("source_policy_documents"),
                    overrides: argument("override_policy_documents"),
                };
                aws::policy(&arguments, name == "json", self.evaluator())
            }
        };
        needs.uses_unknown = true;
        Some(needs.derived(text.unwrap_or(Constant::UNKNOWN)))
    }
}

/// A hole that names the document's own argument would pass for a resource that the plan makes.
fn without_names_in(value: &Constant, prefix: &str) -> Constant {
    match value {
        Constant::Unknown(ty, Clue::Named(hole))
            if hole.name.as_ref().is_some_and(|it| it.starts_with(prefix)) =>
        {
            Constant::unknown(ty.clone())
        }
        Constant::Sequence(_, items) => Constant::tuple(
            items
                .iter()
                .map(|it| without_names_in(it, prefix))
                .collect(),
        ),
        Constant::Mapping(_, members) => {
            let members = members.iter();
            let members = members.map(|(name, it)| (name.clone(), without_names_in(it, prefix)));
            Constant::object(members.collect())
        }
        _ => value.clone(),
    }
}

/// A block's argument.
fn member(block: &Constant, name: &str) -> Constant {
    match block {
        Constant::Mapping(_, members) => members.get(name).cloned().unwrap_or(Constant::NULL),
        Constant::Null(_) => Constant::NULL,
        _ => Constant::UNKNOWN,
    }
}

/// An unknown list is one unknown element, which stands for any number of them.
fn elements(list: &Constant) -> Vec<Constant> {
    match list {
        Constant::Unknown(..) => vec![list.clone()],
        _ => list.children().cloned().collect(),
    }
}

/// What Go's `omitempty` leaves out.
fn is_empty(value: &Constant) -> bool {
    match value {
        Constant::Null(_) => true,
        Constant::String(text) => text.is_empty(),
        Constant::Sequence(_, items) => items.is_empty(),
        _ => false,
    }
}

/// Texts with holes sort as they are written, since their real order is unknown and means nothing.
fn sort_key(text: &Constant) -> String {
    let text = text.with_holes(super::Spelling::ForPeople);
    text.as_str().unwrap_or_default().into()
}

/// A provider orders some lists by a hash. Such a document reads the same, but its text is not
/// known, so that nobody takes a checksum of it.
fn in_some_order(text: Constant) -> Constant {
    match text {
        Constant::String(text) => {
            Constant::Unknown(Type::String, Clue::Text([Piece::Known(text)].into()))
        }
        other => other,
    }
}
