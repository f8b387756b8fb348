//! One change of a resource, an output or an action, as an item.

use std::mem::take;

use super::edits::{self, KNOWN_AFTER_APPLY, Place};
use super::forcing::Forcing;
use super::notation::{Notation, step};
use super::{Edit, EditKind, Facet, Item, Order, Subject, wording};
use crate::embedded::Layer;
use crate::engine::diff::rules_out_legacy_sdk;
use crate::engine::json::mask::any_true;
use crate::engine::json::{ActionInvocation, Change, ResourceChange};
use crate::schema::guide::Guide;
use crate::schema::{Block, Kind, Schemas};
use crate::value::{Shape, Value};

#[derive(Clone, Copy)]
pub struct Reviewer<'r> {
    pub schemas: &'r Schemas,
    pub context: Option<usize>,
}

/// `None` for a no-op.
fn action(change: &Change) -> Option<(Facet, Option<Order>)> {
    let steps: Vec<&str> = change.actions.iter().map(|step| &**step).collect();
    Some(match steps[..] {
        // Opening an ephemeral resource changes nothing.
        ["no-op" | "open"] => return None,
        ["create"] => (Facet::Create, None),
        ["read"] => (Facet::Read, None),
        ["update"] => (Facet::Update, None),
        ["delete"] => (Facet::Destroy, None),
        ["forget"] => (Facet::Forget, None),
        ["delete", "create"] => (Facet::Replace, Some(Order::DestroyThenCreate)),
        ["create", "delete"] => (Facet::Replace, Some(Order::CreateThenDestroy)),
        ["create", "forget"] => (Facet::Replace, Some(Order::CreateThenForget)),
        ["forget", "create"] => (Facet::Replace, Some(Order::ForgetThenCreate)),
        _ => (Facet::Unknown, None),
    })
}

/// Puts the unknown parts back where the mask says that they are.
pub fn restore_unknowns<'a>(value: &mut Value<'a>, mask: &Value<'a>) {
    match (&mut *value, mask) {
        (_, Value::Bool(true)) => *value = Value::unknown(Shape::Scalar),
        (Value::Array(elements), Value::Array(masks)) => {
            elements.resize(elements.len().max(masks.len()), Value::Null);
            elements
                .iter_mut()
                .zip(masks)
                .for_each(|(element, mask)| restore_unknowns(element, mask));
        }
        (Value::Object(_) | Value::Null, Value::Object(masks)) if any_true(mask) => {
            let mut absent = Vec::new();
            for (name, mask) in masks.iter().filter(|(_, mask)| any_true(mask)) {
                let mut new = Value::Null;
                restore_unknowns(value.get_mut(name).unwrap_or(&mut new), mask);
                absent.extend((!new.is_null()).then(|| (name.clone(), new)));
            }
            if let Value::Object(members) = take(value) {
                absent.extend(members);
            }
            *value = Value::object(absent);
        }
        _ => {}
    }
}

