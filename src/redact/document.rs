//! Which part of a plan or a state gets which treatment.

use std::mem::take;

use super::walk::{Position, Walk, is_in_pair};
use crate::engine::json::extended::KEY as EXTENSION_KEY;
use crate::engine::json::mask::any_true;
use crate::engine::json::{Section, TypeOf};
use crate::schema::Schema;
use crate::schema::guide::Guide;
use crate::value::Value;

/// Members that hold the engine's own words, or names from the configuration. A secret that happens
/// to equal one is no copy of it, and only an instance key among them can be one.
#[rustfmt::skip]
const STRUCTURE: &[&str] = &[
    "action_reason", "actions", "address", "alias", "depends_on", "deposed", "deposed_key", "file", "format_version",
    "full_name", "iterator", "kind", "mode", "module", "module_address", "name", "path", "previous_address",
    "provider_config_key", "provider_name", "reason", "references", "resource", "status", "terraform_version",
    "timestamp", "to_display", "triggering_resource_address", "type",
];

impl<'r> Walk<'r> {
    /// Offers each member to `handle`, which says whether it took it. Any other is still searched for names and copies.
    pub fn record<'a>(
        &mut self,
        record: &mut Value<'a>,
        mut handle: impl FnMut(&mut Self, &str, &mut Value<'a>) -> bool,
    ) {
        if !matches!(record, Value::Object(_)) {
            return self.other("", record);
        }
        for (name, member) in record.children_mut() {
            if !handle(self, name, member) {
                self.other(name, member);
            }
        }
    }

    fn other(&mut self, name: &str, value: &mut Value) {
        match value {
            Value::Array(elements) => elements
                .iter_mut()
                .for_each(|element| self.other(name, element)),
            Value::Object(_) if !matches!(name, "constant_value" | "identity") => {
                self.record(value, |_, _, _| false)
            }
            Value::String(text) if STRUCTURE.contains(&name) => self.redactor.edit_address(text),
            Value::String(text)
                if matches!(
                    name,
                    "index" | "instance_key" | "attribute" | "replace_paths"
                ) =>
            {
                *text = self
                    .redactor
                    .key(text)
                    .map_or_else(|| take(text), Into::into);
            }
            Value::String(_) | Value::Object(_) => {
                self.labels.enter(name);
                self.value(
                    value,
                    Position {
                        named: self.redactor.names.classify(name),
                        ..Position::FREE
                    },
                );
            }
            _ => {}
        }
    }

    /// Everything outside the lists of resources.
    pub fn root(&mut self, root: &mut Value) {
        let mut extension = root.remove(EXTENSION_KEY);
        let mut modules = extension
            .as_mut()
            .and_then(|extension| extension.remove("modules"));
        let mut absent = Value::Null;
        let extended = modules.as_mut().unwrap_or(&mut absent);
        if root.get("root_module").is_some() {
            self.is_in_configuration = true;
            self.configuration(root, extended);
        }
        self.record(root, |walk, name, value| {
            walk.is_in_configuration = matches!(name, "configuration" | "variables");
            match name {
                "root_module" | "provider_config" => {}
                "configuration" => walk.configuration(value, extended),
                "variables" => walk.variables(value),
                "prior_state" => walk.root(value),
                "values" | "planned_values" => walk.stored_values(value),
                "output_changes" => value
                    .children_mut()
                    .for_each(|(name, change)| walk.output(name, change)),
                "action_invocations" => value
                    .children_mut()
                    .for_each(|(_, invocation)| walk.resource(Section::Changes, invocation)),
                "deferred_changes" | "deferred_action_invocations" => value
                    .children_mut()
                    .for_each(|(_, deferred)| walk.deferred(deferred)),
                _ => return false,
            }
            true
        });
        if let Some(mut extension) = extension {
            self.is_in_configuration = true;
            // Decoded documents are made again from the redacted values.
            extension.remove("documents");
            self.other("", &mut extension);
            self.rename_addresses(&mut extension);
            modules
                .into_iter()
                .for_each(|modules| extension.insert("modules", modules));
            root.insert(EXTENSION_KEY, extension);
        }
    }

