//! A team's rules, and the verdict that they give on plans.

mod conftest;
mod denial;
mod idle;
mod settings;
mod verdict;
mod waiver;
mod written;

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Debug, Formatter};
use std::path::PathBuf;
use std::time::Duration;

pub use denial::Denial;
pub use settings::Settings;
pub use verdict::Verdict;
pub use waiver::Waiver;

use crate::report::review::{Rules, unmatched};
use crate::{Document, Error, Facet, Result, Review, ReviewOptions, Severity};

/// The rules of a [`Gate`], which has an example. Start from [`Settings::rules`] or the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GateOptions {
    /// Whether the built-in rules apply, as they do by default.
    pub builtin: bool,
    /// Actions that are high findings.
    pub deny: Vec<Denial>,
    /// Rego files, or directories to search for them. They need the feature `rego`.
    pub policies: Vec<PathBuf>,
    /// JSON and YAML files, or directories, that the policies find under `data`.
    pub data: Vec<PathBuf>,
    /// The packages whose rules run: by default `main`, and all of them for `None`.
    pub namespaces: Option<Vec<String>>,
    /// Put the plan under this key of `input`, such as `plan` for policies written for HCP Terraform.
    pub input_key: Option<String>,
    /// Make the findings of `warn` rules high, as those of `deny` are.
    pub fail_on_warn: bool,
    /// Give the policies the JSON of `show -json --extended`.
    pub extended: bool,
    /// Give the policies the JSON of `show -json --infer`. The built-in rules always see inferred values.
    pub infer: bool,
    /// The most that the policies may take on one plan; by default two minutes.
    pub policy_timeout: Duration,
    /// Findings that are listed and fail nothing, such as [`Settings::waivers`].
    pub waivers: Vec<Waiver>,
    /// The least severity that fails; by default high.
    pub fail_on: Severity,
    /// For a rule's name, the severity of all its findings. `None` switches it off.
    pub severities: BTreeMap<String, Option<Severity>>,
    /// Globs over the roots that must each have a plan, from `directory`.
    pub plans: Vec<String>,
    /// The folder of the team's settings; by default the working directory.
    pub directory: PathBuf,
}

impl Default for GateOptions {
    fn default() -> Self {
        Self {
            builtin: true,
            deny: Vec::new(),
            policies: Vec::new(),
            data: Vec::new(),
            namespaces: Some(vec!["main".into()]),
            input_key: None,
            fail_on_warn: false,
            extended: false,
            infer: false,
            policy_timeout: Duration::from_secs(120),
            waivers: Vec::new(),
            fail_on: Severity::High,
            severities: BTreeMap::new(),
            plans: Vec::new(),
            directory: PathBuf::new(),
        }
    }
}

/// Rules that are compiled once, and then judge any number of plans as `tfjson check` does.
///
/// ```
/// use tfjson::{Document, Gate, Options, Settings};
///
/// let settings = Settings::find()?;
/// let mut rules = settings.rules();
/// rules.deny.push("destroy:null_resource.*".parse()?);
/// let gate = Gate::new(&rules)?;
///
/// let options = settings.added_to(Options::default());
/// let verdict = gate.check(Document::search(["golden/terraform-1.15.5/every-action/plan.bin"], &options))?;
/// assert!(!verdict.passed());
/// assert!(verdict.findings().any(|(_, finding)| finding.rule == "deny-destroy"));
/// # Ok::<(), tfjson::Error>(())
/// ```
pub struct Gate {
    rules: Rules,
    /// Those in force, in the order of the rules' own.
    waivers: Vec<Waiver>,
    expired: Vec<Waiver>,
    fail_on: Severity,
    has_rules: bool,
    plans: Vec<String>,
}

impl Gate {
    /// Reads and compiles the policies. A waiver that has expired by now waives nothing.
    ///
    /// # Errors
    ///
    /// Fails if a policy or its data can't be read, or is not valid.
    pub fn new(options: &GateOptions) -> Result<Self> {
        let has_policies = !options.policies.is_empty();
        if has_policies && cfg!(not(feature = "rego")) {
            return Err(Error::unsupported(
                "this tfjson was built without the feature `rego`, so it can't run policies",
            ));
        }
        let (expired, waivers): (Vec<_>, Vec<_>) = options
            .waivers
            .iter()
            .cloned()
            .partition(Waiver::is_expired);
        let rules = Rules {
            omits_builtin: !options.builtin,
            denials: options.deny.iter().map(Denial::compiled).collect(),
            waivers: waivers.iter().map(Waiver::compiled).collect(),
            #[cfg(feature = "rego")]
            policies: has_policies.then(|| policies(options)).transpose()?,
            severities: options.severities.clone(),
            directory: options.directory.clone(),
            is_extended: options.extended,
            is_inferred: options.infer,
        };
        Ok(Self {
            rules,
            waivers,
            expired,
            fail_on: options.fail_on,
            plans: options.plans.clone(),
            has_rules: options.builtin || has_policies || !options.deny.is_empty(),
        })
    }

