//! The model as `show -json` prints it.
//!
//! Resources are decoded and written one at a time, on any thread, and only their text is kept. So
//! every error has come up before the first byte goes out.

mod pretty;
pub mod schema;
pub mod write;

use std::io::{self, Write};
use std::mem::take;

use crate::dialect::Dialect;
use crate::error::{Error, Result};
use crate::model::json::{Json, Written};
use crate::model::{Change, Extension, Items, Model, Module, Plan, Resource, State};
use crate::parallel;
use crate::value::Value;

/// Where the JSON goes, and how it is laid out.
pub struct Output<W> {
    pub out: W,
    pub dialect: Dialect,
    pub is_pretty: bool,
}

impl<W: Write> Output<W> {
    pub fn write(self, model: Model) -> Result<()> {
        match model {
            Model::Plan(plan) => self.plan(*plan),
            Model::State(mut state) => {
                write_state(&mut state, self.dialect)?;
                self.document(&*state, state.extension.as_ref())
            }
            Model::Configuration(directory) => {
                self.document(&directory.configuration, directory.extension.as_ref())
            }
        }
    }

    fn plan(self, mut plan: Plan) -> Result<()> {
        let dialect = self.dialect;
        let Plan {
            changes,
            drift,
            planned_values,
            prior_state,
            ..
        } = &mut plan;
        let (changes, prior_state) = parallel::join(
            parallel::is_worth_it(changes.len()),
            || write_changes(changes, &mut planned_values.root, dialect),
            || {
                prior_state
                    .as_mut()
                    .map_or(Ok(()), |state| write_state(state, dialect))
            },
        );
        changes.and(prior_state)?;
        drift.written = parallel::map_with(drift.len(), |index, scratch| {
            Ok(Written::of(&drift.get(index)?, scratch))
        })?;
        let outcome = self.document(&plan, plan.extension.as_ref());
        // Freeing a large plan takes as long as sending its text out.
        let (is_large, prior_state) = (
            parallel::is_worth_it(plan.changes.len()),
            plan.prior_state.take(),
        );
        parallel::join(is_large, || drop(plan), || drop(prior_state));
        outcome
    }

    fn document<'a, 'e>(
        mut self,
        document: &impl Json<'a>,
        extension: Option<&Extension<'e>>,
    ) -> Result<()> {
        let mut written = Written::default();
        document.write(&mut written);
        if let Some(extension) = extension {
            written.text.pop();
            written.key(0, Extension::KEY);
            extension.write(&mut written);
            written.text.push(b'}');
        }
        written.text.push(b'\n');
        let copy = |out: &mut dyn Write| -> io::Result<()> {
            written
                .pieces()
                .try_for_each(|piece| write::with_escapes_of(self.dialect, out, piece))
        };
        if self.is_pretty {
            let mut indenter = pretty::Indenter::new(self.out);
            copy(&mut indenter).and_then(|()| indenter.finish())
        } else {
            copy(&mut self.out)
        }
        .map_err(Error::in_output)
    }
}

/// A saved plan's changes and its planned values come from one decoding of each change.
fn write_changes<'a>(
    changes: &mut Items<'a, Change<'a>>,
    planned: &mut Module<'a>,
    dialect: Dialect,
) -> Result<()> {
    let written = parallel::map_with(changes.len(), |index, scratch| {
        let change = changes.get(index)?;
        let text = Written::of(&change, scratch);
        let planned = planned_resource(change, dialect)
            .map(|resource| write_resource(resource, dialect, scratch));
        Ok((text, planned))
    })?;
    let mut new_sides = vec![None; changes.len()];
    for (heading, (change, new_side)) in changes.headings.iter().zip(written) {
        changes.written.push(change);
        new_sides[heading.position] = new_side;
    }
    if planned
        .objects()
        .iter()
        .any(|(list, _)| !list.are_sides_of_changes())
    {
        return write_modules(planned, dialect);
    }
    planned.edit_all(&mut |module| {
        let headings = module.resources.headings.iter();
        module.resources.written = headings
            .filter_map(|heading| new_sides[heading.position].take())
            .collect();
    });
    Ok(())
}

fn planned_resource(change: Change, dialect: Dialect) -> Option<Resource> {
    let planned = change.planned?;
    let identity = change
        .delta
        .after_identity
        .filter(|identity| !identity.is_null());
    let values = planned.values.unwrap_or(change.delta.after);
    Some(Resource {
        address: change.address,
        mode: change.mode,
        type_name: change.type_name,
        name: change.name,
        index: change.index,
        provider: change.provider,
        schema_version: planned.schema_version,
        values: if values.has_known_member() {
            values
        } else {
            Value::Null
        },
        sensitive: planned.sensitive,
        hides_mask: !dialect.prints_sensitive_values(),
        identity_version: identity.as_ref().map(|_| planned.identity_version),
        identity: identity.filter(Value::has_known_member).unwrap_or_default(),
        ..Resource::default()
    })
}

fn write_state(state: &mut State, dialect: Dialect) -> Result<()> {
    state
        .values
        .as_mut()
        .map_or(Ok(()), |values| write_modules(&mut values.root, dialect))
}

fn write_modules(root: &mut Module, dialect: Dialect) -> Result<()> {
    let objects = root.objects();
    let written = parallel::map_with(objects.len(), |index, scratch| {
        let (list, index) = objects[index];
        Ok(write_resource(list.get(index)?, dialect, scratch))
    })?;
    let mut written = written.into_iter();
    root.edit_all(&mut |module| {
        module.resources.written = written.by_ref().take(module.resources.len()).collect()
    });
    Ok(())
}

fn write_resource(mut resource: Resource, dialect: Dialect, scratch: &mut Vec<u8>) -> Box<[u8]> {
    if resource.hides_mask {
        resource.sensitive = Value::Null;
    }
    if dialect.identity_before_version()
        && let Some(version) = take(&mut resource.identity_version)
    {
        resource
            .extra
            .append("identity_schema_version", version.to_value());
    }
    Written::of(&resource, scratch)
}