    fn stored_values(&mut self, values: &mut Value) {
        self.record(values, |walk, name, outputs| {
            if name == "outputs" {
                for (name, output) in outputs.children_mut() {
                    walk.stored_output(name, output);
                }
            }
            name == "outputs"
        });
    }

    fn deferred(&mut self, deferred: &mut Value) {
        self.record(deferred, |walk, name, inner| {
            let is_resource = matches!(name, "resource_change" | "action_invocation");
            if is_resource {
                walk.resource(Section::Changes, inner);
            }
            is_resource
        });
    }

    /// For maps that have addresses as keys.
    fn rename_addresses(&self, value: &mut Value) {
        value
            .children_mut()
            .for_each(|(_, child)| self.rename_addresses(child));
        if let Value::Object(members) = value {
            members
                .iter_mut()
                .for_each(|(name, _)| self.redactor.edit_address(name));
            *value = Value::object(take(members));
        }
    }

    /// A change, an object of a state, or an action's invocation.
    pub fn resource(&mut self, section: Section, resource: &mut Value) {
        let redactor = self.redactor;
        let schema =
            TypeOf::of(resource).and_then(|of| redactor.schemas.get(of.provider, of.kind, of.name));
        let cleared = self.cleared(resource, schema);
        let at = Position {
            guide: Guide::of(schema.map(|schema| &schema.block)),
            withholds: redactor.withholds_values,
            cleared: &cleared,
            is_top: true,
            ..Position::FREE
        };
        // A planned value's own mask lacks the schema's part, and its labels go on from its change's.
        let change = resource
            .at("address")
            .as_str()
            .filter(|_| section == Section::Planned)
            .and_then(|address| redactor.changes.get(address));
        self.labels = change.map(|(labels, _)| labels.clone()).unwrap_or_default();
        let other_mask = change.map_or(&Value::Null, |(_, mask)| mask);
        self.masked(resource, "values", &["sensitive_values"], other_mask, at);
        self.masked(
            resource,
            "config_values",
            &["config_sensitive", "config_unknown"],
            other_mask,
            at,
        );
        self.record(resource, |walk, name, value| {
            match name {
                "change" => walk.change(value, at),
                "values" | "sensitive_values" | "config_values" | "config_sensitive"
                | "config_unknown" => {}
                _ => return false,
            }
            true
        });
    }

    /// The attributes that the schema lacks, and that are no secret on any side.
    fn cleared(&self, resource: &Value, schema: Option<&Schema>) -> Vec<String> {
        let Some(of) = TypeOf::of(resource) else {
            return Vec::new();
        };
        let change = resource.at("change");
        let sides = [
            (change.at("before"), change.at("before_sensitive")),
            (change.at("after"), change.at("after_sensitive")),
            (resource.at("values"), resource.at("sensitive_values")),
            (
                resource.at("config_values"),
                resource.at("config_sensitive"),
            ),
        ];
        let redactor = self.redactor;
        let is_cleared = |name: &str| {
            !redactor.withholds_values
                || redactor.clearances.iter().any(|clearance| {
                    sides.iter().all(|(value, mask)| {
                        clearance.clears(of, name, value.at(name), mask.at(name))
                    })
                })
        };
        let is_described = |name: &str, value: &Value| {
            schema.is_some_and(|schema| {
                Guide::of(Some(&schema.block))
                    .member(name)
                    .0
                    .describes(value)
            })
        };
        let members = sides.iter().flat_map(|(value, _)| value.members());
        members
            .filter(|(name, value)| {
                !value.is_blank() && !is_described(name, value) && is_cleared(name)
            })
            .map(|(name, _)| name.to_string())
            .collect()
    }

    pub fn output(&mut self, name: &str, change: &mut Value) {
        self.labels = Default::default();
        self.change(
            change,
            Position {
                named: self.redactor.names.classify(name),
                ..Position::FREE
            },
        );
    }

