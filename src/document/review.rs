//! A plan's review.

use std::path::Path;

use super::Document;
use super::content::{Content, Wanted};
use super::models::into_plan;
use super::redaction::Shown;
use crate::analysis::edits::Globs;
use crate::analysis::findings;
use crate::error::{Error, Result};
use crate::host::repository;
use crate::model::Change;
use crate::report::review::{
    self, Entry, Examined, Keep, PlanReport, Review, ReviewOptions, Rules, TERRAGRUNT_CACHE,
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
        self.named(self.report(Some(options), rules))
    }

    /// A report without items, which is all that a gate needs.
    pub(crate) fn findings_report(&self, rules: &Rules) -> Result<PlanReport> {
        self.named(self.report(None, rules))
    }

    fn report(&self, options: Option<&ReviewOptions>, rules: &Rules) -> Result<PlanReport> {
        if !self.is_plan() {
            return Err(Error::unsupported(
                "this is a state, and only a plan can be reviewed",
            ));
        }
        #[cfg(feature = "rego")]
        let running = self.start_policies(rules)?;
        let model = self.read_inferred(Wanted::SECRETS)?;
        let keep = match options {
            Some(ReviewOptions { context: None, .. }) => Keep::All,
            Some(_) => Keep::Changed,
            None => Keep::Nothing,
        };
        let has_sources = std::sync::LazyLock::new(|| self.has_sources());
        let judge = |change: &Change| match rules.omits_builtin {
            true => Vec::new(),
            false => findings::judge_change(change, &|| *has_sources),
        };
        let mut redactor = Self::untaught_redactor(&[self], Shown::Report);
        let entries = redactor.learn_and_examine(&[&model], |change, is_drift| match is_drift {
            true => Entry::of_drift(change, keep).map(|entry| (entry, true)),
            false => Entry::of_change(change, keep, judge).map(|it| (it, false)),
        })?;
        let (mut changes, mut drift) = (Vec::new(), Vec::new());
        for (entry, is_drift) in entries {
            if is_drift { &mut drift } else { &mut changes }.push(entry);
        }
        let plan = self.with_settled_mode(into_plan(model));
        let root = self
            .source_directory()?
            .and_then(repository::relative)
            .unwrap_or_default();
        let examined = Examined {
            name: &self.name,
            root: &root,
            plan: &plan,
            changes,
            drift,
            #[cfg(feature = "rego")]
            of_policies: super::policies::findings(running, &plan, &redactor)?,
            #[cfg(not(feature = "rego"))]
            of_policies: Vec::new(),
            redactor: &redactor,
        };
        let ignored = Globs::new(&self.setting.options.ignore);
        let report = review::plan(examined, rules, options, &ignored)?;
        if report.has_withheld {
            self.warn_of_withheld_values();
        }
        Ok(PlanReport {
            warnings: self.warnings(),
            ..report
        })
    }

    /// The root module's directory, if its sources are on this machine.
    pub(super) fn source_directory(&self) -> Result<Option<&Path>> {
        let Content::Plan(saved) = &self.content else {
            return Ok(None);
        };
        // Terragrunt's copy of a module is not in the repository.
        let is_cached = |directory: &Path| directory.iter().any(|name| name == TERRAGRUNT_CACHE);
        let mut candidates: Vec<_> = Path::new(&self.name)
            .ancestors()
            .skip(1)
            .filter(|directory| !is_cached(directory))
            .collect();
        candidates.insert(candidates.len().min(1), &self.setting.options.directory);
        Ok(repository::directory_with(
            &candidates,
            &saved.root_files()?,
        ))
    }
}