    /// Judges plans, such as those of [`Document::search`], or `[Ok(&document)]`.
    ///
    /// # Errors
    ///
    /// Fails with all the errors among the plans, and whenever a verdict would not cover all that
    /// it claims: for no rule, no plan, a root of [`GateOptions::plans`] that has none, an errored
    /// plan, an unknown action, or a policy that fails.
    pub fn check(
        &self,
        plans: impl IntoIterator<Item = Result<impl Borrow<Document>>>,
    ) -> Result<Verdict> {
        const INCOMPLETE: [(Facet, &str); 2] = [
            (
                Facet::Error,
                "planning failed, so the plan is incomplete and can't be checked",
            ),
            (
                Facet::Unknown,
                "the plan has an action that this release of tfjson doesn't know, so it can't be checked",
            ),
        ];
        if !self.has_rules {
            return Err(Error::invalid(
                "--no-builtin leaves no rule to check; give --policy or --deny",
            ));
        }
        let reports = Document::map_all(plans, |plan| plan.findings_report(&self.rules))?;
        let incomplete = reports.iter().filter_map(|report| {
            let (_, cause) = (INCOMPLETE.iter()).find(|it| report.totals.0.contains_key(&it.0))?;
            Some(Error::invalid(*cause).in_file(&report.name))
        });
        Error::if_any(incomplete.chain(self.unplanned(&reports).into_iter().map(Error::invalid)))?;
        if reports.is_empty() {
            return Err(Error::invalid("there is no plan to check"));
        }
        let review = Review::of_files(reports);
        let mut warnings: Vec<_> = review.warnings().map(String::from).collect();
        warnings.extend(self.idle_rules(&review.0.plans));
        warnings.extend(self.rules.policy_warnings());
        warnings.extend(self.expired.iter().filter_map(Waiver::expiry_warning));
        let used =
            HashSet::<_>::from_iter(review.0.plans.iter().flat_map(|plan| &plan.used_waivers));
        for (index, waiver) in self.waivers.iter().enumerate() {
            if !used.contains(&index) {
                let hint = unmatched::hint(&review.0.plans, &waiver.address).unwrap_or_default();
                warnings.push(format!("{waiver} is unused: it matches no finding{hint}"));
            }
        }
        Ok(Verdict {
            review,
            fail_on: self.fail_on,
            warnings,
        })
    }

    /// What [`GateOptions::plans`] requires and these plans lack.
    fn unplanned(&self, reports: &[crate::report::review::PlanReport]) -> Vec<String> {
        let paths = Vec::from_iter(reports.iter().map(|it| std::path::Path::new(&it.name)));
        crate::host::roots::unplanned(&self.plans, &self.rules.directory, &paths)
    }

    /// Builds one review of plans, with these rules' findings.
    ///
    /// # Errors
    ///
    /// Fails with all the errors among the plans, or if a policy fails.
    pub fn review(
        &self,
        plans: impl IntoIterator<Item = Result<impl Borrow<Document>>>,
        options: &ReviewOptions,
    ) -> Result<Review> {
        let mut reports = Document::map_all(plans, |plan| plan.plan_report(options, &self.rules))?;
        let mut warnings = self.idle_rules(&reports);
        warnings.extend(self.rules.policy_warnings());
        warnings.extend(self.unplanned(&reports));
        for glob in &options.addresses {
            if reports
                .iter()
                .all(|report| report.idle_globs.contains(glob))
            {
                let hint = unmatched::hint(&reports, glob).unwrap_or_default();
                warnings.push(format!("--address {glob} matches no change{hint}"));
            }
        }
        if let Some(first) = reports.first_mut() {
            first.warnings.extend(warnings);
        }
        Ok(Review::of_files(reports))
    }
}

#[cfg(feature = "rego")]
fn policies(options: &GateOptions) -> Result<crate::analysis::rego::Policies> {
    crate::analysis::rego::Policies::load(&crate::analysis::rego::Selection {
        policies: options.policies.clone(),
        data: options.data.clone(),
        namespaces: options.namespaces.clone(),
        time_limit: options.policy_timeout,
        input_key: options.input_key.clone(),
        fail_on_warn: options.fail_on_warn,
    })
}

impl Debug for Gate {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.debug_struct("Gate")
            .field("fail_on", &self.fail_on)
            .finish_non_exhaustive()
    }
}
