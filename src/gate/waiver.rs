//! A waiver as `.tfjson.toml` has it.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use chrono::{NaiveDate, Utc};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use wildmatch::WildMatch;

use crate::analysis::findings;

/// A decision to accept some findings. They are still listed, and fail no gate.
///
/// ```
/// let mut rules = tfjson::GateOptions::default();
/// rules.waivers.push(tfjson::Waiver::new("data-loss", "module.scratch", "It holds only a cache."));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(description = "A decision to accept some findings.")]
pub struct Waiver {
    /// A glob over the rule's name.
    pub rule: String,
    /// A glob over the address.
    pub address: String,
    /// A glob over the message, which tells apart the results of a policy's rule.
    pub message: Option<String>,
    /// A glob over the plan's path. Without it, the waiver is for every plan.
    pub plan: Option<String>,
    /// What reports print beside the finding.
    #[serde(deserialize_with = "reason")]
    pub reason: String,
    /// Its last day, in UTC.
    #[serde(default, deserialize_with = "day")]
    #[schemars(with = "Option<String>")]
    until: Option<NaiveDate>,
}

fn reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let reason =
        Some(String::deserialize(deserializer)?).filter(|reason| !reason.trim().is_empty());
    reason.ok_or_else(|| D::Error::custom("a waiver needs a reason"))
}

/// TOML's own date, or the same in quotes.
fn day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<NaiveDate>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::String(text) => text,
        _ => String::new(),
    };
    text.parse()
        .map(Some)
        .map_err(|_| D::Error::custom("`until` takes a day, such as 2027-03-31"))
}

impl Waiver {
    /// One that never expires.
    pub fn new(rule: &str, address: &str, reason: &str) -> Self {
        Self {
            rule: rule.into(),
            address: address.into(),
            message: None,
            plan: None,
            reason: reason.into(),
            until: None,
        }
    }

    pub(super) fn expiry_warning(&self) -> Option<String> {
        Some(format!(
            "{self} expired after {}, and waives nothing",
            self.until?
        ))
    }

    /// Whether the last day that the settings give it is past.
    pub fn is_expired(&self) -> bool {
        self.until
            .is_some_and(|last| last < Utc::now().date_naive())
    }

    pub(super) fn compiled(&self) -> findings::Waiver {
        findings::Waiver {
            rule: WildMatch::new(&self.rule),
            glob: self.address.clone(),
            message: self.message.as_deref().map(WildMatch::new),
            reason: self.reason.trim().into(),
            plan: self.plan.clone(),
        }
    }
}

/// `RULE:GLOB`, as `--waive` takes it.
impl FromStr for Waiver {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let parts = text
            .split_once(':')
            .filter(|(rule, glob)| !rule.is_empty() && !glob.is_empty());
        let (rule, glob) = parts.ok_or_else(|| {
            crate::Error::invalid("write a rule and a glob, such as data-loss:module.scratch")
        })?;
        Ok(Self::new(rule, glob, "Approved for this run with --waive."))
    }
}

impl Display for Waiver {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "the waiver of {} for {}", self.rule, self.address)
    }
}
