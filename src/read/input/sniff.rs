//! Whether a file that nobody named is meant to be a plan. A damaged plan still is.

use std::path::Path;

use super::foreign::is_error_line;
use crate::error::{Error, ErrorKind, Result};
use crate::host::file::{self, Excerpts};
use crate::text;

/// How much of a file's start, and of an archive's end, is looked at.
const WINDOW: u64 = 16 << 10;

const PLAN_KEYS: [&str; 5] = [
    "\"planned_values\"",
    "\"resource_changes\"",
    "\"resource_drift\"",
    "\"output_changes\"",
    "\"applyable\"",
];

/// A file that is worth opening.
pub struct Candidate {
    pub bytes: Vec<u8>,
    /// Otherwise it only has a plan's words in it, as a policy's input schema does.
    is_certain: bool,
    /// Its name promises a plan, so a state won't do.
    pub is_named: bool,
}

/// How much a file's name promises.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    /// `plan.json`, `prod.tfplan.json`.
    Exact,
    /// `plan-prod.json`, `plans/prod.json`, `prod/prod.json`. But `backup-plan.json` is none.
    Likely,
    Other,
}

fn naming(path: &Path, stem: &str, extension: &str) -> Naming {
    let is_plan = |word: &str| matches!(word, "plan" | "tfplan");
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let folder = folder.to_string_lossy();
    let is_placed_so =
        extension == "json" && (folder == stem || is_plan(folder.trim_end_matches('s')));
    let names_another = ["state", "apply", "schema"]
        .iter()
        .any(|it| stem.contains(it));
    match extension {
        "json" | "bin" | "binary" | "out" if stem.rsplit('.').next().is_some_and(is_plan) => {
            Naming::Exact
        }
        "" | "json" | "bin" | "binary" | "out"
            if !names_another && (is_placed_so || stem.split(['.', '-', '_']).any(is_plan)) =>
        {
            Naming::Likely
        }
        _ => Naming::Other,
    }
}

impl Candidate {
    /// Tells whether a failure to open it only means that it is something else.
    pub fn excuse(&self) -> impl Fn(&Error) -> bool + use<> {
        let is_certain = self.is_certain;
        move |error| !is_certain && error.kind() == ErrorKind::Unsupported
    }
}

/// Reads only the start of most files. An error names the file.
pub fn candidate(path: &Path, max_size: u64) -> Result<Option<Candidate>> {
    sniff(path, max_size).map_err(|error| error.in_file(path.display()))
}

fn sniff(path: &Path, max_size: u64) -> Result<Option<Candidate>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_named_so = name == "tfplan" || matches!(extension, "tfplan" | "plan");
    let may_be_named_so =
        stem.contains("plan") && matches!(extension, "" | "json" | "bin" | "binary" | "out");
    let naming = naming(path, stem, extension);
    let is_named = is_named_so || naming != Naming::Other;
    if !is_named_so && naming != Naming::Exact && !file::is_regular(path).unwrap_or(false)
        || name.contains(".tfstate")
    {
        return Ok(None);
    }
    let mut file = Excerpts::open(path)?;
    let (size, head) = (file.size, file.next(WINDOW)?);
    let start = text::decode(&head);

    let is_stub = start.starts_with("version https://git-lfs")
        || ["PK\x03\x04", "{\"format_version\""]
            .iter()
            .any(|whole| whole.starts_with(start.trim()));
    let is_archive = start.starts_with("PK\x03\x04");
    let has_error = || start.lines().any(is_error_line);
    let stands_for_a_plan = match naming {
        Naming::Exact => !start.contains("\"$schema\""),
        Naming::Likely => {
            start.trim().is_empty()
                || start.contains("\"@level\"")
                || start.contains("\"lineage\"")
                || !start.starts_with("#!") && has_error()
        }
        Naming::Other => extension == "json" && !start.starts_with('{') && has_error(),
    };
    if is_named_so
        || stands_for_a_plan
        || may_be_named_so && (is_stub || is_archive)
        || is_archive && has_plan_entries(&mut file, &start)?
        || start.starts_with("tfplan\x01")
        || start.starts_with("tfplan\x02")
    {
        let bytes = file::read(path, max_size)?;
        return Ok(Some(Candidate {
            bytes,
            is_certain: true,
            is_named,
        }));
    }

    let is_test_stream = start.contains("\"@level\"") && start.contains("\"test_abstract\"");
    // Code and documentation quote plans, so only data and logs may have lines before one.
    let is_json = start.trim_start().starts_with('{')
        || extension == "json"
        || matches!(extension, "" | "log" | "out" | "txt" | "jsonl" | "ndjson") && is_test_stream
        || matches!(extension, "" | "log" | "out" | "txt")
            && start.contains("{\"format_version\":\"");
    if !is_json || size > max_size && !is_test_stream && !start.contains("\"format_version\"") {
        return Ok(None);
    }
    let bytes = file::read(path, max_size)?;
    let text = text::decode(&bytes);
    let has = |word: &str| text.contains(word);
    let has_string = |key: &str| {
        text.match_indices(key).any(|(at, _)| {
            let value = text[at + key.len()..].trim_start().strip_prefix(':');
            value.is_some_and(|value| value.trim_start().starts_with('"'))
        })
    };
    let (has_plan_key, has_format) = (
        PLAN_KEYS.into_iter().any(has),
        has_string("\"format_version\""),
    );
    // An encrypted state keeps its lineage in the clear.
    let is_certain = has_plan_key && has_format
        || has_string("\"encryption_version\"") && !has("\"lineage\"")
        || has("\"remote_plan_format\"");
    // It may be cut short before its first telling key.
    let may_be_cut = !has("\"provider_schemas\"")
        && (has_format || may_be_named_so && start.trim_start().starts_with('{'));
    Ok(
        (is_certain || has_plan_key || may_be_cut || is_test_stream).then_some(Candidate {
            bytes,
            is_certain,
            is_named,
        }),
    )
}

/// The engines write `tfplan` first. In a repacked archive, the list at the end still tells.
fn has_plan_entries(file: &mut Excerpts, start: &str) -> Result<bool> {
    if start
        .chars()
        .take(64)
        .collect::<String>()
        .contains("tfplan")
    {
        return Ok(true);
    }
    let tail = file.last(WINDOW)?;
    Ok(["tfconfig/modules.json", "tfconfig/m-", "tfstate-prev"]
        .iter()
        .any(|entry| memchr::memmem::find(&tail, entry.as_bytes()).is_some()))
}
