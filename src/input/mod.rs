//! What kind of file the user gave.

mod documents;
mod encryption;
mod foreign;
mod json_kind;
pub mod workspace;

use json_kind::JsonKind;

use crate::dialect::Evidence;
use crate::error::{Error, Result};
use crate::plan::Archive;
use crate::text;

pub enum Input {
    Plan(Archive),
    /// A state file, in format version 4.
    State(Json),
    /// What `show -json` printed.
    PlanJson(Json),
    StateJson(Json),
}

/// One JSON document, with nothing around it.
pub struct Json {
    pub text: String,
    pub evidence: Evidence,
}

/// Refuses a file that holds several documents.
pub fn identify(bytes: Vec<u8>, max_size: u64) -> Result<Input> {
    let mut inputs = identify_all(bytes, max_size)?;
    match inputs.len() {
        1 => Ok(inputs.remove(0)),
        count => Err(Error::unsupported(format!(
            "the file holds {count} JSON documents, as Terragrunt's `run-all show` prints; split it, or give it to `tfjson review`"
        ))),
    }
}

/// At least one.
pub fn identify_all(bytes: Vec<u8>, max_size: u64) -> Result<Vec<Input>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        foreign::check_archive(&bytes)?;
        return Ok(vec![Input::Plan(Archive::new(bytes, max_size)?)]);
    }
    foreign::check_start(&bytes)?;
    let text = text::decode(&bytes);
    let found = documents::find(&text)?;
    found
        .into_iter()
        .map(|(document, kind)| input(document.into(), kind, max_size))
        .collect()
}

fn input(text: String, kind: JsonKind, max_size: u64) -> Result<Input> {
    Ok(match kind {
        JsonKind::State(evidence) => Input::State(Json { text, evidence }),
        JsonKind::OldState(evidence) => Input::State(Json {
            text: crate::state::upgrade(&text)?,
            evidence,
        }),
        JsonKind::PlanJson(evidence) => Input::PlanJson(Json { text, evidence }),
        JsonKind::StateJson(evidence) => Input::StateJson(Json { text, evidence }),
        JsonKind::Encrypted => {
            let mut input = identify(encryption::decrypt(&text)?, max_size)?;
            if let Input::State(json) = &mut input {
                json.evidence.product = Some(crate::dialect::Product::Tofu);
            }
            input
        }
    })
}
