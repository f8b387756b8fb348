//! Finds and parses the files of policies.

use std::collections::BTreeSet;
use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};

use regorus::unstable::{Module, Ref, Span};
use regorus::{Engine, PolicyLengthConfig};

use crate::error::{Error, Result};
use crate::host::file;

const MAX_FILE_SIZE: u64 = 256 << 20;

/// A line of a policy.
#[derive(Clone)]
pub struct Place(Span);

impl Place {
    pub fn of(span: &Span) -> Self {
        Self(span.clone())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).in_file(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0.source.file(), self.0.line)
    }
}

/// The parts of an error from regorus, which has them only as text.
pub struct Complaint<'a> {
    pub file: &'a str,
    pub line: usize,
    pub cause: &'a str,
}

impl<'a> Complaint<'a> {
    pub fn read(text: &'a str) -> Self {
        let place = || {
            let place = text.lines().find_map(|line| line.strip_prefix("--> "))?;
            let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
            Some((file, line.parse().ok()?))
        };
        let (file, line) = place().unwrap_or_default();
        let cause = text.lines().find_map(|line| line.strip_prefix("error: "));
        let cause = cause.or(text.trim().lines().next()).unwrap_or_default();
        // What follows these is a dump of values.
        let cause = [" (path [", " Set(", " Got `"]
            .iter()
            .fold(cause, |cause, dump| {
                cause.split(dump).next().unwrap_or(cause)
            });
        Self { file, line, cause }
    }
}

/// An engine without regorus's limits on the length of lines and files, which OPA doesn't have.
pub fn new_engine() -> Engine {
    let mut engine = Engine::new();
    engine.set_policy_length_config(PolicyLengthConfig {
        max_col: NonZeroU32::MAX,
        max_file_bytes: NonZeroUsize::MAX,
        max_lines: NonZeroUsize::MAX,
    });
    engine
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(crate::text::decode(&file::read(path, MAX_FILE_SIZE)?).replace("\r\n", "\n"))
}

/// The files at or under `root` that have one of the extensions. Links are followed, as in OPA.
pub fn find(root: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if file::is_regular(root).map_err(|error| Error::from(error).in_file(root.display()))? {
        found.push(root.to_owned());
    } else {
        search(root, &mut Vec::new(), &mut found)
            .map_err(|error| Error::from(error).in_file(root.display()))?;
    }
    // conftest ignores the extension's case only in a file that is named.
    found.retain(|path| {
        let own = path.extension().unwrap_or_default();
        let fits =
            |wanted: &&str| own == *wanted || path == root && own.eq_ignore_ascii_case(wanted);
        extensions.iter().any(fits)
    });
    Ok(found)
}

fn search(at: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let real = file::real_path(at)?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    let (directories, files) = file::children(at)?;
    found.extend(files);
    for directory in directories.iter().chain(&file::linked_directories(at)?) {
        search(directory, above, found)?;
    }
    above.pop();
    Ok(())
}

pub fn parse_all(roots: &[PathBuf]) -> Result<Vec<Ref<Module>>> {
    let (mut modules, mut seen) = (Vec::new(), BTreeSet::new());
    for root in roots {
        let paths = find(root, &["rego"])?;
        if paths.is_empty() {
            return Err(Error::invalid("there is no .rego file here").in_file(root.display()));
        }
        for path in paths {
            if seen.insert(file::cleaned(&path)) {
                modules.push(parse(&path)?);
            }
        }
    }
    Ok(modules)
}

/// Reads a file as Rego v1, or else as v0. The error is from the version that got further.
fn parse(path: &Path) -> Result<Ref<Module>> {
    let text = super::workarounds::syntax::plain(&read_text(path)?);
    let (mut line, mut cause) = (1, String::new());
    for is_v0 in [false, true] {
        if is_v0 && is_surely_v1(&text) {
            break;
        }
        let mut engine = new_engine();
        engine.set_rego_v0(is_v0);
        let Err(error) = engine.add_policy(path.display().to_string(), text.clone()) else {
            return Ok(engine.get_modules()[0].clone());
        };
        let error = error.to_string();
        let complaint = Complaint::read(&error);
        if complaint.line > line || cause.is_empty() {
            (line, cause) = (complaint.line.max(1), complaint.cause.to_owned());
        }
    }
    Err(Error::invalid(cause).in_file(format!("{}:{line}", path.display())))
}

/// Whether it uses `if` without importing it. Reading that as v0 makes regorus print a warning.
fn is_surely_v1(text: &str) -> bool {
    let tokens = regex_lite::Regex::new(r#""(?:[^"\\]|\\.)*"|`[^`]*`|#.*|[\w.]+"#);
    let tokens = tokens.expect("the pattern is valid");
    let mut words = tokens.find_iter(text).map(|token| token.as_str());
    words.find(|word| matches!(*word, "if" | "future.keywords" | "future.keywords.if"))
        == Some("if")
}
