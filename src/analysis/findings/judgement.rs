//! A finding as a rule makes it, with true values in it.

use std::borrow::Cow;

use super::rule::Rule;
use super::{Sentence, Severity};

/// Redaction turns it into a [`Finding`](super::Finding).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Judgement {
    pub rule: Cow<'static, str>,
    pub severity: Severity,
    /// The top-level attribute that it is about, if it is about one.
    pub attribute: Option<String>,
    pub sentence: Sentence,
}

#[derive(Default)]
pub struct Judgements(pub Vec<Judgement>);

impl Judgements {
    /// `attribute` is empty for a finding about the whole object.
    pub fn add(&mut self, rule: Rule, severity: Severity, attribute: &str, sentence: Sentence) {
        self.0.push(Judgement {
            rule: rule.name().into(),
            severity,
            attribute: (!attribute.is_empty()).then(|| attribute.into()),
            sentence,
        });
    }

    pub fn into_distinct(self) -> Vec<Judgement> {
        let mut seen = foldhash::HashSet::default();
        let distinct = self.0.iter().filter(|judgement| seen.insert(*judgement));
        distinct.cloned().collect()
    }
}
