//! What stands in for a secret.
//!
//! Within one attribute of one resource, equal secrets get equal labels and different ones are
//! numbered apart. So a policy can tell whether a secret changes, and nothing helps to guess it.

use foldhash::HashMap;

pub const SENSITIVE: &str = "sensitive value";
pub const WITHHELD: &str = "value withheld";

#[derive(Clone, Default)]
pub struct Labels {
    /// By attribute, the number of each secret seen in it.
    numbers: HashMap<String, HashMap<String, usize>>,
    attribute: String,
}

impl Labels {
    pub fn enter(&mut self, attribute: &str) {
        attribute.clone_into(&mut self.attribute);
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty()
    }

    pub fn get(&mut self, words: &str, secret: &str) -> String {
        let numbers = self.numbers.entry(self.attribute.clone()).or_default();
        let next = numbers.len() + 1;
        match *numbers.entry(secret.into()).or_insert(next) {
            1 => format!("({words})"),
            number => format!("({words} {number})"),
        }
    }
}

/// Whether all of the text is one label.
pub fn is_label(text: &str) -> bool {
    let inside = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|inside| {
        matches!(
            inside.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '),
            SENSITIVE | WITHHELD
        )
    })
}

/// Whether a text looks like the result of an earlier redaction.
pub fn has_label(text: &str) -> bool {
    [SENSITIVE, WITHHELD].iter().any(|words| {
        memchr::memmem::find(text.as_bytes(), format!("({words}").as_bytes()).is_some()
    })
}

/// A label without its number, for where it stands alone.
pub fn unnumbered(label: &str) -> String {
    format!(
        "{})",
        label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ' || c == ')')
    )
}
