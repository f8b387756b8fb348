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
use crate::host::terragrunt::{self, Modules, Unit};
use crate::model::Change;
use crate::report::review::{
    self, Entry, Examined, Keep, PlanReport, Review, ReviewOptions, Root, Rules,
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
        let deferred = (plan.deferred.iter())
            .filter_map(|it| Entry::of_change(&mut it.change.clone(), Keep::Nothing, judge));
        let deferred = deferred.map(|(entry, _)| entry).collect();
        let root = self.root()?;
        let examined = Examined {
            name: &self.name,
            root: &root,
            plan: &plan,
            changes,
            drift,
            deferred,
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

    /// Where the plan's sources are in the repository.
    fn root(&self) -> Result<Root> {
        let (found, path) = (self.source_directory()?, Path::new(&self.name));
        if let Content::Plan(saved) = &self.content
            && found.is_none_or(|it| terragrunt::unit_above(it).is_some())
            && Unit::folder(path).is_some()
        {
            let own = Modules::default();
            let modules = (self.setting.options.shared.as_ref()).map_or(&own, |it| &it.modules);
            if let Some(unit) = Unit::of(path, &saved.root_files()?, modules) {
                return Ok(Root::Unit(unit));
            }
        }
        Ok(Root::Directory(
            found.and_then(repository::relative).unwrap_or_default(),
        ))
    }

    /// The root module's directory, if its sources are on this machine.
    pub(super) fn source_directory(&self) -> Result<Option<&Path>> {
        let Content::Plan(saved) = &self.content else {
            return Ok(None);
        };
        let options = &self.setting.options;
        let mut above = Path::new(&self.name).ancestors().skip(1);
        let mut candidates = Vec::from_iter(above.next());
        candidates.push(&options.directory);
        candidates.extend(options.outer_directory.as_deref());
        candidates.extend(above);
        Ok(repository::directory_with(
            &candidates,
            &saved.root_files()?,
        ))
    }
}
