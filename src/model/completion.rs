//! Adds what the schemas call sensitive to the masks of releases that left that out.

use super::mask::{self, InSets};
use super::{Change, Items, Plan, State};

impl<'a> Plan<'a> {
    pub(crate) fn complete_masks(&mut self) {
        let complete = |changes: &mut Items<'a, Change<'a>>, in_sets| {
            let schemas = self.origin.schemas.clone();
            changes.edit(move |change| {
                let (schema, delta) = (schemas.block(change.type_of()), &mut change.delta);
                mask::complete(&mut delta.before_sensitive, &delta.before, schema, in_sets);
                mask::complete(&mut delta.after_sensitive, &delta.after, schema, in_sets);
            });
        };
        // Such drift comes from two states, and has only their marks.
        if self
            .origin
            .plan_writer
            .is_some_and(|writer| !writer.stores_drift())
        {
            complete(&mut self.drift, InSets::WholeSet);
        }
        if !self.origin.dialect.plan_masks_use_schema() {
            complete(&mut self.changes, InSets::Member);
            complete(&mut self.drift, InSets::Member);
        }
    }
}

impl State<'_> {
    pub(crate) fn complete_masks(&mut self) {
        let schemas = self.origin.schemas.clone();
        self.edit_modules(&mut |module| {
            let schemas = schemas.clone();
            module.resources.edit(move |resource| {
                let schema = schemas.block(resource.type_of());
                mask::complete(
                    &mut resource.sensitive,
                    &resource.values,
                    schema,
                    InSets::Member,
                );
            });
        });
    }
}
