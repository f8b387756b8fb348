//! YAML for comparing, with what a plain [`Value`] would lose: comments, and quotes that matter.

use foldhash::{HashMap, HashSet};

use super::Encoding;
use super::yaml::{self, Spelling};
use crate::value::Value;

pub struct WrittenYaml<'a> {
    /// It may hold [bare words](Value::is_bare_word).
    pub value: Value<'a>,
    pub encoding: Encoding,
    spelling: Spelling,
    /// The text up to the last comment or directive before any content, such as `#cloud-config`.
    header: Vec<&'a str>,
    comments: Vec<&'a str>,
}

impl<'a> WrittenYaml<'a> {
    /// `None` also for what parses as YAML but is meant as something else: JSON, a script, or a
    /// line such as `Note: read this`.
    pub fn read(text: &'a str) -> Option<Self> {
        if !text.contains('\n') || text.starts_with("#!") || super::json(text).is_some() {
            return None;
        }
        let mut spelling = Spelling::default();
        let (value, encoding) = yaml::parse_with(text, Some(&mut spelling))?;
        let is_remark = |line: &str| line.trim_start().starts_with(['#', '%']);
        let mut header: Vec<_> = text
            .lines()
            .take_while(|line| is_remark(line) || matches!(line.trim(), "" | "---"))
            .collect();
        header.truncate(
            header
                .iter()
                .rposition(|line| is_remark(line))
                .map_or(0, |at| at + 1),
        );
        (!spelling.has_phrase_key).then(|| Self {
            comments: comments(text, &value),
            value,
            encoding,
            spelling,
            header,
        })
    }

    /// Whether the value says everything but the layout.
    pub fn is_all_in_value(&self) -> bool {
        self.header.is_empty() && self.comments.is_empty() && self.spelling.bare_keys.is_empty()
    }

    /// Whether the two agree in what their values leave out.
    pub fn is_written_like(&self, other: &Self) -> bool {
        let sides = [&self.spelling, &other.spelling];
        let bare: HashSet<_> = sides.iter().flat_map(|side| &side.bare_keys).collect();
        let mut quoted = sides.iter().flat_map(|side| &side.quoted_keys);
        (self.encoding, &self.header, &self.comments)
            == (other.encoding, &other.header, &other.comments)
            && !quoted.any(|key| bare.contains(key))
    }
}

/// What follows a `#` on each line, but for those that are inside the document's strings.
fn comments<'a>(text: &'a str, document: &Value) -> Vec<&'a str> {
    fn tails(text: &str) -> impl Iterator<Item = &str> {
        text.lines().filter_map(|line| {
            let mut starts = line.match_indices('#').map(|(at, _)| at);
            let start = starts.find(|&at| at == 0 || line[..at].ends_with([' ', '\t']))?;
            Some(line[start..].trim_end())
        })
    }
    let (mut in_strings, mut pending) = (HashMap::<&str, usize>::default(), vec![document]);
    while let Some(value) = pending.pop() {
        for tail in value.as_str().into_iter().flat_map(tails) {
            *in_strings.entry(tail).or_default() += 1;
        }
        let members = value.members().iter().map(|(_, member)| member);
        pending.extend(value.elements().iter().chain(members));
    }
    let mut is_in_string = |tail: &str| {
        let left = in_strings.get_mut(tail).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    };
    tails(text)
        .filter(|tail| {
            !is_in_string(tail)
                && !tail
                    .strip_suffix(['"', '\''])
                    .is_some_and(&mut is_in_string)
        })
        .collect()
}
