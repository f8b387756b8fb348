//! Reviews, comparisons and snapshots. They have been redacted.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tfjson::{Step, Value};

use crate::Result;
use crate::values::Converter;

#[pyclass(frozen, module = "tfjson._native")]
pub struct Review(pub tfjson::Review);

/// The rule, the severity, the address, the message, the attribute, the file, the line and the waiver's reason.
pub type Finding<'f> = (
    &'f str,
    &'f str,
    &'f str,
    &'f str,
    Option<&'f str>,
    Option<&'f str>,
    Option<u64>,
    Option<&'f str>,
);

pub fn finding(each: &tfjson::Finding) -> Finding<'_> {
    let location = each.location.as_ref();
    (
        &each.rule,
        each.severity.name(),
        &each.address,
        &each.message,
        each.attribute.as_deref(),
        location.map(|location| &*location.file),
        location.map(|location| location.line),
        each.waived.as_deref(),
    )
}

#[pymethods]
impl Review {
    fn text(&self, py: Python) -> String {
        py.detach(|| self.0.to_string())
    }

    fn markdown(&self, py: Python, max_bytes: usize) -> Result<String> {
        Ok(py.detach(|| self.0.to_markdown(max_bytes))?)
    }

    fn html(&self, py: Python) -> String {
        py.detach(|| self.0.to_html())
    }

    fn json(&self, py: Python) -> String {
        py.detach(|| self.0.to_json())
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        self.0.findings().map(finding).collect()
    }

    fn warnings(&self) -> Vec<&str> {
        self.0.warnings().collect()
    }

    /// Each is the fields of a `ReviewedChange`, and those of each `Edit`.
    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let converter = Converter::new(py)?;
        let convert =
            |value: &Option<Value>| converter.plain(value.as_ref().unwrap_or(&Value::Null));
        let step = |step: &Step| match step {
            Step::Index(index) => index.into_bound_py_any(py),
            Step::Name(name) => name.into_bound_py_any(py),
            _ => Ok(py.None().into_bound(py)),
        };
        let edit = |edit: tfjson::Edit| {
            let path = edit.path().map(|path| {
                let steps = path.steps().iter().map(step);
                PyTuple::new(py, steps.collect::<PyResult<Vec<_>>>()?)
            });
            let (before, after) = (convert(&edit.before)?, convert(&edit.after)?);
            Ok((
                edit.name(),
                path.transpose()?,
                before,
                after,
                edit.forces_replacement,
                edit.undoes_drift,
                edit.is_folded,
                edit.is_inferred,
            ))
        };
        let change = |it: tfjson::ReviewedChange| {
            let actions = PyTuple::new(py, it.facets.iter().map(ToString::to_string))?;
            let fields = (
                it.plan,
                it.address,
                it.deposed,
                actions,
                it.moved_from,
                it.root_cause,
                it.caused_by,
                it.notes,
            );
            (fields, it.edits().map(edit).collect::<PyResult<Vec<_>>>()?).into_bound_py_any(py)
        };
        self.0.changes().map(change).collect()
    }
}

#[pyclass(frozen, module = "tfjson._native")]
pub struct Comparison(pub tfjson::Comparison);

/// The address, the path, the two values, whether they are inferred or are references, the plan, and
/// the only side that has the change.
type Difference<'d, 'py> = (
    &'d str,
    String,
    Bound<'py, PyAny>,
    Bound<'py, PyAny>,
    bool,
    bool,
    Option<&'d str>,
    Option<&'static str>,
);

fn side(side: tfjson::ComparedSide) -> &'static str {
    match side {
        tfjson::ComparedSide::A => "a",
        tfjson::ComparedSide::B => "b",
    }
}

#[pymethods]
impl Comparison {
    fn is_same(&self) -> bool {
        self.0.is_same()
    }

    fn assumed_equal(&self) -> usize {
        self.0.assumed_equal()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn markdown(&self, py: Python, max_bytes: usize) -> Result<String> {
        Ok(py.detach(|| self.0.to_markdown(max_bytes))?)
    }

    fn json(&self) -> Result<String> {
        let mut out = Vec::new();
        self.0.write_json(&mut out)?;
        Ok(String::from_utf8_lossy(&out).into())
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    fn plans(&self) -> Vec<(&str, bool, Option<&'static str>)> {
        let plans = self.0.plans().iter();
        plans
            .map(|it| (it.path(), it.is_same(), it.only_in().map(side)))
            .collect()
    }

    fn differences<'py>(&self, py: Python<'py>) -> PyResult<Vec<Difference<'_, 'py>>> {
        let converter = Converter::new(py)?;
        let convert =
            |value: Option<&tfjson::Value>| converter.plain(value.unwrap_or(&tfjson::Value::Null));
        let all = self
            .0
            .items()
            .iter()
            .flat_map(|item| item.differences().iter().map(move |each| (item, each)));
        all.map(|(item, each)| {
            Ok((
                item.address(),
                each.path().to_string(),
                convert(each.a())?,
                convert(each.b())?,
                each.is_inferred(),
                each.is_of_references(),
                item.plan(),
                item.only_in().map(side),
            ))
        })
        .collect()
    }
}

#[pyclass(frozen, module = "tfjson._native")]
pub struct Snapshot(pub tfjson::Snapshot);

#[pymethods]
impl Snapshot {
    fn text(&self) -> String {
        self.0.to_string()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    /// The differences, if there are any, and the warnings.
    fn check(&self, py: Python, file: PathBuf) -> Result<(Option<String>, Vec<String>)> {
        let found = py.detach(|| self.0.check(file))?;
        Ok((
            (!found.is_same()).then(|| found.to_string()),
            found.warnings().into(),
        ))
    }

    fn update(&self, py: Python, file: PathBuf) -> Result<bool> {
        Ok(py.detach(|| self.0.update(file))?)
    }
}
