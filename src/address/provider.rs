//! Provider source addresses, such as `registry.terraform.io/hashicorp/aws`.

use std::fmt;

use super::ModulePath;
use crate::dialect::Product;
use crate::error::{Error, Result};
use crate::value::Text;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProviderAddress {
    pub host: String,
    pub namespace: String,
    pub name: String,
}

impl ProviderAddress {
    pub const BUILTIN: &str = "terraform.io/builtin/terraform";

    /// Reads `NAME`, `NAMESPACE/NAME` or `HOST/NAMESPACE/NAME`. The parts that it accepts are safe
    /// as file names, since they come from plans and end up in paths.
    pub fn parse(source: &str, default_host: &str) -> Option<Self> {
        let source = source.to_lowercase();
        let (host, namespace, name) = match *source.split('/').collect::<Vec<_>>() {
            [name] => (default_host, "hashicorp", name),
            [namespace, name] => (default_host, namespace, name),
            [host, namespace, name] => (host, namespace, name),
            _ => return None,
        };
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.:".contains(c))
        };
        [host, namespace, name]
            .into_iter()
            .all(is_plain)
            .then(|| Self {
                host: host.strip_suffix(":443").unwrap_or(host).into(),
                namespace: namespace.into(),
                name: name.into(),
            })
    }

    /// The provider that a local name means when no `required_providers` entry has it.
    pub fn implied(local_name: &str, default_host: &str) -> Self {
        let (host, namespace) = match local_name {
            "terraform" => ("terraform.io", "builtin"),
            _ => (default_host, "hashicorp"),
        };
        Self {
            host: host.into(),
            namespace: namespace.into(),
            name: local_name.to_lowercase(),
        }
    }
}

/// Splits a provider configuration's address, as plans and states store it, into the provider's
/// source address and the alias: `module.m.provider["HOST/NAMESPACE/NAME"].ALIAS`.
pub fn split_provider_config(text: &str) -> Result<(Text<'_>, &str)> {
    let malformed = || Error::invalid("a provider's address is malformed");
    let rest = if text.starts_with("module.") {
        ModulePath::split(text)?.1
    } else {
        text
    };
    if let Some(quoted) = rest.strip_prefix("provider[\"") {
        let (source, alias) = quoted.split_once("\"]").ok_or_else(malformed)?;
        return Ok((source.into(), alias.trim_start_matches('.')));
    }
    // Before 0.13 there was only the name: `provider.NAME.ALIAS`.
    let rest = rest.strip_prefix("provider.").ok_or_else(malformed)?;
    let (name, alias) = rest.split_once('.').unwrap_or((rest, ""));
    Ok((
        ProviderAddress::implied(name, Product::Terraform.registry())
            .to_string()
            .into(),
        alias,
    ))
}

impl fmt::Display for ProviderAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_sources_are_completed_and_paths_refused() {
        let parse =
            |source| ProviderAddress::parse(source, "r.test").map(|address| address.to_string());
        assert_eq!(parse("aws").unwrap(), "r.test/hashicorp/aws");
        assert_eq!(parse("DataDog/datadog").unwrap(), "r.test/datadog/datadog");
        assert_eq!(parse("../../bin"), None);
        assert_eq!(parse("a/b/c/d"), None);
    }
}
