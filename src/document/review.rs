//! A plan's review.

use std::path::{Path, PathBuf};

use super::Document;
use super::content::{Content, Wanted};
use super::models::into_plan;
use super::redaction::Shown;
use crate::analysis::edits::Globs;
use crate::error::{Error, Result};
use crate::host::repository;
use crate::report::review::{
    self, PlanReport, Review, ReviewOptions, Rules, Surroundings, TERRAGRUNT_CACHE,
};

impl Document {
    /// Builds the report that `tfjson review` prints.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::plan`] does.
    pub fn review(&self, options: &ReviewOptions) -> Result<Review> {
        Ok(Review::new(vec![
            self.plan_report(options, &Rules::default())?,
        ]))
    }

    pub(crate) fn plan_report(&self, options: &ReviewOptions, rules: &Rules) -> Result<PlanReport> {
        let report = || {
            if !self.is_plan() {
                return Err(Error::unsupported(
                    "this is a state, and only a plan can be reviewed",
                ));
            }
            let mut model = self.read_for_people(Wanted::SECRETS)?;
            let redactor = Self::redactor(&[(self, &model)], Shown::Report)?;
            #[cfg(feature = "rego")]
            let findings = self.policy_findings(rules, &model, &redactor)?;
            #[cfg(not(feature = "rego"))]
            let findings = Vec::new();
            redactor.redact(&mut model);
            let plan = self.with_settled_mode(into_plan(model));
            let surroundings = Surroundings {
                name: &self.name,
                root: &self.root_module_directory()?,
                ignored: &Globs::new(&self.setting.options.ignore),
                findings,
                rules,
            };
            let report = review::plan(&plan, options, surroundings)?;
            if report.has_withheld {
                self.warn_of_withheld_values();
            }
            Ok(PlanReport {
                warnings: self.warnings(),
                ..report
            })
        };
        self.named(report())
    }

    /// From the root of the repository; empty if the sources are not on this machine.
    fn root_module_directory(&self) -> Result<PathBuf> {
        let Content::Plan(saved) = &self.content else {
            return Ok(PathBuf::new());
        };
        // Terragrunt's copy of a module is not in the repository.
        let is_cached = |directory: &Path| directory.iter().any(|name| name == TERRAGRUNT_CACHE);
        let mut candidates: Vec<_> = Path::new(&self.name)
            .ancestors()
            .skip(1)
            .filter(|directory| !is_cached(directory))
            .collect();
        candidates.insert(candidates.len().min(1), &self.setting.options.directory);
        Ok(repository::directory_with(&candidates, &saved.root_files()?).unwrap_or_default())
    }
}
