//! Where a plan's configuration lies in the user's repository.

use std::path::{Path, PathBuf};

use super::file;

/// The nearest directory from `start` up that has a `.git`. `start` is absolute.
pub fn root(start: &Path) -> Option<&Path> {
    start
        .ancestors()
        .find(|directory| directory.join(".git").exists())
}

/// The nearest file with this name, from the working directory up to the root of its repository.
pub fn nearest(name: &str) -> Option<PathBuf> {
    let start = file::real_path(Path::new(".")).ok()?;
    let last = root(&start);
    let mut directories = start
        .ancestors()
        .take_while(|directory| last.is_none_or(|last| directory.starts_with(last)));
    directories.find_map(|directory| Some(directory.join(name)).filter(|path| path.exists()))
}

/// The first candidate that holds these very files. A plan doesn't record where it was made.
pub fn directory_with<'c>(
    candidates: &[&'c Path],
    files: &[(String, Vec<u8>)],
) -> Option<&'c Path> {
    let holds = |directory: &Path, (name, bytes): &(String, Vec<u8>)| {
        let path = directory.join(name);
        file::is_regular(&path).is_ok_and(|is| is)
            && file::read(&path, bytes.len() as u64).is_ok_and(|found| found == *bytes)
    };
    let found = candidates
        .iter()
        .find(|directory| !files.is_empty() && files.iter().all(|file| holds(directory, file)));
    found.copied()
}

/// A directory from the root of its repository, or else from the working directory.
pub fn relative(found: &Path) -> Option<PathBuf> {
    let (found, working) = (
        file::real_path(&Path::new(".").join(found)).ok()?,
        file::real_path(Path::new(".")).ok()?,
    );
    Some(
        found
            .strip_prefix(root(&found).unwrap_or(&working))
            .ok()?
            .into(),
    )
}
