//! Findings as the workflow commands that GitHub Actions turns into annotations.

use super::Check;
use crate::text::{visible, without_ci_commands};

impl Check<'_> {
    pub fn to_annotations(&self) -> String {
        let mut out = String::new();
        for (plan, finding) in self.findings() {
            let level = match finding.waived {
                _ if self.fails(finding) => "error",
                None => "warning",
                Some(_) => "notice",
            };
            let place = finding
                .location
                .as_ref()
                .map(|place| format!("file={},line={},", property(&place.file), place.line));
            let title = property(&format!("{} ({})", finding.rule, finding.severity.name()));
            let message = data(&self.sentence(plan, finding));
            out += &format!(
                "::{level} {}title={title}::{message}\n",
                place.unwrap_or_default()
            );
        }
        out + &without_ci_commands(self.conclusion())
    }
}

/// One line, so that no part of it starts another command.
fn data(text: &str) -> String {
    let line = (text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A");
    without_ci_commands(visible(&line)).into()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
