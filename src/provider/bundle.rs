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

fn public_name(provider: &str) -> Option<&str> {
    let (host, name) = provider.split_once('/')?;
    [Product::Terraform, Product::Tofu]
        .iter()
        .any(|product| product.registry() == host)
        .then_some(name)
}
