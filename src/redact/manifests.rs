//! The values of Kubernetes Secrets.
//!
//! YAML is read by its indentation alone, since manifests often have anchors, tags or template
//! actions that no parser takes.

use std::ops::Range;

use super::names::is_stand_in;
use crate::value::Members;

pub fn is_data(name: &str) -> bool {
    matches!(name, "data" | "stringData" | "binaryData" | "string_data")
}

pub fn is_secret(members: &Members) -> bool {
    members
        .iter()
        .any(|(name, kind)| name == "kind" && kind.as_str() == Some("Secret"))
}

#[derive(Default)]
struct Mapping {
    column: usize,
    is_secret: bool,
    is_in_data: bool,
    /// Where the keys of its data start.
    entry_column: Option<usize>,
    values: Vec<Range<usize>>,
}

/// The places of the values in block-style YAML, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !text.contains('\n') || !text.contains("Secret") {
        return found;
    }
    let (mut open, mut end) = (Vec::<Mapping>::new(), 0);
    let mut close = |open: &mut Vec<Mapping>, column: usize| {
        while let Some(mapping) = open.pop_if(|mapping| mapping.column >= column) {
            found.extend(mapping.values.into_iter().filter(|_| mapping.is_secret));
        }
    };
    for whole in text.split_inclusive('\n') {
        let (start, line) = (end, whole.trim_end());
        end += whole.len();
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if content.is_empty() {
            continue;
        }
        let is_aside = content.starts_with('#') || content.starts_with("{{");
        if let Some(mapping) = open
            .last_mut()
            .filter(|mapping| mapping.is_in_data && indent > mapping.column)
        {
            let line_end = start + line.len();
            if mapping.entry_column.is_some_and(|column| indent > column) {
                if let Some(value) = mapping.values.last_mut() {
                    value.end = line_end;
                }
            } else if !is_aside && let Some((_, value)) = entry(content) {
                mapping.entry_column = Some(indent);
                mapping.values.push(line_end - value.len()..line_end);
            }
            continue;
        }
        if is_aside {
            continue;
        }
        let member = content.trim_start_matches(['-', ' ']);
        let column = line.len() - member.len();
        // A dash starts another element, and three another document.
        close(
            &mut open,
            if content.starts_with("---") {
                indent
            } else {
                indent + 1
            },
        );
        let Some((key, value)) = entry(member) else {
            continue;
        };
        if open.last().is_none_or(|mapping| mapping.column != column) {
            open.push(Mapping {
                column,
                ..Mapping::default()
            });
        }
        let mapping = open.last_mut().expect("it was pushed");
        let value = value.split('#').next().unwrap_or_default().trim_end();
        mapping.is_secret |= key == "kind" && value.trim_matches(['"', '\'']) == "Secret";
        mapping.is_in_data = is_data(key) && (value.is_empty() || value.starts_with('&'));
        mapping.entry_column = None;
    }
    close(&mut open, 0);
    found.sort_by_key(|value| value.start);
    let mut found: Vec<_> = found
        .into_iter()
        .map(|value| unquoted(text, value))
        .collect();
    found.retain(|value| !is_stand_in(&text[value.clone()]));
    found
}

/// The objects under `"data"` and `"stringData"` in a text of JSON, each up to its first `}`.
pub fn data_in_json(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    for (start, _) in text.match_indices("ata\"") {
        let key = &text[..start + "ata".len()];
        let is_key = ["\"data", "stringData", "binaryData"]
            .iter()
            .any(|name| key.ends_with(name));
        if is_key && found.last().is_none_or(|last| last.end <= start) {
            found.push(
                start
                    ..text[start..]
                        .find('}')
                        .map_or(text.len(), |length| start + length),
            );
        }
    }
    found
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line
        .split_once(": ")
        .or_else(|| Some((line.strip_suffix(':')?, "")))?;
    Some((key.trim_matches(['"', '\'', ' ']), value.trim_start()))
}

fn unquoted(text: &str, place: Range<usize>) -> Range<usize> {
    let value = text[place.clone()].trim_start();
    let start = place.end - value.len();
    match value.as_bytes() {
        [b'"', .., b'"'] | [b'\'', .., b'\''] => start + 1..place.end - 1,
        _ => start..place.end,
    }
}
