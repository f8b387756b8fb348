//! A redacted plan or state, as the blocks of a snapshot. What is called `clear` is the same thing
//! before redaction: it decides what the filters leave out, and is never written.

use std::sync::atomic::Ordering;

use super::Filters;
use super::format::{Block, SENSITIVE, Side};
use super::lines::Lines;
use super::tree::{Builder, UNKNOWN, quoted};
use super::unknowns::Inferred;
use crate::engine::diff::rules_out_legacy_sdk;
use crate::error::Result;
use crate::model::{Action, Change, Delta, Invocation, Plan, PlanMode, State};
use crate::report::review::natural;
use crate::schema::{self, Schemas, value_schema::ValueSchema};
use crate::text::visible;
use crate::value::{Path, Value};

const DRIFT: &str = "drift-";

/// One block in the making.
struct Draft<'d> {
    address: &'d str,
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
            ..Self::object(filters, [address; 2], None)
        }
    }

    fn object(
        filters: &'d Filters,
        [address, clear]: [&'d str; 2],
        schema: Option<&'d schema::Block>,
    ) -> Self {
        filters.has_hidden_from_globs.fetch_or(
            !filters.ignored.is_empty() && address != clear,
            Ordering::Relaxed,
        );
        Self {
            address,
            builder: Builder {
                filters,
                address: if filters.ignores_by_clear_values {
                    clear
                } else {
                    address
                },
                judged: &[],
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

    fn mark_if(&mut self, is_sensitive: bool) {
        if is_sensitive {
            self.out.push(Side::Both, SENSITIVE, "true");
        }
    }

    /// Leaves out the registry's host, which differs between Terraform and OpenTofu, and HashiCorp's
    /// providers, which the type's name implies.
    fn provider(&mut self, source: &str) {
        let name = source.split_once('/').map_or("", |(_, name)| name);
        if !name.starts_with("hashicorp/") && !name.starts_with("builtin/") {
            self.fact("provider", name);
        }
    }

    fn whole(&mut self, value: &Value, clear: &Value) {
        if let Some(tree) = self.builder.build(value, clear, self.value_schema)
            && !value.is_null()
        {
            let root = if matches!(value, Value::Object(_)) {
                self.root
            } else {
                "value"
            };
            self.out.whole(Side::Both, root, &tree);
        }
    }

    fn delta(&mut self, delta: &Delta, clear: &Delta) {
        match delta.action {
            Action::NoOp | Action::Open => {}
            Action::Create | Action::Read => self.whole(&delta.after, &clear.after),
            // The old values come from the state, and differ between runs of one configuration.
            Action::Delete | Action::Forget => {}
            action => {
                let [shown, clear] = [delta, clear].map(|delta| [&delta.before, &delta.after]);
                let [old, new] = self.builder.build_sides(shown, clear, self.value_schema);
                self.out.is_replaced = action.replaces();
                self.out.changed(self.root, old.as_ref(), new.as_ref());
            }
        }
    }

    fn finish(self, action: &str, is_deposed: bool) -> Block {
        let address = self.builder.filters.portable(self.address);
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
        // Terraform and OpenTofu print this action's steps in opposite orders.
        Action::CreateThenForget | Action::ForgetThenCreate => "create-and-forget",
        Action::Unrecognized => "unrecognized",
    }
}

fn change<'a>(
    [change, clear]: [&Change<'a>; 2],
    prefix: &str,
    inferred: Option<&Inferred<'_, 'a>>,
    schemas: &Schemas,
    filters: &Filters,
) -> Option<Block> {
    let addresses = [&*change.address, &*clear.address];
    let old_addresses = [change, clear].into_iter().filter_map(Change::moved_from);
    if change.is_routine() && prefix.is_empty()
        || !filters.keeps(addresses.into_iter().chain(old_addresses))
    {
        return None;
    }
    let judged = if prefix == DRIFT {
        &[]
    } else {
        filters.judged.attributes(&clear.address)
    };
    let delta = &change.delta;
    let mut forcing: Vec<Path> = delta.replace_paths().collect();
    forcing.sort();
    forcing.dedup();
    let mut draft = Draft::object(filters, addresses, schemas.block(change.type_of()));
    (draft.builder.forcing, draft.builder.judged) = (&forcing, judged);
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
    draft.delta(delta, &clear.delta);
    if let Some(inferred) = inferred.filter(|_| prefix.is_empty()) {
        let lines = inferred.of_change([change, clear], &draft.builder, draft.value_schema);
        draft.out.lines.extend(lines);
    }
    let action = format!("{prefix}{}", verb(delta.action));
    Some(draft.finish(&action, change.deposed().is_some()))
}

fn invocation(
    [call, clear]: [&Invocation; 2],
    action: &str,
    schemas: &Schemas,
    filters: &Filters,
) -> Block {
    let mut draft = Draft::object(
        filters,
        [&call.address, &clear.address],
        schemas.block(call.type_of()),
    );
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
    if let (Some(config), Some(clear)) = (&call.config, &clear.config) {
        draft.whole(config, clear);
    }
    draft.finish(action, false)
}

fn invocations<'p, 'a>(
    plan: &'p Plan<'a>,
) -> impl Iterator<Item = (&'p Invocation<'a>, &'static str)> {
    let deferred = plan
        .deferred_invocations
        .iter()
        .map(|each| (&each.invocation, "deferred-invoke"));
    plan.invocations
        .iter()
        .map(|call| (call, "invoke"))
        .chain(deferred)
}

pub fn of_plan<'a>(
    plan: &Plan<'a>,
    clear: &Plan<'a>,
    inferred: Option<&Inferred<'_, 'a>>,
    filters: &Filters,
) -> Result<Vec<Block>> {
    let (schemas, mut blocks) = (&*plan.origin.schemas, Vec::new());
    // Only a refresh-only plan applies its drift.
    let drift =
        (plan.likely_mode() == PlanMode::RefreshOnly).then_some((&plan.drift, &clear.drift, DRIFT));
    for (list, clear, prefix) in drift
        .into_iter()
        .chain([(&plan.changes, &clear.changes, "")])
    {
        let found = crate::parallel::map(list.len(), |index| {
            let shown = list.get(index)?;
            let original = (!filters.is_empty()
                || shown.address != clear.headings[index].address
                || !shown.hidden.is_empty())
            .then(|| clear.get(index))
            .transpose()?;
            let block = change(
                [&shown, original.as_ref().unwrap_or(&shown)],
                prefix,
                inferred,
                schemas,
                filters,
            );
            if block.is_none() && shown.address != clear.headings[index].address {
                filters
                    .unlisted
                    .lock()
                    .expect("no holder panics")
                    .push(shown.address.into());
            }
            Ok(block)
        })?;
        blocks.extend(found.into_iter().flatten());
    }
    for (shown, clear) in plan.deferred.iter().zip(&clear.deferred) {
        blocks.extend(change(
            [&shown.change, &clear.change],
            "deferred-",
            None,
            schemas,
            filters,
        ));
    }
    for ((call, action), (clear, _)) in invocations(plan).zip(invocations(clear)) {
        if filters.keeps([&*call.address, &*clear.address]) {
            blocks.push(invocation([call, clear], action, schemas, filters));
        }
    }
    for (shown, clear) in plan.checks.iter().zip(&clear.checks) {
        for (instance, clear) in shown.instances.iter().zip(&clear.instances) {
            let address = &*instance.address.text;
            if matches!(&*instance.status, "fail" | "error")
                && filters.keeps([address, &clear.address.text])
            {
                blocks.push(Draft::output(filters, address).finish("failed-check", false));
            }
        }
    }
    sort(&mut blocks);
    for ((name, delta), (clear_name, clear)) in plan.outputs().zip(clear.outputs()) {
        let address = format!("output.{name}");
        let is_sensitive = clear.after_sensitive.is_true() && !clear.action.deletes();
        if (is_sensitive || !delta.action.is_idle()) && filters.keeps([&*address]) {
            let mut draft = Draft::output(filters, &address);
            draft.mark_if(is_sensitive);
            draft.delta(delta, clear);
            let lines = inferred.map(|it| it.of_output(clear_name, [delta, clear], &draft.builder));
            draft.out.lines.extend(lines.into_iter().flatten());
            blocks.push(draft.finish(verb(delta.action), false));
        }
    }
    if plan.is_errored {
        blocks.insert(0, Draft::output(filters, "plan").finish("errored", false));
    }
    Ok(blocks)
}

pub fn of_state(
    state: &State,
    clear: &State,
    is_of_test: bool,
    filters: &Filters,
) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut originals = clear
        .resources()
        .take(if filters.is_empty() { 0 } else { usize::MAX });
    for resource in state.resources() {
        let (mut resource, original) = (resource?, originals.next().transpose()?);
        if filters.keeps(
            original
                .iter()
                .chain([&resource])
                .map(|each| &*each.address),
        ) {
            let schema = state.origin.schemas.block(resource.type_of());
            if is_of_test {
                super::generated::drop_computed(&mut resource, schema);
            }
            let clear = original.as_ref().unwrap_or(&resource);
            let mut draft = Draft::object(filters, [&resource.address, &clear.address], schema);
            draft.provider(&resource.provider);
            draft.whole(&resource.values, &clear.values);
            let action = if resource.is_tainted {
                "tainted"
            } else {
                "has"
            };
            blocks.push(draft.finish(action, resource.deposed().is_some()));
        }
    }
    sort(&mut blocks);
    for ((name, output), (_, clear)) in state.outputs().zip(clear.outputs()) {
        let address = format!("output.{name}");
        if filters.keeps([&*address]) {
            let mut draft = Draft::output(filters, &address);
            draft.mark_if(clear.is_sensitive);
            draft.whole(&output.value, &clear.value);
            blocks.push(draft.finish("has", false));
        }
    }
    Ok(blocks)
}

fn sort(blocks: &mut [Block]) {
    blocks.sort_by(|a, b| natural::order(&a.address, &b.address).then_with(|| a.cmp(b)));
}
