//! The parts of a plan or a state outside its lists of resources, and members that we don't know.

use std::mem::take;

use super::walk::{Position, Scrubber};
use crate::model::{Check, Extension, Extra, Model, Module, Plan, State};
use crate::value::{Text, Value};

/// Members that hold the engine's own words, or names from the configuration. A secret that happens
/// to equal one is no copy of it, and only an instance key among them can be one.
#[rustfmt::skip]
const STRUCTURE: &[&str] = &[
    "action_reason", "actions", "address", "alias", "depends_on", "deposed", "deposed_key", "file", "format_version",
    "full_name", "iterator", "kind", "mode", "module", "module_address", "name", "path", "previous_address",
    "provider_config_key", "provider_name", "reason", "references", "resource", "status", "terraform_version",
    "timestamp", "to_display", "triggering_resource_address", "type",
];

impl Scrubber<'_> {
    pub fn outside_lists(&mut self, model: &mut Model) {
        match model {
            Model::Plan(plan) => self.plan(plan),
            Model::State(state) => self.state(state),
            Model::Configuration(directory) => {
                self.configuration(&mut directory.configuration, directory.extension.as_mut())
            }
        }
        if let Some(extension) = model.extension_mut() {
            self.extension(extension);
        }
    }

    fn plan(&mut self, plan: &mut Plan) {
        plan.invocations
            .iter_mut()
            .for_each(|invocation| self.invocation(invocation));
        plan.checks.iter_mut().for_each(|check| self.check(check));
        for result in &mut plan.condition_results {
            self.redactor.edit_address(&mut result.address);
            self.text("error_message", &mut result.message);
            self.extra(&mut result.extra);
        }
        self.configuration(&mut plan.configuration, plan.extension.as_mut());
        for deferred in &mut plan.deferred_invocations {
            self.invocation(&mut deferred.invocation);
            self.extra(&mut deferred.extra);
        }
        for deferred in &mut plan.deferred {
            self.change(&mut deferred.change);
            self.extra(&mut deferred.extra);
        }
        plan.outputs
            .iter_mut()
            .for_each(|(name, delta)| self.output(name, delta));
        let planned = &mut plan.planned_values;
        planned
            .outputs
            .iter_mut()
            .for_each(|(name, output)| self.planned_output(name, output));
        self.modules(&mut planned.root);
        self.extra(&mut planned.extra);
        plan.prior_state
            .iter_mut()
            .for_each(|state| self.state(state));
        for relevant in &mut plan.relevant_attributes {
            self.redactor.edit_address(&mut relevant.resource);
            relevant
                .attribute
                .iter_mut()
                .for_each(|step| self.plain_json("attribute", step));
            self.extra(&mut relevant.extra);
        }
        self.variables(&mut plan.variables);
        self.extra(&mut plan.extra);
    }

    fn state(&mut self, state: &mut State) {
        state.checks.iter_mut().for_each(|check| self.check(check));
        if let Some(values) = &mut state.values {
            values
                .outputs
                .iter_mut()
                .for_each(|(name, output)| self.stored_output(name, output));
            self.modules(&mut values.root);
            self.extra(&mut values.extra);
        }
        self.extra(&mut state.extra);
    }

    fn modules(&mut self, root: &mut Module) {
        root.edit_all(&mut |module| {
            self.redactor.edit_address(&mut module.address);
            self.extra(&mut module.extra);
        });
    }

    fn check(&mut self, check: &mut Check) {
        for instance in &mut check.instances {
            let address = &mut instance.address;
            address
                .key
                .iter_mut()
                .for_each(|key| self.plain_json("instance_key", key));
            self.redactor.edit_address(&mut address.module);
            self.redactor.edit_address(&mut address.text);
            self.extra(&mut address.extra);
            for problem in &mut instance.problems {
                self.text("message", &mut problem.message);
                self.extra(&mut problem.extra);
            }
            self.extra(&mut instance.extra);
        }
        self.extra(&mut check.address.extra);
        self.extra(&mut check.extra);
    }

    /// All but its modules, which go with the configuration.
    fn extension(&mut self, extension: &mut Extension) {
        // Decoded documents are made again from the redacted values.
        extension.documents = None;
        extension.extra.reset("documents");
        let lists = [
            &mut extension.targets,
            &mut extension.excludes,
            &mut extension.forced_replacements,
        ];
        lists
            .into_iter()
            .flatten()
            .for_each(|addresses| self.addresses(addresses));
        if let Some(aliases) = &mut extension.provider_aliases {
            let renamed = take(aliases)
                .into_iter()
                .map(|(address, alias)| (self.redactor.address(&address).into(), alias));
            *aliases = renamed.collect();
        }
        self.extra(&mut extension.extra);
    }

    pub fn addresses(&self, addresses: &mut [impl std::borrow::BorrowMut<String>]) {
        for address in addresses {
            let address: &mut String = address.borrow_mut();
            if let Text::Owned(edited) = self.redactor.address(address) {
                *address = edited;
            }
        }
    }

    pub fn extra(&mut self, extra: &mut Extra) {
        extra
            .members_mut()
            .for_each(|(name, value)| self.plain_json(name, value));
    }

    /// Free text, which may quote a secret.
    pub fn text(&mut self, name: &str, text: &mut Text) {
        if text.is_empty() {
            return;
        }
        let mut value = Value::String(take(text));
        self.plain_json(name, &mut value);
        *text = match value {
            Value::String(text) => text,
            Value::Hidden(hidden) => hidden.to_string().into(),
            _ => Text::default(),
        };
    }

    /// JSON that no mask covers. It is searched for secrets' names and copies.
    pub fn plain_json(&mut self, name: &str, value: &mut Value) {
        match value {
            Value::Array(elements) => elements
                .iter_mut()
                .for_each(|element| self.plain_json(name, element)),
            Value::Object(_) if !matches!(name, "constant_value" | "identity") => {
                value
                    .children_mut()
                    .for_each(|(name, member)| self.plain_json(name, member));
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
                        ..Position::UNTYPED
                    },
                );
            }
            _ => {}
        }
    }
}
