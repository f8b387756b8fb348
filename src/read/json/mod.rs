//! What `show -json` printed, to the model.
//!
//! Resources are nearly all of a large document. They stay as text, and are parsed one at a time.

mod lists;
mod resources;
mod schemas;
pub mod test_event;

use lists::Lists;
pub use schemas::{needs, sample};

use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::model::json::Json;
use crate::model::{Check, Extension, Origin, Plan, State};
use crate::value::json::Reader;
use crate::value::{Hidden, Value};

/// `text` is known to be one JSON object. The result has no schemas yet.
pub fn plan(text: &str, dialect: Dialect) -> Result<Plan<'_>> {
    let (mut lists, mut reader) = (Lists::new(text, dialect), Reader::new(text));
    let (mut changes, mut drift, mut planned, mut prior_state) = Default::default();
    let mut schemas = None;
    let mut object = lists::object(&mut reader, 0, |reader, name| {
        Ok(match (name, reader.peek()) {
            (test_event::SCHEMAS, _) => {
                lists::set_aside(&mut schemas, Some(reader.skip()?), Value::Null)
            }
            ("resource_changes", Some(b'[')) => {
                lists::set_aside(&mut changes, lists.texts(reader)?, Value::Array(vec![]))
            }
            ("resource_drift", Some(b'[')) => {
                lists::set_aside(&mut drift, lists.texts(reader)?, Value::Array(vec![]))
            }
            ("planned_values", Some(b'{')) => Some(lists.values(reader, &mut planned)?),
            ("prior_state", Some(b'{')) => Some(lists.state(reader, &mut prior_state)?),
            _ => None,
        })
    })?;
    let is_event = test_event::normalize(&mut object, test_event::PLAN_FORMAT);
    if let Some(schemas) = schemas.filter(|_| !is_event) {
        object.insert(test_event::SCHEMAS, crate::value::json::parse(schemas)?);
    }
    let extension = extension(&mut object)?;
    let mut plan = Plan {
        extension,
        origin: Origin {
            dialect,
            ..Origin::default()
        },
        ..Plan::read(object)
    };
    // Only what describes the changes has to be understood.
    plan.extra.check_types(|name, _| {
        !matches!(
            name,
            "resource_changes"
                | "resource_drift"
                | "output_changes"
                | "action_invocations"
                | "relevant_attributes"
                | "deferred_changes"
                | "errored"
                | "applyable"
        )
    })?;

    (plan.changes, plan.drift) = (lists.changes(changes, true)?, lists.changes(drift, false)?);
    lists.fill(&mut plan.planned_values.root, planned)?;
    if let Some(state) = &mut plan.prior_state {
        finish_state(state, &lists, prior_state, dialect)?;
    }
    let has_labels = lists.has_labels;
    for delta in plan.outputs.values_mut().chain(
        plan.deferred
            .iter_mut()
            .map(|deferred| &mut deferred.change.delta),
    ) {
        resources::finish_delta(delta, has_labels)?;
    }
    for invocation in plan.invocations.iter_mut().chain(
        plan.deferred_invocations
            .iter_mut()
            .map(|deferred| &mut deferred.invocation),
    ) {
        resources::finish_invocation(invocation, has_labels)?;
    }
    if is_event {
        test_event::complete(&mut plan, schemas)?;
    }
    // Before 1.6 the JSON has no `errored`, but a broken condition stops any plan that isn't refresh-only.
    plan.is_errored = plan
        .printed_errored
        .unwrap_or(!plan.has_only_drift() && plan.checks.iter().any(is_broken));
    plan.is_applyable = plan.printed_applyable;
    Ok(plan)
}

/// As [`plan`].
pub fn state(text: &str, dialect: Dialect) -> Result<State<'_>> {
    let (mut lists, mut modules) = (Lists::new(text, dialect), Default::default());
    let mut object = match test_event::is_state(text) {
        true => test_event::state(text, &mut lists, &mut modules)?,
        false => lists.state(&mut Reader::new(text), &mut modules)?,
    };
    let extension = extension(&mut object)?;
    let mut state = State {
        extension,
        ..State::read(object)
    };
    finish_state(&mut state, &lists, modules, dialect)?;
    Ok(state)
}

fn finish_state<'a>(
    state: &mut State<'a>,
    lists: &Lists<'a>,
    modules: lists::ModuleTexts<'a>,
    dialect: Dialect,
) -> Result<()> {
    state.origin.dialect = dialect;
    state.extra.check_types(|name, _| name != "values")?;
    let Some(values) = &mut state.values else {
        return Ok(());
    };
    values.extra.check_types(|_, _| false)?;
    for output in values.outputs.values_mut() {
        output.extra.check_types(|_, _| false)?;
        if lists.has_labels {
            output.value.read_labels();
        }
    }
    lists.fill(&mut values.root, modules)
}

fn extension<'a>(document: &mut Value<'a>) -> Result<Option<Extension<'a>>> {
    match document.remove(Extension::KEY) {
        Some(value) if !Extension::fits(&value) => Err(Error::invalid(format!(
            "the `{}` member is not an object",
            Extension::KEY
        ))),
        value => Ok(value.map(Extension::read)),
    }
}

fn is_broken(check: &Check) -> bool {
    check.address.kind != "check" && matches!(&*check.status, "fail" | "error")
}

/// Whether a document looks like the result of an earlier redaction.
pub fn is_redacted(text: &str) -> bool {
    Hidden::is_in(text)
}
