//! Terragrunt's units. Each is planned in a copy of its module, which is not in the repository.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{file, repository, roots};

/// The copy is two or more levels below this folder, which is in the unit's own.
const CACHE: &str = ".terragrunt-cache";
pub const SETTINGS: &str = "terragrunt.hcl";

/// The unit whose cache holds a path.
pub fn unit_above(path: &Path) -> Option<&Path> {
    path.ancestors()
        .filter(|it| it.ends_with(CACHE))
        .last()?
        .parent()
}

/// The copy that a unit last ran `init` in.
pub fn working_copy(unit: &Path) -> Option<PathBuf> {
    let copies = roots::visible_below(&unit.join(CACHE)).into_iter();
    let dated =
        copies.filter_map(|it| Some((it.join(".terraform").metadata().ok()?.modified().ok()?, it)));
    dated.max().map(|(_, copy)| copy)
}

/// Each directory with sources, and their names.
type Listing = Vec<(PathBuf, Vec<String>)>;

/// The modules of the last repository that was asked for, so that its units share one walk.
#[derive(Debug, Default)]
pub struct Modules(Mutex<(PathBuf, Listing)>);

impl Modules {
    /// The directory whose sources are all among these files, and make up the most of them.
    /// Terragrunt generates the others. Of equal ones, the unit's settings name the right one.
    fn original(&self, top: &Path, files: &[(String, Vec<u8>)], settings: &str) -> Option<PathBuf> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.0 != top {
            let listed = roots::visible_below(top)
                .into_iter()
                .filter_map(|directory| {
                    let mut names = file::names_in(&directory).ok()?;
                    names.retain(|name| roots::is_source(name));
                    (!names.is_empty()).then_some((directory, names))
                });
            *known = (top.into(), listed.collect());
        }
        let ranked = known.1.iter().filter_map(|(directory, names)| {
            let sizes = names.iter().map(|name| {
                let copy = files.iter().find(|it| it.0 == *name)?;
                repository::directory_with(&[directory.as_path()], std::slice::from_ref(copy))?;
                Some(copy.1.len())
            });
            let size: usize = sizes.sum::<Option<usize>>()?;
            let is_named = settings.contains(&*directory.file_name()?.to_string_lossy());
            Some((size, is_named, directory))
        });
        ranked.max().map(|(_, _, directory)| directory.clone())
    }
}

/// Where the files of a unit's plan came from.
pub struct Unit {
    directory: PathBuf,
    module: Option<PathBuf>,
}

impl Unit {
    /// The unit that a plan lies in. `files` are those of the plan's root module.
    pub fn of(plan: &Path, files: &[(String, Vec<u8>)], modules: &Modules) -> Option<Self> {
        let directory = roots::real(Self::folder(plan)?)?;
        let settings = file::read(&directory.join(SETTINGS), 1 << 20).unwrap_or_default();
        let working = roots::real(Path::new("."))?;
        let top = repository::root(&directory)
            .or(directory.starts_with(&working).then_some(working.as_path()));
        let module =
            top.and_then(|top| modules.original(top, files, &crate::text::decode(&settings)));
        Some(Self { directory, module })
    }

    pub fn folder(plan: &Path) -> Option<&Path> {
        unit_above(plan).or_else(|| plan.parent().filter(|it| it.join(SETTINGS).is_file()))
    }

    /// A file's original, from the root of the repository. The unit's own files overwrite the module's.
    pub fn original(&self, file: &Path) -> Option<PathBuf> {
        let mut directories = [&self.directory].into_iter().chain(&self.module);
        directories.find_map(|it| repository::relative(&it.join(file)))
    }

    /// What stands for a generated or downloaded file.
    pub fn settings_file(&self) -> PathBuf {
        repository::relative(&self.directory)
            .unwrap_or_default()
            .join(SETTINGS)
    }
}
