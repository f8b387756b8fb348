//! Reviews, comparisons and snapshots. They have been redacted.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::Result;
use crate::values::Converter;

#[pyclass(frozen, module = "tfjson._native")]
pub struct Review(pub tfjson::Review);

/// The rule, the severity, the address, the message, the attribute, and the file and line.
type Finding<'f> = (
    &'f str,
    &'f str,
    &'f str,
    &'f str,
    Option<&'f str>,
    Option<(&'f str, u64)>,
);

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
        let findings = self.0.findings().map(|each| {
            let location = each
                .location
                .as_ref()
                .map(|location| (&*location.file, location.line));
            (
                &*each.rule,
                each.severity.name(),
                &*each.address,
                &*each.message,
                each.attribute.as_deref(),
                location,
            )
        });
        findings.collect()
    }
}

#[pyclass(frozen, module = "tfjson._native")]
pub struct Comparison(pub tfjson::Comparison);

/// The address, the path, and the two values.
type Difference<'d, 'py> = (&'d str, String, Bound<'py, PyAny>, Bound<'py, PyAny>);

#[pymethods]
impl Comparison {
    fn is_same(&self) -> bool {
        self.0.is_same()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn differences<'py>(&self, py: Python<'py>) -> PyResult<Vec<Difference<'_, 'py>>> {
        let converter = Converter::new(py)?;
        let convert =
            |value: Option<&tfjson::Value>| converter.plain(value.unwrap_or(&tfjson::Value::Null));
        let all = self.0.items().iter().flat_map(|item| {
            item.differences()
                .iter()
                .map(move |each| (item.address(), each))
        });
        all.map(|(address, each)| {
            Ok((
                address,
                each.path().to_string(),
                convert(each.a())?,
                convert(each.b())?,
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

    /// The differences, if there are any.
    fn check(&self, py: Python, file: PathBuf) -> Result<Option<String>> {
        let found = py.detach(|| self.0.check(file))?;
        Ok((!found.is_same()).then(|| found.to_string()))
    }

    fn update(&self, py: Python, file: PathBuf) -> Result<bool> {
        Ok(py.detach(|| self.0.update(file))?)
    }
}
