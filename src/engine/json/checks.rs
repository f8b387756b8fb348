//! The results of conditions, validations and check blocks.

use schemars::JsonSchema;
use serde::Serialize;

use crate::address::{ModulePath, ResourceAddress};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::read::plan::{Plan, names};
use crate::read::state;
use crate::value::{Text, Value};

/// The conditions of one resource, output, variable or check block.
#[derive(Serialize, JsonSchema)]
pub struct Check<'a> {
    #[serde(rename = "//", skip_serializing_if = "Option::is_none")]
    notice: Option<&'static str>,
    address: CheckAddress<'a>,
    /// `pass`, `fail`, `error` or `unknown`.
    status: &'a str,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    instances: Vec<CheckInstance<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct CheckAddress<'a> {
    /// `resource`, `output_value`, `check` or `var`.
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<&'static str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    module: &'a str,
    name: &'a str,
    to_display: &'a str,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    type_name: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
struct CheckInstance<'a> {
    address: InstanceAddress<'a>,
    status: &'a str,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct InstanceAddress<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    instance_key: Option<Value<'a>>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    module: &'a str,
    to_display: &'a str,
}

#[derive(Serialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
struct Problem<'a> {
    message: &'a str,
}

impl<'a> Check<'a> {
    pub fn list(checks: &'a [state::Check], dialect: Dialect) -> Result<Vec<Self>> {
        let checks = checks.iter().filter(|_| dialect.prints_checks());
        let mut checks = checks
            .map(|check| Self::new(check, dialect))
            .collect::<Result<Vec<_>>>()?;
        checks.sort_by_key(|check| check.address.to_display);
        Ok(checks)
    }

    fn new(check: &'a state::Check, dialect: Dialect) -> Result<Self> {
        let resource = |address: &'a str| {
            (check.kind == "resource")
                .then(|| ResourceAddress::parse(address))
                .transpose()
        };
        let instances = check.objects.iter().flatten().map(|object| {
            let mut problems: Vec<_> = object
                .messages
                .iter()
                .flatten()
                .map(|message| Problem { message })
                .collect();
            problems.sort();
            let address = InstanceAddress {
                instance_key: resource(&object.address)?.and_then(|address| address.key.to_value()),
                module: ModulePath::split(&object.address)?.0.text(),
                to_display: &object.address,
            };
            Ok(CheckInstance {
                address,
                status: status(&object.status),
                problems,
            })
        });
        let mut instances = instances.collect::<Result<Vec<_>>>()?;
        instances.sort_by_key(|instance| instance.address.to_display);

        let resource = resource(&check.address)?;
        Ok(Self {
            notice: dialect
                .checks_are_experimental()
                .then_some("EXPERIMENTAL: see docs for details"),
            address: CheckAddress {
                kind: if check.kind == "output" {
                    "output_value"
                } else {
                    &check.kind
                },
                mode: resource.as_ref().map(|address| address.mode.name()),
                module: ModulePath::split(&check.address)?.0.text(),
                name: check.address.rsplit('.').next().unwrap_or_default(),
                to_display: &check.address,
                type_name: resource.map(|address| address.type_name),
            },
            status: status(&check.status),
            instances,
        })
    }
}

fn status(stored: &str) -> &str {
    if matches!(stored, "pass" | "fail" | "error") {
        stored
    } else {
        "unknown"
    }
}

/// What Terraform 1.2 printed in place of checks, and 1.3 beside them.
#[derive(Serialize, JsonSchema)]
pub struct ConditionResult<'a> {
    #[serde(rename = "//", skip_serializing_if = "Option::is_none")]
    notice: Option<&'static str>,
    address: &'a str,
    condition_type: Text<'a>,
    result: bool,
    unknown: bool,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    error_message: &'a str,
}

const DEPRECATION: &str = "This previously-experimental representation of conditions is deprecated and will be \
                           removed in Terraform v1.4. Use the 'checks' property instead.";

impl<'a> ConditionResult<'a> {
    pub fn list(plan: &'a Plan, dialect: Dialect) -> Vec<Self> {
        if !dialect.prints_condition_results() {
            return Vec::new();
        }
        let stored = plan.conditions.iter().map(|condition| Self {
            notice: None,
            address: &condition.address,
            condition_type: names::CONDITION_KINDS.get(condition.kind),
            result: condition.result,
            unknown: condition.unknown,
            error_message: &condition.message,
        });
        let mut results: Vec<_> = stored.collect();
        for check in &plan.checks {
            let kind = if check.kind == "resource" {
                "ResourcePostcondition"
            } else {
                "OutputPrecondition"
            };
            for object in check.objects.iter().flatten() {
                let messages = object
                    .messages
                    .iter()
                    .flatten()
                    .filter(|_| object.status == "fail");
                let messages: Vec<&str> = messages.map(String::as_str).collect();
                results.extend(
                    (if messages.is_empty() {
                        vec![""]
                    } else {
                        messages
                    })
                    .into_iter()
                    .map(|error_message| Self {
                        notice: Some(DEPRECATION),
                        address: &object.address,
                        condition_type: kind.into(),
                        result: object.status == "pass",
                        unknown: object.status == "unknown",
                        error_message,
                    }),
                );
            }
        }
        results.sort_by_key(|result| result.address);
        results
    }
}
