//! Tells the files that came with a checkout, which a pull request may have written, from those
//! that `init` or the user put there.
//!
//! It reads git's index and never runs git. Git may be missing, refuses a checkout of another
//! user's, and runs the commands that a repository's configuration names.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use super::settings::variable;
use crate::host::{repository, terragrunt};

/// One of these is set in a CI job.
const CI: [&str; 5] = [
    "CI",
    "TF_BUILD",
    "JENKINS_URL",
    "TEAMCITY_VERSION",
    "CODEBUILD_BUILD_ID",
];
/// Where a job's checkout starts, for one that has no `.git`.
const CI_ROOTS: [&str; 5] = [
    "GITHUB_WORKSPACE",
    "CI_PROJECT_DIR",
    "BUILD_SOURCESDIRECTORY",
    "WORKSPACE",
    "CODEBUILD_SRC_DIR",
];
/// As many as Linux follows in one path.
const MOST_LINKS: usize = 40;

fn is_ci() -> bool {
    CI.iter().any(|name| variable(name).is_some())
}

#[derive(Debug, Default)]
pub struct Checkout {
    /// Nothing outside these is suspected. By default there are none.
    roots: Vec<PathBuf>,
    /// A plan's root module that is no part of the checkout, and so may be a downloaded artifact.
    stray: Option<PathBuf>,
    /// Each repository's tracked paths, or `None` if its index can't be read.
    indexes: HashMap<PathBuf, Option<BTreeSet<PathBuf>>>,
}

impl Checkout {
    /// The repositories that hold these directories. In CI, a directory in no repository is taken
    /// for an unpacked archive of one.
    pub fn around(directories: &[PathBuf]) -> Self {
        let is_ci = is_ci();
        let named = CI_ROOTS
            .iter()
            .filter_map(|name| variable(name).filter(|_| is_ci));
        let directories = directories.iter().cloned().chain(named);
        let roots = directories.filter_map(|directory| {
            let directory = directory.canonicalize().ok()?;
            let Some(mut root) = repository::root(&directory) else {
                return is_ci.then_some(directory);
            };
            // A submodule's `.git` is a file, and the checkout starts further up.
            while root.join(".git").is_file()
                && let Some(outer) = root.parent().and_then(repository::root)
            {
                root = outer;
            }
            Some(root.into())
        });
        Self {
            roots: roots.collect(),
            ..Self::default()
        }
    }

    /// Adds a root module that was found beside a plan, and that the user never chose.
    pub fn add_root(&mut self, root: &Path) {
        self.roots.extend(Self::around(&[root.to_owned()]).roots);
        let unit = terragrunt::unit_above(root).unwrap_or(root);
        self.stray = (is_ci() && self.tracks(unit).is_none()).then(|| root.into());
    }

    /// Why a file or a directory may have come with the checkout, if it may.
    pub fn suspects(&mut self, path: &Path) -> Option<String> {
        if let Some(root) = self.stray.as_ref().filter(|it| path.starts_with(it)) {
            let root = root.display();
            return Some(format!(
                "the repository has no root module at {root}, which may be an artifact"
            ));
        }
        // A package's program may be a link too.
        let entries = path.read_dir().into_iter().flatten().flatten();
        let mut paths = std::iter::once(path.to_owned()).chain(entries.map(|entry| entry.path()));
        paths.find_map(|path| self.follow(&path))
    }

