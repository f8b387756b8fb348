//! The findings, as a list that is never folded.

use std::borrow::Cow;

use super::super::findings::{Group, groups};
use super::code;
use super::outline::Part;
use crate::analysis::findings::Severity;
use crate::report::review::Report;
use crate::text::visible;

pub struct FindingLine {
    pub part: Part,
    /// It is printed before the first line that has it.
    pub heading: String,
    pub severity: Severity,
    /// How many findings it stands for.
    pub count: usize,
}

/// `longest` is the most bytes for each text of the user's.
pub fn lines(report: &Report, longest: usize) -> Vec<FindingLine> {
    let line = |group: Group| {
        let mut is_clipped = false;
        let mut span = |text: &str| {
            let text = code::clip(text, longest);
            is_clipped |= matches!(text, Cow::Owned(_));
            code::span(&text)
        };
        let (addresses, locations): (Vec<_>, Vec<_>) = group.places().into_iter().unzip();
        let mut text = format!("- **{}**", group.label());
        text.extend((!addresses.is_empty()).then(|| format!(" {}", span(&addresses.join(", ")))));
        text.extend(
            (!group.plans.is_empty())
                .then(|| format!(" in {}", span(&visible(&group.plans.join(", "))))),
        );
        let about: Vec<_> = [group.rule()]
            .into_iter()
            .chain(locations.into_iter().flatten())
            .collect();
        text += &format!(
            ": {} ({})\n",
            span(&group.message()),
            span(&about.join(", "))
        );
        FindingLine {
            part: Part {
                is_clipped,
                ..Part::new(text)
            },
            heading: format!("\n#### {}\n\n", group.heading()),
            severity: group.weight().unwrap_or(Severity::Low),
            count: group.findings.len() * group.plans.len().max(1),
        }
    };
    groups(report).into_iter().map(line).collect()
}
