//! The schemas of public providers that are inside the binary: every release since 2021.
//!
//! `bundle/update` makes the files, and `bundle/history.py` describes their form.

mod chunk;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::guess::Release;
use super::{Kind, ProviderSchemas};
use crate::dialect::{Product, Version};
use chunk::Chunk;

#[cfg(feature = "bundle")]
static FILES: (&str, &[u8]) = (
    include_str!("../../../bundle/index.json"),
    include_bytes!("../../../bundle/schemas.bin"),
);
#[cfg(not(feature = "bundle"))]
static FILES: (&str, &[u8]) = ("{}", &[]);

/// The releases of one provider.
#[derive(Deserialize)]
pub struct History {
    /// Oldest first.
    #[serde(borrow = "'static")]
    releases: Vec<&'static str>,
    /// Each chunk's first key, start and end.
    chunks: Vec<(&'static str, usize, usize)>,
}

/// The providers by `NAMESPACE/NAME`, each still unparsed.
fn index() -> BTreeMap<&'static str, &'static RawValue> {
    serde_json::from_str(FILES.0).expect("the bundle's index is JSON")
}

/// Where providers were published before they had a namespace of their own. Before 0.13 a provider
/// had only a name, which 0.13 put in `-`. OpenTofu builds HashiCorp's under its own name too.
const OTHER_NAMESPACES: [&str; 4] = ["-", "hashicorp", "terraform-providers", "opentofu"];

/// The namespace and the name, if the provider is from a public registry. Both serve the same ones.
fn public_name(provider: &str) -> Option<(&str, &str)> {
    let is_public = |host| {
        [Product::Terraform, Product::Tofu]
            .iter()
            .any(|product| product.registry() == host)
    };
    match *provider.split('/').collect::<Vec<_>>() {
        [name_and_alias] => Some(("-", name_and_alias.split('.').next()?)),
        [host, namespace, name] if is_public(host) => Some((namespace, name)),
        _ => None,
    }
}

impl History {
    /// The history of this very provider.
    pub fn of(provider: &str) -> Option<Self> {
        let (namespace, name) = public_name(provider)?;
        let source = format!("{namespace}/{name}").to_lowercase();
        Some(Self::parse(index().get(&*source)?))
    }

    /// The history to guess from: the provider's own, or that of the same one at another address.
    pub fn like(provider: &str) -> Option<Self> {
        Self::of(provider).or_else(|| {
            let (namespace, name) = public_name(provider)?;
            // google-beta is google with more attributes.
            let name = name.strip_suffix("-beta").unwrap_or(name);
            let (_, listed) = index().into_iter().find(|(source, _)| {
                OTHER_NAMESPACES.contains(&namespace) && source.rsplit('/').next() == Some(name)
            })?;
            Some(Self::parse(listed))
        })
    }

    fn parse(listed: &'static RawValue) -> Self {
        serde_json::from_str(listed.get()).expect("the bundle's index lists histories")
    }

    /// Those of the types that a release has, or `None` if the bundle lacks the release.
    pub fn release(&self, version: &str, types: &[(Kind, &str)]) -> Option<ProviderSchemas> {
        let release = self.releases.iter().position(|known| *known == version)?;
        let mut schemas = ProviderSchemas::default();
        self.visit(types, |chunk, position, key| {
            let era = chunk.eras(key).into_iter().rfind(|era| era.0 <= release);
            if let Some((_, Some(stored))) = era {
                let (kind, name) = types[position];
                schemas.insert(kind, name, chunk.schema(stored));
            }
        });
        Some(schemas)
    }

    /// What every release says about the types. Releases that agree on a type share its schema.
    pub fn releases(&self, types: &[(Kind, &str)]) -> Vec<Release> {
        let empty = |version: &&str| Release {
            version: Version::parse(version).expect("the bundle's versions are plain"),
            schemas: vec![None; types.len()],
        };
        let mut releases: Vec<_> = self.releases.iter().map(empty).collect();
        self.visit(types, |chunk, position, key| {
            let mut end = releases.len();
            for (first, stored) in chunk.eras(key).into_iter().rev() {
                let schema = stored.map(|stored| Arc::new(chunk.schema(stored)));
                for release in &mut releases[first..end] {
                    release.schemas[position].clone_from(&schema);
                }
                end = first;
            }
        });
        releases
    }

    /// Gives `visit` each type's position and key, with the chunk that would hold it.
    fn visit(&self, types: &[(Kind, &str)], mut visit: impl FnMut(&mut Chunk, usize, &str)) {
        let mut by_chunk = BTreeMap::<usize, Vec<_>>::new();
        for (position, &(kind, name)) in types.iter().enumerate() {
            let key = chunk::key(kind, name);
            let after = self.chunks.partition_point(|chunk| chunk.0 <= &*key);
            let neighbours = by_chunk.entry(after.saturating_sub(1)).or_default();
            neighbours.push((position, key));
        }
        for (index, keys) in by_chunk {
            let (_, start, end) = self.chunks[index];
            let text = chunk::inflate(&FILES.1[start..end]);
            let mut chunk = Chunk::parse(&text);
            for (position, key) in keys {
                visit(&mut chunk, position, &key);
            }
        }
    }
}

#[cfg(all(test, feature = "bundle"))]
mod tests {
    use super::*;
    use crate::schema::Schemas;

    const AWS: &str = "registry.terraform.io/hashicorp/aws";

    #[test]
    fn every_chunk_is_readable() {
        for listed in index().values() {
            let history = History::parse(listed);
            assert!(history.releases.is_sorted_by_key(|v| Version::parse(v)));
            for (first_key, start, end) in history.chunks {
                let text = chunk::inflate(&FILES.1[start..end]);
                let mut chunk = Chunk::parse(&text);
                let (_, stored) = chunk.eras(first_key).remove(0);
                chunk.schema(stored.unwrap());
            }
        }
    }

    #[test]
    fn a_release_is_what_the_engine_printed() {
        let text = std::fs::read_to_string(
            "golden/terraform-1.13.5/aws-rds-secrets@aws-5.100.0/schemas.json",
        );
        let mut recorded = Schemas::from_json(&text.unwrap()).unwrap();
        let recorded = recorded.provider_mut(AWS);
        let types: Vec<_> = recorded
            .iter()
            .map(|(kind, name, _)| (kind, name))
            .collect();
        let history = History::of(AWS).unwrap();
        assert_eq!(
            history.release("5.100.0", &types).as_ref(),
            Some(&*recorded)
        );
        assert_eq!(history.release("2.0.0", &types), None);
    }

    #[test]
    fn another_address_is_only_good_for_a_guess() {
        let found = |provider| {
            (
                History::of(provider).is_some(),
                History::like(provider).is_some(),
            )
        };
        assert_eq!(
            found("registry.opentofu.org/integrations/github"),
            (true, true)
        );
        assert_eq!(
            found("registry.terraform.io/hashicorp/github"),
            (false, true)
        );
        assert_eq!(
            found("registry.terraform.io/hashicorp/google-beta"),
            (false, true)
        );
        assert_eq!(found("aws.west"), (false, true));
        assert_eq!(found("registry.terraform.io/stranger/aws"), (false, false));
        assert_eq!(found("example.test/hashicorp/aws"), (false, false));
    }
}
