//! One thing that needs a decision. Its text has been redacted.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Finding {
    /// The rule's name, such as `data-loss`.
    pub rule: String,
    pub severity: Severity,
    /// The resource instance.
    pub address: String,
    /// One plain sentence, with the old and the new value.
    pub message: String,
    /// The top-level attribute that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// That attribute's line, or else the block's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
}

/// Where something is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[schemars(rename = "SourceLocation")]
pub struct Location {
    /// From the root of the repository.
    pub file: String,
    /// Counted from one.
    pub line: u64,
}
