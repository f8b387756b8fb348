//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Check;
use crate::analysis::findings::{Finding, Severity};

impl Check<'_> {
    pub fn to_sarif(&self) -> String {
        let rules: BTreeSet<_> = self.findings().map(|(_, finding)| &finding.rule).collect();
        let results = self
            .findings()
            .map(|(plan, finding)| self.result(plan, finding));
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "tfjson",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Vec::from_iter(rules.iter().map(|id| json!({"id": id}))),
                }},
                "results": Vec::from_iter(results),
            }],
        });
        format!("{log}\n")
    }

    fn result(&self, plan: &str, finding: &Finding) -> Value {
        // GitHub refuses a result with no file, so the plan stands in for a block that is gone.
        let (file, line) = finding
            .location
            .as_ref()
            .map_or((plan, 1), |place| (&place.file, place.line));
        let mut location = json!({"physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": {"startLine": line}}});
        if !finding.address.is_empty() {
            location["logicalLocations"] =
                json!([{"fullyQualifiedName": finding.address, "kind": "resource"}]);
        }
        let mut result = json!({
            "ruleId": finding.rule,
            "level": match finding.severity {
                Severity::High => "error",
                Severity::Medium => "warning",
                Severity::Low => "note",
            },
            "message": {"text": plain(&self.sentence(plan, finding))},
            "locations": [location],
        });
        if let Some(reason) = &finding.waived {
            result["suppressions"] = json!([{"kind": "external", "justification": reason}]);
        }
        result
    }
}

/// In a message, braces are placeholders and `[text](target)` is a link.
fn plain(text: &str) -> String {
    text.replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "] (")
}

fn uri(path: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    percent_encoding::utf8_percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/"), RESERVED)
        .to_string()
}
