//! The schemas of public providers that are inside the binary. `bundle/regenerate` makes the file.

use prost::bytes::Bytes;

use super::pack::Pack;
use crate::dialect::Product;

#[cfg(feature = "bundle")]
static PACKS: &[u8] = include_bytes!("../../bundle/schemas.bin");
#[cfg(not(feature = "bundle"))]
static PACKS: &[u8] = &[];

/// Both public registries serve the same providers.
pub fn find(provider: &str) -> Option<Pack> {
    let name = public_name(provider)?;
    let mut rest = Bytes::from_static(PACKS);
    std::iter::from_fn(|| Pack::take(&mut rest))
        .find(|pack| public_name(pack.provider()) == Some(name))
}

/// Before 0.13 a provider had only a name, which 0.13 put in the namespace `-`.
fn public_name(provider: &str) -> Option<&str> {
    let is_public = |host| {
        [Product::Terraform, Product::Tofu]
            .iter()
            .any(|product| product.registry() == host)
    };
    match *provider.split('/').collect::<Vec<_>>() {
        [name_and_alias] => name_and_alias.split('.').next(),
        [host, "hashicorp" | "-", name] if is_public(host) => Some(name),
        _ => None,
    }
}
