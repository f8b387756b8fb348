//! What the user leaves out of a snapshot, and the directory that it must not name.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::format::{Block, Section};
use super::tree::quoted;
use crate::analysis::edits::Globs;
use crate::analysis::findings::Judged;
use crate::host::file;
use crate::redact::Redactor;

pub struct Filters {
    pub ignored: Globs,
    /// What `ignored` must spare in the document whose blocks are being made.
    pub judged: Judged,
    /// If not, `ignored` sees only redacted values, as it did when some stored files were written.
    pub ignores_by_clear_values: bool,
    /// Redaction changed a value or an address that `ignored` was tried on.
    pub has_hidden_from_globs: AtomicBool,
    /// The redacted addresses that have a secret key and no block.
    pub unlisted: Mutex<Vec<String>>,
    /// That of the document whose blocks are being made.
    pub redactor: Arc<Redactor>,
    /// A value was written as withheld, which the user must be told.
    pub has_met_withheld: AtomicBool,
    /// What providers made up in a stream of test runs.
    pub generated: Option<aho_corasick::AhoCorasick>,
    addresses: Globs,
    /// For each of `addresses`, whether it has kept a block.
    pub has_kept: Vec<AtomicBool>,
    /// The spellings of the working directory, the longest first.
    directories: Vec<String>,
}

impl Filters {
    pub fn new(ignore: &[String], addresses: &[String], directory: &Path) -> Self {
        let absolute = std::path::absolute(directory).map(|path| file::cleaned(&path));
        // A directory as short as `/app` is more likely to be meant as a path on some server.
        let mut directories: Vec<_> = [absolute, file::real_path(directory)]
            .into_iter()
            .flatten()
            .filter(|path| path.components().count() > 2)
            .map(|path| path.display().to_string())
            .flat_map(|text| [text.replace('\\', "/"), text])
            .collect();
        directories.sort_by_key(|text| std::cmp::Reverse(text.len()));
        directories.dedup();
        Self {
            ignored: Globs::new(ignore),
            judged: Judged::default(),
            addresses: Globs::new(addresses),
            has_kept: addresses.iter().map(|_| false.into()).collect(),
            ignores_by_clear_values: true,
            has_hidden_from_globs: false.into(),
            unlisted: Mutex::default(),
            redactor: Arc::default(),
            has_met_withheld: false.into(),
            generated: None,
            directories,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ignored.is_empty() && self.addresses.is_empty()
    }

    /// Whether to keep a block, given its addresses: clear and redacted, new and old.
    pub fn keeps<'t>(&self, addresses: impl IntoIterator<Item = &'t str>) -> bool {
        let globs = addresses
            .into_iter()
            .flat_map(|address| self.addresses.matching(address));
        let globs = globs.inspect(|&glob| self.has_kept[glob].store(true, Ordering::Relaxed));
        self.addresses.is_empty() || globs.count() > 0
    }

    /// The text with a label in place of the working directory, and of each generated value.
    pub fn portable<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let mut text = Cow::Borrowed(text);
        if let Some(generated) = self
            .generated
            .as_ref()
            .filter(|generated| generated.is_match(&*text))
        {
            let mut out = String::new();
            generated.replace_all_with(&text, &mut out, |_, _, out| {
                out.push_str("(generated)");
                true
            });
            text = out.into();
        }
        for directory in &self.directories {
            let (mut out, mut done) = (String::new(), 0);
            for (at, _) in text.match_indices(directory.as_str()) {
                let end = at + directory.len();
                if !text[..at].ends_with(is_in_name) && !text[end..].starts_with(is_in_name) {
                    out.extend([&text[done..at], "(working directory)"]);
                    done = end;
                }
            }
            if done > 0 {
                text = (out + &text[done..]).into();
            }
        }
        text
    }
}

/// The section that tells a reader what the file leaves out.
pub fn section(ignore: &[String], addresses: &[String]) -> Option<Section> {
    let mut blocks = Vec::new();
    for (action, globs) in [("only", addresses), ("ignore", ignore)] {
        blocks.extend(BTreeSet::from_iter(globs).into_iter().map(|glob| Block {
            address: quoted(glob),
            action: action.into(),
            lines: Vec::new(),
        }));
    }
    (!blocks.is_empty()).then(|| Section {
        title: "filters".into(),
        blocks,
    })
}
