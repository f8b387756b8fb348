//! The dependency lock file: which version of each provider is in use, and its packages' hashes.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::hcl::{Body, Constant, Expression, Kind};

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

    pub fn get(&self, provider: &str) -> Option<&Locked> {
        self.0.get(provider)
    }
}

fn text(expression: &Expression) -> Option<String> {
    match &expression.kind {
        Kind::Literal(Constant::String(text)) => Some(text.to_string()),
        _ => None,
    }
}