impl<'r> Reviewer<'r> {
    fn place(self, schema: Option<&'r Block>) -> Place<'r> {
        Place {
            is_legacy: schema.is_some_and(|block| !rules_out_legacy_sdk(block)),
            ..Place::new(Guide::of(schema), self.context)
        }
    }

    /// `None` if nothing happens to it. The change's unknowns have been restored.
    pub fn resource(self, resource: &ResourceChange) -> Option<Item> {
        let (change, action) = (&resource.change, action(&resource.change));
        let moved_from = Some(resource.previous_address.to_string())
            .filter(|from| !from.is_empty() && *from != resource.address);
        let notation = Notation {
            is_whole: false,
            layer: Layer::default(),
        };
        let imported_from = change
            .importing
            .as_ref()
            .map(|importing| match &importing.identity {
                Some(identity) if importing.id.is_empty() => {
                    notation.show(identity).replace('\n', " ")
                }
                _ if importing.id.is_empty() => "an ID that is not known yet".into(),
                _ => notation.show(&Value::String(importing.id.clone())),
            });
        let (main, order) = (
            action.map(|(facet, _)| facet),
            action.and_then(|(_, order)| order),
        );
        let also_forgets = matches!(
            order,
            Some(Order::CreateThenForget | Order::ForgetThenCreate)
        );
        let facets = [
            main,
            also_forgets.then_some(Facet::Forget),
            imported_from.as_ref().map(|_| Facet::Import),
            moved_from.as_ref().map(|_| Facet::Move),
        ];
        let facets: Vec<_> = facets.into_iter().flatten().collect();
        let facet = *facets.first()?;

        let goes_away = matches!(facet, Facet::Destroy | Facet::Replace | Facet::Forget);
        let mut notes: Vec<_> = wording::reason(&resource.action_reason)
            .into_iter()
            .collect();
        notes.extend((facet == Facet::Unknown).then(|| {
            format!(
                "tfjson doesn't know the action {:?}",
                change.actions.join(", ")
            )
        }));
        notes.extend(
            (goes_away && imported_from.is_some())
                .then(|| "this destroys the object that it imports".into()),
        );
        notes.extend(
            (!change.generated_config.is_empty()).then(|| "its configuration is generated".into()),
        );
        let schema =
            self.schemas
                .block(&resource.provider_name, &resource.mode, &resource.type_name);
        let edits = self.edits(facet, change, schema);
        if facet == Facet::Update && edits.iter().all(|edit| edit.kind == EditKind::Context) {
            notes.push(
                "no stored value differs; a write-only attribute or the provider asks for this"
                    .into(),
            );
        }
        let subject = Subject {
            address: resource.address.to_string(),
            module: resource.module_address.to_string(),
            facets,
            deposed: Some(resource.deposed.to_string()).filter(|key| !key.is_empty()),
            moved_from,
            imported_from,
            root_cause: None,
            facts: if goes_away {
                wording::facts(&change.before)
            } else {
                Vec::new()
            },
        };
        Some(Item {
            order,
            notes,
            edits,
            ..Item::new(facet, subject)
        })
    }

    fn edits(self, facet: Facet, change: &Change, schema: Option<&'r Block>) -> Vec<Edit> {
        let forcing = change
            .replace_paths
            .iter()
            .map(Vec::as_slice)
            .filter(|_| facet == Facet::Replace);
        let place = Place {
            forcing: Forcing::new(forcing),
            is_renewed: facet == Facet::Replace,
            ..self.place(schema)
        };
        match facet {
            Facet::Create | Facet::Read => new_object(&place, &change.after),
            Facet::Destroy | Facet::Forget if self.context.is_some() => Vec::new(),
            Facet::Destroy | Facet::Forget => {
                let set = change
                    .before
                    .members()
                    .iter()
                    .filter(|(_, value)| !value.is_blank());
                edits::finish(
                    set.map(|(name, value)| Edit {
                        paths: vec![step(name)],
                        ..place.removed(value)
                    })
                    .collect(),
                )
            }
            _ => {
                let is_whole = matches!(
                    (&change.before, &change.after),
                    (Value::Object(_), Value::Object(_))
                );
                let mut edits = if is_whole {
                    place.members(&change.before, &change.after)
                } else {
                    place.diff(&change.before, &change.after)
                };
                let kept =
                    change.after.members().iter().filter(|(name, value)| {
                        !value.is_null() && change.before.at(name) == value
                    });
                edits.extend(kept.filter_map(|(name, _)| {
                    marking(
                        &step(name),
                        change.before_sensitive.at(name),
                        change.after_sensitive.at(name),
                    )
                }));
                edits::finish(edits)
            }
        }
    }

    /// The edits that lead from one state of a resource to another.
    pub fn between(self, resource: &ResourceChange, before: &Value, after: &Value) -> Vec<Edit> {
        self.place(
            self.schemas
                .block(&resource.provider_name, &resource.mode, &resource.type_name),
        )
        .diff(before, after)
    }

    pub fn output(self, name: &str, change: &Change) -> Option<Item> {
        let (action, _) = action(change)?;
        let place = Place::new(Guide::Free, self.context);
        let mut edits = match action {
            Facet::Create => vec![place.added(&change.after)],
            Facet::Destroy => vec![place.removed(&change.before)],
            _ if change.after.is_unknown() && change.before.is_blank() => {
                vec![place.changed(&change.before, &change.after)]
            }
            _ => place.diff(&change.before, &change.after),
        };
        if edits.is_empty() {
            edits
                .push(Edit::new(EditKind::Change, "").noted("its type or its sensitivity changes"));
        }
        let subject = Subject {
            address: format!("output.{name}"),
            facets: vec![Facet::Output],
            ..Subject::default()
        };
        let notes = (action == Facet::Unknown).then(|| {
            format!(
                "tfjson doesn't know the action {:?}",
                change.actions.join(", ")
            )
        });
        Some(Item {
            edits: edits::finish(edits),
            notes: notes.into_iter().collect(),
            ..Item::new(Facet::Output, subject)
        })
    }

    pub fn invocation(self, invocation: &ActionInvocation) -> Item {
        let mut config = invocation.config_values.clone().unwrap_or_default();
        restore_unknowns(
            &mut config,
            invocation.config_unknown.as_ref().unwrap_or(&Value::Null),
        );
        let schema = self.schemas.get(
            &invocation.provider_name,
            Kind::Action,
            &invocation.type_name,
        );
        let trigger = invocation.lifecycle_action_trigger.as_ref();
        let subject = Subject {
            address: invocation.address.to_string(),
            facets: vec![Facet::Invoke],
            facts: trigger
                .map(|trigger| {
                    format!(
                        "{} of {}",
                        trigger.action_trigger_event, trigger.triggering_resource_address
                    )
                })
                .into_iter()
                .collect(),
            ..Subject::default()
        };
        Item {
            edits: new_object(&self.place(schema.map(|schema| &schema.block)), &config),
            ..Item::new(Facet::Invoke, subject)
        }
    }
}

/// What is set, with the short values first so that they can share lines.
fn new_object(place: &Place, object: &Value) -> Vec<Edit> {
    let set = object
        .members()
        .iter()
        .filter(|(_, value)| !value.is_blank() || place.context.is_none() && !value.is_null());
    let mut edits: Vec<_> = set
        .map(|(name, value)| {
            let edit = if value.is_unknown() && place.context.is_some() {
                Edit::new(EditKind::Fold, "").noted(KNOWN_AFTER_APPLY)
            } else {
                place.added(value)
            };
            Edit {
                paths: vec![step(name)],
                ..edit
            }
        })
        .collect();
    edits.sort_by_key(|edit| edit.after.as_ref().is_some_and(|value| value.len() > 60));
    edits::finish(edits)
}

/// For a value that stays the same.
fn marking(path: &str, before: &Value, after: &Value) -> Option<Edit> {
    let note = match (any_true(before), any_true(after)) {
        (false, true) => "becomes sensitive",
        (true, false) => "is no longer sensitive",
        (true, true) if before != after => "other parts of it are sensitive",
        _ => return None,
    };
    Some(Edit::new(EditKind::Change, path).noted(note))
}
