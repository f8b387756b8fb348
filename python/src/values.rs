//! The library's values as Python's own.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList};
use tfjson::Value;

pub struct Converter<'py> {
    py: Python<'py>,
    /// `tfjson.values`, which has the markers.
    markers: Bound<'py, PyModule>,
}

impl<'py> Converter<'py> {
    pub fn new(py: Python<'py>) -> PyResult<Self> {
        Ok(Self {
            py,
            markers: py.import("tfjson.values")?,
        })
    }

    /// The clear value, with a `Secret` around each part that redaction changes.
    pub fn guarded(&self, clear: &Value, redacted: &Value) -> PyResult<Bound<'py, PyAny>> {
        match (clear, redacted) {
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => self.list(
                ours.iter()
                    .zip(theirs)
                    .map(|(clear, redacted)| self.guarded(clear, redacted)),
            ),
            (Value::Object(ours), Value::Object(theirs))
                if ours
                    .iter()
                    .map(|(name, _)| name)
                    .eq(theirs.iter().map(|(name, _)| name)) =>
            {
                self.dict(
                    ours.iter()
                        .zip(theirs)
                        .map(|((name, clear), (_, redacted))| {
                            (&**name, self.guarded(clear, redacted))
                        }),
                )
            }
            _ if clear == redacted => self.plain(clear),
            _ => self.markers.call_method1("Secret", (self.plain(clear)?,)),
        }
    }

    pub fn plain(&self, value: &Value) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        match value {
            Value::Null => Ok(py.None().into_bound(py)),
            Value::Bool(flag) => flag.into_bound_py_any(py),
            Value::Int(number) => number.into_bound_py_any(py),
            Value::Decimal(digits) => {
                let exact = self.markers.call_method1("Decimal", (&**digits,))?;
                // By way of a Decimal, since `int` refuses a text of many digits.
                if digits.contains(['.', 'e', 'E']) {
                    Ok(exact)
                } else {
                    py.get_type::<PyInt>().call1((exact,))
                }
            }
            Value::String(text) => (&**text).into_bound_py_any(py),
            Value::Array(elements) => self.list(elements.iter().map(|element| self.plain(element))),
            Value::Object(members) => self.dict(
                members
                    .iter()
                    .map(|(name, member)| (&**name, self.plain(member))),
            ),
            Value::Hidden(hidden) => hidden.to_string().into_bound_py_any(py),
            _ => self.markers.getattr("UNKNOWN"),
        }
    }

    fn list(
        &self,
        elements: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(PyList::new(self.py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    fn dict<'n>(
        &self,
        members: impl Iterator<Item = (&'n str, PyResult<Bound<'py, PyAny>>)>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let dict = PyDict::new(self.py);
        for (name, member) in members {
            dict.set_item(name, member?)?;
        }
        Ok(dict.into_any())
    }
}
