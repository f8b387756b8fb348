//! Many plans: those in one file, and those below a directory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Content, Document, Options, configuration};
use crate::error::{Error, Result};
use crate::input::{self, sniff};

/// `.terragrunt-cache` is not among them: Terragrunt leaves its plans there.
const SKIPPED: [&str; 2] = [".git", ".terraform"];

type Found = (PathBuf, Vec<Document>);

impl Document {
    /// What stands for the file in messages.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Opens every document in a file's contents. If there are several, their names are numbered.
    pub(crate) fn open_all(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Vec<Self>> {
        let directory = configuration::directory(&options.directory, options);
        let inputs = input::identify_all(bytes, &directory).map_err(|error| error.in_file(name))?;
        let count = inputs.len();
        let open = |(input, number)| {
            let name = match count {
                1 => name.into(),
                _ => format!("{name} ({number} of {count})"),
            };
            Self::from_input(&name, input, options).map_err(|error| error.in_file(name))
        };
        inputs.into_iter().zip(1_usize..).map(open).collect()
    }

    /// Gives `visit` each file below a directory that has plans, with those plans: a directory's
    /// own files first, all in name order. Links to directories are not followed.
    pub(crate) fn search(
        root: &Path,
        options: &Options,
        visit: &mut dyn FnMut(&Path, Vec<Self>) -> Result<()>,
    ) -> Result<()> {
        let (mut pending, mut is_empty) = (vec![root.to_path_buf()], true);
        while let Some(directory) = pending.pop() {
            let (directories, files) = children(&directory)
                .map_err(|error| Error::from(error).in_file(directory.display()))?;
            pending.extend(directories.into_iter().rev());
            let mut found = Vec::new();
            for path in files {
                let plans = plans_in(&path, options)?;
                found.extend((!plans.is_empty()).then_some((path, plans)));
            }
            let copies = json_copies(&found)?;
            for ((path, plans), _) in found
                .into_iter()
                .zip(copies)
                .filter(|(_, is_copy)| !is_copy)
            {
                is_empty = false;
                visit(&path, plans)?;
            }
        }
        if is_empty {
            let message =
                "there is no saved plan, and no plan's JSON, in this directory or below it";
            return Err(Error::invalid(message).in_file(root.display()));
        }
        Ok(())
    }
}

/// The directories to search, and the files.
fn children(directory: &Path) -> std::io::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut directories, mut files) = (Vec::new(), Vec::new());
    for entry in directory.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            // Opening a pipe would wait for ever. A broken link may have been a plan.
            files.extend((path.is_file() || !path.exists()).then_some(path));
        } else if !SKIPPED.iter().any(|name| entry.file_name() == *name) {
            directories.push(path);
        }
    }
    directories.sort();
    files.sort();
    Ok((directories, files))
}

fn plans_in(path: &Path, options: &Options) -> Result<Vec<Document>> {
    let Some(candidate) = sniff::candidate(path, options.max_size)? else {
        return Ok(Vec::new());
    };
    let is_excused = candidate.excuse();
    let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
    match Document::open_all(&name, candidate.bytes, options) {
        Ok(documents) => Ok(documents.into_iter().filter(Document::is_plan).collect()),
        Err(error) if is_excused(&error) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// For each of a directory's files, whether it is the JSON of a saved plan beside it. Names only
/// choose what to compare, so that a stale JSON can't hide, nor be hidden by, another plan.
fn json_copies(found: &[Found]) -> Result<Vec<bool>> {
    let is_saved = |plans: &[Document]| matches!(plans[0].content, Content::Plan(_));
    let saved: Vec<_> = found.iter().filter(|(_, plans)| is_saved(plans)).collect();
    let mut by_stem: HashMap<_, Vec<_>> = HashMap::new();
    for file in &saved {
        by_stem.entry(stem(&file.0)).or_default().push(*file);
    }
    let is_copy = |(path, plans): &Found| {
        if is_saved(plans) || plans.len() > 1 {
            return Ok(false);
        }
        let originals = match by_stem.get(&stem(path)) {
            Some(namesakes) => &namesakes[..],
            None if saved.len() == 1 => &saved,
            None => &[],
        };
        for (_, original) in originals {
            if original[0].compare(&plans[0])?.is_same() {
                return Ok(true);
            }
        }
        Ok(false)
    };
    found.iter().map(is_copy).collect()
}

/// `prod` for `prod.tfplan`, `prod.json` and `prod.tfplan.json`.
fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let endings = [
        ".json", ".bin", ".binary", ".out", ".zip", ".cache", ".tfplan", ".plan",
    ];
    let stem = endings.iter().fold(&*name, |name, ending| {
        name.strip_suffix(ending).unwrap_or(name)
    });
    stem.into()
}
