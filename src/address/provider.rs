//! Provider source addresses, such as `registry.terraform.io/hashicorp/aws`.

use std::fmt;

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
