//! Findings as GitLab's Code Quality report.

use serde_json::{Value, json};

use super::Check;
use crate::analysis::findings::Severity;
use crate::text::without_ci_commands;

impl Check<'_> {
    pub fn to_code_quality(&self) -> String {
        let issues = self.alerts().into_iter().map(|alert| {
            json!({
                "description": alert.text,
                "check_name": alert.finding.rule,
                "fingerprint": alert.fingerprint,
                "severity": match alert.finding.severity {
                    Severity::High => "critical",
                    Severity::Medium => "major",
                    Severity::Low => "minor",
                },
                "location": {"path": alert.file, "lines": {"begin": alert.line}},
            })
        });
        without_ci_commands(format!("{}\n", Value::from_iter(issues))).into()
    }
}
