//! What one module declares, with its override files applied.

use std::collections::BTreeMap;

use super::version::Requirement;
use crate::address::ProviderAddress;
use crate::hcl::{Attribute, Block, Body, Constant, Constraint, FileSpan};
use crate::schema;

#[derive(Debug, Default)]
pub(crate) struct Module {
    /// By local name.
    pub(crate) required_providers: BTreeMap<String, RequiredProvider>,
    /// By `NAME` or `NAME.ALIAS`.
    pub(crate) providers: BTreeMap<String, ProviderBlock>,
    pub(crate) variables: BTreeMap<String, Variable>,
    pub(crate) locals: BTreeMap<String, Attribute>,
    pub(crate) outputs: BTreeMap<String, Output>,
    pub(crate) calls: BTreeMap<String, Call>,
    /// By kind, then by address. Includes the data sources of `check` blocks.
    pub(crate) resources: Vec<Resource>,
    /// Every provider that the module names or implies, with the versions it asks for.
    pub(crate) requirements: BTreeMap<ProviderAddress, Requirement>,
    /// OpenTofu's `encryption` block, and then its overrides.
    pub(crate) encryption: Vec<Block>,
    pub(crate) moved: Vec<Block>,
    /// The host of a provider whose source names none.
    pub(crate) registry: &'static str,
}

#[derive(Debug)]
pub(crate) struct RequiredProvider {
    pub(crate) address: ProviderAddress,
    pub(crate) version: Requirement,
    /// Its `configuration_aliases`, each as `NAME.ALIAS`.
    pub(crate) aliases: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct ProviderBlock {
    pub(crate) name: String,
    pub(crate) alias: Option<String>,
    pub(crate) address: ProviderAddress,
    pub(crate) version: Requirement,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) constraint: Constraint,
    /// Whether text from `-var` or the environment is an expression, and not the value itself.
    pub(crate) takes_expression: bool,
    /// If not, a null takes the default.
    pub(crate) is_nullable: bool,
    /// Converted to the declared type.
    pub(crate) default: Option<Constant>,
    pub(crate) notes: Notes,
}

#[derive(Debug)]
pub(crate) struct Output {
    pub(crate) value: Attribute,
    pub(crate) depends_on: Option<Attribute>,
    pub(crate) notes: Notes,
}

/// What variables and outputs both say about themselves. Text that is not set is empty.
#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub(crate) description: String,
    pub(crate) deprecated: String,
    pub(crate) sensitive: bool,
    pub(crate) ephemeral: bool,
}

/// The arguments that resources and module calls share.
#[derive(Debug)]
pub(crate) struct Meta {
    pub(crate) count: Option<Attribute>,
    pub(crate) for_each: Option<Attribute>,
    pub(crate) depends_on: Option<Attribute>,
    /// The inside of the `lifecycle` block.
    pub(crate) lifecycle: Body,
    /// The arguments and blocks that belong to the language, as they are written.
    pub(crate) written: Body,
    /// The whole block, in the file that first declares it.
    pub(crate) place: FileSpan,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub(crate) source: Attribute,
    pub(crate) version: Option<Attribute>,
    /// Provider configurations as the child names them and as the caller does.
    pub(crate) providers: Vec<(String, String)>,
    pub(crate) meta: Meta,
    pub(crate) arguments: Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ResourceKind {
    Managed,
    Data,
    Ephemeral,
    Action,
}

#[derive(Debug)]
pub(crate) struct Resource {
    pub(crate) kind: ResourceKind,
    pub(crate) type_name: String,
    pub(crate) name: String,
    /// The provider configuration within this module: `NAME` or `NAME.ALIAS`.
    pub(crate) provider_key: String,
    pub(crate) provider: ProviderAddress,
    pub(crate) provisioners: Vec<Provisioner>,
    pub(crate) meta: Meta,
    /// What the provider's schema describes, with `dynamic` blocks as they are written.
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) struct Provisioner {
    pub(crate) type_name: String,
    pub(crate) body: Body,
}

impl Module {
    /// By its address within the module.
    pub(crate) fn resource(&self, address: &str) -> Option<&Resource> {
        let kinds = [
            ("data.", ResourceKind::Data),
            ("ephemeral.", ResourceKind::Ephemeral),
            ("", ResourceKind::Managed),
        ];
        let (kind, name) = kinds
            .into_iter()
            .find_map(|(prefix, kind)| Some((kind, address.strip_prefix(prefix)?)))?;
        let found = self.resources.binary_search_by(|it| {
            let own = it.type_name.bytes().chain([b'.']).chain(it.name.bytes());
            it.kind.cmp(&kind).then_with(|| own.cmp(name.bytes()))
        });
        self.resources.get(found.ok()?)
    }

    /// The provider behind a local name, which may have an alias after it.
    pub(crate) fn provider_named(&self, key: &str) -> ProviderAddress {
        let name = key.split('.').next().unwrap_or(key);
        match self.required_providers.get(name) {
            Some(required) => required.address.clone(),
            None => ProviderAddress::implied(name, self.registry),
        }
    }
}

impl ResourceKind {
    pub(crate) fn schema_kind(self) -> schema::Kind {
        match self {
            Self::Managed => schema::Kind::Managed,
            Self::Data => schema::Kind::Data,
            Self::Ephemeral => schema::Kind::Ephemeral,
            Self::Action => schema::Kind::Action,
        }
    }
}

impl Resource {
    /// Its address within the module.
    pub(crate) fn address(&self) -> String {
        let prefix = match self.kind {
            ResourceKind::Managed => "",
            ResourceKind::Data => "data.",
            ResourceKind::Ephemeral => "ephemeral.",
            ResourceKind::Action => "action.",
        };
        format!("{prefix}{}.{}", self.type_name, self.name)
    }
}
