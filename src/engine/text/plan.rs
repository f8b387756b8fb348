//! Lays out a plan: drift, the legend, the changes, their totals, invoked actions and outputs.

use foldhash::HashMap;

use super::Options;
use super::heading::Cause;
use super::operation::Totals;
use super::printer::{Printer, Style};
use super::resource::{Resources, cursor, is_shown};
use crate::address::Mode;
use crate::engine::diff::{Differ, Member, PathTree, Relevance, as_drawn};
use crate::error::Result;
use crate::model::{Action, Delta, Plan, PlanMode};
use crate::parallel;
use crate::value::Value;

/// A plan's text, in chunks to be written in order.
pub(crate) fn plan(mut plan: Plan, options: &Options) -> Result<Vec<Vec<u8>>> {
    prepare(&mut plan);
    let plan = &plan;
    let page = Page {
        plan,
        options,
        mode: plan.likely_mode(),
        resources: Resources::new(plan, options),
    };
    let changes = page.changes()?;
    let outputs = page.outputs();
    let refresh_only = page.mode == PlanMode::RefreshOnly;
    let drift = match page.drift()? {
        // Drift is a footnote to the changes, so a plan that has none leaves it out.
        Some(drift)
            if refresh_only
                || changes.differ
                || !outputs.is_empty()
                || page.hidden_changes_differ()? =>
        {
            Some(drift)
        }
        _ => None,
    };

    let mut chunks = Vec::new();
    let mut printer = page.printer();
    let drifted = drift.is_some();
    if let Some(drift) = drift {
        page.drift_opening(&mut printer);
        chunks.push(printer.text.take());
        chunks.extend(drift);
        page.drift_closing(&mut printer);
    }

    let has_actions = changes.totals.shown() > 0 || !plan.invocations.is_empty();
    let has_outputs = !outputs.is_empty()
        || plan.dialect().unchanged_outputs_count_as_changes() && !plan.outputs.is_empty();
    if !has_actions && !has_outputs {
        page.nothing_to_do(&mut printer, drifted);
    } else if drifted {
        printer.text.rule(options.width);
    }
    if has_actions {
        page.changes_opening(&mut printer, &changes.totals);
        chunks.push(printer.text.take());
        chunks.extend(changes.chunks);
        page.totals(&mut printer, &changes.totals);
        page.invoked_actions(&mut printer);
    }
    if !outputs.is_empty() {
        printer.text.push("\nChanges to Outputs:\n");
        chunks.extend([printer.text.take(), outputs]);
        if !changes.totals.acts() {
            page.prose(&mut printer, "\nYou can apply this plan to save these new output values to the {product} state, without changing any real infrastructure.");
        }
    }
    chunks.push(printer.text.take());
    Ok(chunks)
}

/// The engines draw their own JSON, so the values are made what that holds.
fn prepare(plan: &mut Plan) {
    let make_plain = |delta: &mut Delta| {
        [&mut delta.before, &mut delta.after]
            .into_iter()
            .for_each(Value::make_plain)
    };
    for changes in [&mut plan.changes, &mut plan.drift] {
        changes.edit(move |change| make_plain(&mut change.delta));
    }
    plan.outputs.values_mut().for_each(make_plain);
    plan.invocations
        .iter_mut()
        .flat_map(|action| &mut action.config)
        .for_each(Value::make_plain);
}

struct Page<'a, 'input> {
    plan: &'a Plan<'input>,
    options: &'a Options<'a>,
    mode: PlanMode,
    resources: Resources<'a>,
}

/// The resource changes, drawn.
#[derive(Default)]
struct Changes {
    chunks: Vec<Vec<u8>>,
    totals: Totals,
    /// Whether any of them moves or has a value that differs.
    differ: bool,
}

