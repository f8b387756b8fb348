//! Root modules on disk: the one that a plan was made in, and those that must have a plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use super::{file, repository, terragrunt};

/// The absolute path, where an empty one is the working directory.
pub fn real(path: &Path) -> Option<PathBuf> {
    file::real_path(&Path::new(".").join(path)).ok()
}

pub fn is_source(name: &str) -> bool {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name.ends_with(".tf") || name.ends_with(".tofu")
}

fn marks_a_root(name: &str) -> bool {
    is_source(name) || [".terraform.lock.hcl", terragrunt::SETTINGS].contains(&name)
}

fn is_root(directory: &Path) -> bool {
    // Anybody can put a lock file and a plugin in /tmp.
    #[cfg(unix)]
    if (directory.metadata())
        .is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o1000 != 0)
    {
        return false;
    }
    file::names_in(directory).is_ok_and(|names| names.iter().any(|name| marks_a_root(name)))
}

/// The nearest root module from a plan's folder up, unless that is the working directory.
pub fn around(folder: &Path, working: &Path) -> Option<PathBuf> {
    let (start, working) = (real(folder)?, real(working)?);
    let last = repository::root(&start)
        .or(start.starts_with(&working).then_some(working.as_path()))
        .unwrap_or(&start);
    let mut above = start.ancestors().take_while(|it| it.starts_with(last));
    let found = above.find(|it| is_root(it))?;
    // As after `plan -out=../plans/prod.tfplan`.
    if found != working && working.starts_with(found) && is_root(&working) {
        return None;
    }
    let found = terragrunt::working_copy(found).unwrap_or(found.into());
    let current = real(Path::new("."))?;
    (found != working).then(|| match found.strip_prefix(current) {
        Ok(short) => Path::new(".").join(short),
        Err(_) => found.clone(),
    })
}

/// `prod` for `prod.tfplan`, `prod.json` and `prod.tfplan.json`.
pub fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let endings = [
        ".json", ".bin", ".binary", ".out", ".zip", ".cache", ".tfplan", ".plan",
    ];
    let stem = endings.iter().fold(&*name, |name, ending| {
        name.strip_suffix(ending).unwrap_or(name)
    });
    stem.into()
}

pub fn is_generic(stem: &str) -> bool {
    matches!(stem, "plan" | "tfplan")
}

/// A sentence for each root or file that the globs name and the plans lack, and for each glob that
/// names nothing. The globs start at `base`.
pub fn unplanned(globs: &[String], base: &Path, plans: &[&Path]) -> Vec<String> {
    if globs.is_empty() {
        return Vec::new();
    }
    let base = real(base).unwrap_or(base.into());
    let located = |path: &Path| Some(real(path.parent()?)?.join(path.file_name()?));
    let plans = Vec::from_iter(plans.iter().filter_map(|path| located(path)));
    let (mut roots, mut missing, mut lines) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for glob in globs {
        let (directories, files) = required(glob, &base);
        if directories.is_empty() && files.is_empty() {
            lines.push(format!("{glob:?} in `plans` matches nothing"));
        }
        for directory in directories {
            roots.insert(real(&directory).unwrap_or(directory), glob);
        }
        for file in files {
            let file = located(&file).unwrap_or(file);
            if !plans.iter().any(|plan| stands_for(plan, &file)) {
                missing.insert(file, glob);
            }
        }
    }
    // A plan answers for the nearest root only, since roots may be nested.
    let mut empty = roots.clone();
    for plan in &plans {
        if let Some(root) = plan.ancestors().find(|it| roots.contains_key(*it)) {
            empty.remove(root);
        }
    }
    missing.extend(empty);
    lines.extend(missing.into_iter().map(|(path, glob)| {
        let path = path.strip_prefix(&base).unwrap_or(&path).to_string_lossy();
        let path = if path.is_empty() { "." } else { &*path };
        format!("{path}: no plan was given for it, and {glob:?} in `plans` requires one")
    }));
    lines
}

/// A plan's name may end in its number in the file, and a saved plan stands for its JSON.
fn stands_for(plan: &Path, file: &Path) -> bool {
    let (ours, theirs) = (stem(plan), stem(file));
    plan.parent() == file.parent()
        && (ours == theirs
            || is_generic(&ours) && is_generic(&theirs)
            || (plan.to_string_lossy()).starts_with(&format!("{} (", file.display())))
}

/// The roots that a glob names, or else the plans' files, whether those exist or not.
fn required(glob: &str, base: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut parents, mut found, mut last) = (Vec::new(), vec![base.to_owned()], String::new());
    for part in Path::new(glob) {
        last = part.to_string_lossy().into();
        parents = std::mem::take(&mut found);
        parents.retain(|it| it.is_dir());
        found.extend(parents.iter().flat_map(|it| matching(it, &last)));
    }
    let counts = |directory: &PathBuf| !glob.contains("**") || is_root(directory);
    let (directories, mut files): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.is_dir());
    if !directories.is_empty() || files.is_empty() && !last.contains('.') && !is_generic(&last) {
        return (directories.into_iter().filter(counts).collect(), Vec::new());
    }
    let holders = Vec::from_iter(files.iter().filter_map(|it| it.parent()).map(PathBuf::from));
    if marks_a_root(&last) {
        return (holders, Vec::new());
    }
    parents.retain(|it| counts(it) && !holders.contains(it));
    files.extend(parents.iter().map(|it| it.join(&last)));
    (Vec::new(), files)
}

fn matching(directory: &Path, part: &str) -> Vec<PathBuf> {
    if part == "**" {
        return visible_below(directory);
    }
    if !part.contains(['*', '?']) {
        return Vec::from_iter(Some(directory.join(part)).filter(|it| it.exists()));
    }
    let pattern = WildMatch::new(part);
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let matches = entries.filter(|it| pattern.matches(&it.file_name().to_string_lossy()));
    matches
        .map(|it| it.path())
        .filter(|it| !is_hidden(it))
        .collect()
}

fn is_hidden(path: &Path) -> bool {
    (path.file_name())
        .is_some_and(|name| name.to_string_lossy().starts_with('.') || name == "node_modules")
}

/// A directory and all those below it, but for hidden ones.
pub fn visible_below(directory: &Path) -> Vec<PathBuf> {
    let (mut found, mut next) = (vec![directory.to_owned()], 0);
    while let Some(directory) = found.get(next) {
        let (children, _) = file::children(directory).unwrap_or_default();
        found.extend(children.into_iter().filter(|it| !is_hidden(it)));
        next += 1;
    }
    found
}
