//! Changes, objects, outputs and actions: the values that have masks.

use super::labels::Labels;
use super::revisions;
use super::walk::{Position, Scrubber, depends_on_sibling};
use crate::model::mask::any_true;
use crate::model::{Change, Delta, Invocation, Output, Planned, PlannedOutput, Resource};
use crate::schema::TypeOf;
use crate::schema::value_schema::ValueSchema;
use crate::value::Value;

impl<'r> Scrubber<'r> {
    /// The position of a resource's attributes.
    fn top<'p>(&self, of: TypeOf, cleared: &'p [String]) -> Position<'p>
    where
        'r: 'p,
    {
        let redactor = self.redactor;
        Position {
            value_schema: ValueSchema::of(redactor.schemas.block(of)),
            withholds: redactor.withholds_values,
            cleared,
            is_top: true,
            echoes_input: of.name == "terraform_data",
            ..Position::UNTYPED
        }
    }

    /// The attributes that the schema lacks, and that are no secret on any side. A side is a value and its mask.
    fn cleared(&self, of: TypeOf, fits_schema: bool, sides: &[(&Value, &Value)]) -> Vec<String> {
        let redactor = self.redactor;
        if fits_schema || !redactor.withholds_values && !redactor.hunted.has_withheld() {
            return Vec::new();
        }
        let is_cleared = |name: &str| {
            !redactor.withholds_values
                || redactor.known_plain.iter().any(|known_plain| {
                    sides.iter().all(|(value, mask)| {
                        known_plain.clears(of, name, value.at(name), mask.at(name))
                    })
                })
        };
        let value_schema = ValueSchema::of(redactor.schemas.block(of));
        let members = sides.iter().flat_map(|(value, _)| value.members());
        let cleared = members.filter(|(name, value)| {
            !value_schema.member(name).0.describes(value) && is_cleared(name)
        });
        cleared.map(|(name, _)| name.to_string()).collect()
    }

    pub fn change(&mut self, change: &mut Change) {
        let delta = &change.delta;
        let sides = [
            (&delta.before, &delta.before_sensitive),
            (&delta.after, &delta.after_sensitive),
        ];
        let cleared = self.cleared(change.type_of(), change.fits_schema, &sides);
        let at = self.top(change.type_of(), &cleared);
        self.labels = Labels::default();
        self.delta(&mut change.delta, at);
        match &mut self.gathered {
            None => change.hidden = self.labels.digests(),
            Some(found) if !self.labels.is_empty() && change.deposed.is_empty() => {
                let mask = change.delta.after_sensitive.clone().into_owned();
                found
                    .changes
                    .push((change.address.to_string(), (self.labels.clone(), mask)));
            }
            Some(_) => {}
        }
        for address in [
            &mut change.address,
            &mut change.previous_address,
            &mut change.module_address,
        ] {
            self.redactor.edit_address(address);
        }
        change
            .index
            .iter_mut()
            .for_each(|index| self.plain_json("index", index));
        self.extra(&mut change.extra);
    }

    pub fn resource(&mut self, resource: &mut Resource) {
        self.labels = Labels::default();
        self.values_of(resource, &Value::Null);
        self.around_values(resource);
    }

    /// An entry of `planned_values` that JSON lists by itself.
    pub fn planned_resource(&mut self, resource: &mut Resource) {
        let other_mask = self.continue_from_change(&resource.address);
        self.values_of(resource, other_mask);
        self.around_values(resource);
    }

    /// The same for a saved plan, where it is the new side of the change, which is still in clear.
    pub fn planned_side<'a>(&mut self, change: Change<'a>) -> Option<Planned<'a>> {
        let other_mask = self.continue_from_change(&change.address);
        let Change {
            mode,
            type_name,
            provider,
            fits_schema,
            planned,
            delta,
            ..
        } = change;
        let mut planned = planned?;
        let sensitive = planned.sensitive;
        let mut resource = Resource {
            mode,
            type_name,
            provider,
            fits_schema,
            values: delta.after,
            sensitive,
            ..Resource::default()
        };
        self.values_of(&mut resource, other_mask);
        (planned.sensitive, planned.values) = (resource.sensitive, Some(resource.values));
        Some(planned)
    }

    /// A planned value's labels go on from its change's. Its own mask lacks the schema's part, so
    /// this returns the change's.
    fn continue_from_change(&mut self, address: &str) -> &'r Value<'static> {
        let change = self.redactor.changes.get(address);
        self.labels = change.map(|(labels, _)| labels.clone()).unwrap_or_default();
        change.map_or(&Value::Null, |(_, mask)| mask)
    }

    fn values_of(&mut self, resource: &mut Resource, other_mask: &Value) {
        let cleared = self.cleared(
            resource.type_of(),
            resource.fits_schema,
            &[(&resource.values, &resource.sensitive)],
        );
        let at = self.top(resource.type_of(), &cleared);
        self.masked(
            &mut resource.values,
            &mut resource.sensitive,
            other_mask,
            None,
            at,
        );
    }

    fn around_values(&mut self, resource: &mut Resource) {
        for address in resource
            .depends_on
            .iter_mut()
            .chain([&mut resource.address])
        {
            self.redactor.edit_address(address);
        }
        resource
            .index
            .iter_mut()
            .for_each(|index| self.plain_json("index", index));
        self.plain_json("identity", &mut resource.identity);
        self.extra(&mut resource.extra);
    }

    pub fn invocation(&mut self, invocation: &mut Invocation) {
        let sides = invocation
            .config
            .as_ref()
            .map(|config| (config, &invocation.config_sensitive));
        let cleared = self.cleared(invocation.type_of(), false, sides.as_slice());
        let at = self.top(invocation.type_of(), &cleared);
        self.labels = Labels::default();
        if let Some(config) = &mut invocation.config {
            self.masked(
                config,
                &mut invocation.config_sensitive,
                &Value::Null,
                Some(&mut invocation.config_unknown),
                at,
            );
        }
        self.redactor.edit_address(&mut invocation.address);
        if let Some(trigger) = &mut invocation.lifecycle_trigger {
            self.redactor.edit_address(&mut trigger.resource);
            self.extra(&mut trigger.extra);
        }
        if let Some(trigger) = &mut invocation.invoke_trigger {
            self.redactor.edit_address(&mut trigger.caller);
            self.extra(&mut trigger.extra);
        }
        self.extra(&mut invocation.extra);
    }

    fn output_position(&mut self, name: &str) -> Position<'static> {
        self.labels = Labels::default();
        Position {
            named: self.redactor.names.classify(name),
            ..Position::UNTYPED
        }
    }

    pub fn output(&mut self, name: &str, delta: &mut Delta) {
        let at = self.output_position(name);
        self.delta(delta, at);
    }

    pub fn stored_output(&mut self, name: &str, output: &mut Output) {
        self.typed_output(name, &mut output.value, output.is_sensitive, &mut output.ty);
        self.text("deprecated", &mut output.deprecated);
        self.extra(&mut output.extra);
    }

    pub fn planned_output(&mut self, name: &str, output: &mut PlannedOutput) {
        if let Some(value) = &mut output.value {
            self.typed_output(name, value, output.is_sensitive, &mut output.ty);
        }
        self.extra(&mut output.extra);
    }

    fn typed_output(&mut self, name: &str, value: &mut Value, is_sensitive: bool, ty: &mut Value) {
        let at = self.output_position(name);
        self.masked(
            value,
            &mut Value::Bool(is_sensitive),
            &Value::Null,
            None,
            at,
        );
        // An object's type has its keys.
        if self.reshaped && !ty.is_null() {
            *ty = Value::String("dynamic".into());
        }
    }

    fn delta(&mut self, delta: &mut Delta, at: Position) {
        // What is a secret on one side is one on the other, which is often the same value.
        let [before, after] = [&delta.before_sensitive, &delta.after_sensitive].map(|mask| {
            Some(mask)
                .filter(|mask| any_true(mask))
                .cloned()
                .unwrap_or_default()
        });
        let mut repeats = Vec::new();
        if at.is_top && before == after {
            let pairs = delta.before.pairs(&delta.after);
            let pairs = pairs.filter_map(|(name, old, new)| Some((name, old, new?)));
            repeats.extend(
                pairs.map(|(name, old, new)| old == Some(new) && !depends_on_sibling(name)),
            );
        }
        if let Some(found) = &mut self.gathered {
            revisions::collect(&delta.before, &delta.after, &mut found.revisions);
        }
        self.masked(
            &mut delta.before,
            &mut delta.before_sensitive,
            &after,
            None,
            at,
        );
        // An attribute that doesn't change has nothing new to teach, and needs no redaction if its old value needed none.
        if self.gathered.is_none() && self.reshaped {
            repeats.clear();
        } else if self.gathered.is_none() && !self.labels.is_empty() {
            for (is_repeat, (name, _)) in repeats.iter_mut().zip(delta.after.members()) {
                *is_repeat &= !self.labels.has_any_in(name);
            }
        }
        let unknown = Some(&mut delta.after_unknown);
        self.masked(
            &mut delta.after,
            &mut delta.after_sensitive,
            &before,
            unknown,
            Position {
                repeats: &repeats,
                ..at
            },
        );
        for path in &mut delta.replace_paths {
            [&before, &after]
                .into_iter()
                .for_each(|mask| cut_at_mask(path, mask));
            path.iter_mut()
                .for_each(|step| self.plain_json("replace_paths", step));
        }
        if let Some(importing) = &mut delta.importing {
            self.text("id", &mut importing.id);
            importing
                .identity
                .iter_mut()
                .for_each(|identity| self.plain_json("identity", identity));
            self.extra(&mut importing.extra);
        }
        self.text("generated_config", &mut delta.generated_config);
        for identity in delta
            .after_identity
            .iter_mut()
            .chain(&mut delta.before_identity)
        {
            self.plain_json("identity", identity);
        }
        self.extra(&mut delta.extra);
    }

    /// Redacts a value, and keeps its masks in step if its keys change.
    fn masked<'a>(
        &mut self,
        value: &mut Value,
        mask: &mut Value<'a>,
        other_mask: &Value,
        unknown: Option<&mut Value<'a>>,
        at: Position,
    ) {
        self.reshaped = false;
        // Most masks mark nothing, and then need not be searched at every step.
        let marks = Some(&*mask)
            .filter(|mask| any_true(mask))
            .unwrap_or(&Value::Null);
        self.value(
            value,
            Position {
                masks: [marks, other_mask],
                ..at
            },
        );
        if self.gathered.is_none() && self.reshaped {
            let marks = mask.clone();
            for mirror in unknown.into_iter().chain([mask]) {
                self.value(
                    mirror,
                    Position {
                        masks: [&marks, other_mask],
                        is_mirror: true,
                        repeats: &[],
                        ..at
                    },
                );
            }
        }
    }
}

/// The steps into a sensitive value are its keys.
fn cut_at_mask(steps: &mut Vec<Value>, mut mask: &Value) {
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
