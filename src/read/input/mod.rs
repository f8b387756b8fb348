//! What kind of file the user gave.

mod documents;
mod encryption;
mod foreign;
mod json_kind;
pub mod sniff;
mod test_stream;
pub mod workspace;

use json_kind::JsonKind;
pub use test_stream::TestRun;

use crate::dialect::Evidence;
use crate::error::{Error, Result};
use crate::read::config::Directory;
use crate::read::plan::Archive;
use crate::text;

pub enum Input {
    Plan(Archive),
    /// A state file.
    State(Json),
    /// What `show -json` printed.
    PlanJson(Json),
    StateJson(Json),
    /// One run of `test -json -verbose`.
    TestRun(Box<TestRun>),
}

/// One JSON document, with nothing around it.
pub struct Json {
    pub text: String,
    pub evidence: Evidence,
}

/// Refuses a file that holds several documents.
pub fn identify(bytes: Vec<u8>, directory: &Directory) -> Result<Input> {
    only(inputs(bytes, directory.max_size, Some(directory), false)?)
}

fn only(mut inputs: Vec<Input>) -> Result<Input> {
    match inputs.len() {
        1 => Ok(inputs.remove(0)),
        count if matches!(inputs.first(), Some(Input::TestRun(_))) => {
            Err(Error::unsupported(format!(
                "this output of `test -json -verbose` holds {count} plans and states, and this command takes one; give it to `tfjson review`, `check` or `snapshot`"
            )))
        }
        count => Err(Error::unsupported(format!(
            "the file holds {count} JSON documents, as Terragrunt's `run-all show` prints; split it, or give it to `tfjson review`"
        ))),
    }
}

/// At least one, and no error message among them. The directory has the settings for an encrypted file.
pub fn identify_all(bytes: Vec<u8>, directory: &Directory) -> Result<Vec<Input>> {
    inputs(bytes, directory.max_size, Some(directory), true)
}

/// Whether OpenTofu or another tool encrypted this file.
pub fn is_encrypted(bytes: &[u8]) -> bool {
    foreign::cipher(bytes).is_some()
        || documents::find(&text::decode(bytes), false)
            .is_ok_and(|found| matches!(found[..], [(_, JsonKind::Encrypted)]))
}

/// Whether this is what a `plan` that succeeded printed, with or without `-json`.
pub fn is_planning_log(bytes: &[u8]) -> bool {
    let text = text::decode(bytes);
    (text.contains("\"@level\"") || foreign::is_human_plan(&text))
        && ![
            "{\"format_version\"",
            "\"test_abstract\"",
            "Planning failed.",
        ]
        .iter()
        .any(|word| text.contains(word))
        && !text.lines().any(foreign::is_error_line)
}

fn inputs(
    bytes: Vec<u8>,
    max_size: u64,
    keys: Option<&Directory>,
    refuses_errors: bool,
) -> Result<Vec<Input>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        foreign::check_archive(&bytes)?;
        return Ok(vec![Input::Plan(Archive::new(bytes, max_size)?)]);
    }
    foreign::check_start(&bytes)?;
    let text = text::decode(&bytes);
    if let Some(runs) = test_stream::read(&text)? {
        return Ok(runs);
    }
    let found = documents::find(&text, refuses_errors)?;
    // The limits on deriving keys are for one envelope, so a file gets only one.
    let keys = keys.filter(|_| found.len() == 1);
    found
        .into_iter()
        .map(|(document, kind)| input(document.into(), kind, max_size, keys))
        .collect()
}

fn input(text: String, kind: JsonKind, max_size: u64, keys: Option<&Directory>) -> Result<Input> {
    Ok(match kind {
        JsonKind::State(evidence) => Input::State(Json { text, evidence }),
        JsonKind::PlanJson(evidence) => Input::PlanJson(Json { text, evidence }),
        JsonKind::StateJson(evidence) => Input::StateJson(Json { text, evidence }),
        JsonKind::Encrypted => {
            let keys = keys.ok_or_else(|| {
                Error::unsupported("an encrypted plan or state must be a file of its own")
            })?;
            let mut input = only(inputs(
                encryption::decrypt(&text, keys)?,
                max_size,
                None,
                false,
            )?)?;
            if let Input::State(json) = &mut input {
                json.evidence.product = Some(crate::dialect::Product::Tofu);
            }
            input
        }
    })
}
