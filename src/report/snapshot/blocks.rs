//! A redacted plan or state, as the blocks of a snapshot.

use super::Filters;
use super::format::{Block, Side};
use super::lines::Lines;
use super::tree::{Builder, UNKNOWN, quoted};
use crate::engine::diff::rules_out_legacy_sdk;
use crate::error::Result;
use crate::model::{Action, Change, Delta, Invocation, Plan, PlanMode, State};
use crate::report::review::natural;
use crate::schema::{self, Schemas, value_schema::ValueSchema};
use crate::text::visible;
use crate::value::{Path, Value};

/// One block in the making.
struct Draft<'d> {
    builder: Builder<'d>,
    value_schema: ValueSchema<'d>,
    /// The path of the whole value.
    root: &'static str,
    out: Lines,
}

impl<'d> Draft<'d> {
    fn output(filters: &'d Filters, address: &'d str) -> Self {
        Self {
            value_schema: ValueSchema::Untyped,
            root: "value",
            ..Self::object(filters, address, None)
        }
    }

    fn object(filters: &'d Filters, address: &'d str, schema: Option<&'d schema::Block>) -> Self {
        Self {
            builder: Builder {
                filters,
                address,
                is_legacy_sdk: schema.is_some_and(|block| !rules_out_legacy_sdk(block)),
                forcing: &[],
            },
            value_schema: ValueSchema::of(schema),
            root: "",
            out: Lines::default(),
        }
    }

    fn fact(&mut self, name: &str, value: &str) {
        let value = self.builder.filters.portable(value);
        let value = visible(value.trim());
        if !value.is_empty() {
            self.out.push(Side::Both, &format!("({name})"), &value);
        }
    }

    /// A type's name implies a provider of HashiCorp's. The host differs between the products.
    fn provider(&mut self, source: &str) {
        let name = source.split_once('/').map_or("", |(_, name)| name);
        if !name.starts_with("hashicorp/") && !name.starts_with("builtin/") {
            self.fact("provider", name);
        }
    }

    fn whole(&mut self, side: Side, value: &Value) {
        if let Some(node) = self.builder.build(value, self.value_schema)
            && !value.is_null()
        {
            let root = if matches!(value, Value::Object(_)) {
                self.root
            } else {
                "value"
            };
            self.out.whole(side, root, &node);
        }
    }

    fn delta(&mut self, delta: &Delta) {
        match delta.action {
            Action::NoOp | Action::Open => {}
            Action::Create | Action::Read => self.whole(Side::Both, &delta.after),
            // Its address says which object goes. What it holds is the state's, not the plan's.
            Action::Delete | Action::Forget => {}
            action => {
                let [old, new] = [&delta.before, &delta.after].map(|value| {
                    (self.builder.build(value, self.value_schema)).filter(|_| !value.is_null())
                });
                self.out.is_replaced = action.replaces();
                self.out.changed(self.root, old.as_ref(), new.as_ref());
            }
        }
    }

    fn finish(self, action: &str, is_deposed: bool) -> Block {
        let address = self.builder.filters.portable(self.builder.address);
        // A deposed object's key is random.
        let suffix = if is_deposed { " (deposed)" } else { "" };
        let address = Some(address.trim()).filter(|text| !text.is_empty());
        Block {
            address: format!("{}{suffix}", visible(address.unwrap_or("(no address)"))),
            action: action.into(),
            lines: self.out.lines,
        }
    }
}

fn verb(action: Action) -> &'static str {
    match action {
        Action::NoOp | Action::Open => "keep",
        Action::Create => "create",
        Action::Read => "read",
        Action::Update => "update",
        Action::Delete => "destroy",
        Action::Forget => "forget",
        Action::DeleteThenCreate => "destroy-then-create",
        Action::CreateThenDelete => "create-then-destroy",
        // The products name one thing in two orders.
        Action::CreateThenForget | Action::ForgetThenCreate => "create-and-forget",
        Action::Unrecognized => "unrecognized",
    }
}

