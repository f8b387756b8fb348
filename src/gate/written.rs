//! The forms that the team's rules have in `.tfjson.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Denial;
use crate::Severity;
use crate::analysis::findings::Rule;
use crate::report::answers::nearest;

/// One, or a list.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this takes a string or a list of them; a denial may also be a table of `actions`, `address` and `plan`"
)]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    fn into_list(self) -> Vec<T> {
        match self {
            Self::Many(all) => all,
            Self::One(one) => vec![one],
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "Denial")]
pub enum WrittenDenial {
    /// `ACTIONS:GLOB`, as `--deny` takes it.
    Text(String),
    Table {
        /// Such as `destroy`.
        actions: OneOrMany<String>,
        /// A glob over the address; by default all.
        address: Option<String>,
        /// A glob over the plan's path; by default all.
        plan: Option<String>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Low,
    Medium,
    High,
}

pub fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    OneOrMany::deserialize(from).map(OneOrMany::into_list)
}

pub fn denials<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Denial>, D::Error> {
    let parse = |written| {
        let (text, plan) = match written {
            WrittenDenial::Text(text) => (text, None),
            WrittenDenial::Table {
                actions,
                address,
                plan,
            } => {
                let address = address.as_deref().unwrap_or("*");
                (format!("{}:{address}", actions.into_list().join(",")), plan)
            }
        };
        let mut denial: Denial = text.parse().map_err(D::Error::custom)?;
        denial.plan = plan;
        Ok(denial)
    };
    list(from)?.into_iter().map(parse).collect()
}

pub fn fail_on<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Severity>, D::Error> {
    String::deserialize(from)?
        .parse()
        .map(Some)
        .map_err(D::Error::custom)
}

pub fn severities<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<BTreeMap<String, Option<Severity>>, D::Error> {
    let levels = BTreeMap::<String, Level>::deserialize(from)?;
    let parse = |(rule, level): (String, Level)| {
        // A policy's rule has its package's name before a dot.
        if !Rule::NAMES.contains(&&*rule) && !rule.contains('.') && !rule.starts_with("deny-") {
            let hint = nearest::hint(&rule, Rule::NAMES.iter().copied());
            return Err(D::Error::custom(format!("there is no rule {rule:?}{hint}")));
        }
        let severity = match level {
            Level::Off => None,
            Level::Low => Some(Severity::Low),
            Level::Medium => Some(Severity::Medium),
            Level::High => Some(Severity::High),
        };
        Ok((rule, severity))
    };
    levels.into_iter().map(parse).collect()
}