    /// Asks about each link on the way, since a tracked link can lead to a file that is not
    /// tracked, such as one in a module that `init` has downloaded.
    fn follow(&mut self, path: &Path) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let links = path
                .ancestors()
                .filter_map(|link| Some((link, link.read_link().ok()?)));
            let Some((link, target)) = links.last() else {
                return self.tracks(&path.canonicalize().ok()?);
            };
            let parent = link.parent()?.canonicalize().ok()?;
            if let Some(reason) = self.tracks(&parent.join(link.file_name()?)) {
                return Some(reason);
            }
            // Joining an empty path would add a slash, which hides a link.
            let rest = path.strip_prefix(link).ok()?;
            path = parent
                .join(target)
                .components()
                .chain(rest.components())
                .collect();
        }
        Some(format!("{} is behind too many links", path.display()))
    }

    /// `path` has no link before its last part.
    fn tracks(&mut self, path: &Path) -> Option<String> {
        self.roots.iter().find(|root| path.starts_with(root))?;
        let shown = path.display();
        let Some(root) = path
            .parent()
            .and_then(repository::root)
            .or(repository::root(path).filter(|_| !path.is_symlink()))
        else {
            return Some(format!(
                "this CI job has no .git to tell whether the repository tracks {shown}"
            ));
        };
        let index = self.indexes.entry(root.into());
        let Some(tracked) = index.or_insert_with(|| tracked_paths(root)) else {
            return Some(format!(
                "git's index can't be read to tell whether the repository tracks {shown}"
            ));
        };
        let below = folded(&path.strip_prefix(root).ok()?.to_string_lossy());
        let holds_one = tracked
            .range(below.clone()..)
            .next()
            .is_some_and(|next| next.starts_with(&below));
        // A submodule is one entry, whatever it holds.
        (holds_one || below.ancestors().any(|above| tracked.contains(above)))
            .then(|| format!("the repository tracks {shown}"))
    }
}

/// On macOS and Windows, a tracked `.Terraform` is also `.terraform`.
fn folded(path: &str) -> PathBuf {
    path.to_uppercase().into()
}

fn tracked_paths(root: &Path) -> Option<BTreeSet<PathBuf>> {
    let follow = |directory: &Path, name: &str| {
        let text = fs::read_to_string(directory.join(name)).ok()?;
        Some(directory.join(text.trim_start_matches("gitdir:").trim()))
    };
    // Submodules and linked worktrees keep their index elsewhere.
    let git = follow(root, ".git").unwrap_or(root.join(".git"));
    let common = follow(&git, "commondir").unwrap_or(git.clone());
    let config = fs::read_to_string(common.join("config"))
        .unwrap_or_default()
        .to_lowercase();
    let is_sha256 = config
        .lines()
        .any(|line| line.contains("objectformat") && line.contains("sha256"));
    let mut paths = BTreeSet::new();
    for entry in git.read_dir().ok()? {
        let entry = entry.ok()?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == "index" || name.starts_with("sharedindex.") {
            read_index(
                &fs::read(entry.path()).ok()?,
                if is_sha256 { 32 } else { 20 },
                &mut paths,
            )?;
        }
    }
    Some(paths)
}

/// Versions 2 to 4 of gitformat-index(5).
fn read_index(bytes: &[u8], hash_size: usize, paths: &mut BTreeSet<PathBuf>) -> Option<()> {
    let ([b'D', b'I', b'R', b'C', 0, 0, 0, version @ 2..=4], rest) = bytes.split_first_chunk()?
    else {
        return None;
    };
    let (count, mut rest) = rest.split_first_chunk()?;
    let mut name = Vec::new();
    for _ in 0..u32::from_be_bytes(*count) {
        let flags = 40 + hash_size;
        let has_more_flags = rest.get(flags)? & 0x40 != 0;
        let mut at = flags + if has_more_flags { 4 } else { 2 };
        let mut kept = 0;
        if *version == 4 {
            // How much of the previous name to drop.
            let mut dropped = 0_usize;
            loop {
                let byte = *rest.get(at)?;
                at += 1;
                dropped = dropped.checked_mul(128)? + usize::from(byte & 0x7f);
                if byte < 0x80 {
                    break;
                }
                dropped = dropped.checked_add(1)?;
            }
            kept = name.len().checked_sub(dropped)?;
        }
        let end = at + memchr::memchr(0, rest.get(at..)?)?;
        name.truncate(kept);
        name.extend(&rest[at..end]);
        rest = rest.get((end + 1).next_multiple_of(if *version == 4 { 1 } else { 8 })..)?;
        // A split index leaves out the names that its shared part has.
        paths.extend((!name.is_empty()).then(|| folded(&String::from_utf8_lossy(&name))));
    }
    Some(())
}
