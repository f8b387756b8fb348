//! One change of a resource, an output or an action, as a draft of an item.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::brief::copies::Copies;
use super::draft::{Draft, DraftEdit};
use super::notation::Notation;
use super::unchanged::{self, Unchanged};
use super::{Facet, Order, Subject, wording};
use crate::analysis::edits::{self, Differ, Edit, EditPath, Mode, Note, same};
use crate::embedded::{self, Layer};
use crate::engine::diff::rules_out_legacy_sdk;
use crate::model::mask::any_true;
use crate::model::{Action, Change, Delta, Invocation, Plan};
use crate::schema::value_schema::ValueSchema;
use crate::schema::{Block, Schemas};
use crate::value::{Hidden, Value};

#[derive(Clone, Copy)]
pub struct Reviewer<'r> {
    pub schemas: &'r Schemas,
    pub context: Option<usize>,
    pub lists_unchanged: bool,
}

/// `None` for what changes nothing.
fn action(delta: &Delta) -> Option<(Facet, Option<Order>)> {
    Some(match delta.action {
        Action::NoOp | Action::Open => return None,
        Action::Create => (Facet::Create, None),
        Action::Read => (Facet::Read, None),
        Action::Update => (Facet::Update, None),
        Action::Delete => (Facet::Destroy, None),
        Action::Forget => (Facet::Forget, None),
        Action::DeleteThenCreate => (Facet::Replace, Some(Order::DestroyThenCreate)),
        Action::CreateThenDelete => (Facet::Replace, Some(Order::CreateThenDestroy)),
        Action::CreateThenForget => (Facet::Replace, Some(Order::CreateThenForget)),
        Action::ForgetThenCreate => (Facet::Replace, Some(Order::ForgetThenCreate)),
        Action::Unrecognized => (Facet::Unknown, None),
    })
}

/// Stands for all that redaction took out of one attribute, on both sides. Two changes are grouped
/// only if these agree.
fn fingerprint(resource: &Change, attribute: &str) -> Option<u64> {
    resource
        .hidden
        .iter()
        .find(|(name, _)| name == attribute)
        .map(|(_, digest)| *digest)
}

/// Whether redaction took out any part of a value.
pub fn has_hidden(value: &Value, layer: Layer) -> bool {
    let in_text = |text: &str| text.contains('(') && Hidden::is_in(text);
    match value {
        Value::Hidden(_) => true,
        Value::String(text) => {
            in_text(text)
                || layer.has_room()
                    && embedded::packed_text(text, layer).is_some_and(|(inner, encoding)| {
                        has_hidden(&Value::String(inner.into()), encoding.inside(layer))
                    })
        }
        Value::Array(elements) => elements.iter().any(|element| has_hidden(element, layer)),
        _ => (value.members().iter())
            .any(|(name, member)| in_text(name) || has_hidden(member, layer)),
    }
}

impl<'r> Reviewer<'r> {
    fn differ(self, schema: Option<&'r Block>) -> Differ<'r> {
        Differ {
            mode: self.mode(),
            value_schema: ValueSchema::of(schema),
            is_legacy_sdk: schema.is_some_and(|block| !rules_out_legacy_sdk(block)),
            ..Differ::default()
        }
    }

    fn mode(self) -> Mode {
        self.context.map_or(Mode::WithUnchanged, |_| Mode::Changes)
    }

    fn differ_for(self, resource: &Change) -> Differ<'r> {
        self.differ(self.schemas.block(resource.type_of()))
    }

    /// Folds the edits of little meaning, and drops unset attributes from the values of the others.
    /// What forces a replacement is never folded.
    fn sift(self, differ: &Differ, edits: Vec<Edit>) -> Vec<DraftEdit> {
        let sift = |mut edit: Edit| {
            let is_folded = self.context.is_some() && edit.is_minor() && !edit.forces_replacement;
            if is_folded {
                (edit.before, edit.after) = (None, None);
            } else if self.context.is_some() {
                for value in edit.before.iter_mut().chain(&mut edit.after) {
                    if matches!(value, Value::Array(_) | Value::Object(_)) {
                        same::drop_unset(
                            value,
                            edit.path.value_schema(differ.value_schema),
                            differ.is_legacy_sdk,
                        );
                    }
                }
            }
            DraftEdit {
                edit,
                is_folded,
                undoes_drift: false,
                fingerprint: None,
            }
        };
        edits.into_iter().map(sift).collect()
    }

