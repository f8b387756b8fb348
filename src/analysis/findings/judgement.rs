//! A finding as a rule makes it, with true values in it.

use std::borrow::Cow;

use super::rule::Rule;
use super::{Sentence, Severity};

/// Redaction turns it into a [`Finding`](super::Finding).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Judgement {
    /// The true address of the instance that it is about. It is empty if a policy names none.
    pub address: String,
    /// The further instances that a policy's result names. A waiver must cover these too.
    pub others: Vec<String>,
    pub rule: Cow<'static, str>,
    pub severity: Severity,
    /// The top-level attribute that it is about, if it is about one.
    pub attribute: Option<String>,
    pub sentence: Sentence,
    /// The other instances whose values the sentence quotes, so that their secrets stay hidden.
    pub quoted: Vec<String>,
    /// For a gain of access, a request that is newly allowed: each of its parts, with its values.
    pub example: Vec<(String, Vec<String>)>,
    /// It is about what happened outside the engine.
    pub is_drift: bool,
}

impl Judgement {
    /// `attribute` is empty for a finding about the whole object.
    pub fn new(
        address: &str,
        rule: impl Into<Cow<'static, str>>,
        severity: Severity,
        attribute: &str,
        sentence: Sentence,
    ) -> Self {
        Self {
            address: address.into(),
            others: Vec::new(),
            rule: rule.into(),
            severity,
            attribute: (!attribute.is_empty()).then(|| attribute.into()),
            sentence,
            quoted: Vec::new(),
            example: Vec::new(),
            is_drift: false,
        }
    }
}

/// Those of one change, as they are collected.
#[derive(Default)]
pub struct Judgements(pub Vec<Judgement>);

impl Judgements {
    /// `attribute` is empty for a finding about the whole object.
    pub fn add(&mut self, rule: Rule, severity: Severity, attribute: &str, sentence: Sentence) {
        self.0.push(Judgement::new(
            "",
            rule.name(),
            severity,
            attribute,
            sentence,
        ));
    }

    pub fn into_distinct(self, address: &str) -> Vec<Judgement> {
        let mut seen = foldhash::HashSet::default();
        let distinct = self.0.iter().filter(|judgement| seen.insert(*judgement));
        distinct
            .map(|it| Judgement {
                address: address.into(),
                ..it.clone()
            })
            .collect()
    }
}