    fn stored_output(&mut self, name: &str, output: &mut Value) {
        self.labels = Default::default();
        self.masked(
            output,
            "value",
            &["sensitive"],
            &Value::Null,
            Position {
                named: self.redactor.names.classify(name),
                ..Position::FREE
            },
        );
        // An object's type has its keys.
        if self.reshaped && output.get("type").is_some() {
            output.insert("type", Value::String("dynamic".into()));
        }
        self.record(output, |_, name, _| matches!(name, "value" | "type"));
    }

    fn change(&mut self, change: &mut Value, at: Position) {
        // What is a secret on one side is one on the other, which is often the same value.
        let [before, after] = ["before_sensitive", "after_sensitive"].map(|name| {
            Some(change.at(name))
                .filter(|mask| any_true(mask))
                .cloned()
                .unwrap_or_default()
        });
        if self.found.is_some() && at.is_top && before == after {
            drop_repeats(change);
        }
        self.masked(change, "before", &["before_sensitive"], &after, at);
        self.masked(
            change,
            "after",
            &["after_sensitive", "after_unknown"],
            &before,
            at,
        );
        for (_, path) in change
            .get_mut("replace_paths")
            .into_iter()
            .flat_map(Value::children_mut)
        {
            [&before, &after]
                .into_iter()
                .for_each(|mask| cut_at_mask(path, mask));
        }
        self.record(change, |walk, name, value| {
            match name {
                "before" | "after" | "before_sensitive" | "after_sensitive" | "after_unknown" => {}
                "before_identity" | "after_identity" => walk.other("identity", value),
                _ => return false,
            }
            true
        });
    }

    /// Redacts one member of a record, and keeps those that mirror it in step. The first of them is its mask.
    fn masked(
        &mut self,
        record: &mut Value,
        name: &str,
        mirrors: &[&str],
        other_mask: &Value,
        at: Position,
    ) {
        self.reshaped = false;
        let Some(mut value) = record.get_mut(name).map(take) else {
            return;
        };
        // Most masks mark nothing, and then need not be searched at every step.
        let mask = Some(record.at(mirrors[0])).filter(|mask| any_true(mask));
        self.value(
            &mut value,
            Position {
                masks: [mask.unwrap_or(&Value::Null), other_mask],
                ..at
            },
        );
        if let Some(place) = record.get_mut(name) {
            *place = value;
        }
        // An unknown member is only in the mirror, and its key may be as secret as any.
        let reshaped = self.reshaped;
        let is_due = |mirror: &&&str| reshaped || mirror.ends_with("unknown");
        if self.found.is_none() && mirrors.iter().any(|mirror| is_due(&mirror)) {
            let mask = record.at(mirrors[0]).clone();
            for mirror in mirrors.iter().filter(is_due) {
                if let Some(mirror) = record.get_mut(mirror) {
                    self.value(
                        mirror,
                        Position {
                            masks: [&mask, other_mask],
                            is_mirror: true,
                            ..at
                        },
                    );
                }
            }
        }
    }
}

/// An attribute that doesn't change has nothing new to teach, if the masks are the same too.
fn drop_repeats(change: &mut Value) {
    let Some(mut after) = change.get_mut("after").map(take) else {
        return;
    };
    let pairs = change.at("before").pairs(&after);
    let repeats: Vec<_> = pairs
        .filter(|(_, _, new)| new.is_some())
        .map(|(name, old, new)| old == new && !is_in_pair(name))
        .collect();
    if let Value::Object(members) = &mut after {
        let mut repeats = repeats.into_iter();
        members.retain(|_| repeats.next() != Some(true));
    }
    change.insert("after", after);
}

/// The steps into a sensitive value are its keys.
fn cut_at_mask(path: &mut Value, mut mask: &Value) {
    let Value::Array(steps) = path else { return };
    let open = steps.iter().take_while(|step| {
        let is_open = !mask.is_true();
        mask = match step {
            Value::Int(index) => mask.elements().get(*index as usize).unwrap_or(&Value::Null),
            step => mask.at(step.as_str().unwrap_or_default()),
        };
        is_open
    });
    let length = open.count();
    steps.truncate(length);
}