impl Page<'_, '_> {
    fn printer(&self) -> Printer<'_> {
        Printer::new(self.plan.dialect(), self.options)
    }

    fn changes(&self) -> Result<Changes> {
        let changes = &self.plan.changes;
        let batches = parallel::batches(changes.len(), |range| {
            let (mut printer, mut totals, mut differ) = (self.printer(), Totals::default(), false);
            for index in range.filter(|&index| !changes.headings[index].is_routine) {
                let resource = changes.get(index)?;
                let operation = resource.action();
                if is_shown(&resource)
                    && !(operation == Action::Delete && resource.mode == Mode::Data)
                {
                    totals.add(operation, resource.delta.importing.is_some());
                    self.resources.with_diff(&resource, Relevance::All, |diff| {
                        differ |= diff.changes() || resource.moved_from().is_some();
                        self.resources
                            .draw(&mut printer, &resource, diff, Cause::Plan);
                    });
                }
            }
            Ok((printer.text.take(), totals, differ))
        })?;
        let mut all = Changes::default();
        for (chunk, totals, differ) in batches {
            all.chunks.push(chunk);
            all.totals.merge(&totals);
            all.differ |= differ;
        }
        Ok(all)
    }

    /// Whether a change that isn't shown has a difference all the same, as a no-op has when its
    /// marks differ. This is the only reason to decode quiet changes, and few plans get here.
    fn hidden_changes_differ(&self) -> Result<bool> {
        let differ = parallel::map(self.plan.changes.len(), |index| {
            let resource = self.plan.changes.get(index)?;
            Ok(resource.mode != Mode::Ephemeral
                && self
                    .resources
                    .with_diff(&resource, Relevance::All, |diff| diff.changes()))
        })?;
        Ok(differ.contains(&true))
    }

    /// The drift that matters to the plan, drawn, if there is any.
    fn drift(&self) -> Result<Option<Vec<Vec<u8>>>> {
        let drift = &self.plan.drift;
        let everything = self.mode == PlanMode::RefreshOnly;
        // To these releases all drift is relevant.
        let is_all_relevant = self
            .plan
            .origin
            .plan_writer
            .is_some_and(|writer| !writer.stores_relevant_attributes());
        if drift.is_empty()
            || !everything && !is_all_relevant && self.plan.relevant_attributes.is_empty()
        {
            return Ok(None);
        }
        let mut relevant: HashMap<&str, PathTree> = HashMap::default();
        for attribute in &self.plan.relevant_attributes {
            relevant
                .entry(&attribute.resource)
                .or_default()
                .insert(&attribute.attribute);
        }
        let batches = parallel::batches(drift.len(), |range| {
            let (mut printer, mut matters) = (self.printer(), everything);
            for index in range.filter(|&index| !drift.headings[index].is_routine) {
                let resource = drift.get(index)?;
                let relevance = match relevant.get(&*resource.address) {
                    _ if everything || is_all_relevant => Relevance::All,
                    Some(paths) => Relevance::Along(paths),
                    None => continue,
                };
                self.resources.with_diff(&resource, relevance, |diff| {
                    matters |= diff.changes();
                    if (everything || diff.changes()) && is_shown(&resource) {
                        self.resources
                            .draw(&mut printer, &resource, diff, Cause::Drift);
                    }
                });
            }
            Ok((printer.text.take(), matters))
        })?;
        let (chunks, matters): (_, Vec<bool>) = batches.into_iter().unzip();
        Ok(matters.contains(&true).then_some(chunks))
    }

    /// The lines of the outputs that change.
    fn outputs(&self) -> Vec<u8> {
        let dialect = self.plan.dialect();
        let values: Vec<_> = (self.plan.outputs.values())
            .map(|change| [&change.before, &change.after].map(|value| as_drawn(value, dialect)))
            .collect();
        let mut differ = Differ::new(dialect);
        let outputs: Vec<_> = (self.plan.outputs.iter().zip(&values))
            .map(|((name, change), [before, after])| Member {
                name,
                diff: differ.output(cursor(change, before, after)),
            })
            .collect();
        let mut printer = self.printer();
        let width = printer.name_width(&outputs);
        for Member { name, diff } in outputs.iter().filter(|output| output.diff.changes()) {
            printer.margin(diff.action, Style::CHANGE);
            printer.assignment(name, diff, width, Style::CHANGE);
        }
        // Such an output is a change even if its value stays the same.
        for (name, change) in &self.plan.outputs {
            if matches!(change.action, Action::Open | Action::Unrecognized) {
                let actions = change.steps();
                let note =
                    format!("  # {name:?} has an action that tfjson doesn't know: {actions:?}\n");
                printer.text.push(&note);
            }
        }
        printer.text.take()
    }

    /// Text with the product's name and command filled in.
    fn named(&self, text: &str) -> String {
        let product = self.plan.dialect().product();
        text.replace("{product}", product.name())
            .replace("{command}", product.command())
    }

    fn prose(&self, printer: &mut Printer, text: &str) {
        printer
            .text
            .paragraph(&self.named(text), self.options.width);
    }

    fn drift_opening(&self, printer: &mut Printer) {
        printer.text.markup(
            &self.named(
                "\n[bold][cyan]Note:[reset][bold] Objects have changed outside of {product}\n",
            ),
        );
        self.prose(printer, "\n{product} detected the following changes made outside of {product} since the last \"{command} apply\" which may have affected this plan:");
    }

    fn drift_closing(&self, printer: &mut Printer) {
        let text = if self.mode == PlanMode::RefreshOnly {
            "\n\nThis is a refresh-only plan, so {product} will not take any actions to undo these. If you were expecting these changes then you can apply this plan to record the updated values in the {product} state without changing any remote objects."
        } else {
            "\n\nUnless you have made equivalent changes to your configuration, or ignored the relevant attributes using ignore_changes, the following plan may include actions to undo or respond to these changes."
        };
        self.prose(printer, text);
    }

    fn nothing_to_do(&self, printer: &mut Printer, drifted: bool) {
        if drifted && self.mode == PlanMode::RefreshOnly && !self.plan.is_errored {
            return;
        }
        let rule = |printer: &mut Printer| {
            if drifted {
                printer.text.rule(self.options.width);
            }
        };
        rule(printer);
        if self.plan.is_errored {
            printer.text.markup(&self.named("\n[reset][bold][red]Planning failed.[reset][bold] {product} encountered an error while generating this plan.[reset]\n\n"));
            return rule(printer);
        }
        let (verdict, explanation) = match self.mode {
            PlanMode::RefreshOnly => (
                "Your infrastructure still matches the configuration.",
                "{product} has checked that the real remote objects still match the result of your most recent changes, and found no differences.",
            ),
            PlanMode::Destroy => (
                "No objects need to be destroyed.",
                "Either you have not created any objects yet or the existing objects were already deleted outside of {product}.",
            ),
            PlanMode::Normal => (
                "Your infrastructure matches the configuration.",
                match (drifted, self.plan.is_applyable) {
                    (false, _) => {
                        "{product} has compared your real infrastructure against your configuration and found no differences, so no changes are needed."
                    }
                    (true, Some(true)) => {
                        "Your configuration already matches the changes detected above, so applying this plan will only update the state to include the changes detected above and won't change any real infrastructure."
                    }
                    (true, _) => {
                        "Your configuration already matches the changes detected above. If you'd like to update the {product} state to match, create and apply a refresh-only plan:\n  {command} apply -refresh-only"
                    }
                },
            ),
        };
        let terse = self.mode == PlanMode::Normal && !self.plan.dialect().explains_no_changes();
        let gap = if terse { "" } else { "\n" };
        printer.text.markup(&format!(
            "\n[reset][bold][green]No changes.[reset][bold] {verdict}[reset]\n{gap}"
        ));
        match (terse, drifted) {
            (false, _) => self.prose(printer, explanation),
            (true, true) => self.prose(printer, &format!("\n{explanation}")),
            (true, false) => {}
        }
        if self.mode == PlanMode::Destroy {
            rule(printer);
        }
    }

    fn changes_opening(&self, printer: &mut Printer, totals: &Totals) {
        if totals.acts() {
            self.prose(printer, "\n{product} used the selected providers to generate the following execution plan. Resource actions are indicated with the following symbols:");
            for line in totals.legend(self.plan.dialect()) {
                printer.text.markup(&line);
                printer.text.push("\n");
            }
        }
        printer.text.push(&self.named(if self.plan.is_errored {
            "\n{product} planned the following actions, but then encountered a problem:\n"
        } else {
            "\n{product} will perform the following actions:\n"
        }));
    }

    fn totals(&self, printer: &mut Printer, totals: &Totals) {
        let mut line = totals.summary(self.plan.dialect());
        let invocations = self.plan.invocations.len();
        if invocations > 0 {
            line += &format!(" Actions: {invocations} to invoke.");
        }
        if self.plan.dialect().resets_color_before_totals() {
            printer.text.markup("\n[bold]Plan:[reset] ");
            printer.text.push_all(&[&line, "\n"]);
        } else {
            printer
                .text
                .markup(&format!("\n[bold]Plan:[reset] {line}\n"));
        }
    }

    fn invoked_actions(&self, printer: &mut Printer) {
        let invoked = (self.plan.invocations.iter())
            .filter_map(|action| Some((action, action.invoke_trigger.as_ref()?)));
        for (index, (action, trigger)) in invoked.enumerate() {
            if index == 0 {
                printer
                    .text
                    .push(&self.named("\n{product} will invoke the following action(s):\n\n"));
            }
            printer
                .text
                .bold_address(&action.address, " will be invoked");
            if !trigger.caller.is_empty() {
                printer
                    .text
                    .push_all(&[" (called from ", &trigger.caller, ")"]);
            }
            printer.text.push("\n");
            self.resources.draw_action(printer, action);
            printer.text.push("\n");
        }
    }
}
