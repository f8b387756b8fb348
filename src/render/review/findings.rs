//! A report's findings as people are shown them: those of all plans together, and each one once.

use std::collections::HashMap;

use crate::analysis::findings::{Finding, Location, Rule, Severity};
use crate::report::review::Report;
use crate::text::visible;

use super::addresses;

/// Of a long list of instances with one low finding, this many are named.
const MOST_LOW_KEYS: usize = 6;

/// The findings that one rule words alike, in one plan and in those with the same changes.
pub struct Group<'r> {
    /// Empty in a report of one plan.
    pub plans: Vec<&'r str>,
    /// At least one.
    pub findings: Vec<&'r Finding>,
}

/// The most severe first, and low gains of access last.
pub fn groups(report: &Report) -> Vec<Group<'_>> {
    let mut repeats = HashMap::<_, Vec<_>>::new();
    for plan in &report.plans {
        repeats
            .entry(plan.same_as.as_ref().unwrap_or(&plan.name))
            .or_default()
            .push(&*plan.name);
    }
    let mut groups = Vec::<Group>::new();
    for plan in report.plans.iter().filter(|plan| plan.same_as.is_none()) {
        let mut indexes = HashMap::new();
        for finding in &plan.findings {
            let index = *indexes
                .entry((
                    finding.severity,
                    &finding.rule,
                    &finding.message,
                    &finding.waived,
                ))
                .or_insert(groups.len());
            if index == groups.len() {
                groups.push(Group {
                    plans: if report.plans.len() > 1 {
                        repeats[&plan.name].clone()
                    } else {
                        Vec::new()
                    },
                    findings: Vec::new(),
                });
            }
            groups[index].findings.push(finding);
        }
    }
    groups.sort_by_key(|group| group.findings[0].rank());
    groups
}

impl Group<'_> {
    /// Its severity, unless it is waived.
    pub fn weight(&self) -> Option<Severity> {
        self.findings[0].weight()
    }

    pub fn heading(&self) -> &'static str {
        self.findings[0].heading()
    }

    pub fn label(&self) -> &'static str {
        self.weight().map_or("waived", Severity::name)
    }

    pub fn message(&self) -> String {
        visible(&self.findings[0].with_reason()).into()
    }

    pub fn rule(&self) -> String {
        visible(&self.findings[0].rule).into()
    }

    /// Each block's instances, with where the finding is written.
    pub fn places(&self) -> Vec<(String, Option<String>)> {
        let named = self
            .findings
            .iter()
            .filter(|finding| !finding.address.is_empty());
        let places = named.map(|it| (&*it.address, it.location.as_ref().map(Location::spelt)));
        let most_keys = match self.findings[0].severity {
            Severity::Low => MOST_LOW_KEYS,
            _ => usize::MAX,
        };
        addresses::by_block(places, most_keys)
    }
}

impl Finding {
    /// Small gains of access are listed apart, so that they don't bury the rest.
    pub(crate) fn is_listed_apart(&self) -> bool {
        self.severity == Severity::Low && self.rule == Rule::NewAccess.name()
    }

    pub(crate) fn heading(&self) -> &'static str {
        if self.is_listed_apart() {
            "New access"
        } else {
            "Findings"
        }
    }

    /// Its place in a list.
    pub(crate) fn rank(&self) -> impl Ord + use<> {
        (self.is_listed_apart(), std::cmp::Reverse(self.weight()))
    }

    /// Its message, and its waiver's reason.
    pub(crate) fn with_reason(&self) -> String {
        match &self.waived {
            Some(reason) => format!(
                "{} Waived, though {}: {reason}",
                self.message,
                self.severity.name()
            ),
            None => self.message.clone(),
        }
    }
}

impl Location {
    /// `main.tf:12`, which terminals and editors make a link of.
    pub(crate) fn spelt(&self) -> String {
        format!("{}:{}", visible(&self.file), self.line)
    }
}
