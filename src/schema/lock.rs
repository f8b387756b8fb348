//! The dependency lock file: which version of each provider is in use, and its packages' hashes.

use std::collections::BTreeMap;
use std::path::Path;

use crate::dialect::Product;
use crate::error::Result;
use crate::hcl::{Body, Constant, Expression, Kind};
use crate::host::file;

pub const FILE_NAME: &str = ".terraform.lock.hcl";

/// By provider source address.
#[derive(Debug, Default)]
pub struct LockFile(pub BTreeMap<String, Locked>);

/// All of this may come from a plan, and is not to be trusted as part of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Locked {
    pub version: String,
    /// Each with its scheme, `h1:` or `zh:`.
    pub hashes: Vec<String>,
}

impl LockFile {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let blocks =
            Body::parse(FILE_NAME, bytes).and_then(|mut body| body.take_blocks("provider", 1));
        let blocks = blocks.map_err(|error| error.in_directory(""))?;
        let providers = blocks.into_iter().filter_map(|mut block| {
            let version = text(&block.body.attribute("version")?.value)?;
            let hashes = match block
                .body
                .attribute("hashes")
                .map(|hashes| &hashes.value.kind)
            {
                Some(Kind::Tuple(hashes)) => hashes.iter().filter_map(text).collect(),
                _ => Vec::new(),
            };
            Some((block.labels.pop()?, Locked { version, hashes }))
        });
        Ok(Self(providers.collect()))
    }

    /// The working directory's, which is empty if there is none.
    pub fn in_directory(directory: &Path, max_size: u64) -> Result<Self> {
        let path = directory.join(FILE_NAME);
        if file::exists(&path) {
            Self::parse(&file::read(&path, max_size)?)
        } else {
            Ok(Self::default())
        }
    }

    pub fn get(&self, provider: &str) -> Option<&Locked> {
        self.0.get(provider)
    }
}

/// The product that maintains a directory's lock file, if there is one.
pub fn writer(directory: &Path, max_size: u64) -> Result<Option<Product>> {
    let path = directory.join(FILE_NAME);
    if !file::exists(&path) {
        return Ok(None);
    }
    let bytes = file::read(&path, max_size)?;
    let text = crate::text::decode(&bytes);
    Ok(Some(if text.contains(Product::Tofu.registry()) {
        Product::Tofu
    } else {
        Product::of_lock_file(&text)
    }))
}

fn text(expression: &Expression) -> Option<String> {
    match &expression.kind {
        Kind::Literal(Constant::String(text)) => Some(text.to_string()),
        _ => None,
    }
}
