//! The plans that a command is given: files, directories and standard input.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::reading;
use crate::host::file;
use crate::{Document, Error, Options, Result};

pub fn each_plan(
    paths: &[PathBuf],
    options: &Options,
    visit: &mut dyn FnMut(Document) -> Result<()>,
) -> Result<()> {
    // Arguments may overlap, as a directory and a file in it do.
    let mut seen = HashSet::new();
    let mut visit_new = |path: &Path, documents: Vec<Document>| {
        if seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            documents.into_iter().try_for_each(&mut *visit)?;
        }
        Ok(())
    };
    let is_stdin = |path: &Path| path == Path::new("-");
    if paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::invalid("standard input can be read only once"));
    }
    for path in paths {
        let (name, bytes) = if is_stdin(path) {
            (reading::STDIN.into(), reading::stdin(options)?)
        } else if path.is_dir() {
            Document::search(path, options, &mut visit_new)?;
            continue;
        } else {
            (
                path.display().to_string(),
                file::read(path, options.max_size)?,
            )
        };
        let documents = Document::open_all(&name, bytes, options)?;
        if let Some(state) = documents
            .iter()
            .find(|document| !document.is_plan() && document.test_run.is_none())
        {
            return Err(Error::invalid(
                "this is a state, and this command takes plans; `tfjson show` prints a state",
            )
            .in_file(state.name()));
        }
        let plans = Document::only_plans(documents);
        if plans.is_empty() {
            return Err(Error::invalid(
                "every run of this test applied, so `test -json -verbose` printed states and no plan; give a run `command = plan`",
            )
            .in_file(name));
        }
        visit_new(path, plans)?;
    }
    Ok(())
}
