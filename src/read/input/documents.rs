//! Finds the JSON documents in a text, among the lines that CI systems and wrappers put around them.

use super::foreign;
use super::json_kind::{self, JsonKind, Members};
use crate::error::{Error, Result};

/// At least one plan or state, each with its text. With `refuses_errors`, no line around them may
/// report a failure, since that may stand where another plan should.
pub fn find(text: &str, refuses_errors: bool) -> Result<Vec<(&str, JsonKind)>> {
    let (mut found, mut refusal, mut remnant) = (Vec::new(), None, None);
    let (mut at, mut failure) = (0, None);
    // Whether `at` is at the start of the text or right after a document.
    let mut is_fresh = true;
    while at < text.len() {
        let rest = &text[at..];
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let Some(offset) = start_in(line, is_fresh) else {
            if is_remnant(line, at > 0 && is_fresh && !text[..at].ends_with('\n')) {
                remnant.get_or_insert(at);
            }
            if refuses_errors && foreign::is_error_line(line) {
                failure.get_or_insert(at);
            }
            is_fresh &= line.trim().is_empty();
            at += line.len();
            continue;
        };
        let start = at + offset;
        let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Members>();
        let members = stream
            .next()
            .transpose()
            .map_err(|error| locate(error, &text[..start]))?;
        at = start + stream.byte_offset();
        is_fresh = true;
        match json_kind::classify(&members.unwrap_or_default()) {
            Ok(kind) => found.push((&text[start..at], kind)),
            // Beside a plan, an event or a log record is only noise.
            Err(other) if other.may_be_a_log => {
                refusal.get_or_insert(other.error);
                if refuses_errors && foreign::is_error_line(&text[start..at]) {
                    failure.get_or_insert(start);
                }
            }
            Err(other) => return Err(other.error),
        }
    }
    match (remnant, failure) {
        _ if found.is_empty() => Err(refusal.unwrap_or_else(|| foreign::describe_text(text))),
        // A document that closes too early must not pass for the whole.
        (Some(at), _) => Err(Error::invalid(format!(
            "invalid JSON: line {} is outside the document",
            line_number(&text[..at])
        ))),
        (_, Some(at)) => Err(Error::invalid(format!(
            "line {} is an error message, so a plan may be missing",
            line_number(&text[..at])
        ))),
        (None, None) => Ok(found),
    }
}

/// Where a document starts in a line, if one does.
fn start_in(line: &str, may_be_indented: bool) -> Option<usize> {
    let trimmed = if may_be_indented {
        line.trim_start()
    } else {
        line
    };
    if trimmed.starts_with('{') {
        return Some(line.len() - trimmed.len());
    }
    // The setup-terraform wrapper repeats all of the output in such a line.
    if trimmed.starts_with("::") || trimmed.starts_with("##[") {
        return None;
    }
    // After a timestamp, a unit's name or a quote.
    line.find("{\"format_version\":")
        .filter(|&at| !line[..at].contains('"') || &line[..at] == "\"")
}

fn is_remnant(line: &str, follows_document: bool) -> bool {
    let line = line.trim();
    if follows_document {
        !(matches!(line, "" | "'" | "\"") || line.starts_with("::"))
    } else {
        line.starts_with(['"', '}', ']', ',']) || line == "["
    }
}

fn line_number(before: &str) -> usize {
    memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1
}

fn locate(error: serde_json::Error, before: &str) -> Error {
    match line_number(before) {
        1 => error.into(),
        line => {
            Error::from(error).within(format_args!("in the document that starts on line {line}"))
        }
    }
}
