//! What is needed to decode any stored resource.

use std::sync::Arc;

use crate::dialect::Dialect;
use crate::model::Origin;
use crate::model::mask::InSets;
use crate::schema::{Schema, Schemas, TypeOf};
use crate::value::Misfits;
use crate::warnings::Warnings;

#[derive(Clone)]
pub struct Context<'a> {
    pub dialect: Dialect,
    pub schemas: Arc<Schemas>,
    pub warnings: &'a Warnings,
}

impl Context<'_> {
    pub(super) fn schema(&self, of: TypeOf) -> Option<&Schema> {
        self.schemas.get(of.provider, of.kind, of.name)
    }

    pub fn origin(&self) -> Origin {
        Origin {
            dialect: self.dialect,
            plan_writer: None,
            schemas: self.schemas.clone(),
        }
    }

    pub(super) fn in_sets(&self) -> InSets {
        if self.dialect.marks_set_members() {
            InSets::Member
        } else {
            InSets::WholeSet
        }
    }

    /// Returns whether the values fit a schema. Where they don't, the engines stop with "unsupported attribute".
    pub(super) fn report(&self, of: TypeOf, misfits: Misfits) -> bool {
        for name in &misfits.names {
            self.warnings.schemas.misfit(of.provider, of.name, name);
        }
        misfits.names.is_empty() && self.schema(of).is_some()
    }
}
