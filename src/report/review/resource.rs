//! One change of a resource, an output or an action, as a draft of an item.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::draft::{Draft, DraftEdit};
use super::entries::{Declared, Entry, Source, action};
use super::notation::Notation;
use super::unchanged::{self};
use super::{Facet, Subject, inferred, wording};
use crate::analysis::edits::{self, Differ, Edit, EditPath, Mode, Note, same};
use crate::embedded::Layer;
use crate::engine::diff::rules_out_legacy_sdk;
use crate::model::mask::any_true;
use crate::model::{Change, Delta, Invocation};
use crate::redact::has_hidden;
use crate::redact::{Redacted, Redactor};
use crate::schema::value_schema::ValueSchema;
use crate::schema::{Block, Schemas};
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct Reviewer<'r> {
    pub schemas: &'r Schemas,
    pub redactor: &'r Redactor,
    pub context: Option<usize>,
    pub lists_unchanged: bool,
}

/// Stands for all that redaction took out of one attribute, on both sides. Two changes are grouped
/// only if these agree.
pub fn fingerprint(resource: &Change, attribute: &str) -> Option<u64> {
    let mut digests = resource.hidden.iter();
    digests.find(|(name, _)| name == attribute).map(|it| it.1)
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
                is_folded,
                ..DraftEdit::new(edit)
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

    /// The entry, redacted. `drift` is what happened to the same object outside the engine.
    pub fn draft(self, entry: &Entry, source: Source, drift: Option<Change>) -> Draft {
        let redactor = self.redactor;
        let subject = Subject {
            address: redactor.address(&entry.address).into(),
            facets: entry.facets.clone(),
            ..Subject::default()
        };
        let mut draft = Draft {
            order: entry.order,
            ..Draft::new(entry.facet(), subject)
        };
        match source {
            Source::Resource(change, copies) => {
                let change = redactor.redacted_change(*change);
                draft.subjects[0].copies = copies;
                self.resource(&change, &mut draft);
                if let Some(drift) = drift {
                    self.relate(&mut draft, &change, &redactor.redacted_change(drift));
                }
            }
            Source::Output(name, delta, declared) => {
                self.output(
                    declared,
                    &redactor.redacted_output(name, delta.clone()),
                    &mut draft,
                );
            }
            Source::Invocation(it) => {
                self.invocation(&redactor.redacted_invocation(it.clone()), &mut draft);
            }
            Source::Deferred(reason) => draft.notes.push(format!("put off because of {reason}")),
            Source::FailedCheck(status, problems) => {
                let messages = problems
                    .iter()
                    .map(|it| redactor.redacted_text(&it.message));
                draft.notes.extend(messages);
                let note = "its condition could not be evaluated";
                draft.notes.extend((status == "error").then(|| note.into()));
            }
            Source::Error => {}
        }
        draft
    }

    /// What really changes, for globs to match. It never reaches a report.
    pub fn clear_edits(self, source: &Source) -> Vec<Edit> {
        match source {
            Source::Resource(it, _) => self.differ_for(it).edits(it.before(), it.after()),
            Source::Output(_, it, _) => Differ::default().edits(&it.before, &it.after),
            _ => Vec::new(),
        }
    }

    fn resource(self, resource: &Redacted<Change>, draft: &mut Draft) {
        let change = &resource.delta;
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
                _ => {
                    let mut id = Value::String(importing.id.clone());
                    id.read_labels();
                    notation.show(&id)
                }
            });
        // For drift, that is what happened to the object.
        let facet = action(change).map_or(draft.facet, |(facet, _)| facet);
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
        inferred::mark(change, &mut edits, self.context.is_some());
        if facet == Facet::Update && !edits.iter().any(|draft| draft.edit.is_change()) {
            notes.push(
                "no stored value differs; a write-only attribute or the provider asks for this"
                    .into(),
            );
        }
        let subject = &mut draft.subjects[0];
        if draft.facet == Facet::Drift {
            notes.retain(|_| facet == Facet::Unknown);
            notes.extend((facet == Facet::Destroy).then(|| "it has been deleted".into()));
        } else {
            subject.moved_from = resource.moved_from().map(String::from);
        }
        subject.module = resource.module_address.to_string();
        subject.type_name = Some(resource.type_name.to_string());
        subject.name = Some(resource.name.to_string());
        subject.index = resource.index.clone().map(Value::into_owned);
        subject.deposed = resource.deposed().map(String::from);
        subject.imported_from = imported_from;
        if self.lists_unchanged {
            subject.unchanged = unchanged::in_blocks(self.differ_for(resource), change, &edits);
        }
        if goes_away {
            subject.facts = wording::facts(&change.before);
        }
        (draft.notes, draft.edits) = (notes, edits);
    }

    fn edits(self, facet: Facet, resource: &Redacted<Change>) -> Vec<DraftEdit> {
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
        let mut edits = match facet {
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
        // What the source sets is no mere work of the provider's, and is not folded with that.
        for edit in edits
            .iter_mut()
            .filter(|it| it.note == Some(Note::Computed) && it.path.0.len() == 1)
        {
            let mut arguments = change.unknown_arguments.iter();
            if arguments.any(|it| Some(&*it.name) == edit.path.attribute()) {
                edit.note = None;
            }
        }
        self.sift(&differ, edits)
    }

    /// The edits that lead from one state of a resource to another.
    pub fn between(
        self,
        resource: &Redacted<Change>,
        before: &Value,
        after: &Value,
    ) -> Vec<DraftEdit> {
        let differ = self.differ_for(resource);
        self.sift(&differ, differ.edits(before, after))
    }

    fn output(self, declared: Declared, change: &Redacted<Delta>, draft: &mut Draft) {
        let action = action(change).map_or(Facet::Update, |(facet, _)| facet);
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
            let is_same = !edits.iter().any(Edit::is_change) && change.inferred.is_empty();
            match output_marking(change, declared, is_same) {
                Some(note) => edits.push(Edit::new(edits::Kind::Change, None, None).noted(note)),
                None => notes.extend(is_same.then(|| "its type or its sensitivity changes".into())),
            }
        }

        notes.extend((action == Facet::Unknown).then(|| {
            format!(
                "tfjson doesn't know the action {:?}",
                change.steps().join(", ")
            )
        }));
        (draft.notes, draft.edits) = (notes, self.sift(&differ, edits));
        inferred::mark(change, &mut draft.edits, self.context.is_some());
    }

    fn invocation(self, invocation: &Redacted<Invocation>, draft: &mut Draft) {
        let config = invocation.config.as_ref().unwrap_or(&Value::Null);
        let (subject, trigger) = (
            &mut draft.subjects[0],
            invocation.lifecycle_trigger.as_ref(),
        );
        (subject.facts).extend(trigger.map(|it| format!("{} of {}", it.event, it.resource)));
        let differ = self.differ(self.schemas.block(invocation.type_of()));
        let mut edits = self.sift(&differ, self.attributes(&differ, config, Edit::added));
        // Nothing says whether two actions are given the same secret.
        if let Some(first) = edits
            .first_mut()
            .filter(|_| has_hidden(config, Layer::default()))
        {
            first.fingerprint = Some(FixedState::default().hash_one(&subject));
        }
        draft.edits = edits;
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
fn output_marking(change: &Delta, declared: Declared, is_same: bool) -> Option<Note> {
    let masks = marking(&change.before_sensitive, &change.after_sensitive);
    if masks.is_some() || !any_true(&change.after_sensitive) {
        return masks;
    }
    match declared.after? {
        true => (is_same || declared.before == Some(false)).then_some(Note::BecomesSensitive),
        false => Some(Note::NoLongerSensitive),
    }
}
