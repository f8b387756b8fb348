//! The user's globs over `address.path`, which say what a report may leave out.

use wildmatch::WildMatch;

use crate::address::reference::without_keys;
use crate::value::{Path, Step};

/// Attributes that a provider fills from another. What ignores the source ignores them too.
const ECHOES: [(&str, &str); 3] = [
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
];

/// Globs in which one that matches an address or a path also covers all that is below it.
#[derive(Default)]
pub struct Globs(Vec<WildMatch>);

impl Globs {
    pub fn new<'g>(globs: impl IntoIterator<Item = &'g String>) -> Self {
        let forms = |glob| ["", ".*", "[*"].map(|below| WildMatch::new(&format!("{glob}{below}")));
        Self(globs.into_iter().flat_map(forms).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn cover(&self, text: &str) -> bool {
        self.0.iter().any(|glob| glob.matches(text))
    }

    /// Whether they cover a path, spelt as text, of an instance or of all its block's instances.
    pub fn cover_spelt(&self, address: &str, path: &str) -> bool {
        let dot = if path.is_empty() || path.starts_with('[') {
            ""
        } else {
            "."
        };
        self.cover(&format!("{address}{dot}{path}"))
            || address.contains('[') && self.cover(&format!("{}{dot}{path}", without_keys(address)))
    }

    pub fn cover_path(&self, address: &str, steps: &[Step]) -> bool {
        let covers = |steps: Vec<Step>| self.cover_spelt(address, &Path(steps).to_string());
        let source = ECHOES
            .iter()
            .find(|(echo, _)| matches!(steps.first(), Some(Step::Name(name)) if name == echo));
        covers(steps.to_vec())
            || source.is_some_and(|(_, source)| {
                covers([&[Step::Name((*source).into())], &steps[1..]].concat())
            })
    }
}
