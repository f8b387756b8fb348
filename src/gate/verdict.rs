//! What a gate says of plans.

use std::fmt::{self, Display, Formatter};

use crate::render::check::Check;
use crate::{Finding, Review, Severity};

/// What a [`Gate`](crate::Gate) says of plans. It holds no secret that redaction finds.
///
/// `Display` gives the text that `tfjson check` prints, with colour and width as for a [`Review`].
#[derive(Clone, Debug)]
pub struct Verdict {
    pub(super) review: Review,
    pub(super) fail_on: Severity,
    pub(super) warnings: Vec<String>,
}

impl Verdict {
    /// Whether no finding reaches [`GateOptions::fail_on`](crate::GateOptions::fail_on), apart from waived ones.
    pub fn passed(&self) -> bool {
        self.check().passed
    }

    /// Each with its plan's name: for each plan the most severe first, and the waived ones last.
    pub fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        let plans = self.review.0.plans.iter();
        plans.flat_map(|plan| plan.findings.iter().map(|finding| (&*plan.name, finding)))
    }

    /// The names of the plans that were made with `-target` or `-exclude`, or are otherwise not
    /// complete. The verdict says nothing of what they leave out.
    pub fn partial_plans(&self) -> impl Iterator<Item = &str> {
        let plans = self.review.0.plans.iter();
        plans
            .filter(|it| !it.partial.is_empty())
            .map(|it| &*it.name)
    }

    /// What went wrong in reading the plans, and the waivers that have expired or are unused.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What `tfjson check` prints, wrapped to `width` columns or else 120.
    pub fn to_text(&self, width: Option<usize>, has_color: bool) -> String {
        self.check().to_text(width, has_color)
    }

    /// What `--format json` prints.
    pub fn to_json(&self) -> String {
        self.check().to_json()
    }

    /// What `--format sarif` prints.
    pub fn to_sarif(&self) -> String {
        self.check().to_sarif()
    }

    /// What `--format github` prints: annotations for GitHub Actions.
    pub fn to_github(&self) -> String {
        self.check().to_annotations()
    }

    /// What `--format gitlab` prints: a Code Quality report.
    pub fn to_gitlab(&self) -> String {
        self.check().to_code_quality()
    }

    /// What `--format junit` prints: XML with a suite for each plan, and a test for each finding.
    pub fn to_junit(&self) -> String {
        self.check().to_junit()
    }

    fn check(&self) -> Check<'_> {
        Check::new(&self.review.0, self.fail_on)
    }
}

impl Display for Verdict {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.to_text(out.width(), out.alternate()))
    }
}