    /// One edit for each attribute that is set in an object that comes or goes.
    fn attributes(self, differ: &Differ, object: &Value, whole: fn(&Value) -> Edit) -> Vec<Edit> {
        let is_set = |value: &Value| match self.context {
            Some(_) => !same::is_unset(value, differ.is_legacy_sdk),
            None => !value.is_null(),
        };
        let set = object.members().iter().filter(|(_, value)| is_set(value));
        set.map(|(name, value)| Edit {
            path: EditPath::of_attribute(name),
            ..whole(value).noted(value.is_unknown().then_some(Note::Computed))
        })
        .collect()
    }

    /// `None` if nothing happens to it.
    pub fn resource(self, resource: &Change) -> Option<Draft> {
        let (change, action) = (&resource.delta, action(&resource.delta));
        let moved_from = resource.moved_from().map(String::from);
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
        let mut notes: Vec<_> = wording::reason(&resource.reason).into_iter().collect();
        notes.extend((facet == Facet::Unknown).then(|| {
            format!(
                "tfjson doesn't know the action {:?}",
                change.steps().join(", ")
            )
        }));
        notes.extend(
            (goes_away && imported_from.is_some())
                .then(|| "this destroys the object that it imports".into()),
        );
        notes.extend(
            (!change.generated_config.is_empty()).then(|| "its configuration is generated".into()),
        );
        let mut edits = self.edits(facet, resource);
        for edits in edits.chunk_by_mut(|a, b| a.edit.path.attribute() == b.edit.path.attribute()) {
            if edits.iter().any(DraftEdit::is_shown_change) {
                let attribute = edits[0].edit.path.attribute();
                let digest = attribute.and_then(|name| fingerprint(resource, name));
                let shown = edits.iter_mut().filter(|draft| !draft.is_folded);
                shown.for_each(|draft| draft.fingerprint = digest);
            }
        }
        if facet == Facet::Update && !edits.iter().any(|draft| draft.edit.is_change()) {
            notes.push(
                "no stored value differs; a write-only attribute or the provider asks for this"
                    .into(),
            );
        }
        let subject = Subject {
            address: resource.address.to_string(),
            module: resource.module_address.to_string(),
            type_name: Some(resource.type_name.to_string()),
            name: Some(resource.name.to_string()),
            index: resource.index.clone().map(Value::into_owned),
            copies: Copies::of(&change.after),
            facets,
            deposed: Some(resource.deposed.to_string()).filter(|key| !key.is_empty()),
            moved_from,
            imported_from,
            unchanged: match self.lists_unchanged {
                true => unchanged::in_blocks(self.differ_for(resource), change, &edits),
                false => Unchanged::default(),
            },
            facts: if goes_away {
                wording::facts(&change.before)
            } else {
                Vec::new()
            },
            ..Subject::default()
        };
        Some(Draft {
            order,
            notes,
            edits,
            ..Draft::new(facet, subject)
        })
    }

    fn edits(self, facet: Facet, resource: &Change) -> Vec<DraftEdit> {
        let (change, is_replaced) = (&resource.delta, facet == Facet::Replace);
        let differ = Differ {
            is_replaced,
            replace_paths: if is_replaced {
                &change.replace_paths
            } else {
                &[]
            },
            ..self.differ_for(resource)
        };
        let edits = match facet {
            Facet::Create | Facet::Read => self.attributes(&differ, &change.after, Edit::added),
            Facet::Destroy | Facet::Forget if self.context.is_some() => Vec::new(),
            Facet::Destroy | Facet::Forget => {
                self.attributes(&differ, &change.before, Edit::removed)
            }
            _ => {
                let mut edits = differ.edits(&change.before, &change.after);
                edits.extend(change.after.members().iter().filter_map(|(name, value)| {
                    let note = marking(
                        change.before_sensitive.at(name),
                        change.after_sensitive.at(name),
                    )?;
                    (!value.is_null() && change.before.at(name) == value).then(|| Edit {
                        path: EditPath::of_attribute(name),
                        ..Edit::changed(value, value).noted(note)
                    })
                }));
                edits
            }
        };
        self.sift(&differ, edits)
    }