fn change(change: &Change, prefix: &str, schemas: &Schemas, filters: &Filters) -> Option<Block> {
    let is_kept = filters.keeps(&change.address)
        || change.moved_from().is_some_and(|from| filters.keeps(from));
    if !is_kept || change.is_routine() && prefix.is_empty() {
        return None;
    }
    let delta = &change.delta;
    let mut forcing: Vec<Path> = delta.replace_paths().collect();
    forcing.sort();
    forcing.dedup();
    let mut draft = Draft::object(filters, &change.address, schemas.block(change.type_of()));
    draft.builder.forcing = &forcing;
    draft.provider(&change.provider);
    if delta.action == Action::Unrecognized {
        draft.fact("steps", &quoted(&delta.steps().join(", ")));
    }
    draft.fact("moved from", change.moved_from().unwrap_or_default());
    if let Some(importing) = &delta.importing {
        let source = match &importing.identity {
            _ if !importing.id.is_empty() => quoted(&importing.id),
            Some(identity) => identity.to_string(),
            None => UNKNOWN.into(),
        };
        draft.fact("imported from", &source);
    }
    for path in &forcing {
        draft.fact("forces replacement", &path.to_string());
    }
    draft.delta(delta);
    let action = format!("{prefix}{}", verb(delta.action));
    Some(draft.finish(&action, change.deposed().is_some()))
}

fn invocation(call: &Invocation, action: &str, schemas: &Schemas, filters: &Filters) -> Block {
    let mut draft = Draft::object(filters, &call.address, schemas.block(call.type_of()));
    draft.provider(&call.provider);
    if let Some(trigger) = &call.lifecycle_trigger {
        draft.fact(
            "trigger",
            &format!("{} of {}", trigger.event, trigger.resource),
        );
        draft.fact(
            "position",
            &format!("{}.{}", trigger.block_index, trigger.list_index),
        );
        draft.fact("on failure", &trigger.on_failure);
    }
    draft.whole(Side::Both, call.config.as_ref().unwrap_or(&Value::Null));
    draft.finish(action, false)
}

pub fn of_plan(plan: &Plan, filters: &Filters) -> Result<Vec<Block>> {
    let (schemas, mut blocks) = (&*plan.origin.schemas, Vec::new());
    // Only a refresh-only plan applies its drift.
    let drift = (plan.likely_mode() == PlanMode::RefreshOnly).then_some((&plan.drift, "drift-"));
    for (list, prefix) in drift.into_iter().chain([(&plan.changes, "")]) {
        let found = crate::parallel::map(list.len(), |index| {
            Ok(change(&list.get(index)?, prefix, schemas, filters))
        })?;
        blocks.extend(found.into_iter().flatten());
    }
    for deferred in &plan.deferred {
        blocks.extend(change(&deferred.change, "deferred-", schemas, filters));
    }
    let deferred = plan.deferred_invocations.iter();
    let deferred = deferred.map(|each| (&each.invocation, "deferred-invoke"));
    for (call, action) in (plan.invocations.iter().map(|call| (call, "invoke"))).chain(deferred) {
        if filters.keeps(&call.address) {
            blocks.push(invocation(call, action, schemas, filters));
        }
    }
    for instance in plan.checks.iter().flat_map(|check| &check.instances) {
        let address = &instance.address.text;
        if matches!(&*instance.status, "fail" | "error") && filters.keeps(address) {
            blocks.push(Draft::output(filters, address).finish("failed-check", false));
        }
    }
    sort(&mut blocks);
    for (name, delta) in plan.outputs() {
        let address = format!("output.{name}");
        if !delta.action.is_idle() && filters.keeps(&address) {
            let mut draft = Draft::output(filters, &address);
            draft.delta(delta);
            blocks.push(draft.finish(verb(delta.action), false));
        }
    }
    if plan.is_errored {
        blocks.insert(0, Draft::output(filters, "plan").finish("errored", false));
    }
    Ok(blocks)
}

pub fn of_state(state: &State, is_of_test: bool, filters: &Filters) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for resource in state.resources() {
        let mut resource = resource?;
        if filters.keeps(&resource.address) {
            let schema = state.origin.schemas.block(resource.type_of());
            if is_of_test {
                super::generated::drop_computed(&mut resource, schema);
            }
            let mut draft = Draft::object(filters, &resource.address, schema);
            draft.provider(&resource.provider);
            draft.whole(Side::Both, &resource.values);
            let action = if resource.is_tainted {
                "tainted"
            } else {
                "has"
            };
            blocks.push(draft.finish(action, resource.deposed().is_some()));
        }
    }
    sort(&mut blocks);
    for (name, output) in state.outputs() {
        let address = format!("output.{name}");
        if filters.keeps(&address) {
            let mut draft = Draft::output(filters, &address);
            draft.whole(Side::Both, &output.value);
            blocks.push(draft.finish("has", false));
        }
    }
    Ok(blocks)
}

fn sort(blocks: &mut [Block]) {
    blocks.sort_by(|a, b| natural::order(&a.address, &b.address).then_with(|| a.cmp(b)));
}
