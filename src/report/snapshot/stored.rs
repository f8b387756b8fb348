//! A stored file whose writer told secrets from other values by other rules than ours.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use regex_lite::{Captures, Regex};
use wildmatch::WildMatch;

use super::format::{Block, Line, Section};
use super::tree::UNKNOWN;
use crate::address::reference::without_keys;
use crate::analysis::edits::pair_by_key;
use crate::model::Delta;
use crate::redact::Redactor;
use crate::value::{Value, quote};

/// What a mismatch prints for a secret that the file holds.
const CONCEALED: &str = "(a secret, in clear in the file)";

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\((sensitive value|value withheld|sensitive key)(?: (\d{1,9}))?\)")
        .expect("it is valid")
});

/// Closes the gaps between labels' numbers, and keeps their order. A secret that the file doesn't
/// list, and that its writer didn't find, shifts the numbers of the later ones.
pub fn renumbered(sections: &[Section], renumbers_keys: bool) -> Vec<Section> {
    let mut sections = sections.to_vec();
    for section in &mut sections {
        let mut texts = Vec::new();
        for (index, block) in section.blocks.iter_mut().enumerate() {
            texts.push(((index, String::new()), &mut block.address));
            for Line { path, value, .. } in &mut block.lines {
                let attribute = path
                    .split(['.', '[', '('])
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                texts.extend([
                    ((index, attribute.clone()), path),
                    ((index, attribute), value),
                ]);
            }
        }
        texts.retain(|(_, text)| has_label(text));
        // Values are numbered within an attribute, and keys all through the document.
        let is_key = |label: &Captures| &label[1] == "sensitive key";
        let number = |label: &Captures| {
            label
                .get(2)
                .map_or(Ok(1_usize), |digits| digits.as_str().parse())
                .unwrap_or(1)
        };
        let mut used = HashMap::<_, BTreeSet<_>>::default();
        for (attribute, text) in &texts {
            for label in LABEL.captures_iter(text) {
                used.entry((!is_key(&label)).then(|| attribute.clone()))
                    .or_default()
                    .insert(number(&label));
            }
        }
        let used: HashMap<_, Vec<_>> = used
            .into_iter()
            .map(|(scope, numbers)| (scope, Vec::from_iter(numbers)))
            .collect();
        for (attribute, text) in texts {
            let renumber = |label: &Captures| match is_key(label) {
                true if !renumbers_keys => label[0].to_owned(),
                is_key => {
                    let numbers = &used[&(!is_key).then(|| attribute.clone())];
                    format!(
                        "({} {})",
                        &label[1],
                        numbers.partition_point(|&other| other <= number(label))
                    )
                }
            };
            *text = LABEL.replace_all(text, renumber).into_owned();
        }
    }
    sections
}

/// Numbers a section's hidden keys from 1, in the order that redaction gave them, so that other
/// secrets don't shift them. The `unlisted` instances of a listed resource keep a number for themselves.
pub fn number_keys(section: &mut Section, unlisted: &HashSet<String>) {
    let listed = section
        .blocks
        .iter()
        .filter(|block| has_label(&block.address));
    let resources = HashSet::from_iter(listed.map(|block| without_keys(&block.address)));
    let siblings = unlisted
        .iter()
        .filter(|it| resources.contains(&without_keys(it)));
    let number = |label: &Captures| {
        let digits = label.get(2).filter(|_| &label[1] == "sensitive key")?;
        digits.as_str().parse::<usize>().ok()
    };
    let mut texts = Vec::new();
    for block in &mut section.blocks {
        texts.push(&mut block.address);
        texts.extend(
            block
                .lines
                .iter_mut()
                .flat_map(|it| [&mut it.path, &mut it.value]),
        );
    }
    texts.retain(|text| has_label(text));
    let labels =
        (texts.iter().map(|it| &**it).chain(siblings)).flat_map(|it| LABEL.captures_iter(it));
    let used = Vec::from_iter(BTreeSet::from_iter(labels.filter_map(|it| number(&it))));
    for text in texts {
        let renumber = |label: &Captures| match number(label) {
            Some(own) => format!("(sensitive key {})", used.partition_point(|&it| it <= own)),
            None => label[0].to_owned(),
        };
        *text = LABEL.replace_all(text, renumber).into_owned();
    }
}

