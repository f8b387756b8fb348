//! What code scanning and Code Quality share: each finding's file, and a name that lasts from run to run.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Check;
use crate::analysis::findings::Finding;
use crate::host::{file, repository};

pub struct Alert<'r> {
    pub finding: &'r Finding,
    pub text: String,
    pub file: String,
    pub line: u64,
    /// Differs for each alert, and stays the same when lines move.
    pub fingerprint: String,
}

impl<'r> Check<'r> {
    /// Waived findings are left out, since GitHub and GitLab would show them as open.
    pub(super) fn alerts(&self) -> Vec<Alert<'r>> {
        let (mut alerts, mut seen) = (Vec::new(), HashMap::new());
        for plan in &self.plans {
            let path = from_repository(plan.name);
            for finding in plan.findings.iter().filter(|it| it.waived.is_none()) {
                let identity = [&*path, &finding.rule, &finding.address, &finding.message];
                let digest = Sha256::digest(identity.join("\0"));
                let hash = String::from_iter(digest[..16].iter().map(|it| format!("{it:02x}")));
                let number = seen.entry(hash.clone()).or_insert(0_usize);
                *number += 1;
                // Both hosts refuse an alert with no file, so the plan stands in for a block that is gone.
                let (file, line) =
                    (finding.location.as_ref()).map_or((&path, 1), |it| (&it.file, it.line));
                alerts.push(Alert {
                    finding,
                    text: self.sentence(plan.name, finding),
                    file: file.clone(),
                    line,
                    fingerprint: format!("{hash}:{number}"),
                });
            }
        }
        alerts
    }
}

/// A plan's file from the root of its repository, or its name if it has no file there.
fn from_repository(name: &str) -> String {
    let path = file::of_document(name)
        .and_then(|file| Some(repository::relative(file.parent()?)?.join(file.file_name()?)));
    (path.or_else(|| unit_settings(name)))
        .map_or(name.into(), |path| path.display().to_string())
        .replace(MAIN_SEPARATOR, "/")
}

/// A Terragrunt unit is named by its folder from the root of the repository, and an alert needs a file.
fn unit_settings(name: &str) -> Option<PathBuf> {
    let working = file::real_path(Path::new(".")).ok()?;
    let path = file::cleaned(&Path::new(name).join("terragrunt.hcl"));
    let root = repository::root(&working).unwrap_or(&working);
    root.join(&path).is_file().then_some(path)
}
