//! What `tfjson check` prints.

mod alerts;
mod descriptions;
mod github;
mod gitlab;
mod junit;
mod sarif;

use schemars::JsonSchema;
use serde::Serialize;

use super::{WIDTH, review};
use crate::analysis::findings::{Finding, Severity};
use crate::report::review::Report;
use crate::text::{count, without_ci_commands};

/// What `tfjson check --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct Check<'r> {
    format_version: &'static str,
    /// Whether no finding reaches `fail_on`, apart from waived ones.
    pub passed: bool,
    fail_on: Severity,
    plans: Vec<CheckedPlan<'r>>,
    #[serde(skip)]
    report: &'r Report,
}

#[derive(Serialize, JsonSchema)]
struct CheckedPlan<'r> {
    /// As in a review.
    name: &'r str,
    /// Why it may not be all that its configuration would change; empty for a whole plan.
    partial: &'r [crate::report::review::Partial],
    /// The most severe first, and the waived ones last.
    findings: &'r [Finding],
    /// What went wrong in reading the plan, such as a missing schema.
    warnings: &'r [String],
}

impl CheckedPlan<'_> {
    /// `Partial: plan.bin was made with -target.`
    fn partial_note(&self) -> Option<String> {
        let words = Vec::from_iter(self.partial.iter().map(|it| it.words()));
        let name = crate::text::visible(self.name);
        (!words.is_empty()).then(|| format!("Partial: {name} {}.", words.join(", and ")))
    }

    /// What the findings alone don't tell.
    fn notes(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().cloned().chain(self.partial_note())
    }
}

impl<'r> Check<'r> {
    pub fn new(report: &'r Report, fail_on: Severity) -> Self {
        let plans = report.plans.iter().map(|plan| CheckedPlan {
            name: &plan.name,
            partial: &plan.partial,
            findings: &plan.findings,
            warnings: &plan.warnings,
        });
        let mut verdict = Self {
            format_version: "1.0",
            passed: true,
            fail_on,
            plans: plans.collect(),
            report,
        };
        let passed = !verdict
            .findings()
            .any(|(_, finding)| verdict.fails(finding));
        verdict.passed = passed;
        verdict
    }

    /// Each with its plan's name.
    fn findings(&self) -> impl Iterator<Item = (&'r str, &'r Finding)> {
        self.plans
            .iter()
            .flat_map(|plan| plan.findings.iter().map(|finding| (plan.name, finding)))
    }

    fn fails(&self, finding: &Finding) -> bool {
        finding.weight() >= Some(self.fail_on)
    }

    /// A finding's message for a place that shows nothing else of it.
    fn sentence(&self, plan: &str, finding: &Finding) -> String {
        let mut text = finding.message.clone();
        if !text.contains(&finding.address) {
            text = format!("{}: {text}", finding.address);
        }
        text.extend((self.plans.len() > 1).then(|| format!(" (in {plan})")));
        text.extend(
            finding
                .waived
                .as_ref()
                .map(|reason| format!(" (waived: {reason})")),
        );
        text
    }

    /// `Failed: 2 findings at high or above, 1 below, 1 waived.`
    fn conclusion(&self) -> String {
        let number = |test: &dyn Fn(&Finding) -> bool| {
            self.findings().filter(|(_, finding)| test(finding)).count()
        };
        let (failing, waived) = (
            number(&|finding| self.fails(finding)),
            number(&|finding| finding.waived.is_some()),
        );
        let below = number(&|_| true) - failing - waived;
        let above = if self.fail_on == Severity::High {
            ""
        } else {
            " or above"
        };
        let mut text = match failing {
            0 => "Passed: no finding".into(),
            _ => format!("Failed: {}", count(failing, "finding")),
        } + &format!(
            " at {}{above} in {}",
            self.fail_on.name(),
            count(self.plans.len(), "plan")
        );
        text.extend((below > 0).then(|| format!("; {below} less severe")));
        text.extend((waived > 0).then(|| format!("; {waived} waived")));
        let partial = Vec::from_iter(self.plans.iter().filter(|it| !it.partial.is_empty()));
        text.extend(
            (!partial.is_empty()).then(|| format!("; {}", count(partial.len(), "partial plan"))),
        );
        let reasons = (partial.iter()).filter_map(|plan| Some(plan.partial_note()? + "\n"));
        format!("{}{text}.\n", String::from_iter(reasons))
    }

    pub fn to_text(&self, width: Option<usize>, has_color: bool) -> String {
        let findings = review::findings_text(self.report, width.unwrap_or(WIDTH), has_color);
        let gap = if findings.is_empty() { "" } else { "\n" };
        without_ci_commands(format!("{findings}{gap}{}", self.conclusion())).into()
    }

    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("a verdict is plain JSON");
        without_ci_commands(json + "\n").into()
    }
}
