//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::alerts::Alert;
use super::{Check, descriptions};
use crate::analysis::findings::Severity;
use crate::text::without_ci_commands;

impl Check<'_> {
    pub fn to_sarif(&self) -> String {
        let alerts = self.alerts();
        let rules: BTreeSet<_> = alerts.iter().map(|alert| &*alert.finding.rule).collect();
        let warnings = self.plans.iter().flat_map(|plan| plan.notes());
        let notifications =
            warnings.map(|text| json!({"level": "warning", "message": {"text": plain(&text)}}));
        let log = json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {
                    "name": "tfjson",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Value::from_iter(rules.into_iter().map(rule)),
                }},
                "invocations": [{
                    "executionSuccessful": true,
                    "toolExecutionNotifications": Value::from_iter(notifications),
                }],
                "results": Value::from_iter(alerts.iter().map(result)),
            }],
        });
        without_ci_commands(format!("{log}\n")).into()
    }
}

fn rule(id: &str) -> Value {
    let (title, text) = descriptions::of(id);
    let help = format!(
        "{text} If that is intended, add a waiver for the rule {id} and the address to .tfjson.toml, with the reason."
    );
    json!({
        "id": id,
        "shortDescription": {"text": plain(&title)},
        "fullDescription": {"text": plain(&text)},
        "help": {"text": plain(&help)},
    })
}

fn result(alert: &Alert) -> Value {
    let finding = alert.finding;
    let mut location = json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(&alert.file)},
        "region": {"startLine": alert.line},
    }});
    if !finding.address.is_empty() {
        location["logicalLocations"] =
            json!([{"fullyQualifiedName": finding.address, "kind": "resource"}]);
    }
    json!({
        "ruleId": finding.rule,
        "level": match finding.severity {
            Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low => "note",
        },
        "message": {"text": plain(&alert.text)},
        "locations": [location],
        // The only key that GitHub reads.
        "partialFingerprints": {"primaryLocationLineHash": alert.fingerprint},
    })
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
    percent_encoding::utf8_percent_encode(path, RESERVED).to_string()
}
