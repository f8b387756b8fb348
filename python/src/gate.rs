//! A team's settings and rules, and their verdict.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use tfjson::{GateOptions, ReviewOptions, Waiver};

use crate::Result;
use crate::document::Document;
use crate::reports::{Finding, Review, finding};

#[pyclass(frozen, module = "tfjson._native")]
pub struct Settings(pub tfjson::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(file: Option<PathBuf>) -> Result<Self> {
        Ok(Self(file.map_or_else(
            tfjson::Settings::find,
            tfjson::Settings::open,
        )?))
    }
}

#[pyclass(frozen, module = "tfjson._native")]
pub struct Gate(tfjson::Gate);

/// The rule, the address, the reason, the message and the plan.
type WaiverFields = (String, String, String, Option<String>, Option<String>);

/// The arguments of Python's `Gate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Rules {
    builtin: bool,
    deny: Vec<String>,
    policy: Vec<PathBuf>,
    data: Vec<PathBuf>,
    namespaces: Option<Vec<String>>,
    input_key: Option<String>,
    conftest: Option<PathBuf>,
    extended: bool,
    infer: bool,
    policy_timeout: u32,
    waivers: Vec<WaiverFields>,
    fail_on: Option<String>,
}

#[pymethods]
impl Gate {
    #[new]
    fn new(py: Python, rules: Rules, settings: Option<&Settings>) -> Result<Self> {
        let mut options = settings.map_or_else(GateOptions::default, |it| it.0.rules());
        (options.builtin, options.extended) = (rules.builtin, rules.extended);
        options.infer = rules.infer;
        options.policies.extend(rules.policy);
        options.data.extend(rules.data);
        (options.namespaces, options.input_key) = (rules.namespaces, rules.input_key);
        if let Some(path) = rules.conftest {
            options.read_conftest(path)?;
        }
        options.policy_timeout = Duration::from_secs(rules.policy_timeout.into());
        if let Some(severity) = rules.fail_on {
            options.fail_on = severity.parse()?;
        }
        for denial in rules.deny {
            options.deny.push(denial.parse()?);
        }
        for (rule, address, reason, message, plan) in rules.waivers {
            let mut waiver = Waiver::new(&rule, &address, &reason);
            (waiver.message, waiver.plan) = (message, plan);
            options.waivers.push(waiver);
        }
        Ok(Self(py.detach(|| tfjson::Gate::new(&options))?))
    }

    fn check(&self, py: Python, plans: Vec<Py<Document>>) -> Result<Verdict> {
        Ok(Verdict(py.detach(|| self.0.check(documents(&plans)))?))
    }

    fn review(
        &self,
        py: Python,
        plans: Vec<Py<Document>>,
        summary: bool,
        addresses: Vec<String>,
        all_drift: bool,
    ) -> Result<Review> {
        let mut options = ReviewOptions::default();
        (options.summary, options.addresses) = (summary, addresses);
        options.all_drift = all_drift;
        Ok(Review(
            py.detach(|| self.0.review(documents(&plans), &options))?,
        ))
    }
}

fn documents(plans: &[Py<Document>]) -> impl Iterator<Item = tfjson::Result<&tfjson::Document>> {
    plans.iter().map(|plan| Ok(plan.get().document()))
}

#[pyclass(frozen, module = "tfjson._native")]
pub struct Verdict(tfjson::Verdict);

#[pymethods]
impl Verdict {
    fn passed(&self) -> bool {
        self.0.passed()
    }

    fn findings(&self) -> Vec<(&str, Finding<'_>)> {
        self.0
            .findings()
            .map(|(plan, each)| (plan, finding(each)))
            .collect()
    }

    fn partial_plans(&self) -> Vec<&str> {
        self.0.partial_plans().collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn json(&self) -> String {
        self.0.to_json()
    }

    fn sarif(&self) -> String {
        self.0.to_sarif()
    }

    fn github(&self) -> String {
        self.0.to_github()
    }

    fn gitlab(&self) -> String {
        self.0.to_gitlab()
    }

    fn junit(&self) -> String {
        self.0.to_junit()
    }
}
