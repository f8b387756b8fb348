//! What is needed to turn any stored resource into its JSON.

use super::mask::InSets;
use super::resource::Identity;
use crate::address::ResourceAddress;
use crate::dialect::Dialect;
use crate::schema::{Schema, Schemas};
use crate::value::{Misfits, Value};
use crate::warnings::Warnings;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub dialect: Dialect,
    pub schemas: &'a Schemas,
    pub warnings: &'a Warnings,
}

impl<'a> Context<'a> {
    pub(super) fn schema(self, provider: &str, address: &ResourceAddress) -> Option<&'a Schema> {
        self.schemas
            .get(provider, address.mode.into(), address.type_name)
    }

    pub(super) fn in_sets(self) -> InSets {
        if self.dialect.marks_set_members() {
            InSets::Member
        } else {
            InSets::WholeSet
        }
    }

    pub(super) fn identity<'v>(
        self,
        identity: Value<'v>,
        identity_schema_version: Option<u64>,
    ) -> Identity<'v> {
        if identity.is_null() || !self.dialect.prints_identities() {
            Identity::None
        } else if self.dialect.identity_before_version() {
            Identity::VersionLast {
                identity,
                identity_schema_version,
            }
        } else {
            Identity::VersionFirst {
                identity,
                identity_schema_version,
            }
        }
    }

    /// The engines stop here, with "unsupported attribute".
    pub(super) fn report(self, provider: &str, type_name: &str, misfits: Misfits) {
        for name in misfits.names {
            self.warnings.schemas.misfit(provider, type_name, &name);
        }
    }
}
