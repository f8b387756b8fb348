//! Stored results of conditions to the model's.

use super::plan::{PlanFile, names};
use super::state;
use crate::address::{ModulePath, ResourceAddress};
use crate::dialect::Dialect;
use crate::error::Result;
use crate::model::{Check, CheckAddress, CheckInstance, ConditionResult, InstanceAddress, Problem};
use crate::value::{Text, Value};

fn own(text: &str) -> Text<'static> {
    text.to_owned().into()
}

pub fn list(stored: &[state::Check], dialect: Dialect) -> Result<Vec<Check<'static>>> {
    let stored = stored.iter().filter(|_| dialect.prints_checks());
    let mut checks = stored
        .map(|stored| check(stored, dialect))
        .collect::<Result<Vec<_>>>()?;
    checks.sort_by(|a, b| a.address.text.cmp(&b.address.text));
    Ok(checks)
}

fn check(stored: &state::Check, dialect: Dialect) -> Result<Check<'static>> {
    let resource = |address| {
        (stored.kind == "resource")
            .then(|| ResourceAddress::parse(address))
            .transpose()
    };
    let instances = stored.objects.iter().flatten().map(|object| {
        let mut messages: Vec<_> = object.messages.iter().flatten().collect();
        messages.sort();
        let key = resource(&object.address)?.and_then(|address| address.key.to_value());
        Ok(CheckInstance {
            address: InstanceAddress {
                key: key.map(Value::into_owned),
                module: own(ModulePath::split(&object.address)?.0.text()),
                text: own(&object.address),
                ..InstanceAddress::default()
            },
            status: status(&object.status),
            problems: messages
                .into_iter()
                .map(|message| Problem {
                    message: own(message),
                    ..Problem::default()
                })
                .collect(),
            ..CheckInstance::default()
        })
    });
    let mut instances = instances.collect::<Result<Vec<_>>>()?;
    instances.sort_by(|a, b| a.address.text.cmp(&b.address.text));

    let resource = resource(&stored.address)?;
    Ok(Check {
        notice: if dialect.checks_are_experimental() {
            "EXPERIMENTAL: see docs for details"
        } else {
            ""
        }
        .into(),
        address: CheckAddress {
            kind: own(if stored.kind == "output" {
                "output_value"
            } else {
                &stored.kind
            }),
            mode: resource.as_ref().map(|address| address.mode),
            module: own(ModulePath::split(&stored.address)?.0.text()),
            name: own(stored.address.rsplit('.').next().unwrap_or_default()),
            text: own(&stored.address),
            type_name: own(resource.map_or("", |address| address.type_name)),
            ..CheckAddress::default()
        },
        status: status(&stored.status),
        instances,
        ..Check::default()
    })
}

fn status(stored: &str) -> Text<'static> {
    own(if matches!(stored, "pass" | "fail" | "error") {
        stored
    } else {
        "unknown"
    })
}

const DEPRECATION: &str = "This previously-experimental representation of conditions is deprecated and will be \
                           removed in Terraform v1.4. Use the 'checks' property instead.";

pub fn condition_results(plan: &PlanFile, dialect: Dialect) -> Vec<ConditionResult<'_>> {
    if !dialect.prints_condition_results() {
        return Vec::new();
    }
    let stored = plan.conditions.iter().map(|condition| ConditionResult {
        address: (&condition.address).into(),
        kind: names::CONDITION_KINDS.get(condition.kind),
        has_passed: condition.result,
        is_unknown: condition.unknown,
        message: (&condition.message).into(),
        ..ConditionResult::default()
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
            let mut messages: Vec<&str> = messages.map(String::as_str).collect();
            messages.resize(messages.len().max(1), "");
            results.extend(messages.into_iter().map(|message| ConditionResult {
                notice: DEPRECATION.into(),
                address: (&object.address).into(),
                kind: kind.into(),
                has_passed: object.status == "pass",
                is_unknown: object.status == "unknown",
                message: message.into(),
                ..ConditionResult::default()
            }));
        }
    }
    results.sort_by(|a, b| a.address.cmp(&b.address));
    results
}
