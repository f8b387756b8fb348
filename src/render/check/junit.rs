//! Findings as JUnit XML: a suite for each plan, and a test for each finding.

use std::collections::HashMap;

use super::Check;
use crate::analysis::findings::Finding;
use crate::text::{markup_without_ci_commands, visible};

impl Check<'_> {
    pub fn to_junit(&self) -> String {
        let (mut suites, mut totals) = (String::new(), [0; 3]);
        for plan in &self.plans {
            let name = escaped(plan.name);
            let failures = plan.findings.iter().filter(|it| self.fails(it)).count();
            let skipped = plan.findings.iter().filter(|it| it.waived.is_some());
            let numbers = [plan.findings.len().max(1), failures, skipped.count()];
            totals = std::array::from_fn(|index| totals[index] + numbers[index]);
            suites += &format!("  <testsuite name=\"{name}\" {}>\n", counts(numbers));
            // Some readers take a report with no test for a failure.
            if plan.findings.is_empty() {
                suites += &format!("    <testcase classname=\"{name}\" name=\"no findings\"/>\n");
            }
            let mut seen = HashMap::new();
            for finding in plan.findings {
                // GitLab shows only one of the tests that share a name.
                let mut title = format!("{} {}", finding.rule, finding.address);
                title.truncate(title.trim_end().len());
                let number = seen.entry(title.clone()).or_insert(0_usize);
                *number += 1;
                title.extend((*number > 1).then(|| format!(" ({number})")));
                let place = (finding.location.as_ref())
                    .map(|it| format!(" file=\"{}\" line=\"{}\"", escaped(&it.file), it.line));
                suites += &format!(
                    "    <testcase classname=\"{name}\" name=\"{}\"{}>{}</testcase>\n",
                    escaped(&title),
                    place.unwrap_or_default(),
                    self.outcome(plan.name, finding),
                );
            }
            let warnings = Vec::from_iter(plan.notes().map(|it| escaped(&it)));
            if !warnings.is_empty() {
                suites += &format!("    <system-err>{}</system-err>\n", warnings.join("&#10;"));
            }
            suites += "  </testsuite>\n";
        }
        markup_without_ci_commands(format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tfjson\" {}>\n{suites}</testsuites>\n",
            counts(totals)
        ))
    }

    fn outcome(&self, plan: &str, finding: &Finding) -> String {
        let text = escaped(&self.sentence(plan, finding));
        let severity = finding.severity.name();
        match finding.waived {
            _ if self.fails(finding) => {
                format!("<failure type=\"{severity}\" message=\"{text}\">{text}</failure>")
            }
            Some(_) => format!("<skipped message=\"{text}\"/>"),
            None => format!("<system-out>{severity}: {text}</system-out>"),
        }
    }
}

fn counts([tests, failures, skipped]: [usize; 3]) -> String {
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"")
}

/// For an element or an attribute. The characters that XML can't hold at all are spelled out.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in visible(text).chars() {
        match character {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\t' => out += "&#9;",
            '\u{fffe}' | '\u{ffff}' => out.extend(character.escape_default()),
            _ => out.push(character),
        }
    }
    out
}
