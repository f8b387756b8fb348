//! Draws one resource's change, and the actions that it triggers.

use foldhash::HashMap;

use super::Options;
use super::heading::{Cause, heading};

use super::operation::symbol;
use super::printer::{Printer, Style};
use crate::address::Mode;
use crate::dialect::Dialect;
use crate::engine::diff::{Cursor, Diff, Differ, PathTree, Relevance, as_drawn};
use crate::model::{Action, Change, Delta, Extra, Invocation, Plan};
use crate::schema::Schemas;
use crate::value::Value;

/// What all the resources of a plan are drawn with.
pub(super) struct Resources<'a> {
    dialect: Dialect,
    schemas: &'a Schemas,
    options: &'a Options<'a>,
    /// By resource address, the actions before its change and those after it, in order.
    triggered: HashMap<&'a str, [Vec<&'a Invocation<'a>>; 2]>,
}

/// Whether a change has anything to say.
pub(super) fn is_shown(change: &Change) -> bool {
    change.mode != Mode::Ephemeral
        && (change.action() != Action::NoOp
            || change.moved_from().is_some()
            || change.delta.importing.is_some())
}

/// What starts a resource's block.
pub(super) fn keyword<'r>(mode: Mode, extra: &'r Extra) -> &'r str {
    let unrecognized = extra.get("mode").and_then(Value::as_str);
    unrecognized.unwrap_or(if mode == Mode::Managed {
        "resource"
    } else {
        mode.name()
    })
}

/// A cursor over a change, whose values are given as the release draws them.
pub(super) fn cursor<'a>(change: &'a Delta, before: &'a Value, after: &'a Value) -> Cursor<'a> {
    Cursor::new(Some(before), Some(after)).with_masks(
        Some(&change.after_unknown),
        [
            Some(&change.before_sensitive),
            Some(&change.after_sensitive),
        ],
    )
}

impl<'a> Resources<'a> {
    pub(super) fn new(plan: &'a Plan, options: &'a Options) -> Self {
        let mut invocations: Vec<_> = (plan.invocations.iter())
            .filter_map(|action| Some((action, action.lifecycle_trigger.as_ref()?)))
            .collect();
        invocations.sort_by_key(|(_, trigger)| (trigger.block_index, trigger.list_index));
        let mut triggered: HashMap<&str, [Vec<_>; 2]> = HashMap::default();
        for (action, trigger) in invocations {
            let after = !trigger.event.starts_with("Before");
            triggered.entry(&trigger.resource).or_default()[usize::from(after)].push(action);
        }
        Self {
            dialect: plan.dialect(),
            schemas: &plan.origin.schemas,
            options,
            triggered,
        }
    }

    /// Lends a change's diff to `consume`.
    pub(super) fn with_diff<T>(
        &self,
        resource: &Change,
        relevance: Relevance,
        consume: impl FnOnce(&Diff) -> T,
    ) -> T {
        let change = &resource.delta;
        let [before, after] =
            [&change.before, &change.after].map(|value| as_drawn(value, self.dialect));
        let mut replace = PathTree::default();
        change
            .replace_paths
            .iter()
            .for_each(|path| replace.insert(path));
        let mut cursor = cursor(change, &before, &after).with_paths(&replace, relevance);
        if change.action == Action::Forget && !self.dialect.forgetting_is_an_action() {
            cursor = cursor.unchanged();
        }
        let of = resource.type_of();
        let schema = self.schemas.block(of);
        let withholds = |attribute: Option<&str>| self.options.withholds(of, cursor, attribute);
        consume(
            &Differ::new(self.dialect)
                .withholding(&withholds)
                .resource(cursor, schema),
        )
    }

    /// Writes an empty line, the comment and the resource.
    pub(super) fn draw(&self, printer: &mut Printer, resource: &Change, diff: &Diff, cause: Cause) {
        let operation = resource.action();
        printer.text.push("\n");
        printer
            .text
            .markup(&heading(resource, operation, cause, self.dialect));
        printer.text.markup(symbol(operation, self.dialect));
        let keyword = keyword(resource.mode, &resource.extra);
        printer.text.push_all(&[
            " ",
            keyword,
            " \"",
            &resource.type_name,
            "\" \"",
            &resource.name,
            "\" ",
        ]);
        let bare = operation == Action::Forget && self.dialect.forgetting_is_an_action();
        let show_unchanged = resource.delta.importing.is_some();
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

    pub(super) fn draw_action(&self, printer: &mut Printer, action: &Invocation) {
        if self.dialect.comments_action_addresses() {
            printer.text.push_all(&["    # ", &action.address, "\n"]);
        }
        printer.text.push("    ");
        printer.labels("action", &action.type_name, &action.name);
        printer.text.push("{\n");
        if let Some(config) = &action.config {
            let cursor = Cursor::new(Some(config), Some(config)).with_masks(
                Some(&action.config_unknown),
                [Some(&action.config_sensitive); 2],
            );
            let of = action.type_of();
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
