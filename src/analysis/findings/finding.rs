//! One thing that needs a decision. Its text has been redacted.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

/// Something in a plan that needs a decision. It holds no secret that redaction finds.
///
/// ```
/// use tfjson::{Document, Options, ReviewOptions, Severity};
///
/// let document = Document::open("golden/terraform-1.15.5/aws-risky-release/plan.bin", &Options::default())?;
/// let review = document.review(&ReviewOptions::default())?;
/// let finding = review.findings().find(|finding| finding.rule == "open-ingress").unwrap();
/// assert_eq!((finding.severity, &*finding.address), (Severity::High, "aws_security_group.bastion"));
/// assert_eq!(finding.location.as_ref().unwrap().file, "main.tf");
/// # Ok::<(), tfjson::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(description = "Something in a plan that needs a decision.")]
#[non_exhaustive]
pub struct Finding {
    /// A built-in rule, such as `data-loss`, or a policy's, such as `main.deny`.
    pub rule: String,
    /// How much is at stake.
    pub severity: Severity,
    /// The resource instance. It is empty if a policy names none.
    pub address: String,
    /// One plain sentence, with the old and the new value.
    pub message: String,
    /// The top-level attribute that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// For a gain in an AWS policy, a request that is newly allowed: its `action`, `resource` and
    /// `principal`, and its condition keys. A `*` is any text that the policies don't spell. It is
    /// left out if the policies have a secret.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub example: BTreeMap<String, Vec<String>>,
    /// That attribute's line, or else the block's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The reason that a waiver gives. A waived finding fails no gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
}

impl Finding {
    /// Its severity, unless it is waived.
    pub(crate) fn weight(&self) -> Option<Severity> {
        self.waived.is_none().then_some(self.severity)
    }
}

/// How much is at stake in a [`Finding`], which has an example. `High` is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[schemars(description = "How much is at stake.")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth a glance.
    Low,
    /// A protection or a limit is weaker.
    Medium,
    /// Data is lost, or something is open to anyone.
    High,
}

impl Severity {
    /// `low`, `medium` or `high`.
    pub fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        }
    }
}

/// Where something is written. [`Finding`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(rename = "SourceLocation", description = "Where something is written.")]
#[non_exhaustive]
pub struct Location {
    /// From the root of the repository if the sources are on this machine, or else from the root module.
    pub file: String,
    /// Counted from one.
    pub line: u64,
}
