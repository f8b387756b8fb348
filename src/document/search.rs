//! Many plans: those in one file, and those below a directory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Content, Document, Options, configuration};
use crate::error::{Error, Result};
use crate::host::file;
use crate::process::{STDIN, read_stdin};
use crate::read::input::{self, Input, sniff};

/// `.terragrunt-cache` is not among them: Terragrunt leaves its plans there.
const SKIPPED: [&str; 2] = [".git", ".terraform"];

type Found = (PathBuf, Vec<Document>);

impl Document {
    /// What stands for the file in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Opens every document in a file's contents. Those of a test are named by their runs, and
    /// others are numbered if there are several.
    pub(crate) fn open_all(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Vec<Self>> {
        let directory = configuration::directory(&options.directory, options);
        let inputs = input::identify_all(bytes, &directory).map_err(|error| error.in_file(name))?;
        let count = inputs.len();
        let open = |(input, number)| {
            let name = match (count, &input) {
                (1, _) | (_, Input::TestRun(_)) => name.into(),
                _ => format!("{name} ({number} of {count})"),
            };
            Self::from_input(&name, input, options).map_err(|error| error.in_file(name))
        };
        inputs.into_iter().zip(1_usize..).map(open).collect()
    }

    /// The plans among a file's documents. The first warns of the test runs that are left out.
    fn only_plans(documents: Vec<Self>) -> Vec<Self> {
        let (plans, states): (Vec<_>, Vec<_>) = documents.into_iter().partition(Self::is_plan);
        let applied: Vec<_> = states
            .iter()
            .filter_map(|state| state.test_run.as_deref())
            .collect();
        if let Some(first) = plans.first().filter(|_| !applied.is_empty()) {
            first.setting.warnings.add(format!(
                "these test runs applied, so they have a state and no plan, and are left out: {}",
                applied.join(", ")
            ));
        }
        plans
    }

    /// The plans in these files and below these directories, each once, as `tfjson review` finds
    /// them. `-` is standard input. One directory's plans are in memory at a time.
    ///
    /// ```
    /// use tfjson::{Document, Options};
    ///
    /// let options = Options::default();
    /// for plan in Document::search(["examples/golden/plans"], &options) {
    ///     let plan = plan?;
    ///     println!("{}: {}", plan.name(), plan.has_changes()?);
    /// }
    /// # Ok::<(), tfjson::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// An item is an error for a plan that can't be opened, and for a path that has no plan.
    pub fn search(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: &Options,
    ) -> impl Iterator<Item = Result<Self>> {
        let paths = Vec::from_iter(paths);
        let stdins = paths
            .iter()
            .filter(|it| it.as_ref() == Path::new("-"))
            .count();
        let batches = paths.into_iter().flat_map(move |path| {
            let path = path.as_ref();
            let is_stdin = path == Path::new("-");
            let is_directory = !is_stdin && path.is_dir();
            let named = (!is_directory).then(|| {
                if is_stdin && stdins > 1 {
                    return Err(Error::invalid("standard input can be read only once"));
                }
                Ok(vec![(path.to_owned(), named_plans(path, options)?)])
            });
            let below = is_directory.then(|| plans_below(path.to_owned(), options));
            named.into_iter().chain(below.into_iter().flatten())
        });
        // Paths may overlap, as a directory and a file in it do.
        let mut seen = HashSet::new();
        batches.flat_map(move |batch| match batch {
            Ok(found) => (found.into_iter())
                .filter(|(path, _)| seen.insert(file::real_path(path).unwrap_or(path.clone())))
                .flat_map(|(_, plans)| plans.into_iter().map(Ok))
                .collect(),
            Err(error) => vec![Err(error)],
        })
    }
}

/// The plans in a file that the user named, which must have one.
fn named_plans(path: &Path, options: &Options) -> Result<Vec<Document>> {
    let (name, bytes) = match path == Path::new("-") {
        true => (STDIN.into(), read_stdin(options)?),
        false => (
            path.display().to_string(),
            file::read(path, options.max_size)?,
        ),
    };
    let documents = Document::open_all(&name, bytes, options)?;
    if let Some(state) = documents
        .iter()
        .find(|it| !it.is_plan() && it.test_run.is_none())
    {
        let message = "this is a state, and this command takes plans; `tfjson show` prints a state";
        return Err(Error::invalid(message).in_file(state.name()));
    }
    let plans = Document::only_plans(documents);
    if plans.is_empty() {
        let message = "every run of this test applied, so `test -json -verbose` printed states and no plan; give a run `command = plan`";
        return Err(Error::invalid(message).in_file(name));
    }
    Ok(plans)
}

/// A batch for each directory: its own files first, all in name order. Links to directories are
/// not followed.
fn plans_below(root: PathBuf, options: &Options) -> impl Iterator<Item = Result<Vec<Found>>> {
    let (mut pending, mut is_empty) = (vec![root.clone()], true);
    std::iter::from_fn(move || {
        let Some(directory) = pending.pop() else {
            let message =
                "there is no saved plan, and no plan's JSON, in this directory or below it";
            return std::mem::take(&mut is_empty)
                .then(|| Err(Error::invalid(message).in_file(root.display())));
        };
        let children = file::children(&directory)
            .map_err(|error| Error::from(error).in_file(directory.display()));
        let found = children.and_then(|(mut directories, files)| {
            directories.retain(|path| !SKIPPED.iter().any(|name| path.ends_with(name)));
            pending.extend(directories.into_iter().rev());
            plans_among(files, options)
        });
        is_empty &= found.as_ref().is_ok_and(Vec::is_empty);
        Some(found)
    })
}

/// The plans in one directory's files, each once.
fn plans_among(files: Vec<PathBuf>, options: &Options) -> Result<Vec<Found>> {
    let (mut found, mut locked) = (Vec::new(), Vec::new());
    for path in files {
        match plans_in(&path, options) {
            Ok(plans) => found.extend((!plans.is_empty()).then_some((path, plans))),
            Err(error) => match file::read(&path, options.max_size) {
                Ok(bytes) if input::is_encrypted(&bytes) => locked.push((path, error)),
                _ => return Err(error),
            },
        }
    }
    let mut copies = json_copies(&found)?.into_iter();
    found.retain(|_| copies.next() == Some(false));
    stand_in(&found, locked)?;
    Ok(found)
}

/// Finds the JSON of each plan that could not be decrypted, or fails with that plan's error. Only
/// names can tell, so the user is warned, and one JSON never answers for two plans.
fn stand_in(found: &[Found], locked: Vec<(PathBuf, Error)>) -> Result<()> {
    let is_one_pair = found.len() == 1 && locked.len() == 1;
    let is_generic = |stem: &str| matches!(stem, "plan" | "tfplan");
    let is_json = |(_, plans): &&Found| is_one_json(plans);
    let mut unclaimed: Vec<_> = found.iter().filter(is_json).collect();
    for (path, error) in locked {
        let wanted = stem(&path);
        let index = unclaimed.iter().position(|(path, _)| {
            let stem = stem(path);
            stem == wanted || is_one_pair && (is_generic(&stem) || is_generic(&wanted))
        });
        let Some(index) = index else {
            return Err(error);
        };
        let json = &unclaimed.remove(index).1[0];
        json.setting.warnings.add(format!(
            "{} is reviewed in place of a plan that can't be decrypted, and may be out of date: {error}",
            json.name
        ));
    }
    Ok(())
}

fn is_saved(plans: &[Document]) -> bool {
    matches!(plans[0].content, Content::Plan(_))
}

/// Whether a file could be the `show -json` of a saved plan.
fn is_one_json(plans: &[Document]) -> bool {
    plans.len() == 1 && !is_saved(plans) && plans[0].test_run.is_none()
}

fn plans_in(path: &Path, options: &Options) -> Result<Vec<Document>> {
    let Some(candidate) = sniff::candidate(path, options.max_size)? else {
        return Ok(Vec::new());
    };
    let is_excused = candidate.excuse();
    let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
    match Document::open_all(&name, candidate.bytes, options) {
        Ok(documents) => Ok(Document::only_plans(documents)),
        Err(error) if is_excused(&error) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// For each of a directory's files, whether it is the JSON of a saved plan beside it. Names only
/// choose what to compare, so that a stale JSON can't hide, nor be hidden by, another plan.
fn json_copies(found: &[Found]) -> Result<Vec<bool>> {
    let saved: Vec<_> = found.iter().filter(|(_, plans)| is_saved(plans)).collect();
    let mut by_stem: HashMap<_, Vec<_>> = HashMap::new();
    for file in &saved {
        by_stem.entry(stem(&file.0)).or_default().push(*file);
    }
    let is_copy = |(path, plans): &Found| {
        if !is_one_json(plans) {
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