/// For a path, in which only keys have labels.
pub fn without_key_numbers(path: &str) -> String {
    match has_label(path) {
        true => LABEL.replace_all(path, "($1)").into(),
        false => path.into(),
    }
}

pub fn has_label(text: &str) -> bool {
    text.contains("(sensitive ") || text.contains("(value withheld")
}

fn secrets_in(text: &str) -> usize {
    text.matches("(sensitive ").count()
}

/// Takes the secrets out of the stored lines that a mismatch would print, and counts them.
pub fn conceal(stored: &mut [Section], actual: &[Section], redactors: &[Arc<Redactor>]) -> usize {
    let mut count = 0;
    for section in stored {
        let twin = actual.iter().find(|twin| twin.title == section.title);
        let blocks = twin.map_or(&[][..], |twin| &twin.blocks);
        let pairs = pair_by_key(blocks, &section.blocks, |block| &block.address).into_iter();
        let concealed = pairs.filter_map(|(new, old)| {
            let mut block = old?.clone();
            if new != old {
                count += conceal_block(&mut block, new, redactors);
            }
            Some(block)
        });
        section.blocks = concealed.collect();
    }
    count
}

fn conceal_block(old: &mut Block, new: Option<&Block>, redactors: &[Arc<Redactor>]) -> usize {
    let new_lines = new.map_or(&[][..], |new| &new.lines);
    let shown = HashSet::from_iter(new_lines.iter().map(|line| (&line.path, &line.value)));
    let old_lines = HashSet::from_iter(&old.lines);
    // By path, a pattern for each new line that hides a secret, with the number that it hides.
    let mut hiding = HashMap::<&str, HashSet<_>>::default();
    for line in new_lines
        .iter()
        .filter(|line| secrets_in(&line.value) > 0 && !old_lines.contains(line))
    {
        let pattern = LABEL.replace_all(&line.value, "*");
        hiding
            .entry(&line.path)
            .or_default()
            .insert((pattern, secrets_in(&line.value)));
    }
    drop(old_lines);
    let is_hidden_now = |Line { path, value, .. }: &Line| {
        let mut here = hiding.get(&**path).into_iter().flatten();
        let mut above = path
            .match_indices(['.', '[', '('])
            .filter_map(|(end, _)| hiding.get(&path[..end]))
            .flatten();
        let is_above = above.any(|(pattern, _)| pattern == "*");
        let is_here = here.any(|(pattern, count)| {
            *count > secrets_in(value) && WildMatch::new(pattern).matches(value)
        });
        (
            is_above,
            is_here
                && ![UNKNOWN, "{}", "[]", "\"\""].contains(&&**value)
                && !value.starts_with("(value withheld"),
        )
    };
    let scrubbed = |text: &str| {
        let mut delta = Delta {
            after: Value::String(text.to_owned().into()),
            ..Delta::default()
        };
        for redactor in redactors {
            delta = redactor.redacted_output("", delta).clone();
        }
        let scrubbed = delta
            .after
            .as_str()
            .map_or_else(|| delta.after.to_string(), String::from);
        (secrets_in(&scrubbed) > secrets_in(text)).then_some(scrubbed)
    };
    let mut count = 0;
    if new.is_none()
        && let Some(address) = scrubbed(&old.address)
    {
        (old.address, count) = (address, 1);
    }
    for line in &mut old.lines {
        if shown.contains(&(&line.path, &line.value)) {
            continue;
        }
        let (is_above, is_here) = is_hidden_now(line);
        let text = quote::unquote(line.value.strip_prefix('"').unwrap_or_default());
        let is_secret = is_above
            || is_here
            || scrubbed(text.as_ref().map_or(&line.value, |(text, _)| text)).is_some();
        // The keys of a value that is hidden whole are secrets too.
        let attribute = line.path.split(['.', '[', '(']).next().unwrap_or_default();
        let path = if is_above {
            Some(format!("{attribute}..."))
        } else {
            scrubbed(&line.path)
        };
        count += usize::from(is_secret || path.is_some());
        if let Some(path) = path {
            line.path = path;
        }
        if is_secret {
            line.value = CONCEALED.into();
        }
    }
    count
}