    /// The edits that lead from one state of a resource to another.
    pub fn between(self, resource: &Change, before: &Value, after: &Value) -> Vec<DraftEdit> {
        let differ = self.differ_for(resource);
        self.sift(&differ, differ.edits(before, after))
    }

    pub fn output(self, name: &str, change: &Delta, plan: &Plan) -> Option<Draft> {
        let (action, _) = action(change)?;
        let differ = Differ {
            mode: self.mode(),
            ..Differ::default()
        };
        let mut edits = match action {
            Facet::Create => vec![Edit::added(&change.after)],
            Facet::Destroy => vec![Edit::removed(&change.before)],
            _ => differ.edits(&change.before, &change.after),
        };
        let mut notes = Vec::new();
        if action == Facet::Update {
            let is_same = !edits.iter().any(Edit::is_change);
            match output_marking(name, change, plan, is_same) {
                Some(note) => edits.push(Edit::new(edits::Kind::Change, None, None).noted(note)),
                None => notes.extend(is_same.then(|| "its type or its sensitivity changes".into())),
            }
        }
        let subject = Subject {
            address: format!("output.{name}"),
            facets: vec![Facet::Output],
            ..Subject::default()
        };
        notes.extend((action == Facet::Unknown).then(|| {
            format!(
                "tfjson doesn't know the action {:?}",
                change.steps().join(", ")
            )
        }));
        Some(Draft {
            edits: self.sift(&differ, edits),
            notes,
            ..Draft::new(Facet::Output, subject)
        })
    }

    pub fn invocation(self, invocation: &Invocation) -> Draft {
        let config = invocation.config.as_ref().unwrap_or(&Value::Null);
        let trigger = invocation.lifecycle_trigger.as_ref();
        let subject = Subject {
            address: invocation.address.to_string(),
            facets: vec![Facet::Invoke],
            facts: trigger
                .map(|trigger| format!("{} of {}", trigger.event, trigger.resource))
                .into_iter()
                .collect(),
            ..Subject::default()
        };
        let differ = self.differ(self.schemas.block(invocation.type_of()));
        let mut edits = self.sift(&differ, self.attributes(&differ, config, Edit::added));
        // Nothing says whether two actions are given the same secret.
        if let Some(first) = edits
            .first_mut()
            .filter(|_| has_hidden(config, Layer::default()))
        {
            first.fingerprint = Some(FixedState::default().hash_one(&subject));
        }
        Draft {
            edits,
            ..Draft::new(Facet::Invoke, subject)
        }
    }
}

/// How the masks of sensitivity differ.
fn marking(before: &Value, after: &Value) -> Option<Note> {
    match (any_true(before), any_true(after)) {
        (false, true) => Some(Note::BecomesSensitive),
        (true, false) => Some(Note::NoLongerSensitive),
        (true, true) if before != after => Some(Note::OtherPartsSensitive),
        _ => None,
    }
}

/// The engines mark both sides of an output if either is sensitive. The configuration says whether
/// it is now. The prior state may already have the new mark, but an update that leaves a sensitive
/// value alone says that it was not sensitive before.
fn output_marking(name: &str, change: &Delta, plan: &Plan, is_same: bool) -> Option<Note> {
    let masks = marking(&change.before_sensitive, &change.after_sensitive);
    if masks.is_some() || !any_true(&change.after_sensitive) {
        return masks;
    }
    let was = plan
        .prior_state
        .as_ref()
        .and_then(|state| Some(state.values.as_ref()?.outputs.get(name)?.is_sensitive));
    match plan.configuration.root.outputs.get(name)?.sensitive {
        true => (is_same || was == Some(false)).then_some(Note::BecomesSensitive),
        false => Some(Note::NoLongerSensitive),
    }
}
