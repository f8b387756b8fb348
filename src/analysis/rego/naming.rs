//! Finds the resources that a policy's result names.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::address::reference::{steps, without_keys};
use crate::model::Plan;

/// A longer run of text is no address, and is not searched further.
const LONGEST: usize = 2000;

/// By each address that names something in a plan, the address to report. A block with one instance stands for it.
pub struct Addresses(HashMap<String, String>);

impl Addresses {
    pub fn of(plan: &Plan) -> Self {
        let objects = plan
            .prior_state
            .iter()
            .flat_map(|state| state.modules())
            .flat_map(|module| module.resources.headings.iter());
        let mut known = HashMap::default();
        for heading in plan.changes.headings.iter().chain(objects) {
            let (address, block) = (heading.address.to_string(), without_keys(&heading.address));
            let named = known
                .entry(block.clone())
                .or_insert_with(|| address.clone());
            if *named != address {
                *named = block;
            }
            known.insert(address.clone(), address);
        }
        Self(known)
    }

    /// Each one in a text, with the attribute after it or an empty string.
    pub fn all_in(&self, text: &str) -> Vec<(&str, String)> {
        // `sprintf("%v", [addresses])` escapes the quotes of their keys.
        let text = match text.contains("[\\\"") {
            true => Cow::Owned(text.replace("\\\"", "\"")),
            false => Cow::Borrowed(text),
        };
        let (mut found, mut next) = (Vec::new(), 0);
        for (at, character) in text.char_indices() {
            if at < next
                || !character.is_alphabetic()
                || text[..at].ends_with(|before| is_in_name(before) || before == '.')
            {
                continue;
            }
            let reference = leading_reference(&text[at..]);
            if let Some((address, attribute)) = self.at_start_of(reference) {
                found.push((address, attribute.unwrap_or_default().into()));
                next = at + reference.len();
            }
        }
        found
    }

    fn at_start_of<'t>(&self, reference: &'t str) -> Option<(&str, Option<&'t str>)> {
        let (mut end, mut attribute) = (reference.len(), None);
        for step in steps(reference).into_iter().rev() {
            if let Some(address) = self.0.get(reference.get(..end)?) {
                return Some((&**address, attribute));
            }
            attribute = Some(step).filter(|step| !step.is_empty() && !step.starts_with('['));
            end = end.saturating_sub(step.len() + usize::from(!step.starts_with('[')));
        }
        None
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The names, dots and keys at the start of a text.
fn leading_reference(text: &str) -> &str {
    let (mut is_in_key, mut is_quoted, mut is_escaped) = (false, false, false);
    for (at, character) in text.char_indices() {
        match character {
            _ if at > LONGEST => return &text[..at],
            _ if is_escaped => is_escaped = false,
            '\\' if is_quoted => is_escaped = true,
            '"' if is_in_key => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' if !is_in_key => is_in_key = true,
            ']' if is_in_key => is_in_key = false,
            _ if character == '.' || is_in_name(character) => {}
            _ => return &text[..at],
        }
    }
    text
}
