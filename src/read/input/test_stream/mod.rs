//! The plans and states in what `test -json -verbose` prints.

mod events;

use std::collections::{HashMap, HashSet};

use events::Event;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_kind::{self, JsonKind};
use super::{Input, Json};
use crate::dialect::{Evidence, Product, Version};
use crate::error::{Error, Result};
use crate::read::json::test_event;

/// The plan of a run that only planned, or the state of one that applied.
pub struct TestRun {
    /// Its test file and its own name, such as `tests/a.tftest.hcl/first`.
    pub name: String,
    pub is_plan: bool,
    pub json: Json,
    /// As `providers schema -json` prints them.
    pub schemas: Option<String>,
    /// Those about the whole stream go with its first plan, which every command reads.
    pub warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Summary {
    status: String,
    passed: usize,
    failed: usize,
    errored: usize,
    skipped: usize,
}

#[derive(Deserialize)]
struct Verdict {
    path: String,
    run: String,
    status: String,
}

/// At least one run, or `None` if the text is something else.
pub fn read(text: &str) -> Result<Option<Vec<Input>>> {
    if memchr::memmem::find(text.as_bytes(), b"\"@level\"").is_none() {
        return Ok(None);
    }
    let log = events::find(text);
    let has_tests = |events: &[Event]| events.iter().any(|each| each.kind().starts_with("test_"));
    if log.has_document || !has_tests(&log.events) {
        return Ok(None);
    }
    if let Some(line) = log.damaged_line {
        return Err(Error::invalid(format!(
            "this output of `test -json` is cut short or damaged: the event on line {line} is not valid JSON"
        )));
    }
    // A log may have the output of several commands.
    let commands = log.events.chunk_by(|_, next| next.kind() != "version");
    let (mut inputs, mut seen) = (Vec::new(), HashMap::<String, usize>::new());
    for events in commands.filter(|events| has_tests(events)) {
        for mut run in runs(events)? {
            let times = seen.entry(run.name.clone()).or_default();
            *times += 1;
            if *times > 1 {
                run.name = format!("{}#{times}", run.name);
            }
            inputs.push(Input::TestRun(Box::new(run)));
        }
    }
    Ok(Some(inputs))
}

/// What one `test` command printed.
fn runs(events: &[Event]) -> Result<Vec<TestRun>> {
    let partial =
        |why: &str| Error::invalid(format!("this output of `test -json` is not whole: {why}"));
    let (product, version) = [(Product::Terraform, "terraform"), (Product::Tofu, "tofu")]
        .into_iter()
        .find_map(|(product, name)| Some((product, events[0].get::<String>(name)?)))
        .ok_or_else(|| partial("it doesn't start with the `version` event"))?;
    let (mut runs, mut verdicts, mut summary) = (Vec::new(), Vec::new(), None);
    for event in events {
        match &*event.kind() {
            "test_run" => verdicts.extend(event.get::<Verdict>("test_run")),
            "test_summary" => {
                let read = event.get::<Summary>("test_summary");
                summary = Some(read.ok_or_else(|| partial("its `test_summary` event is damaged"))?);
            }
            "test_interrupt" => return Err(partial("the tests were interrupted")),
            kind @ ("test_plan" | "test_state") => runs.push(run(event, kind, product, &version)?),
            _ => {}
        }
    }
    let summary =
        summary.ok_or_else(|| partial("it is cut short before the `test_summary` event"))?;
    let with_status = |statuses: &[&str]| -> Vec<String> {
        let found = verdicts
            .iter()
            .filter(|each| statuses.contains(&&*each.status));
        found
            .map(|each| format!("{}/{}", each.path, each.run))
            .collect()
    };
    let finished = with_status(&["pass", "fail"]);
    if runs.is_empty() && !finished.is_empty() {
        return Err(Error::unsupported(
            "this output of `test -json` holds no plan and no state; run `test -json -verbose`, and give a run `command = plan` to get its plan",
        ));
    }
    if summary.errored > 0 || summary.skipped > 0 || summary.status == "error" {
        let lists = [("error", "errored"), ("skip", "skipped")].into_iter();
        let lists: Vec<_> = lists
            .map(|(status, word)| (word, with_status(&[status])))
            .filter(|(_, names)| !names.is_empty())
            .map(|(word, names)| format!("; {word}: {}", names.join(", ")))
            .collect();
        return Err(partial(&format!(
            "the tests did not all run to the end{}; run `test` without `-json` to see why",
            lists.concat()
        )));
    }
    if finished.len() < summary.passed.saturating_add(summary.failed) {
        return Err(partial("it has fewer runs than its summary counts"));
    }
    if runs.is_empty() {
        return Err(Error::unsupported(
            "this output of `test -json` has no runs; write one with `command = plan`, and run `test -json -verbose`",
        ));
    }

    let printed: HashSet<_> = runs.iter().map(|run| run.name.clone()).collect();
    let silent = finished.into_iter().filter(|name| !printed.contains(name));
    let first = runs.iter().position(|run| run.is_plan).unwrap_or(0);
    for (what, names) in [
        ("these test runs failed", with_status(&["fail"])),
        (
            "these test runs have no plan or state in the stream",
            silent.collect(),
        ),
    ] {
        if !names.is_empty() {
            runs[first]
                .warnings
                .push(format!("{what}: {}", names.join(", ")));
        }
    }
    Ok(runs)
}

fn run(event: &Event, kind: &str, product: Product, version: &str) -> Result<TestRun> {
    let (Some(file), Some(run), Some(body)) = (
        event.get::<String>("@testfile"),
        event.get::<String>("@testrun"),
        event
            .get::<&RawValue>(kind)
            .filter(|body| body.get().starts_with('{')),
    ) else {
        return Err(Error::invalid(format!(
            "a `{kind}` event lacks its test file, its run or its contents"
        )));
    };
    let (name, is_plan) = (format!("{file}/{run}"), kind == "test_plan");
    let members: json_kind::Members = serde_json::from_str(body.get())?;
    let format = if is_plan {
        test_event::PLAN_FORMAT
    } else {
        test_event::STATE_FORMAT
    };
    let (text, schemas) = match json_kind::classify(&members) {
        // OpenTofu prints what its `show -json` would.
        Ok(JsonKind::PlanJson(_)) if is_plan && !members.contains_key(format) => {
            (body.get().into(), None)
        }
        Ok(JsonKind::StateJson(_)) if !is_plan => (body.get().into(), None),
        // Terraform's event is kept as it is, with the version that only the stream's first event has.
        _ if members.contains_key(format) => {
            let (version, rest) = (serde_json::to_string(version)?, &body.get()[1..]);
            let schemas = members.get(test_event::SCHEMAS);
            (
                format!(r#"{{"terraform_version":{version},{rest}"#),
                schemas.map(|it| format!(r#"{{"format_version":"1.0","provider_schemas":{it}}}"#)),
            )
        }
        _ => {
            return Err(Error::invalid(format!(
                "the `{kind}` event of {name} is in a format that tfjson doesn't read"
            )));
        }
    };
    let evidence = Evidence {
        version: Version::parse(version),
        product: Some(product),
        registry: None,
    };
    Ok(TestRun {
        name,
        is_plan,
        json: Json { text, evidence },
        schemas,
        warnings: Vec::new(),
    })
}
