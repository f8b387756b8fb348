//! The result of a comparison. Everything in it has been redacted.

use std::io::Write;

use schemars::JsonSchema;
use serde::Serialize;

use crate::dialect::{Dialect, Product};
use crate::engine::json::write;
use crate::error::{Error, Result};
use crate::value::Value;

/// How two plans differ, from [`Document::compare`](crate::Document::compare). It holds no secret
/// that redaction finds. `Display` gives the text that `tfjson diff` prints, and `{:#}` colours it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison(pub(super) Report);

impl Comparison {
    pub(super) fn new(items: Vec<Item>) -> Self {
        Self(Report {
            format_version: "1.0",
            same: items.is_empty(),
            items,
        })
    }

    /// Whether the two plans would do the same thing.
    pub fn is_same(&self) -> bool {
        self.0.same
    }

    /// Writes what `tfjson diff --format json` prints.
    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        out.write_all((to_json(&self.0) + "\n").as_bytes())
            .map_err(Error::in_output)
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    write::into_text(write::to_vec(value, Dialect::newest_of(Product::Terraform)))
}

/// What `diff --format json` prints.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Comparison")]
pub struct Report {
    format_version: &'static str,
    /// Whether the two plans would do the same thing.
    same: bool,
    pub(super) items: Vec<Item>,
}

/// A resource, an output or a setting that differs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(super) struct Item {
    pub kind: Kind,
    /// Absent for the plan as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub address: String,
    /// The key of an object that an interrupted replacement left behind.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub deposed: String,
    pub differences: Vec<Difference>,
}

impl Item {
    pub fn new(kind: Kind, address: &str, differences: Vec<Difference>) -> Self {
        Self {
            kind,
            address: address.into(),
            deposed: String::new(),
            differences,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Plan,
    Resource,
    Drift,
    Deferred,
    Output,
    Action,
    DeferredAction,
    Provider,
    ProviderChoice,
    Provisioners,
    Variable,
}

/// One place that differs. It has neither `a` nor `b` if the values can't be shown.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(super) struct Difference {
    /// Such as `actions` or `after.tags.Name`.
    pub path: String,
    /// The first plan's value, if it has one here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub a: Option<Value<'static>>,
    /// The second plan's value, if it has one here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub b: Option<Value<'static>>,
}

impl Difference {
    pub fn new(path: &str, a: Option<&Value>, b: Option<&Value>) -> Self {
        Self {
            path: path.into(),
            a: a.cloned().map(Value::into_owned),
            b: b.cloned().map(Value::into_owned),
        }
    }
}
