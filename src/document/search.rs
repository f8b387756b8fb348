//! Many plans: those in one file, and those below a directory.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::batches::{batches, side_by_side};
use super::{Content, Document, Options, configuration};
use crate::error::{Error, Result};
use crate::host::file;
use crate::host::roots::{self, is_generic, stem};
use crate::process::{STDIN, read_stdin};
use crate::read::input::{self, Input, sniff};

/// `.terragrunt-cache` is not among them: Terragrunt leaves its plans there.
const SKIPPED: [&str; 2] = [".git", ".terraform"];

/// A directory with more than a few files of this size is not opened all at once.
const LARGE: u64 = 4 << 20;

type Found = (PathBuf, Vec<Document>);

/// A piece of a search.
enum Step {
    Named(PathBuf),
    /// Files in one directory, of which one may be another's JSON.
    Neighbours(Vec<PathBuf>),
    Failed(Error),
    /// All below this directory has been listed.
    End(PathBuf),
}

impl Step {
    fn files(&self) -> &[PathBuf] {
        match self {
            Self::Named(path) => std::slice::from_ref(path),
            Self::Neighbours(files) => files,
            Self::Failed(_) | Self::End(_) => &[],
        }
    }
}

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
    /// them. `-` is standard input. Each is read in the root module that it lies in, if any.
    /// A few are opened at a time, on all cores, and they share their schemas.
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
    /// An item is an error for a plan that can't be opened, for a file that is named like a plan
    /// and is none, and for a path that has no plan.
    pub fn search(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        options: &Options,
    ) -> impl Iterator<Item = Result<Self>> {
        let paths = Vec::from_iter(paths.into_iter().map(|it| it.as_ref().to_owned()));
        let stdins = paths.iter().filter(|it| is_stdin(it)).count();
        let steps = paths.into_iter().flat_map(move |path| {
            let below = (!is_stdin(&path) && path.is_dir()).then(|| steps_below(path.clone()));
            let named = below
                .is_none()
                .then(|| match is_stdin(&path) && stdins > 1 {
                    true => Step::Failed(Error::invalid("standard input can be read only once")),
                    false => Step::Named(path),
                });
            named.into_iter().chain(below.into_iter().flatten())
        });
        let options = Options {
            shared: Some(Default::default()),
            ..options.clone()
        };
        let batches = batches(steps, |step| step.files().iter().map(|it| size(it)).sum());
        // Paths may overlap, as a directory and a file in it do.
        let (mut seen, mut is_empty) = (HashSet::new(), true);
        batches
            .flat_map(move |batch| run(batch, &options))
            .flat_map(move |(step, mut found)| {
                match step {
                    Step::End(root) => {
                        let message = "there is no saved plan, and no plan's JSON, in this directory or below it";
                        let error = Error::invalid(message).in_file(root.display());
                        found.extend(std::mem::replace(&mut is_empty, true).then_some(Err(error)));
                    }
                    Step::Named(_) => {}
                    Step::Neighbours(_) | Step::Failed(_) => is_empty &= found.is_empty(),
                }
                found
            })
            .flat_map(move |found| match found {
                Ok((path, plans)) => match seen.insert(file::real_path(&path).unwrap_or(path)) {
                    true => plans.into_iter().map(Ok).collect(),
                    false => Vec::new(),
                },
                Err(error) => vec![Err(error)],
            })
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Roughly that of a file's JSON, if it is a plan.
fn size(path: &Path) -> u64 {
    let is_json = path.extension().is_some_and(|it| it == "json");
    path.metadata().map_or(0, |it| {
        it.len().saturating_mul(if is_json { 1 } else { 16 })
    })
}

/// Each directory's own files first, all in name order. Links to directories are not followed.
fn steps_below(root: PathBuf) -> impl Iterator<Item = Step> {
    let mut pending = vec![root.clone()];
    let steps = std::iter::from_fn(move || {
        let directory = pending.pop()?;
        let (mut directories, mut files) = match file::children(&directory) {
            Ok(children) => children,
            Err(error) => {
                return Some(vec![Step::Failed(
                    Error::from(error).in_file(directory.display()),
                )]);
            }
        };
        directories.retain(|path| !SKIPPED.iter().any(|name| path.ends_with(name)));
        pending.extend(directories.into_iter().rev());
        if files.iter().filter(|it| size(it) > LARGE).count() <= 8 {
            return Some(vec![Step::Neighbours(files)]);
        }
        let family = |path: &PathBuf| Some(stem(path)).filter(|it| !is_generic(it));
        files.sort_by_cached_key(family);
        let families = files.chunk_by(|a, b| family(a) == family(b));
        Some(families.map(|it| Step::Neighbours(it.into())).collect())
    });
    steps.flatten().chain([Step::End(root)])
}

/// Opens the files of some steps, and gives each step what it found.
fn run(steps: Vec<Step>, options: &Options) -> Vec<(Step, Vec<Result<Found>>)> {
    let jobs = steps
        .iter()
        .flat_map(|step| step.files().iter().map(move |path| (step, path)));
    let opened = side_by_side(jobs.collect(), |(step, path): (&Step, &PathBuf)| {
        let plans = match step {
            Step::Named(_) => named_plans(path, options),
            _ => plans_in(path, options),
        };
        (path.clone(), plans)
    });
    let mut opened = opened.into_iter();
    let steps = steps.into_iter().map(|step| {
        let files = Vec::from_iter(opened.by_ref().take(step.files().len()));
        (step, files)
    });
    side_by_side(Vec::from_iter(steps), |(step, files)| {
        let found = match &step {
            Step::Neighbours(_) => plans_among(files, options),
            Step::Failed(error) => vec![Err(error.clone())],
            Step::Named(_) | Step::End(_) => (files.into_iter())
                .map(|(path, plans)| plans.map(|plans| (path, plans)))
                .collect(),
        };
        (step, found)
    })
}

/// Opens a file with the lock file, plugins, encryption settings and sources of the root module
/// that it lies in. The working directory's keys are tried next.
fn open_in_root(
    name: &str,
    path: &Path,
    bytes: Vec<u8>,
    options: &Options,
) -> Result<Vec<Document>> {
    let Some(directory) = path
        .parent()
        .and_then(|it| roots::around(it, &options.directory))
    else {
        return Document::open_all(name, bytes, options);
    };
    let own = Options {
        directory,
        outer_directory: Some(options.directory.clone()),
        ..options.clone()
    };
    Document::open_all(name, bytes, &own).or_else(|error| {
        match file::read(path, options.max_size) {
            Ok(bytes) if input::is_encrypted(&bytes) => {
                Document::open_all(name, bytes, options).or(Err(error))
            }
            _ => Err(error),
        }
    })
}

/// The plans in a file that the user named, which must have one.
fn named_plans(path: &Path, options: &Options) -> Result<Vec<Document>> {
    let (name, documents) = match is_stdin(path) {
        true => (
            STDIN.into(),
            Document::open_all(STDIN, read_stdin(options)?, options)?,
        ),
        false => {
            let (name, bytes) = (
                path.display().to_string(),
                file::read(path, options.max_size)?,
            );
            let documents = open_in_root(&name, path, bytes, options)?;
            (name, documents)
        }
    };
    refuse_states(&documents)?;
    let plans = Document::only_plans(documents);
    if plans.is_empty() {
        let message = "every run of this test applied, so `test -json -verbose` printed states and no plan; give a run `command = plan`";
        return Err(Error::invalid(message).in_file(name));
    }
    Ok(plans)
}

fn refuse_states(documents: &[Document]) -> Result<()> {
    let message = "this is a state, and this command takes plans; `tfjson show` prints a state";
    let state = documents
        .iter()
        .find(|it| !it.is_plan() && it.test_run.is_none());
    state.map_or(Ok(()), |it| Err(Error::invalid(message).in_file(it.name())))
}

/// The plans in one directory's files, each once, or else an error for each file that fails.
fn plans_among(
    files: Vec<(PathBuf, Result<Vec<Document>>)>,
    options: &Options,
) -> Vec<Result<Found>> {
    let (mut found, mut failed) = (Vec::new(), Vec::new());
    for (path, plans) in files {
        match plans {
            Ok(plans) => found.extend((!plans.is_empty()).then_some((path, plans))),
            Err(error) => failed.push((path, error)),
        }
    }
    let mut copies = match json_copies(&found) {
        Ok(copies) => copies.into_iter(),
        Err(error) => return vec![Err(error)],
    };
    found.retain(|_| copies.next() == Some(false));
    let (mut locked, mut errors) = (Vec::new(), Vec::new());
    for (path, error) in failed {
        match file::read(&path, options.max_size) {
            Ok(bytes) if input::is_encrypted(&bytes) => locked.push((path, error)),
            Ok(bytes) if has_its_plan(&path, &found) && input::is_planning_log(&bytes) => {}
            _ => errors.push(error),
        }
    }
    errors.extend(stand_in(&found, locked));
    match errors.is_empty() {
        true => found.into_iter().map(Ok).collect(),
        false => errors.into_iter().map(Err).collect(),
    }
}

/// Whether a log's plan is beside it, as after `plan -json -out=tfplan > plan.json`.
fn has_its_plan(log: &Path, found: &[Found]) -> bool {
    let wanted = stem(log);
    found.iter().any(|(path, plans)| {
        let stem = stem(path);
        let generic = [&stem, &wanted]
            .into_iter()
            .filter(|it| is_generic(it))
            .count();
        stem == wanted || generic == 2 || generic == 1 && found.len() == 1 && is_saved(plans)
    })
}

/// Finds the JSON of each plan that could not be decrypted, or gives that plan's error. Only
/// names can tell, so the user is warned, and one JSON never answers for two plans.
fn stand_in(found: &[Found], locked: Vec<(PathBuf, Error)>) -> Vec<Error> {
    let mut errors = Vec::new();
    let is_one_pair = found.len() == 1 && locked.len() == 1;
    let is_json = |(_, plans): &&Found| is_one_json(plans);
    let mut unclaimed: Vec<_> = found.iter().filter(is_json).collect();
    for (path, error) in locked {
        let wanted = stem(&path);
        let index = unclaimed.iter().position(|(path, _)| {
            let stem = stem(path);
            stem == wanted || is_one_pair && (is_generic(&stem) || is_generic(&wanted))
        });
        let Some(index) = index else {
            errors.push(error);
            continue;
        };
        let json = &unclaimed.remove(index).1[0];
        json.setting.warnings.add(format!(
            "{} is reviewed in place of a plan that can't be decrypted, and may be out of date: {error}",
            json.name
        ));
    }
    errors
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
    match open_in_root(&name, path, candidate.bytes, options) {
        Ok(documents) => {
            // Among plans, a state is what `show -json` printed for a root that has no plan.
            if candidate.is_named || documents.iter().any(Document::is_plan) {
                refuse_states(&documents)?;
            }
            Ok(Document::only_plans(documents))
        }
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
