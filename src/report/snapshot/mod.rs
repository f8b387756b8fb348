//! Golden files: what a plan does, or a state holds, as text that outlasts an upgrade.
//!
//! `tree` gives a value one spelling, `lines` flattens it, `blocks` does that for a whole document,
//! `format` writes and reads the file, and `differences` compares two. `stored` allows for a file
//! that hides more or less than we would, and `unknowns` adds what a plan leaves unknown.

mod align;
pub mod blocks;
mod differences;
pub mod filters;
pub mod format;
pub mod generated;
mod lines;
mod stored;
mod tree;
pub mod unknowns;

use std::fmt::{self, Debug, Display, Formatter};
use std::path::Path;
use std::sync::Arc;

pub use differences::SnapshotDiff;
use filters::Filters;
use format::Section;

use crate::error::{Error, ErrorKind, Result};
use crate::host::file;
use crate::redact::Redactor;
use crate::text;

/// What a [`Snapshot`] keeps. [`Options::ignore`](crate::Options::ignore) applies too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotOptions {
    /// Keep only the addresses that match one of these globs. By default, all.
    pub addresses: Vec<String>,
}

/// What a plan does, or a state holds, without its secrets. `Display` gives the golden file's text.
///
/// ```
/// use tfjson::{Options, Snapshot, SnapshotOptions};
///
/// # let directory = tempfile::tempdir()?;
/// # let file = directory.path().join("plan.snap");
/// # std::env::set_current_dir("golden/terraform-1.15.5/every-action")?;
/// let snapshot = Snapshot::open("plan.bin", &Options::default(), &SnapshotOptions::default())?;
/// assert!(snapshot.to_string().contains("create null_resource.created"));
/// snapshot.update(&file)?;
/// assert!(snapshot.check(&file)?.is_same());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// Hidden keys have the numbers that redaction gave them, as in version 1.
    pub(crate) sections: Vec<Section>,
    /// The same with plain words hidden too, as some files of version 1 have it. `None` if nothing would differ.
    pub(crate) with_words_hidden: Option<Vec<Section>>,
    /// The titles of the sections that come from a saved plan.
    pub(crate) saved: Vec<String>,
    /// The redacted addresses that have a secret key and no block.
    pub(crate) unlisted: foldhash::HashSet<String>,
    /// To keep a stored file's secrets out of a mismatch.
    pub(crate) redactors: Vec<Arc<Redactor>>,
    pub(crate) warnings: Vec<String>,
    pub(crate) max_size: u64,
}

impl Snapshot {
    /// Compares it with a golden file.
    ///
    /// # Errors
    ///
    /// Fails if the file is missing, is not a snapshot, or has a newer version.
    pub fn check(&self, file: impl AsRef<Path>) -> Result<SnapshotDiff> {
        let file = file.as_ref();
        let compare = || {
            let stored = self.stored(file)?.ok_or_else(|| {
                let advice =
                    "there is no snapshot here yet; `tfjson snapshot --update PLAN FILE` makes it";
                Error::new(ErrorKind::Io, advice)
            })?;
            Ok(self.compare(format::read(&stored)?, format::version(&stored)?, file))
        };
        compare().map_err(|error: Error| error.in_file(file.display()))
    }

    /// The sections as a new file has them.
    fn written(&self) -> Vec<Section> {
        let mut sections = self.sections.clone();
        (sections.iter_mut()).for_each(|section| stored::number_keys(section, &self.unlisted));
        sections
    }

    fn compare(&self, mut stored: Vec<Section>, version: u64, file: &Path) -> SnapshotDiff {
        let (file, mut notes) = (file.display().to_string(), Vec::new());
        let mut forms = Vec::new();
        if version == 1 {
            forms.extend(
                std::iter::once(&self.sections)
                    .chain(&self.with_words_hidden)
                    .cloned(),
            );
            (forms.iter_mut()).for_each(|form| format::reduce_to_version_1(form));
            notes.push("has version 1, which holds no inferred values or references, and doesn't say which outputs are sensitive; --update makes it stricter".into());
        } else {
            forms.push(self.written());
            let is_saved = |title: &str| self.saved.iter().any(|it| it == title);
            let [unchecked, unstored] =
                unknowns::keep_comparable(&mut stored, &mut forms[0], is_saved);
            notes.extend((unchecked > 0).then(|| format!(
                "was checked without {} that it holds, since JSON has no sources; give the saved plan to check all",
                text::count(unchecked, "inferred value")
            )));
            notes.extend((unstored > 0).then(|| {
                format!(
                    "lacks {} of this plan; --update makes it stricter",
                    text::count(unstored, "inferred value")
                )
            }));
        }
        let mut found = SnapshotDiff::default();
        if stored != forms[0] {
            // If the file lists `a["(sensitive key 1)"]` and that instance is now left alone, a block
            // for key 2 is about another instance.
            let mut blocks = stored.iter().flat_map(|section| &section.blocks);
            let renumbers_keys =
                version == 1 && !blocks.any(|block| self.unlisted.contains(&block.address));
            let renumbered = stored::renumbered(&stored, renumbers_keys);
            if (forms.iter()).any(|form| stored::renumbered(form, renumbers_keys) == renumbered) {
                notes.push("matches, but hides values that are now shown, or numbers its labels another way; --update makes it stricter".into());
            } else {
                let nearest =
                    (forms.iter()).min_by_key(|form| SnapshotDiff::between(&stored, form).len());
                let nearest = nearest.unwrap_or(&forms[0]);
                let secrets = stored::conceal(&mut stored, nearest, &self.redactors);
                found = SnapshotDiff::between(&stored, nearest);
                found.secrets = secrets;
            }
        }
        found.warnings = Vec::from_iter(
            notes
                .iter()
                .map(|note: &String| format!("{} {note}", text::visible(&file))),
        );
        found
    }

    /// Writes the golden file, by rename, unless it has these lines already. Returns whether it wrote.
    ///
    /// # Errors
    ///
    /// Fails if the file can't be written, holds anything but a snapshot, or has a newer version.
    pub fn update(&self, file: impl AsRef<Path>) -> Result<bool> {
        let file = file.as_ref();
        let write = || {
            if let Some(stored) = self.stored(file)?
                && format::version(&stored)? == format::VERSION
                && format::read(&stored).is_ok_and(|sections| sections == self.written())
            {
                return Ok(false);
            }
            crate::host::replace::write(file, self.to_string().as_bytes())?;
            Ok(true)
        };
        write().map_err(|error: Error| error.in_file(file.display()))
    }

    /// What the user should know, such as that values are withheld or that planning failed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// `None` if the file is missing or empty.
    fn stored(&self, path: &Path) -> Result<Option<String>> {
        match file::is_regular(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            Ok(false) => return Err(Error::invalid("a snapshot must be an ordinary file")),
            other => other?,
        };
        let bytes = file::read(path, self.max_size)?;
        let stored = text::decode(&bytes);
        Ok((!stored.trim().is_empty()).then(|| stored.into()))
    }
}

impl Display for Snapshot {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        format::write(&self.written(), out)
    }
}

impl Debug for Snapshot {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Snapshot").finish_non_exhaustive()
    }
}
