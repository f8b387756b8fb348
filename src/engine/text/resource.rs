//! Draws one resource's change, and the actions that it triggers.

use foldhash::HashMap;

use super::Options;
use super::heading::{Cause, heading, moved_from};
use super::operation::Operation;
use super::printer::{Printer, Style};
use crate::dialect::Dialect;
use crate::engine::diff::{Cursor, Diff, Differ, PathTree, Relevance, as_drawn};
use crate::engine::json::{ActionInvocation, Change, PlanView, ResourceChange, TypeOf};
use crate::schema::{Kind, Schemas};
use crate::value::Value;

/// What all the resources of a plan are drawn with.
pub(super) struct Resources<'a> {
    dialect: Dialect,
    schemas: &'a Schemas,
    options: &'a Options<'a>,
    /// By resource address, the actions before its change and those after it, in order.
    triggered: HashMap<&'a str, [Vec<&'a ActionInvocation<'a>>; 2]>,
}

/// Whether a change has anything to say.
pub(super) fn is_shown(change: &ResourceChange) -> bool {
    change.mode != "ephemeral"
        && (Operation::of(&change.change.actions) != Operation::NoOp
            || moved_from(change).is_some()
            || change.change.importing.is_some())
}

/// A cursor over a change, whose values are given as the release draws them.
pub(super) fn cursor<'a>(change: &'a Change, before: &'a Value, after: &'a Value) -> Cursor<'a> {
    Cursor::new(Some(before), Some(after)).with_masks(
        Some(&change.after_unknown),
        [
            Some(&change.before_sensitive),
            Some(&change.after_sensitive),
        ],
    )
}

impl<'a> Resources<'a> {
    pub(super) fn new(view: &'a PlanView, schemas: &'a Schemas, options: &'a Options) -> Self {
        let mut invocations: Vec<_> = (view.action_invocations.iter())
            .filter_map(|action| Some((action, action.lifecycle_action_trigger.as_ref()?)))
            .collect();
        invocations.sort_by_key(|(_, trigger)| {
            (
                trigger.action_trigger_block_index,
                trigger.actions_list_index,
            )
        });
        let mut triggered: HashMap<&str, [Vec<_>; 2]> = HashMap::default();
        for (action, trigger) in invocations {
            let after = !trigger.action_trigger_event.starts_with("Before");
            triggered
                .entry(&trigger.triggering_resource_address)
                .or_default()[usize::from(after)]
            .push(action);
        }
        Self {
            dialect: view.dialect,
            schemas,
            options,
            triggered,
        }
    }

    /// Lends a change's diff to `consume`.
    pub(super) fn with_diff<T>(
        &self,
        resource: &ResourceChange,
        relevance: Relevance,
        consume: impl FnOnce(&Diff) -> T,
    ) -> T {
        let change = &resource.change;
        let [before, after] =
            [&change.before, &change.after].map(|value| as_drawn(value, self.dialect));
        let mut replace = PathTree::default();
        change
            .replace_paths
            .iter()
            .for_each(|path| replace.insert(path));
        let mut cursor = cursor(change, &before, &after).with_paths(&replace, relevance);
        if Operation::of(&change.actions) == Operation::Forget
            && !self.dialect.forgetting_is_an_action()
        {
            cursor = cursor.unchanged();
        }
        let schema =
            self.schemas
                .block(&resource.provider_name, &resource.mode, &resource.type_name);
        let of = TypeOf::resource(&resource.provider_name, &resource.mode, &resource.type_name);
        let withholds = |attribute: Option<&str>| self.options.withholds(of, cursor, attribute);
        consume(
            &Differ::new(self.dialect)
                .withholding(&withholds)
                .resource(cursor, schema),
        )
    }

    /// Writes an empty line, the comment and the resource.
    pub(super) fn draw(
        &self,
        printer: &mut Printer,
        resource: &ResourceChange,
        diff: &Diff,
        cause: Cause,
    ) {
        let operation = Operation::of(&resource.change.actions);
        printer.text.push("\n");
        printer
            .text
            .markup(&heading(resource, operation, cause, self.dialect));
        printer.text.markup(operation.symbol(self.dialect));
        let keyword = if resource.mode == "managed" {
            "resource"
        } else {
            &resource.mode
        };
        printer.text.push_all(&[
            " ",
            keyword,
            " \"",
            &resource.type_name,
            "\" \"",
            &resource.name,
            "\" ",
        ]);
        let bare = operation == Operation::Forget && self.dialect.forgetting_is_an_action();
        let show_unchanged = resource.change.importing.is_some();
        printer.diff(
            diff,
            Style {
                symbols: !bare,
                null_suffix: !bare,
                show_unchanged,
                ..Style::CHANGE
            },
        );

        let triggered = self
            .triggered
            .get(&*resource.address)
            .filter(|_| cause == Cause::Plan);
        for (actions, when) in triggered.into_iter().flatten().zip(["before", "after"]) {
            if !actions.is_empty() {
                printer.text.markup(&format!(
                    "\n\n    [bold]# Actions to be invoked {when} this change in order:[reset]\n"
                ));
                actions
                    .iter()
                    .for_each(|action| self.draw_action(printer, action));
            }
        }
        printer.text.push("\n");
    }

    pub(super) fn draw_action(&self, printer: &mut Printer, action: &ActionInvocation) {
        if self.dialect.comments_action_addresses() {
            printer.text.push_all(&["    # ", &action.address, "\n"]);
        }
        printer.text.push("    ");
        printer.labels("action", &action.type_name, &action.name);
        printer.text.push("{\n");
        if let Some(config) = &action.config_values {
            let cursor = Cursor::new(Some(config), Some(config)).with_masks(
                action.config_unknown.as_ref(),
                [action.config_sensitive.as_ref(); 2],
            );
            let of = TypeOf {
                provider: &action.provider_name,
                kind: Kind::Action,
                name: &action.type_name,
            };
            let schema = self.schemas.get(of.provider, of.kind, of.name);
            let withholds = |attribute: Option<&str>| self.options.withholds(of, cursor, attribute);
            let diff = Differ::new(self.dialect)
                .withholding(&withholds)
                .resource(cursor, schema.map(|schema| &schema.block));
            printer.text.push("        config ");
            let start = printer.text.len();
            printer.diff(&diff, Style::LISTING);
            printer.text.indent_since(start, 8);
            printer.text.push("\n");
        }
        printer.text.push("    }\n");
    }
}
