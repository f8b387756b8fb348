//! The plans that a waiver or a denial is for.

use std::path::Path;

use wildmatch::WildMatch;

use crate::host::{file, repository};
use crate::process::STDIN;

/// A plan's path from the root of its repository, and from the folder of the team's settings.
pub struct PlanPaths(Vec<String>);

impl PlanPaths {
    pub fn new(name: &str, settings: &Path) -> Self {
        let Ok(path) = file::real_path(file::of_document(name).unwrap_or(Path::new(name))) else {
            return Self(Vec::from_iter(
                (!name.starts_with(STDIN)).then(|| name.into()),
            ));
        };
        let settings = file::real_path(&Path::new(".").join(settings)).ok();
        let starts = repository::root(&path)
            .into_iter()
            .chain(settings.as_deref());
        let paths = starts.filter_map(|start| path.strip_prefix(start).ok());
        Self(
            paths
                .map(|it| it.to_string_lossy().replace('\\', "/"))
                .collect(),
        )
    }

    /// `None` if the plan has no such path, as on standard input. A glob covers what is below it.
    pub fn are_covered_by(&self, glob: Option<&str>) -> Option<bool> {
        let Some(glob) = glob else {
            return Some(true);
        };
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let forms = [WildMatch::new(glob), WildMatch::new(&format!("{glob}/*"))];
        let covers = |path: &String| forms.iter().any(|form| form.matches(path));
        (!self.0.is_empty()).then(|| self.0.iter().any(covers))
    }
}
