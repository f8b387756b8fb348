//! Golden files: what a plan does, or a state holds, as text that outlasts an upgrade.
//!
//! `tree` gives a value one spelling, `lines` flattens it, `blocks` does that for a whole document,
//! `format` writes and reads the file, and `differences` compares two. `stored` allows for a file
//! that hides more or less than we would.

mod align;
pub mod blocks;
mod differences;
pub mod filters;
pub mod format;
pub mod generated;
mod lines;
mod stored;
mod tree;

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
    pub(crate) sections: Vec<Section>,
    /// The same with plain words hidden too, as some stored files have it. `None` if nothing would differ.
    pub(crate) with_words_hidden: Option<Vec<Section>>,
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
            Ok(self.compare(format::read(&stored)?, file))
        };
        compare().map_err(|error: Error| error.in_file(file.display()))
    }

    fn compare(&self, mut stored: Vec<Section>, file: &Path) -> SnapshotDiff {
        let mut found = SnapshotDiff::default();
        if stored == self.sections {
            return found;
        }
        let forms = || std::iter::once(&self.sections).chain(&self.with_words_hidden);
        // If the file lists `a["(sensitive key 1)"]` and that instance is now left alone, a block for
        // key 2 is about another instance.
        let mut blocks = stored.iter().flat_map(|section| &section.blocks);
        let renumbers_keys = !blocks.any(|block| self.unlisted.contains(&block.address));
        let renumbered = stored::renumbered(&stored, renumbers_keys);
        if forms().any(|form| stored::renumbered(form, renumbers_keys) == renumbered) {
            found.warnings.push(format!(
                "{} matches, but hides values that are now shown, or numbers its labels another way; --update makes it stricter",
                text::visible(&file.display().to_string())
            ));
            return found;
        }
        let nearest = forms().min_by_key(|form| SnapshotDiff::between(&stored, form).len());
        let nearest = nearest.unwrap_or(&self.sections);
        let secrets = stored::conceal(&mut stored, nearest, &self.redactors);
        found = SnapshotDiff::between(&stored, nearest);
        found.secrets = secrets;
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
            if let Some(stored) = self.stored(file)? {
                format::require_version(&stored)?;
                if format::read(&stored).is_ok_and(|sections| sections == self.sections) {
                    return Ok(false);
                }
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
        format::write(&self.sections, out)
    }
}

impl Debug for Snapshot {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Snapshot").finish_non_exhaustive()
    }
}
