//! A waiver as `.tfjson.toml` has it.

use std::fmt::{self, Display, Formatter};

use chrono::{NaiveDate, Utc};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use wildmatch::WildMatch;

use crate::analysis::findings::Waiver;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenWaiver {
    rule: String,
    address: String,
    message: Option<String>,
    #[serde(deserialize_with = "reason")]
    reason: String,
    /// Its last day, in UTC.
    #[serde(default, deserialize_with = "day")]
    pub until: Option<NaiveDate>,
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

impl WrittenWaiver {
    pub fn is_expired(&self) -> bool {
        self.until
            .is_some_and(|last| last < Utc::now().date_naive())
    }

    pub fn compiled(&self) -> Waiver {
        Waiver {
            rule: WildMatch::new(&self.rule),
            glob: self.address.clone(),
            message: self.message.as_deref().map(WildMatch::new),
            reason: self.reason.trim().into(),
        }
    }
}

impl Display for WrittenWaiver {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "the waiver of {} for {}", self.rule, self.address)
    }
}
