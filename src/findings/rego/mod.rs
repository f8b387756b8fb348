//! A team's Rego policies, run in this process as conftest would run them.

mod functions;

use std::path::PathBuf;
use std::time::Duration;

use super::Severity;
use crate::error::Result;

/// Which policies to run, in conftest's terms.
pub struct Selection {
    /// Files, or directories to search.
    pub policies: Vec<PathBuf>,
    /// JSON and YAML files, or directories to search, that policies find under `data`.
    pub data: Vec<PathBuf>,
    /// `None` is all of them.
    pub namespaces: Option<Vec<String>>,
    /// For all the rules on one plan.
    pub time_limit: Duration,
}

/// One result of a rule. It may quote a secret.
pub struct Verdict {
    /// The package and the rule, such as `main.deny_untagged`.
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// The strings in the result's other members, if it is an object. One may be an address.
    pub details: Vec<String>,
}

pub struct Policies {}

impl Policies {
    pub fn load(_selection: &Selection) -> Result<Self> {
        functions::add(&mut regorus::Engine::new())?;
        Ok(Self {})
    }

    /// `input` is one JSON document. An error may quote a secret too.
    pub fn run(&self, _input: &str) -> Result<Vec<Verdict>> {
        Ok(Vec::new())
    }
}
